//! The runner, with shell scripts for readers.

use std::fs;
use std::process::Command;

use serde_json::json;
use tempfile::TempDir;

/// A suite whose metadata files are scripts, so that `sh` is a reader that does what they say.
fn suite(cases: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    let entries = cases.iter().enumerate().map(|(index, (expected, script))| {
        fs::write(folder.path().join(index.to_string()), script).unwrap();
        json!({
            "case": index.to_string(), "dialect": "ctf2", "data": false, "verdict": "invalid",
            "expected": expected, "area": "clocks", "rules": ["a-rule"], "specification": ["§5.7"],
        })
    });
    let manifest = serde_json::Value::from_iter(entries);
    fs::write(folder.path().join("manifest.json"), manifest.to_string()).unwrap();
    folder
}

fn run(suite: &TempDir, arguments: &str) -> (Option<i32>, String) {
    let mut runner = Command::new(env!("CARGO_BIN_EXE_ctf2-conformance"));
    runner.current_dir(suite).args(["--suite", "."]).args(arguments.split(' '));
    let output = runner.output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn tells_crashes_and_hangs_from_refusals() {
    let suite = suite(&[
        ("accept", "exit 0"),
        ("refuse", "exit 1"),
        ("either", "exit 1"),
        ("refuse", "exit 0"),
        ("accept", r"printf '<b>\033 & ]]>' >&2; exit 1"),
        ("refuse", "kill -KILL $$"),
        ("either", "exit 101"),
        ("refuse", "exec sleep 60"),
    ]);
    let (status, text) = run(&suite, "--time-limit 2 --junit out.xml -- sh {metadata}");
    assert_eq!(status, Some(1));
    insta::assert_snapshot!(text, @r"
    3: accepted, against §5.7
    4: refused, but it is valid
    5: crashed (signal: 9 (SIGKILL))
    6: crashed (exit status: 101)
    7: hung

    dialect   area               passed  accepted   refused   crashed      hung
    ctf2      clocks                3/8         1         1         2         1
    all                             3/8         1         1         2         1
    ");
    let xml = fs::read_to_string(suite.path().join("out.xml")).unwrap();
    assert!(xml.contains(r#"name="ctf2.clocks" tests="8" failures="2" errors="3">"#), "{xml}");
    assert!(xml.contains(">&#60;b&#62;␛ &#38; ]]&#62;</failure>"), "{xml}");
}

#[test]
fn takes_other_statuses_for_refusals() {
    let suite = suite(&[("refuse", "exit 255")]);
    assert_eq!(run(&suite, "--refusal 2,255 -- sh {trace}/metadata").0, Some(0));
}

#[test]
fn the_trace_folder_is_the_last_argument_by_default() {
    let suite = suite(&[("accept", "")]);
    assert_eq!(run(&suite, "-- test -d").0, Some(0));
    assert_eq!(run(&suite, "-- test -f").0, Some(1));
}

#[test]
fn a_bad_call_is_no_score() {
    let suite = suite(&[("refuse", "")]);
    let (status, text) = run(&suite, "-- ./no-such-reader");
    assert!(status == Some(2) && text.starts_with("error: cannot run ./no-such-reader"), "{text}");
    assert_eq!(
        run(&suite, "--dialect tsdl -- true"),
        (Some(2), "error: no case is selected\n".into())
    );
}
