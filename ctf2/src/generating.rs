//! Generating a tracer under a checker's policy on warnings.

use crate::generate::{Generated, Generator};
use crate::{Checker, Input, Report};

impl Checker {
    /// Runs `generator`, and also leaves out the warnings that this checker does. If either of the
    /// two denies warnings, the rest are errors. Readers and a schema do not apply.
    ///
    /// ```
    /// use ctf2::generate::{Generator, Language};
    /// use ctf2::{Checker, Input};
    ///
    /// let tsdl = Input::new("metadata", "trace { major = 1; minor = 8; byte_order = le; };");
    /// let strict = Checker::new().deny_warnings(true);
    /// assert!(strict.generate(tsdl.clone(), Generator::new(Language::C)).is_err());
    /// let strict = strict.allow("missing-signature");
    /// assert!(strict.generate(tsdl, Generator::new(Language::C)).is_ok());
    /// ```
    pub fn generate(&self, input: Input, mut generator: Generator) -> Result<Generated, Report> {
        if self.policy.deny_warnings {
            generator = generator.deny_warnings(true);
        }
        // A generator repairs what it can, so a waived error comes as a warning.
        let allowed = self.policy.allowed.iter().map(String::as_str).chain(self.policy.waived);
        allowed.fold(generator, Generator::allow).generate(input)
    }
}
