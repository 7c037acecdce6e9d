//! Lets the parser and the resolver, which take turns, report to one list.

use std::cell::RefCell;

use ctf2_validate::internal::{Finding, Findings};

#[derive(Clone, Copy)]
pub(crate) struct Reporter<'a>(&'a RefCell<Findings>);

impl Reporter<'_> {
    /// Runs `stages` with a reporter that adds to `findings`.
    pub(crate) fn lend<T>(findings: &mut Findings, stages: impl FnOnce(Reporter) -> T) -> T {
        let shared = RefCell::new(std::mem::take(findings));
        let result = stages(Reporter(&shared));
        *findings = shared.into_inner();
        result
    }

    #[cold]
    pub(crate) fn report(self, finding: Finding) {
        self.0.borrow_mut().push(finding);
    }

    /// Whether further errors will only be counted, so that a costly hint is wasted.
    pub(crate) fn is_full(self) -> bool {
        self.0.borrow().is_full()
    }
}
