//! From ratified CTF 2 to the proposal, and back.

use ctf2_model::*;
use serde_json::json;

use crate::support::{as_proposal, codes, upgraded};

fn bits(length: u64) -> Bits {
    Bits::little_endian(length).alignment(Alignment::BYTE)
}

fn byte() -> FixedLengthUnsignedInteger {
    FixedLengthUnsignedInteger::new(bits(8))
}

fn at(name: &str) -> FieldLocation {
    FieldLocation::relative([name])
}

fn opening() -> Metadata {
    Metadata::new().with(Preamble::default()).with(TraceClass::new())
}

fn with_payload(payload: Structure) -> Metadata {
    opening()
        .with(DataStreamClass::new(0))
        .with(EventRecordClass::new(0).payload_field_class(payload))
}

fn value(json: serde_json::Value) -> Value {
    Value::new(&json).unwrap()
}

#[track_caller]
fn assert_round_trip(ratified: &Metadata) {
    assert_eq!(upgraded(&as_proposal(ratified)), *ratified);
}

#[test]
fn the_result_has_real_tags_paths_and_labels() {
    let header = Structure::new().member("id", byte().roles([Role::EventRecordClassId]));
    let options = vec![
        VariantOption::new(0..=0, byte()).name("low"),
        VariantOption::new(1..=9, NullTerminatedString::new()).name("high"),
    ];
    let far = FieldLocation::absolute(Scope::EventRecordPayload, ["level"]);
    let payload = Structure::new()
        .member("level", byte().mappings([("low", 0..=0), ("high", 1..=9)]))
        .member("inner", Structure::new().member("detail", Variant::new(far, options)));
    let ratified = opening()
        .with(DataStreamClass::new(0).event_record_header_field_class(header))
        .with(EventRecordClass::new(3).name("pump_on").payload_field_class(payload));

    let document = as_proposal(&ratified);
    let path = json!({"scope": "data-stream-event-record-header", "path": ["id"]});
    assert_eq!(document[2]["tags"], json!([{"tag": "event-record-class-id", "path": path}]));
    assert_eq!(document[3]["user-attrs"], json!({"diamon.org/ctf/ns/std": {"name": "pump_on"}}));
    let fields = &document[3]["payload-field-type"]["fields"];
    assert_eq!(
        fields[0]["field-type"]["members"],
        json!({"low": [0], "high": [{"lower": 1, "upper": 9}]})
    );
    let variant = &fields[1]["field-type"]["fields"][0]["field-type"];
    assert_eq!(
        (&variant["tag"], &variant["choices"][1]["name"]),
        (&json!(["level"]), &json!("high"))
    );
    assert!(!document.to_string().contains("ctf2-toolkit"));
}

#[test]
fn classes_that_the_proposal_lacks_come_back() {
    let unnamed =
        vec![VariantOption::new(0..=4, byte()), VariantOption::new(5..=5, byte()).name("few")];
    assert_round_trip(&with_payload(
        Structure::new()
            .member(
                "n",
                byte().mappings([("few", 0..=9)]).preferred_display_base(DisplayBase::Octal),
            )
            .member("on", FieldClass::FixedLengthBoolean(FixedLengthBitArray::new(bits(8))))
            .member("flags", FixedLengthBitMap::new(Bits::big_endian(8), [("ready", 0..=1)]))
            .member("image", DynamicLengthBlob::new(at("n")).media_type("image/png"))
            .member("key", StaticLengthBlob::new(4))
            .member("wide", StaticLengthString::new(8).encoding(Encoding::Utf16Be))
            .member("if on", Optional::new(at("on"), byte()))
            .member("if few", Optional::new(at("n"), byte()).selector_field_ranges(2..=3))
            .member("always", Optional::new(at("n"), byte()).selector_field_ranges(0..=255))
            .member("by range", Variant::new(at("n"), unnamed)),
    ));
}

#[test]
fn properties_that_the_proposal_lacks_come_back() {
    let theirs = [
        ("ctf2-toolkit,2026", value(json!({"uid": "not a note"}))),
        ("diamon.org/ctf/ns/std", value(json!({"name": "not the class's name"}))),
    ];
    let clock = ClockClass::new("c0", 1000)
        .namespace("example.org")
        .uid("not a UUID")
        .description("the wall clock")
        .origin(CustomClockOrigin::new("boot", "7"))
        .precision(0)
        .accuracy(3)
        .offset_from_origin(ClockOffset::new().seconds(-2).cycles(500));
    let context = Structure::new().member("begin", byte().roles([Role::DefaultClockTimestamp]));
    assert_round_trip(
        &Metadata::new()
            .with(Preamble::default().uuid([7; 16]).attributes([("example.org", value(json!(1)))]))
            .with(TraceClass::new().name("").environment([("host", "pump")]))
            .with(clock)
            .with(
                DataStreamClass::new(0)
                    .uid("s")
                    .default_clock_class_id("c0")
                    .packet_context_field_class(context),
            )
            .with(EventRecordClass::new(u64::MAX).name("e").attributes(theirs)),
    );
}

#[test]
fn only_the_use_of_an_alias_that_selects_gains_labels() {
    let payload = Structure::new()
        .member("plain", "u8")
        .member("selector", "u8")
        .member("maybe", Optional::new(at("selector"), "u8").selector_field_ranges(1..=1));
    let mut ratified = with_payload(payload);
    ratified.fragments.insert(1, FieldClassAlias::new("u8", byte()).into());
    let fields = &as_proposal(&ratified)[4]["payload-field-type"]["fields"];
    assert_eq!(fields[0]["field-type"], "u8");
    let members = json!({"present": [1], "absent": [0, {"lower": 2, "upper": 255}]});
    assert_eq!(fields[1]["field-type"]["members"], members);
}

#[test]
fn a_path_is_absolute_where_a_nearer_field_would_be_found() {
    let outer = FieldLocation::absolute(Scope::EventRecordPayload, ["n"]);
    let inner = Structure::new().member("n", byte()).member("s", DynamicLengthString::new(outer));
    assert_round_trip(&with_payload(Structure::new().member("n", byte()).member("inner", inner)));
}

#[test]
fn what_the_proposal_cannot_say_is_named_at_its_place() {
    let member = |class: FieldClass| with_payload(Structure::new().member("x", class));
    let timed = |class: FieldClass| {
        let context = Structure::new().member("n", byte()).member("x", class);
        opening().with(DataStreamClass::new(0).packet_context_field_class(context))
    };
    let counter = || byte().roles([Role::PacketSequenceNumber]);
    let deep = (0..limits::MAX_JSON_DEPTH - 3).fold(String::new(), |inner, _| format!("[{inner}]"));
    let deep = Preamble::default().attributes([("example.org", Value::from_json(&deep).unwrap())]);
    for (ratified, pointer) in [
        (
            member(FixedLengthBitArray::new(bits(8).bit_order(BitOrder::LastToFirst)).into()),
            "/bit-order",
        ),
        (member(NullTerminatedString::new().encoding(Encoding::Utf32Le).into()), "/encoding"),
        (timed(StaticLengthArray::new(2, counter()).into()), "/element-field-class"),
        (with_payload(Structure::new()).with(EventRecordClass::new(1)), "/4"),
        (Metadata::new().with(deep).with(DataStreamClass::new(0)), "/0"),
    ] {
        let report = ctf2_convert::to_proposal(&ratified).unwrap_err();
        let errors = report.diagnostics().iter().filter(|it| it.code() == "no-proposal-equivalent");
        let places: Vec<_> = errors.map(|it| it.place().pointer().unwrap_or_default()).collect();
        assert!(
            matches!(&*places, [place] if place.ends_with(pointer)),
            "{places:?} {:?}",
            codes(&report)
        );
    }
}
