//! What scripts rely on: `promised.txt` lists it, and may only grow.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::support::{Scratch, repository};

/// Between them, these runs on the samples give the keys of each JSON output.
const JSON_OUTPUTS: &[(&str, &[&str])] = &[
    ("check --format json", &["mistakes.tsdl", "--data drifted", "twice.json"]),
    ("diff --format json", &["motor.tsdl motor-next.tsdl"]),
    ("show --format json", &["--event adc blinky"]),
    ("dump --format jsonl", &["blinky"]),
    ("dump --format json", &["blinky"]),
];

/// What lies in these is named by the trace, not by us.
const USER_DATA: &[&str] = &["environment", "header", "context", "payload"];

fn keys(value: &Value, path: &str, found: &mut BTreeSet<String>) {
    match value {
        Value::Array(elements) => {
            elements.iter().for_each(|it| keys(it, &format!("{path}[]"), found))
        }
        Value::Object(properties) => {
            for (key, value) in properties {
                found.insert(format!("{path}.{key}"));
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
    let mut found = BTreeSet::new();
    for command in
        listed.map_while(|line| line.split_whitespace().next()).filter(|it| *it != "help")
    {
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
    let scratch = Scratch::with_samples();
    scratch.write("twice.json", "\x1e{\"type\": \"preamble\", \"version\": 2, \"version\": 2}\n");
    let mut found = command_line(&scratch);
    found.extend(ctf2::rules().map(|rule| format!("rule {}", rule.code())));

    let guide = fs::read_to_string(repository().join("docs/diff.md")).unwrap();
    let rows = guide.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` | "));
    let is_impact =
        |rest: &str| ctf2::diff::Impact::ALL.iter().any(|it| rest.starts_with(&format!("{it} |")));
    found
        .extend(rows.filter(|(_, rest)| is_impact(rest)).map(|(code, _)| format!("change {code}")));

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
