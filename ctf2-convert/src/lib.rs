//! Converts Common Trace Format metadata between the CTF 2 proposal and ratified CTF 2.
//!
//! ```
//! use ctf2_model::proposal::{self, DataStreamClass, DefaultByteOrder, EventRecordClass, Int, TraceClass};
//!
//! let written = proposal::Metadata::new()
//!     .with(TraceClass::new().default_byte_order(DefaultByteOrder::Little))
//!     .with(DataStreamClass::new())
//!     .with(EventRecordClass::new().payload_field_type(Int::new(16)));
//!
//! let ratified = ctf2_convert::to_ratified(&written)?.metadata;
//! let back = ctf2_convert::to_proposal(&ratified)?.metadata;
//! let (_, payload) = back.fragments[2].scopes().next().unwrap();
//! assert_eq!(*payload, Int::new(16).into());
//! # Ok::<(), ctf2_convert::Report>(())
//! ```
//!
//! Both conversions validate first, and neither moves a bit of the data streams. To convert a
//! file in any dialect, use the `ctf2` crate.

mod clock_restarts;
mod loss;
mod to_proposal;
mod upgrade;
mod workarounds;

use ctf2_diagnostics::{Findings, Policy, Rule};
use ctf2_model::{Metadata, Spacing, proposal};
pub use ctf2_validate::Report;
use ctf2_validate::front_end::{Document, Goal, Session, check_proposal};
use ctf2_validate::{Dialect, Input};

use crate::stages::{Upgrade, clock_restarts, proposal_of};

/// Unstable: the stages of a conversion, which are public only for the toolkit's own crates.
pub mod stages {
    pub use crate::clock_restarts::clock_restarts;
    pub use crate::to_proposal::proposal_of;
    pub use crate::upgrade::Upgrade;
}

/// Metadata in its new dialect.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Converted<M> {
    /// The result.
    pub metadata: M,
    /// The warnings about the original, and about what the conversion changed.
    pub report: Report,
}

/// Validates metadata of the proposal, and gives its ratified form.
///
/// A diagnostic's pointer is into the model as JSON, where `/0` is the version string, and its
/// line is that of the model's [`to_text`](proposal::Metadata::to_text) in the pretty spacing.
pub fn to_ratified(metadata: &proposal::Metadata) -> Result<Converted<Metadata>, Report> {
    let (goal, policy) = (Goal::Upgrade, Policy::default);
    let convert = |mut session: Session<Upgrade>| {
        check_proposal(&mut session, metadata);
        Upgrade::finish(session.finish()).map(|(metadata, report)| Converted { metadata, report })
    };
    let result =
        convert(Session::without_text(Dialect::Proposal, goal, policy(), Upgrade::to_model()));
    if result.as_ref().is_ok_and(|it| it.report.diagnostics().is_empty()) {
        return result;
    }
    // Diagnostics need the text for their lines. A model that is too deep to be written has none.
    let Ok(text) = metadata.to_text(Spacing::Pretty) else { return result };
    let document = Document::new(Input::new("metadata", text))?;
    convert(Session::new(&document, goal, policy(), Upgrade::to_model()))
}

/// Validates ratified metadata, and gives its form in the proposal.
pub fn to_proposal(metadata: &Metadata) -> Result<Converted<proposal::Metadata>, Report> {
    let ctf2_validate::Valid { trace_class, mut report, .. } = ctf2_validate::validate(metadata)?;
    let mut findings = Findings::default();
    clock_restarts(&trace_class, Dialect::Proposal).for_each(|warning| findings.push(warning));
    let converted = proposal_of(metadata, &trace_class, &mut findings);
    report.append(trace_class.origins.report(findings));
    match converted {
        Some(metadata) => Ok(Converted { metadata, report }),
        None => Err(report),
    }
}

/// The rules of this crate.
pub fn rules() -> Vec<&'static Rule> {
    [loss::RULES, clock_restarts::RULES].concat()
}
