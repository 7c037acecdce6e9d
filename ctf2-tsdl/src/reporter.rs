//! A shared list of findings for the parser and the resolver, which run interleaved.

use std::cell::{Cell, RefCell};

use ctf2_diagnostics::{Finding, Findings, Span};
use ctf2_validate::front_end::too_deep;

#[derive(Clone, Copy)]
pub(crate) struct Reporter<'a>(&'a Shared);

#[derive(Default)]
struct Shared {
    findings: RefCell<Findings>,
    count: Cell<usize>,
    is_too_deep: Cell<bool>,
}

impl Reporter<'_> {
    /// Runs `stages` with a reporter that adds to `findings`. Gives `None` if types nest too deeply.
    pub(crate) fn lend<T>(
        findings: &mut Findings,
        stages: impl FnOnce(Reporter) -> T,
    ) -> Option<T> {
        let shared = Shared { findings: std::mem::take(findings).into(), ..Shared::default() };
        let result = stages(Reporter(&shared));
        *findings = shared.findings.into_inner();
        (!shared.is_too_deep.get()).then_some(result)
    }

    pub(crate) fn report(self, finding: Finding) {
        self.0.count.update(|count| count + 1);
        self.0.findings.borrow_mut().push(finding);
    }

    /// Reports the first place at which types nest past the limit.
    pub(crate) fn too_deep(self, span: Span) {
        if !self.0.is_too_deep.replace(true) {
            self.report(too_deep().at(span));
        }
    }

    /// How many findings have been reported, including those that the user's policy silences.
    pub(crate) fn count(self) -> usize {
        self.0.count.get()
    }

    /// Whether a search among the user's names for a further error is of use.
    pub(crate) fn wants_suggestions(self) -> bool {
        self.0.findings.borrow().wants_suggestions()
    }
}
