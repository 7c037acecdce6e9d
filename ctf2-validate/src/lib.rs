//! Validates Common Trace Format 2 metadata, and reports every mistake in one run.
//!
//! ```
//! use ctf2_model::{DataStreamClass, EventRecordClass, Metadata, Preamble, Structure};
//!
//! let payload = Structure::new().member("rpm", "u16");
//! let metadata = Metadata::new()
//!     .with(Preamble::default())
//!     .with(DataStreamClass::new(0))
//!     .with(EventRecordClass::new(0).payload_field_class(payload));
//!
//! let report = ctf2_validate::validate(&metadata).unwrap_err();
//! let diagnostic = &report.diagnostics()[0];
//! assert_eq!(diagnostic.code(), "unknown-alias");
//! assert_eq!(diagnostic.place().pointer(), Some("/2/payload-field-class/member-classes/0/field-class"));
//! ```
//!
//! Metadata that passes yields its [`resolved`] classes. To check a file in any dialect, use the
//! `ctf2` crate.

mod clock_restarts;
mod damage;
mod diagnostic;
mod dialect;
mod example;
mod finding;
mod input;
mod json;
mod limit;
mod origins;
mod pointer;
mod ratified;
mod report;
pub mod resolved;
mod rule;
mod rules;
mod schema;
mod session;
mod source;
mod span_table;
mod text;
mod upgrade;
mod wording;
mod workarounds;

use ctf2_model::Metadata;

pub use crate::diagnostic::{Diagnostic, Place};
pub use crate::dialect::Dialect;
use crate::finding::Policy;
pub use crate::input::Input;
pub use crate::report::Report;
use crate::resolved::TraceClass;
pub use crate::rule::{Rule, Severity};
#[cfg(feature = "schema")]
pub use crate::schema::{Schema, SchemaError};
use crate::session::Session;

/// Metadata that passed validation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Valid {
    /// Its resolved classes.
    pub trace_class: TraceClass,
    /// Its warnings.
    pub report: Report,
}

/// Runs every rule on a model. A diagnostic gives its place as a JSON pointer.
pub fn validate(metadata: &Metadata) -> Result<Valid, Report> {
    Session::run_on_model(metadata, Policy::default()).into_valid()
}

/// What the toolkit's other crates share. No stability is promised.
#[doc(hidden)]
pub mod internal {
    pub use crate::clock_restarts::clock_restarts;
    pub use crate::example::{Example, Twin, differing_lines, frames};
    pub use crate::finding::{At, Finding, Findings, Policy};
    pub use crate::limit::{LIMIT_EXCEEDED, limit_exceeded};
    pub use crate::origins::Origins;
    pub use crate::pointer::{Pointer, Site, Step};
    pub use crate::rule::{Declaration, rules};
    pub use crate::rules::misleading_type_name;
    pub use crate::rules::{
        BROKEN_NAME, INVALID_LENGTH_FIELD, Lost, Words, broken_class, broken_location, too_deep,
    };
    pub use crate::rules::{
        DUPLICATE_MEMBER, DUPLICATE_OPTION, INCOMPLETE_PATH, NO_OPTIONS, REVERSED_RANGE,
        UNKNOWN_ALIAS, UNKNOWN_CLOCK, bits_fault, duplicate_alias, duplicate_name, name_bit,
    };
    pub use crate::session::{Goal, Outcome, Packets, Session};
    pub use crate::source::{Source, Span};
    pub use crate::span_table::{SpanNode, SpanTable};
    pub use crate::wording::{abbreviates, counted, list, nearest, quoted, visible, visible_char};

    /// JSON with spans, and checks of its shape.
    pub mod json {
        pub use crate::json::{
            INTEGER_OUT_OF_RANGE, INVALID_VALUE, JSON_SYNTAX, Kind, MISSING_PROPERTY, Node, Object,
            Shape, Shapes, Tree, UNKNOWN_TYPE, WRONG_JSON_TYPE, plain_length,
        };
        pub use crate::ratified::{INVALID_ALIGNMENT, fragment_spans};
    }

    /// The rules of this crate, file by file.
    pub static RULES: &[&[&[&crate::Rule]]] = &[
        &[crate::text::RULES, crate::damage::RULES, crate::limit::RULES, crate::schema::RULES],
        &[crate::clock_restarts::RULES],
        crate::json::RULES,
        crate::ratified::RULES,
        crate::rules::RULES,
    ];
}
