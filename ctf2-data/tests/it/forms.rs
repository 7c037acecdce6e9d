//! The forms in which `dump` writes values. Each JSON form packs to the bytes it came from.

use ctf2_data::DumpFormat;
use serde_json::{Value as Json, json};

use crate::support::*;

#[track_caller]
fn assert_forms(class: Json, bytes: &[u8], json: &str, text: &str) {
    let trace = trace(&payload([("x", class)]), bytes);
    let line = format!("{{\"name\":null,\"file\":\"stream\",\"payload\":{{\"x\":{json}}}}}\n");
    assert_eq!(dump(&trace, DumpFormat::JsonLines), line);
    assert_eq!(dump(&trace, DumpFormat::Text), format!("stream #0: {{ x = {text} }}\n"));
    assert_eq!(pack(&dump(&trace, DumpFormat::Json)).unwrap()[0].1, bytes);
}

#[test]
fn integers_are_exact() {
    let (most, least) = ("18446744073709551615", "-9223372036854775808");
    assert_forms(unsigned(64), &[0xff; 8], most, most);
    assert_forms(fixed("signed-integer", 64), &i64::MIN.to_le_bytes(), least, least);
    let wide = "0x010000000000000002";
    assert_forms(unsigned(72), &[2, 0, 0, 0, 0, 0, 0, 0, 1], &format!("\"{wide}\""), wide);
}

#[test]
fn only_text_has_bases_labels_and_flags() {
    let labelled =
        with(unsigned(8), "mappings", json!({"a": [[0, 20]], "b": [[16, 16]], "c": [[1, 1]]}));
    assert_forms(with(labelled, "preferred-display-base", 16), &[16], "16", "0x10 (a | b)");
    let flags = with(fixed("bit-map", 8), "flags", json!({"high": [[4, 7]], "one": [[1, 1]]}));
    assert_forms(flags, &[0x21], "33", "0x21 (high)");
}

#[test]
fn floating_point_numbers_lose_no_bit() {
    let float = |length| fixed("floating-point-number", length);
    assert_forms(float(16), &[0x00, 0x3e], "1.5", "1.5");
    assert_forms(float(32), &0.1_f32.to_le_bytes(), "0.1", "0.1");
    assert_forms(float(64), &(-0.0_f64).to_le_bytes(), "-0.0", "-0.0");
    assert_forms(float(64), &f64::NEG_INFINITY.to_le_bytes(), "\"-Infinity\"", "-inf");
    assert_forms(float(32), &0x7fc0_0000_u32.to_le_bytes(), "\"NaN\"", "NaN");
    assert_forms(float(32), &0xff80_0001_u32.to_le_bytes(), "\"0xff800001\"", "NaN");
    // Its shortest digits round to a neighbour when they go through 64 bits.
    let awkward = "7.038530691851209e-26";
    assert_forms(float(32), &0x15ae_43fd_u32.to_le_bytes(), awkward, awkward);
}

#[test]
fn strings_and_blobs() {
    let string = |encoding| json!({"type": "null-terminated-string", "encoding": encoding});
    assert_forms(string("utf-8"), b"a\"\x1b\0", r#""a\"\u001b""#, r#""a\"\u{1b}""#);
    assert_forms(string("utf-8"), b"caf\xe9\0", r#"{"bytes":"636166e9"}"#, r#"b"caf\xe9""#);
    assert_forms(string("utf-16be"), &[0xd8, 0, 0, 0], r#"{"bytes":"d800"}"#, r#"b"\xd8\x00""#);
    assert_forms(
        json!({"type": "static-length-blob", "length": 2}),
        &[0xc0, 0x01],
        "\"c001\"",
        "<c001>",
    );
}

#[test]
fn a_disabled_optional_is_null() {
    let optional = json!({"type": "optional", "selector-field-location": {"path": ["on"]}, "field-class": unsigned(8)});
    let class = structure([("on", fixed("boolean", 8)), ("v", optional)]);
    assert_forms(class, &[0], r#"{"on":false,"v":null}"#, "{ on = false, v = none }");
}

#[test]
fn a_line_has_the_time_the_file_and_the_three_scopes() {
    let metadata = tsdl(
        "",
        "clock { name = wall; freq = 1000; offset_s = 1711454400; absolute = true; };
         stream {
             event.header := struct { integer { size = 8; map = clock.wall.value; } timestamp; };
             event.context := struct { u8 a; };
         };
         event { name = e; context := struct { u8 b; }; fields := struct { u8 c; }; };",
    );
    let trace = trace(&metadata, [5, 1, 2, 3]);
    assert_eq!(
        dump(&trace, DumpFormat::JsonLines).trim_end(),
        r#"{"name":"e","cycles":5,"ns":1711454400005000000,"file":"stream","streamContext":{"a":1},"eventContext":{"b":2},"payload":{"c":3}}"#
    );
    let text = "[2024-03-26T12:00:00.005000000Z] (+0.000000000s) stream e: { a = 1 } { b = 2 } { c = 3 }\n";
    assert_eq!(dump(&trace, DumpFormat::Text), text);
}
