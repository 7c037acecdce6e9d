//! Made-up values that fit any classes, for properties that need data.

use std::collections::HashMap;
use std::sync::Arc;

use ctf2::model::{Encoding, Role, Scope};
use ctf2::resolved::{
    Class, DataStreamClass, Integer, Kind, Length, Location, Name, Target, Text, TraceClass,
};
use ctf2_data::Value;
use fastrand::Rng;
use serde_json::{Value as Json, json};

/// How often a packet's start or a record is made again before it is given up.
const ATTEMPTS: usize = 50;
const LONGEST: u64 = 4096;

/// A scope, and a path in it.
type Key = (Scope, Vec<Name>);

/// The header, the two contexts and the payload of an event record.
pub(crate) type Record = [Option<Value>; 4];

/// One packet of the first data stream class as `pack` takes it, and its up to `records` records.
///
/// Lengths are small, selectors select, IDs exist and time goes on. The fields that `pack` fills
/// in are left out.
pub(crate) fn sample(trace: &TraceClass, records: usize, rng: &mut Rng) -> (Json, Vec<Record>) {
    let stream = &trace.data_stream_classes[0];
    let (wishes, values) = Default::default();
    let key = (Scope::PacketHeader, Vec::new());
    let mut sampler = Sampler { rng, stream, wishes, values, key, event_id: 0, time: 0 };
    let shared =
        [&stream.packet_context, &stream.event_record_header, &stream.event_record_common_context];
    let own = stream.event_record_classes.iter().flat_map(|it| [&it.specific_context, &it.payload]);
    for root in [&trace.packet_header].into_iter().chain(shared).chain(own).flatten() {
        sampler.gather_wishes(root);
    }
    let (header, context) = (0..ATTEMPTS)
        .find_map(|_| {
            let header = sampler.scope(Scope::PacketHeader, &trace.packet_header)?;
            Some((header, sampler.scope(Scope::PacketContext, &stream.packet_context)?))
        })
        .unwrap();
    let records: Vec<_> =
        (0..records).filter_map(|_| (0..ATTEMPTS).find_map(|_| sampler.record())).collect();
    let keys = ["header", "streamContext", "eventContext", "payload"];
    let events = records.iter().map(|record| object(keys, record));
    let mut packet = object(["header", "context"], &[header, context]);
    packet["events"] = events.collect();
    (packet, records)
}

fn object<const N: usize>(keys: [&str; N], values: &[Option<Value>; N]) -> Json {
    keys.into_iter()
        .zip(values)
        .filter_map(|(key, it)| Some((key, to_json(it.as_ref()?))))
        .collect()
}

fn to_json(value: &Value) -> Json {
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    match value {
        Value::Boolean(truth) => json!(truth),
        Value::Unsigned(number) => json!(number),
        Value::Signed(number) => json!(number),
        Value::Float(f64::INFINITY) => json!("Infinity"),
        Value::Float(number) => json!(number),
        Value::Wide(bytes) => json!(format!("0x{}", hex(bytes))),
        Value::String(text) => json!(text),
        Value::Blob(bytes) => json!(hex(bytes)),
        Value::Array(elements) => elements.iter().map(to_json).collect(),
        Value::Structure(members) => members.iter().map(|it| (&*it.0, to_json(&it.1))).collect(),
        _ => Json::Null,
    }
}

struct Sampler<'a> {
    rng: &'a mut Rng,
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

    fn record(&mut self) -> Option<Record> {
        let stream = self.stream;
        let header = self.scope(Scope::EventRecordHeader, &stream.event_record_header)?;
        let class = stream.event_record_classes.iter().find(|it| it.id.0 == self.event_id)?;
        Some([
            header,
            self.scope(Scope::EventRecordCommonContext, &stream.event_record_common_context)?,
            self.scope(Scope::EventRecordSpecificContext, &class.specific_context)?,
            self.scope(Scope::EventRecordPayload, &class.payload)?,
        ])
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
            Kind::Blob(blob) => {
                Value::Blob((0..self.length(&blob.length)?).map(|_| self.rng.u8(..)).collect())
            }
            Kind::Boolean(_) => {
                let value = self.rng.u8(..2);
                self.values.insert(self.key.clone(), value.into());
                Value::Boolean(value == 1)
            }
            Kind::Integer(integer) => self.integer(integer)?,
            _ => match class.bits()?.length {
                length @ 65.. => wide(self.rng.u64(..).into(), length),
                length if matches!(class.kind, Kind::Float(_)) => {
                    let number = match length {
                        16 => (self.bits(11) as f64 - 1024.0) / 64.0,
                        32 => f32::from_bits(self.bits(32) as u32).into(),
                        _ => f64::from_bits(self.bits(64)),
                    };
                    Value::Float(if number.is_finite() { number } else { f64::INFINITY })
                }
                length => Value::Unsigned(self.bits(length)),
            },
        })
    }

    fn integer(&mut self, class: &Integer) -> Option<Value> {
        let length = class.bits.map_or(64, |bits| bits.length);
        let (raw, narrow) = (self.bits(length.min(64)), length.min(64));
        let signed = |raw: u64| i128::from((raw << (64 - narrow)) as i64 >> (64 - narrow));
        let read = |raw: u64| if class.is_signed { signed(raw) } else { raw.into() };
        let mut choices = self.wishes.get(&self.key).cloned().unwrap_or_default();
        if class.roles.contains(&Role::EventRecordClassId) {
            choices.extend(self.stream.event_record_classes.iter().map(|it| i128::from(it.id.0)));
        } else if class.roles.contains(&Role::DataStreamClassId) {
            choices = vec![self.stream.id.0.into()];
        } else if class.roles.contains(&Role::DefaultClockTimestamp) {
            self.time += raw % 100;
            choices = vec![(self.time & mask(narrow)).into()];
        } else if choices.is_empty() {
            choices.push(if class.roles.is_empty() { read(raw) } else { 0 });
        }
        choices.retain(|&choice| read(choice as u64 & mask(narrow)) == choice);
        let value = *choices.get(self.rng.usize(..).checked_rem(choices.len())?)?;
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
        let count = self.rng.u8(..8);
        let mut text: String = (0..count).map(|_| CHARACTERS[self.rng.usize(..8)]).collect();
        if let Some(length) = &class.length {
            let (room, encoding): (usize, Encoding) =
                (self.length(length)? as usize, class.encoding);
            let fits = |used: usize| used == room || used + encoding.code_unit_bytes() <= room;
            while !fits(size(&text, encoding)) {
                text.pop()?;
            }
        }
        Some(Value::String(text))
    }

    /// Up to 64 random bits, with small values and the extremes as likely as large ones.
    fn bits(&mut self, length: u64) -> u64 {
        let value = self.rng.u64(..) >> self.rng.u8(..64);
        (if self.rng.bool() { value } else { !value }) & mask(length)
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
    fn select(&mut self, selector: &Location) -> Option<ctf2::model::Integer> {
        let (scope, path) = &self.key;
        self.values.retain(|key, _| key.0 != *scope || !key.1.starts_with(path));
        ctf2::model::Integer::new(*self.values.get(&key_of(selector))?)
    }
}

fn mask(length: u64) -> u64 {
    u64::MAX >> (64 - length)
}

/// The bytes that `text` takes.
fn size(text: &str, encoding: Encoding) -> usize {
    match encoding.code_unit_bytes() {
        1 => text.len(),
        2 => 2 * text.encode_utf16().count(),
        _ => 4 * text.chars().count(),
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
