//! Each command holds to each limit that applies to it. The libraries test the costly ones at the
//! limit itself.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};

use ctf2::model::limits::*;
use serde_json::{Value, json};

use crate::editor::Editor;
use crate::support::{Run, Scratch};

/// The commands that read the trace in the folder `t`, but for its data.
const ON_METADATA: [&str; 11] = [
    "check t",
    "check --fix t/metadata",
    "upgrade t",
    "convert --to proposal t",
    "convert --to tsdl t",
    "show --event 0 t",
    "show --format json t",
    "show --format html t",
    "diff t t",
    "generate --lang c -o c t",
    "generate --lang rust -o rust t",
];

const ON_DATA: [&str; 9] = [
    "check --data t",
    "dump t",
    "dump --resync t",
    "dump --format json t",
    "dump --format jsonl t",
    "dump --format trace-event t",
    "stats t",
    "extract -o extracted t",
    "extract --blank m -o blanked t",
];

const BYTE: &str = r#"{"type":"fixed-length-unsigned-integer","length":8,"alignment":8,"byte-order":"little-endian"}"#;

fn structure(members: &[(&str, &str)]) -> String {
    let members =
        members.iter().map(|(name, class)| format!(r#"{{"name":"{name}","field-class":{class}}}"#));
    format!(r#"{{"type":"structure","member-classes":[{}]}}"#, Vec::from_iter(members).join(","))
}

/// Metadata with `aliases`, and one event record class whose payload is `payload`.
fn metadata(aliases: &[String], payload: &str) -> String {
    let alias = |(index, class)| {
        format!(r#"{{"type":"field-class-alias","name":"t{index}","field-class":{class}}}"#)
    };
    let timestamp = BYTE.replace('}', r#","roles":["default-clock-timestamp"]}"#);
    let header = structure(&[("timestamp", &timestamp)]);
    let start = [
        r#"{"type":"preamble","version":2}"#.to_owned(),
        r#"{"type":"clock-class","id":"c","frequency":1000}"#.to_owned(),
        format!(
            r#"{{"type":"data-stream-class","default-clock-class-id":"c","event-record-header-field-class":{header}}}"#
        ),
    ];
    let event =
        format!(r#"{{"type":"event-record-class","name":"e","payload-field-class":{payload}}}"#);
    let fragments = start.into_iter().chain(aliases.iter().enumerate().map(alias)).chain([event]);
    fragments.map(|it| format!("\x1e{it}\n")).collect()
}

/// The trace `t`, with one record.
fn trace(metadata: &str, payload: &[u8]) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("t/metadata", metadata).write("t/stream", [&[0], payload].concat());
    scratch
}

#[track_caller]
fn assert_outcome(run: Run, command: &str, refusal: Option<&str>) {
    assert_eq!(run.status, Some(refusal.is_some().into()), "{command}: {}", run.stderr);
    assert!(run.stderr.contains(refusal.unwrap_or_default()), "{command}: {}", run.stderr);
}

/// Runs every command on `metadata`, whose payload is one byte.
fn run_all(metadata: &str, refusal: Option<&str>) {
    let scratch = trace(metadata, &[7]);
    for command in ON_METADATA.iter().chain(&ON_DATA) {
        assert_outcome(scratch.run(command), command, refusal);
    }
    scratch.write("t.json", json!({"metadata": metadata, "packets": []}).to_string());
    assert_outcome(scratch.run("pack t.json -o packed"), "pack", refusal);

    let mut editor = Editor::start();
    editor.open("untitled:t", "ctf2", metadata);
    let found = Value::from(editor.diagnostics("untitled:t")).to_string();
    assert_eq!(found.contains(refusal.unwrap_or("limit-exceeded")), refusal.is_some(), "{found}");
}

#[test]
fn field_class_depth() {
    let nested =
        |depth| metadata(&[], &(1..depth).fold(BYTE.to_owned(), |it, _| structure(&[("m", &it)])));
    run_all(&nested(MAX_FIELD_CLASS_DEPTH), None);
    run_all(&nested(MAX_FIELD_CLASS_DEPTH + 1), Some("MAX_FIELD_CLASS_DEPTH"));
}

#[test]
fn json_depth() {
    // The fragment and its attributes are two levels.
    let nested = |depth: usize| {
        let [opening, closing] = ["[", "]"].map(|it| it.repeat(depth - 2));
        let attributes = format!(r#""version":2,"attributes":{{"a":{opening}{closing}}}"#);
        metadata(&[], &structure(&[("m", BYTE)])).replace(r#""version":2"#, &attributes)
    };
    let scratch = trace(&nested(MAX_JSON_DEPTH), &[7]);
    for command in ON_METADATA.iter().chain(&ON_DATA) {
        // The proposal has its fragments in an array, which is one level more.
        let refusal = command.contains("proposal").then_some("MAX_JSON_DEPTH");
        assert_outcome(scratch.run(command), command, refusal);
    }
    run_all(&nested(MAX_JSON_DEPTH + 1), Some("MAX_JSON_DEPTH"));
}

#[test]
fn alias_expansion() {
    // The alias `tN` stands for 2^(N + 1) - 1 classes, and a use adds all but one of them.
    let levels = MAX_ALIAS_EXPANSION.ilog2();
    let pair =
        |level| structure(&[("a", &format!("\"t{level}\"")), ("b", &format!("\"t{level}\""))]);
    let mut aliases = Vec::from_iter([BYTE.to_owned()].into_iter().chain((0..levels).map(pair)));
    aliases.push(structure(&[("a", BYTE)]));
    let adding = |mut left: usize| {
        let sizes = (1..=levels).rev().map(|level| (level, (2 << level) - 2));
        let mut uses = Vec::new();
        for (level, added) in sizes.chain([(levels + 1, 1)]) {
            uses.extend(std::iter::repeat_n(level, left / added));
            left %= added;
        }
        let uses =
            uses.iter().enumerate().map(|(at, level)| (format!("m{at}"), format!("\"t{level}\"")));
        let uses = Vec::from_iter(uses);
        metadata(&aliases, &structure(&Vec::from_iter(uses.iter().map(|it| (&*it.0, &*it.1)))))
    };
    let scratch = trace(&adding(MAX_ALIAS_EXPANSION), &[]);
    for command in ["check t", "upgrade t", "convert --to tsdl t"] {
        assert_outcome(scratch.run(command), command, None);
    }
    let refusal = "aliases expand to too many fields: the limit MAX_ALIAS_EXPANSION";
    run_all(&adding(MAX_ALIAS_EXPANSION + 1), Some(refusal));
}

#[test]
fn repeated_names() {
    let blob = |target: &str| {
        format!(
            r#"{{"type":"dynamic-length-blob","length-field-location":{{"path":["{target}"]}}}}"#
        )
    };
    let variant = |mut option: Value| {
        (option["selector-field-ranges"], option["field-class"]) = (json!([[0, 255]]), json!("t0"));
        json!({"type": "variant", "selector-field-location": {"path": ["n"]}, "options": [option]})
            .to_string()
    };
    // The payload has 2^12 uses of `class`, so a name of 2^18 bytes in that reaches the limit.
    let uses_of = |class: String| {
        let pair = |level| {
            let inner = format!("\"t{level}\"");
            structure(&[("a", &inner), ("b", &inner)])
        };
        let aliases = [BYTE.to_owned(), class].into_iter().chain((1..=12).map(pair));
        metadata(&Vec::from_iter(aliases), "\"t13\"")
    };
    let long = &"x".repeat(MAX_REPEATED_NAME_BYTES >> 12);
    let labelled = BYTE.replace('}', &format!(r#","mappings":{{"{long}":[[0,255]]}}}}"#));
    let media_type = format!(r#"{{"media-type":"text/{long}","#);
    for class in [
        structure(&[("n", BYTE), (long, &blob("n"))]),
        structure(&[(long, BYTE), ("m", &blob(long))]),
        structure(&[("n", BYTE), ("m", &variant(json!({"name": long})))]),
        structure(&[("n", &labelled), ("m", &variant(json!({})))]),
        structure(&[("n", BYTE), ("m", &blob("n").replacen('{', &media_type, 1))]),
    ] {
        let scratch = trace(&uses_of(class), &[]);
        scratch.run("check t").exits(0);
        let expanding =
            ON_METADATA.iter().filter(|it| it.contains("--to") || it.contains("--lang"));
        for command in expanding.chain(&["check --reader babeltrace-2.1 t"]) {
            assert_outcome(scratch.run(command), command, Some("MAX_REPEATED_NAME_BYTES"));
        }
    }
    let below = trace(&uses_of(structure(&[("n", BYTE), (&long[100..], &blob("n"))])), &[]);
    below.run("check --reader trace-compass t").exits(0);

    let aliased = uses_of(structure(&[("n", "\"t0\""), ("m", &blob("n"))])).replace("t0", long);
    let (scratch, command) = (trace(&aliased, &[]), "convert --to proposal t");
    assert_outcome(scratch.run(command), command, Some("MAX_REPEATED_NAME_BYTES"));

    // This name is written once, but is part of every path.
    let outer = uses_of(structure(&[("m", BYTE)]));
    let outer = outer.replace(r#":"t13"}"#, &format!(":{}}}", structure(&[(long, "\"t13\"")])));
    let (scratch, command) = (trace(&outer, &[]), "generate --lang c -o c t");
    assert_outcome(scratch.run(command), command, Some("MAX_REPEATED_NAME_BYTES"));

    // Every command holds to the wider limit on expansion.
    let with_name_of = |weight: usize| {
        uses_of(structure(&[("n", BYTE), (&"x".repeat(weight * (16 << 10)), &blob("n"))]))
    };
    let most = MAX_ALIAS_EXPANSION >> 12;
    trace(&with_name_of(most - 4), &[]).run("check t").exits(0);
    run_all(&with_name_of(most), Some("repeated too often: the limit MAX_ALIAS_EXPANSION"));
}

#[test]
fn metadata_bytes() {
    let scratch = trace("", &[]);
    let file = File::create(scratch.path("t/metadata")).unwrap();
    file.set_len(MAX_METADATA_BYTES as u64 + 1).unwrap();
    scratch.write("t/t.json", r#"{"metadata": "external:metadata", "packets": []}"#);
    for command in ON_METADATA.iter().chain(&ON_DATA).chain(&["pack t/t.json -o packed"]) {
        assert_outcome(scratch.run(command), command, Some("MAX_METADATA_BYTES"));
    }
}

#[test]
fn empty_fields() {
    for (more, refusal) in [(0, None), (1, Some("MAX_EMPTY_FIELDS"))] {
        let array = json!({"type": "static-length-array", "length": MAX_EMPTY_FIELDS + more,
            "element-field-class": {"type": "structure"}});
        let scratch = trace(&metadata(&[], &structure(&[("m", &array.to_string())])), &[]);
        for command in ON_DATA {
            assert_outcome(scratch.run(command), command, refusal);
        }
    }
}

#[test]
fn record_bytes() {
    // The timestamp is one byte more.
    let text = json!({"type": "static-length-string", "length": MAX_RECORD_BYTES});
    let metadata = metadata(&[], &structure(&[("m", &text.to_string())]));
    let scratch = trace(&metadata, &[]);
    // The last byte is no zero, which spares the reader a search for where the zeros begin.
    let mut file = File::create(scratch.path("t/stream")).unwrap();
    file.seek(SeekFrom::Start(MAX_RECORD_BYTES as u64)).unwrap();
    file.write_all(b"a").unwrap();
    let events = json!([{"cycles": 0, "payload": {"m": ""}}]);
    scratch.write(
        "t.json",
        json!({"metadata": metadata, "packets": [{"events": events}]}).to_string(),
    );
    // To `--resync`, a record that is too long is damage like any other.
    let commands = ON_DATA.iter().filter(|it| !it.contains("--resync"));
    for command in commands.chain(&["pack t.json -o packed"]) {
        assert_outcome(scratch.run(command), command, Some("MAX_RECORD_BYTES"));
    }
}
