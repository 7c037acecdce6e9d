//! Layouts: that what is static is known to be, and that nothing else is claimed.

mod property;

use ctf2::layout::{Bounds, Layout, TraceLayout};
use ctf2::model::limits::{MAX_FIELD_CLASS_DEPTH, MAX_LAYOUT_FIELDS, MAX_SHOWN_CHARACTERS};
use serde_json::{Value, json};

use crate::classes::{
    alias, array, event, load, option, sequence, stream, structure, uint, variant,
};

fn first_record(fragments: &[Value]) -> Layout {
    let trace = load(fragments);
    let stream = &trace.data_stream_classes[0];
    TraceLayout::new(&trace).stream(stream).record(&stream.event_record_classes[0])
}

/// The layout of a record that has a byte for its ID, and then `members`.
fn record<const N: usize>(members: [(&str, Value); N]) -> Layout {
    first_record(&[stream(uint(8, 8)), event(0, "e", structure(members))])
}

/// The offset of the last field, as the path of its anchor and a distance.
fn last_offset(layout: &Layout) -> (Option<String>, u64) {
    let offset = layout.fields().last().unwrap().1.offset;
    (offset.anchor.and_then(|id| layout.path(id)), offset.bits)
}

fn ends(bounds: Bounds) -> (u64, Option<u64>) {
    (bounds.min, bounds.max)
}

#[test]
fn fields_after_a_string_count_from_the_first_of_them() {
    let text = json!({"type": "null-terminated-string"});
    let layout = record([("s", text), ("a", uint(16, 8)), ("b", uint(8, 8))]);
    assert_eq!(last_offset(&layout), (Some("payload.a".into()), 16));
    assert_eq!(ends(layout.size().total), (40, None));
    assert_eq!(layout.size().padding.exact(), Some(0));
}

#[test]
fn options_of_one_size_keep_later_offsets_static() {
    let halves = structure([("x", uint(8, 8)), ("y", uint(8, 8))]);
    let choice = variant("k", [option("a", 0, 0, uint(16, 8)), option("b", 1, 1, halves)]);
    let layout = record([("k", uint(8, 8)), ("v", choice), ("z", uint(8, 8))]);
    assert_eq!(last_offset(&layout), (None, 32));
}

#[test]
fn padding_depends_on_the_records_that_can_come_before() {
    let aligned = event(0, "aligned", structure([("a", uint(32, 32))]));
    let alone = first_record(&[stream(uint(8, 8)), aligned.clone()]);
    assert_eq!((last_offset(&alone), alone.size().padding.exact()), ((None, 32), Some(24)));

    let odd = event(1, "odd", structure([("b", uint(16, 8))]));
    let mixed = first_record(&[stream(uint(8, 8)), aligned, odd]);
    assert_eq!(last_offset(&mixed), (Some("payload".into()), 0));
    assert_eq!(ends(mixed.size().padding), (0, Some(24)));
}

#[test]
fn an_array_pads_between_its_elements_and_not_after_them() {
    let element = structure([("a", uint(32, 32)), ("b", uint(8, 8))]);
    let layout = record([("rows", array(3, element)), ("z", uint(16, 8)), ("end", uint(8, 8))]);
    assert_eq!(last_offset(&layout), (None, 32 + 64 + 64 + 40 + 16));
    assert_eq!(layout.size().padding.exact(), Some(24 + 2 * 24));
}

#[test]
fn a_length_leads_to_the_field_of_its_own_option() {
    let counted = || structure([("n", uint(8, 8)), ("items", sequence(&["n"], uint(8, 8)))]);
    let choice = variant("k", [option("a", 0, 0, counted()), option("b", 1, 1, counted())]);
    let layout = record([("k", uint(8, 8)), ("v", choice)]);
    let sources = Vec::from_iter(layout.fields().filter_map(|(_, it)| layout.path(it.depends_on?)));
    assert_eq!(sources, ["payload.k", "payload.v<a>.n", "payload.v<b>.n"]);
}

#[test]
fn a_size_past_64_bits_has_no_upper_bound() {
    let layout =
        record([("a", array(u64::MAX, array(u64::MAX, uint(64, 1 << 63)))), ("z", uint(8, 8))]);
    assert_eq!(ends(layout.size().total), (u64::MAX, None));
    assert_eq!(last_offset(&layout), (Some("payload.z".into()), 0));
}

#[test]
fn arrays_of_arrays_take_no_exponential_time() {
    let wrap = |inner, _| array(2, structure([("bit", uint(1, 1)), ("inner", inner)]));
    let layout = record([("a", (0..60).fold(uint(1, 1), wrap))]);
    assert_eq!(layout.size().padding.exact(), Some(0));
    assert_eq!(layout.size().total.exact(), Some(8 + 3 * (1 << 60) - 2));
}

#[test]
fn the_deepest_class_fits_the_stack_of_a_test() {
    let nested = (2..MAX_FIELD_CLASS_DEPTH).fold(uint(8, 8), |inner, _| array(1, inner));
    assert_eq!(record([("a", nested)]).fields().last().unwrap().1.depth, MAX_FIELD_CLASS_DEPTH - 1);
}

#[test]
fn fields_past_the_limit_count_towards_the_size() {
    const ROW: usize = 1000;
    let repeated = |alias: &'static str, count| {
        (0..count).map(move |n| (format!("{alias}{n}"), Value::from(alias)))
    };
    for omitted in [0, 1] {
        // The payload and each row are fields too.
        let (rows, rest) = (MAX_LAYOUT_FIELDS / ROW - 1, ROW - 1 + omitted);
        let layout = first_record(&[
            alias("byte", uint(8, 8)),
            alias("row", structure(repeated("byte", ROW - 1))),
            json!({"type": "data-stream-class"}),
            event(0, "e", structure(repeated("row", rows).chain(repeated("byte", rest)))),
        ]);
        assert_eq!(layout.size().total.exact(), Some(8 * (rows * (ROW - 1) + rest) as u64));
        assert_eq!(layout.fields().count(), MAX_LAYOUT_FIELDS);
        assert_eq!(layout.scopes().next().unwrap().omitted(), omitted);
    }
}

#[test]
fn a_name_past_the_limit_is_cut_short() {
    let name = "é".repeat(MAX_SHOWN_CHARACTERS);
    for (more, mark) in [("", ""), ("é", "…")] {
        let layout = record([(&format!("{name}{more}"), uint(8, 8))]);
        let (id, _) = layout.fields().last().unwrap();
        assert_eq!(layout.path(id), Some(format!("payload.{name}{mark}")));
    }
}

#[test]
fn a_layout_keeps_nothing_of_a_class_that_is_dropped() {
    let trace = |length| {
        let rows = array(2, structure([("x", uint(length, 8))]));
        load(&[stream(uint(8, 8)), event(0, "e", structure([("rows", rows)]))])
    };
    let first = trace(8);
    let layout = TraceLayout::new(&first).stream(&first.data_stream_classes[0]);
    for length in [8, 16, 24, 32, 40, 48, 56, 64] {
        let size =
            layout.record_size(&trace(length).data_stream_classes[0].event_record_classes[0]);
        assert_eq!(size.total.exact(), Some(8 + 2 * length));
    }
}

#[test]
fn the_fields_of_a_proposal_are_listed_as_declared() {
    let text = json!({"field-type": "string", "alignment": 32});
    let fields = json!([
        {"name": "k", "field-type": {"field-type": "int", "size": 8}},
        {"name": "on", "field-type": {"field-type": "varbool", "alignment": 16}},
        {"name": "all", "field-type": {"field-type": "array", "length": 2, "element-field-type": text}},
    ]);
    let metadata = json!([
        "CTF 2",
        {"fragment": "trace-class", "default-byte-order": "le"},
        {"fragment": "data-stream-class"},
        {"fragment": "event-record-class", "payload-field-type": {"field-type": "struct", "fields": fields}},
    ]);
    let input = ctf2::Input::new("metadata", metadata.to_string());
    let trace = ctf2::Checker::new().load(input).unwrap().trace_class;
    let stream = &trace.data_stream_classes[0];
    let layout = TraceLayout::new(&trace).stream(stream).record(&stream.event_record_classes[0]);
    let rows = layout.fields().map(|(id, field)| {
        format!("{} {} {}", layout.path(id).unwrap(), field.alignment, field.padding.min)
    });
    let expected = [
        "payload 32 0",
        "payload.k 1 0",
        "payload.on 16 8",
        "payload.all 32 0",
        "payload.all[] 32 0",
    ];
    assert_eq!(rows.collect::<Vec<_>>(), expected);
}

#[test]
fn an_id_that_fits_only_the_long_header_has_its_size() {
    let text = "/* CTF 1.8 */
        typealias integer { size = 8; } := u8;
        typealias integer { size = 16; } := u16;
        trace { major = 1; minor = 8; byte_order = le; };
        stream { event.header := struct {
            enum : u8 { compact = 0 ... 254, extended = 255 } id;
            variant <id> { struct { } compact; struct { u16 id; } extended; } v;
        }; };
        event { id = 254; }; event { id = 255; }; event { id = 300; fields := struct { u8 a; }; };";
    let trace = ctf2::Checker::new().load(ctf2::Input::new("metadata", text)).unwrap().trace_class;
    let stream = &trace.data_stream_classes[0];
    let layout = TraceLayout::new(&trace).stream(stream);
    let sizes = stream.event_record_classes.iter().map(|it| ends(layout.record_size(it).total));
    assert_eq!(Vec::from_iter(sizes), [(8, Some(24)), (24, Some(24)), (32, Some(32))]);
    assert_eq!(last_offset(&layout.record(&stream.event_record_classes[2])), (None, 24));
}
