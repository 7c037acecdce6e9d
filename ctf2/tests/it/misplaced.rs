//! A property one level off is told where to move, and a forgotten role is named.

use ctf2::{Checker, Input, Report};
use serde_json::{Value, json};

fn check(fragments: &Value) -> Report {
    let all = fragments.as_array().unwrap();
    let text = match all[0].is_string() {
        true => fragments.to_string(),
        false => all.iter().map(|it| format!("\x1e{it}\n")).collect(),
    };
    Checker::new().check(Input::new("metadata", text))
}

fn unsigned(length: u8) -> Value {
    json!({"type": "fixed-length-unsigned-integer", "length": length, "byte-order": "big-endian"})
}

fn with_role(role: &str) -> Value {
    let mut class = unsigned(16);
    class["roles"] = json!([role]);
    class
}

fn structure(members: &[(&str, Value)]) -> Value {
    let members = members.iter().map(|(name, class)| json!({"name": name, "field-class": class}));
    json!({"type": "structure", "member-classes": Vec::from_iter(members)})
}

fn moved(sound: &Value, key: &str, from: &str, to: &str) -> Report {
    assert!(check(sound).diagnostics().is_empty(), "{}", check(sound));
    let mut edited = sound.clone();
    let value = edited.pointer_mut(from).unwrap().as_object_mut().unwrap().remove(key).unwrap();
    edited.pointer_mut(to).unwrap()[key] = value;
    check(&edited)
}

#[test]
fn in_ctf2_it_is_one_error() {
    let location = json!({"origin": "event-record-header", "path": ["id"]});
    let option = json!({"selector-field-ranges": [[0, 9]], "field-class": unsigned(8)});
    let variant =
        json!({"type": "variant", "selector-field-location": location, "options": [option]});
    let sound = json!([
        {"type": "preamble", "version": 2},
        {"type": "clock-class", "id": "c", "frequency": 9, "offset-from-origin": {"seconds": 1}},
        {"type": "data-stream-class", "event-record-header-field-class": structure(&[("id", with_role("event-record-class-id"))])},
        {"type": "event-record-class"},
        {"type": "event-record-class", "id": 1, "payload-field-class": structure(&[("v", variant)])},
    ]);
    let member = "/2/event-record-header-field-class/member-classes/0";
    let class = &*format!("{member}/field-class");
    let variant = "/4/payload-field-class/member-classes/0/field-class";
    let location = &*format!("{variant}/selector-field-location");
    let cases = [
        ("roles", class, member, "down, into `field-class`"),
        ("length", class, member, "down, into `field-class`"),
        ("type", class, member, "down, into `field-class`"),
        ("field-class", member, "/2/event-record-header-field-class", "into the member"),
        ("name", member, class, "up, into the member"),
        ("seconds", "/1/offset-from-origin", "/1", "down, into `offset-from-origin`"),
        ("frequency", "/1", "/1/offset-from-origin", "up, into the clock class"),
        ("id", "/4", "/4/payload-field-class", "up, into the event record class"),
        ("member-classes", "/4/payload-field-class", "/4", "down, into `payload-field-class`"),
        ("origin", location, variant, "down, into `selector-field-location`"),
        ("path", location, variant, "down, into `selector-field-location`"),
        ("selector-field-ranges", &format!("{variant}/options/0"), variant, "into the option"),
    ];
    for (key, from, to, advice) in cases {
        let report = moved(&sound, key, from, to);
        let [only] = report.diagnostics() else { panic!("{key}: {report}") };
        assert!(only.help().unwrap().contains(advice), "{report}");
    }
}

#[test]
fn it_is_not_sent_to_a_class_that_cannot_take_it() {
    let help = |class: Value| {
        let mut context =
            structure(&[("a", json!({"type": "null-terminated-string"})), ("b", class)]);
        context["member-classes"][1]["roles"] = json!(["packet-total-length"]);
        let report = check(&json!([
            {"type": "preamble", "version": 2},
            {"type": "field-class-alias", "name": "u8", "field-class": unsigned(8)},
            {"type": "data-stream-class", "packet-context-field-class": context},
        ]));
        report.diagnostics()[0].help().unwrap().to_owned()
    };
    assert!(help(json!({"type": "null-terminated-string"})).starts_with("only an unsigned"));
    assert!(help(unsigned(8)).ends_with("into `field-class`"));
    assert!(help(json!("u8")).ends_with("in place of the alias `u8`"));
}

#[test]
fn in_the_proposal_the_warning_says_it() {
    let field =
        json!({"name": "a", "field-type": {"field-type": "int", "size": 8, "signed": true}});
    let sound = json!([
        "CTF 2",
        {"fragment": "trace-class", "default-byte-order": "le"},
        {"fragment": "data-stream-class"},
        {"fragment": "event-record-class", "id": 0, "payload-field-type": {"field-type": "struct", "fields": [field]}},
    ]);
    let field = "/3/payload-field-type/fields/0";
    let cases = [
        ("signed", &*format!("{field}/field-type"), field, "down, into `field-type`"),
        ("id", "/3", "/3/payload-field-type", "up, into the event record class"),
    ];
    for (key, from, to, advice) in cases {
        let report = moved(&sound, key, from, to);
        let [only] = report.diagnostics() else { panic!("{key}: {report}") };
        assert!(only.help().unwrap().contains(advice), "{report}");
    }
}

#[test]
fn a_role_is_named_only_where_it_is_legal_and_vacant() {
    let signed = json!({"type": "variable-length-signed-integer"});
    let (context, header) = ("packet-context-field-class", "event-record-header-field-class");
    let cases = [
        (context, vec![("packet_size", unsigned(32))], false, Some("packet-total-length")),
        (context, vec![("timestamp_begin", unsigned(64))], true, Some("default-clock-timestamp")),
        (header, vec![("id", unsigned(8))], false, Some("event-record-class-id")),
        (context, vec![("timestamp_begin", unsigned(64))], false, None),
        (context, vec![("packet_size", signed)], false, None),
        (context, vec![("id", unsigned(8))], false, None),
        (context, vec![("inner", structure(&[("packet_size", unsigned(8))]))], false, None),
        (
            context,
            vec![("packet_size", unsigned(8)), ("n", with_role("packet-total-length"))],
            false,
            None,
        ),
    ];
    for (scope, members, has_clock, role) in cases {
        let mut stream = json!({"type": "data-stream-class", scope: structure(&members)});
        if has_clock {
            stream["default-clock-class-id"] = "c".into();
        }
        let clock = json!({"type": "clock-class", "id": "c", "frequency": 1});
        let report = check(&json!([{"type": "preamble", "version": 2}, clock, stream]));
        assert_eq!((report.errors(), report.warnings()), (0, role.iter().len()), "{report}");
        assert!(role.is_none_or(|it| report.to_string().contains(it)), "{report}");
    }
}
