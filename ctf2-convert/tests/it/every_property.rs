//! A property that the front end or a conversion leaves out fails a test here.

use ctf2_model::proposal::*;
use ctf2_validate::Input;
use ctf2_validate::front_end::{Document, Goal, Session, read_proposal};
use serde_json::{Value, json};

use crate::support::{as_proposal, upgraded};

/// Metadata that sets every property, spelled as a conversion to the proposal spells it.
fn sample() -> Value {
    let attrs = json!({"example.org": [1]});
    let uuid = "5f1b0c3e-7a52-4d7e-9c41-0a6e2b8d3f90";
    let of_kind = |kind: &str, mut it: Value| {
        (it["field-type"], it["alignment"], it["user-attrs"]) =
            (json!(kind), json!(16), attrs.clone());
        it
    };
    let field =
        |name: &str, it: Value| json!({"name": name, "field-type": it, "user-attrs": attrs});
    let structure = |fields: Vec<Value>| of_kind("struct", json!({"fields": fields}));
    let bits = || json!({"size": 16, "byte-order": "be"});
    let members = json!({"a": [0], "b": [{"lower": 1, "upper": 9}]});
    let word = json!({"field-type": "int", "size": 64});
    let count = |scope| json!({"scope": scope, "path": ["n"]});
    let counted = || structure(vec![field("n", word.clone())]);
    let other = json!({"field-type": "bitarray", "size": 64, "byte-order": "le"});
    let payload = [
        ("null", json!({})),
        ("bitarray", bits()),
        ("bool", bits()),
        ("float", bits()),
        ("int", json!({"size": 16, "byte-order": "be", "signed": true})),
        ("enum", json!({"size": 16, "byte-order": "be", "signed": true, "members": members})),
        ("string", json!({})),
        ("varbitarray", json!({})),
        ("varbool", json!({})),
        ("varint", json!({"signed": true})),
        ("varenum", json!({"signed": true, "members": members})),
        ("array", json!({"length": 2, "element-field-type": "word"})),
        ("textarray", json!({"length": 2})),
        ("sequence", json!({"length": count("event-record-context"), "element-field-type": word})),
        ("textsequence", json!({"length": count("event-record-context")})),
        ("struct", json!({"fields": [field("n", word.clone())]})),
        (
            "union",
            json!({"fields": [field("a", json!({"field-type": "int", "size": 64, "alignment": 16})), field("b", other)]}),
        ),
        (
            "variant",
            json!({"tag": ["enum"], "choices": [field("a", word.clone()), field("b", word.clone())]}),
        ),
    ];
    assert_eq!(payload.len(), FieldType::KINDS.len());
    let payload = payload.into_iter().map(|(kind, it)| field(kind, of_kind(kind, it))).collect();
    let now = |scope| json!({"tag": "update-data-stream-clock-now", "path": count(scope), "data-stream-clock-class-name": "c"});
    let discarded = json!({"scope": "data-stream-packet-context", "path": ["lost"]});
    json!(["CTF 2",
        {"fragment": "trace-class", "default-byte-order": "le", "uuid": uuid, "user-attrs": attrs,
         "packet-header-field-type": counted(),
         "tags": [{"tag": "data-stream-class-id", "path": count("trace-packet-header")}]},
        {"fragment": "data-stream-clock-class", "name": "c", "freq": 1000, "uuid": uuid, "error-cycles": 1,
         "offset-seconds": 2, "offset-cycles": 3, "is-absolute": true, "user-attrs": attrs},
        {"fragment": "data-stream-class", "id": 4, "user-attrs": attrs,
         "packet-context-field-type": structure(vec![field("n", word.clone()), field("lost", word.clone())]),
         "event-record-header-field-type": counted(), "event-record-context-field-type": counted(),
         "tags": [now("data-stream-packet-context"),
                  {"tag": "discarded-event-record-count", "path": discarded, "reason": "legacy"}]},
        {"fragment": "field-type-alias", "name": "word", "field-type": word, "user-attrs": attrs},
        {"fragment": "event-record-class", "id": 5, "parent-data-stream-class-id": 4, "user-attrs": attrs,
         "context-field-type": counted(), "payload-field-type": structure(payload)},
    ])
}

/// Whether some object in `value` has exactly the `keys`, apart from the one that tells its kind.
fn has_object(value: &Value, keys: &[&str]) -> bool {
    match value {
        Value::Array(elements) => elements.iter().any(|it| has_object(it, keys)),
        Value::Object(it) => {
            (keys.iter().all(|key| it.contains_key(*key)) && it.len() <= keys.len() + 1)
                || it.values().any(|it| has_object(it, keys))
        }
        _ => false,
    }
}

#[test]
fn the_sample_has_every_property() {
    // The tags of an event record class become no roles, which `tag-without-role` says.
    let event = Vec::from_iter(EventRecordClass::KEYS.iter().copied().filter(|it| *it != "tags"));
    #[rustfmt::skip]
    let objects = [
        FieldTypeAlias::KEYS, TraceClass::KEYS, DataStreamClockClass::KEYS, DataStreamClass::KEYS, &event,
        Plain::KEYS, BitArray::KEYS, Int::KEYS, Enum::KEYS, VarInt::KEYS, VarEnum::KEYS, Array::KEYS,
        TextArray::KEYS, Sequence::KEYS, TextSequence::KEYS, Struct::KEYS, Union::KEYS, Variant::KEYS,
        Field::KEYS, EnumRange::KEYS, AbsolutePath::KEYS, PlainTag::KEYS, ClockTag::KEYS,
        DiscardedCountTag::KEYS,
    ];
    for keys in objects {
        assert!(has_object(&sample(), keys), "no object has {keys:?}");
    }
}

#[test]
fn every_property_survives_both_conversions() {
    let back = as_proposal(&upgraded(&sample()));
    for (back, original) in back.as_array().unwrap().iter().zip(sample().as_array().unwrap()) {
        assert_eq!(back, original);
    }
}

#[test]
fn the_front_end_gives_the_model_that_serde_does() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../conformance/cases/proposal");
    let cases = ["valid", "warning"].map(|it| std::fs::read_dir(format!("{folder}/{it}")).unwrap());
    let cases = cases.into_iter().flatten().map(|it| Input::read(it.unwrap().path()).unwrap());
    for input in cases.chain([Input::new("sample", sample().to_string())]) {
        let expected = Metadata::from_bytes(input.bytes()).unwrap();
        let document = Document::new(input).unwrap();
        let mut session = Session::new(&document, Goal::Check, Default::default(), ());
        assert_eq!(read_proposal(&mut session).as_ref(), Some(&expected), "{}", document.name());

        // Without its text, the model gets the same diagnostics.
        let codes = |report: &ctf2_validate::Report| {
            let mut codes = Vec::from_iter(report.diagnostics().iter().map(|it| it.code()));
            codes.sort_unstable();
            codes
        };
        let without_text = ctf2_validate::validate_proposal(&expected).unwrap();
        assert_eq!(codes(&without_text), codes(&session.finish().report), "{}", document.name());
    }
}

/// Ratified metadata that sets every property that the proposal can carry.
const RATIFIED: &str = r#"
~{"type": "preamble", "version": 2, "uuid": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16], @}
~{"type": "trace-class", ID, "environment": {"host": "pump"}, @, "packet-header-field-class":
  {"type": "structure", "member-classes": [
    {"name": "uuid", "field-class": {"type": "static-length-blob", "length": 16, "media-type": "a/b", "roles": ["metadata-stream-uuid"], @}},
    {"name": "stream", "field-class": {"type": "variable-length-unsigned-integer", SHOWN, "roles": ["data-stream-class-id"], @}}]}}
~{"type": "clock-class", "id": "c", ID, "frequency": 1000, "description": "wall", "precision": 1, "accuracy": 2, @,
  "origin": {ID}, "offset-from-origin": {"seconds": 3, "cycles": 4}}
~{"type": "data-stream-class", "id": 1, ID, "default-clock-class-id": "c", @,
  "packet-context-field-class": {"type": "structure", "member-classes": [{"name": "begin", "field-class":
    {"type": "fixed-length-unsigned-integer", BITS, SHOWN, "roles": ["default-clock-timestamp"], @}}]},
  "event-record-header-field-class": COUNTED, "event-record-common-context-field-class": COUNTED}
~{"type": "field-class-alias", "name": "text", "field-class": {"type": "null-terminated-string", @}, @}
~{"type": "event-record-class", "id": 2, "data-stream-class-id": 1, ID, @, "specific-context-field-class": COUNTED,
  "payload-field-class": {"type": "structure", "minimum-alignment": 128, @, "member-classes": [
    {"name": "n", "field-class": {"type": "variable-length-unsigned-integer"}, @},
    {"name": "a", "field-class": {"type": "fixed-length-bit-array", BITS, @}},
    {"name": "b", "field-class": {"type": "fixed-length-bit-map", BITS, "flags": {"on": [[0, 0]]}, @}},
    {"name": "c", "field-class": {"type": "fixed-length-signed-integer", BITS, SHOWN, @}},
    {"name": "d", "field-class": {"type": "variable-length-signed-integer", SHOWN, @}},
    {"name": "e", "field-class": {"type": "static-length-string", "length": 2, "encoding": "utf-16be", @}},
    {"name": "f", "field-class": {"type": "dynamic-length-string", "length-field-location": FAR, "encoding": "utf-16be", @}},
    {"name": "g", "field-class": {"type": "dynamic-length-blob", "length-field-location": FAR, "media-type": "a/b", @}},
    {"name": "h", "field-class": {"type": "static-length-array", "length": 2, ELEMENTS, @}},
    {"name": "i", "field-class": {"type": "dynamic-length-array", "length-field-location": FAR, ELEMENTS, @}},
    {"name": "j", "field-class": {"type": "optional", "selector-field-location": {"path": ["n"]}, CHOSEN, @}},
    {"name": "k", "field-class": {"type": "variant", "selector-field-location": {"path": ["n"]}, @,
      "options": [{"name": "one", CHOSEN, @}]}}]}}
"#;

#[test]
fn every_ratified_property_survives_both_conversions() {
    use ctf2_model as model;
    let abbreviations = [
        ("~", "\x1e"),
        ("@", r#""attributes": {"example.org": 1}"#),
        ("ID", r#""namespace": "example.org", "name": "x", "uid": "y""#),
        ("BITS", r#""length": 64, "byte-order": "big-endian", "alignment": 8"#),
        ("SHOWN", r#""preferred-display-base": 8, "mappings": {"low": [[0, 5]]}"#),
        ("FAR", r#"{"origin": "event-record-header", "path": ["n"]}"#),
        ("ELEMENTS", r#""element-field-class": "text", "minimum-alignment": 16"#),
        ("CHOSEN", r#""selector-field-ranges": [[1, 1]], "field-class": "text""#),
        (
            "COUNTED",
            r#"{"type": "structure", "member-classes": [{"name": "n", "field-class": {"type": "variable-length-unsigned-integer"}}]}"#,
        ),
    ];
    let expand = |text: String, (short, long): &(&str, &str)| text.replace(short, long);
    let text = abbreviations.iter().fold(RATIFIED.trim_start().to_owned(), expand);
    let ratified = model::Metadata::from_bytes(text.as_bytes()).unwrap();
    assert_eq!(upgraded(&as_proposal(&ratified)), ratified);

    let json = serde_json::to_value(&ratified.fragments).unwrap();
    #[rustfmt::skip]
    let objects = [
        model::Preamble::KEYS, model::TraceClass::KEYS, model::ClockClass::KEYS, model::ClockOffset::KEYS,
        model::CustomClockOrigin::KEYS, model::DataStreamClass::KEYS, model::EventRecordClass::KEYS,
        model::FieldClassAlias::KEYS, model::FixedLengthBitArray::KEYS, model::FixedLengthBitMap::KEYS,
        model::FixedLengthSignedInteger::KEYS, model::FixedLengthUnsignedInteger::KEYS,
        model::VariableLengthSignedInteger::KEYS, model::VariableLengthUnsignedInteger::KEYS,
        model::NullTerminatedString::KEYS, model::StaticLengthString::KEYS, model::DynamicLengthString::KEYS,
        model::StaticLengthBlob::KEYS, model::DynamicLengthBlob::KEYS, model::StaticLengthArray::KEYS,
        model::DynamicLengthArray::KEYS, model::Structure::KEYS, model::Member::KEYS, model::Optional::KEYS,
        model::Variant::KEYS, model::VariantOption::KEYS,
    ];
    for all in objects {
        // The conversion refuses these, with an error.
        let is_refused = |key: &str| {
            matches!(key, "extensions" | "bit-order")
                || (key == "encoding" && all == model::NullTerminatedString::KEYS)
        };
        let keys = Vec::from_iter(all.iter().copied().filter(|key| !is_refused(key)));
        assert!(has_object(&json, &keys), "no object has {keys:?}");
    }
}
