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
mod example_templates;
mod loss;
mod lower;
mod notes;
mod raise;
mod ranges;
mod read;
mod tree;
mod upgrade;
mod workarounds;

use ctf2_diagnostics::{Findings, Policy, Rule};
use ctf2_model::{Metadata, Spacing, proposal};
pub use ctf2_validate::Report;
use ctf2_validate::front_end::{Document, Goal, Outcome, Output, Session, too_deep};
use ctf2_validate::resolved::Origins;
use ctf2_validate::{Dialect, Input};

pub use crate::clock_restarts::clock_restarts;
pub use crate::raise::raise;
pub use crate::read::read;
pub use crate::upgrade::Upgrade;

/// Against the limit on expansion, a copy counts as one field type for so many bytes of its text.
const BYTES_OF_A_SMALL_TYPE: usize = 16;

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
    let text = metadata.to_text(Spacing::Pretty).map_err(|_| {
        let mut findings = Findings::default();
        findings.push(too_deep());
        Origins::default().report(findings)
    })?;
    let Outcome { mut report, trace_class, output, .. } =
        run(text, Goal::Upgrade, Upgrade::to_model())?;
    if !report.has_errors() {
        let mut findings = Findings::default();
        output.report(&trace_class, &mut findings);
        report.append(trace_class.origins.report(findings));
    }
    Converted::new((!report.has_errors()).then(|| output.into_model()), report)
}

/// Validates ratified metadata, and gives its form in the proposal.
pub fn to_proposal(metadata: &Metadata) -> Result<Converted<proposal::Metadata>, Report> {
    let ctf2_validate::Valid { trace_class, mut report, .. } = ctf2_validate::validate(metadata)?;
    let mut findings = Findings::default();
    clock_restarts(&trace_class, Dialect::Proposal).for_each(|warning| findings.push(warning));
    let raised = raise::raise(metadata, &trace_class, &mut findings);
    report.append(trace_class.origins.report(findings));
    Converted::new(raised, report)
}

impl<M> Converted<M> {
    fn new(metadata: Option<M>, report: Report) -> Result<Self, Report> {
        match metadata {
            Some(metadata) => Ok(Self { metadata, report }),
            None => Err(report),
        }
    }
}

/// Reads `text`, which is in the proposal's dialect.
fn run<O: Output + 'static>(text: String, goal: Goal, output: O) -> Result<Outcome<O>, Report> {
    let document = Document::new(Input::new("metadata", text))?;
    let mut session = Session::new(&document, goal, Policy::default(), output);
    read(&mut session);
    Ok(session.finish())
}

/// The rules of this crate.
pub fn rules() -> Vec<&'static Rule> {
    [read::rules(), lower::rules(), [loss::RULES, notes::RULES, clock_restarts::RULES].concat()]
        .concat()
}
