//! The fields of a union: none is dropped, and all end at the same bit.

use ctf2_model::Scope;
use ctf2_validate::front_end::Goal;
use ctf2_validate::resolved::Class;
use serde_json::{Value, json};

use crate::support::*;

fn union<const N: usize>(members: [(&str, Value); N]) -> Value {
    json!({"field-type": "union", "fields": fields(members)})
}

fn bits(size: u64, alignment: u64) -> Value {
    json!({"field-type": "bitarray", "size": size, "alignment": alignment})
}

#[test]
fn a_repair_drops_no_field() {
    let payload = union([("a", int(8)), ("b", json!({"field-type": "int", "size": 8}))]);
    let mended = with_payload(&[], payload).to_string();
    let repaired = run(mended.replace("8}", "8,}"), Goal::Upgrade);
    assert_eq!(codes(&repaired.report), ["trailing-comma"; 2]);
    assert_eq!(repaired.metadata.unwrap(), run(mended, Goal::Upgrade).metadata.unwrap());
}

#[test]
fn alignment_is_judged_where_the_union_starts() {
    let halves = || union([("a", bits(16, 1)), ("b", bits(16, 16))]);
    let after = |first| structure([("first", first), ("u", halves())]);
    let elements = json!({"field-type": "array", "length": 2, "element-field-type": halves()});
    let bytes = union([("a", bits(8, 1)), ("b", bits(8, 8))]);
    let cases: [(_, &[&str]); 7] = [
        (after(bits(32, 16)), &[]),
        (after(bits(8, 16)), &["union-sizes-differ"]),
        (after(bits(3, 8)), &["union-sizes-differ"]),
        (after(bits(8, 8)), &["union-alignments-differ"]),
        (structure([("first", bits(16, 16)), ("all", elements)]), &["union-alignments-differ"]),
        (structure([("text", aligned("string", 8)), ("u", bytes)]), &[]),
        (union([("a", bits(16, 16)), ("b", bits(16, 1))]), &[]),
    ];
    for (payload, expected) in cases {
        let text = with_payload(&[], payload).to_string();
        assert_eq!(codes(&run(&*text, Goal::Check).report), expected, "{text}");
    }
}

/// The resolved class of `field_type`, as the field `u` of a payload that starts with `n`.
fn resolved(aliases: &[Value], field_type: Value) -> Class {
    let payload = structure([("n", int(8)), ("u", field_type)]);
    let outcome = run(with_payload(aliases, payload).to_string(), Goal::Resolve);
    let trace = outcome.trace_class.unwrap_or_else(|| panic!("{}", outcome.report));
    let payload = trace.data_stream_classes[0].event_record_classes[0].payload.as_ref().unwrap();
    Class::clone(&payload.members()[1].class)
}

fn other_names(class: &Class) -> Vec<&str> {
    class.other_union_fields().iter().map(|it| &*it.name).collect()
}

#[test]
fn resolved_classes_have_the_fields_whose_ends_the_data_tells() {
    let string = || aligned("string", 8);
    let future = json!({"field-type": "posit"});
    let all =
        [("a", int(8)), ("same", bits(8, 1)), ("s", string()), ("f", future), ("t", text(&["a"]))];
    assert_eq!(other_names(&resolved(&[], union(all))), ["s"]);
    let shared = [alias("t", union([("s", string()), ("i", int(64))]))];
    assert_eq!(other_names(&resolved(&shared, json!("t"))), ["i"]);
    let nested = union([("inner", union([("s", string()), ("i", int(64))])), ("j", int(64))]);
    assert_eq!(other_names(&resolved(&[], nested)), ["j", "i"]);
}

#[test]
fn the_locations_in_other_fields_are_bound() {
    let absolute = json!({"scope": "event-record-payload", "path": ["u", "own", "m"]});
    let far = json!({"field-type": "textsequence", "length": absolute});
    let own = structure([("m", int(8)), ("near", text(&["m"])), ("far", far)]);
    let class = resolved(&[], union([("a", int(32)), ("outer", text(&["n"])), ("own", own)]));
    let path = |class: &Class| {
        let location = class.location().unwrap();
        assert_eq!(location.scope, Scope::EventRecordPayload);
        location.path.join(".")
    };
    let [outer, own] = class.other_union_fields() else { panic!("{:?}", other_names(&class)) };
    assert_eq!(path(&outer.class), "n");
    assert_eq!([1, 2].map(|index| path(&own.class.members()[index].class)), ["u.m"; 2]);
}

#[test]
fn unions_that_double_meet_the_limit() {
    let doubled = |n: usize| {
        let earlier = || json!(format!("t{}", n - 1));
        alias(
            &format!("t{n}"),
            union([("a", aligned("string", 8)), ("b", earlier()), ("c", earlier())]),
        )
    };
    let first = alias("t0", aligned("string", 8));
    let aliases: Vec<_> = std::iter::once(first).chain((1..=60).map(doubled)).collect();
    let text = with_payload(&aliases, json!("t60")).to_string();
    assert_eq!(codes(&run(text, Goal::Resolve).report), ["limit-exceeded"]);
}
