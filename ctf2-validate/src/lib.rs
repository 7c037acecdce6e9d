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

mod damage;
mod dialect;
mod document;
pub mod example_templates;
mod input;
mod json;
mod limit;
mod origins;
mod ratified;
pub mod resolved;
mod rules;
mod schema;
mod session;
mod sites;
mod span_table;

use ctf2_diagnostics::Policy;
pub use ctf2_diagnostics::{Diagnostic, Place, Rule, Severity};
use ctf2_model::Metadata;

pub use crate::dialect::Dialect;
pub use crate::input::Input;
#[cfg(feature = "schema")]
pub use crate::schema::{Schema, SchemaError};
pub use crate::session::Valid;
use crate::session::{Goal, Session};

/// The diagnostics about one trace, in the order of its files and lines.
pub type Report = ctf2_diagnostics::Report<Dialect>;

/// Runs every rule on a model. A diagnostic gives its place as a JSON pointer.
pub fn validate(metadata: &Metadata) -> Result<Valid, Report> {
    let mut session = Session::without_text(Dialect::Ctf2, Goal::Resolve, Policy::default(), ());
    metadata.fragments.iter().for_each(|fragment| session.validator.check(fragment));
    session.finish().into_valid()
}

/// The rules of this crate.
pub fn rules() -> Vec<&'static Rule> {
    let of_input = [document::RULES, damage::RULES, limit::RULES, schema::RULES].concat();
    [of_input, json::rules(), ratified::rules(), rules::rules()].concat()
}

/// What the front end of a dialect works with.
///
/// A [`Document`](front_end::Document) tells its dialect. The front end of that dialect reads it
/// into a [`Session`](front_end::Session), which runs the shared rules on each fragment.
///
/// ```
/// use ctf2_validate::Input;
/// use ctf2_validate::front_end::{Document, Goal, Session, read_ratified};
///
/// let document = Document::new(Input::new("metadata", "\x1e{\"type\": \"preamble\", \"version\": 3}\n"))?;
/// let mut session = Session::new(&document, Goal::Check, Default::default(), ());
/// read_ratified(&mut session);
/// assert!(session.finish().report.has_errors());
/// # Ok::<(), ctf2_validate::Report>(())
/// ```
pub mod front_end {
    pub use crate::document::{Document, Packets};
    pub use crate::limit::{LIMIT_EXCEEDED, limit_exceeded};
    pub use crate::ratified::read as read_ratified;
    pub use crate::rules::{
        BROKEN_NAME, INVALID_LENGTH_FIELD, Lost, broken_class, misleading_type_name, too_deep,
    };
    pub use crate::session::{Goal, Outcome, Output, Session};
    pub use crate::span_table::{SpanNode, SpanTable};
}

/// What the proposal's reader needs.
#[doc(hidden)]
pub mod internal {
    pub use crate::rules::{
        DUPLICATE_MEMBER, DUPLICATE_OPTION, INCOMPLETE_PATH, NO_OPTIONS, REVERSED_RANGE,
        UNKNOWN_ALIAS, UNKNOWN_CLOCK, bits_fault, duplicate_alias, duplicate_name,
    };

    /// JSON with spans, and checks of its shape.
    pub mod json {
        pub use crate::json::{
            INTEGER_OUT_OF_RANGE, INVALID_VALUE, JSON_SYNTAX, Kind, MISSING_PROPERTY, Node, Object,
            Shape, Shapes, Tree, UNKNOWN_TYPE, WRONG_JSON_TYPE,
        };
        pub use crate::ratified::{INVALID_ALIGNMENT, fragment_spans};
    }
}
