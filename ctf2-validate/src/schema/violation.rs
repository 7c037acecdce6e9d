//! From a validator's errors to findings.

use ctf2_diagnostics::wording::{quoted, visible};
use ctf2_diagnostics::{Finding, Findings};
use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use serde_json::Value;

use super::SCHEMA_VIOLATION;
use super::instances::Instance;

/// A message may quote any part of a schema. It is cut after so many characters.
const LONGEST_MESSAGE: usize = 300;

pub(super) fn report(
    error: &ValidationError,
    schema: &Value,
    instance: &Instance,
    findings: &mut Findings,
) {
    let path = error.instance_path();
    let mut push = |message: String, pointer: &str| {
        let finding = Finding::new(&SCHEMA_VIOLATION, message);
        findings.push(match findings.is_full() {
            true => finding,
            false => finding.at(instance.at(pointer)).help(help(error, schema)),
        });
    };
    match error.kind() {
        Kind::Required { property: Value::String(key) } => {
            push(format!("the schema requires the property {}", quoted(key)), path.as_str());
        }
        Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected } => {
            for key in unexpected {
                let message = format!("the schema does not allow the property {}", quoted(key));
                push(message, path.join(key).as_str());
            }
        }
        _ => push(format!("by the schema, {}", described(error)), path.as_str()),
    }
}

/// The validator's words, without the whole of a large value.
pub(super) fn described(error: &ValidationError) -> String {
    let subject = match &**error.instance() {
        Value::Object(_) => "this object".to_owned(),
        Value::Array(_) => "this array".to_owned(),
        scalar => quoted(&scalar.to_string()).to_string(),
    };
    match error.kind() {
        Kind::Not { .. } | Kind::FalseSchema => format!("{subject} is not allowed here"),
        Kind::Contains => format!("{subject} lacks a required element"),
        Kind::Constant { expected_value } => {
            format!("{subject} must be {}", quoted(&expected_value.to_string()))
        }
        _ => clipped(&error.masked_with(subject).to_string()),
    }
}

/// Names the keyword, after the description that is nearest above it.
fn help(error: &ValidationError, schema: &Value) -> String {
    let keyword = error.schema_path().as_str();
    let mut above =
        keyword.rmatch_indices('/').filter_map(|(end, _)| schema.pointer(&keyword[..end]));
    let see = format!("see `#{}` in the schema", visible(&clipped(keyword)));
    match above.find_map(|it| it["description"].as_str()) {
        Some(description) => format!("{}; {see}", clipped(description.trim_end_matches('.'))),
        None => see,
    }
}

fn clipped(text: &str) -> String {
    match text.char_indices().nth(LONGEST_MESSAGE) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
