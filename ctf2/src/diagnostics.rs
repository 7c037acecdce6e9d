//! The parts of a [`Diagnostic`](crate::Diagnostic) and a [`Rule`](crate::Rule), and the means to
//! print them.

#[cfg(feature = "miette")]
pub use ctf2_diagnostics::Excerpts;
pub use ctf2_diagnostics::{
    Applicability, Cause, Edit, Example, Fix, MAX_DIAGNOSTICS, Twin, differing_lines,
};

/// Puts the text of a trace into a message, safely and in the style of the toolkit's own.
pub mod wording {
    pub use ctf2_diagnostics::wording::{
        counted, inert_json, list, log_line, nearest, quoted, visible, visible_char,
    };
}
