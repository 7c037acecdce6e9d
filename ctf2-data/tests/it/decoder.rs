//! The pass that lends records, and the index of labels.

use ctf2_data::{Field, Labels, Recording, Selection, Step};
use serde_json::json;

use crate::support::{fixed, payload, trace, try_load, tsdl, unsigned, with};

/// A word for each step, with the last field of a record.
fn steps(recording: &Recording, selection: &Selection) -> Vec<String> {
    let (mut decoder, mut steps) = (recording.decoder(selection).unwrap(), Vec::new());
    while let Some(step) = decoder.advance().unwrap() {
        steps.push(match step {
            Step::Record(record) => {
                let (_, member, mut fields) = record.members().last().unwrap();
                format!("{:?}", fields.read(&member.class))
            }
            Step::Faults(report) => report.diagnostics()[0].code().into(),
            other => format!("{other:?}").split('(').next().unwrap().into(),
        });
    }
    steps
}

#[test]
fn a_fault_comes_after_the_records_before_it() {
    let recording = trace(&payload([("n", unsigned(16))]), [1, 0, 2]).into();
    assert_eq!(steps(&recording, &Selection::new()), ["Unsigned(1)", "data-ends-in-field", "Loss"]);
}

#[test]
fn a_long_search_pauses() {
    let classes = "stream { event.header := struct { u8 id; }; };
        event { name = common; id = 1; }; event { name = rare; id = 2; fields := struct { u8 n; }; };";
    let recording = trace(&tsdl("", classes), [&[1; 100_000][..], &[2, 7]].concat()).into();
    let mut steps = steps(&recording, &Selection::new().event("rare"));
    steps.dedup();
    assert_eq!(steps, ["Pause", "Unsigned(7)"]);
}

#[test]
fn a_field_can_be_skipped_whole() {
    let classes = "event { name = e; fields := struct { struct {
        enum : u8 { a, b } k; variant <k> { u8 a; struct { string s; u8 row[2]; } b; } v; u8 last; } s; }; };";
    let recording = Recording::from(trace(&tsdl("", classes), *b"\x01hi\0\x02\x03\x2a"));
    let mut decoder = recording.decoder(&Selection::new()).unwrap();
    let Some(Step::Record(record)) = decoder.advance().unwrap() else { panic!() };
    let (_, outer, mut fields) = record.members().next().unwrap();
    let Field::Structure(members) = fields.read(&outer.class) else { panic!() };
    fields.skip(&members[0].class);
    assert!(matches!(fields.clone().read(&members[1].class), Field::Variant(1, _)));
    fields.skip(&members[1].class);
    assert!(matches!(fields.read(&members[2].class), Field::Unsigned(42)));
}

#[test]
fn labels_come_in_the_order_of_the_metadata() {
    let labels = |class| {
        let classes = try_load(&payload([("n", class)])).unwrap();
        let root = classes.data_stream_classes[0].event_record_classes[0].payload.clone().unwrap();
        Labels::of(&root.members()[0].class)
    };
    let ranges = json!({"a": [[2, 3], [3, 4]], "b": [[0, 2]]});
    let integer = labels(with(unsigned(64), "mappings", ranges.clone())).unwrap();
    let found = [0, 2, 3, 5].map(|it| Vec::from_iter(integer.of_value(it)).concat());
    assert_eq!((found, integer.can_be_several()), (["b", "ab", "a", ""].map(Into::into), true));
    let flags = labels(with(fixed("bit-map", 8), "flags", ranges)).unwrap();
    assert!(flags.of_value(0b11001).eq(["a", "b"]));
    let apart = json!({"max": [[u64::MAX, u64::MAX]], "rest": [[0, u64::MAX - 1]]});
    let apart = labels(with(unsigned(64), "mappings", apart)).unwrap();
    assert!(apart.of_value(u64::MAX.into()).eq(["max"]) && !apart.can_be_several());
    assert!(labels(unsigned(8)).is_none());
}
