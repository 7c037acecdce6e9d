//! Many changes, and deep ones, give a short answer.

use ctf2::diagnostics::MAX_DIAGNOSTICS;
use ctf2::diff::{Diff, Impact};
use ctf2::model::limits::{MAX_CHANGE_SUBJECTS, MAX_FIELD_CLASS_DEPTH, MAX_SHOWN_CHARACTERS};
use serde_json::Value;

use super::verdict;
use crate::classes::{
    alias, event, load, option, sequence, stream, structure, uint, variant, with,
};

/// Compares a trace of 8-bit fields with the same trace of 16-bit ones.
fn widened(fragments: impl Fn(Value) -> Vec<Value>) -> Diff {
    let trace = |length| load(&[vec![stream(uint(16, 8))], fragments(uint(length, 8))].concat());
    Diff::new(&trace(8), &trace(16))
}

#[test]
fn an_edit_repeated_in_every_event_is_one_change() {
    for count in [MAX_CHANGE_SUBJECTS, MAX_CHANGE_SUBJECTS + 1, 2000] {
        let diff = widened(|class| {
            let event = |id| event(id, &format!("e{id}"), structure([("pid", class.clone())]));
            Vec::from_iter((0..count as u64).map(event))
        });
        let [change] = diff.changes() else { panic!("{}", verdict(&diff)) };
        assert_eq!(
            (change.event_record_classes(), change.subjects().len()),
            (count, MAX_CHANGE_SUBJECTS)
        );
    }
}

#[test]
fn aliases_that_double_give_one_change() {
    let diff = widened(|class| {
        let doubled = (0..12).map(|n| {
            let half = || Value::from(format!("t{n}"));
            alias(&format!("t{}", n + 1), structure([("a", half()), ("b", half())]))
        });
        [alias("t0", class)]
            .into_iter()
            .chain(doubled)
            .chain([event(0, "e", "t12".into())])
            .collect()
    });
    let [change] = diff.changes() else { panic!("{}", verdict(&diff)) };
    assert_eq!((change.occurrences(), change.event_record_classes()), (1 << 12, 1));
}

#[test]
fn breaking_changes_are_kept_when_there_are_too_many() {
    let diff = widened(|class| {
        let base = class["length"].clone();
        let cosmetic = (0..1000)
            .map(|n| (format!("m{n}"), with(uint(8, 8), "preferred-display-base", base.clone())));
        vec![event(0, "e", structure(cosmetic.chain([("last".to_owned(), class)])))]
    });
    assert_eq!((diff.changes().len(), diff.omitted()), (MAX_DIAGNOSTICS, 1001 - MAX_DIAGNOSTICS));
    assert_eq!((diff.changes()[0].code(), diff.count(Impact::Cosmetic)), ("size-changed", 1000));
}

#[test]
fn a_large_option_is_not_compared_with_each_of_many_successors() {
    let wide = structure((0..3000).map(|n| (format!("m{n}"), uint(8, 8))));
    let small = |n| option(&format!("o{n}"), n, n, structure([("m0", uint(8, 8))]));
    let trace = |choice| {
        load(&[stream(uint(8, 8)), event(0, "e", structure([("k", uint(16, 8)), ("v", choice)]))])
    };
    let diff = Diff::new(
        &trace(variant("k", [option("o0", 0, 2999, wide)])),
        &trace(variant("k", (0..3000).map(small))),
    );
    assert_eq!((diff.count(Impact::Breaking), diff.changes()[0].occurrences()), (2999, 1));
}

#[test]
fn long_names_are_told_apart_and_shown_clipped() {
    let name = |end: &str| "n".repeat(10 * MAX_SHOWN_CHARACTERS) + end;
    let trace = |length: &str| {
        let items = ("items".to_owned(), sequence(&[&name(length)], uint(8, 8)));
        let payload = structure([(name("a"), uint(8, 8)), (name("b"), uint(8, 8)), items]);
        load(&[stream(uint(8, 8)), event(0, "e", payload)])
    };
    assert_eq!(verdict(&Diff::new(&trace("a"), &trace("a"))), "");
    let diff = Diff::new(&trace("a"), &trace("b"));
    assert_eq!(verdict(&diff), "breaking length-field-changed");
    assert!(diff.changes()[0].to_string().len() < 3 * MAX_SHOWN_CHARACTERS);
}

#[test]
fn the_deepest_class_fits_the_stack_of_a_test() {
    let diff = widened(|class| {
        let nested = (1..MAX_FIELD_CLASS_DEPTH)
            .map(|n| alias(&format!("t{n}"), structure([("a", format!("t{}", n - 1).into())])));
        let payload = event(0, "e", format!("t{}", MAX_FIELD_CLASS_DEPTH - 1).into());
        [alias("t0", class)].into_iter().chain(nested).chain([payload]).collect()
    });
    assert_eq!(verdict(&diff), "breaking size-changed");
}
