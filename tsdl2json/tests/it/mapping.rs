//! What each construct becomes in CTF 2.

use serde_json::{Value, json};

use crate::{HEAD, cases, with_fields};

fn fragments(text: &str, kind: &str) -> Vec<Value> {
    let metadata = tsdl2json::upgrade(text).unwrap().metadata;
    let all = metadata.fragments.iter().map(|it| serde_json::to_value(it).unwrap());
    all.filter(|fragment| fragment["type"] == kind).collect()
}

/// The value of `property` in the class of each member of `structure`.
fn of_members(structure: &Value, property: &str) -> Value {
    let members = structure["member-classes"].as_array().unwrap().iter();
    members.map(|it| (it["name"].as_str().unwrap(), it["field-class"][property].clone())).collect()
}

fn payload(fields: &str) -> Value {
    fragments(&with_fields(fields), "event-record-class")[0]["payload-field-class"].take()
}

#[test]
fn valid_cases_upgrade_to_ctf_2_that_stays_as_it_is() {
    for (name, case) in cases("valid") {
        let first = tsdl2json::upgrade(case).expect(&name);
        let mut codes = first.report.diagnostics().iter().map(|it| it.code());
        assert!(codes.all(|code| code == "lost-from-tsdl"), "{name}: {}", first.report);
        let text = first.metadata.to_text(ctf2_model::Spacing::Pretty).unwrap();
        assert_eq!(tsdl2json::upgrade(text).expect(&name).metadata, first.metadata, "{name}");
    }
}

#[test]
fn only_bytes_with_an_encoding_make_strings() {
    let text = |attributes| format!("integer {{ {attributes} encoding = UTF8; }}");
    let [byte, loose, wide] = ["size = 8;", "size = 8; align = 16;", "size = 16;"].map(text);
    let payload = payload(&format!("{byte} a[2], b[2][3]; {loose} c[2]; {wide} d[2]; u8 e[2];"));
    let array = "static-length-array";
    let expected =
        json!({"a": "static-length-string", "b": array, "c": array, "d": array, "e": array});
    assert_eq!(of_members(&payload, "type"), expected);
    assert_eq!(of_members(&payload, "length")["b"], 2);
}

#[test]
fn bit_fields_keep_to_their_units() {
    let aligned =
        payload("typedef integer { size = 16; align = 16; } u16; u16 a:12, b:5, :2, c:9, d:1;");
    assert_eq!(aligned["minimum-alignment"], 16);
    let expected = json!({"a": null, "b": 16, "padding-1": null, "c": null, "d": null});
    assert_eq!(of_members(&aligned, "alignment"), expected);
    let packed = payload("integer { size = 32; } a:10, b:30;");
    assert_eq!(of_members(&packed, "length"), json!({"a": 10, "padding-1": 22, "b": 30}));
}

#[test]
fn a_length_in_a_typedef_means_the_field_at_the_declaration() {
    let payload =
        payload("u8 _n; typedef u8 list[_n]; struct { u8 _n; list far; u8 near[_n]; } s;");
    let locations =
        of_members(&payload["member-classes"][1]["field-class"], "length-field-location");
    assert_eq!(
        locations,
        json!({"n": null, "far": {"path": [null, "n"]}, "near": {"path": ["n"]}})
    );
}

#[test]
fn options_take_the_ranges_of_their_labels() {
    let payload = payload(
        "enum : u8 { _a = 1 ... 5, _a = 3 ... 7, b, c = 20, b = 9 } t; variant <t> { u8 _a, b, d; } v;",
    );
    let options = of_members(&payload, "options")["v"].take();
    let ranges: Value = options
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["name"], it["selector-field-ranges"]]))
        .collect();
    assert_eq!(ranges, json!([["a", [[1, 7]]], ["b", [[8, 8], [9, 9]]]]));
}

/// Babeltrace 2.1 reads it in TSDL, but refuses an empty key in CTF 2.
#[test]
fn an_empty_label_is_left_out() {
    let payload = payload(r#"enum : u8 { "", a } some; enum : u8 { "" } none;"#);
    assert_eq!(of_members(&payload, "mappings"), json!({"some": {"a": [[1, 1]]}, "none": null}));
}

#[test]
fn only_types_with_several_uses_become_aliases() {
    let text = with_fields(
        "struct once { u8 x; } a; struct twice { u8 y; } b; struct twice c; struct { u8 z; } d, e;",
    );
    let names: Value =
        fragments(&text, "field-class-alias").iter().map(|it| it["name"].clone()).collect();
    assert_eq!(names, json!(["u8", "struct twice", "d"]));
}

#[test]
fn roles_go_only_where_a_type_is_used_in_a_header() {
    let text = format!(
        "{HEAD}struct head {{ u8 _id; u8 timestamp; }};
        stream {{ event.header := struct head; }};
        event {{ fields := struct {{ struct head a, b; }}; }};"
    );
    let [header, plain] = ["struct head", "struct head#2"].map(|name| {
        let alias = fragments(&text, "field-class-alias").into_iter().find(|it| it["name"] == name);
        of_members(&alias.unwrap()["field-class"], "roles")
    });
    assert_eq!(
        header,
        json!({"id": ["event-record-class-id"], "timestamp": ["default-clock-timestamp"]})
    );
    assert_eq!(plain, json!({"id": null, "timestamp": null}));
    assert_eq!(fragments(&text, "data-stream-class")[0]["default-clock-class-id"], "default");
}

#[test]
fn clock_offsets_are_floored_and_lttng_counts_from_the_epoch() {
    let text = format!(
        "{HEAD}env {{ tracer_name = \"lttng-ust\"; }};
        clock {{ name = tick; freq = 1000; offset_s = 10; offset = -1500; }};
        clock {{ name = monotonic; offset = 18446744073709551615; }};"
    );
    let clocks: Value = fragments(&text, "clock-class")
        .iter()
        .map(|it| json!([it["offset-from-origin"], it["origin"]]))
        .collect();
    let epoch = json!([{"seconds": 18_446_744_073_u64, "cycles": 709_551_615}, "unix-epoch"]);
    assert_eq!(clocks, json!([[{"seconds": 8, "cycles": 500}, null], epoch]));
}

#[test]
fn the_environment_keeps_the_last_value_of_a_key() {
    let text = format!(
        r#"{HEAD}env {{ a.b = 1; c = "\x0411\u00e9\0x"; }}; env {{ a.b = 0xffffffffffffffff; _d = e; }};"#
    );
    assert_eq!(
        fragments(&text, "trace-class")[0]["environment"],
        json!({"a.b": -1, "c": "A1é", "_d": "e"})
    );
}

#[test]
fn log_levels_and_uris_become_attributes() {
    let attributes = |body| {
        fragments(&format!("{HEAD}event {{ {body} }};"), "event-record-class")[0]["attributes"]
            .take()
    };
    let expected = json!({"babeltrace.org,2020": {"log-level": "debug", "emf-uri": "urn:a"}});
    assert_eq!(attributes(r#"loglevel = 14; model.emf.uri = "urn:a";"#), expected);
    assert_eq!(attributes(r#"loglevel = 15; model.emf.uri = "";"#), Value::Null);
}

/// Babeltrace 2.1 takes `[null, null, …]` for no step at all.
#[test]
fn a_location_never_steps_outwards_twice() {
    let payload = payload("struct { u8 n; struct { struct { u8 a[n]; } t; } s; } _r;");
    let innermost = ["r", "s", "t"].iter().fold(&payload, |outer, name| {
        let members = outer["member-classes"].as_array().unwrap();
        &members.iter().find(|it| it["name"] == *name).unwrap()["field-class"]
    });
    let expected = json!({"a": {"origin": "event-record-payload", "path": ["r", "n"]}});
    assert_eq!(of_members(innermost, "length-field-location"), expected);
}

#[test]
fn a_special_field_that_is_mapped_also_moves_the_clock() {
    let stamp = "integer { size = 8; map = clock.c.value; }";
    let text = format!(
        "{HEAD}clock {{ name = c; }}; stream {{ packet.context := struct {{ {stamp} packet_seq_num, timestamp_end; }}; }};"
    );
    let roles = of_members(
        &fragments(&text, "data-stream-class")[0]["packet-context-field-class"],
        "roles",
    );
    let expected = json!({
        "packet_seq_num": ["packet-sequence-number", "default-clock-timestamp"],
        "timestamp_end": ["packet-end-default-clock-timestamp"],
    });
    assert_eq!(roles, expected);
}
