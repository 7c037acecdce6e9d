//! Writes metadata in any dialect.

use ctf2_model::limits::MAX_METADATA_BYTES;
use ctf2_model::{Spacing, proposal};
use ctf2_validate::internal::{Finding, Findings, Goal, Outcome, Policy, limit_exceeded, too_deep};
use ctf2_validate::resolved::TraceClass;
use ctf2_validate::{Dialect, Input, Report, Severity};

use crate::read::run;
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

/// Converts `input` to the dialect `to`, unless one of `readers` would fail on the result.
pub fn convert(
    input: Input,
    to: Dialect,
    spacing: Spacing,
    policy: Policy,
    readers: &[Reader],
) -> Result<Converted, Report> {
    // Within the proposal nothing needs a ratified form, and unknown properties survive.
    let respelled = match to {
        Dialect::Proposal if !input.is_joined() => respelled_proposal(&input, spacing),
        _ => None,
    };
    let goal = match to {
        _ if respelled.is_some() => Goal::Check,
        Dialect::Ctf2 => Goal::Write(spacing),
        _ => Goal::Convert(to),
    };
    let original = (!readers.is_empty()).then(|| input.clone());
    let mut outcome = run(input, goal, policy.clone());
    let mut findings = Findings::new(policy);
    let text =
        respelled.or(outcome.text.take()).or_else(|| write(&outcome, to, spacing, &mut findings));
    if text.as_ref().is_some_and(|text| text.len() > MAX_METADATA_BYTES) {
        let what = "the result would have too many bytes";
        findings.push(limit_exceeded(what, "MAX_METADATA_BYTES", MAX_METADATA_BYTES));
    }
    let mut report = outcome.report;
    report.append(outcome.origins.report(findings));
    let Some(text) = text.filter(|_| !report.has_errors()) else { return Err(report) };
    if let Some(original) = original {
        report.append(judge_result(readers, original, &text));
    }
    if report.has_errors() {
        return Err(report);
    }
    Ok(Converted { text, report, may_move_times: outcome.may_move_times })
}

fn respelled_proposal(input: &Input, spacing: Spacing) -> Option<String> {
    proposal::Metadata::from_bytes(input.bytes()).ok()?.to_text(spacing).ok()
}

fn write(
    outcome: &Outcome,
    to: Dialect,
    spacing: Spacing,
    findings: &mut Findings,
) -> Option<String> {
    let metadata = outcome.metadata.as_ref()?;
    match to {
        Dialect::Proposal => {
            let trace_class = outcome.trace_class.as_ref()?;
            let raised = ctf2_convert::internal::raise(metadata, trace_class, findings)?;
            raised.to_text(spacing).map_err(|_| findings.push(too_deep())).ok()
        }
        Dialect::Tsdl => write_tsdl(metadata, outcome.trace_class.as_ref()?, findings),
        _ => None,
    }
}

/// TSDL can need more levels and more uses of types than its source, and so pass a limit.
fn write_tsdl(
    metadata: &ctf2_model::Metadata,
    trace_class: &TraceClass,
    findings: &mut Findings,
) -> Option<String> {
    let text = ctf2_tsdl::internal::write(metadata, trace_class, findings)?;
    let report = run(Input::new("metadata", &*text), Goal::Check, Policy::default()).report;
    if let Some(error) = report.diagnostics().iter().find(|it| it.severity() == Severity::Error) {
        let message = format!("the TSDL would be refused: {}", error.message());
        findings.push(Finding::new(error.rule(), message));
    }
    Some(text)
}
