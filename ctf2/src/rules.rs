//! The one table of rules.

use crate::Rule;

/// Every rule that a diagnostic can have.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    let rules =
        [ctf2_metadata::rules(), ctf2_data::rules(), ctf2_generate::rules()].into_iter().flatten();
    #[cfg(feature = "project")]
    let rules = rules.chain(crate::project::RULES.iter().copied());
    rules
}

/// The rule that has this code.
///
/// ```
/// assert_eq!(ctf2::rule("unknown-alias").unwrap().severity(), ctf2::Severity::Error);
/// ```
pub fn rule(code: &str) -> Option<&'static Rule> {
    rules().find(|rule| rule.code() == code)
}
