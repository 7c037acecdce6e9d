//! From the proposal to ratified CTF 2.

use ctf2_model::proposal::{self, Array, FieldType, Int};
use ctf2_model::{ClockOffset, Fragment, Spacing};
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
    assert_eq!(as_proposal(&upgraded(&document))[3]["payload-field-type"], payload(byte("le")));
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
        let back = as_proposal(&ratified);
        assert_eq!(as_proposal(&upgraded(&back)), back, "{path:?}");
    }
    refused.sort();
    assert_eq!(
        refused,
        ["integers-beyond-64-bits", "path-to-a-later-union-field", "two-clocks-in-one-stream"]
    );
}

fn built(payload: impl Into<FieldType>) -> proposal::Metadata {
    proposal::Metadata::new()
        .with(proposal::TraceClass::new().default_byte_order(proposal::DefaultByteOrder::Big))
        .with(proposal::DataStreamClass::new())
        .with(proposal::EventRecordClass::new().payload_field_type(payload))
}

#[test]
fn a_diagnostic_about_a_model_has_its_pointer_and_the_line_of_the_pretty_text() {
    let unknown = [("colour", ctf2_model::Value::new("red").unwrap())];
    let model = built(Int::new(8).alignment(3).unknown(unknown));
    let text = model.to_text(Spacing::Pretty).unwrap();
    let pointers = ["/3/payload-field-type/alignment", "/3/payload-field-type/colour"];

    let report = ctf2_convert::to_ratified(&model).unwrap_err();
    assert_eq!(codes(&report), ["invalid-alignment", "ignored-property"]);
    for (diagnostic, pointer) in report.diagnostics().iter().zip(pointers) {
        let line = text.lines().nth(diagnostic.place().line().unwrap() - 1).unwrap();
        assert_eq!(diagnostic.place().pointer(), Some(pointer));
        assert!(line.contains(pointer.rsplit('/').next().unwrap()), "{line}");
    }

    let report = ctf2_validate::validate_proposal(&model).unwrap_err();
    let mut places: Vec<_> = report.diagnostics().iter().map(|it| it.place().to_string()).collect();
    places.sort();
    assert_eq!(places, pointers);
}

#[test]
fn a_shared_rule_points_into_the_proposal() {
    let model = built(Int::new(8)).with(proposal::DataStreamClass::new().id(0));
    let report = ctf2_validate::validate_proposal(&model).unwrap_err();
    assert_eq!(codes(&report), ["duplicate-data-stream-class-id"]);
    assert_eq!(report.diagnostics()[0].place().pointer(), Some("/4/id"));
}

#[test]
fn a_model_of_any_depth_is_refused() {
    let deep = (0..100_000).fold(FieldType::from(Int::new(8)), |it, _| Array::new(1, it).into());
    let fields = [proposal::Field::new("a", Int::new(8)), proposal::Field::new("b", deep)];
    let model = built(proposal::Union::new(fields));
    assert_eq!(codes(&ctf2_validate::validate_proposal(&model).unwrap_err()), ["limit-exceeded"]);
    assert_eq!(codes(&ctf2_convert::to_ratified(&model).unwrap_err()), ["limit-exceeded"]);
}

#[test]
fn a_fault_of_shape_leaves_later_places_true() {
    let fields = json!([7, {"name": "s", "field-type": "MISSING"}]);
    let mut document = with_payload(&[], json!({"field-type": "struct", "fields": fields}));
    document.as_array_mut().unwrap().insert(1, json!("stray"));
    let report = run(document.to_string(), Goal::Check).report;
    let places: Vec<_> =
        report.diagnostics().iter().filter_map(|it| it.place().pointer()).collect();
    let fields = "/4/payload-field-type/fields";
    assert_eq!(places, ["/1", &format!("{fields}/0"), &format!("{fields}/1/field-type")]);
}
