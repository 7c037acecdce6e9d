//! A trace: its classes and its data stream files.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ctf2_diagnostics::Policy;
use ctf2_validate::resolved::TraceClass;

use crate::Error;
use crate::decode::{Classes, Shortcut};
use crate::file::DataFile;

/// The data streams of a trace, with the classes that describe them.
pub struct Trace {
    pub(crate) classes: Classes,
    /// By the index of the data stream class.
    pub(crate) shortcuts: Vec<OnceLock<Option<Shortcut>>>,
    pub(crate) files: Arc<[DataFile]>,
    passed_over: Vec<PathBuf>,
    pub(crate) policy: Policy,
    progress: Option<Box<dyn Fn(u64) + Send + Sync>>,
}

impl Trace {
    /// The trace in `folder`, whose metadata gave `trace_class`. Nothing is decoded yet.
    pub fn open(trace_class: TraceClass, folder: impl AsRef<Path>) -> Result<Self, Error> {
        let (files, passed_over) = DataFile::list(folder.as_ref())?;
        Ok(Self { passed_over, ..Self::new(trace_class, files.into()) })
    }

    /// The trace whose data stream files are `files`, each a name and all its bytes.
    pub fn in_memory<Name: Into<String>>(
        trace_class: TraceClass,
        files: impl IntoIterator<Item = (Name, Vec<u8>)>,
    ) -> Self {
        let files = files.into_iter().map(|(name, bytes)| DataFile::in_memory(name.into(), bytes));
        Self::new(trace_class, files.collect())
    }

    pub(crate) fn new(trace_class: TraceClass, files: Arc<[DataFile]>) -> Self {
        let shortcuts = trace_class.data_stream_classes.iter().map(|_| OnceLock::new()).collect();
        let (classes, policy) = (Classes::new(trace_class), Policy::default());
        Self { classes, shortcuts, files, passed_over: Vec::new(), policy, progress: None }
    }

    /// Returns the trace with this policy for the warnings of [`check`](Self::check),
    /// [`dump`](Self::dump) and [`verify`](Self::verify).
    #[must_use]
    pub fn with_policy(self, policy: Policy) -> Self {
        Self { policy, ..self }
    }

    /// The classes.
    pub fn trace_class(&self) -> &TraceClass {
        &self.classes.trace
    }

    /// What else is in the folder, and is not read: hidden files, folders, and special files.
    pub fn passed_over(&self) -> &[PathBuf] {
        &self.passed_over
    }

    /// The size of the data streams in all, in bytes.
    pub fn size(&self) -> u64 {
        self.files.iter().map(|file| file.size).sum()
    }

    /// Has `advance` called with each further count of bytes read. One pass adds up to
    /// [`size`](Self::size).
    #[must_use]
    pub fn on_progress(self, advance: impl Fn(u64) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Box::new(advance)), ..self }
    }

    pub(crate) fn advance(&self, bytes: u64) {
        if let Some(progress) = &self.progress {
            progress(bytes);
        }
    }
}

impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let files: Vec<_> = self.files.iter().map(|file| &file.path).collect();
        f.debug_struct("Trace").field("files", &files).finish_non_exhaustive()
    }
}
