//! Holds metadata against readers.

use std::sync::Arc;

use ctf2_diagnostics::{At, Findings, Policy};
use ctf2_validate::front_end::{Document, Goal, Outcome};
use ctf2_validate::resolved::{Origins, TraceClass};
use ctf2_validate::{Dialect, Input, Report};

use super::occurrences::Occurrences;
use super::quirk::{Trait, Trigger};
use super::{Reader, classes, fragments, json, streams, table};
use crate::read::read;

impl Reader {
    /// The known readers that take `input` with no finding. None takes metadata that has an error.
    pub fn all_that_take(input: Input) -> Vec<Self> {
        let Some((occurrences, _)) = Document::new(input).ok().and_then(|it| look_at(&it)) else {
            return Vec::new();
        };
        let readers = Self::ALL.iter().copied();
        readers.filter(|reader| reader.findings(&occurrences).next().is_none()).collect()
    }
}

/// The errors for `readers` in `document`. Metadata that has errors of its own gets none.
pub fn judge(readers: &[Reader], document: &Document) -> Report {
    let Some((occurrences, origins)) = look_at(document) else { return Report::default() };
    origins.report(findings(readers, &occurrences))
}

/// The errors for `readers` in the `result` of converting `original`.
///
/// An upgrade keeps each class where lowering put it, so its errors are shown in the user's file.
pub(crate) fn judge_result(readers: &[Reader], original: &Document, result: &str) -> Report {
    let result = Document::new(Input::new(format!("<{}, converted>", original.name()), result));
    let Some((occurrences, origins)) = result.ok().and_then(|it| look_at(&it)) else {
        return Report::default();
    };
    let mut findings = findings(readers, &occurrences);
    if occurrences.dialect != Dialect::Ctf2 || !findings.has_errors() {
        return origins.report(findings);
    }
    origins.turn_places_into_pointers(&mut findings);
    read(original, Goal::Convert, Policy::default(), ()).trace_class.origins.report(findings)
}

fn look_at(document: &Document) -> Option<(Occurrences, Arc<Origins>)> {
    // Other warnings could crowd out those that are triggers.
    let mut policy = Policy::default();
    policy.wanted = Some(is_trigger);
    // No reader takes the proposal, which can be valid and yet have no resolved classes.
    let goal = if document.dialect() == Dialect::Proposal { Goal::Check } else { Goal::Resolve };
    let Outcome { report, trace_class, .. } = read(document, goal, policy, ());
    (!report.has_errors()).then(|| (scan(&trace_class, &report), trace_class.origins))
}

/// Looks for every trigger in `trace`, which has these `warnings`.
fn scan(trace: &TraceClass, warnings: &Report) -> Occurrences {
    let text = trace.origins.text().unwrap_or_default();
    let mut found = Occurrences::of_dialect(trace.dialect);
    found.note_if(trace.origins.is_packetized(), Trait::Packetized, At::File);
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
    for reader in Reader::ALL.iter().filter(|reader| readers.contains(reader)) {
        reader.findings(occurrences).for_each(|finding| findings.push(finding));
    }
    findings
}

fn is_trigger(code: &str) -> bool {
    table::quirks().any(|quirk| matches!(quirk.trigger, Trigger::Warning(it) if it == code))
}
