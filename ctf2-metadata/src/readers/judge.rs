//! Holds metadata against readers.

use ctf2_validate::internal::{Findings, Goal, Outcome, Policy};
use ctf2_validate::{Dialect, Input, Report};

use super::quirk::Trigger;
use super::sightings::Sightings;
use super::{Reader, table};
use crate::read::run;

/// The errors for `readers` in `input`. Metadata that has errors of its own gets none.
pub fn judge(readers: &[Reader], input: Input) -> Report {
    if readers.is_empty() {
        return Report::default();
    }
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
        (None, _) => return Report::default(),
    };
    let mut findings = Findings::default();
    for reader in Reader::ALL.iter().filter(|reader| readers.contains(reader)) {
        reader.findings(&sightings).for_each(|finding| findings.push(finding));
    }
    origins.report(findings)
}

fn is_trigger(code: &str) -> bool {
    table::quirks().any(|quirk| matches!(quirk.trigger, Trigger::Warning(it) if it == code))
}
