//! Babeltrace reads from a converted trace the values that the proposal's rules give.
//!
//! Each test lays out its bytes by those rules. Padding is `P`, which no field expects.

use std::process::Command;

use ctf2_model::{Metadata, Spacing};
use serde_json::{Value, json};

use crate::support::*;

const P: u8 = 0xee;

/// What Babeltrace prints for each event record.
fn read(metadata: &Metadata, stream: &[u8]) -> Vec<String> {
    let trace = tempfile::tempdir().unwrap();
    std::fs::write(trace.path().join("metadata"), metadata.to_text(Spacing::Pretty).unwrap())
        .unwrap();
    std::fs::write(trace.path().join("stream"), stream).unwrap();
    let program = std::env::var_os("BABELTRACE").expect("$BABELTRACE names Babeltrace 2.1");
    let output = Command::new(program)
        .arg(trace.path())
        .args(["--clock-cycles", "--no-delta"])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let lines = String::from_utf8(output.stdout).unwrap();
    lines.lines().map(|line| line.trim_start_matches("<unknown>: ").to_owned()).collect()
}

/// Checks the conversion, and the same after a trip back to the proposal.
#[track_caller]
fn assert_reads(document: Value, stream: &[u8], events: &[&str]) {
    let ratified = upgraded(&document);
    assert_eq!(read(&ratified, stream), events);
    assert_eq!(read(&upgraded(&as_proposal(&ratified)), stream), events);
}

#[test]
#[ignore = "needs Babeltrace 2.1"]
fn an_aligned_string_aligns_itself_and_its_structure() {
    let payload = structure([("n", int(8)), ("s", aligned("string", 32))]);
    assert_reads(
        with_payload(&[], payload),
        &[1, P, P, P, b'a', 0, P, P, 2, P, P, P, b'b', b'c', 0],
        &[r#"{ n = 1, padding_1 = { }, s = "a" }"#, r#"{ n = 2, padding_1 = { }, s = "bc" }"#],
    );
}

#[test]
#[ignore = "needs Babeltrace 2.1"]
fn each_element_of_an_array_aligns_itself() {
    let array = json!({"field-type": "array", "length": 2, "element-field-type": "word"});
    assert_reads(
        with_payload(
            &[alias("word", aligned("string", 32))],
            structure([("words", array), ("n", int(8))]),
        ),
        &[b'a', 0, P, P, b'b', 0, 7],
        &[r#"{ words = [ [0] = { value = "a" }, [1] = { value = "b" } ], n = 7 }"#],
    );
}

#[test]
#[ignore = "needs Babeltrace 2.1"]
fn a_variant_has_its_own_alignment_and_not_that_of_its_choices() {
    let wide = json!({"field-type": "int", "size": 8, "alignment": 64});
    let payload = structure([("tag", selector()), ("v", variant(16, int(8), wide))]);
    assert_reads(
        with_payload(&[], payload),
        &[0, P, 5, P, 1, P, P, P, 6],
        &[
            r#"{ tag = ( "a" : container = 0 ), padding_1 = { }, v = { 5 } }"#,
            r#"{ tag = ( "b" : container = 1 ), padding_1 = { }, v = { 6 } }"#,
        ],
    );
}

#[test]
#[ignore = "needs Babeltrace 2.1"]
fn null_takes_only_its_padding() {
    let payload = structure([
        ("tag", selector()),
        ("v", variant(1, aligned("null", 32), aligned("null", 1))),
        ("n", int(8)),
    ]);
    assert_reads(
        with_payload(&[], payload),
        &[0, P, P, P, 3, 1, 4],
        &[
            r#"{ tag = ( "a" : container = 0 ), v = { { } }, n = 3 }"#,
            r#"{ tag = ( "b" : container = 1 ), v = { { } }, n = 4 }"#,
        ],
    );
}

#[test]
#[ignore = "needs Babeltrace 2.1"]
fn the_default_byte_order_reaches_an_alias_before_the_trace_class() {
    let little = json!({"field-type": "int", "size": 16, "byte-order": "le"});
    let bits = |size: u64| json!({"field-type": "int", "size": size, "byte-order": "default"});
    let payload =
        structure([("big", json!("u16")), ("little", little), ("high", bits(3)), ("low", bits(5))]);
    let document = json!([
        "CTF 2",
        alias("u16", int(16)),
        {"fragment": "trace-class", "default-byte-order": "be"},
        {"fragment": "data-stream-class"},
        {"fragment": "event-record-class", "payload-field-type": payload},
    ]);
    assert_reads(
        document,
        &[1, 2, 1, 2, 0b1010_0011],
        &["{ big = 258, little = 513, high = 5, low = 3 }"],
    );
}

#[test]
#[ignore = "needs Babeltrace 2.1"]
fn a_union_is_its_first_known_field_at_the_alignment_of_the_union() {
    let readings = fields([
        ("future", json!({"field-type": "decimal", "digits": 4})),
        ("count", int(16)),
        ("raw", json!({"field-type": "textarray", "length": 2})),
    ]);
    let union = json!({"field-type": "union", "alignment": 32, "fields": readings});
    assert_reads(
        with_payload(&[], structure([("n", int(8)), ("u", union), ("s", text(&["u", "count"]))])),
        &[9, P, P, P, 2, 0, b'o', b'k'],
        &[r#"{ n = 9, u = 2, s = "ok" }"#],
    );
}

#[test]
#[ignore = "needs Babeltrace 2.1"]
fn the_variable_length_kinds_are_leb128() {
    let payload = structure([
        ("bits", aligned("varbitarray", 8)),
        ("flag", aligned("varbool", 8)),
        ("delta", json!({"field-type": "varint", "signed": true, "alignment": 32})),
        (
            "level",
            json!({"field-type": "varenum", "members": {"high": [{"lower": 128, "upper": 999}]}}),
        ),
    ]);
    assert_reads(
        with_payload(&[], payload),
        &[0xac, 0x02, 0x01, P, 0xd4, 0x7d, 0x80, 0x01],
        &[
            r#"{ bits = 300, flag = 1, padding_2 = { }, delta = -300, level = ( "high" : container = 128 ) }"#,
        ],
    );
}

#[test]
#[ignore = "needs Babeltrace 2.1"]
fn a_length_is_found_through_a_variant_with_an_aligned_choice() {
    let payload = structure([
        ("tag", selector()),
        ("n", variant(1, int(8), aligned("varint", 64))),
        ("s", text(&["n"])),
    ]);
    assert_reads(
        with_payload(&[], payload),
        &[0, 1, b'x', 1, P, P, P, P, 2, b'y', b'z'],
        &[
            r#"{ tag = ( "a" : container = 0 ), n = { { value = 1 } }, s = "x" }"#,
            r#"{ tag = ( "b" : container = 1 ), n = { { value = 2 } }, s = "yz" }"#,
        ],
    );
}

#[test]
#[ignore = "needs Babeltrace 2.1"]
fn a_path_in_an_alias_finds_the_nearest_earlier_field_at_each_use() {
    let far = structure([("inner", structure([("s", json!("text")), ("n", int(8))]))]);
    let near = structure([("n", int(8)), ("s", json!("text"))]);
    assert_reads(
        with_payload(
            &[alias("text", text(&["n"]))],
            structure([("n", int(8)), ("far", far), ("near", near)]),
        ),
        &[1, b'x', 9, 2, b'y', b'z'],
        &[r#"{ n = 1, far = { inner = { s = "x", n = 9 } }, near = { n = 2, s = "yz" } }"#],
    );
}

#[test]
#[ignore = "needs Babeltrace 2.1"]
fn an_alias_is_tagged_in_one_use_only() {
    let tag =
        |name, scope, path: &[&str]| json!({"tag": name, "path": {"scope": scope, "path": path}});
    let now = |scope, path| {
        let mut tag = tag("update-data-stream-clock-now", scope, path);
        tag["data-stream-clock-class-name"] = json!("tick");
        tag
    };
    let event = |id: u64, name| {
        let attrs = json!({"diamon.org/ctf/ns/std": {"name": name}});
        json!({"fragment": "event-record-class", "id": id, "user-attrs": attrs, "payload-field-type": "pair"})
    };
    let document = json!([
        "CTF 2",
        {"fragment": "trace-class", "default-byte-order": "le"},
        alias("pair", structure([("x", int(8)), ("y", int(8))])),
        {"fragment": "data-stream-clock-class", "name": "tick", "freq": 1000},
        {
            "fragment": "data-stream-class",
            "packet-context-field-type": int(8),
            "event-record-header-field-type": structure([("first", json!("pair")), ("second", json!("pair"))]),
            "tags": [
                now("data-stream-packet-context", &[]),
                now("data-stream-event-record-header", &["first", "y"]),
                tag("event-record-class-id", "data-stream-event-record-header", &["first", "x"]),
            ],
        },
        event(0, "zero"),
        event(1, "one"),
    ]);
    assert_reads(
        document,
        &[10, 1, 20, 0, 99, 5, 6, 0, 30, 1, 3, 7, 8],
        &[
            "[00000000000000000020] one: { x = 5, y = 6 }",
            "[00000000000000000030] zero: { x = 7, y = 8 }",
        ],
    );
}
