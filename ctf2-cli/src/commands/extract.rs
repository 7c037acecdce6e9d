//! `ctf2 extract`.

use std::io;
use std::path::PathBuf;

use clap::Args;
use ctf2::data::{Error, ExtractOptions};
use ctf2::resolved::DataStreamClass;

use crate::output::{human, progress, terminal};
use crate::recording::Sources;
use crate::status::{Status, cannot_read};

#[derive(Args)]
pub(crate) struct Extract {
    /// The folder to create: the trace, or for several a tree like theirs
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    #[command(flatten)]
    sources: Sources,

    /// Leave the environment out of the metadata, with its names of hosts and sessions
    #[arg(long)]
    drop_env: bool,

    /// Empty the strings and zero the numbers in the fields of this name, which can be a pattern as for --event; may be repeated
    #[arg(long, value_name = "FIELD")]
    blank: Vec<String>,
}

impl Extract {
    pub(crate) fn run(self) -> io::Result<Status> {
        let (mut written, mut needs_upgrade) = (None, false);
        let status = self.sources.read(|recording, selection| {
            let mut options =
                self.blank.iter().fold(ExtractOptions::new(selection), ExtractOptions::blank);
            if self.drop_env {
                options = options.rewrite_metadata(ctf2::without_environment);
            }
            let mut classes =
                recording.traces().iter().flat_map(|it| &it.trace_class().data_stream_classes);
            needs_upgrade = classes.any(DataStreamClass::lacks_beginning_time);
            let (counts, summary) = progress::of_recording(recording)
                .extract(&options, &self.output)
                .map_err(|it| self.explain(it))?;
            written = counts;
            Ok(summary)
        })?;
        if needs_upgrade && written.is_some() {
            terminal::note(format_args!(
                "note: Babeltrace 2.1 aborts on packets with no beginning time; `ctf2 upgrade --in-place {}` mends that",
                self.output.display()
            ));
        }
        match written {
            Some(counts) => terminal::note(format_args!("{}: {counts}", self.output.display())),
            None => terminal::error("nothing was written"),
        }
        Ok(status)
    }

    fn explain(&self, error: Error) -> io::Error {
        match error {
            Error::File { ref path, .. } if path.starts_with(&self.output) => {
                io::Error::other(format!("cannot create {error}"))
            }
            Error::Invalid(report) => {
                human::print(&report);
                io::Error::other("--drop-env cannot be used: the metadata needs its environment")
            }
            other => cannot_read(other),
        }
    }
}
