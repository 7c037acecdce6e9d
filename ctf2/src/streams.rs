//! From metadata in any dialect to its data streams.

use std::io::Read;
use std::path::Path;

use crate::data::{Counts, Error, Trace};
use crate::resolved::TraceClass;
use crate::{Checker, Input};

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
        Ok(self.apply_policy(Trace::open(trace_class, folder)?))
    }

    /// Returns `trace` with this checker's policy on warnings.
    pub(crate) fn apply_policy(&self, trace: Trace) -> Trace {
        let trace = trace.deny_warnings(self.policy.deny_warnings);
        self.policy.allowed.iter().fold(trace, Trace::allow)
    }

    /// [`data::pack`](crate::data::pack), for metadata in any dialect.
    pub fn pack(&self, input: impl Read, folder: impl AsRef<Path>) -> Result<Counts, Error> {
        self.pack_beside(input, None, folder)
    }

    /// [`data::pack_beside`](crate::data::pack_beside), for metadata in any dialect.
    pub fn pack_beside(
        &self,
        input: impl Read,
        home: Option<&Path>,
        folder: impl AsRef<Path>,
    ) -> Result<Counts, Error> {
        let lenient = Self { policy: self.policy.clone(), ..Self::new() }.repair(true);
        crate::data::pack_beside(input, home, folder, |text| {
            lenient.load(Input::new(".metadata", text)).map(|valid| valid.trace_class)
        })
    }
}
