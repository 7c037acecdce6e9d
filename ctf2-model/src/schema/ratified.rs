//! Ratified fragments and field classes, with what their rules add to the shapes of their types.

use schemars::SchemaGenerator;
use serde_json::{Value, json};

use super::dispatch::{dispatch, or_alias};
use super::{define, float_length, has, merge, scopes};
use crate::{FieldClass, Fragment, Role};

define!(Fragment, |generator| {
    dispatch(generator, ("type", "The kind of fragment."), Fragment::SCHEMAS, fragment)
});

define!(FieldClass, |generator| {
    let key = ("type", "The kind of field class.");
    let classes = dispatch(generator, key, FieldClass::SCHEMAS, field_class);
    or_alias(classes, "A field class (§5.3), or the name of an earlier field class alias.")
});

fn fragment(generator: &mut SchemaGenerator, name: &str) -> Value {
    match name {
        "clock-class" => json!({"properties": {"frequency": {"minimum": 1}}}),
        "trace-class" => scopes::of_trace_class(generator),
        "data-stream-class" => scopes::of_data_stream_class(generator),
        "event-record-class" => scopes::of_event_record_class(generator),
        _ => json!({}),
    }
}

fn field_class(_: &mut SchemaGenerator, name: &str) -> Value {
    let mut constraints = json!({});
    let mut constrain = |key: &str, it| merge(&mut constraints, json!({"properties": {key: it}}));
    if name.starts_with("fixed-length-") {
        constrain("length", json!({"minimum": 1}));
    }
    if name.starts_with("dynamic-length-") {
        constrain("length-field-location", location());
    }
    if name.ends_with("-blob") {
        constrain("media-type", json!({"default": "application/octet-stream"}));
    }
    match name {
        "fixed-length-bit-map" => constrain("flags", json!({"minProperties": 1})),
        "fixed-length-floating-point-number" => constrain("length", float_length()),
        "optional" => constrain("selector-field-location", location()),
        "variant" => {
            constrain("selector-field-location", location());
            constrain("options", json!({"minItems": 1}));
        }
        _ => {}
    }
    merge(&mut constraints, roles(name));
    constraints
}

/// A path ends with a name. All that a schema can say is that it has one.
fn location() -> Value {
    let has_name = json!({"contains": {"not": {"type": "null"}}});
    json!({"properties": {"path": {"minItems": 1, "if": {"minItems": 1}, "then": has_name}}})
}

/// Which class may carry which role.
fn roles(name: &str) -> Value {
    let (magic, uuid) = (Role::PacketMagicNumber, Role::MetadataStreamUuid);
    let (allowed, sized): (&dyn Fn(&&Role) -> bool, _) = match name {
        "fixed-length-unsigned-integer" => (&|&&it| it != uuid, Some((magic, 32))),
        "variable-length-unsigned-integer" => (&|&&it| it != uuid && it != magic, None),
        "static-length-blob" => (&|&&it| it == uuid, Some((uuid, 16))),
        _ => return json!({}),
    };
    let allowed: Vec<_> = Role::ALL.iter().filter(allowed).collect();
    let mut constraints = json!({"properties": {"roles": {"items": {"enum": allowed}}}});
    if let Some((role, length)) = sized {
        constraints["if"] = has("roles", json!({"type": "array", "contains": {"const": role}}));
        constraints["then"] = json!({"properties": {"length": {"if": {"type": "integer"}, "then": {"const": length}}}});
    }
    constraints
}
