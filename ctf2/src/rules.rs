//! The one table of rules.

use crate::Rule;

/// Each crate's rules, by module and by file.
static TABLES: &[&[&[&[&Rule]]]] = &[
    ctf2_validate::internal::RULES,
    ctf2_convert::internal::RULES,
    tsdl2json::internal::RULES,
    ctf2_data::internal::RULES,
    &[&[crate::readers::RULES]],
];

/// Every rule that a diagnostic can have.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    TABLES.iter().copied().flatten().copied().flatten().copied().flatten().copied()
}

/// The rule that has this code.
///
/// ```
/// assert_eq!(ctf2::rule("unknown-alias").unwrap().severity(), ctf2::Severity::Error);
/// ```
pub fn rule(code: &str) -> Option<&'static Rule> {
    rules().find(|rule| rule.code() == code)
}
