//! Made-up values that fit any classes, for properties that need data.

use std::sync::Arc;

use ctf2_model::{Encoding, Role, Scope};
use ctf2_validate::resolved::{
    Class, DataStreamClass, Integer, Kind, Length, Location, Name, Target, Text, TraceClass,
};
use foldhash::HashMap;

use crate::classes::has_role;
use crate::encode::{PacketValues, RecordValues};
use crate::{Value, bits, float, string};

/// How often a packet's start or a record is made again before it is given up.
const ATTEMPTS: usize = 50;
const LONGEST: u64 = 4096;

/// A scope, and a path in it.
type Key = (Scope, Vec<Name>);

/// One packet of `stream`, with up to `records` records, for [`encode`](crate::internal::encode).
///
/// `random` gives random bits. Lengths are small, selectors select, IDs exist and time goes on.
/// The fields that the encoder fills in are left out.
pub fn sample(
    trace: &TraceClass,
    stream: &DataStreamClass,
    records: usize,
    random: &mut dyn FnMut() -> u64,
) -> Option<PacketValues> {
    let (wishes, values) = Default::default();
    let key = (Scope::PacketHeader, Vec::new());
    let mut sampler = Sampler { random, stream, wishes, values, key, event_id: 0, time: 0 };
    let shared =
        [&stream.packet_context, &stream.event_record_header, &stream.event_record_common_context];
    let own = stream.event_record_classes.iter().flat_map(|it| [&it.specific_context, &it.payload]);
    for root in [&trace.packet_header].into_iter().chain(shared).chain(own).flatten() {
        sampler.gather_wishes(root);
    }
    let (header, context) = (0..ATTEMPTS).find_map(|_| {
        let header = sampler.scope(Scope::PacketHeader, &trace.packet_header)?;
        Some((header, sampler.scope(Scope::PacketContext, &stream.packet_context)?))
    })?;
    let records =
        (0..records).filter_map(|_| (0..ATTEMPTS).find_map(|_| sampler.record())).collect();
    Some(PacketValues { header, context, records })
}

struct Sampler<'a> {
    random: &'a mut dyn FnMut() -> u64,
    stream: &'a DataStreamClass,
    /// For each target, values that suit the fields that depend on it.
    wishes: HashMap<Key, Vec<i128>>,
    values: HashMap<Key, i128>,
    /// The field being made.
    key: Key,
    event_id: u64,
    time: u64,
}

impl Sampler<'_> {
    fn gather_wishes(&mut self, class: &Class) {
        if let Some(location) = class.location() {
            let sets = match &class.kind {
                Kind::Variant(variant) => variant.options.iter().map(|it| &it.ranges).collect(),
                Kind::Optional(optional) => optional.ranges.iter().collect(),
                _ => Vec::new(),
            };
            let bounds =
                sets.iter().flat_map(|set| &set.0).flat_map(|it| [it.lower.get(), it.upper.get()]);
            let small = if let Kind::Variant(_) = class.kind { 0..0 } else { 0..5 };
            self.wishes.entry(key_of(location)).or_default().extend(bounds.chain(small));
        }
        class.children().for_each(|child| self.gather_wishes(child));
    }

    fn record(&mut self) -> Option<RecordValues> {
        let (stream, classes) = (self.stream, &self.stream.event_record_classes);
        let is_implied =
            classes.len() == 1 && !has_role(&stream.event_record_header, Role::EventRecordClassId);
        self.event_id = 0;
        let header = self.scope(Scope::EventRecordHeader, &stream.event_record_header)?;
        let class = classes.iter().find(|class| is_implied || class.id.0 == self.event_id)?;
        Some(RecordValues {
            name: class.identity.name.clone(),
            cycles: None,
            header,
            common_context: self
                .scope(Scope::EventRecordCommonContext, &stream.event_record_common_context)?,
            specific_context: self
                .scope(Scope::EventRecordSpecificContext, &class.specific_context)?,
            payload: self.scope(Scope::EventRecordPayload, &class.payload)?,
        })
    }

    fn scope(&mut self, scope: Scope, root: &Option<Arc<Class>>) -> Option<Option<Value>> {
        self.key = (scope, Vec::new());
        root.as_ref().map_or(Some(None), |root| self.field(root).map(Some))
    }

    fn field(&mut self, class: &Class) -> Option<Value> {
        Some(match &class.kind {
            Kind::Structure(structure) => {
                let mut members = Vec::new();
                for member in structure.members.iter().filter(|it| !is_filled_in(&it.class)) {
                    self.key.1.push(member.name.clone());
                    members.push((member.name.clone(), self.field(&member.class)?));
                    self.key.1.pop();
                }
                Value::Structure(members)
            }
            Kind::Array(array) => {
                let length = self.length(&array.length)?;
                Value::Array(
                    (0..length).map(|_| self.field(&array.element)).collect::<Option<_>>()?,
                )
            }
            Kind::Optional(optional) => {
                let selector = self.select(&optional.selector)?;
                let is_enabled = match &optional.ranges {
                    Some(ranges) if optional.selector.target != Target::Boolean => {
                        ranges.contains(selector)
                    }
                    _ => selector.get() != 0,
                };
                if is_enabled { self.field(&optional.content)? } else { Value::Nil }
            }
            Kind::Variant(variant) => {
                let selector = self.select(&variant.selector)?;
                self.field(&variant.options.iter().find(|it| it.ranges.contains(selector))?.class)?
            }
            Kind::String(text) => self.string(text)?,
            Kind::Blob(blob) => Value::Blob(
                (0..self.length(&blob.length)?).map(|_| (self.random)() as u8).collect(),
            ),
            Kind::Boolean(_) => {
                let value = (self.random)() & 1;
                self.values.insert(self.key.clone(), value.into());
                Value::Boolean(value == 1)
            }
            Kind::Integer(integer) => self.integer(integer)?,
            _ => match class.bits()?.length {
                length @ 65.. => wide((self.random)().into(), length),
                length if matches!(class.kind, Kind::Float(_)) => {
                    let number = float::from_bits(self.bits(length), length);
                    Value::Float(if number.is_nan() { f64::INFINITY } else { number })
                }
                length => Value::Unsigned(self.bits(length)),
            },
        })
    }

    fn integer(&mut self, class: &Integer) -> Option<Value> {
        let length = class.bits.map_or(64, |bits| bits.length);
        let (raw, narrow) = (self.bits(length.min(64)), length.min(64));
        let signed = |raw| i128::from(bits::extend_sign(raw, narrow) as i64);
        let read = |raw: u64| if class.is_signed { signed(raw) } else { raw.into() };
        let mut choices = self.wishes.get(&self.key).cloned().unwrap_or_default();
        if class.roles.contains(&Role::EventRecordClassId) {
            choices.extend(self.stream.event_record_classes.iter().map(|it| i128::from(it.id.0)));
        } else if class.roles.contains(&Role::DataStreamClassId) {
            choices = vec![self.stream.id.0.into()];
        } else if class.roles.contains(&Role::DefaultClockTimestamp) {
            self.time += raw % 100;
            choices = vec![(self.time & bits::mask(narrow)).into()];
        } else if choices.is_empty() {
            choices.push(if class.roles.is_empty() { read(raw) } else { 0 });
        }
        choices.retain(|&choice| read(choice as u64 & bits::mask(narrow)) == choice);
        let value = *choices.get((self.random)().checked_rem(choices.len() as u64)? as usize)?;
        self.values.insert(self.key.clone(), value);
        if class.roles.contains(&Role::EventRecordClassId) {
            self.event_id = value as u64;
        }
        Some(match class.is_signed {
            _ if length > 64 => wide(value, length),
            true => Value::Signed(value as i64),
            false => Value::Unsigned(value as u64),
        })
    }

    fn string(&mut self, class: &Text) -> Option<Value> {
        const CHARACTERS: [char; 8] = ['a', 'Z', ' ', '"', '\n', 'é', '\u{100}', '🦀'];
        let count = (self.random)() % 8;
        let mut text: String =
            (0..count).map(|_| CHARACTERS[(self.random)() as usize % 8]).collect();
        if let Some(length) = &class.length {
            let (room, encoding): (usize, Encoding) =
                (self.length(length)? as usize, class.encoding);
            let fits = |used: usize| used == room || used + encoding.code_unit_bytes() <= room;
            while !fits(string::encode(&text, encoding).len()) {
                text.pop()?;
            }
        }
        Some(Value::String(text))
    }

    /// Up to 64 random bits, with small values and the extremes as likely as large ones.
    fn bits(&mut self, length: u64) -> u64 {
        let value = (self.random)() >> ((self.random)() % 64);
        (if (self.random)() & 1 == 0 { value } else { !value }) & bits::mask(length)
    }

    fn length(&self, length: &Length) -> Option<u64> {
        let length = match length {
            Length::Static(length) => *length,
            Length::Dynamic(location) => {
                u64::try_from(*self.values.get(&key_of(location))?).ok()?
            }
        };
        (length <= LONGEST).then_some(length)
    }

    /// The value of a selector, at the start of its variant or optional.
    fn select(&mut self, selector: &Location) -> Option<ctf2_model::Integer> {
        let (scope, path) = &self.key;
        self.values.retain(|key, _| key.0 != *scope || !key.1.starts_with(path));
        ctf2_model::Integer::new(*self.values.get(&key_of(selector))?)
    }
}

fn key_of(location: &Location) -> Key {
    (location.scope, location.path.clone())
}

fn is_filled_in(class: &Class) -> bool {
    use Role::{
        MetadataStreamUuid, PacketContentLength, PacketEndDefaultClockTimestamp, PacketMagicNumber,
        PacketTotalLength,
    };
    let filled_in = [
        PacketMagicNumber,
        MetadataStreamUuid,
        PacketTotalLength,
        PacketContentLength,
        PacketEndDefaultClockTimestamp,
    ];
    class.roles().iter().any(|role| filled_in.contains(role))
}

/// `value` in two's complement, in `length` bits.
fn wide(value: i128, length: u64) -> Value {
    let count = length.div_ceil(8);
    let mut bytes: Vec<_> =
        (0..count).rev().map(|index| (value >> (8 * index).min(127)) as u8).collect();
    bytes[0] &= 0xff >> (8 * count - length);
    Value::Wide(bytes)
}
