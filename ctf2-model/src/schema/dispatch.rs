//! Objects of several kinds, told apart by one property.
//!
//! With `oneOf` a validator could only say that no kind fits, and would take exponential time to
//! find that out. With `if` and `then` it gives one error for each fault.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::{has, merge};

/// One variant of an enumeration in the model.
pub(crate) struct Kind {
    name: &'static str,
    doc: Option<&'static str>,
    schema: fn(&mut SchemaGenerator) -> Schema,
}

impl Kind {
    pub(crate) const fn of<T: JsonSchema>(name: &'static str, doc: &'static str) -> Self {
        Self { name, doc: Some(doc), schema: T::json_schema }
    }

    /// A kind that its type describes.
    pub(crate) const fn named<T: JsonSchema>(name: &'static str) -> Self {
        Self { name, doc: None, schema: T::json_schema }
    }
}

/// What a kind asks beyond the shape of its type, given its name.
pub(super) type Constraints = fn(&mut SchemaGenerator, &str) -> Value;

/// Defines each kind under its name, and chooses among them by the property `key`.
pub(super) fn dispatch(
    generator: &mut SchemaGenerator,
    (key, description): (&str, &str),
    kinds: &[Kind],
    constraints: Constraints,
) -> Schema {
    let branch = |kind: &Kind| {
        let mut schema = (kind.schema)(generator).to_value();
        schema["description"] =
            kind.doc.map_or(schema["description"].take(), |it| it.trim().into());
        schema["properties"][key] = json!({"description": description, "const": kind.name});
        merge(&mut schema, constraints(generator, kind.name));
        let then = reference(generator, kind.name);
        generator.definitions_mut().insert(kind.name.into(), schema);
        json!({"if": has(key, json!({"const": kind.name})), "then": then})
    };
    let branches: Vec<_> = kinds.iter().map(branch).collect();
    let names: Vec<_> = kinds.iter().map(|kind| kind.name).collect();
    json_schema!({
        "type": "object",
        "required": [key],
        "properties": {key: {"description": description, "enum": names}},
        "allOf": branches,
    })
}

/// Also takes the name of an alias.
pub(super) fn or_alias(mut schema: Schema, description: &str) -> Schema {
    schema.insert("type".into(), json!(["object", "string"]));
    schema.insert("description".into(), description.into());
    schema
}

pub(super) fn reference(generator: &SchemaGenerator, name: &str) -> Value {
    let definitions = generator.settings().definitions_path.trim_matches(['#', '/']);
    json!({"$ref": format!("#/{definitions}/{name}")})
}
