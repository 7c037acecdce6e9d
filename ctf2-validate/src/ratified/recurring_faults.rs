//! Faults that a tool or a habit repeats all through a file.

use ctf2_diagnostics::{Finding, Findings};

/// Each kind of fault is reported at its first place, with a count of the others.
#[derive(Default)]
pub(super) struct RecurringFaults(Vec<(&'static str, Finding, usize)>);

impl RecurringFaults {
    pub(super) fn count(&mut self, kind: &'static str, first: impl FnOnce() -> Finding) {
        match self.0.iter_mut().find(|(known, ..)| *known == kind) {
            Some((.., others)) => *others += 1,
            None => self.0.push((kind, first(), 0)),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn report(self, findings: &mut Findings) {
        for (_, mut finding, others) in self.0 {
            finding.mention_other_places(others);
            findings.push(finding);
        }
    }
}
