//! Field classes that differ in ways which only CTF 2 can write.

use ctf2::diff::Diff;
use serde_json::{Value, json};

use super::verdict;
use crate::classes::{
    array, event, load, option, sequence, stream, structure, uint, variant, with,
};

/// Compares two payloads that have the class `first`, as `k`, and then the one that changes.
fn after(first: Value, old: Value, new: Value) -> String {
    let trace = |class| {
        let payload = structure([("k", first.clone()), ("x", class)]);
        load(&[stream(uint(8, 8)), event(0, "e", payload)])
    };
    verdict(&Diff::new(&trace(old), &trace(new)))
}

fn byte() -> Value {
    uint(8, 8)
}

#[test]
fn an_alignment_matters_only_where_it_can_move_a_bit() {
    const BREAKS: &str = "breaking alignment-changed";
    assert_eq!(after(byte(), uint(8, 1), uint(8, 8)), "");
    assert_eq!(after(uint(3, 1), uint(8, 1), uint(8, 8)), BREAKS);
    assert_eq!(after(uint(7, 1), uint(8, 2), uint(8, 8)), "");
    assert_eq!(after(uint(32, 32), uint(32, 8), uint(32, 32)), "");
    // The field itself stays where it is in the payload, but the payload moves.
    assert_eq!(after(uint(32, 8), uint(32, 8), uint(32, 32)), BREAKS);
    // The first element stays, but the second moves.
    assert_eq!(after(uint(32, 32), array(1, uint(8, 8)), array(1, uint(8, 32))), "");
    assert_eq!(after(uint(32, 32), array(2, uint(8, 8)), array(2, uint(8, 32))), BREAKS);
}

#[test]
fn the_start_of_a_record_depends_on_every_other_class() {
    let diff = |other_length| {
        let other = event(1, "other", structure([("x", uint(other_length, 1))]));
        let trace = |alignment| load(&[stream(uint(8, alignment)), other.clone()]);
        verdict(&Diff::new(&trace(1), &trace(8)))
    };
    assert_eq!(diff(16), "");
    assert_eq!(diff(12), "breaking alignment-changed");
}

#[test]
fn an_order_matters_only_where_it_can_change_a_value() {
    let big = |class| with(class, "byte-order", "big-endian");
    let mirrored = |class| with(class, "bit-order", "last-to-first");
    let boolean = |length| with(uint(length, 8), "type", "fixed-length-boolean");
    assert_eq!(after(byte(), uint(8, 1), big(uint(8, 1))), "");
    assert_eq!(after(uint(4, 1), uint(8, 1), big(uint(8, 1))), "breaking byte-order-changed");
    assert_eq!(after(byte(), uint(4, 8), big(uint(4, 8))), "breaking byte-order-changed");
    assert_eq!(after(byte(), byte(), mirrored(byte())), "breaking bit-order-changed");
    assert_eq!(after(byte(), byte(), with(byte(), "bit-order", "first-to-last")), "");
    assert_eq!(after(byte(), uint(1, 1), mirrored(uint(1, 1))), "");
    assert_eq!(after(byte(), boolean(32), big(boolean(32))), "");
}

#[test]
fn options_are_paired_by_the_values_that_select_them() {
    let of = |options: &[(&str, i64, i64, u64)]| {
        variant(
            "k",
            options.iter().map(|&(name, low, high, size)| option(name, low, high, uint(size, 8))),
        )
    };
    let old = of(&[("a", 0, 3, 8), ("b", 4, 4, 8)]);
    let cases: [(&[_], _); 9] = [
        (&[("b", 4, 4, 8), ("a", 0, 3, 8)], ""),
        (&[("a", 0, 3, 8), ("b", 4, 4, 8), ("c", 5, 5, 16)], "compatible option-added"),
        (&[("a", 0, 3, 8), ("b", 4, 9, 8)], "compatible option-widened"),
        (&[("a", 0, 3, 8), ("c", 4, 4, 8)], "rename option-renamed"),
        (&[("a", 0, 1, 8), ("c", 2, 3, 8), ("b", 4, 4, 8)], "rename option-renamed"),
        (
            &[("a", 0, 1, 8), ("c", 2, 3, 16), ("b", 4, 4, 8)],
            "breaking size-changed, rename option-renamed",
        ),
        (&[("b", 0, 3, 8), ("a", 4, 4, 8)], "breaking option-changed, breaking option-changed"),
        (&[("a", 0, 2, 8), ("b", 4, 4, 8)], "breaking option-changed"),
        (&[("a", 0, 3, 8)], "breaking option-removed"),
    ];
    for (new, expected) in cases {
        assert_eq!(after(byte(), old.clone(), of(new)), expected, "{new:?}");
    }
    let mut respelt = old.clone();
    respelt["options"][0]["selector-field-ranges"] = json!([[2, 3], [0, 1], [256, 300]]);
    assert_eq!(after(byte(), old, respelt), "");
}

#[test]
fn an_optional_must_be_there_for_the_same_values() {
    let from = |lower: u64, upper: u64| {
        let class = json!({"type": "optional", "selector-field-location": {"path": ["k"]}, "field-class": byte()});
        with(class, "selector-field-ranges", json!([[lower, upper]]))
    };
    assert_eq!(after(byte(), from(1, 255), from(1, u64::MAX)), "");
    assert_eq!(after(byte(), from(2, 255), from(1, 255)), "breaking option-changed");
}

#[test]
fn a_length_is_followed_through_renames_and_variants() {
    let holder = |name: &str| structure([(name, byte()), ("own", sequence(&[name], byte()))]);
    let choice =
        |first| variant("k", [option("a", 0, 0, holder(first)), option("b", 1, 1, holder("n"))]);
    assert_eq!(after(byte(), choice("n"), choice("count")), "rename field-renamed");

    // From outside, the length would now be missing after option `a`.
    let outer = |first| {
        structure([("k", byte()), ("v", choice(first)), ("items", sequence(&["v", "n"], byte()))])
    };
    assert_eq!(
        after(byte(), outer("n"), outer("count")),
        "breaking length-field-changed, rename field-renamed"
    );

    let located = |location| with(sequence(&[], byte()), "length-field-location", location);
    let absolute = json!({"origin": "event-record-payload", "path": ["k"]});
    assert_eq!(after(byte(), located(json!({"path": ["k"]})), located(absolute)), "");
}

#[test]
fn a_name_that_passes_to_a_neighbour_is_no_rename() {
    let pair = |a, b| structure([(a, byte()), (b, byte())]);
    assert_eq!(
        after(byte(), pair("a", "b"), pair("b", "c")),
        "breaking field-removed, breaking field-added"
    );
    assert_eq!(
        after(byte(), pair("a", "b"), pair("c", "d")),
        "rename field-renamed, rename field-renamed"
    );
}

#[test]
fn strings_blobs_and_flags_have_changes_of_their_own() {
    let text = |encoding| json!({"type": "null-terminated-string", "encoding": encoding});
    assert_eq!(after(byte(), text("utf-8"), text("utf-16le")), "breaking encoding-changed");

    let blob = json!({"type": "static-length-blob", "length": 4});
    let typed = |media_type| with(blob.clone(), "media-type", media_type);
    assert_eq!(after(byte(), blob.clone(), typed("application/octet-stream")), "");
    assert_eq!(after(byte(), blob.clone(), typed("image/png")), "cosmetic media-type-changed");
    assert_eq!(
        after(byte(), blob.clone(), with(blob.clone(), "length", 5)),
        "breaking size-changed"
    );

    let flags = |upper: u8| {
        with(with(byte(), "type", "fixed-length-bit-map"), "flags", json!({"on": [[0, upper]]}))
    };
    assert_eq!(after(byte(), flags(0), flags(1)), "breaking label-changed");
}

#[test]
fn a_lone_class_that_no_field_selects_must_stay_alone() {
    let lone = [json!({"type": "data-stream-class"}), event(5, "five", structure([("x", byte())]))];
    let joined = [&lone[..], &[event(0, "zero", structure([("y", byte())]))]].concat();
    let diff = Diff::new(&load(&lone), &load(&joined));
    assert_eq!(verdict(&diff), "breaking event-renumbered, compatible event-added");
}

#[test]
fn a_clock_with_no_name_is_known_by_its_id() {
    let trace = |ids: [&str; 2], default: &str| {
        let [a, b] = ids.map(|id| json!({"type": "clock-class", "id": id, "frequency": 1}));
        load(&[a, b, json!({"type": "data-stream-class", "default-clock-class-id": default})])
    };
    let old = trace(["a", "b"], "a");
    assert_eq!(verdict(&Diff::new(&old, &trace(["a", "b"], "b"))), "breaking clock-changed");
    assert_eq!(verdict(&Diff::new(&old, &trace(["c", "b"], "c"))), "");
}

#[test]
fn events_with_no_name_are_known_by_their_fields() {
    let trace = |fields: &[&str]| {
        let events = fields.iter().zip(0..).map(|(field, id)| {
            let class = json!({"type": "event-record-class", "id": id});
            with(class, "payload-field-class", structure([(field, byte())]))
        });
        load(&Vec::from_iter([stream(byte())].into_iter().chain(events)))
    };
    let diff = |new| verdict(&Diff::new(&trace(&["a", "b"]), &trace(new)));
    assert_eq!(diff(&["b", "a"]), "breaking event-renumbered, breaking event-renumbered");
    assert_eq!(diff(&["b", "b"]), "rename field-renamed");
    assert_eq!(diff(&["a", "b", "a"]), "compatible event-added");

    let named = ["b", "a"].into_iter().zip(0..).map(|(field, id)| {
        let class = json!({"type": "event-record-class", "id": id, "name": field});
        with(class, "payload-field-class", structure([(field, byte())]))
    });
    let named = load(&Vec::from_iter([stream(byte())].into_iter().chain(named)));
    assert!(Diff::new(&trace(&["a", "b"]), &named).is_breaking());
    assert!(Diff::new(&named, &trace(&["a", "b"])).is_breaking());
    assert!(!Diff::new(&named, &trace(&["b", "a"])).is_breaking());
}

#[test]
fn the_only_length_of_a_packet_is_that_of_its_content_too() {
    const TOTAL: &str = "packet-total-length";
    const CONTENT: &str = "packet-content-length";
    const BREAKS: &str = "breaking role-changed";
    let trace = |roles: [&[&str]; 2]| {
        let [a, b] = roles.map(|roles| with(uint(16, 8), "roles", roles));
        let context = structure([("a", a), ("b", b)]);
        load(&[with(stream(byte()), "packet-context-field-class", context)])
    };
    let diff = |old, new| verdict(&Diff::new(&trace(old), &trace(new)));
    assert_eq!(diff([&[TOTAL, CONTENT], &[]], [&[TOTAL], &[]]), "");
    assert_eq!(diff([&[TOTAL], &[]], [&[TOTAL, CONTENT], &[]]), "");
    assert_eq!(diff([&[TOTAL], &[CONTENT]], [&[TOTAL], &[]]), BREAKS);
    assert_eq!(diff([&[TOTAL, CONTENT], &[TOTAL]], [&[TOTAL], &[TOTAL]]), BREAKS);
}
