//! From the proposal to ratified CTF 2.

use ctf2_model::{ClockOffset, Fragment};
use ctf2_validate::front_end::Goal;
use serde_json::{Value, json};

use crate::support::*;

/// The lines of the errors, for one field to a line.
fn error_lines(outcome: &Outcome) -> Vec<(&str, usize)> {
    let errors = outcome
        .report
        .diagnostics()
        .iter()
        .filter(|it| it.severity() == ctf2_validate::Severity::Error);
    errors.map(|it| (it.code(), it.place().line().unwrap())).collect()
}

/// Metadata whose last field, `culprit`, is alone on line 2.
fn ending_with(first: Value, culprit: Value) -> String {
    let payload = structure([("tag", selector()), ("n", first), ("last", json!("CULPRIT"))]);
    with_payload(&[], payload).to_string().replace("\"CULPRIT\"", &format!("\n{culprit}\n"))
}

#[test]
fn what_the_ratified_form_cannot_say_fails_only_on_conversion() {
    let signed = json!({"field-type": "int", "size": 8, "signed": true});
    let union = json!({"field-type": "union", "alignment": 8, "fields": fields([("x", int(8)), ("y", int(8))])});
    let huge = json!({"base": 16, "value": "10000000000000000"});
    for (text, can_decode) in [
        (ending_with(signed, text(&["n"])), true),
        (ending_with(variant(1, int(8), aligned("string", 8)), text(&["n"])), true),
        (ending_with(int(8), json!({"field-type": "varenum", "members": {"big": [huge]}})), true),
        (ending_with(union, text(&["n", "y"])), true),
        (ending_with(int(8), json!({"field-type": "textarray", "length": huge})), false),
    ] {
        assert_eq!(error_lines(&run(&*text, Goal::Check)), [], "{text}");
        assert_eq!(run(&*text, Goal::Resolve).trace_class.is_some(), can_decode, "{text}");
        assert_eq!(
            error_lines(&run(&*text, Goal::Upgrade)),
            [("no-ratified-equivalent", 2)],
            "{text}"
        );
    }
}

#[test]
fn what_cannot_be_decoded_is_refused_in_words_about_decoding() {
    let union = json!({"field-type": "union", "fields": fields([("x", int(8)), ("y", int(8))])});
    let both = structure([("a", text(&["n", "x"])), ("b", text(&["n", "y"]))]);
    let huge = json!({"field-type": "int", "size": {"base": 16, "value": "10000000000000000"}});
    for (text, why) in [
        (ending_with(union, both), "only one field of a union"),
        (ending_with(int(8), huge), "beyond 64 bits"),
    ] {
        let outcome = run(text, Goal::Resolve);
        assert_eq!(error_lines(&outcome), [("no-ratified-equivalent", 2)]);
        let message = outcome.report.diagnostics()[0].message();
        assert!(message.contains("decoding") && message.contains(why), "{message}");
    }
}

#[test]
fn a_clock_offset_becomes_seconds_and_fewer_cycles_than_a_second_has() {
    let clock = json!({"fragment": "data-stream-clock-class", "name": "c", "freq": 1000, "offset-seconds": 10, "offset-cycles": -1500});
    let ratified = upgraded(&json!(["CTF 2", {"fragment": "trace-class"}, clock]));
    let Fragment::ClockClass(clock) = &ratified.fragments[2] else { panic!("{ratified:?}") };
    assert_eq!(clock.offset_from_origin, ClockOffset::new().seconds(8).cycles(500));
}

#[test]
fn converting_back_restores_what_the_ratified_form_lacks() {
    let byte = |order| json!({"field-type": "bitarray", "size": 8, "byte-order": order});
    let union = |other| {
        json!({"field-type": "union", "alignment": 8, "fields": fields([
            ("future", json!({"field-type": "posit", "size": 8})),
            ("count", int(8)),
            ("raw", other),
        ])})
    };
    let payload = |other| {
        structure([
            ("tag", selector()),
            ("word", aligned("string", 32)),
            ("flag", aligned("varbool", 16)),
            ("v", variant(64, aligned("null", 2), aligned("varbitarray", 32))),
            ("u", union(other)),
            ("s", json!({"field-type": "textsequence", "alignment": 8, "length": ["u", "count"]})),
        ])
    };
    let document = with_payload(&[alias("byte", byte("default"))], payload(json!("byte")));
    assert_eq!(raised(&upgraded(&document))[3]["payload-field-type"], payload(byte("le")));
}

#[test]
fn notes_that_do_not_fit_their_field_type_move_no_bit() {
    let noted = |mut field_type: Value, class| {
        field_type["user-attrs"] = json!({"ctf2-toolkit,2026": {"type": class}});
        with_payload(&[], structure([("tag", selector()), ("x", field_type)]))
    };
    let words =
        json!({"field-type": "array", "alignment": 8, "length": 2, "element-field-type": int(16)});
    for (document, kind) in [
        (noted(words, "blob"), "static-length-array"),
        (noted(variant(1, int(8), int(8)), "optional"), "variant"),
    ] {
        let ratified = upgraded(&document);
        let (_, payload) = ratified.fragments[3].scopes().next().unwrap();
        assert_eq!(payload.children().nth(1).unwrap().type_name(), Some(kind));
    }
}

#[test]
fn every_valid_conformance_case_converts_both_ways_or_says_why_not() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../conformance/cases/proposal/valid");
    let mut refused = Vec::new();
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let outcome = run(ctf2_validate::Input::read(&path).unwrap().bytes(), Goal::Upgrade);
        let Some(ratified) = outcome.metadata else {
            assert_eq!(codes(&outcome.report), ["no-ratified-equivalent"], "{path:?}");
            refused.push(path.file_stem().unwrap().to_string_lossy().into_owned());
            continue;
        };
        let back = raised(&ratified);
        assert_eq!(raised(&upgraded(&back)), back, "{path:?}");
    }
    refused.sort();
    assert_eq!(
        refused,
        ["integers-beyond-64-bits", "path-to-a-later-union-field", "two-clocks-in-one-stream"]
    );
}
