//! House rules: holding metadata to a JSON Schema of the user's own.

#[cfg(feature = "schema")]
mod compiled;
#[cfg(feature = "schema")]
mod instances;
#[cfg(feature = "schema")]
mod violation;

use ctf2_diagnostics::rules;

#[cfg(feature = "schema")]
pub use self::compiled::{Schema, SchemaError};
use crate::example_templates;

rules! {
    /// A fragment does not fit the JSON Schema that was given with `--schema`.
    ///
    /// Such a schema holds a project's own rules. The JSON dialects are held to it as they are
    /// written, and TSDL as `ctf2 upgrade` writes it.
    SCHEMA_VIOLATION = error("schema-violation", "JSON Schema 2020-12")
        .reported_by("check --schema schema.json")
        .example(example_templates::FRAGMENTS, r#"␞{"type": "data-stream-class"«|, "name": "sensors"»}"#)
        .file(
            "schema.json",
            r#"{"if": {"properties": {"type": {"const": "data-stream-class"}}},
 "then": {"description": "every data stream class has a name", "required": ["name"]}}"#,
        );
}
