//! `ctf2 check --schema`.

use crate::support::{Scratch, VALID};

/// Each diagnostic as `line: message`.
fn check(schema: &str, metadata: &str) -> Vec<String> {
    let scratch = Scratch::new();
    let run = scratch
        .write("s.json", schema)
        .write("metadata", metadata)
        .run("check --format json --schema s.json");
    let found = run.json_lines();
    run.exits(i32::from(!found.is_empty()));
    found.iter().map(|it| format!("{}: {}", it["line"], it["message"].as_str().unwrap())).collect()
}

const NARROW: &str = r##"{
    "properties": {"length": {"maximum": 32}, "size": {"maximum": 32}},
    "additionalProperties": {"$ref": "#"},
    "items": {"$ref": "#"}
}"##;

#[test]
fn each_dialect_gets_its_own_line() {
    let ratified = "\x1e{\"type\": \"preamble\", \"version\": 2}
\x1e{\"type\": \"data-stream-class\", \"attributes\": {\"a/b~\": {\"0\": [1,
    {\"length\": 64}]}}}\n";
    let proposal = r#"["CTF 2", {"fragment": "trace-class", "default-byte-order": "le"},
        {"fragment": "data-stream-class", "packet-context-field-type": {"field-type": "int",
            "size": 64}}]"#;
    let tsdl = "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };
        event { name = tick; fields := struct { integer { size = 8; } small;
            integer { size = 64; } large; }; };";
    for metadata in [ratified, proposal, tsdl] {
        assert_eq!(
            check(NARROW, metadata),
            ["3: by the schema, `64` is greater than the maximum of 32"]
        );
        assert_eq!(check(NARROW, &metadata.replace("64", "32")), [""; 0]);
    }
}

#[test]
fn a_default_that_is_written_counts_as_there() {
    let schema = r#"{"if": {"required": ["id"]}, "then": {"required": ["attributes"]}}"#;
    assert_eq!(check(schema, VALID), ["2: the schema requires the property `attributes`"]);
    assert_eq!(check(schema, &VALID.replace("0}", "0,\"attributes\":{}}")), [""; 0]);
}

#[test]
fn a_schema_of_an_array_takes_all_fragments() {
    let schema = r#"{"type": "array", "items": {"properties": {"id": {"const": 1}}}}"#;
    assert_eq!(check(schema, VALID), ["2: by the schema, `0` must be `1`"]);
}

#[test]
fn the_published_schemas_can_be_given() {
    let scratch = Scratch::with_samples();
    for dialect in ["ctf2", "proposal"] {
        scratch.write("s.json", scratch.run(&format!("schema --dialect {dialect}")).stdout);
        scratch.run(&format!("convert --to {dialect} blinky -o converted")).exits(0);
        scratch.run("check --schema s.json converted").exits(0);
    }
}

#[test]
fn deep_input_and_endless_schemas_get_an_answer() {
    let nested = format!("{}{{\"size\":33}}{}", "[".repeat(505), "]".repeat(505));
    let deep = VALID.replace("0}", &format!("0,\"attributes\":{{\"a\":{nested}}}}}"));
    assert_eq!(check(NARROW, &deep).len(), 1);
    assert_eq!(check(r##"{"allOf": [{"$ref": "#"}]}"##, VALID), [""; 0]);
    let vast = VALID.replace("0}", "0,\"attributes\":{\"a\":1e999}}");
    assert!(check("true", &vast)[0].starts_with("2: the schema cannot be applied here"));
}

#[test]
fn a_bad_schema_is_a_fault_of_the_call() {
    let scratch = Scratch::new();
    let with = |schema: &str| scratch.write("s.json", schema).run("check --schema s.json").exits(2);
    scratch.write("metadata", VALID).write("other.json", "true");
    scratch.run("check --schema s.json").exits(2).says("cannot use the schema s.json");
    with("{").says("it is not JSON");
    with(r#"{"required": "name"}"#).says("not a valid JSON Schema at `#/required`");
    with(r#"{"$ref": "other.json"}"#).says("none is ever fetched");

    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let address = server.local_addr().unwrap();
    with(&format!(r#"{{"$ref": "http://{address}/s.json"}}"#)).says("none is ever fetched");
    with(&format!(r#"{{"$schema": "http://{address}/s.json"}}"#));
    assert!(server.accept().is_err());
}

#[test]
fn a_denied_warning_does_not_hide_a_violation() {
    let scratch = Scratch::new();
    scratch.write("s.json", "false").write("metadata", VALID.trim_end());
    let run = scratch.run("check --deny-warnings --schema s.json").exits(1);
    run.says("error[missing-line-feed]").says("error[schema-violation]");
}
