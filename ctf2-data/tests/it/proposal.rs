//! Data that only the proposal can describe.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ctf2_data::{DumpFormat, Trace, Value};
use serde_json::{Value as Json, json};

use crate::support::*;

fn byte() -> Json {
    json!({"field-type": "int", "size": 8, "alignment": 8})
}

fn fields<'a>(fields: impl IntoIterator<Item = (&'a str, Json)>) -> Json {
    fields.into_iter().map(|(name, it)| json!({"name": name, "field-type": it})).collect()
}

fn structure<'a>(members: impl IntoIterator<Item = (&'a str, Json)>) -> Json {
    json!({"field-type": "struct", "fields": fields(members)})
}

fn aligned(kind: &str) -> Json {
    json!({"field-type": kind, "alignment": 16})
}

fn tag(tag: &str, scope: &str, name: &str) -> Json {
    let tag = json!({"tag": tag, "path": {"scope": scope, "path": [name]}});
    if name == "time" { with(tag, "data-stream-clock-class-name", "c") } else { tag }
}

fn metadata(trace: Json, stream: Json, events: &[Json]) -> String {
    let trace = with(with(trace, "fragment", "trace-class"), "default-byte-order", "le");
    let clock = json!({"fragment": "data-stream-clock-class", "name": "c", "freq": 1000});
    let events = events.iter().map(|it| with(it.clone(), "fragment", "event-record-class"));
    let start = [json!("CTF 2"), trace, clock, with(stream, "fragment", "data-stream-class")];
    start.into_iter().chain(events).collect::<Json>().to_string()
}

/// The payload dumps as `declared`. That packs to `bytes`, and so does the form of the upgraded
/// metadata, which release 0.1 dumped.
#[track_caller]
fn assert_declared(payload: Json, bytes: &[u8], declared: Json) -> Trace {
    let metadata = metadata(json!({}), json!({}), &[json!({"payload-field-type": payload})]);
    let (old, new) = (trace(&metadata, bytes), trace(&upgraded(&metadata), bytes));
    let event = |trace| serde_json::from_str::<Json>(&dump(trace, DumpFormat::JsonLines)).unwrap();
    assert_eq!(event(&old)["payload"], declared);
    assert_ne!(event(&new)["payload"], declared);
    assert_eq!(pack(&dump(&old, DumpFormat::Json)).unwrap()[0].1, bytes);
    let stored = json!([{"events": [{"payload": event(&new)["payload"]}]}]);
    assert_eq!(pack(&document_of(&metadata, stored).to_string()).unwrap()[0].1, bytes);
    for (from, to) in [(&old, &new), (&new, &old)] {
        assert_eq!(from.verify(to.trace_class().clone()).unwrap().report.errors(), 0);
    }
    old
}

#[test]
fn booleans_and_nulls_are_as_declared_and_padding_is_not_shown() {
    let payload = structure([("k", byte()), ("on", aligned("varbool")), ("no", aligned("null"))]);
    let trace = assert_declared(payload, &[7, 0, 1, 0], json!({"k": 7, "on": true, "no": null}));
    assert_eq!(dump(&trace, DumpFormat::Text), "stream #0: { k = 7, on = true, no = null }\n");
    let values = [("k", Value::Unsigned(7)), ("on", Value::Boolean(true)), ("no", Value::Nil)];
    let payload = trace.events().next().unwrap().unwrap().payload;
    assert_eq!(payload, Some(Value::Structure(values.map(|it| (it.0.into(), it.1)).into())));
}

#[test]
fn aligned_elements_and_bare_scopes_have_no_wrapper() {
    let array =
        json!({"field-type": "array", "length": 2, "element-field-type": aligned("string")});
    assert_declared(array, b"ab\0\0c\0", json!(["ab", "c"]));
}

#[test]
fn a_field_called_value_is_not_taken_for_a_wrapper() {
    let labels = json!({"field-type": "enum", "size": 8, "members": {"a": [0], "b": [1]}});
    let choices = fields([("a", structure([("value", byte())])), ("b", aligned("string"))]);
    let variant =
        json!({"field-type": "variant", "alignment": 16, "tag": ["t"], "choices": choices});
    let array = json!({"field-type": "array", "length": 1, "element-field-type": variant});
    let payload = structure([("t", labels), ("v", array)]);
    assert_declared(payload.clone(), &[0, 0, 9], json!({"t": 0, "v": [{"value": 9}]}));
    assert_declared(payload, b"\x01\0x\0", json!({"t": 1, "v": ["x"]}));
}

#[test]
fn a_clock_that_only_an_event_updates_times_the_stream() {
    let header = json!({
        "event-record-header-field-type": structure([("id", byte())]),
        "tags": [tag("event-record-class-id", "data-stream-event-record-header", "id")],
    });
    for (key, scope) in [("payload", "event-record-payload"), ("context", "event-record-context")] {
        let tags = [tag("update-data-stream-clock-now", scope, "time")];
        let timed = json!({"id": 1, "tags": tags});
        let timed = with(timed, &format!("{key}-field-type"), structure([("time", byte())]));
        let bytes = [1, 200, 0, 1, 4];
        let trace = trace(&metadata(json!({}), header.clone(), &[json!({}), timed]), bytes);
        assert_eq!(cycles(&trace), [200, 200, 260]);
        let dumped = dump(&trace, DumpFormat::Json);
        assert_eq!(pack(&dumped).unwrap()[0].1, bytes);
        let error = pack(&dumped.replace("260", "261")).unwrap_err().to_string();
        assert_holds(&error, "the fields give the time 260, not 261");
    }
}

#[test]
fn a_stored_dump_with_one_clock_for_a_mixed_file_is_packed() {
    let packets = [[0, 0, 0, 200], [1, 0, 0, 7]];
    let dumped = dump(&mixed([("s", &packets)]), DumpFormat::Json);
    let with_time = |cycles| dumped.replace("\"cycles\":7,", &format!("\"cycles\":{cycles},"));
    assert_eq!(pack(&with_time(263)).unwrap()[0].1, [0, 40, 0, 0, 200, 1, 40, 0, 0, 7]);
    pack(&with_time(519)).unwrap_err();
}

/// Each packet is five bytes: stream ID, size, sequence number, discarded count, and an event's time.
fn mixed<const N: usize>(files: [(&str, &[[u8; 4]]); N]) -> Trace {
    let context = "data-stream-packet-context";
    let trace = json!({
        "packet-header-field-type": structure([("id", byte())]),
        "tags": [tag("data-stream-id", "trace-packet-header", "id")],
    });
    let stream = json!({
        "packet-context-field-type": structure(["size", "n", "lost"].map(|it| (it, byte()))),
        "event-record-header-field-type": structure([("time", byte())]),
        "tags": [
            tag("packet-total-size", context, "size"),
            tag("packet-sequence-number", context, "n"),
            with(tag("discarded-event-record-count", context, "lost"), "reason", "legacy"),
            tag("update-data-stream-clock-now", "data-stream-event-record-header", "time"),
        ],
    });
    let packet = |&[id, number, lost, time]: &[u8; 4]| [id, 40, number, lost, time];
    let files = files.map(|(name, packets)| (name, packets.iter().flat_map(packet).collect()));
    Trace::in_memory(try_load(&metadata(trace, stream, &[json!({})])).unwrap(), files)
}

#[test]
fn each_stream_of_a_file_has_its_own_clock_numbers_and_losses() {
    let read = Arc::new(AtomicU64::new(0));
    let counter = read.clone();
    let packets = [[0, 0, 0, 200], [1, 0, 0, 5], [0, 1, 2, 4], [1, 1, 0, 6], [1, 3, 0, 7]];
    let trace = mixed([("s", &packets)])
        .on_progress(move |bytes| _ = counter.fetch_add(bytes, Ordering::Relaxed));
    let counts = "2 streams, 5 packets, 5 events, 2 discarded events, 1 lost packet";
    assert_eq!(trace.check().unwrap().counts.to_string(), counts);
    assert_eq!(read.load(Ordering::Relaxed), trace.size());
    assert_eq!(faults(&trace), [("discarded-events", 13), ("lost-packets", 22)]);
    assert_eq!(cycles(&trace), [5, 6, 7, 200, 260]);
    let packed = pack(&dump(&trace, DumpFormat::Json)).unwrap().remove(0).1;
    assert_eq!(packed, packets.map(|[id, n, lost, time]| [id, 40, n, lost, time]).concat());
}

#[test]
fn streams_go_on_from_one_mixed_file_to_another() {
    let trace =
        mixed([("a", &[[1, 1, 0, 1], [0, 1, 0, 4]]), ("b", &[[0, 0, 0, 200], [1, 0, 0, 100]])]);
    assert_eq!((faults(&trace), cycles(&trace)), (vec![], vec![100, 200, 257, 260]));
    let text = dump(&trace, DumpFormat::Json);
    let times: Vec<_> = text.split("\"cycles\":").skip(1).map(|rest| &rest[..3]).collect();
    assert_eq!(times, ["257", "260", "200", "100"]);
}

#[test]
fn a_packet_has_more_than_8_bits() {
    let stream = json!({
        "packet-context-field-type": structure([("size", byte())]),
        "tags": [tag("packet-total-size", "data-stream-packet-context", "size")],
    });
    let metadata = metadata(json!({}), stream, &[json!({"payload-field-type": byte()})]);
    assert_eq!(faults(&trace(&metadata, [16, 1, 8, 16, 2])), [("one-byte-packet", 2)]);
    assert_eq!(faults(&trace(&upgraded(&metadata), [16, 1, 8, 16, 2])), []);
}
