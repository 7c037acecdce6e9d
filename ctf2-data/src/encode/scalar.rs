//! Encodes the fields that hold no others, and fills in those with roles that are left out.

use ctf2_diagnostics::wording::counted;
use ctf2_model::{Bits, Role};
use ctf2_validate::resolved::{Blob, Class, Integer, Kind, Text};

use super::field::{Fields, Place, required, wrong_length};
use super::packet_lengths::{LateField, Layout, PacketStart};
use super::{InputValue, Outcome, ValueError, convert};
use crate::location_targets::Node;
use crate::roles::{MAGIC, Reading, RoleSet};
use crate::{bits, clock};

/// The longest variable-length integer, in bytes.
const LONGEST_LEB128: usize = 10;

impl Fields {
    pub(super) fn scalar(
        &mut self,
        class: &Class,
        value: Option<&InputValue>,
        place: Place,
    ) -> Outcome {
        match (&class.kind, class.bits()) {
            (Kind::Integer(integer), _) => self.integer(integer, value, place),
            (Kind::String(text), _) => self.string(text, required(value)?, place),
            (Kind::Blob(blob), _) => self.blob(blob, value, place),
            (Kind::Boolean(bits), _) => match required(value)? {
                &InputValue::Boolean(value) => {
                    self.remember(value.into(), place);
                    self.fixed_length(*bits, &[value.into()])
                }
                other => Err(ValueError::expected("`true` or `false`", other)),
            },
            (_, Some(bits)) if bits.length > 64 => {
                self.fixed_length(bits, &convert::wide(required(value)?, bits.length)?)
            }
            (Kind::Float(bits), _) => {
                self.word(*bits, convert::float(required(value)?, bits.length)?)
            }
            (_, bits) => bits.map_or(Ok(()), |bits| {
                let number = convert::integer(required(value)?, bits.length, false)?;
                self.word(bits, number as u64)
            }),
        }
    }

    fn integer(&mut self, class: &Integer, value: Option<&InputValue>, place: Place) -> Outcome {
        let (position, is_target) = (self.position, place.node.and_then(Node::slot).is_some());
        let stand_in = || class.roles.iter().find_map(|&role| self.stand_in(role, class));
        let chosen = match value {
            Some(InputValue::String(text)) => {
                &convert::label(text, &class.mappings, &self.lookups)?
            }
            Some(value) => value,
            None => &InputValue::Integer(required(stand_in())?.into()),
        };
        let (number, layout) = match self.write_integer(class, chosen, value.is_some())? {
            (Some(number), layout) => (number, layout),
            (None, _) if class.roles.is_empty() && !is_target => return Ok(()),
            (None, _) => return Err(ValueError::new("this value must fit in 64 bits")),
        };
        self.remember(number, place);
        if class.roles.is_empty() {
            return Ok(());
        }
        if class.roles.contains(&Role::PacketMagicNumber) && number != MAGIC.into() {
            return Err(ValueError::expected(&format!("the magic number {MAGIC}"), chosen));
        }
        let reading = Reading { value: number as u64, length: layout.length(), position };
        self.roles.apply(RoleSet::new(&class.roles), reading);
        if class.roles.contains(&Role::DefaultClockTimestamp) {
            self.timestamp_length = Some(reading.length);
            self.file_clock =
                self.file_clock.map(|it| clock::update(it, reading.value, reading.length));
        }
        let (given, fixed) = (value.map(|_| reading.value), is_target.then_some(reading.value));
        let late = class.roles.iter().filter(|role| PacketStart::LATE_ROLES.contains(role));
        let late = late.map(|&role| LateField { role, position, layout, given, fixed });
        self.late_fields.extend(late);
        Ok(())
    }

    /// Gives the number that was written, if 64 bits can say it, and how it lies.
    fn write_integer(
        &mut self,
        class: &Integer,
        value: &InputValue,
        is_given: bool,
    ) -> Outcome<(Option<i128>, Layout)> {
        match class.bits {
            Some(bits) if bits.length > 64 => {
                Ok((self.wide_integer(bits, class, value)?, Layout::Fixed(bits)))
            }
            Some(bits) => {
                let number = convert::integer(value, bits.length, class.is_signed)?;
                self.word(bits, number as u64)?;
                Ok((Some(number), Layout::Fixed(bits)))
            }
            None => {
                let number = convert::integer(value, 64, class.is_signed)?;
                let count = self.leb128_length(class, number, is_given);
                let bytes: Vec<_> = convert::leb128(number, count).collect();
                self.whole_bytes(&bytes, count as u64)?;
                Ok((Some(number), Layout::Leb128(count)))
            }
        }
    }

    /// Writes an integer of over 64 bits, and gives its value if 64 can say it.
    fn wide_integer(
        &mut self,
        bits: Bits,
        class: &Integer,
        value: &InputValue,
    ) -> Outcome<Option<i128>> {
        let offset = self.position - self.base;
        match *value {
            InputValue::Integer(number) if number >> 64 == 0 => {
                self.fixed_length(bits, &number.to_be_bytes())?
            }
            _ => self.fixed_length(bits, &convert::wide(value, bits.length)?)?,
        }
        let narrow =
            bits::narrow(&bits::read_wide(&self.bytes, offset, bits), bits.length, class.is_signed);
        Ok(narrow.map(|raw| if class.is_signed { (raw as i64).into() } else { raw.into() }))
    }

    /// The value for a field with `role` that the input leaves out.
    fn stand_in(&self, role: Role, class: &Integer) -> Option<u64> {
        let length = class.bits.map_or(64, |bits| bits.length);
        match role {
            Role::PacketMagicNumber => Some(MAGIC),
            Role::DataStreamClassId => self.stream_id,
            Role::EventRecordClassId => self.event_id,
            Role::DefaultClockTimestamp => self.cycles.map(|it| it & bits::mask(length.min(64))),
            _ => PacketStart::LATE_ROLES.contains(&role).then_some(0),
        }
    }

    /// The bytes to use for a variable-length integer. The length of a timestamp decides how the
    /// clock wraps, and a field that is filled in later needs room for any value.
    fn leb128_length(&self, class: &Integer, number: i128, is_given: bool) -> usize {
        let least = convert::leb128_length(number, class.is_signed);
        let time = |count: usize| {
            clock::update(self.roles.clock, number as u64, Layout::Leb128(count).length())
        };
        if class.roles.contains(&Role::DefaultClockTimestamp) {
            (least..=LONGEST_LEB128)
                .find(|&count| Some(time(count)) == self.cycles)
                .unwrap_or(least)
        } else if !is_given && class.roles.iter().any(|role| PacketStart::LATE_ROLES.contains(role))
        {
            LONGEST_LEB128
        } else {
            least
        }
    }

    fn string(&mut self, class: &Text, value: &InputValue, place: Place) -> Outcome {
        let (text, unit) =
            (convert::text(value, class.encoding)?, class.encoding.code_unit_bytes() as u64);
        let used = text.len() as u64;
        let Some(length) = &class.length else { return self.whole_bytes(&text, used + unit) };
        match self.length(length, place)? {
            room if room == used || room >= used + unit => self.whole_bytes(&text, room),
            room if room > used => {
                Err(ValueError::new("the field would end in the middle of a code unit"))
            }
            room => {
                Err(wrong_length(length, format!("at most {}", counted(room, "byte")), text.len()))
            }
        }
    }

    fn blob(&mut self, class: &Blob, value: Option<&InputValue>, place: Place) -> Outcome {
        let uuid = self.uuid.filter(|_| class.roles.contains(&Role::MetadataStreamUuid));
        let bytes = match (value, uuid) {
            (None, Some(uuid)) => uuid.0.into(),
            _ => convert::blob(required(value)?)?,
        };
        match (self.length(&class.length, place)?, uuid) {
            (_, Some(uuid)) if *bytes != uuid.0 => {
                Err(ValueError::new(format!("this is not the metadata's UUID, {uuid}"))
                    .help("leave it out"))
            }
            (wanted, _) if wanted == bytes.len() as u64 => self.whole_bytes(&bytes, wanted),
            (wanted, _) => Err(wrong_length(&class.length, counted(wanted, "byte"), bytes.len())),
        }
    }
}
