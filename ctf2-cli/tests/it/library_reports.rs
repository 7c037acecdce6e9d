//! What a user of the library gets from serde and miette, held against the program.

use ctf2::{Checker, DataStreams, Input, Report};
use miette::{GraphicalReportHandler, GraphicalTheme, NarratableReportHandler};
use serde_json::json;

use crate::support::Scratch;

const TRACE: &str = "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };\n";

fn drawn(diagnostic: &dyn miette::Diagnostic) -> String {
    let mut text = String::new();
    let handler = GraphicalReportHandler::new_themed(GraphicalTheme::unicode_nocolor());
    handler.with_wrap_lines(false).render_report(&mut text, diagnostic).unwrap();
    text
}

fn check(name: &str, text: &str) -> Report {
    Checker::new().check(Input::new(name, text))
}

#[test]
fn a_report_serializes_with_the_lines_of_the_program() {
    let scratch = Scratch::with_samples();
    let lines = scratch.run("check --format json mistakes.tsdl").exits(1).json_lines();
    let report = check("mistakes.tsdl", &scratch.read("mistakes.tsdl"));
    let expected = json!({
        "file": "mistakes.tsdl", "dialect": "tsdl",
        "errors": 1, "warnings": 0, "omitted": 0, "diagnostics": lines,
    });
    assert_eq!(json!(report), expected);
}

#[test]
fn miette_draws_the_code_the_excerpt_and_the_help() {
    let report = check("mistakes.tsdl", &Scratch::with_samples().read("mistakes.tsdl"));
    let text = drawn(&ctf2::data::Error::from(report));
    for part in ["Error: unknown-field", "[mistakes.tsdl:12:26]", " 12 │ ", "  help: did you mean"]
    {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
    let warned = check("metadata", &format!("{TRACE};"));
    assert!(drawn(&warned).starts_with("  ⚠ "), "{}", drawn(&warned));
    assert!(drawn(&warned).contains("Warning: stray-semicolon"));
}

#[test]
fn miette_gets_short_lines_that_cannot_act_on_a_terminal_or_a_log() {
    let member = "/* \x1b[2J\x1e ##[error] */ string twice;";
    let fields = format!("{member}{}{member}", " ".repeat(70_000));
    let text = format!("{TRACE}event {{ name = e; fields := struct {{ {fields} }}; }};");
    let report = check("\x1b##[group]", &text);
    let mut narrated = String::new();
    NarratableReportHandler::new().render_report(&mut narrated, &report).unwrap();
    for text in [drawn(&report), narrated] {
        assert_eq!(text.matches("␛[2J␞ #♯[error]").count(), 2, "{text}");
        assert!(!text.contains(['\x1b', '\x1e']) && !text.contains("##["), "{text}");
        assert!(text.len() < 3000, "{text}");
    }
}

#[test]
fn miette_shows_every_place_of_a_fault_in_data() {
    let scratch = Scratch::with_samples();
    let input = Input::read(scratch.path("drifted")).unwrap();
    let streams = DataStreams::in_folders([scratch.path("drifted")]);
    let report = Checker::new().check_with_data(input, &streams).unwrap();
    let fault = report.diagnostics().iter().find(|it| it.related().len() > 0).unwrap();
    let text = drawn(fault);
    assert!(text.contains(&fault.place().to_string()), "{text}");
    assert!(fault.related().all(|(_, note)| text.contains(note)), "{text}");
}
