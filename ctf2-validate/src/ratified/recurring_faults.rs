//! Faults that a tool or a habit repeats all through a file.

use ctf2_diagnostics::{Applicability, Finding, Findings, Replacements};

use crate::json::edits::Edit;

/// The fix of a kind stops growing at this size, to bound memory. The next round takes the rest.
const MOST_EDITS: usize = 20_000;

/// Each kind of fault is reported at its first place, with a count of the others and a safe fix
/// for them all.
#[derive(Default)]
pub(super) struct RecurringFaults(Vec<Fault>);

struct Fault {
    kind: &'static str,
    first: Finding,
    others: usize,
    edits: Replacements,
}

impl RecurringFaults {
    pub(super) fn count(&mut self, kind: &'static str, first: impl FnOnce() -> Finding) {
        match self.0.iter_mut().find(|it| it.kind == kind) {
            Some(fault) => fault.others += 1,
            None => self.0.push(Fault { kind, first: first(), others: 0, edits: Vec::new() }),
        }
    }

    /// Adds to the fix of a kind that has been counted.
    pub(super) fn mend(&mut self, kind: &str, edits: impl IntoIterator<Item = Edit>) {
        let fault = self.0.iter_mut().find(|it| it.kind == kind);
        if let Some(fault) = fault.filter(|it| it.edits.len() < MOST_EDITS) {
            fault.edits.extend(edits);
        }
    }

    pub(super) fn withdraw(&mut self, kind: &str) {
        self.0.retain(|it| it.kind != kind);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn report(self, findings: &mut Findings) {
        for Fault { mut first, others, edits, .. } in self.0 {
            first.mention_other_places(others);
            findings.push(first.fix(Applicability::Safe, edits));
        }
    }
}
