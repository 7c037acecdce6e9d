//! No text from a trace or its metadata acts on a terminal, or opens a command in a CI log.

use serde_json::{Value, json};

use crate::support::{Run, Scratch};

const ACTING: &str = "\x1b\r\x7f\u{80}\u{85}\u{9b}\u{9f}\u{61c}\u{200e}\u{200f}\u{2028}\u{2029}\u{202a}\u{202e}\u{2066}\u{2069}";

/// Plain ASCII takes fast paths, so it is tried on its own.
fn texts() -> [String; 3] {
    [
        "::error::x##[error]y##vso[z]".into(),
        format!("::a{ACTING}\n::error::###[b]"),
        "::\u{200f}\u{61c}".into(),
    ]
}

fn metadata(text: &str, length: u64) -> String {
    let integer = |length, extra: Value| {
        let mut class = json!({"type": "fixed-length-unsigned-integer", "length": length, "byte-order": "big-endian"});
        class.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
        class
    };
    let structure = |members: Value| json!({"type": "structure", "member-classes": members});
    let string = |encoding| json!({"type": "null-terminated-string", "encoding": encoding});
    let time = integer(8, json!({"roles": ["default-clock-timestamp"]}));
    let payload = json!([
        {"name": text, "field-class": integer(length, json!({"mappings": {text: [[0, 9]]}}))},
        {"name": "narrow", "field-class": string("utf-8")},
        {"name": "wide", "field-class": string("utf-16le")},
        {"name": "ill-formed", "field-class": string("utf-8")},
    ]);
    let fragments = [
        json!({"type": "preamble", "version": 2, "attributes": {text: {text: text}}}),
        json!({"type": "trace-class", "environment": {"tracer_name": text, text: text}}),
        json!({"type": "clock-class", "id": text, "frequency": 1}),
        json!({"type": "data-stream-class", "name": text, "default-clock-class-id": text,
            "event-record-header-field-class": structure(json!([{"name": "time", "field-class": time}]))}),
        json!({"type": "event-record-class", "name": text, "payload-field-class": structure(payload)}),
    ];
    fragments.map(|it| format!("\x1e{it}\n")).concat()
}

/// The traces `good` and `cut`, with `text` in every name and value; and the metadata `changed`
/// and `faulty`.
fn traces(text: &str) -> Scratch {
    let wide = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let record = [&[1, 1], text.as_bytes(), &[0], &wide, &[0, 0], b"\xff##[\0"].concat();
    let scratch = Scratch::new();
    scratch.write("good/metadata", metadata(text, 8)).write(format!("good/{text}"), &record);
    scratch.write("cut/metadata", metadata(text, 8)).write(format!("cut/{text}"), &record[..4]);
    scratch.write("changed", metadata(text, 16)).write("faulty", metadata(text, 0));
    scratch
}

#[track_caller]
fn inert(run: Run, arguments: &str) -> Run {
    for line in run.stdout.split('\n').chain(run.stderr.split('\n')) {
        let is_ours = arguments.contains("github") && line.starts_with("::error file=");
        let opens = line.trim_start().starts_with("::") && !is_ours;
        let acts = line.contains(|c| ACTING.contains(c));
        assert!(
            !opens && !acts && !line.contains("##[") && !line.contains("##vso["),
            "{arguments}: {line:?}"
        );
    }
    run
}

fn assert_inert(commands: &[&str], status: i32) {
    for text in texts() {
        let scratch = traces(&text);
        for arguments in commands {
            inert(scratch.run(arguments).exits(status), arguments);
        }
    }
}

#[test]
fn diagnostics_and_changes_are_inert() {
    for format in ["human", "short", "json", "github", "sarif"] {
        let commands = ["check --data cut", "check faulty", "diff good changed"];
        let commands = commands.map(|it| format!("{it} --format {format}"));
        assert_inert(&commands.each_ref().map(|it| &**it), 1);
    }
}

#[test]
fn layouts_and_figures_are_inert() {
    assert_inert(&["show good", "show good --event 0", "show good --format html", "stats good"], 0);
}

#[test]
fn a_text_dump_is_inert() {
    assert_inert(&["dump good"], 0);
    assert_inert(&["dump good cut --resync"], 1);
    // With no clock, a line opens with the name of the file.
    let scratch = Scratch::new();
    let metadata = "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };
        event { name = e; fields := struct { string s; }; };";
    scratch.write("t/metadata", metadata).write("t/::error::x", "\0").write("t/ ::error::y", "\0");
    inert(scratch.run("dump t").exits(0), "dump t");
}

#[test]
fn json_is_inert_and_keeps_its_values() {
    for text in texts() {
        let scratch = traces(&text);
        for (arguments, pointer) in [
            ("show good --format json", "/streams/0/events/0/name"),
            ("stats good --format json", "/events/0/name"),
            ("dump good --format jsonl", "/payload/narrow"),
            ("dump good --format jsonl", "/payload/wide"),
            ("dump good --format jsonl", "/file"),
            ("dump good --format json", "/streams/0/packets/0/events/0/name"),
        ] {
            let output = inert(scratch.run(arguments).exits(0), arguments).stdout;
            let value: Value = serde_json::from_str(&output).unwrap();
            assert_eq!(value.pointer(pointer), Some(&json!(text)), "{arguments}");
        }
        let timeline = inert(scratch.run("dump good --format trace-event").exits(0), "timeline");
        let timeline: Value = serde_json::from_str(&timeline.stdout).unwrap();
        assert!(timeline["traceEvents"].as_array().unwrap().iter().any(|it| it["name"] == text));
    }
}

#[test]
fn converted_metadata_is_inert_and_keeps_its_names() {
    let source = |name: &str| {
        let fragments = [
            json!({"type": "preamble", "version": 2}),
            json!({"type": "data-stream-class"}),
            json!({"type": "event-record-class", "name": name}),
        ];
        fragments.map(|it| format!("\x1e{it}\n")).concat()
    };
    let [_, name, _] = &texts();
    for dialect in ["ctf2", "proposal", "tsdl"] {
        let (scratch, arguments) = (Scratch::new(), format!("convert --to {dialect} -"));
        let text =
            inert(scratch.run_with_input(&arguments, &source(name)).exits(0), dialect).stdout;
        let shown = scratch.run_with_input("show - --format json", &text).exits(0).json_lines();
        assert_eq!(shown[0]["streams"][0]["events"][0]["name"], *name);
    }
}

#[test]
fn a_patch_is_exact_in_a_file_and_inert_in_a_pipe() {
    let scratch = Scratch::new();
    let with = |comment: &str| {
        let text = format!(
            "/* CTF 1.8 */ /*\n{comment} */\n\ttrace {{ major = 1; minor = 8; byte_order = le }};\r\n"
        );
        scratch.write("metadata", text)
    };
    let usual = with("é").run("check --diff metadata").exits(1).stdout;
    assert!(usual.contains("\n+\ttrace") && usual.ends_with("le; };\r\n"), "{usual}");
    for comment in ["::error::x", "##[error]", "\u{202e}", "a\r::error::x"] {
        inert(with(comment).run("check --diff metadata"), comment).says("redirect it to a file");
        scratch.run_in_shell("true", "check --diff metadata >patch").exits(1);
        assert_eq!(scratch.read("patch"), usual.replace('é', comment));
    }
}
