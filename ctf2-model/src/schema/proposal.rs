//! The proposal, with what its rules add to the shapes of its types.

use schemars::{JsonSchema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::dispatch::{dispatch, or_alias, reference};
use super::{define, float_length, has, merge, powers_of_two};
use crate::proposal::{
    AbsolutePath, ConstantInteger, EnumMember, EnumRange, Field, FieldPath, FieldType, Fragment,
    Integer, Metadata, Scope, Tag,
};

const UUID: &str = "^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$";

define!(Metadata, |generator| {
    json_schema!({
        "type": "array",
        "prefixItems": [{"description": "The version string.", "const": Metadata::VERSION}],
        "items": generator.subschema_for::<Fragment>(),
        "contains": has("fragment", json!({"const": "trace-class"})),
        "maxContains": 1,
    })
});

define!(Fragment, |generator| {
    dispatch(generator, ("fragment", "The kind of fragment."), Fragment::SCHEMAS, fragment)
});

define!(Tag, |generator| {
    dispatch(generator, ("tag", "What the field means."), Tag::SCHEMAS, |_, _| json!({}))
});

define!(FieldType, |generator| {
    let key = ("field-type", "The kind of field type.");
    let types = dispatch(generator, key, FieldType::SCHEMAS, field_type);
    or_alias(types, "A field type, or the name of an earlier field type alias.")
});

define!(Integer, |generator| {
    let digits = |digit| json!({"properties": {"value": {"pattern": format!("^-?[{digit}]+$")}}});
    let in_base = [(2, "01"), (8, "0-7"), (16, "0-9a-fA-F")].map(
        |(base, digit)| json!({"if": has("base", json!({"const": base})), "then": digits(digit)}),
    );
    json_schema!({
        "description": "An integer of any size: a JSON number, or a constant integer object.",
        "type": ["integer", "object"],
        "if": {"type": "object"},
        "then": {
            "$ref": generator.subschema_for::<ConstantInteger>().get("$ref"),
            "allOf": in_base,
            "if": {"properties": {"base": {"const": 10}}},
            "then": digits("0-9"),
        },
    })
});

define!(EnumMember, |generator| {
    json_schema!({
        "if": {"type": "object", "anyOf": [{"required": ["lower"]}, {"required": ["upper"]}]},
        "then": generator.subschema_for::<EnumRange>(),
        "else": generator.subschema_for::<Integer>(),
    })
});

define!(FieldPath, |generator| {
    json_schema!({
        "description": "Field names, sought from here outward; or an absolute path.",
        "type": ["array", "object"],
        "items": {"type": "string"},
        "minItems": 1,
        "if": {"type": "object"},
        "then": generator.subschema_for::<AbsolutePath>(),
    })
});

fn positive() -> Value {
    json!({"minimum": 1, "properties": {"value": {"not": {"type": "string", "pattern": "^(-|0+$)"}}}})
}

fn not_negative() -> Value {
    json!({"minimum": 0, "properties": {"value": {"not": {"type": "string", "pattern": "^-0*[^0]"}}}})
}

/// With 0 for its default.
fn count() -> Value {
    let mut count = not_negative();
    count["default"] = 0.into();
    count
}

fn fragment(_: &mut SchemaGenerator, name: &str) -> Value {
    json!({"properties": match name {
        "trace-class" => json!({"uuid": {"pattern": UUID}, "tags": tags(&Scope::ALL[..1])}),
        "data-stream-clock-class" => {
            json!({"uuid": {"pattern": UUID}, "freq": positive(), "error-cycles": count()})
        }
        "data-stream-class" => json!({"id": count(), "tags": tags(&Scope::ALL[1..4])}),
        "event-record-class" => json!({
            "id": count(),
            "parent-data-stream-class-id": count(),
            "tags": tags(&Scope::ALL[4..]),
        }),
        _ => json!({}),
    }})
}

/// The scopes in which a tag may mark a field.
fn scopes_of(tag: &str) -> &'static [Scope] {
    match tag {
        "magic" | "uuid" | "data-stream-class-id" | "data-stream-id" => &[Scope::TracePacketHeader],
        "discarded-event-record-count" => {
            &[Scope::TracePacketHeader, Scope::DataStreamPacketContext]
        }
        "update-data-stream-clock-now" => Scope::ALL,
        "event-record-class-id" => &[Scope::DataStreamEventRecordHeader],
        _ => &[Scope::DataStreamPacketContext],
    }
}

/// The tags of the fragment that defines the scopes `own`.
fn tags(own: &[Scope]) -> Value {
    let placement = Tag::NAMES.iter().map(|name| {
        let allowed: Vec<_> = scopes_of(name).iter().filter(|it| own.contains(it)).collect();
        let scope = json!({"if": {"enum": Scope::ALL}, "then": {"enum": allowed}});
        let properties = match allowed[..] {
            [] => json!({"tag": {"not": {"const": name}}}),
            _ => json!({"path": {"properties": {"scope": scope}}}),
        };
        json!({"if": has("tag", json!({"const": name})), "then": {"properties": properties}})
    });
    json!({"items": {"allOf": placement.collect::<Vec<_>>()}})
}

fn field_type(generator: &mut SchemaGenerator, name: &str) -> Value {
    let mut properties = match name {
        "bitarray" | "bool" | "int" | "enum" | "float" => json!({"size": positive()}),
        "array" | "textarray" => json!({"length": not_negative()}),
        "variant" => json!({"choices": {"minItems": 1}}),
        "union" => json!({"fields": union_fields(generator)}),
        _ => json!({}),
    };
    if name == "float" {
        merge(&mut properties["size"], float_length());
    }
    let is_whole_bytes =
        matches!(name, "string" | "varbitarray" | "varbool" | "varint" | "varenum");
    properties["alignment"] = alignment(generator, if is_whole_bytes { 8 } else { 1 });
    json!({"properties": properties})
}

fn alignment(generator: &mut SchemaGenerator, least: u64) -> Value {
    let name = format!("PowerOfTwoFrom{least}");
    let mut power = positive();
    power["if"] = json!({"type": "integer", "minimum": 1, "maximum": u64::MAX});
    power["then"] = json!({"enum": powers_of_two(least.ilog2())});
    generator.definitions_mut().insert(name.clone(), power);
    json!({"allOf": [reference(generator, &name)], "default": least})
}

/// A union may have fields of kinds from a later revision, beside one of a known kind.
fn union_fields(generator: &mut SchemaGenerator) -> Value {
    let unknown = has("field-type", json!({"type": "string", "not": {"enum": FieldType::KINDS}}));
    let mut field = Field::json_schema(generator).to_value();
    let of_field = &mut field["properties"]["field-type"];
    *of_field = json!({
        "description": of_field["description"],
        "if": unknown,
        "else": generator.subschema_for::<FieldType>(),
    });
    generator.definitions_mut().insert("UnionField".into(), field);
    json!({
        "items": reference(generator, "UnionField"),
        "minItems": 1,
        "if": {"minItems": 1},
        "then": {"contains": {"not": has("field-type", unknown)}},
    })
}
