//! Reading metadata in any dialect.

use ctf2_validate::internal::{Goal, Outcome, Policy, Session};

use crate::{Dialect, Input, Report, Valid};

/// Checks, loads and converts metadata, with one policy on warnings.
///
/// ```
/// use ctf2::{Checker, Input};
///
/// let strict = Checker::new().deny_warnings(true).allow("missing-line-feed");
/// let report = strict.check(Input::new("metadata", "\x1e{\"type\": \"preamble\", \"version\": 2}"));
/// assert_eq!(report.diagnostics()[0].code(), "missing-data-stream-class");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Checker {
    pub(crate) policy: Policy,
}

impl Checker {
    /// A checker that reports every warning, and goes on through them.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves out the warnings that have this code. Errors cannot be allowed.
    #[must_use]
    pub fn allow(mut self, code: impl Into<String>) -> Self {
        self.policy.allowed.push(code.into());
        self
    }

    /// Sets whether the warnings that are not allowed count as errors.
    #[must_use]
    pub fn deny_warnings(mut self, deny: bool) -> Self {
        self.policy.deny_warnings = deny;
        self
    }

    /// Reports all that is wrong with the metadata. This keeps no classes, and so is the fastest.
    pub fn check(&self, input: Input) -> Report {
        self.run(input, Goal::Check).report
    }

    /// Gives the resolved classes of metadata that has no error.
    pub fn load(&self, input: Input) -> Result<Valid, Report> {
        self.run(input, Goal::Resolve).into_valid()
    }

    pub(crate) fn run(&self, input: Input, goal: Goal) -> Outcome {
        Session::run(vec![input], goal, self.policy.clone(), |session| match session.dialect() {
            Dialect::Proposal => ctf2_convert::internal::read(session),
            _ => tsdl2json::internal::read(session),
        })
    }
}
