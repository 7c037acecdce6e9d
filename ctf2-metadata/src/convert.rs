//! Writes metadata in any dialect.

use ctf2_convert::stages::{Upgrade, clock_restarts, proposal_of};
use ctf2_diagnostics::{Finding, Findings, Policy, Severity};
use ctf2_model::limits::MAX_METADATA_BYTES;
use ctf2_model::{Metadata, Spacing, proposal};
use ctf2_validate::front_end::{
    Document, Goal, Outcome, Session, limit_exceeded, read_proposal, too_deep,
};
use ctf2_validate::resolved::TraceClass;
use ctf2_validate::{Dialect, Input, Report};

use crate::read::read;
use crate::readers::{Reader, judge_result};

/// Metadata in the dialect that was asked for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Converted {
    /// The content of the new `metadata` file. The data streams stay as they are.
    pub text: String,
    /// The warnings: about the input, its repairs, and what the target could not say.
    pub report: Report,
    /// Whether some data would give other times under the new metadata: the rule `clock-restarts`
    /// applies, even if its warning is allowed.
    pub may_move_times: bool,
}

/// Converts `document` to the dialect `to`, unless one of `readers` would fail on the result.
pub fn convert(
    document: &Document,
    to: Dialect,
    spacing: Spacing,
    mut policy: Policy,
    readers: &[Reader],
) -> Result<Converted, Report> {
    let mut findings = Findings::new(policy.clone());
    let (mut report, trace, text) = match to {
        // Within the proposal nothing needs a ratified form, and unknown properties survive.
        Dialect::Proposal if document.dialect() == to => {
            policy.repairs = true;
            let mut session = Session::new(document, Goal::Check, policy, ());
            let model = read_proposal(&mut session);
            let Outcome { report, trace_class, .. } = valid(session.finish())?;
            (report, trace_class, model.and_then(|it| write_proposal(&it, spacing, &mut findings)))
        }
        Dialect::Ctf2 => {
            // Room that is never touched costs nothing, and growing would copy.
            let capacity = document.text().len().saturating_mul(4).min(MAX_METADATA_BYTES / 4);
            let upgrade = Upgrade::to_text(spacing, capacity);
            let Outcome { report, trace_class, output, .. } =
                valid(read(document, Goal::Upgrade, policy, upgrade))?;
            output.report(&trace_class, &mut findings);
            (report, trace_class, Some(output.into_text()))
        }
        _ => {
            let Outcome { report, trace_class, output, .. } =
                valid(read(document, Goal::Convert, policy, Metadata::new()))?;
            clock_restarts(&trace_class, to).for_each(|warning| findings.push(warning));
            let text = match to {
                Dialect::Tsdl => write_tsdl(&output, &trace_class, &mut findings),
                _ => proposal_of(&output, &trace_class, &mut findings)
                    .and_then(|model| write_proposal(&model, spacing, &mut findings)),
            };
            (report, trace_class, text)
        }
    };
    if text.as_ref().is_some_and(|text| text.len() > MAX_METADATA_BYTES) {
        let what = "the result would have too many bytes";
        findings.push(limit_exceeded(what, "MAX_METADATA_BYTES", MAX_METADATA_BYTES));
    }
    report.append(trace.origins.report(findings));
    let Some(text) = text.filter(|_| !report.has_errors()) else { return Err(report) };
    if !readers.is_empty() {
        report.append(judge_result(readers, document, &text));
    }
    let may_move_times = clock_restarts(&trace, to).next().is_some();
    if report.has_errors() { Err(report) } else { Ok(Converted { text, report, may_move_times }) }
}

/// The upgrade of `document` as a model, with the warnings.
pub fn upgrade(document: &Document) -> Result<(Metadata, Report), Report> {
    Upgrade::finish(read(document, Goal::Upgrade, Policy::default(), Upgrade::to_model()))
}

fn valid<Fragments>(outcome: Outcome<Fragments>) -> Result<Outcome<Fragments>, Report> {
    if outcome.report.has_errors() { Err(outcome.report) } else { Ok(outcome) }
}

fn write_proposal(
    model: &proposal::Metadata,
    spacing: Spacing,
    findings: &mut Findings,
) -> Option<String> {
    model.to_text(spacing).map_err(|_| findings.push(too_deep())).ok()
}

/// TSDL can need more levels and more uses of types than its source, and so pass a limit. So the
/// result is checked.
fn write_tsdl(metadata: &Metadata, trace: &TraceClass, findings: &mut Findings) -> Option<String> {
    let text = ctf2_tsdl::write(metadata, trace, findings)?;
    let check = |result| read(&result, Goal::Check, Policy::default(), ()).report;
    let report = Document::new(Input::new("metadata", &*text)).map_or_else(|it| it, check);
    if let Some(error) = report.diagnostics().iter().find(|it| it.severity() == Severity::Error) {
        let message = format!("the TSDL would be refused: {}", error.message());
        findings.push(Finding::new(error.rule(), message));
    }
    Some(text)
}
