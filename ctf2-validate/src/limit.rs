//! The refusal of input that is past a limit.

use ctf2_diagnostics::{Finding, rules};

use crate::example_templates;

rules! {
    /// The input is past one of this toolkit's limits.
    ///
    /// The formats bound neither size nor nesting, so a small file could take any amount of time
    /// or memory. The limits are far above what tracers write, and the message names the one met.
    pub LIMIT_EXCEEDED = error("limit-exceeded", "RFC 8259 §9").example(
        example_templates::BEFORE_STREAM,
        r#"␞{"type": "trace-class", "attributes": {"example.org": «⟦[×600⟧⟦]×600⟧|[]»}}"#,
    );
}

/// Against the limit on expansion, a copy counts as one field type for so many bytes of its text.
pub const BYTES_OF_A_SMALL_TYPE: usize = 16;

/// Says that `what` happened, and names the constant in `ctf2_model::limits` with its value.
pub fn limit_exceeded(what: &str, name: &str, value: usize) -> Finding {
    Finding::new(&LIMIT_EXCEEDED, format!("{what}: the limit {name} is {value}"))
}
