//! What scripts rely on: `promised.txt` lists it, and may only grow.

use std::collections::BTreeSet;

use ctf2::diff::ChangeKind;
use serde_json::{Value, json};

use crate::support::Scratch;

/// Between them, these runs give every key of each JSON output.
const JSON_OUTPUTS: &[(&str, &[&str])] = &[
    (
        "check --format json",
        &[
            "mistakes.tsdl",
            "--data drifted",
            "--data --metadata firmware/rtos.tsdl --append firmware/events.tsdl firmware/noisy.bin",
            "twice.json",
            "stray.tsdl",
        ],
    ),
    (
        "diff --format json",
        &[
            "motor.tsdl motor-next.tsdl",
            "rich other",
            "motor.tsdl blinky --allow id-reused",
            "motor.tsdl blinky",
        ],
    ),
    ("show --format json", &["--event adc blinky", "--event rich rich", "proposal.json"]),
    ("dump --format jsonl", &["blinky", "rich", "--losses session", "--losses drifted"]),
    ("stats --format json", &["session"]),
    ("dump --format json", &["blinky", "rich", "latin"]),
];

/// What lies in these is named by the trace, not by us.
const USER_DATA: &[&str] = &[
    "environment",
    "header",
    "context",
    "packetContext",
    "streamContext",
    "eventContext",
    "payload",
];

/// The values of these are words that programs match on.
const KEYWORDS: &[&str] = &["severity", "impact", "dialect", "format", "cause"];

/// A trace with what the samples lack: every scope, a named origin, and many ranges.
fn rich_metadata(event: &str) -> String {
    let byte =
        json!({"type": "fixed-length-unsigned-integer", "length": 8, "byte-order": "big-endian"});
    let optional = json!({
        "type": "optional", "field-class": byte, "selector-field-location": {"path": ["k"]},
        "selector-field-ranges": Vec::from_iter((1..100).map(|it| [2 * it, 2 * it])),
    });
    let members =
        json!([{"name": "k", "field-class": byte}, {"name": "x", "field-class": optional}]);
    let scope = json!({"type": "structure", "member-classes": members});
    let origin = json!({"namespace": "n", "name": "boot", "uid": "1"});
    let fragments = [
        json!({"type": "preamble", "version": 2}),
        json!({"type": "clock-class", "id": "tick", "frequency": 1, "origin": origin}),
        json!({
            "type": "data-stream-class",
            "packet-context-field-class": scope, "event-record-common-context-field-class": scope,
        }),
        json!({
            "type": "event-record-class", "name": event,
            "specific-context-field-class": scope, "payload-field-class": scope,
        }),
    ];
    fragments.map(|it| format!("\x1e{it}\n")).concat()
}

fn inputs() -> Scratch {
    let scratch = Scratch::with_samples();
    scratch.write("twice.json", "\x1e{\"type\": \"preamble\", \"version\": 2, \"version\": 2}\n");
    scratch.write("stray.tsdl", scratch.read("motor.tsdl") + ";");
    scratch.write("rich/metadata", rich_metadata("rich")).write("rich/stream", [0; 4]);
    scratch
        .write("latin/metadata", [scratch.read("motor.tsdl").as_bytes(), b"/* \xe9 */"].concat());
    scratch.write("other", rich_metadata("other"));
    scratch.run("convert --to proposal blinky -o proposal.json").exits(0);
    scratch
}

fn keys(value: &Value, path: &str, found: &mut BTreeSet<String>) {
    match value {
        Value::Array(elements) => {
            elements.iter().for_each(|it| keys(it, &format!("{path}[]"), found))
        }
        Value::Object(properties) => {
            for (key, value) in properties {
                found.insert(format!("{path}.{key}"));
                if let Some(word) = value.as_str().filter(|_| KEYWORDS.contains(&key.as_str())) {
                    found.insert(format!("{path}.{key} = {word}"));
                }
                if !USER_DATA.contains(&key.as_str()) {
                    keys(value, &format!("{path}.{key}"), found);
                }
            }
        }
        _ => {}
    }
}

fn command_line(scratch: &Scratch) -> BTreeSet<String> {
    let overview = scratch.run("-h").exits(0).stdout;
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = listed.map_while(|line| line.split_whitespace().next());
    let mut found = BTreeSet::new();
    for command in commands.filter(|it| *it != "help") {
        found.insert(format!("command {command}"));
        let mut flags = Vec::new();
        for line in scratch.run(&format!("{command} -h")).exits(0).stdout.lines() {
            let words = line.split([' ', ',']).filter(|word| !word.is_empty());
            let named: Vec<_> =
                words.take_while(|word| word.starts_with('-')).map(str::to_owned).collect();
            flags = if named.is_empty() { flags } else { named };
            let values = line
                .split_once("[possible values: ")
                .map_or("", |(_, it)| it.trim_end_matches(']'));
            let flag = flags.last().map_or("ARGUMENT", String::as_str);
            found.extend(
                values
                    .split_terminator(", ")
                    .map(|value| format!("value {command} {flag} {value}")),
            );
            found.extend(flags.iter().map(|flag| format!("flag {command} {flag}")));
        }
    }
    found
}

fn surface() -> BTreeSet<String> {
    let scratch = inputs();
    let mut found = command_line(&scratch);
    found.extend(ctf2::rules().map(|rule| format!("rule {}", rule.code())));
    found.extend(ChangeKind::ALL.iter().map(|kind| format!("change {}", kind.code)));
    for (command, inputs) in JSON_OUTPUTS {
        for input in *inputs {
            let output = scratch.run(&format!("{command} {input}")).stdout;
            for value in serde_json::Deserializer::from_str(&output).into_iter() {
                keys(&value.unwrap(), &format!("key {command} "), &mut found);
            }
        }
    }
    found
}

#[test]
fn nothing_promised_is_gone_and_nothing_is_unlisted() {
    let promised: BTreeSet<_> = include_str!("promised.txt").lines().map(str::to_owned).collect();
    let surface = surface();
    let lines = |one: &BTreeSet<String>, other| {
        one.difference(other).map(|it| format!("{it}\n")).collect::<String>()
    };
    let (gone, new) = (lines(&promised, &surface), lines(&surface, &promised));
    assert!(gone.is_empty(), "this breaks programs that rely on:\n{gone}");
    assert!(
        new.is_empty(),
        "add these lines to promised.txt, if they are to stay for good:\n{new}"
    );
}

#[test]
fn each_command_keeps_its_exit_statuses() {
    let scratch = inputs();
    let commands = [
        "check",
        "upgrade",
        "upgrade --in-place",
        "convert --to tsdl",
        "show",
        "diff blinky",
        "dump",
        "stats",
    ];
    scratch.write("bad/metadata", scratch.read("mistakes.tsdl"));
    for command in commands {
        for (input, status) in [("blinky", 0), ("bad", 1), ("absent", 2), ("--absent blinky", 2)] {
            scratch.run(&format!("{command} {input}")).exits(status);
        }
    }
    for (input, status) in [("mistakes.tsdl", 1), ("absent", 2), ("beacon.json", 0)] {
        scratch.run(&format!("pack {input} -o packed")).exits(status);
    }
    for command in ["schema", "explain", "completions bash", "man", "help"] {
        scratch.run(command).exits(0);
        scratch.run(&format!("{command} absent")).exits(2);
    }
    for flag in ["-V", "--version", "-h", "--help"] {
        scratch.run(flag).exits(0);
    }
    scratch.run("").exits(2);
}
