//! A user's schema, ready to apply.

use std::sync::Arc;
use std::{fmt, io, panic, thread};

use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, Findings};
use ctf2_model::Metadata;
use ctf2_model::limits::SCHEMA_STACK_BYTES;
use jsonschema::error::ValidationErrorKind;
use jsonschema::{ValidationError, Validator};
use serde_json::Value;

use super::{SCHEMA_VIOLATION, instances, violation};
use crate::origins::Origins;

/// A JSON Schema that each fragment is to fit.
///
/// One whose `type` is `array` is applied once instead, to the array of all fragments.
#[derive(Clone, Debug)]
pub struct Schema(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    json: Value,
    validator: Validator,
}

/// Why a text is not a JSON Schema that can be used.
#[derive(Clone, Debug)]
pub struct SchemaError(String);

impl fmt::Display for SchemaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for SchemaError {}

impl Schema {
    /// Reads a schema, of draft 2020-12 unless its `$schema` names another.
    ///
    /// It may refer only to itself: nothing is fetched, from the network or from a file.
    pub fn new(text: &str) -> Result<Self, SchemaError> {
        let json: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| SchemaError(format!("it is not JSON: {error}")))?;
        let built = on_large_stack(|| ctf2_jsonschema::compile(&json));
        let validator = built.map_err(|error| SchemaError(error.to_string()))?.map_err(refusal)?;
        Ok(Self(Arc::new(Compiled { json, validator })))
    }

    /// Unstable: applies it to metadata that has no error: to `lowered` if that is given, else to the
    /// text.
    pub fn check(&self, origins: &Origins, lowered: Option<&Metadata>, findings: &mut Findings) {
        let Compiled { json, validator } = &*self.0;
        let applied = on_large_stack(|| {
            instances::for_each(origins, lowered, json["type"] == "array", |instance| {
                let value = match &instance.value {
                    Ok(value) => value,
                    Err(error) => return findings.push(unusable(error).at(instance.at(""))),
                };
                for error in validator.iter_errors(value) {
                    violation::report(&error, json, &instance, findings);
                }
            });
        });
        applied.unwrap_or_else(|error| findings.push(unusable(&error)));
    }
}

fn unusable(cause: &dyn fmt::Display) -> Finding {
    Finding::new(&SCHEMA_VIOLATION, format!("the schema cannot be applied here: {cause}"))
}

fn refusal(error: ValidationError) -> SchemaError {
    SchemaError(match error.kind() {
        ValidationErrorKind::Referencing(cause) => {
            format!("a reference leads nowhere within it, and none is ever fetched: {cause}")
        }
        _ => {
            let (place, cause) = (error.instance_path().as_str(), violation::described(&error));
            format!("it is not a valid JSON Schema at {}: {cause}", quoted(&format!("#{place}")))
        }
    })
}

fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<T> {
    thread::scope(|scope| {
        let worker =
            thread::Builder::new().stack_size(SCHEMA_STACK_BYTES).spawn_scoped(scope, work)?;
        Ok(worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    })
}
