//! A trace: its classes and its data stream files.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use ctf2_diagnostics::Policy;
use ctf2_validate::Dialect;
use ctf2_validate::resolved::TraceClass;

use crate::Error;
use crate::decode::Classes;
use crate::file::{DataFile, FileNames};

/// The data streams of a trace, with the classes that describe them.
pub struct Trace {
    pub(crate) classes: Arc<Classes>,
    pub(crate) files: Arc<[DataFile]>,
    name: String,
    passed_over: Vec<PathBuf>,
    pub(crate) policy: Policy,
    pub(crate) resyncs: bool,
    progress: Option<Box<dyn Fn(u64) + Send + Sync>>,
}

impl Trace {
    /// The trace in `folder`, whose metadata gave `trace_class`. Nothing is decoded yet.
    pub fn open(trace_class: TraceClass, folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::new(trace_class, Arc::new([])).sibling(folder)
    }

    /// The trace in `folder`, which has the same metadata as this one and shares its classes.
    pub fn sibling(&self, folder: impl AsRef<Path>) -> Result<Self, Error> {
        let (files, passed_over) = DataFile::list(folder.as_ref())?;
        let (classes, policy) = (self.classes.clone(), self.policy.clone());
        let name = folder.as_ref().display().to_string();
        Ok(Self {
            classes,
            files: files.into(),
            name,
            passed_over,
            policy,
            resyncs: self.resyncs,
            progress: None,
        })
    }

    /// The trace whose data streams are at `paths`: files, pipes, devices, or `-` for standard input.
    ///
    /// A serial device is put in raw mode, and keeps its speed. [`events`](Self::events) and a
    /// [`dump`](Self::dump) of lines give each event of a pipe or a device as soon as it is whole,
    /// and can be run once. The other passes first save it to a temporary file.
    pub fn from_captures(
        trace_class: TraceClass,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, Error> {
        let mut files: Vec<_> =
            paths.into_iter().map(|it| DataFile::capture(it.as_ref())).collect::<Result<_, _>>()?;
        let mut names = FileNames::default();
        files.iter_mut().for_each(|file| file.name = names.claim(&file.name));
        Ok(Self::new(trace_class, files.into()))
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
        let (classes, policy) = (Classes::new(trace_class).into(), Policy::default());
        let (name, passed_over) = Default::default();
        Self { classes, files, name, passed_over, policy, resyncs: false, progress: None }
    }

    /// Returns the trace with another [name](Self::name).
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets whether decoding goes on past damage, at the next place where events decode with
    /// plausible times. Each gap is then the error `damaged-data`, and a [`Loss`](crate::Loss).
    #[must_use]
    pub fn resync(self, resyncs: bool) -> Self {
        Self { resyncs, ..self }
    }

    /// Makes [`events`](Self::events) and a [`dump`](Self::dump) of lines wait for the files to
    /// grow, and not stop at their ends.
    #[must_use]
    pub fn follow(self) -> Self {
        self.files.iter().for_each(DataFile::follow);
        self
    }

    /// Makes its pipes, devices and followed files end once `flag` is set, as by a handler of Ctrl-C.
    #[must_use]
    pub fn end_when(self, flag: &Arc<AtomicBool>) -> Self {
        self.files.iter().for_each(|file| _ = file.stop.set(flag.clone()));
        self
    }

    /// Whether more data may come: it has a pipe or a device that has not ended, or is followed.
    pub fn is_live(&self) -> bool {
        self.files.iter().any(DataFile::is_live)
    }

    /// Saves pipes and devices to temporary files, for a pass that reads them more than once.
    pub(crate) fn settle(&self) -> Result<(), Error> {
        self.files.iter().try_for_each(DataFile::settle)
    }

    /// Leaves out the warnings about the data that have this code. Errors cannot be allowed.
    #[must_use]
    pub fn allow(mut self, code: impl Into<String>) -> Self {
        self.policy.allowed.push(code.into());
        self
    }

    /// Sets whether the warnings that are not allowed count as errors in a report.
    /// [`events`](Self::events) goes on through them in any case.
    #[must_use]
    pub fn deny_warnings(mut self, deny: bool) -> Self {
        self.policy.deny_warnings = deny;
        self
    }

    /// The trace's name within a [`Recording`](crate::Recording). The default is its folder.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The classes.
    pub fn trace_class(&self) -> &TraceClass {
        &self.classes.trace
    }

    /// What else is in the folder, and is not read: hidden files, folders, and special files.
    pub fn passed_over(&self) -> &[PathBuf] {
        &self.passed_over
    }

    /// The size of the data streams in all, in bytes. Pipes and followed files do not count.
    pub fn size(&self) -> u64 {
        self.files.iter().filter(|file| !file.is_live()).map(DataFile::size).sum()
    }

    /// Calls `advance` with the number of bytes read since its last call. One pass adds up to
    /// [`size`](Self::size).
    #[must_use]
    pub fn on_progress(self, advance: impl Fn(u64) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Box::new(advance)), ..self }
    }

    /// The metadata as a file of its own. TSDL from packets gets the signature that readers need.
    pub(crate) fn plain_metadata(&self) -> Cow<'_, [u8]> {
        let TraceClass { origins, dialect, .. } = self.trace_class();
        let text = origins.bytes().unwrap_or_default();
        match dialect {
            Dialect::Tsdl if origins.is_packetized() && !text.starts_with(b"/* CTF 1.8") => {
                let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
                [b"/* CTF 1.8 */ ", text].concat().into()
            }
            _ => text.into(),
        }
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
