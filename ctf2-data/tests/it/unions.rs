//! The fields of a proposal's union end together, in the data too.

use ctf2::{Checker, Input};
use ctf2_data::Trace;
use serde_json::{Value, json};

fn holder(kind: &str, fields: [(&str, Value); 2]) -> Value {
    let fields = fields.map(|(name, field_type)| json!({"name": name, "field-type": field_type}));
    json!({"field-type": kind, "fields": fields})
}

/// The codes that `data` gets, and the number of its events.
fn check(payload: &Value, data: &[u8]) -> (Vec<&'static str>, u64) {
    let metadata = json!(["CTF 2", {"fragment": "trace-class", "default-byte-order": "le"},
        {"fragment": "data-stream-class"}, {"fragment": "event-record-class", "payload-field-type": payload}]);
    let class =
        Checker::new().load(Input::new("metadata", metadata.to_string())).unwrap().trace_class;
    let summary = Trace::in_memory(class, [("stream", data.to_vec())]).check().unwrap();
    (summary.report.diagnostics().iter().map(|it| it.code()).collect(), summary.counts.events)
}

#[test]
fn each_field_is_decoded_with_lengths_of_its_own() {
    let byte = json!({"field-type": "int", "size": 8, "alignment": 8});
    let counted = |element: Value| {
        let rest = json!({"field-type": "sequence", "alignment": 8, "length": ["n"], "element-field-type": element});
        holder("struct", [("n", byte.clone()), ("rest", rest)])
    };
    let union = holder(
        "union",
        [("text", json!({"field-type": "string"})), ("bytes", counted(byte.clone()))],
    );
    let payload = holder("struct", [("first", byte.clone()), ("value", union)]);
    assert_eq!(check(&payload, b"x\x02a\0y\x01\0"), (vec![], 2));
    for too_short_or_long in [b"x\x02a\0y\x01a\0", b"x\x02a\0y\x09a\0"] {
        assert_eq!(check(&payload, too_short_or_long), (vec!["union-ends-apart"], 2));
    }
    assert_eq!(check(&payload, b"x\x02a").0, ["data-ends-in-field"]);
}

#[test]
fn nested_unions_are_each_tried_once() {
    let text = json!({"field-type": "string"});
    let innermost = holder(
        "union",
        [("text", text.clone()), ("raw", json!({"field-type": "int", "size": 16}))],
    );
    let payload = (0..30).fold(innermost, |inner, _| {
        let kept = holder("struct", [("inner", inner), ("end", json!({"field-type": "null"}))]);
        holder("union", [("kept", kept), ("text", text.clone())])
    });
    assert_eq!(check(&payload, b"a\0"), (vec![], 1));
    assert_eq!(check(&payload, b"ab\0").0, ["union-ends-apart"]);
}

#[test]
fn a_field_that_this_toolkit_cannot_decode_is_not_said_to_end_apart() {
    let wide = json!({"field-type": "int", "size": 88});
    let union = holder("union", [("raw", wide), ("bits", json!({"field-type": "varbitarray"}))]);
    assert_eq!(check(&union, &[[0xff; 10].as_slice(), &[1]].concat()), (vec![], 1));
}
