//! Random metadata and its TSDL decode random bytes to the same values.

use ctf2::data::{DumpFormat, DumpOptions};
use ctf2::{Checker, Input};
use serde_json::{Value, json};

use super::build::{byte, metadata};
use super::convert;
use crate::classes::with_data;
use crate::random::Generator;

/// Keeps to the kinds whose values TSDL shows alike, and gives arrays an alignment of their own.
fn adapt(value: &mut Value, generator: &mut Generator) {
    match value["type"].as_str() {
        Some("variable-length-unsigned-integer") => *value = byte(),
        Some("fixed-length-boolean") => value["type"] = json!("fixed-length-signed-integer"),
        Some("dynamic-length-blob") => value["type"] = json!("dynamic-length-string"),
        Some("static-length-array" | "dynamic-length-array") => {
            value["minimum-alignment"] = json!(generator.alignment());
        }
        _ => {}
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(|it| adapt(it, generator)),
        Value::Object(object) => object.values_mut().for_each(|it| adapt(it, generator)),
        _ => {}
    }
}

/// The numbers and strings in `value`, whatever holds them.
fn leaves(value: &Value) -> Vec<Value> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().flat_map(leaves).collect(),
        Value::Object(object) => object.values().flat_map(leaves).collect(),
        leaf => vec![leaf.clone()],
    }
}

fn events(metadata: &str, data: &[u8]) -> Vec<Vec<Value>> {
    let classes = Checker::new().load(Input::new("metadata", metadata)).unwrap().trace_class;
    let mut text = Vec::new();
    // Random bytes mostly end inside a record, and the events before it are still written.
    with_data(&classes, data, |trace| {
        _ = trace.dump(DumpOptions::new(DumpFormat::JsonLines), &mut text)
    });
    let events =
        serde_json::Deserializer::from_slice(&text).into_iter::<Value>().map(Result::unwrap);
    events.map(|it| leaves(&json!([it["name"], it["streamContext"], it["payload"]]))).collect()
}

#[test]
fn no_bit_moves() {
    let mut compared = 0;
    for seed in 0..300 {
        let mut generator = Generator::new(seed);
        let mut fragments: [Value; 3] = generator.fragments().try_into().unwrap();
        fragments.iter_mut().for_each(|fragment| adapt(fragment, &mut generator));
        let (source, data) = (metadata(fragments), generator.data());
        let tsdl = convert(&source).unwrap().text;
        let expected = events(&source, &data);
        assert_eq!(events(&tsdl, &data), expected, "seed {seed}\n{source}\n{tsdl}");
        compared += expected.len();
    }
    assert!(compared > 3_000, "only {compared} events");
}
