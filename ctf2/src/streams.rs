//! From metadata in any dialect to its data streams.

use std::io::Read;
use std::path::Path;

use ctf2_validate::internal::Goal;

use crate::data::{Counts, Error, Trace};
use crate::resolved::TraceClass;
use crate::{Checker, Input, Report, Valid};

impl Checker {
    /// Opens the data streams in `folder`, to check, verify or dump them under this policy on
    /// warnings, or to read their events.
    ///
    /// ```
    /// use ctf2::{Checker, Input};
    ///
    /// let folder = "../samples/blinky";
    /// let checker = Checker::new();
    /// let trace = checker.open(checker.load(Input::read(folder)?)?.trace_class, folder)?;
    ///
    /// let first = trace.events().next().unwrap()?;
    /// assert_eq!(first.name(), Some("boot"));
    /// assert!(!trace.check()?.report.has_errors());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn open(&self, trace_class: TraceClass, folder: impl AsRef<Path>) -> Result<Trace, Error> {
        Ok(Trace::open(trace_class, folder)?.with_policy(self.policy.clone()))
    }

    /// [`data::pack`](crate::data::pack), for metadata in any dialect.
    pub fn pack(&self, input: impl Read, folder: impl AsRef<Path>) -> Result<Counts, Error> {
        crate::data::pack(input, folder, |text| {
            self.load_repaired(Input::new(".metadata", text)).map(|valid| valid.trace_class)
        })
    }

    /// As [`load`](Self::load), but it goes on through the errors that a conversion repairs.
    #[doc(hidden)]
    pub fn load_repaired(&self, input: Input) -> Result<Valid, Report> {
        self.load(input.clone()).or_else(|_| self.run(input, Goal::Convert).into_valid())
    }
}
