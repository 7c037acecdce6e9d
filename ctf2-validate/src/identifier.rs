//! Identifiers, which C, TSDL and `jq` spell alike.

/// Whether `name` is ASCII letters, digits and underscores, and starts with no digit. A keyword counts.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c == '_' || c.is_ascii_alphanumeric())
}
