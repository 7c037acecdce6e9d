//! Writing metadata in another dialect.

use ctf2_model::limits::MAX_METADATA_BYTES;
use ctf2_model::proposal;
use ctf2_validate::internal::{Finding, Findings, Goal, Outcome, limit_exceeded, too_deep};

use crate::resolved::TraceClass;
use crate::{Checker, Dialect, Input, Layout, Report, Severity};

/// Metadata in the dialect that was asked for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Converted {
    /// The content of the new `metadata` file. The data streams stay as they are.
    pub text: String,
    /// The warnings: about the input, its repairs, and what the target could not say.
    pub report: Report,
}

impl Checker {
    /// Converts metadata from any dialect. `layout` applies to the JSON ones.
    ///
    /// An error that has exactly one repair, such as a trailing comma, is repaired with a warning.
    /// Any other error, or a construct that the target cannot say, gives no text.
    pub fn convert(&self, input: Input, to: Dialect, layout: Layout) -> Result<Converted, Report> {
        // Within the proposal nothing needs a ratified form, and unknown properties survive.
        let respelled =
            (to == Dialect::Proposal).then(|| respelled_proposal(&input, layout)).flatten();
        let goal = match to {
            _ if respelled.is_some() => Goal::Check,
            Dialect::Ctf2 => Goal::Upgrade,
            _ => Goal::Convert,
        };
        let outcome = self.run(input, goal);
        let mut findings = Findings::new(self.policy.clone());
        let text = respelled.or_else(|| write(&outcome, to, layout, &mut findings));
        if text.as_ref().is_some_and(|text| text.len() > MAX_METADATA_BYTES) {
            let what = "the result would have too many bytes";
            findings.push(limit_exceeded(what, "MAX_METADATA_BYTES", MAX_METADATA_BYTES));
        }
        let mut report = outcome.report;
        report.append(outcome.origins.report(findings));
        match text {
            Some(text) if !report.has_errors() => Ok(Converted { text, report }),
            _ => Err(report),
        }
    }
}

fn respelled_proposal(input: &Input, layout: Layout) -> Option<String> {
    proposal::Metadata::from_bytes(input.bytes()).ok()?.to_text(layout).ok()
}

fn write(
    outcome: &Outcome,
    to: Dialect,
    layout: Layout,
    findings: &mut Findings,
) -> Option<String> {
    let metadata = outcome.metadata.as_ref()?;
    match to {
        Dialect::Ctf2 => metadata.to_text(layout).map_err(|_| findings.push(too_deep())).ok(),
        Dialect::Proposal => {
            let trace_class = outcome.trace_class.as_ref()?;
            let raised = ctf2_convert::internal::raise(metadata, trace_class, findings)?;
            raised.to_text(layout).map_err(|_| findings.push(too_deep())).ok()
        }
        Dialect::Tsdl => write_tsdl(outcome.trace_class.as_ref()?, findings),
        _ => None,
    }
}

/// TSDL can need more levels and more uses of types than its source, and so pass a limit.
fn write_tsdl(trace_class: &TraceClass, findings: &mut Findings) -> Option<String> {
    let text = tsdl2json::internal::write(trace_class, findings)?;
    let report = Checker::new().check(Input::new("metadata", &*text));
    if let Some(error) = report.diagnostics().iter().find(|it| it.severity() == Severity::Error) {
        let message = format!("the TSDL would be refused: {}", error.message());
        findings.push(Finding::new(error.rule(), message));
    }
    Some(text)
}
