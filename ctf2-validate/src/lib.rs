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
//!
//! An item whose description starts with "Unstable" is public only for the toolkit's own crates, and
//! may change in any release.

mod damage;
mod dialect;
mod document;
#[cfg(feature = "editing")]
pub mod editing;
pub mod example_templates;
mod identifier;
mod input;
mod json;
mod limit;
mod origins;
mod proposal;
mod proposal_sites;
mod ratified;
mod repeated_names;
pub mod resolved;
mod rules;
mod schema;
mod session;
mod sites;
mod span_table;

use ctf2_diagnostics::Policy;
pub use ctf2_diagnostics::{Diagnostic, Place, Rule, Severity};
use ctf2_model::Metadata;

pub use crate::dialect::{Dialect, Report};
pub use crate::input::Input;
#[cfg(feature = "schema")]
pub use crate::schema::{Schema, SchemaError};
pub use crate::session::Valid;
use crate::session::{Goal, Session};

/// Runs every rule on a model. A diagnostic gives its place as a JSON pointer.
pub fn validate(metadata: &Metadata) -> Result<Valid, Report> {
    let mut session = Session::without_text(Dialect::Ctf2, Goal::Resolve, Policy::default(), ());
    metadata.fragments.iter().for_each(|fragment| session.validator.check(fragment));
    session.finish().into_valid()
}

/// Runs every rule on a model of the proposal, and gives the warnings or the errors.
///
/// A diagnostic gives its place as a JSON pointer, in which `/0` is the version string.
///
/// ```
/// use ctf2_model::proposal::*;
///
/// let text = TextSequence::new(FieldPath::relative(["size"]));
/// let metadata = Metadata::new()
///     .with(TraceClass::new())
///     .with(DataStreamClass::new())
///     .with(EventRecordClass::new().payload_field_type(Struct::new().field("note", text)));
///
/// let report = ctf2_validate::validate_proposal(&metadata).unwrap_err();
/// let diagnostic = &report.diagnostics()[0];
/// assert_eq!(diagnostic.code(), "unresolved-path");
/// assert_eq!(diagnostic.place().pointer(), Some("/3/payload-field-type/fields/0/field-type/length/0"));
/// ```
pub fn validate_proposal(metadata: &ctf2_model::proposal::Metadata) -> Result<Report, Report> {
    let mut session = Session::without_text(Dialect::Proposal, Goal::Check, Policy::default(), ());
    proposal::check_proposal(&mut session, metadata);
    session.finish().into_valid().map(|valid| valid.report)
}

/// The rules of this crate.
pub fn rules() -> Vec<&'static Rule> {
    let of_input = [document::RULES, damage::RULES, limit::RULES, schema::RULES].concat();
    [of_input, json::rules(), ratified::rules(), rules::rules(), proposal::rules()].concat()
}

/// Unstable: what the front end of a dialect works with.
///
/// A [`Document`](front_end::Document) tells its dialect. The front end of that dialect reads it
/// into a [`Session`], which runs the shared rules on each fragment.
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
    pub use crate::proposal::{check_proposal, read_proposal};
    pub use crate::ratified::read as read_ratified;
    pub use crate::rules::{
        BROKEN_NAME, INVALID_LENGTH_FIELD, Lost, broken_class, misleading_type_name, too_deep,
    };
    pub use crate::session::{Goal, Outcome, Output, Session};
    pub use crate::span_table::{SpanNode, SpanTable};
}

/// Unstable: what the crates share that write metadata or code from resolved classes.
///
/// Notes are attributes that carry what one dialect cannot say. Labels must select exactly the
/// values that the ranges of options did.
pub mod conversion {
    pub use crate::identifier::is_identifier;
    pub use crate::limit::BYTES_OF_A_SMALL_TYPE;
    pub use crate::proposal::loss::content_size_alone;
    pub use crate::proposal::notes::{
        Notes, ProposalNotes, RatifiedNotes, StandIn, Standard, Subject, Substitute, UnionNote,
        lost_alias_attributes,
    };
    pub use crate::proposal::ranges::{
        capacity, complement, integer_values, within, without_overlap,
    };
    pub use crate::repeated_names::{Reread, refusal_of_long_names};
}
