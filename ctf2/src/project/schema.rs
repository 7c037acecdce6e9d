//! The JSON Schema of the project file.

use serde_json::{Value, json};

use super::read::{change_codes, reader_names, warning_codes};

/// The text of the JSON Schema (draft 2020-12) of a project file, for editors of TOML.
pub fn schema() -> String {
    let entry = json!({
        "type": "object",
        "required": ["files"],
        "additionalProperties": false,
        "properties": {
            "files": {
                "description": "The files to join, in this order. Paths are relative to the project file.",
                "type": "array",
                "items": {"type": "string", "minLength": 1},
                "minItems": 1,
                "uniqueItems": true,
            },
            "readers": names("The readers that must take the metadata.", reader_names()),
            "allow": names("The codes of the warnings to leave out.", warning_codes()),
            "schema": {
                "description": "The path of a JSON Schema of your own, which each fragment must fit.",
                "type": "string",
                "minLength": 1,
            },
            "allow-changes": names("The codes of the changes that `ctf2 diff` accepts.", change_codes()),
            "upgraded": {
                "description": "Whether the build upgrades the files. CTF 2 then needs no record separators, and readers are held to the result.",
                "type": "boolean",
                "default": false,
            },
        },
    });
    let project = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A project file of ctf2 (ctf2.toml)",
        "type": "object",
        "required": ["metadata"],
        "additionalProperties": false,
        "properties": {
            "metadata": {
                "description": "One entry for each metadata of the project.",
                "type": "array",
                "items": entry,
                "minItems": 1,
            },
        },
    });
    format!("{project:#}\n")
}

fn names(description: &str, names: impl Iterator<Item = &'static str>) -> Value {
    let mut names: Vec<_> = names.collect();
    names.sort_unstable();
    json!({"description": description, "type": "array", "items": {"enum": names}})
}
