//! Short ways to write ratified metadata, and to decode bytes with it.

use ctf2::data::Trace;
use ctf2::resolved::TraceClass;
use ctf2::{Checker, Input, Report};
use serde_json::{Value, json};

/// A little-endian unsigned integer.
pub(crate) fn uint(length: u64, alignment: u64) -> Value {
    json!({
        "type": "fixed-length-unsigned-integer",
        "length": length,
        "byte-order": "little-endian",
        "alignment": alignment,
    })
}

pub(crate) fn with(mut object: Value, key: &str, value: impl Into<Value>) -> Value {
    object[key] = value.into();
    object
}

pub(crate) fn structure<S: AsRef<str>>(members: impl IntoIterator<Item = (S, Value)>) -> Value {
    let member = |(name, class): (S, _)| with(json!({"name": name.as_ref()}), "field-class", class);
    with(
        json!({"type": "structure"}),
        "member-classes",
        Value::from_iter(members.into_iter().map(member)),
    )
}

pub(crate) fn array(length: u64, element: Value) -> Value {
    with(json!({"type": "static-length-array", "length": length}), "element-field-class", element)
}

pub(crate) fn sequence(length: &[&str], element: Value) -> Value {
    let class = json!({"type": "dynamic-length-array", "length-field-location": {"path": length}});
    with(class, "element-field-class", element)
}

pub(crate) fn option(name: &str, lower: i64, upper: i64, class: Value) -> Value {
    with(json!({"name": name, "selector-field-ranges": [[lower, upper]]}), "field-class", class)
}

pub(crate) fn variant(selector: &str, options: impl IntoIterator<Item = Value>) -> Value {
    let class = json!({"type": "variant", "selector-field-location": {"path": [selector]}});
    with(class, "options", Value::from_iter(options))
}

pub(crate) fn alias(name: &str, class: Value) -> Value {
    with(json!({"type": "field-class-alias", "name": name}), "field-class", class)
}

/// A stream whose records start with an ID of class `id`.
pub(crate) fn stream(id: Value) -> Value {
    let header = structure([("id", with(id, "roles", ["event-record-class-id"]))]);
    json!({"type": "data-stream-class", "event-record-header-field-class": header})
}

pub(crate) fn event(id: u64, name: &str, payload: Value) -> Value {
    with(
        json!({"type": "event-record-class", "id": id, "name": name}),
        "payload-field-class",
        payload,
    )
}

/// Loads `fragments` after a preamble.
pub(crate) fn try_load(fragments: &[Value]) -> Result<TraceClass, Report> {
    let preamble = json!({"type": "preamble", "version": 2});
    let text: String =
        [&preamble].into_iter().chain(fragments).map(|it| format!("\x1e{it}\n")).collect();
    Ok(Checker::new().load(Input::new("metadata", text))?.trace_class)
}

pub(crate) fn load(fragments: &[Value]) -> TraceClass {
    try_load(fragments).unwrap()
}

/// Runs `test` on a trace whose one stream is `data`.
pub(crate) fn with_data<T>(classes: &TraceClass, data: &[u8], test: impl FnOnce(&Trace) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("stream"), data).unwrap();
    test(&Trace::open(classes.clone(), folder.path()).unwrap())
}
