//! `ctf2 diff`: exit statuses and formats.

use serde_json::{Value, json};

use crate::formats::results;
use crate::show::{HOSTILE, assert_harmless, hostile_metadata};
use crate::support::{Scratch, VALID};

/// The samples, and `new.tsdl`, which is `motor.tsdl` with one edit.
fn edited(from: &str, to: &str) -> Scratch {
    let scratch = Scratch::with_samples();
    scratch.write("new.tsdl", scratch.read("motor.tsdl").replace(from, to));
    scratch
}

#[test]
fn metadata_differs_from_its_conversions_only_in_how_a_narrow_clock_runs_on() {
    let scratch = Scratch::with_samples();
    let wide = scratch
        .read("blinky/metadata")
        .replace("size = 32; align = 8; map", "size = 64; align = 8; map");
    scratch.write("wide", wide);
    let diff = |dialect: &str, trace: &str| {
        let converted = scratch.run(&format!("convert --to {dialect} {trace}")).exits(0).stdout;
        scratch.run_with_input(&format!("diff {trace} - --format short"), &converted)
    };
    for (dialect, trace) in [("ctf2", "blinky"), ("proposal", "wide")] {
        diff(dialect, trace).exits(0).says("no change: old traces mean the same");
    }
    // Blinky's packets begin with a time of 32 bits, and the proposal keeps the higher ones.
    let changes = diff("proposal", "blinky").exits(1).stdout;
    assert!(
        changes.lines().count() == 1 && changes.contains("[clock-restart-changed]"),
        "{changes}"
    );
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
    for format in ["short", "json", "github", "sarif"] {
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
    for format in ["human", "short", "json", "github", "sarif"] {
        let run = scratch.run(&format!("diff old new --format {format}")).exits(1);
        assert_harmless(&run.stdout);
        match format {
            "human" => assert!(!run.stdout.contains("\n::")),
            "sarif" => assert_eq!(results(&run.stdout).len(), 1),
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

#[test]
fn an_allowed_change_is_shown_and_fails_nothing() {
    let scratch = edited("signed = true", "signed = 0");
    let run = |more: &str| scratch.run(&format!("diff motor.tsdl new.tsdl --allow {more}"));
    let shown = run("sign-changed").exits(0).stdout;
    assert!(shown.starts_with("accepted[sign-changed]"), "{shown}");
    assert!(
        shown.ends_with("1 accepted change: old traces mean the same, but for what is accepted\n")
    );
    assert_eq!(run("sign-changed --format json").exits(0).json_lines()[0]["accepted"], true);
    assert!(run("sign-changed --format github").exits(0).stdout.starts_with("::notice "));
    let result = &results(&run("sign-changed --format sarif").exits(0).stdout)[0];
    assert_eq!([&result["level"], &result["suppressions"][0]["status"]], ["note", "accepted"]);
    run("size-changed").exits(1);
    run("size-changed --allow sign-changed").exits(0);
    run("sign-chnaged").exits(2).says("did you mean `sign-changed`");
    edited("rpm", "speed")
        .run("diff motor.tsdl new.tsdl --deny-warnings --allow field-renamed")
        .exits(0);
}

#[test]
fn a_removal_is_annotated_in_the_new_file() {
    let scratch = Scratch::new();
    let kept = "\ntrace { byte_order = le; };\nstream { };\n";
    scratch
        .write("old", format!("{kept}clock {{ name = c; }};\nevent {{ name = e; }};"))
        .write("new", kept);
    let github = scratch.run("diff old new --format github").exits(1).stdout;
    let opening = Vec::from_iter(github.lines().map(|it| it.split(",endLine").next().unwrap()));
    assert_eq!(opening, ["::error file=new,line=3", "::notice file=new,line=2"]);
    let removal = &results(&scratch.run("diff old new --format sarif").exits(1).stdout)[0];
    let place = |it: &Value| {
        let it = &it[0]["physicalLocation"];
        json!([it["artifactLocation"]["uri"], it["region"]["startLine"]])
    };
    assert_eq!(place(&removal["locations"]), json!(["new", 3]));
    assert_eq!(place(&removal["relatedLocations"]), json!(["old", 5]));
}
