//! The schema of an object, from its declaration in the model.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;
use serde_json::{Map, Value};

pub(crate) struct Object<'a> {
    generator: &'a mut SchemaGenerator,
    description: &'static str,
    properties: Map<String, Value>,
    required: Vec<Value>,
    is_open: bool,
}

impl<'a> Object<'a> {
    pub(crate) fn new(generator: &'a mut SchemaGenerator, doc: &'static str) -> Self {
        let (properties, required) = Default::default();
        Self { generator, description: doc.trim(), properties, required, is_open: false }
    }

    pub(crate) fn inherits<T: JsonSchema>(mut self) -> Self {
        let group = T::json_schema(self.generator).to_value();
        self.properties.extend(group["properties"].as_object().cloned().unwrap_or_default());
        self.required.extend(group["required"].as_array().cloned().unwrap_or_default());
        self
    }

    /// A type that states a default, as numeric IDs do, may be absent though it is always written.
    pub(crate) fn required<T: JsonSchema>(mut self, key: &str, doc: &str) -> Self {
        if self.add::<T>(key, doc).get("default").is_none() {
            self.required.push(key.into());
        }
        self
    }

    pub(crate) fn optional<T: JsonSchema>(mut self, key: &str, doc: &str) -> Self {
        self.add::<T>(key, doc);
        self
    }

    pub(crate) fn defaulted<T>(mut self, key: &str, doc: &str) -> Self
    where
        T: JsonSchema + Default + Serialize,
    {
        self.add::<T>(key, doc)["default"] = serde_json::json!(T::default());
        self
    }

    /// Allows any other property, since the model keeps them in the field of this name.
    pub(crate) fn keeps_others_in(self, _field: &str) -> Self {
        Self { is_open: true, ..self }
    }

    fn add<T: JsonSchema>(&mut self, key: &str, doc: &str) -> &mut Value {
        let mut schema = self.generator.subschema_for::<T>();
        // Validators do not know schemars' name for the range of a `u64`.
        if schema.remove("format").is_some_and(|format| format == "uint64") {
            schema.insert("maximum".into(), u64::MAX.into());
        }
        schema.insert("description".into(), doc.trim().into());
        self.properties.entry(key).or_insert(schema.into())
    }

    pub(crate) fn finish(self) -> Schema {
        json_schema!({
            "description": self.description,
            "type": "object",
            "properties": self.properties,
            "required": self.required,
            "additionalProperties": self.is_open,
        })
    }
}
