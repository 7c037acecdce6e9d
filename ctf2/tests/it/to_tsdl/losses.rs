//! Round trips: what a conversion does not bring back, it has warned of.

use ctf2::{Checker, Converted, Dialect, Input, Spacing};
use serde_json::{Value, json};

use super::build::*;
use super::{cases, losses};

fn to(dialect: Dialect, text: &str) -> Converted {
    let converted = Checker::new().convert(Input::new("metadata", text), dialect, Spacing::Compact);
    converted.unwrap_or_else(|report| panic!("{report}\n{text}"))
}

fn fragments(text: &str) -> Vec<Value> {
    text.split('\x1e').skip(1).map(|it| serde_json::from_str(it).unwrap()).collect()
}

const WITH_CALLSITES: &str = r#"/* CTF 1.8 */
typealias integer { size = 8; } := u8;
trace { major = 1; minor = 8; byte_order = le; packet.header := struct { u8 stream_id; }; };
callsite { name = "far"; func = "f\"\\"; file = "é.c"; line = 3; ip = 0xffffffff81000000; };
stream { id = 4; event.header := struct { u8 id; }; };
event { name = known; id = 0; loglevel = 14; };
event { name = far; id = 1; loglevel = 15; };
event { name = below; id = 2; loglevel = -1; };
callsite { line = 9; };
"#;

#[test]
fn call_sites_and_any_log_level_come_back_from_every_dialect() {
    let upgraded = to(Dialect::Ctf2, WITH_CALLSITES);
    assert!(upgraded.report.diagnostics().is_empty(), "{}", upgraded.report);
    let level =
        |id, level| json!({"data-stream-class-id": 4, "event-record-class-id": id, "level": level});
    let ip = 0xffff_ffff_8100_0000_u64;
    let stored = json!({"ctf2-toolkit,2026": {
        "callsites": [{"name": "far", "func": "f\"\\", "file": "é.c", "line": 3, "ip": ip}, {"line": 9}],
        "log-levels": [level(1, 15), level(2, -1)],
    }});
    assert_eq!(fragments(&upgraded.text)[0]["attributes"], stored);

    let proposal = to(Dialect::Proposal, WITH_CALLSITES).text;
    for text in [WITH_CALLSITES, &upgraded.text, &proposal] {
        let back = to(Dialect::Tsdl, text);
        let codes: Vec<_> = back.report.diagnostics().iter().map(|it| it.code()).collect();
        assert_eq!(codes, ["tsdl-beyond-babeltrace"], "only the negative level is worth a word");
        assert_eq!(fragments(&to(Dialect::Ctf2, &back.text).text)[0]["attributes"], stored);
    }
}

#[test]
fn a_carried_value_that_no_longer_fits_is_a_loss() {
    let upgraded = to(Dialect::Ctf2, WITH_CALLSITES).text;
    for (old, new) in [
        (r#""event-record-class-id":1"#, r#""event-record-class-id":7"#),
        (r#""event-record-class-id":1"#, r#""event-record-class-id":0"#),
        (r#""line":9"#, r#""column":9"#),
        (r#""callsites""#, r#""other""#),
    ] {
        assert_eq!(losses(&upgraded.replace(old, new)).len(), 1, "{new}");
    }
}

#[test]
fn what_tsdl_only_seems_to_keep_is_a_loss() {
    let trace = |more| with(json!({"type": "trace-class", "namespace": "lttng.org,2009"}), more);
    let count = |trace| losses(&metadata([trace, stream(json!({}))])).len();
    assert_eq!(count(trace(json!({}))), 1);
    assert_eq!(count(trace(json!({"environment": {"tracer_name": "lttng-ust"}}))), 0);

    let count = |other: &str| {
        let attributes = json!({"attributes": {
            "lttng.org,2009": {"log-level": "info"}, "babeltrace.org,2020": {"log-level": other}}});
        let event = with(event(0, "e", structure([("x", byte())])), attributes);
        losses(&metadata([stream(json!({})), event])).len()
    };
    assert_eq!([count("info"), count("debug")], [0, 1]);
}

/// The pointers to the objects in `value` that have one of `keys`, and so can have attributes.
fn objects(value: &Value, pointer: &str, keys: &[&str]) -> Vec<String> {
    let children: Vec<_> = match value {
        Value::Array(items) => {
            items.iter().enumerate().map(|(i, it)| (i.to_string(), it)).collect()
        }
        Value::Object(entries) => entries.iter().map(|(key, it)| (key.clone(), it)).collect(),
        _ => Vec::new(),
    };
    let parts = children.iter().filter(|(key, _)| key != "attributes" && key != "user-attrs");
    let inner = parts.flat_map(|(key, it)| objects(it, &format!("{pointer}/{key}"), keys));
    let own = keys.iter().any(|key| value.get(key).is_some()).then(|| pointer.to_owned());
    inner.chain(own).collect()
}

/// Gives each object of `text` an attribute in turn, which must come back or be warned of.
fn assert_no_attribute_vanishes(text: &str, from: Dialect, through: Dialect) {
    let (document, key, keys) = match from {
        Dialect::Ctf2 => (fragments(text).into(), "attributes", ["type", "field-class"]),
        _ => (serde_json::from_str(text).unwrap(), "user-attrs", ["fragment", "field-type"]),
    };
    for pointer in objects(&document, "", &keys) {
        let mut marked: Value = document.clone();
        marked.pointer_mut(&pointer).unwrap()[key]["example.org"] = "marker".into();
        let text = match from {
            Dialect::Ctf2 => {
                marked.as_array().unwrap().iter().map(|it| format!("\x1e{it}\n")).collect()
            }
            _ => marked.to_string(),
        };
        let there = to(through, &text);
        let mut messages = there.report.diagnostics().iter().map(|it| it.message());
        let is_told =
            messages.any(|it| it.contains("attributes") || it.contains("loses an option"));
        assert!(is_told || to(from, &there.text).text.contains("marker"), "{pointer} in {text}");
    }
}

#[test]
fn no_attribute_vanishes_on_the_way_to_tsdl() {
    let alias = json!({"type": "field-class-alias", "name": "u8", "field-class": byte()});
    let aliased =
        metadata([alias, stream(json!({})), event(0, "e", structure([("x", json!("u8"))]))]);
    for text in cases::all().map(|case| case.metadata).chain([aliased]) {
        assert_no_attribute_vanishes(&text, Dialect::Ctf2, Dialect::Tsdl);
    }
}

#[test]
fn no_attribute_vanishes_between_the_json_dialects() {
    let alias = |name: &str, class| json!({"type": "field-class-alias", "name": name, "field-class": class});
    let ratified = metadata([
        alias("u8", byte()),
        alias("again", json!("u8")),
        alias("unused", json!("u8")),
        stream(json!({})),
        event(
            0,
            "e",
            structure([
                ("flag", fixed("boolean", 8)),
                ("n", json!("again")),
                ("maybe", optional(&["flag"], sequence(&["n"]))),
                ("choice", variant(&["n"], [("a", [0, 0], byte()), ("", [1, 1], string())])),
                ("key", json!({"type": "static-length-blob", "length": 4})),
            ]),
        ),
    ]);
    let field = |name: &str, field_type: Value| json!({"name": name, "field-type": field_type});
    let int = json!({"field-type": "int", "size": 8, "alignment": 8});
    let aligned = json!({"field-type": "string", "alignment": 32});
    let fields = [
        field("n", int.clone()),
        field("text", json!("text")),
        field("padded", aligned.clone()),
        field(
            "wrapped",
            json!({"field-type": "array", "length": 2, "element-field-type": aligned}),
        ),
        field(
            "both",
            json!({"field-type": "union", "fields": [field("a", int.clone()), field("b", int)]}),
        ),
    ];
    let proposal = json!(["CTF 2",
        {"fragment": "field-type-alias", "name": "text", "field-type": {"field-type": "textsequence", "length": ["n"]}},
        {"fragment": "trace-class", "default-byte-order": "le"},
        {"fragment": "data-stream-class"},
        {"fragment": "event-record-class", "payload-field-type": {"field-type": "struct", "fields": fields}},
    ])
    .to_string();
    for text in [&ratified, &to(Dialect::Ctf2, &proposal).text] {
        assert_no_attribute_vanishes(text, Dialect::Ctf2, Dialect::Proposal);
    }
    for text in [&proposal, &to(Dialect::Proposal, &ratified).text] {
        assert_no_attribute_vanishes(text, Dialect::Proposal, Dialect::Ctf2);
    }
}
