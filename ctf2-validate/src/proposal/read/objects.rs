//! The objects of the proposal, and the properties of each.

use ctf2_diagnostics::Applicability::Safe;
use ctf2_diagnostics::wording::list;
use ctf2_model::Value;
use ctf2_model::proposal::*;

use super::neighbours::SHAPES;
use super::{Read, Reader, ignored_property, likely_meant};
use crate::json::{Node, Object};

/// The groups of keys that one kind of object can have.
pub(super) type Keys = &'static [&'static [&'static str]];

/// An object of the model.
pub(super) trait FromObject: Sized {
    /// The keys, for an object that has none to tell its kind.
    const PLAIN_KEYS: Keys;

    fn take(properties: Properties) -> Self;

    /// Reads an object that messages call "this `what`".
    fn read_as(what: &str, node: Node, reader: &mut Reader) -> Option<Self> {
        Properties::open(node, what, Self::PLAIN_KEYS, reader).map(Self::take)
    }
}

/// Takes each object with made-up required properties, then its `[required]` and its other fields.
macro_rules! objects {
    ($($name:ident($($made_up:expr),*): [$($required:ident),*] $($optional:ident),*;)+) => {$(
        const _: () = assert!(
            [$(stringify!($required),)* $(stringify!($optional),)*].len() == $name::KEYS.len(),
            "the front end must read every property"
        );

        impl FromObject for $name {
            const PLAIN_KEYS: Keys = &[$name::KEYS];

            fn take(mut properties: Properties) -> Self {
                let mut it = Self::new($($made_up),*);
                $(properties.read(stringify!($required), true, &mut it.$required);)*
                $(properties.read(stringify!($optional), false, &mut it.$optional);)*
                it.unknown = properties.unknown.into_iter().collect();
                it
            }
        }
    )+};
}

objects! {
    FieldTypeAlias("", ""): [name, field_type] user_attrs;
    TraceClass(): [] default_byte_order, uuid, packet_header_field_type, tags, user_attrs;
    DataStreamClockClass("", 1): [name, freq]
        uuid, error_cycles, offset_seconds, offset_cycles, is_absolute, user_attrs;
    DataStreamClass(): [] id, packet_context_field_type, event_record_header_field_type,
        event_record_context_field_type, tags, user_attrs;
    EventRecordClass(): []
        id, parent_data_stream_class_id, context_field_type, payload_field_type, tags, user_attrs;
    Plain(): [] alignment, user_attrs;
    BitArray(0): [size] alignment, byte_order, user_attrs;
    Int(0): [size] alignment, byte_order, signed, user_attrs;
    Enum(0, Members::new()): [size, members] alignment, byte_order, signed, user_attrs;
    VarInt(): [] alignment, signed, user_attrs;
    VarEnum(Members::new()): [members] alignment, signed, user_attrs;
    TextArray(0): [length] alignment, user_attrs;
    TextSequence(made_up_path()): [length] alignment, user_attrs;
    Array(0, ""): [length, element_field_type] alignment, user_attrs;
    Sequence(made_up_path(), ""): [length, element_field_type] alignment, user_attrs;
    Struct(): [] alignment, fields, user_attrs;
    Union([]): [fields] alignment, user_attrs;
    Variant(made_up_path(), []): [tag, choices] alignment, user_attrs;
    Field("", ""): [name, field_type] user_attrs;
    EnumRange(0, 0): [lower, upper];
    ConstantInteger(""): [value] base;
    AbsolutePath(Scope::TracePacketHeader, []): [scope, path];
    PlainTag(made_up_path()): [path];
    DiscardedCountTag(made_up_path(), DiscardReason::Legacy): [path, reason];
    ClockTag(made_up_path(), ""): [path, data_stream_clock_class_name];
}

pub(super) fn made_up_path() -> AbsolutePath {
    AbsolutePath::new(Scope::TracePacketHeader, [])
}

/// The entry of `unknown` which says that the property `key` has been reported.
pub(super) fn reported(key: &str) -> Option<(String, Value)> {
    Some((key.to_owned(), Value::new(&()).ok()?))
}

/// One kind of fragment, field type or tag.
pub(super) struct ObjectKind<T> {
    pub(super) name: &'static str,
    pub(super) keys: Keys,
    /// Each kind has a function, and so a stack frame, of its own. That keeps nesting cheap.
    pub(super) take: fn(Properties) -> T,
}

macro_rules! kinds {
    ($table:ident: $enum:ident::$all:ident by $key:literal, $($name:literal $variant:ident($object:ident),)+) => {
        pub(super) const $table: [ObjectKind<$enum>; $enum::$all.len()] = [$(ObjectKind {
            name: $name,
            keys: &[&[$key], $object::KEYS],
            take: |properties| $enum::$variant($object::take(properties)),
        }),+];
    };
}

kinds! {
    FRAGMENTS: Fragment::KINDS by "fragment",
    "field-type-alias" FieldTypeAlias(FieldTypeAlias),
    "trace-class" TraceClass(TraceClass),
    "data-stream-clock-class" DataStreamClockClass(DataStreamClockClass),
    "data-stream-class" DataStreamClass(DataStreamClass),
    "event-record-class" EventRecordClass(EventRecordClass),
}

kinds! {
    FIELD_TYPES: FieldType::KINDS by "field-type",
    "null" Null(Plain), "bitarray" BitArray(BitArray), "bool" Bool(BitArray), "int" Int(Int),
    "enum" Enum(Enum), "float" Float(BitArray), "string" String(Plain),
    "varbitarray" VarBitArray(Plain), "varbool" VarBool(Plain), "varint" VarInt(VarInt),
    "varenum" VarEnum(VarEnum), "array" Array(Array), "textarray" TextArray(TextArray),
    "sequence" Sequence(Sequence), "textsequence" TextSequence(TextSequence),
    "struct" Struct(Struct), "union" Union(Union), "variant" Variant(Variant),
}

kinds! {
    TAGS: Tag::NAMES by "tag",
    "magic" Magic(PlainTag),
    "uuid" Uuid(PlainTag),
    "data-stream-class-id" DataStreamClassId(PlainTag),
    "data-stream-id" DataStreamId(PlainTag),
    "packet-total-size" PacketTotalSize(PlainTag),
    "packet-content-size" PacketContentSize(PlainTag),
    "packet-sequence-number" PacketSequenceNumber(PlainTag),
    "discarded-event-record-count" DiscardedEventRecordCount(DiscardedCountTag),
    "update-data-stream-clock-after-packet" UpdateDataStreamClockAfterPacket(ClockTag),
    "update-data-stream-clock-now" UpdateDataStreamClockNow(ClockTag),
    "event-record-class-id" EventRecordClassId(PlainTag),
}

impl<T> ObjectKind<T> {
    pub(super) fn find<'k>(kinds: &'k [Self], name: &str) -> Option<&'k Self> {
        kinds.iter().find(|kind| kind.name == name)
    }

    pub(super) fn read(&self, node: Node, what: &str, reader: &mut Reader) -> Option<T> {
        Properties::open(node, what, self.keys, reader).map(self.take)
    }
}

/// What messages call a fragment of this kind.
pub(super) fn fragment_noun(kind: &str) -> &'static str {
    match kind {
        "field-type-alias" => "field type alias",
        "trace-class" => "trace class",
        "data-stream-clock-class" => "clock class",
        "data-stream-class" => "data stream class",
        _ => "event record class",
    }
}

/// An object that is being read.
pub(super) struct Properties<'a, 'f> {
    reader: &'a mut Reader<'f>,
    object: Object<'a>,
    unknown: Vec<(String, Value)>,
}

impl<'a, 'f> Properties<'a, 'f> {
    /// Opens an object, and warns of its unknown keys.
    fn open(node: Node<'a>, what: &'a str, keys: Keys, reader: &'a mut Reader<'f>) -> Option<Self> {
        let (mut object, mut unknown) =
            (Object::read(node, what, keys, reader.findings)?, Vec::new());
        for property in object.take_unknown() {
            let key = property.key().unwrap_or_default();
            let mut known: Vec<_> = object.keys().collect();
            // A list starts with the keys that all fragments, or all field types, have.
            if keys.len() > 1 {
                known[1..].sort_by_key(|key| !matches!(*key, "alignment" | "user-attrs"));
            }
            let absent: Vec<_> =
                known.iter().copied().filter(|it| object.get(it).is_none()).collect();

            let at = property.key_span().unwrap_or(property.span());
            let finding = ignored_property(&key, what).at(at);
            reader.findings.push(match likely_meant(&key, &absent) {
                Some(meant) => finding.did_you_mean(&key, meant),
                None if let Some(advice) = SHAPES.advice(node, &key) => {
                    SHAPES.offer_move(finding.help(advice), node, property)
                }
                None => finding.help(format!("the properties are {}", list(known, "and"))),
            });
            unknown.extend(property.to_value().map(|value| (key.into_owned(), value)));
        }
        Some(Self { reader, object, unknown })
    }

    /// Reads the property that the model calls `field` into `value`.
    fn read<T: Read>(&mut self, field: &str, is_required: bool, value: &mut T) {
        let kebab_case = || field.bytes().map(|byte| if byte == b'_' { b'-' } else { byte });
        let is_key = |key: &&str| key.len() == field.len() && key.bytes().eq(kebab_case());
        let key = self.object.keys().find(is_key).expect("a key is its field's name in kebab case");
        match self.object.get(key).map(|node| T::read(node, self.reader)) {
            Some(Some(read)) => return *value = read,
            Some(None) => {}
            None if is_required => self.report_missing(key),
            None => return,
        }
        self.unknown.extend(reported(key));
    }

    fn report_missing(&mut self, key: &str) {
        let finding = self.object.missing(key);
        match key {
            "reason" => {
                // An unknown property may be the reason, misspelt.
                let edit =
                    self.object.node.add(key, "\"legacy\"").filter(|_| self.unknown.is_empty());
                self.reader
                    .findings
                    .push(finding.help(r#"add `"reason": "legacy"`"#).fix(Safe, edit));
            }
            // A key that occurs twice has been reported, and was most likely meant to be this one.
            _ if self.object.node.repeats_key() => {}
            _ => self.reader.findings.push(finding),
        }
    }
}
