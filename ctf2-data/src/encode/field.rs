//! Encodes input values according to their field classes.

use std::io::{self, Write};
use std::rc::Rc;

use ctf2_diagnostics::wording::{counted, quoted};
use ctf2_model::limits::{MAX_EMPTY_FIELDS, MAX_RECORD_BYTES, MAX_RECORD_FIELDS};
use ctf2_model::{Bits, ByteOrder, Scope, Uuid};
use ctf2_validate::resolved::{
    Class, Kind, Length, Location, Optional, Structure, Substitute, Target, Variant,
};

use super::packet_lengths::LateField;
use super::{Elements, InputValue, Lookups, Outcome, ValueError};
use crate::bits;
use crate::decode::{Classes, declared};
use crate::location_targets::{Node, Visible};
use crate::path::FieldPath;
use crate::roles::Roles;

/// The fields of one packet.
#[derive(Default)]
pub(super) struct Fields {
    /// The bytes that are not yet written out.
    pub(super) bytes: Vec<u8>,
    pub(super) position: u64,
    pub(super) roles: Roles,
    /// If the file mixes data streams, the clock as release 0.1 had it: one for them all. Its dumps
    /// have these times.
    pub(super) file_clock: Option<u64>,
    pub(super) late_fields: Vec<LateField>,
    /// The length of the last timestamp of the current record, in bits.
    pub(super) timestamp_length: Option<u64>,
    /// The position of the first of `bytes`, and of the current record.
    pub(super) base: u64,
    start: u64,
    /// How many fields the current record has in array elements that take no bits.
    empty_fields: u64,
    /// How many values the decoder will have for the current record.
    values: usize,
    pub(super) lookups: Rc<Lookups>,
    checkpoint: Checkpoint,
    byte_order: Option<ByteOrder>,
    slots: Vec<Option<i128>>,
    pub(super) uuid: Option<Uuid>,
    /// The default values for fields with roles that the input leaves out.
    pub(super) stream_id: Option<u64>,
    pub(super) event_id: Option<u64>,
    pub(super) cycles: Option<u64>,
}

/// The state at the start of the current record.
#[derive(Clone, Copy, Default)]
struct Checkpoint {
    clock: u64,
    file_clock: Option<u64>,
    byte_order: Option<ByteOrder>,
    last_byte: u8,
}

/// The position of a field in the tree of location targets.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    targets: Visible<'a>,
    pub(super) node: Option<&'a Node>,
}

pub(super) fn too_large(what: &str) -> Box<ValueError> {
    ValueError::new(format!(
        "{what} has too many bytes: the limit MAX_RECORD_BYTES is {MAX_RECORD_BYTES}"
    ))
}

impl Fields {
    pub(super) fn new(classes: &Classes, lookups: Rc<Lookups>) -> Self {
        let stream_id = match &classes.trace.data_stream_classes[..] {
            [only] => Some(only.id.0),
            _ => None,
        };
        Self { uuid: classes.trace.uuid, stream_id, lookups, ..Self::default() }
    }

    pub(super) fn start_record(&mut self, cycles: Option<u64>, event_id: Option<u64>) {
        (self.start, self.cycles, self.event_id) = (self.position, cycles, event_id);
        self.roles.event_record_class_id = 0;
        (self.timestamp_length, self.empty_fields, self.values) = (None, 0, 0);
        let last_byte = self.bytes.last().copied().unwrap_or(0);
        self.checkpoint = Checkpoint {
            clock: self.roles.clock,
            file_clock: self.file_clock,
            byte_order: self.byte_order,
            last_byte,
        };
    }

    /// Whether the fields so far give the time `cycles`.
    pub(super) fn is_at(&self, cycles: u64) -> bool {
        cycles == self.roles.clock || Some(cycles) == self.file_clock
    }

    /// Takes back all that was encoded of the current record.
    pub(super) fn restart_record(&mut self) {
        let Checkpoint { clock, file_clock, byte_order, last_byte } = self.checkpoint;
        self.file_clock = file_clock;
        (self.position, self.roles.clock, self.byte_order) = (self.start, clock, byte_order);
        (self.roles.event_record_class_id, self.empty_fields, self.values) = (0, 0, 0);
        self.bytes.truncate((self.start - self.base).div_ceil(8) as usize);
        if let Some(byte) = self.bytes.last_mut() {
            *byte = last_byte;
        }
    }

    /// Writes out the whole bytes.
    pub(super) fn flush(&mut self, output: &mut dyn Write) -> io::Result<()> {
        let whole = (self.position - self.base) / 8;
        self.base += 8 * whole;
        output.write_all(self.bytes.drain(..whole as usize).as_slice())
    }

    pub(super) fn scope(
        &mut self,
        scope: Scope,
        root: Option<&Class>,
        value: Option<&InputValue>,
        targets: Visible,
    ) -> Outcome {
        if self.slots.len() < targets.own.end {
            self.slots.resize(targets.own.end, None);
        }
        let outcome = match (root, value) {
            (Some(root), _) => {
                self.field(root, value, Place { targets, node: Some(targets.root(scope)) })
            }
            (None, None | Some(InputValue::Object([]))) => Ok(()),
            (None, Some(_)) => {
                Err(ValueError::new("the metadata describes no such structure here"))
            }
        };
        outcome.map_err(|error| error.under(|path| path.in_scope(scope)))
    }

    fn field(&mut self, class: &Class, value: Option<&InputValue>, place: Place) -> Outcome {
        if let padding @ 1.. = bits::align(self.position, class.alignment.get()) - self.position {
            self.advance(padding)?;
        }
        let value = match (class.substitute(), value) {
            (Some(Substitute::Null), Some(InputValue::Null)) => None,
            (Some(Substitute::VarBool), Some(&InputValue::Boolean(truth))) => {
                Some(&InputValue::Integer(truth.into()))
            }
            (Some(Substitute::Wrapper), _) if !self.has_wrapper(class, value, place) => {
                let member = &class.members()[0];
                let node = place.node.and_then(|node| node.member(&member.name));
                return self.field(&member.class, value, Place { node, ..place });
            }
            _ => value,
        };
        self.values += match class.kind {
            Kind::Structure(_) => 0,
            Kind::String(_) | Kind::Blob(_) => 2,
            _ => 1,
        };
        match &class.kind {
            Kind::Structure(structure) => self.structure(structure, value, place),
            Kind::Optional(optional) => self.optional(optional, value, place),
            Kind::Variant(variant) => self.variant(variant, value, place),
            Kind::Array(array) => {
                let elements = self.elements(&array.length, required(value)?, place)?;
                (0..).zip(elements.iter()).try_for_each(|(index, element)| {
                    let outcome = self.element(&array.element, &element, place);
                    outcome.map_err(|error| error.under(|path| path.in_element(index)))
                })
            }
            _ => self.scalar(class, value, place),
        }
    }

    /// Whether `value` spells out a wrapper as `{"value": …}`, as release 0.1 dumped it. The field
    /// inside can have that shape too, so see whether `value` has one such level more than declared.
    fn has_wrapper(&self, class: &Class, value: Option<&InputValue>, place: Place) -> bool {
        let Some(InputValue::Object([("value", inner)])) = value else { return false };
        let (content, value) = match (&class.kind, class.members()) {
            (_, [only]) if class.substitute().is_some() => (&only.class, value),
            (_, [only]) if &*only.name == "value" => (&only.class, Some(inner)),
            (Kind::Optional(optional), _) => (&optional.content, value),
            (Kind::Variant(variant), _) => {
                let selector = self.value(&variant.selector, place).ok();
                let Some(option) = selector.and_then(|it| self.lookups.option(variant, it)) else {
                    return true;
                };
                (&option.class, value)
            }
            _ => return true,
        };
        self.has_wrapper(content, value, place)
    }

    fn element(&mut self, class: &Class, value: &InputValue, place: Place) -> Outcome {
        let start = self.position;
        self.field(class, Some(value), place)?;
        if self.position == start {
            self.empty_fields += class.weight();
        } else if self.values > MAX_RECORD_FIELDS {
            return Err(ValueError::new(format!(
                "there are too many fields: the limit MAX_RECORD_FIELDS is {MAX_RECORD_FIELDS}"
            )));
        }
        if self.empty_fields > MAX_EMPTY_FIELDS as u64 {
            return Err(ValueError::new(format!(
                "too many fields take no bits: the limit MAX_EMPTY_FIELDS is {MAX_EMPTY_FIELDS}"
            )));
        }
        Ok(())
    }

    fn structure(
        &mut self,
        structure: &Structure,
        value: Option<&InputValue>,
        place: Place,
    ) -> Outcome {
        let given = match value {
            None => &[][..],
            Some(InputValue::Object(members)) => members,
            Some(other) => return Err(ValueError::expected("an object", other)),
        };
        let members = &structure.members;
        let is_in_order = members.len() == given.len()
            && members.iter().zip(given).all(|(member, (key, _))| *member.name == **key);
        let sorted = if is_in_order { None } else { Some(in_order(structure, given)?) };
        for (index, member) in members.iter().enumerate() {
            let value = sorted.as_ref().map_or_else(|| Some(&given[index].1), |it| it[index]);
            let node = place.node.and_then(|node| node.member(&member.name));
            let outcome = self.field(&member.class, value, Place { node, ..place });
            outcome.map_err(|error| error.in_member(&member.name))?;
        }
        Ok(())
    }

    fn optional(
        &mut self,
        optional: &Optional,
        value: Option<&InputValue>,
        place: Place,
    ) -> Outcome {
        let selector = self.select(&optional.selector, place)?;
        let is_enabled = match &optional.ranges {
            Some(ranges) if optional.selector.target != Target::Boolean => {
                self.lookups.holds(ranges, selector)
            }
            _ => selector != 0,
        };
        match value {
            _ if is_enabled => self.field(&optional.content, value, place),
            None | Some(InputValue::Null) => Ok(()),
            Some(other) => Err(ValueError::expected("`null`", other)
                .help(format!("{} disables this field", name_of(&optional.selector)))),
        }
    }

    fn variant(&mut self, variant: &Variant, value: Option<&InputValue>, place: Place) -> Outcome {
        let selector = self.select(&variant.selector, place)?;
        match self.lookups.option(variant, selector) {
            Some(option) => self.field(&option.class, value, place),
            None => {
                let source = name_of(&variant.selector);
                Err(ValueError::new(format!("{source} is {selector}, which selects no option")))
            }
        }
    }

    fn elements<'v>(
        &self,
        length: &Length,
        value: &InputValue<'v>,
        place: Place,
    ) -> Outcome<Elements<'v>> {
        let &InputValue::Array(elements) = value else {
            return Err(ValueError::expected("an array", value));
        };
        match self.length(length, place)? {
            wanted if wanted == elements.len() as u64 => Ok(elements),
            wanted => Err(wrong_length(length, counted(wanted, "element"), elements.len())),
        }
    }

    pub(super) fn fixed_length(&mut self, bits: Bits, value: &[u8]) -> Outcome {
        let previous = self.byte_order.replace(bits.byte_order);
        if !self.position.is_multiple_of(8) && previous != self.byte_order {
            return Err(ValueError::new(
                "the field would share a byte with one of the other byte order",
            ));
        }
        let offset = self.advance(bits.length)?;
        bits::write(&mut self.bytes, offset, bits, value);
        Ok(())
    }

    /// Writes the low bits of `value` to a field of up to 64.
    pub(super) fn word(&mut self, bits: Bits, value: u64) -> Outcome {
        if !(self.position | bits.length).is_multiple_of(8) || bits.is_reversed() {
            return self.fixed_length(bits, &value.to_be_bytes());
        }
        let bytes = match bits.byte_order {
            ByteOrder::LittleEndian => value.to_le_bytes(),
            ByteOrder::BigEndian => (value << (64 - bits.length)).to_be_bytes(),
        };
        self.whole_bytes(&bytes, bits.length / 8)
    }

    /// Writes `bytes`, cut or filled with zeros to `length`.
    pub(super) fn whole_bytes(&mut self, bytes: &[u8], length: u64) -> Outcome {
        self.bytes.extend_from_slice(bytes);
        self.advance(length.saturating_mul(8)).map(drop)
    }

    /// Moves on by `length` bits, which are zeros unless written, and gives their offset in `bytes`.
    fn advance(&mut self, length: u64) -> Outcome<u64> {
        let (offset, end) = (self.position - self.base, self.position.saturating_add(length));
        if end.div_ceil(8) - self.start / 8 > MAX_RECORD_BYTES as u64 {
            return Err(too_large("the field"));
        }
        self.position = end;
        self.bytes.resize((end - self.base).div_ceil(8) as usize, 0);
        Ok(offset)
    }

    pub(super) fn remember(&mut self, value: i128, place: Place) {
        if let Some(slot) = place.node.and_then(Node::slot) {
            self.slots[slot] = Some(value);
        }
    }

    /// The value of a selector, at the start of its variant or optional.
    fn select(&mut self, selector: &Location, place: Place) -> Outcome<i128> {
        let value = self.value(selector, place);
        if let Some(slots) = place.node.and_then(Node::uncertain_slots) {
            self.slots[slots].fill(None);
        }
        value
    }

    pub(super) fn length(&self, length: &Length, place: Place) -> Outcome<u64> {
        match length {
            Length::Static(length) => Ok(*length),
            Length::Dynamic(location) => {
                u64::try_from(self.value(location, place)?).map_err(|_| {
                    ValueError::new(format!("its length {} is negative", name_of(location)))
                })
            }
        }
    }

    fn value(&self, location: &Location, place: Place) -> Outcome<i128> {
        let absent =
            || ValueError::new(format!("it depends on {}, which is not there", name_of(location)));
        self.slots[place.targets.slot(location)].ok_or_else(absent)
    }
}

pub(super) fn required<T>(value: Option<T>) -> Outcome<T> {
    value.ok_or_else(|| ValueError::new("the value is missing"))
}

fn name_of(location: &Location) -> String {
    quoted(&FieldPath::of(location).to_string()).to_string()
}

pub(super) fn wrong_length(length: &Length, wanted: String, found: usize) -> Box<ValueError> {
    let error = ValueError::new(format!("expected {wanted}, found {found}"));
    match length {
        Length::Static(_) => error,
        Length::Dynamic(location) => error.help(format!("set {} to {found}", name_of(location))),
    }
}

/// The value that is given for each member of `structure`.
fn in_order<'v>(
    structure: &Structure,
    given: &'v [(&str, InputValue)],
) -> Outcome<Vec<Option<&'v InputValue<'v>>>> {
    let mut values = vec![None; structure.members.len()];
    for (name, value) in given {
        // TSDL drops one underscore from the start of a name, and the JSON CTF guide keeps it.
        let Some(index) =
            structure.position(name).or_else(|| structure.position(name.strip_prefix('_')?))
        else {
            let known = declared(&structure.members).map(|member| &*member.name);
            return Err(ValueError::unknown("key", name, known).in_member(name));
        };
        if values[index].replace(value).is_some() {
            return Err(ValueError::new("the key is given twice").in_member(name));
        }
    }
    Ok(values)
}
