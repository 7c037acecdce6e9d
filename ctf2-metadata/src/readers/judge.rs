//! Holds metadata against readers.

use std::sync::Arc;

use ctf2_validate::internal::{Findings, Goal, Origins, Outcome, Policy};
use ctf2_validate::{Dialect, Input, Report};

use super::quirk::Trigger;
use super::sightings::Sightings;
use super::{Reader, table};
use crate::read::run;

impl Reader {
    /// The known readers that take `input` with no finding. None takes metadata that has an error.
    pub fn all_that_take(input: Input) -> Vec<Self> {
        let Some((sightings, _)) = look_at(input) else { return Vec::new() };
        let readers = Self::ALL.iter().copied();
        readers.filter(|reader| reader.findings(&sightings).next().is_none()).collect()
    }
}

/// The errors for `readers` in `input`. Metadata that has errors of its own gets none.
pub fn judge(readers: &[Reader], input: Input) -> Report {
    let Some((sightings, origins)) = look_at(input) else { return Report::default() };
    origins.report(findings(readers, &sightings))
}

/// The errors for `readers` in the `result` of converting `original`.
///
/// An upgrade keeps each class where lowering put it, so its errors are shown in the user's file.
pub(crate) fn judge_result(readers: &[Reader], original: Input, result: &str) -> Report {
    let result = Input::new(format!("<{}, converted>", original.name()), result);
    let Some((sightings, origins)) = look_at(result) else { return Report::default() };
    let mut findings = findings(readers, &sightings);
    if sightings.dialect != Dialect::Ctf2 || !findings.has_errors() {
        return origins.report(findings);
    }
    origins.turn_places_into_pointers(&mut findings);
    run(original, Goal::Convert(Dialect::Ctf2), Policy::default()).origins.report(findings)
}

fn look_at(input: Input) -> Option<(Sightings, Arc<Origins>)> {
    // Other warnings could crowd out those that are triggers.
    let policy = Policy { wanted: Some(is_trigger), ..Policy::default() };
    let Outcome { report, trace_class, origins, .. } =
        run(input.clone(), Goal::Resolve, policy.clone());
    let sightings = match (trace_class, report.dialect()) {
        (Some(trace), _) => Sightings::of(&trace, &report),
        // A valid proposal can say what resolved classes cannot.
        (None, Some(Dialect::Proposal)) if !run(input, Goal::Check, policy).report.has_errors() => {
            Sightings::of_dialect(Dialect::Proposal)
        }
        (None, _) => return None,
    };
    Some((sightings, origins))
}

fn findings(readers: &[Reader], sightings: &Sightings) -> Findings {
    let mut findings = Findings::default();
    for reader in Reader::ALL.iter().filter(|reader| readers.contains(reader)) {
        reader.findings(sightings).for_each(|finding| findings.push(finding));
    }
    findings
}

fn is_trigger(code: &str) -> bool {
    table::quirks().any(|quirk| matches!(quirk.trigger, Trigger::Warning(it) if it == code))
}
