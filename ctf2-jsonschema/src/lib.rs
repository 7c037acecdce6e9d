//! Compiles JSON Schemas for `ctf2-validate`.
//!
//! Unstable: this crate is an inner part of the `ctf2` toolkit, and may change in any release.
//!
//! jsonschema's compiler is generic, so its code is generated in the crate that calls it, and is
//! larger than all the rest of `ctf2-validate`. In a crate of its own it can be left unoptimised.

use jsonschema::{ValidationError, Validator};

/// Compiles `schema`. No reference is fetched, whichever features of jsonschema are on.
pub fn compile(schema: &serde_json::Value) -> Result<Validator, ValidationError<'static>> {
    jsonschema::options().offline().build(schema)
}
