//! JSON Schemas (draft 2020-12) of the two JSON dialects.
//!
//! ```
//! let schema: serde_json::Value = serde_json::from_str(&ctf2_model::schema::fragment())?;
//! assert_eq!(schema["$defs"]["clock-class"]["properties"]["frequency"]["minimum"], 1);
//! # Ok::<(), serde_json::Error>(())
//! ```
//!
//! The models' types implement [`schemars::JsonSchema`], for use in a schema of your own.

mod dispatch;
mod object;
mod proposal;
mod ratified;
mod scopes;
mod values;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

pub(crate) use self::dispatch::Kind;
pub(crate) use self::object::Object;
use crate::spacing::{Spacing, json_line};

/// The text of the schema of one fragment of ratified CTF 2.
pub fn fragment() -> String {
    text::<crate::Fragment>("A fragment of CTF 2 metadata (CTF2-SPEC-2.0)")
}

/// The text of the schema of a whole metadata array of the proposal.
pub fn proposal() -> String {
    text::<crate::proposal::Metadata>("Metadata of the CTF 2 proposal (CTF2-PROP-1.0)")
}

fn text<T: JsonSchema>(title: &str) -> String {
    let mut schema = SchemaSettings::draft2020_12().into_generator().into_root_schema_for::<T>();
    schema.insert("title".into(), title.into());
    json_line(b"", &schema, Spacing::Pretty)
}

/// Implements `JsonSchema`: as a named definition, or `inline` at each use.
macro_rules! define {
    ($type:ident, inline, $schema:expr) => {
        $crate::schema::define!(@ $type, true, $schema);
    };
    ($type:ident, $schema:expr) => {
        $crate::schema::define!(@ $type, false, $schema);
    };
    (@ $type:ident, $is_inline:literal, $schema:expr) => {
        impl schemars::JsonSchema for $type {
            fn inline_schema() -> bool {
                $is_inline
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn schema_id() -> std::borrow::Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                let schema: fn(&mut schemars::SchemaGenerator) -> schemars::Schema = $schema;
                schema(generator)
            }
        }
    };
}

pub(crate) use define;

/// Adds the keywords of `more` to `schema`, object by object.
fn merge(schema: &mut Value, more: Value) {
    match (schema, more) {
        (Value::Object(schema), Value::Object(more)) => {
            more.into_iter()
                .for_each(|(key, it)| merge(schema.entry(key).or_insert(json!({})), it));
        }
        (schema, more) => *schema = more,
    }
}

/// Holds for an object whose `key` is there and fits `value`.
fn has(key: &str, value: Value) -> Value {
    json!({"type": "object", "required": [key], "properties": {key: value}})
}

/// The lengths of IEEE 754 interchange formats. A length below 1 is refused elsewhere.
fn float_length() -> Value {
    json!({
        "if": {"type": "integer", "minimum": 1},
        "then": {"if": {"maximum": 127}, "then": {"enum": [16, 32, 64]}, "else": {"multipleOf": 32}},
    })
}

fn powers_of_two(from_exponent: u32) -> Vec<u64> {
    (from_exponent..u64::BITS).map(|exponent| 1 << exponent).collect()
}
