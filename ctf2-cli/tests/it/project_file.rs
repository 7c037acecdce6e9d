//! Reading `ctf2.toml`, and its JSON Schema.

use ctf2::project::{self, Project};
use serde_json::Value;

use crate::support::{Scratch, VALID};

const ENTRY: &str = "[[metadata]]\nfiles = ['trace/metadata']\n";
const EVERY_KEY: &str = "@readers = ['trace-compass']\nallow = ['missing-line-feed']
schema = 'house.json'\nallow-changes = ['uuid-changed']\nupgraded = true\n";

/// The text, in which `@` is a sound entry; the place of the fault; and words of its diagnostic.
const FAULTS_OF_SHAPE: &[(&str, &str, &str)] = &[
    ("", "1:1", "lists no metadata"),
    ("metadata = []", "1:1", "lists no metadata"),
    ("[[metdata]]", "1:3", "did you mean `metadata`?"),
    ("files = ['a']", "1:1", "write a line `[[metadata]]`"),
    ("[metadata]\nfiles = ['a']", "1:1", "double brackets"),
    ("[[metadata]]", "1:1", "no `files`"),
    ("[[metadata]]\nfiles = []", "2:9", "lists no file"),
    ("[[metadata]]\nfiles = 'trace/metadata'", "2:9", "must be a list"),
    ("[[metadata]]\nfiles = ['']", "2:10", "not a file"),
    ("[[metadata]]\nfiles = ['house.json', 'house.json']", "2:24", "already"),
    ("@allow_changes = []", "3:1", "did you mean `allow-changes`?"),
    ("@colour = 1", "3:1", "an entry has `files`, `readers`"),
    ("@upgraded = 'yes'", "3:12", "expected a boolean"),
    ("@readers = ['trace-compas']", "3:12", "did you mean `trace-compass`?"),
    ("@readers = ['perf']", "3:12", "the readers are"),
    ("@allow = ['missing-linefeed']", "3:10", "did you mean `missing-line-feed`?"),
    ("@allow = ['unknown-alias']", "3:10", "only warnings"),
    ("@allow = ['record-separator']", "3:10", "`upgraded = true`"),
    ("@allow = ['uuid-changed']", "3:10", "list it in `allow-changes`"),
    ("@allow-changes = ['uuid-change']", "3:18", "did you mean `uuid-changed`?"),
    ("@allow-changes = ['missing-line-feed']", "3:18", "list it in `allow`"),
];

/// What a schema cannot see.
const OTHER_FAULTS: &[(&str, &str, &str)] = &[
    ("@files = []", "3:1", "duplicate key"),
    ("[[metadata]]\nfiles = ['trace/metdata']", "2:10", "did you mean `metadata`?"),
    ("[[metadata]]\nfiles = ['trace']", "2:10", "did you mean `trace/metadata`?"),
    ("[[metadata]]\nfiles = ['*.tsdl']", "2:10", "patterns"),
    ("[[metadata]]\nfiles = [\"trace\\base\"]", "2:10", "write `/`"),
    ("[[metadata]]\nfiles = [\"trace\\metadata\"]", "2:17", "write `/`"),
    ("@schema = 'absent'", "3:10", "cannot find `absent`"),
    ("@schema = 'trace/metadata'", "3:10", "cannot use this schema"),
];

fn with_project(text: impl AsRef<[u8]>) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("trace/metadata", VALID).write("house.json", "true").write("ctf2.toml", text);
    scratch
}

#[test]
fn a_fault_has_its_place_however_the_file_was_saved() {
    for (text, place, words) in FAULTS_OF_SHAPE.iter().chain(OTHER_FAULTS) {
        let text = text.replace('@', ENTRY);
        for text in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text] {
            let report = Project::find(&with_project(&text).path("trace")).unwrap_err();
            let (shown, start) = (report.to_string(), format!("ctf2.toml:{place}: error["));
            assert!(shown.contains(&start) && shown.contains(words), "{text}\n{shown}");
            assert_eq!(report.errors(), 1, "{shown}");
        }
    }
}

#[test]
fn another_encoding_is_named() {
    with_project(b"\xff\xfe[\0[\0").run("check").exits(1).says("save the file as UTF-8");
}

#[test]
fn an_entry_is_found_by_any_spelling_of_its_file() {
    let scratch = with_project(format!("\u{feff}{}", EVERY_KEY.replace('@', ENTRY)));
    let project = Project::find(&scratch.path("trace/not/yet")).unwrap().unwrap();
    assert_eq!(project.path(), scratch.path("ctf2.toml"));
    let entry = project.entry_of(&scratch.path("trace/../trace/./metadata")).unwrap();
    assert_eq!(entry.files(), [scratch.path("trace/metadata")]);
    assert!(!entry.checker().check(entry.read().unwrap()).has_errors());
    assert!(project.entry_of(&scratch.path("house.json")).is_none());
}

#[test]
fn the_schema_agrees_with_the_reader() {
    let schema: Value = serde_json::from_str(&project::schema()).unwrap();
    let validator = jsonschema::validator_for(&schema).unwrap();
    let verdicts = |text: &str| {
        let text = text.replace('@', ENTRY);
        let is_read = Project::read(with_project(&text).path("ctf2.toml")).is_ok();
        [validator.is_valid(&toml::from_str(&text).unwrap()), is_read]
    };
    for (text, ..) in FAULTS_OF_SHAPE {
        assert_eq!(verdicts(text), [false; 2], "{text}");
    }
    assert_eq!(["@", "@@", EVERY_KEY].map(verdicts), [[true; 2]; 3]);

    // The reader lists its keys when it meets an unknown one.
    let refusal = Project::read(with_project(format!("{ENTRY}x = 1")).path("ctf2.toml"));
    let help = refusal.unwrap_err().diagnostics()[0].help().unwrap().to_owned();
    let mut keys: Vec<_> = help.split('`').skip(1).step_by(2).collect();
    keys.sort_unstable();
    let properties = schema["properties"]["metadata"]["items"]["properties"].as_object().unwrap();
    assert_eq!(Vec::from_iter(properties.keys()), keys);
    for (key, property) in properties {
        if let Some(names) = property.pointer("/items/enum") {
            assert_eq!(verdicts(&format!("@{key} = {names}")), [true; 2], "{key}");
        }
    }
}
