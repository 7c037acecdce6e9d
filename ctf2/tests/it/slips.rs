//! One slip of the keyboard in ratified CTF 2 gives one error.

use ctf2::{Checker, Dialect, Input, Report, Spacing};

const SOUND: &str = r#"␞{"type": "preamble", "version": 2}
␞{"type": "field-class-alias", "name": "count", "field-class": {"type": "variable-length-unsigned-integer"}}
␞{"type": "data-stream-class"}
␞{
  "type": "event-record-class",
  "payload-field-class": {"type":"structure","member-classes":[
    {"name": "box", "field-class": {"type": "structure", "member-classes": [{"name": "size", "field-class": "count"}]}},
    {
      "name": "text",
      "field-class": {"type": "dynamic-length-string", "length-field-location": {"path": ["box", "size"]}}
    }
  ]}
}
"#;

fn check(text: &str) -> Report {
    Checker::new().check(Input::new("metadata", text.replace('␞', "\x1e")))
}

#[test]
fn a_wrong_mark_is_reported_once_on_its_line() {
    for (mark, slip) in [("\"", ""), ("\"", "\"\""), (",", ";"), (":", "=")] {
        for (at, _) in SOUND.match_indices(mark) {
            let report = check(&[&SOUND[..at], slip, &SOUND[at + 1..]].concat());
            let lines: Vec<_> = report.diagnostics().iter().map(|it| it.place().line()).collect();
            assert_eq!(lines, [Some(SOUND[..=at].lines().count())], "{at}: {report}");
        }
    }
}

#[test]
fn an_unclosed_string_hides_nothing_else_in_its_fragment() {
    let report = check(&SOUND.replace(r#""text","#, r#""text,"#).replace("path", "paht"));
    let codes: Vec<_> = report.diagnostics().iter().map(|it| it.code()).collect();
    assert_eq!(codes, ["json-syntax", "unknown-property"], "{report}");
}

#[test]
fn help_leads_to_the_fix() {
    let cases = [
        (r#""count"}]"#, r#"{"type": "count"}}]"#, "it is an alias"),
        (r#""field-class": "count""#, r#""type": "static-length-blob", "length": 1"#, "put `type`"),
        (r#""box", "size""#, r#""box.size""#, "no dots"),
        (r#"["box","#, r#"["event-record-payload", "box","#, r#""origin""#),
    ];
    for (sound, slip, help) in cases {
        let report = check(&SOUND.replace(sound, slip));
        let [only] = report.diagnostics() else { panic!("{report}") };
        assert!(only.help().is_some_and(|it| it.contains(help)), "{report}");
    }
}

#[test]
fn pictures_of_separators_are_repaired() {
    let upgrade = |separator: &str| {
        let input = Input::new("metadata", SOUND.replace('␞', separator));
        Checker::new().convert(input, Dialect::Ctf2, Spacing::Compact).unwrap()
    };
    for picture in ["␞", "^^", "\\x1e"] {
        let repaired = upgrade(picture);
        let codes: Vec<_> = repaired.report.diagnostics().iter().map(|it| it.code()).collect();
        assert_eq!(codes, ["record-separator"]);
        assert_eq!(repaired.text, upgrade("\x1e").text);
    }
}
