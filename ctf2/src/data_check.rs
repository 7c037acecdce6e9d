//! Checking metadata together with its data streams.

use std::fmt;
use std::path::{Path, PathBuf};

use ctf2_validate::front_end::Goal;

use crate::data::{Error, Trace};
use crate::resolved::TraceClass;
use crate::{Checker, Input, Report};

/// The data streams that one metadata stream describes.
pub struct DataStreams {
    paths: Vec<PathBuf>,
    /// Whether the paths are data streams of one trace, and not trace folders.
    are_captures: bool,
    on_open: Box<dyn Fn(Trace) -> Trace + Send + Sync>,
}

impl DataStreams {
    /// The data streams in these trace folders. Several traces may share their metadata.
    pub fn in_folders(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let paths = folders.into_iter().map(|folder| folder.as_ref().to_owned()).collect();
        Self { paths, are_captures: false, on_open: Box::new(|trace| trace) }
    }

    /// The data streams at these paths, as [`Trace::from_captures`] takes them.
    pub fn in_captures(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self { are_captures: true, ..Self::in_folders(paths) }
    }

    /// Passes each trace through `prepare` before it is decoded, for example to call
    /// [`Trace::on_progress`].
    #[must_use]
    pub fn on_open(self, prepare: impl Fn(Trace) -> Trace + Send + Sync + 'static) -> Self {
        Self { on_open: Box::new(prepare), ..self }
    }

    /// Opens the traces one at a time.
    pub(crate) fn open(
        &self,
        checker: &Checker,
        trace_class: TraceClass,
    ) -> impl Iterator<Item = Result<Trace, Error>> {
        let traces = self.paths.chunks(if self.are_captures { self.paths.len().max(1) } else { 1 });
        let classes = std::iter::repeat_n(trace_class, traces.len());
        traces.zip(classes).map(|(paths, trace_class)| {
            let trace = match self.are_captures {
                true => Trace::from_captures(trace_class, paths)?,
                false => Trace::open(trace_class, &paths[0])?,
            };
            Ok((self.on_open)(checker.apply_policy(trace)))
        })
    }
}

impl fmt::Debug for DataStreams {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DataStreams").field("paths", &self.paths).finish_non_exhaustive()
    }
}

impl Checker {
    /// As [`check`](Self::check), and then decodes `streams`, as `ctf2 check --data` does. They are
    /// decoded unless the metadata has an error other than a reader's.
    ///
    /// Every fault of the metadata or the data is in the report. Only the file system makes this fail.
    ///
    /// ```
    /// use ctf2::{Checker, DataStreams, Input, Reader};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let tsdl = "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; }; clock { name = tick; };
    ///     event { name = pump_on; fields := struct { integer { size = 16; } rpm; }; };";
    /// std::fs::write(folder.path().join("stream"), [0x84, 0x03, 0xe8])?;
    ///
    /// let checker = Checker::new().readers([Reader::Babeltrace2_0]);
    /// let streams = DataStreams::in_folders([&folder]);
    /// let report = checker.check_with_data(Input::new("metadata", tsdl), &streams)?;
    /// let codes = Vec::from_iter(report.diagnostics().iter().map(|it| it.code()));
    /// assert_eq!(codes, ["reader-crashes", "data-ends-in-field"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn check_with_data(&self, input: Input, streams: &DataStreams) -> Result<Report, Error> {
        let (mut report, trace_class) = self.check_for(Goal::Resolve, input);
        for trace in trace_class.into_iter().flat_map(|it| streams.open(self, it)) {
            report.append(trace?.check()?.report);
        }
        Ok(report)
    }
}
