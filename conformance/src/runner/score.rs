//! The score, by dialect and area.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use ctf2_conformance::{Entry, Expected};

use crate::reader::Outcome;

/// One case, and what the reader did with it.
pub(crate) struct Trial {
    pub(crate) entry: Entry,
    pub(crate) outcome: Outcome,
    pub(crate) said: String,
    pub(crate) time: Duration,
}

impl Trial {
    /// Why the case did not pass.
    pub(crate) fn fault(&self) -> Option<String> {
        match (self.outcome, self.entry.expected) {
            (Outcome::Crashed(status), _) => Some(format!("crashed ({status})")),
            (Outcome::Hung, _) => Some("hung".into()),
            (Outcome::Refused, Expected::Accept) => Some("refused, but it is valid".into()),
            (Outcome::Accepted, Expected::Refuse) => {
                Some(format!("accepted, against {}", self.entry.specification.join(" and ")))
            }
            _ => None,
        }
    }

    pub(crate) fn is_abnormal(&self) -> bool {
        matches!(self.outcome, Outcome::Crashed(_) | Outcome::Hung)
    }
}

pub(crate) fn by_area(trials: &[Trial]) -> BTreeMap<(&str, &str), Vec<&Trial>> {
    let mut areas = BTreeMap::<_, Vec<_>>::new();
    for trial in trials {
        areas.entry((&*trial.entry.dialect, &*trial.entry.area)).or_default().push(trial);
    }
    areas
}

pub(crate) fn write(out: &mut impl Write, trials: &[Trial]) -> io::Result<()> {
    writeln!(out, "\ndialect   area               passed  accepted   refused   crashed      hung")?;
    for ((dialect, area), trials) in by_area(trials) {
        write_row(out, dialect, area, &trials)?;
    }
    write_row(out, "all", "", &trials.iter().collect::<Vec<_>>())
}

/// The columns after `passed` count the cases that did not pass.
fn write_row(out: &mut impl Write, dialect: &str, area: &str, trials: &[&Trial]) -> io::Result<()> {
    let mut failed = [0; 4];
    for trial in trials.iter().filter(|trial| trial.fault().is_some()) {
        failed[match trial.outcome {
            Outcome::Accepted => 0,
            Outcome::Refused => 1,
            Outcome::Crashed(_) => 2,
            Outcome::Hung => 3,
        }] += 1;
    }
    let passed = format!("{}/{}", trials.len() - failed.iter().sum::<usize>(), trials.len());
    write!(out, "{dialect:10}{area:16}{passed:>9}")?;
    failed.iter().try_for_each(|count| write!(out, "{count:10}"))?;
    writeln!(out)
}
