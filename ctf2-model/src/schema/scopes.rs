//! What holds for all the field classes that are written in a scope, however deep.

use schemars::SchemaGenerator;
use serde_json::{Value, json};

use super::dispatch::reference;
use super::{has, merge};
use crate::{FieldClass, Role, Scope};

pub(super) fn of_trace_class(generator: &mut SchemaGenerator) -> Value {
    let no_magic = throughout(generator, "WithoutMagic", without(&[Role::PacketMagicNumber]));
    let first = json!({"properties": {"field-class": children(&no_magic)}});
    let members =
        json!({"prefixItems": [first], "items": {"properties": {"field-class": no_magic}}});
    let mut constraints = scopes(generator, &[Scope::PacketHeader]);
    constraints["properties"][Scope::PacketHeader.property()]["properties"] =
        json!({"member-classes": members});
    constraints
}

pub(super) fn of_data_stream_class(generator: &mut SchemaGenerator) -> Value {
    let timestamps = [Role::DefaultClockTimestamp, Role::PacketEndDefaultClockTimestamp];
    let timeless = throughout(generator, "WithoutTimestamps", without(&timestamps));
    let (context, header) = (Scope::PacketContext, Scope::EventRecordHeader);
    let mut constraints = scopes(generator, &[context, header, Scope::EventRecordCommonContext]);
    constraints["if"] = json!({"not": {"required": ["default-clock-class-id"]}});
    constraints["then"] =
        json!({"properties": {context.property(): timeless, header.property(): timeless}});
    constraints
}

pub(super) fn of_event_record_class(generator: &mut SchemaGenerator) -> Value {
    scopes(generator, &[Scope::EventRecordSpecificContext, Scope::EventRecordPayload])
}

/// Each is a structure, has only its own roles, and refers to no later scope.
fn scopes(generator: &mut SchemaGenerator, scopes: &[Scope]) -> Value {
    let mut constraints = json!({});
    for &scope in scopes {
        let foreign = Role::ALL.iter().copied().filter(|role| !role.scopes().contains(&scope));
        let mut each = without(&foreign.collect::<Vec<_>>());
        let later: Vec<_> = Scope::ALL.iter().filter(|&&other| other > scope).collect();
        if !later.is_empty() {
            let location = json!({"properties": {"origin": {"not": {"enum": later}}}});
            each["properties"]["length-field-location"] = location.clone();
            each["properties"]["selector-field-location"] = location;
        }
        constraints["properties"][scope.property()] = json!({
            "allOf": [throughout(generator, &format!("In{scope:?}"), each)],
            "if": has("type", json!({"enum": FieldClass::TYPE_NAMES})),
            "then": {"properties": {"type": {"const": "structure"}}},
        });
    }
    constraints
}

fn without(roles: &[Role]) -> Value {
    json!({"properties": {"roles": {"items": {"not": {"enum": roles}}}}})
}

/// Defines `name` as `each`, of a field class and of all those within it.
fn throughout(generator: &mut SchemaGenerator, name: &str, mut each: Value) -> Value {
    let itself = reference(generator, name);
    merge(&mut each, children(&itself));
    generator.definitions_mut().insert(name.into(), each);
    itself
}

/// Holds the field classes that lie directly in one to `schema`.
fn children(schema: &Value) -> Value {
    let entries = json!({"items": {"properties": {"field-class": schema}}});
    json!({"properties": {
        "member-classes": entries,
        "options": entries,
        "element-field-class": schema,
        "field-class": schema,
    }})
}
