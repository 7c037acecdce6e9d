//! Bytes whose values are worked out from the specification, not by the encoder.

use ctf2_data::{DumpFormat, Value};
use serde_json::{Value as Json, json};

use crate::support::*;

#[track_caller]
fn values(class: Json, bytes: &[u8]) -> Vec<Value> {
    let trace = trace(&payload([("x", class)]), bytes);
    trace.events().map(|event| event.unwrap().payload.unwrap().get("x").unwrap().clone()).collect()
}

#[test]
fn variable_length_integers() {
    let bytes = [&[0xac, 0x02, 0x80, 0x00][..], &[0xff; 9], &[0x01]].concat();
    let class = json!({"type": "variable-length-unsigned-integer"});
    assert_eq!(values(class, &bytes), [300, 0, u64::MAX].map(Value::Unsigned));

    let bytes = [&[0xd4, 0x7d, 0x40][..], &[0x80; 9], &[0x7f]].concat();
    let class = json!({"type": "variable-length-signed-integer"});
    assert_eq!(values(class, &bytes), [-300, -64, i64::MIN].map(Value::Signed));
}

#[test]
fn a_terminator_is_a_whole_code_unit() {
    let class = json!({"type": "null-terminated-string", "encoding": "utf-16le"});
    assert_eq!(values(class, &[0x41, 0, 0, 1, 0, 0]), [Value::String("A\u{100}".into())]);
}

#[test]
fn what_follows_the_terminator_is_no_part_of_a_string() {
    let class = json!({"type": "static-length-string", "length": 5, "encoding": "utf-16be"});
    assert_eq!(values(class, &[0, 0x41, 0, 0, 0xff]), [Value::String("A".into())]);
}

#[test]
fn a_wide_field_has_its_most_significant_byte_first() {
    let bytes: Vec<_> = (1..=9).collect();
    assert_eq!(values(unsigned(72), &bytes), [Value::Wide((1..=9).rev().collect())]);
    let big = with(unsigned(72), "byte-order", "big-endian");
    assert_eq!(values(big, &bytes), [Value::Wide(bytes)]);
}

#[test]
fn alignment_counts_from_the_start_of_the_packet() {
    let metadata = tsdl(
        "",
        "stream { packet.context := struct { u8 packet_size; }; };
         event { name = e; fields := struct { integer { size = 8; align = 16; } x; }; };",
    );
    let text = dump(&trace(&metadata, [24, 0xee, 1, 24, 0xee, 2]), DumpFormat::Text);
    assert_eq!(text, "stream e: { x = 1 }\nstream e: { x = 2 }\n");
}

#[test]
fn a_length_from_an_earlier_record_is_not_taken() {
    let size = json!({"type": "optional", "selector-field-location": {"path": ["has"]}, "field-class": unsigned(8)});
    let data = json!({"type": "dynamic-length-blob", "length-field-location": {"path": ["size"]}});
    let metadata = payload([("has", fixed("boolean", 8)), ("size", size), ("data", data)]);
    assert_eq!(faults(&trace(&metadata, [1, 1, 7, 0, 7])), [("unusable-length-or-selector", 4)]);
}

fn timed(time: Json) -> String {
    sequence([
        json!({"type": "clock-class", "id": "c", "frequency": 1000, "offset-from-origin": {"seconds": -2, "cycles": 500}}),
        json!({
            "type": "data-stream-class", "default-clock-class-id": "c",
            "packet-context-field-class": structure([("begin", with_role(unsigned(16), "default-clock-timestamp"))]),
            "event-record-header-field-class": structure([("time", with_role(time, "default-clock-timestamp"))]),
        }),
        json!({"type": "event-record-class"}),
    ])
}

#[test]
fn a_narrow_timestamp_wraps() {
    let trace = trace(&timed(unsigned(8)), [0xf0, 0x01, 245, 245, 3]);
    assert_eq!(cycles(&trace), [501, 501, 515]);
    assert_eq!(trace.events().next().unwrap().unwrap().ns, Some(-999_000_000));
}

#[test]
fn a_variable_length_timestamp_has_seven_bits_a_byte_and_packs_so() {
    let bytes = [0xf0, 0x01, 0x75, 0x03, 0x81, 0x00];
    let trace = trace(&timed(json!({"type": "variable-length-unsigned-integer"})), bytes);
    assert_eq!(cycles(&trace), [501, 515, 16385]);
    assert_eq!(pack(&dump(&trace, DumpFormat::Json)).unwrap()[0].1, bytes);
}

/// A proposal document with a packet context of one byte, a timestamp and one byte of payload.
fn proposal(size_tag: &str, event_tags: Json) -> String {
    let byte = |name| json!({"field-type": "struct", "fields": [{"name": name, "field-type": {"field-type": "int", "size": 8}}]});
    let tags = json!([
        {"tag": size_tag, "path": {"scope": "data-stream-packet-context", "path": ["size"]}},
        clock_tag("data-stream-event-record-header", "time"),
    ]);
    json!([
        "CTF 2",
        {"fragment": "trace-class", "default-byte-order": "le"},
        {"fragment": "data-stream-clock-class", "name": "c", "freq": 1000},
        {"fragment": "data-stream-class", "packet-context-field-type": byte("size"),
         "event-record-header-field-type": byte("time"), "tags": tags},
        {"fragment": "event-record-class", "payload-field-type": byte("x"), "tags": event_tags},
    ])
    .to_string()
}

fn clock_tag(scope: &str, name: &str) -> Json {
    json!({"tag": "update-data-stream-clock-now", "data-stream-clock-class-name": "c", "path": {"scope": scope, "path": [name]}})
}

#[test]
fn the_clock_of_the_proposal_runs_on_and_a_ratified_one_starts_again() {
    let (metadata, bytes) = (proposal("packet-total-size", json!([])), [24, 250, 0, 24, 4, 0]);
    assert_eq!(cycles(&trace(&metadata, bytes)), [250, 260]);
    assert_eq!(cycles(&trace(&upgraded(&metadata), bytes)), [250, 4]);

    let report =
        trace(&metadata, bytes).verify(try_load(&upgraded(&metadata)).unwrap()).unwrap().report;
    let [difference] = report.diagnostics() else { panic!("{report}") };
    assert_holds(
        difference.message(),
        "`.cycles` is 260 under the old metadata, and 4 under the new",
    );
    assert_eq!(difference.place().byte_offset(), Some(4));
}

#[test]
fn a_payload_of_the_proposal_can_move_the_clock() {
    let metadata = proposal("packet-total-size", json!([clock_tag("event-record-payload", "x")]));
    let bytes = [40, 10, 200, 20, 30];
    let trace = trace(&metadata, bytes);
    assert_eq!(cycles(&trace), [200, 286]);
    assert_eq!(pack(&dump(&trace, DumpFormat::Json)).unwrap()[0].1, bytes);
    assert!(trace.verify(try_load(&upgraded(&metadata)).unwrap()).unwrap().report.has_errors());
}

#[test]
fn with_only_a_content_size_the_proposal_has_one_padded_packet() {
    let (metadata, bytes) = (proposal("packet-content-size", json!([])), [24, 1, 0, 24, 2, 0]);
    assert_eq!(cycles(&trace(&metadata, bytes)), [1]);
    assert_eq!(cycles(&trace(&upgraded(&metadata), bytes)), [1, 2]);
}

#[test]
fn verify_names_the_first_value_that_differs() {
    let array = |kind| json!({"type": "static-length-array", "length": 2, "element-field-class": fixed(kind, 8)});
    let old = trace(&payload([("x", array("unsigned-integer"))]), [1, 2, 3, 255]);
    let same = old.verify(old.trace_class().clone()).unwrap();
    assert_eq!((same.report.errors(), same.counts.events), (0, 2));

    let report =
        old.verify(try_load(&payload([("x", array("signed-integer"))])).unwrap()).unwrap().report;
    assert_holds(
        &report.to_string(),
        "`.payload.x[1]` is 255 under the old metadata, and -1 under the new",
    );
}
