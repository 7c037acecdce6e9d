//! Edits that the author of a tracer might make to its TSDL.

use ctf2::diff::Diff;
use ctf2::{Checker, Dialect, Input, Spacing};

use super::verdict;

const PUMP: &str = r#"/* CTF 1.8 */
typealias integer { size = 8; } := u8;
typealias integer { size = 16; } := u16;
typealias integer { size = 32; } := u32;
typealias integer { size = 16; signed = true; } := celsius;
trace {
    major = 1; minor = 8; byte_order = le;
    uuid = "2a6422d0-6cee-11e0-8c08-cb07d7b3a564";
    packet.header := struct { u32 magic; u8 uuid[16]; u8 stream_id; };
};
env { board = "rev-a"; };
clock { name = tick; freq = 1000; offset_s = 5; description = "SysTick"; };
stream {
    id = 0;
    event.header := struct { u8 id; integer { size = 32; map = clock.tick.value; } timestamp; };
};
stream { id = 1; };
event { name = on; id = 0; stream_id = 0; fields := struct { u16 rpm; celsius inlet; celsius outlet; }; };
event { name = off; id = 1; stream_id = 0; fields := struct {
    enum : u8 { IDLE = 0, FAULT = 1 } why;
    celsius case_heat;
}; };
event { name = log; id = 2; stream_id = 0; fields := struct { u8 n; u8 m; u8 bytes[n]; }; };
event { name = boot; id = 0; stream_id = 1; fields := struct { u32 reason; }; };
"#;

fn edited(edits: &[(&str, &str)]) -> Diff {
    let new = edits.iter().fold(PUMP.to_owned(), |text, (from, to)| {
        assert!(text.contains(from), "no {from}");
        text.replace(from, to)
    });
    let load = |text: &str| Checker::new().load(Input::new("metadata", text)).unwrap().trace_class;
    Diff::new(&load(PUMP), &load(&new))
}

#[test]
fn each_edit_has_its_verdict() {
    let last_event = "event { name = boot;";
    let cases = [
        ("u16 rpm", "integer { size = 16; align = 8; } rpm", ""),
        ("u16 rpm", "u16 _rpm", ""),
        ("celsius", "temperature", ""),
        ("IDLE = 0, FAULT = 1", "FAULT = 1, IDLE = 0", ""),
        ("size = 8;", "size = 8; byte_order = be;", ""),
        ("u16 rpm", "integer { size = 16; align = 1; } rpm", ""),
        ("u16 rpm", "u32 rpm", "breaking size-changed"),
        ("u16 rpm", "celsius rpm", "breaking sign-changed"),
        ("u16 rpm", "string rpm", "breaking kind-changed"),
        ("u16 rpm", "integer { size = 16; byte_order = be; } rpm", "breaking byte-order-changed"),
        ("u16 rpm", "integer { size = 16; align = 16; } rpm", "breaking alignment-changed"),
        ("u16 rpm; ", "", "breaking field-removed"),
        ("outlet;", "outlet; u8 more;", "breaking field-added"),
        ("inlet; celsius outlet", "outlet; celsius inlet", "breaking field-moved"),
        (
            "u16 rpm; celsius inlet; celsius outlet;",
            "celsius inlet; celsius outlet; u16 rpm;",
            "breaking field-moved",
        ),
        ("bytes[n]", "bytes[m]", "breaking length-field-changed"),
        ("bytes[n]", "bytes[4]", "breaking kind-changed"),
        ("u8 n; u8 m; u8 bytes[n]", "u8 count; u8 m; u8 bytes[count]", "rename field-renamed"),
        ("u8 n; u8 m; u8 bytes[n]", "u8 m; u8 n; u8 bytes[n]", "breaking field-moved"),
        ("rpm", "speed", "rename field-renamed"),
        ("name = on", "name = start", "rename event-renamed"),
        ("FAULT", "ERROR", "rename label-renamed"),
        ("FAULT = 1", "FAULT = 1, DRY = 2", "compatible label-added"),
        ("FAULT = 1", "FAULT = 1 ... 3", "compatible label-widened"),
        ("IDLE = 0", "IDLE = 0 ... 1", "breaking label-changed"),
        ("IDLE = 0, FAULT = 1", "IDLE = 1, FAULT = 0", "breaking label-changed"),
        (
            "IDLE = 0, FAULT = 1",
            "IDLE, DRY, FAULT",
            "breaking label-changed, compatible label-added",
        ),
        (", FAULT = 1", "", "breaking label-removed"),
        ("log; id = 2", "log; id = 3", "breaking event-renumbered"),
        ("log; id = 2", "other; id = 3", "breaking event-removed, compatible event-added"),
        (
            last_event,
            "event { name = new; id = 9; stream_id = 0; };\nevent { name = boot;",
            "compatible event-added",
        ),
        (
            "stream { id = 1; };",
            "stream { id = 1; }; stream { id = 2; };",
            "compatible stream-added",
        ),
        ("id = 1; };", "id = 1; event.context := struct { u8 cpu; }; };", "breaking field-added"),
        ("id = 1; };", "id = 1; event.context := struct { }; };", ""),
        ("u32 magic", "u32 mark", "breaking role-changed, rename field-renamed"),
        ("freq = 1000", "freq = 2000", "breaking clock-frequency-changed"),
        ("offset_s = 5", "offset_s = 6", "breaking clock-offset-changed"),
        ("offset_s = 5", "offset = 5000", ""),
        ("offset_s = 5", "offset_s = 5; absolute = true", "breaking clock-origin-changed"),
        ("tick", "systick", "rename clock-renamed"),
        ("env {", "clock { name = spare; }; env {", "compatible clock-added"),
        ("2a6422d0", "00000000", "breaking uuid-changed"),
        ("SysTick", "a timer", "cosmetic description-changed"),
        ("rev-a", "rev-b", "cosmetic environment-changed"),
        ("name = on;", "name = on; loglevel = 3;", "cosmetic attributes-changed"),
        ("size = 16; }", "size = 16; base = 16; }", "cosmetic display-base-changed"),
    ];
    for (from, to, expected) in cases {
        assert_eq!(verdict(&edited(&[(from, to)])), expected, "{from} -> {to}");
    }
}

#[test]
fn events_that_swap_names_are_not_renamed() {
    let diff = edited(&[
        ("name = on;", "name = x;"),
        ("name = off;", "name = on;"),
        ("name = x;", "name = off;"),
    ]);
    assert_eq!(verdict(&diff), "breaking event-renumbered, breaking event-renumbered");
    assert_eq!(
        diff.changes()[0].to_string(),
        "event `on`: the ID changes from 0 to 1; its old records are read as `off`"
    );
    let across_streams = edited(&[
        ("name = on;", "name = x;"),
        ("name = boot;", "name = on;"),
        ("name = x;", "name = boot;"),
    ]);
    assert_eq!(verdict(&across_streams), "breaking event-renumbered, breaking event-renumbered");
}

#[test]
fn a_stream_is_renumbered_or_removed_as_a_whole() {
    let renumbered = edited(&[("{ id = 1; }", "{ id = 7; }"), ("stream_id = 1", "stream_id = 7")]);
    assert_eq!(verdict(&renumbered), "breaking stream-renumbered");
    let removed = edited(&[("stream { id = 1; };", ""), ("event { name = boot", "// ")]);
    assert_eq!(verdict(&removed), "breaking stream-removed");
}

#[test]
fn a_change_in_a_shared_type_is_one_change_at_its_definition() {
    let diff =
        edited(&[("size = 16; signed", "size = 32; signed"), ("/* CTF 1.8 */", "/* CTF 1.8 */\n")]);
    let [change] = diff.changes() else { panic!("{}", verdict(&diff)) };
    assert_eq!((change.occurrences(), change.event_record_classes()), (3, 2));
    assert_eq!([change.old_place(), change.new_place()].map(|it| it?.line()), [Some(5), Some(6)]);
    assert_eq!(change.subjects()[2].to_string(), "`payload.case_heat` of event `off`");
}

#[test]
fn two_fields_that_take_another_type_are_two_changes_at_their_own_lines() {
    let diff = edited(&[("celsius inlet", "u16 inlet"), ("celsius case_heat", "u16 case_heat")]);
    let lines = Vec::from_iter(diff.changes().iter().map(|it| it.new_place()?.line()));
    assert_eq!(lines, [Some(18), Some(21)]);
}

#[test]
fn a_change_is_at_the_word_that_was_edited() {
    let cases = [
        ("freq = 1000", "freq = 2000", "2000"),
        ("offset_s = 5", "offset_s = 6", "6"),
        ("offset_s = 5", "offset_s = 5; absolute = true", "true"),
        ("SysTick", "a timer", "\"a timer"),
        ("name = on", "name = start", "start"),
        ("name = on;", "name = on; loglevel = 3;", "3"),
        ("boot; id = 0; stream_id = 1", "boot; id = 9; stream_id = 0", "0; fields"),
        ("FAULT = 1", "FAULT = 1, DRY = 2", "DRY"),
        ("u32 magic", "u32 mark", "mark"),
    ];
    for (from, to, word) in cases {
        let diff = edited(&[(from, to)]);
        let place = diff.changes()[0].new_place().unwrap();
        let new = PUMP.replace(from, to);
        let line = new.lines().nth(place.line().unwrap() - 1).unwrap();
        assert!(line[place.column().unwrap() - 1..].starts_with(word), "{to}: {place}");
    }
}

#[test]
fn a_label_has_its_own_line_however_its_type_is_used() {
    let uses = [
        "event { name = e; fields := struct { LABELS a; }; };",
        "event { name = e; fields := struct { LABELS a[2]; }; };",
        "typealias LABELS := t; event { name = e; fields := struct { t a; }; };",
        "typealias LABELS := t; event { name = e; fields := struct { t a; t b; }; };",
        "stream { event.header := struct { LABELS id; }; };",
    ];
    for text in uses {
        let load = |value: u8| {
            let labels = format!("enum : integer {{ size = 8; }} {{\nA,\nB = {value}\n}}");
            let text = format!("trace {{ byte_order = le; }}; {}", text.replace("LABELS", &labels));
            Checker::new().load(Input::new("metadata", text)).unwrap().trace_class
        };
        let diff = Diff::new(&load(1), &load(2));
        let [change] = diff.changes() else { panic!("{}", verdict(&diff)) };
        let lines = [change.old_place(), change.new_place()].map(|it| it?.line());
        assert_eq!(lines, [Some(3); 2], "{text}");
    }
}

#[test]
fn the_same_offset_at_another_frequency_is_one_change() {
    let load = |frequency| {
        let text = PUMP.replace("freq = 1000", &format!("offset = 7; freq = {frequency}"));
        Checker::new().load(Input::new("metadata", text)).unwrap().trace_class
    };
    assert_eq!(verdict(&Diff::new(&load(1000), &load(2000))), "breaking clock-frequency-changed");
}

#[test]
fn a_change_in_a_header_reaches_each_event_once() {
    let diff = edited(&[("size = 32; }", "size = 32; base = 16; }")]);
    let [change] = diff.changes() else { panic!("{}", verdict(&diff)) };
    assert_eq!((change.occurrences(), change.event_record_classes()), (2, 4));
}

#[test]
fn a_change_of_the_default_byte_order_is_one_change_at_the_trace() {
    let diff = edited(&[("byte_order = le", "byte_order = network")]);
    let [change] = diff.changes() else { panic!("{}", verdict(&diff)) };
    assert_eq!((change.code(), change.occurrences()), ("byte-order-changed", 7));
    assert_eq!([change.old_place(), change.new_place()].map(|it| it?.line()), [Some(7); 2]);

    let proposal = |order: &str| {
        let text = format!(
            r#"["CTF 2", {{"fragment": "trace-class",
                "default-byte-order": "{order}"}},
            {{"fragment": "data-stream-class", "packet-context-field-type": {{
                "field-type": "struct", "fields": [
                    {{"name": "a", "field-type": {{"field-type": "int", "size": 16}}}},
                    {{"name": "b", "field-type": {{"field-type": "int", "size": 32}}}}]}}}}]"#
        );
        Checker::new().load(Input::new("metadata", text)).unwrap().trace_class
    };
    let diff = Diff::new(&proposal("be"), &proposal("le"));
    let [change] = diff.changes() else { panic!("{}", verdict(&diff)) };
    assert_eq!((change.occurrences(), change.new_place().unwrap().line()), (2, Some(2)));
}

fn load(text: &str) -> ctf2::resolved::TraceClass {
    Checker::new().load(Input::new("metadata", text)).unwrap().trace_class
}

#[test]
fn an_id_is_reused_when_no_name_stays() {
    let (event, first, second) =
        (("name = off", "name = low"), ("} why", "} level"), ("case_heat", "volts"));
    assert_eq!(verdict(&edited(&[event, first, second])), "breaking id-reused");
    assert_eq!(verdict(&edited(&[event, first])), "rename event-renamed, rename field-renamed");
    assert_eq!(verdict(&edited(&[first, second])), "rename field-renamed, rename field-renamed");
    let bare = |name| load(&format!("trace {{ byte_order = le; }}; event {{ name = {name}; }};"));
    assert_eq!(verdict(&Diff::new(&bare("a"), &bare("b"))), "rename event-renamed");
}

#[test]
fn accepted_changes_are_listed_last_and_crowd_out_no_other() {
    let events = (3..400).map(|id| format!("event {{ name = e{id}; id = {id}; stream_id = 0; }};"));
    let old = load(&(PUMP.to_owned() + &String::from_iter(events)));
    let new = load(&PUMP.replace("u32 reason", "u16 reason"));
    let diff = Diff::allowing(&old, &new, &["event-removed"]);
    assert_eq!((diff.is_breaking(), diff.accepted(), diff.omitted()), (true, 397, 148));
    let first = diff.changes()[..2].iter().map(|it| (it.code(), it.is_accepted()));
    assert_eq!(Vec::from_iter(first), [("size-changed", false), ("event-removed", true)]);
    assert!(!Diff::allowing(&old, &new, &["event-removed", "size-changed"]).is_breaking());
}

#[test]
fn a_clock_that_restarts_is_breaking_where_a_time_can_move() {
    let cases = [
        ("u16 packet_size;", 16, "breaking clock-restart-changed"),
        ("u16 packet_size;", 64, ""),
        ("u16 cpu;", 16, ""),
        ("u16 packet_size; integer { size = 64; map = clock.c.value; } timestamp_begin;", 16, ""),
    ];
    for (context, bits, expected) in cases {
        let tsdl = format!(
            "trace {{ byte_order = le; }}; clock {{ name = c; }}; typealias integer {{ size = 16; }} := u16;
            stream {{
                packet.context := struct {{ {context} }};
                event.header := struct {{ integer {{ size = {bits}; map = clock.c.value; }} timestamp; }};
            }};
            event {{ name = e; }};"
        );
        let upgraded =
            Checker::new().convert(Input::new("metadata", &*tsdl), Dialect::Ctf2, Spacing::Compact);
        let (old, new) = (load(&tsdl), load(&upgraded.unwrap().text));
        assert_eq!(
            [Diff::new(&old, &new), Diff::new(&new, &old)].map(|it| verdict(&it)),
            [expected; 2],
            "{tsdl}"
        );
    }
}
