//! Conversion to TSDL.

mod build;
mod cases;
mod losses;
mod property;

use std::process::Command;

use ctf2::{Checker, Converted, Dialect, Input, Report, Spacing};
use serde_json::json;

use self::build::*;
use crate::classes::with_data;

fn convert(metadata: &str) -> Result<Converted, Report> {
    Checker::new().convert(Input::new("metadata", metadata), Dialect::Tsdl, Spacing::Pretty)
}

/// The line and the message of each error.
fn refusals(metadata: &str) -> Vec<(usize, String)> {
    let report = convert(metadata).unwrap_err();
    let errors = report.diagnostics().iter().filter(|it| it.code() == "not-in-tsdl");
    errors.map(|it| (it.place().line().unwrap(), it.message().to_owned())).collect()
}

#[test]
fn each_case_gives_its_warnings_and_tsdl_with_none() {
    for case in cases::all() {
        let Converted { text, report, .. } = convert(&case.metadata).unwrap();
        let codes = report.diagnostics().iter().map(|it| it.code());
        let mut codes: Vec<_> = codes.filter(|code| code.contains("tsdl")).collect();
        codes.sort_unstable();
        assert_eq!(codes, case.warnings, "{}\n{report}", case.name);
        let report = Checker::new().check(Input::new("metadata", &*text));
        assert!(report.diagnostics().is_empty(), "{}\n{report}\n{text}", case.name);
    }
}

#[test]
fn a_repeated_structure_differs_only_where_a_selector_is_in_it() {
    let alias = json!({"type": "field-class-alias", "name": "flags", "field-class": structure([("s", byte())])});
    let ranges = |value: u8| json!({"selector-field-ranges": [[value, value]]});
    let on = |value| with(optional(&["c", "s"], byte()), ranges(value));
    let uses = ["a", "b", "c", "d"].map(|name| (name, json!("flags")));
    let members = uses.into_iter().chain([("x", on(1)), ("y", on(2)), ("z", on(3))]);
    let text = convert(&metadata([alias, stream(json!({})), event(0, "e", structure(members))]))
        .unwrap()
        .text;
    let has_alias = ["a", "b", "c", "d"].map(|it| text.contains(&format!("struct flags {it};")));
    assert_eq!(has_alias, [true, true, false, true], "{text}");
    for label in ["present = 1,", "present_2 = 2,", "present_3 = 3,"] {
        assert!(text.contains(label), "{text}");
    }
}

#[test]
fn converting_the_tsdl_again_changes_nothing() {
    for case in cases::all() {
        let once = convert(&convert(&case.metadata).unwrap().text).unwrap().text;
        assert_eq!(convert(&once).unwrap().text, once, "{}", case.name);
    }
}

#[test]
fn the_data_verifies_unless_text_becomes_bytes_or_an_event_gains_a_name() {
    let load = |text: &str| Checker::new().load(Input::new("metadata", text)).unwrap().trace_class;
    let differing = cases::all().filter_map(|case| {
        let new = load(&convert(&case.metadata).unwrap().text);
        let summary = with_data(&load(&case.metadata), case.data, |it| it.verify(new)).unwrap();
        summary.report.has_errors().then_some(case.name)
    });
    assert_eq!(
        Vec::from_iter(differing),
        ["only strings become text", "an event record class with no name"]
    );
}

#[test]
fn a_value_that_differs_is_found_however_it_is_nested() {
    let load = |text: &str| Checker::new().load(Input::new("metadata", text)).unwrap().trace_class;
    let old = load(&payload([("a", structure([("b", structure([("c", byte())]))]))]));
    let signed = with(byte(), json!({"type": "fixed-length-signed-integer"}));
    let summary = with_data(&old, &[1, 255], |it| it.verify(load(&payload([("c", signed)]))));
    let report = summary.unwrap().report.to_string();
    assert!(report.contains("`.payload.a.b.c` is 255 under the old metadata, and -1"), "{report}");
}

#[test]
#[ignore = "needs Babeltrace 2.0 and 2.1"]
fn both_babeltraces_read_the_events() {
    for variable in ["BABELTRACE_2_0", "BABELTRACE"] {
        let program = std::env::var_os(variable).unwrap_or_else(|| panic!("set {variable}"));
        for case in cases::all() {
            let (trace, text) =
                (tempfile::tempdir().unwrap(), convert(&case.metadata).unwrap().text);
            std::fs::write(trace.path().join("metadata"), &text).unwrap();
            std::fs::write(trace.path().join("stream"), case.data).unwrap();
            let options = ["--clock-cycles", "--no-delta"];
            let output = Command::new(&program).arg(trace.path()).args(options).output().unwrap();
            let [events, log] =
                [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
            assert!(output.status.success(), "{variable}: {}\n{text}\n{log}", case.name);
            assert_eq!(
                Vec::from_iter(events.lines()),
                case.events,
                "{variable}: {}\n{text}",
                case.name
            );
        }
    }
}

#[test]
fn what_repeats_is_declared_once() {
    let state = with(byte(), json!({"mappings": {"OFF": [[0, 0]], "warming up": [[1, 9]]}}));
    let point = structure([("x", byte()), ("y", byte())]);
    let text = payload([
        ("from", point.clone()),
        ("to", point),
        ("state", state.clone()),
        ("next", state),
    ]);
    let expected = r#"/* CTF 1.8 */

typealias integer { size = 8; align = 8; signed = false; } := uint8_t;

struct from {
    uint8_t x;
    uint8_t y;
};

enum state : uint8_t {
    OFF = 0,
    "warming up" = 1 ... 9,
};

trace {
    major = 1;
    minor = 8;
    byte_order = le;
};

stream {};

event {
    name = "e";
    id = 0;
    fields := struct {
        struct from from;
        struct from to;
        enum state state;
        enum state next;
    };
};
"#;
    assert_eq!(convert(&text).unwrap().text, expected);
}

#[test]
fn a_structure_with_a_length_outside_it_stays_in_place() {
    let list = structure([("x", sequence(&["n"]))]);
    let text = convert(&payload([("n", byte()), ("a", list.clone()), ("b", list)])).unwrap().text;
    assert_eq!(text.matches("uint8_t x[n];").count(), 2, "{text}");
}

#[test]
fn every_field_that_tsdl_cannot_say_is_named_once() {
    let text = metadata([
        json!({"type": "field-class-alias", "name": "leb", "field-class": {"type": "variable-length-unsigned-integer"}}),
        stream(json!({})),
        event(
            0,
            "e",
            structure([
                ("s", structure([("n", json!("leb"))])),
                ("again", json!("leb")),
                ("list", sequence(&["s", "n"])),
                ("mirrored", with(byte(), json!({"bit-order": "last-to-first"}))),
                ("wide", with(string(), json!({"encoding": "utf-16le"}))),
            ]),
        ),
    ]);
    let expected = [
        (2, "the field `s.n` is a variable-length integer, which TSDL does not have"),
        (4, "the field `mirrored` has a reversed bit order, which TSDL does not have"),
        (4, "the field `wide` is a null-terminated `utf-16le` string, which TSDL does not have"),
    ];
    assert_eq!(refusals(&text), expected.map(|(line, message)| (line, message.to_owned())));
}

#[test]
fn a_nested_role_is_refused_only_if_decoding_needs_it() {
    let nested = |name| {
        let context = structure([("inner", array(1, structure([("n", role(name))])))]);
        metadata([stream(json!({"packet-context-field-class": context}))])
    };
    let message = "the field `inner.n` cannot keep the role `packet-total-length`: \
                   TSDL honours `packet_size` only at the top of its scope";
    assert_eq!(refusals(&nested("packet-total-length")), [(2, message.to_owned())]);
    let report = convert(&nested("packet-sequence-number")).unwrap().report;
    assert_eq!(report.diagnostics()[0].code(), "lost-in-tsdl");
}

/// The messages of the conversion's own warnings.
fn losses(metadata: &str) -> Vec<String> {
    let report = convert(metadata).unwrap().report;
    let losses = report.diagnostics().iter().filter(|it| it.code() == "lost-in-tsdl");
    losses.map(|it| it.message().to_owned()).collect()
}

#[test]
fn a_field_with_both_packet_lengths_is_told_that_it_keeps_one() {
    let both = with(byte(), json!({"roles": ["packet-content-length", "packet-total-length"]}));
    let text = metadata([stream(json!({"packet-context-field-class": structure([("n", both)])}))]);
    let message = "the field `n` loses the role `packet-content-length`: \
                   in TSDL a lone `packet_size` gives both lengths";
    assert_eq!(losses(&text), [message]);
}

#[test]
fn the_clock_of_lttng_is_told_that_it_gains_an_origin() {
    let count = |tracer: &str, more| {
        let clock = with(json!({"type": "clock-class", "id": "monotonic", "frequency": 1}), more);
        let trace = json!({"type": "trace-class", "environment": {"tracer_name": tracer}});
        let losses = losses(&metadata([trace, clock, stream(json!({}))]));
        losses.iter().filter(|it| it.contains("gains the Unix epoch")).count()
    };
    assert_eq!(count("lttng-ust", json!({})), 1);
    assert_eq!(count("lttng-ust", json!({"origin": "unix-epoch"})), 0);
    assert_eq!(count("barectf", json!({})), 0);
}

#[test]
fn the_notes_of_a_conversion_from_the_proposal_are_no_lost_attributes() {
    let with_payload = |payload| {
        let event = json!({"fragment": "event-record-class", "payload-field-type": payload});
        let classes =
            [json!({"fragment": "trace-class"}), json!({"fragment": "data-stream-class"})];
        losses(&json!(["CTF 2", classes[0], classes[1], event]).to_string())
    };
    let text = json!({"field-type": "string", "alignment": 32});
    let union = json!({"field-type": "union", "fields": [{"name": "a", "field-type": text}]});
    assert_eq!(with_payload(text), [""; 0]);
    let message = "the field `value` keeps one field of its union: TSDL has no unions";
    assert_eq!(with_payload(union), [message]);
}

#[test]
fn a_tag_that_babeltrace_cannot_reach_is_written_with_a_warning() {
    let choice = variant(&["head", "t"], [("a", [0, 0], byte())]);
    let converted =
        convert(&payload([("head", structure([("t", byte())])), ("v", choice)])).unwrap();
    assert!(converted.text.contains("variant <head.t> {"), "{}", converted.text);
    assert!(converted.report.diagnostics().iter().any(|it| it.code() == "tsdl-beyond-babeltrace"));
}

#[test]
fn aliases_that_double_stay_small() {
    let alias = |level: usize, class| json!({"type": "field-class-alias", "name": format!("a{level}"), "field-class": class});
    let mut text = metadata([alias(0, byte())]);
    for level in 1..=12 {
        let half = json!(format!("a{}", level - 1));
        text += &format!("\x1e{}\n", alias(level, structure([("l", half.clone()), ("r", half)])));
    }
    text += &format!("\x1e{}\n\x1e{}\n", stream(json!({})), event(0, "e", json!("a12")));
    assert!(convert(&text).unwrap().text.lines().count() < 100);
}

#[test]
fn the_deepest_classes_give_tsdl_or_an_error() {
    let nested = |leaf| {
        let depth = ctf2::model::limits::MAX_FIELD_CLASS_DEPTH;
        payload([("s", (2..depth).fold(leaf, |inner, _| array(1, inner)))])
    };
    assert!(convert(&nested(byte())).is_ok());
    // A BLOB takes two levels in TSDL.
    let report = convert(&nested(json!({"type": "static-length-blob", "length": 1}))).unwrap_err();
    assert!(report.diagnostics().iter().any(|it| it.code() == "limit-exceeded"), "{report}");
}
