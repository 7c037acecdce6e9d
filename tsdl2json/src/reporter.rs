//! Lets the parser and the resolver, which take turns, report to one list.

use std::cell::{Cell, RefCell};

use ctf2_validate::internal::{Finding, Findings, Span, too_deep};

#[derive(Clone, Copy)]
pub(crate) struct Reporter<'a> {
    findings: &'a RefCell<Findings>,
    is_too_deep: &'a Cell<bool>,
}

impl Reporter<'_> {
    /// Runs `stages` with a reporter that adds to `findings`. Gives `None` if types nest too deeply.
    pub(crate) fn lend<T>(
        findings: &mut Findings,
        stages: impl FnOnce(Reporter) -> T,
    ) -> Option<T> {
        let (shared, is_too_deep) = (RefCell::new(std::mem::take(findings)), Cell::new(false));
        let result = stages(Reporter { findings: &shared, is_too_deep: &is_too_deep });
        *findings = shared.into_inner();
        (!is_too_deep.get()).then_some(result)
    }

    #[cold]
    pub(crate) fn report(self, finding: Finding) {
        self.findings.borrow_mut().push(finding);
    }

    /// Reports the first place at which types nest past the limit.
    pub(crate) fn too_deep(self, span: Span) {
        if !self.is_too_deep.replace(true) {
            self.report(too_deep().at(span));
        }
    }

    /// Whether further errors will only be counted, so that a costly hint is wasted.
    pub(crate) fn is_full(self) -> bool {
        self.findings.borrow().is_full()
    }
}
