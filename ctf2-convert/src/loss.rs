//! What the proposal cannot say.

use ctf2_diagnostics::{Finding, rules};
use ctf2_validate::example_templates;

rules! {
    /// The metadata uses something that the proposal cannot say.
    ///
    /// That is a reversed bit order, a null-terminated string that is not UTF-8, a role inside an
    /// array or on only some of the fields that one path reaches, several classes with no field
    /// to select among them, or an extension.
    NO_PROPOSAL_EQUIVALENT = error("no-proposal-equivalent", "CTF2-PROP-1.0, layers 1 and 2")
        .reported_by("convert --to proposal")
        .example(
            example_templates::PAYLOAD,
            r#"{"name": "title", "field-class": {"type": "null-terminated-string"«, "encoding": "utf-16le"|»}}"#,
        );
}

pub(crate) fn not_in_proposal(what: impl std::fmt::Display, why: &str) -> Finding {
    Finding::new(&NO_PROPOSAL_EQUIVALENT, format!("the proposal cannot say {what}: {why}"))
}
