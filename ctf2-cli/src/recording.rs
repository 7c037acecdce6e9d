//! The options of the commands that read events: where the data is, and which events to take.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};

use clap::Args;
use ctf2::data::{Error, Moment, Recording, Selection, Summary, Trace};
use ctf2::{Checker, Input};
use signal_hook::consts::SIGINT;

use crate::options::Append;
use crate::output::{human, terminal};
use crate::status::{Status, cannot_read};
use crate::targets::Target;

#[derive(Args)]
pub(crate) struct Sources {
    /// Trace folders, or folders with traces beneath them; with --metadata, data streams: files, pipes, devices or `-`
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// The metadata of a capture that is kept apart from it
    #[arg(long, value_name = "FILE")]
    metadata: Option<PathBuf>,

    /// Go on after damage, at the next place where events decode with plausible times
    #[arg(long)]
    resync: bool,

    #[command(flatten)]
    appended: Append,

    #[command(flatten)]
    choice: Choice,
}

#[derive(Args)]
struct Choice {
    /// Leave out earlier events: give cycles (`1500`), a time (`1.5s`), a time after the first event (`+1s`) or a date (`2024-03-26T12:00:00Z`)
    #[arg(long, value_name = "WHEN", allow_hyphen_values = true)]
    begin: Option<Moment>,

    /// Leave out later events
    #[arg(long, value_name = "WHEN", allow_hyphen_values = true)]
    end: Option<Moment>,

    /// Keep only the events of this name, in which `*` is any text and `?` one character; may be repeated
    #[arg(long = "event", value_name = "GLOB")]
    events: Vec<String>,

    /// Stop after this many events
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
}

impl Sources {
    /// Runs `pass` on the recording and the selection, and prints what it says of the data.
    pub(crate) fn read(
        &self,
        pass: impl FnOnce(Recording, Selection) -> io::Result<Summary>,
    ) -> io::Result<Status> {
        let recording = match self.open()? {
            Ok(recording) => recording.map(|trace| until_interrupted(trace.resync(self.resync))),
            Err(Error::Invalid(report)) => {
                human::print_with_summary(&report);
                return Ok(Status::BadInput);
            }
            Err(error) => return Err(cannot_read(error)),
        };

        print_notes(&ctf2::notes_on_inner_traces(&recording));
        let summary = pass(recording, self.choice.selection())?;
        human::print(&summary.report);
        print_notes(&summary.notes);
        Ok(Status::of(&summary.report))
    }

    fn open(&self) -> io::Result<Result<Recording, Error>> {
        let (checker, appended) = (Checker::new().repair(true), self.appended.read()?);
        let Some(metadata) = &self.metadata else {
            for path in self.paths.iter().filter(|path| !path.is_dir()) {
                refuse_missing(path)?;
                Target::file(path).trace_folder()?;
            }
            return Ok(checker.open_recording(&self.paths, appended.inputs()));
        };
        let input = appended.after(read_metadata_of(&self.paths, metadata)?);
        let name = metadata.display().to_string();
        let trace = checker
            .load(input)
            .map_err(Error::from)
            .and_then(|it| Trace::from_captures(it.trace_class, &self.paths));
        Ok(trace.map(|trace| trace.with_name(name).into()))
    }
}

/// A serial device never closes, so the first Ctrl-C ends a live trace, and its results are still
/// given. A second one ends the program.
pub(crate) fn until_interrupted(trace: Trace) -> Trace {
    static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
        let flag = Arc::<AtomicBool>::default();
        // If this fails, Ctrl-C only keeps its usual effect.
        _ = signal_hook::flag::register_conditional_default(SIGINT, flag.clone())
            .and_then(|_| signal_hook::flag::register(SIGINT, flag.clone()));
        flag
    });
    if trace.is_live() { trace.end_when(&INTERRUPTED) } else { trace }
}

fn refuse_missing(path: &Path) -> io::Result<()> {
    let is_there = path == Path::new("-") || path.exists();
    if is_there { Ok(()) } else { Input::read(path).map(drop) }
}

/// Reads the `metadata` of the data streams at `captures`.
pub(crate) fn read_metadata_of(captures: &[PathBuf], metadata: &Path) -> io::Result<Input> {
    refuse_unfit_captures(captures, metadata)?;
    Target::one(metadata)?.read()
}

pub(crate) fn refuse_unfit_captures(captures: &[PathBuf], metadata: &Path) -> io::Result<()> {
    let paths = captures.iter().map(PathBuf::as_path).chain([metadata]);
    if paths.filter(|path| *path == Path::new("-")).count() > 1 {
        return Err(io::Error::other("only one path can be standard input"));
    }
    match captures.iter().find(|path| path.is_dir()) {
        Some(folder) => Err(io::Error::other(format!(
            "{0} is a folder, and a capture is a data stream: give its files, as in `{0}/*`",
            folder.display()
        ))),
        None => Ok(()),
    }
}

pub(crate) fn print_notes(notes: &[String]) {
    notes.iter().for_each(|note| terminal::note(format_args!("note: {note}")));
}

impl Choice {
    fn selection(&self) -> Selection {
        let mut selection = self.events.iter().fold(Selection::new(), Selection::event);
        selection = self.begin.into_iter().fold(selection, Selection::begin);
        selection = self.end.into_iter().fold(selection, Selection::end);
        self.limit.into_iter().fold(selection, Selection::limit)
    }
}
