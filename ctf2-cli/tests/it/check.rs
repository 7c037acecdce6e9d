//! `ctf2 check`: paths, flags, exit statuses and what it prints.

use serde_json::json;

use crate::support::{Scratch, VALID};

const WITH_WARNING: &str =
    "\x1e{\"type\":\"preamble\",\"version\":2}\n\x1e{\"type\":\"data-stream-class\"}";

const WITH_ERROR: &str = "\x1e{\"type\":\"preamble\",\"version\":2}
\x1e{\"type\":\"data-stream-class\",\"name\":\"é\",\"packet-context-field-class\":\"context\"}
\x1e{\"type\":\"field-class-alias\",\"name\":\"context\",\"field-class\":{\"type\":\"structure\"}}
";

#[test]
fn ends_with_the_dialect_and_the_counts() {
    let run = Scratch::new().write("metadata", VALID).run("check").exits(0);
    let summary = "metadata: read as CTF 2: 0 clock classes, 1 data stream class, 0 event record classes; 0 errors, 0 warnings\n";
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("", summary));
}

#[test]
fn json_has_the_promised_keys_and_nothing_else() {
    let run = Scratch::new().run_with_input("check --format json -", WITH_ERROR).exits(1);
    let expected = json!({
        "file": "<stdin>", "line": 2, "column": 70, "pointer": "/1/packet-context-field-class",
        "severity": "error", "code": "unknown-alias",
        "message": "no earlier alias is named `context`",
        "help": "it is defined later, at line 3: move it up",
        "related": [{"file": "<stdin>", "line": 3, "column": 37, "pointer": "/2/name", "message": "defined here"}],
        "fix": {"applicability": "safe", "edits": run.json_lines()[0]["fix"]["edits"]},
    });
    assert_eq!((run.json_lines(), run.stderr.as_str()), (vec![expected], ""));
}

#[test]
fn a_fault_in_metadata_packets_has_a_byte_offset() {
    let run = Scratch::new()
        .write("metadata", b"\x57\x1d\xd1\x75 cut")
        .run("check --format json")
        .exits(1);
    assert_eq!(run.json_lines()[0]["byte_offset"], 0);
}

#[test]
fn draws_excerpts_for_people() {
    insta::assert_snapshot!(
        Scratch::new().write("metadata", WITH_ERROR).run("check").exits(1).stderr
    );
}

#[test]
fn clips_a_long_line_and_keeps_its_column() {
    let padding = "é".repeat(70_000);
    let metadata = WITH_ERROR
        .replace('é', &format!("{padding}\u{9b}"))
        .replace("\"context\"}", &format!("\"contex\",\"uid\":\"{padding}\"}}"));
    let run =
        Scratch::new().write("metadata", metadata).run("check").exits(1).says("[metadata:2:70070]");
    assert!(run.stderr.len() < 1500 && !run.stderr.contains('\u{9b}'), "{}", run.stderr);
}

#[test]
fn color_is_only_for_those_who_want_it() {
    let scratch = Scratch::new();
    scratch.write("metadata", WITH_ERROR);
    let has_color = |variables: &[&str]| {
        let output =
            scratch.command("check").envs(variables.iter().map(|name| (name, "1"))).output();
        output.unwrap().stderr.contains(&0x1b)
    };
    assert!(!has_color(&[]));
    assert!(has_color(&["CLICOLOR_FORCE"]));
    assert!(!has_color(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn warnings_can_be_denied_or_allowed() {
    let scratch = Scratch::new();
    scratch.write("metadata", WITH_WARNING);
    scratch.run("check").exits(0).says("warning[missing-line-feed]");
    scratch.run("check --deny-warnings").exits(1).says("error[missing-line-feed]");
    scratch.run("check --deny-warnings --allow missing-line-feed").exits(0).says("0 warnings");
    scratch.run("check --allow unknown-alias").exits(2).says("only warnings");
    scratch
        .run("check --allow missing-linefeed")
        .exits(2)
        .says("did you mean `missing-line-feed`?");
}

#[test]
fn finds_each_trace_beneath_a_folder_once_and_in_order() {
    let scratch = Scratch::new();
    for number in 0..40 {
        scratch.write(format!("out/{number:02}/ust/metadata"), WITH_WARNING);
    }
    scratch.write("out/.git/metadata", "hidden");
    let run = scratch.run("check --format json out out/07/ust/metadata").exits(0);
    let files: Vec<_> = run.json_lines().iter().map(|line| line["file"].clone()).collect();
    assert_eq!(files, (0..40).map(|it| format!("out/{it:02}/ust/metadata")).collect::<Vec<_>>());
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_does_not_hang_a_walk() {
    let scratch = Scratch::new();
    scratch.write("out/trace/metadata", VALID).write("out/loop/stream", "");
    std::os::unix::fs::symlink("..", scratch.path("out/trace/up")).unwrap();
    std::os::unix::fs::symlink("metadata", scratch.path("out/loop/metadata")).unwrap();
    for (command, done) in [("check", "read as"), ("upgrade --in-place", "upgraded")] {
        let run = scratch.run(&format!("{command} out")).exits(2);
        run.says("cannot read out/loop/metadata").says(&format!("out/trace/metadata: {done}"));
    }
}

#[test]
fn goes_on_past_what_it_cannot_read() {
    let scratch = Scratch::new();
    scratch.write("empty/notes", "").write("bad/metadata", WITH_ERROR);
    let run = scratch.run("check absent empty bad").exits(2);
    run.says("cannot read absent").says("no trace in empty").says("error[unknown-alias]");
}

#[test]
fn names_the_cause_of_input_that_is_no_metadata() {
    let utf16: Vec<u8> = VALID.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases: [(&[u8], &str); 6] = [
        (b"", "the metadata is empty"),
        (&VALID.as_bytes()[..50], "cut short inside a string"),
        (&VALID.as_bytes()[..VALID.len() - 2], "cut short"),
        (b"\xc1\x1f\xfc\xc1\x00\x10", "this is a data stream"),
        (b"\x10\x27\0\0\x11\x80\x02\0\x20main\0\0\0\0", "binary data"),
        (&utf16, "UTF-16"),
    ];
    for (content, cause) in cases {
        Scratch::new()
            .write("metadata", content)
            .run("check")
            .exits(1)
            .says(cause)
            .says("1 error,");
    }
}

#[test]
fn the_data_is_checked_though_the_reader_would_refuse_the_metadata() {
    let scratch = Scratch::with_samples();
    scratch.run("upgrade --in-place drifted").exits(0);
    let run = scratch.run("check --data --reader babeltrace-2.0 drifted").exits(1);
    run.says("error[reader-refuses]").says("error[unknown-event-id]");
}

#[test]
fn a_reader_refuses_a_proposal_that_has_no_resolved_classes_too() {
    let scratch = Scratch::new();
    let classes = r#"{"fragment": "trace-class"}, {"fragment": "data-stream-class", "id": 18446744073709551616}"#;
    scratch.write("metadata", format!(r#"["CTF 2", {classes}]"#));
    scratch.run("show metadata").exits(1);
    let found = scratch.run("check --format json --reader babeltrace-2.1").exits(1).json_lines();
    assert_eq!(Vec::from_iter(found.iter().map(|it| &it["code"])), ["reader-refuses"]);
}
