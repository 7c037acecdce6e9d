//! What an upgrade changes for the sake of readers, and that nothing else sees it.

use ctf2::{Checker, Dialect, Input, Reader, Spacing};
use serde_json::{Value, json};

const START: &str = "/* CTF 1.8 */
typealias integer { size = 8; } := u8;
trace { major = 1; minor = 8; byte_order = le; packet.header := struct { u8 stream_id; }; };
";

fn convert(text: &str, to: Dialect) -> String {
    Checker::new().convert(Input::new("metadata", text), to, Spacing::Pretty).unwrap().text
}

/// The upgrade of `text`, which must be final, equal in meaning, and fit for Babeltrace 2.1.
fn upgrade(text: &str) -> String {
    let upgraded = convert(text, Dialect::Ctf2);
    assert_eq!(convert(&upgraded, Dialect::Ctf2), upgraded);
    let [old, new] =
        [text, &upgraded].map(|it| Checker::new().load(Input::new("metadata", it)).unwrap());
    let changes = ctf2::diff::Diff::new(&old.trace_class, &new.trace_class);
    assert!(changes.changes().is_empty(), "{changes:?}");
    let report =
        Checker::new().reader(Reader::Babeltrace2_1).check(Input::new("metadata", &*upgraded));
    assert!(!report.has_errors(), "{report}");
    for to in [Dialect::Tsdl, Dialect::Proposal] {
        let back = convert(&upgraded, to);
        assert!(!back.contains("/readers") && !back.contains("no_beginning_time_"), "{back}");
    }
    upgraded
}

fn fragments(text: &str, kind: &str) -> Vec<Value> {
    let all = text.split('\x1e').skip(1).map(|it| serde_json::from_str::<Value>(it).unwrap());
    all.filter(|it| it["type"] == kind).collect()
}

fn member_names(structure: &Value) -> Vec<&str> {
    let members = structure["member-classes"].as_array().unwrap();
    members.iter().map(|it| it["name"].as_str().unwrap()).collect()
}

#[test]
fn a_clock_gets_a_beginning_time_of_no_bits() {
    let contexts: [(_, &[_]); 4] = [
        ("", &["no_beginning_time"]),
        ("packet.context := struct { };", &["no_beginning_time"]),
        (
            "packet.context := struct { u8 no_beginning_time; };",
            &["no_beginning_time", "no_beginning_time_"],
        ),
        ("packet.context := struct { u8 timestamp_begin; };", &["timestamp_begin"]),
    ];
    for (context, names) in contexts {
        let tsdl =
            format!("{START} stream {{ {context} event.header := struct {{ u8 timestamp; }}; }};");
        let upgraded = upgrade(&tsdl);
        let stream = &fragments(&upgraded, "data-stream-class")[0];
        assert_eq!(member_names(&stream["packet-context-field-class"]), names);
        assert_eq!(convert(&upgraded, Dialect::Tsdl), convert(&tsdl, Dialect::Tsdl));
    }
}

#[test]
fn a_context_that_streams_share_changes_only_where_it_must() {
    let upgraded = upgrade(&format!(
        "{START} struct context {{ u8 cpu; }};
        stream {{ id = 0; packet.context := struct context; event.header := struct {{ u8 timestamp; }}; }};
        stream {{ id = 1; packet.context := struct context; event.header := struct {{ u8 id; }}; }};"
    ));
    let streams = fragments(&upgraded, "data-stream-class");
    assert_eq!(
        member_names(&streams[0]["packet-context-field-class"]),
        ["cpu", "no_beginning_time"]
    );
    assert!(streams[1]["packet-context-field-class"].is_string());
}

#[test]
fn the_added_member_is_shown_once_it_is_edited_to_take_bits() {
    let upgraded =
        upgrade(&format!("{START} stream {{ event.header := struct {{ u8 timestamp; }}; }};"));
    let context = |text: &str| {
        let trace = Checker::new().load(Input::new("metadata", text)).unwrap().trace_class;
        trace.data_stream_classes[0].packet_context.as_ref().map(|it| it.members().len())
    };
    assert_eq!(context(&upgraded), None);
    assert_eq!(context(&upgraded.replace("\"length\": 0", "\"length\": 1")), Some(1));
}

#[test]
fn an_offset_has_both_keys() {
    for (offset, written) in [("offset_s = 5", [5, 0]), ("offset = 7", [0, 7])] {
        let upgraded = upgrade(&format!("{START} clock {{ name = c; freq = 10; {offset}; }};"));
        let [seconds, cycles] = written;
        let expected = json!({"seconds": seconds, "cycles": cycles});
        assert_eq!(fragments(&upgraded, "clock-class")[0]["offset-from-origin"], expected);
    }
}

#[test]
fn an_empty_header_hands_its_alignment_to_the_next_scope() {
    let cases = [
        ("", "data-stream-class", "event-record-class", "payload-field-class"),
        (
            "event.context := struct { u8 cpu; };",
            "data-stream-class",
            "data-stream-class",
            "event-record-common-context-field-class",
        ),
    ];
    for (context, stream, kind, scope) in cases {
        let upgraded = upgrade(&format!(
            "{START} stream {{ event.header := struct {{ }} align(32); {context} }};
            event {{ name = e; fields := struct {{ u8 a; }}; }};"
        ));
        assert!(fragments(&upgraded, stream)[0].get("event-record-header-field-class").is_none());
        assert_eq!(fragments(&upgraded, kind)[0][scope]["minimum-alignment"], 32);
    }
}

#[test]
fn each_of_several_streams_spells_out_its_id_wherever_it_comes() {
    let stream = |id, scope| format!("stream {{ id = {id}; {scope} }};");
    let event = "event { name = e; stream_id = 0; fields := struct { u8 a; }; };";
    let [first, second, third] = [
        stream(0, "event.header := struct { u8 id; };"),
        stream(1, "packet.context := struct { u8 cpu; };"),
        stream(2, ""),
    ];
    assert!(!upgrade(&format!("{START}{first}{event}")).contains("id:"));
    let upgraded = upgrade(&format!("{START}{first}{second}{third}{event}"));
    // As LTTng writes CTF 2, an event record class comes before the later data stream classes.
    let mut records: Vec<_> =
        upgraded.split('\x1e').skip(1).map(|it| format!("\x1e{it}")).collect();
    let count = records.len();
    records[count - 3..].rotate_right(1);
    let interleaved = upgrade(&records.concat().replace("stream id:", "none"));
    for text in [upgraded, interleaved] {
        for (id, stream) in fragments(&text, "data-stream-class").iter().enumerate() {
            assert!(stream.to_string().contains(&format!("stream id: {id}")), "{stream}");
        }
    }
}

#[test]
fn copies_of_a_shared_scope_are_limited() {
    let upgrade = |streams: usize| {
        let header = json!({"type": "structure", "attributes": {"a": "x".repeat(1 << 20)},
            "member-classes": [{"name": "n", "field-class": {"type": "null-terminated-string"}}]});
        let mut text = format!(
            "\x1e{}\n\x1e{}\n",
            json!({"type": "preamble", "version": 2}),
            json!({"type": "field-class-alias", "name": "h", "field-class": header})
        );
        for id in 0..streams {
            let stream = json!({"type": "data-stream-class", "id": id, "event-record-header-field-class": "h"});
            text += &format!("\x1e{stream}\n");
        }
        Checker::new().convert(Input::new("metadata", text), Dialect::Ctf2, Spacing::Compact)
    };
    upgrade(2).unwrap();
    assert!(upgrade(3000).unwrap_err().to_string().contains("MAX_ALIAS_EXPANSION"));
}
