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
    /// # let scratch = tempfile::tempdir()?;
    /// # let folder = scratch.path();
    /// let tsdl = "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };
    ///     event { name = boot; fields := struct { string version; }; };";
    /// std::fs::write(folder.join("metadata"), tsdl)?;
    /// std::fs::write(folder.join("stream"), "1.4.2\0")?;
    ///
    /// let checker = Checker::new();
    /// let trace = checker.open(checker.load(Input::read(folder)?)?.trace_class, folder)?;
    ///
    /// let first = trace.events().next().unwrap()?;
    /// assert_eq!(first.name(), Some("boot"));
    /// assert!(!trace.check()?.report.has_errors());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn open(&self, trace_class: TraceClass, folder: impl AsRef<Path>) -> Result<Trace, Error> {
        Ok(ctf2_data::internal::with_policy(Trace::open(trace_class, folder)?, self.policy.clone()))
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
        let mut lenient = self.clone();
        lenient.policy.repairs = true;
        lenient.read(input, Goal::Resolve).into_valid()
    }
}
