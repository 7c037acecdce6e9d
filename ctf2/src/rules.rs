//! The one table of rules.

use ctf2_metadata::internal::{READER_RULES, RULES};

use crate::Rule;

/// Every rule that a diagnostic can have.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    let crates = RULES.iter().copied().chain([ctf2_data::internal::RULES]);
    crates.flatten().copied().flatten().copied().flatten().chain(READER_RULES).copied()
}

/// The rule that has this code.
///
/// ```
/// assert_eq!(ctf2::rule("unknown-alias").unwrap().severity(), ctf2::Severity::Error);
/// ```
pub fn rule(code: &str) -> Option<&'static Rule> {
    rules().find(|rule| rule.code() == code)
}
