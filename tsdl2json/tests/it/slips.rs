//! What is accepted with a warning: legal slips, and what an upgrade loses.

use serde_json::json;

use crate::{HEAD, with_fields};

fn codes(text: &str) -> Vec<&'static str> {
    let report = tsdl2json::upgrade(text).map_or_else(|report| report, |it| it.report);
    report.diagnostics().iter().map(|it| it.rule().code()).collect()
}

fn labelled(container: &str, values: &str) -> String {
    with_fields(&format!("enum : integer {{ {container} }} {{ a = {values} }} e;"))
}

#[test]
fn an_unsigned_range_to_minus_one_ends_where_babeltrace_ends_it() {
    for (size, values, range) in [
        (8, "0 ... -1", [0, u64::MAX]),
        (32, "7 ... -1", [7, u64::MAX]),
        (64, "7 ... -2", [7, u64::MAX - 1]),
    ] {
        let text = labelled(&format!("size = {size};"), values);
        assert_eq!(codes(&text), ["range-to-minus-one"], "{values}");
        let fragments = tsdl2json::upgrade(text).unwrap().metadata.fragments;
        let event = serde_json::to_value(fragments.last()).unwrap();
        let class = &event["payload-field-class"]["member-classes"][0]["field-class"];
        assert_eq!(class["mappings"], json!({"a": [range]}));
    }
}

#[test]
fn other_negative_bounds_stay_errors() {
    for values in ["0 ... -2", "-1", "-3 ... -1", "-1 ... 5", "256 ... -1"] {
        assert_eq!(codes(&labelled("size = 8;", values)), ["bad-label-value"], "{values}");
    }
    assert_eq!(codes(&labelled("size = 8; signed = true;", "0 ... -1")), ["bad-label-value"]);
}

#[test]
fn a_range_to_minus_one_can_select_an_option() {
    let fields = "enum : u8 { a = 0, b = 1 ... -1 } t; variant <t> { u8 a; string b; } v;";
    assert_eq!(codes(&with_fields(fields)), ["range-to-minus-one"]);
}

#[test]
fn a_misleading_type_name_is_reported_once_however_it_is_declared_and_used() {
    for fields in [
        "typealias integer { size = 4; } := uint32_t; uint32_t a, b;",
        "typedef integer { size = 16; } int16_t;",
        "typedef u8 s8; s8 a;",
        "typealias enum : u8 { a } := u16;",
    ] {
        let text = with_fields(&format!("u8 first; {fields}"));
        assert_eq!(codes(&text), ["misleading-type-name"], "{fields}");
    }
    let honest = "typealias integer { size = 27; } := uint27_t; typedef u8 uint128_t[16]; u8 u32;";
    assert_eq!(codes(&with_fields(honest)), [""; 0]);
}

#[test]
fn events_of_one_name_are_a_slip_only_in_one_stream_and_not_from_lttng_or_perf() {
    let two_events = |tracer: &str, stream: u8, id: u8| {
        let head = HEAD
            .replace("le;", "le; packet.header := struct { integer { size = 8; } stream_id; };");
        codes(&format!(
            r#"{head}env {{ tracer_name = "{tracer}"; }};
            stream {{ id = 0; event.header := struct {{ u8 id; }}; }};
            stream {{ id = 1; event.header := struct {{ u8 id; }}; }};
            event {{ name = a; stream_id = 0; id = 0; }};
            event {{ name = a; stream_id = {stream}; id = {id}; }};"#
        ))
    };
    assert_eq!(two_events("mine", 0, 1), ["duplicate-event-name"]);
    assert_eq!(two_events("mine", 0, 0), ["duplicate-event-record-class-id"]);
    for (tracer, stream) in [("mine", 1), ("lttng-ust", 0), ("perf", 0)] {
        assert_eq!(two_events(tracer, stream, 1), [""; 0], "{tracer}");
    }
}

#[test]
fn an_upgrade_warns_of_what_it_loses() {
    let character = "integer { size = 8; encoding = UTF8; }";
    for text in [
        format!("{HEAD}env {{ a = 1; }}; env {{ a = 2; }};"),
        format!("{HEAD}env {{ a = 0x8000000000000000; }};"),
        with_fields(&format!("{character} lone;")),
        with_fields("integer { size = 16; encoding = UTF8; } wide[2];"),
        with_fields(&format!("enum : {character} {{ a }} text[2];")),
    ] {
        assert_eq!(codes(&text), ["lost-from-tsdl"], "{text}");
    }
    let text = with_fields(&format!("{character} text[2];")) + "env { a = 1; a = 1; };";
    assert_eq!(codes(&text), [""; 0]);
}
