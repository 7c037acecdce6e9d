//! Short ways to write the metadata of these cases, whose locations are absolute.

use serde_json::{Value, json};

pub(super) use crate::classes::{array, event, structure};

/// `object` with further properties.
pub(super) fn with(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

pub(super) fn fixed(kind: &str, length: u64) -> Value {
    json!({"type": format!("fixed-length-{kind}"), "length": length, "byte-order": "little-endian"})
}

pub(super) fn byte() -> Value {
    with(fixed("unsigned-integer", 8), json!({"alignment": 8}))
}

pub(super) fn role(role: &str) -> Value {
    with(byte(), json!({"roles": [role]}))
}

pub(super) fn string() -> Value {
    json!({"type": "null-terminated-string"})
}

fn in_payload(path: &[&str]) -> Value {
    json!({"origin": "event-record-payload", "path": path})
}

/// Bytes, as many as the payload's field at `path` says.
pub(super) fn sequence(path: &[&str]) -> Value {
    let location = in_payload(path);
    json!({"type": "dynamic-length-array", "length-field-location": location, "element-field-class": byte()})
}

pub(super) fn optional(path: &[&str], content: Value) -> Value {
    json!({"type": "optional", "selector-field-location": in_payload(path), "field-class": content})
}

/// Each option is a name, which may be empty for none, a range and a class.
pub(super) fn variant<const N: usize>(
    path: &[&str],
    options: [(&str, [i64; 2], Value); N],
) -> Value {
    let options = options.map(|(name, range, class)| {
        let option = json!({"selector-field-ranges": [range], "field-class": class});
        if name.is_empty() { option } else { with(option, json!({"name": name})) }
    });
    json!({"type": "variant", "selector-field-location": in_payload(path), "options": options.as_slice()})
}

pub(super) fn stream(properties: Value) -> Value {
    with(json!({"type": "data-stream-class"}), properties)
}

/// The fragments that follow the preamble, one on each line.
pub(super) fn metadata<const N: usize>(fragments: [Value; N]) -> String {
    let all = [json!({"type": "preamble", "version": 2})].into_iter().chain(fragments);
    all.map(|fragment| format!("\x1e{fragment}\n")).collect()
}

/// A trace with one event record class, `e`.
pub(super) fn payload<const N: usize>(members: [(&str, Value); N]) -> String {
    metadata([stream(json!({})), event(0, "e", structure(members))])
}
