//! A trace: its classes, and its files grouped into data streams.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ctf2_diagnostics::Policy;
use ctf2_model::Role;
use ctf2_validate::resolved::TraceClass;
use foldhash::HashMap;

use crate::Error;
use crate::classes::Classes;
use crate::decode::Reader;
use crate::diagnose::Continuity;
use crate::file::DataFile;

/// The data streams of a trace, with the classes that describe them.
pub struct Trace {
    pub(crate) classes: Classes,
    pub(crate) files: Arc<[DataFile]>,
    passed_over: Vec<PathBuf>,
    pub(crate) policy: Policy,
    progress: Option<Box<dyn Fn(u64) + Send + Sync>>,
}

/// The files of one data stream, in time order.
pub(crate) struct DataStream<'t> {
    pub(crate) files: Vec<&'t DataFile>,
    /// Whether a file cannot be read without those before it.
    pub(crate) clock_runs_on: bool,
}

impl Trace {
    /// The trace in `folder`, whose metadata gave `trace_class`. Nothing is decoded yet.
    pub fn open(trace_class: TraceClass, folder: impl AsRef<Path>) -> Result<Self, Error> {
        let (files, passed_over) = DataFile::list(folder.as_ref())?;
        Ok(Self { passed_over, ..Self::new(trace_class, files.into()) })
    }

    pub(crate) fn new(trace_class: TraceClass, files: Arc<[DataFile]>) -> Self {
        let classes = Classes::new(trace_class);
        Self { classes, files, passed_over: Vec::new(), policy: Policy::default(), progress: None }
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

    /// Files are one data stream when their first packets give the same class and stream ID.
    pub(crate) fn data_streams(&self) -> Result<Vec<DataStream<'_>>, Error> {
        let (mut groups, mut known) = (Vec::<(Vec<_>, bool)>::new(), HashMap::default());
        for file in self.files.iter() {
            let reader = Reader::new(self, file, Continuity::default());
            let mut reader = reader.with_window(Reader::SMALL_WINDOW).without_progress();
            let packet = reader.peek()?;
            let key = packet.map(|it| it.stream.class.id).zip(reader.role(Role::DataStreamId));
            let index = key.map_or(groups.len(), |key| *known.entry(key).or_insert(groups.len()));
            let clock_runs_on = packet.is_some_and(|it| it.stream.plans.clock_runs_on);
            if index == groups.len() {
                groups.push((Vec::new(), clock_runs_on));
            }
            // The low bits of a clock that runs on say nothing about order.
            let begin = packet.and_then(|it| it.begin).filter(|_| !clock_runs_on);
            groups[index].0.push(((begin, reader.role(Role::PacketSequenceNumber)), file));
        }
        let mut streams = Vec::new();
        for (mut files, clock_runs_on) in groups {
            files.sort_by_key(|&(order, _)| order);
            // Some tracers give all their streams one ID, and number the packets of each from 0.
            let is_one = files.is_sorted_by(|((_, a), _), ((_, b), _)| a.is_none() || a != b);
            for files in files.chunks(if is_one { files.len() } else { 1 }) {
                let files = files.iter().map(|&(_, file)| file).collect();
                streams.push(DataStream { files, clock_runs_on });
            }
        }
        Ok(streams)
    }
}

impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let files: Vec<_> = self.files.iter().map(|file| &file.path).collect();
        f.debug_struct("Trace").field("files", &files).finish_non_exhaustive()
    }
}

/// `trace`, with a say on what is done with its warnings.
pub fn with_policy(trace: Trace, policy: Policy) -> Trace {
    Trace { policy, ..trace }
}

/// A trace whose data stream files are in memory, each with its name.
pub fn in_memory<Name: Into<String>>(
    trace_class: TraceClass,
    files: impl IntoIterator<Item = (Name, Vec<u8>)>,
) -> Trace {
    let files = files.into_iter().map(|(name, bytes)| DataFile::in_memory(name.into(), bytes));
    Trace::new(trace_class, files.collect())
}
