//! Reading metadata in any dialect.

use ctf2_metadata::internal::judge;
use ctf2_validate::internal::{Goal, Outcome, Policy};

use crate::resolved::TraceClass;
use crate::{Input, Reader, Report, Valid};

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
    /// The reader for checks alone, and those for conversions too.
    pub(crate) reader: Option<Reader>,
    pub(crate) readers: Vec<Reader>,
    #[cfg(feature = "schema")]
    pub(crate) schema: Option<crate::Schema>,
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

    /// Has [`check`](Self::check) also report, as errors, what `reader` refuses, crashes on or
    /// misreads in metadata that is valid.
    ///
    /// ```
    /// use ctf2::{Checker, Input, Reader};
    ///
    /// let tsdl = "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; }; clock { name = tick; };";
    /// let check = |reader| Checker::new().reader(reader).check(Input::new("metadata", tsdl));
    /// assert_eq!(check(Reader::Babeltrace2_0).diagnostics()[0].code(), "reader-crashes");
    /// assert!(!check(Reader::Babeltrace2_1).has_errors());
    /// ```
    #[must_use]
    pub fn reader(mut self, reader: Reader) -> Self {
        self.reader = Some(reader);
        self
    }

    /// As [`reader`](Self::reader), for several, and for [`convert`](Self::convert) too: that holds
    /// its result to them, and gives no text on a finding.
    #[must_use]
    pub fn readers(mut self, readers: impl IntoIterator<Item = Reader>) -> Self {
        self.readers.extend(readers);
        self
    }

    /// Reports all that is wrong with the metadata. It is faster than [`load`](Self::load).
    pub fn check(&self, input: Input) -> Report {
        self.judged(input, Goal::Check).report
    }

    /// The report of [`load`](Self::load) with the errors for the readers, and the classes if any.
    #[doc(hidden)]
    pub fn check_and_load(&self, input: Input) -> (Report, Option<TraceClass>) {
        let Outcome { report, trace_class, .. } = self.judged(input, Goal::Resolve);
        (report, trace_class)
    }

    fn judged(&self, input: Input, goal: Goal) -> Outcome {
        let readers: Vec<_> = self.readers.iter().copied().chain(self.reader).collect();
        let errors = (!readers.is_empty()).then(|| judge(&readers, input.clone()));
        let mut outcome = self.run(input, goal);
        errors.into_iter().for_each(|errors| outcome.report.append(errors));
        outcome
    }

    /// Gives the resolved classes of metadata that has no error.
    pub fn load(&self, input: Input) -> Result<Valid, Report> {
        self.run(input, Goal::Resolve).into_valid()
    }

    fn run(&self, input: Input, goal: Goal) -> Outcome {
        #[cfg(feature = "schema")]
        if let Some(schema) = &self.schema {
            return self.run_with_schema(input, goal, schema);
        }
        self.read(input, goal)
    }

    pub(crate) fn read(&self, input: Input, goal: Goal) -> Outcome {
        ctf2_metadata::internal::run(input, goal, self.policy.clone())
    }
}
