//! Checks valid metadata against the known faults of readers.

use std::sync::Arc;

use ctf2_diagnostics::{At, Findings, Policy};
use ctf2_validate::conversion::{Reread, refusal_of_long_names};
use ctf2_validate::front_end::{Document, Goal, Outcome};
use ctf2_validate::resolved::{Origins, TraceClass};
use ctf2_validate::{Dialect, Input, Report};

use super::occurrences::Occurrences;
use super::quirk::{Construct, Trigger};
use super::{Reader, classes, fragments, json, streams, table};
use crate::read::read;

impl Reader {
    /// The known readers that take `input` with no finding. None takes metadata that has an error.
    pub fn all_that_take(input: Input) -> Vec<Self> {
        let Some((occurrences, _)) = Document::new(input).ok().and_then(|it| find_triggers(&it))
        else {
            return Vec::new();
        };
        let readers = Self::ALL.iter().copied();
        readers.filter(|&reader| !findings(&[reader], &occurrences).has_errors()).collect()
    }
}

/// The errors for `readers` in `document`. Metadata that has errors of its own gets none.
pub fn judge(readers: &[Reader], document: &Document) -> Report {
    let Some((occurrences, origins)) = find_triggers(document) else { return Report::default() };
    origins.report(findings(readers, &occurrences))
}

/// The errors for `readers` in the `result` of converting `original`.
///
/// An upgrade keeps the fragment layout of lowering, so its errors can be shown in the original.
pub(crate) fn judge_result(readers: &[Reader], original: &Document, result: &str) -> Report {
    let result = Document::new(Input::new(format!("<{}, converted>", original.name()), result));
    let Some((occurrences, origins)) = result.ok().and_then(|it| find_triggers(&it)) else {
        return Report::default();
    };
    let mut findings = findings(readers, &occurrences);
    if occurrences.dialect != Dialect::Ctf2 || !findings.has_errors() {
        return origins.report(findings);
    }
    origins.turn_places_into_pointers(&mut findings);
    read(original, Goal::Convert, Policy::default(), ()).trace_class.origins.report(findings)
}

fn find_triggers(document: &Document) -> Option<(Occurrences, Arc<Origins>)> {
    // Keep only the warnings that trigger a quirk, so that others cannot use up the limit.
    let mut policy = Policy::default();
    policy.wanted = Some(is_trigger);
    // Only check the proposal dialect: no reader takes it, and even valid text may not resolve.
    let goal = if document.dialect() == Dialect::Proposal { Goal::Check } else { Goal::Resolve };
    let Outcome { report, trace_class, .. } = read(document, goal, policy, ());
    (!report.has_errors()).then(|| (scan(&trace_class, &report), trace_class.origins))
}

/// Looks for every trigger in `trace`, which has these `warnings`.
fn scan(trace: &TraceClass, warnings: &Report) -> Occurrences {
    let text = trace.origins.text().unwrap_or_default();
    let mut found = Occurrences::of_dialect(trace.dialect);
    found.refusal = refusal_of_long_names(trace, Reread::ClassesWithLocations);
    if found.refusal.is_some() {
        return found;
    }
    found.note_if(trace.origins.is_packetized(), Construct::Packetized, At::File);
    match trace.dialect {
        Dialect::Ctf2 => {
            json::scan(text, &mut found);
            fragments::scan(trace, &mut found);
        }
        Dialect::Tsdl => {
            let mut members = trace.packet_header.iter().flat_map(|it| it.members());
            found.scan_tsdl(text, members.any(|it| &*it.name == "stream_id"));
            warnings.diagnostics().iter().for_each(|warning| found.add_warning(warning));
        }
        _ => return found,
    }
    streams::scan(trace, &mut found);
    classes::scan(trace, &mut found);
    found
}

fn findings(readers: &[Reader], occurrences: &Occurrences) -> Findings {
    let mut findings = Findings::default();
    occurrences.refusal.iter().for_each(|refusal| findings.push(refusal.clone()));
    for reader in Reader::ALL.iter().filter(|reader| readers.contains(reader)) {
        reader.findings(occurrences).for_each(|finding| findings.push(finding));
    }
    findings
}

fn is_trigger(code: &str) -> bool {
    table::quirks().any(|quirk| matches!(quirk.trigger, Trigger::Warning(it) if it == code))
}
