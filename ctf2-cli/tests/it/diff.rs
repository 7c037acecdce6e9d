//! `ctf2 diff`: exit statuses and formats.

use serde_json::json;

use crate::show::{HOSTILE, assert_harmless, hostile_metadata};
use crate::support::{Scratch, VALID};

/// The samples, and `new.tsdl`, which is `motor.tsdl` with one edit.
fn edited(from: &str, to: &str) -> Scratch {
    let scratch = Scratch::with_samples();
    scratch.write("new.tsdl", scratch.read("motor.tsdl").replace(from, to));
    scratch
}

#[test]
fn metadata_does_not_differ_from_its_conversions() {
    let scratch = Scratch::with_samples();
    for dialect in ["ctf2", "proposal"] {
        let converted = scratch.run(&format!("convert --to {dialect} blinky")).exits(0).stdout;
        let run = scratch.run_with_input("diff blinky -", &converted).exits(0);
        assert_eq!(run.stdout, "no change: old traces mean the same\n");
    }
}

#[test]
fn deny_warnings_fails_a_rename_and_nothing_milder() {
    let renamed = edited("rpm", "speed");
    assert!(
        renamed
            .run("diff motor.tsdl new.tsdl --format github")
            .exits(0)
            .stdout
            .starts_with("::warning ")
    );
    let denied = renamed.run("diff motor.tsdl new.tsdl --format github --deny-warnings").exits(1);
    assert!(denied.stdout.starts_with("::error file=new.tsdl,line=23,"), "{}", denied.stdout);
    edited("overheat }", "overheat, dry }")
        .run("diff motor.tsdl new.tsdl --deny-warnings")
        .exits(0);
}

#[test]
fn json_has_the_promised_keys() {
    let run = edited("signed = true", "signed = 0")
        .run("diff motor.tsdl new.tsdl --format json")
        .exits(1);
    let expected = json!({
        "impact": "breaking", "code": "sign-changed",
        "stream": 0, "event_id": 0, "event": "start", "path": "payload.winding",
        "message": "the type changes from signed to unsigned",
        "consequence": "an old -1 reads as 65535",
        "old": {"file": "motor.tsdl", "line": 6, "column": 11},
        "new": {"file": "new.tsdl", "line": 6, "column": 11},
        "occurrences": 3, "event_classes": 3,
        "also": [
            {"stream": 0, "event_id": 1, "event": "stop", "path": "payload.winding"},
            {"stream": 0, "event_id": 2, "event": "fault", "path": "payload.detail<overheat>"},
        ],
    });
    assert_eq!((run.json_lines(), &run.stderr[..]), (vec![expected], ""));
}

#[test]
fn each_invalid_side_gets_the_diagnostics_of_check() {
    let scratch = edited("celsius_t winding", "celsius winding");
    scratch.write("empty", "");
    for format in ["short", "json", "github"] {
        let checked = scratch.run(&format!("check empty new.tsdl --format {format}")).exits(1);
        assert_eq!(
            scratch.run(&format!("diff empty new.tsdl --format {format}")).exits(1).stdout,
            checked.stdout
        );
    }
    scratch.run("diff motor.tsdl new.tsdl").exits(1).says("did you mean `celsius_t`");
}

#[test]
fn a_fault_of_the_call_exits_with_2() {
    let scratch = Scratch::new();
    scratch.write("old", VALID).run("diff old missing").exits(2).says("missing");
    scratch.run("diff - -").exits(2).says("only one");
}

#[test]
fn names_stay_text_in_every_format() {
    let scratch = Scratch::new();
    scratch.write("old", hostile_metadata(8)).write("new", hostile_metadata(16));
    for format in ["human", "short", "json", "github"] {
        let run = scratch.run(&format!("diff old new --format {format}")).exits(1);
        assert_harmless(&run.stdout);
        match format {
            "human" => assert!(!run.stdout.contains("\n::")),
            "json" => assert_eq!(run.json_lines()[0]["event"], HOSTILE),
            _ => assert_eq!(run.stdout.lines().count(), 1),
        }
    }
}

#[test]
fn a_name_cannot_open_a_workflow_command() {
    let scratch = edited("name = start", "name = \"##[error]forged\"");
    scratch.write("::error::forged", scratch.read("new.tsdl"));
    let run = scratch.run("diff motor.tsdl ::error::forged --format short").exits(0);
    assert!(run.stdout.starts_with("./::error") && !run.stdout.contains("##["), "{}", run.stdout);
}
