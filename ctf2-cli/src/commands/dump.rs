//! `ctf2 dump`.

use std::{fs, io};

use clap::{Args, ValueEnum};
use ctf2::data::{DumpFormat, DumpOptions, Error, Recording};

use crate::output::{progress, terminal};
use crate::recording::{Sources, until_interrupted};
use crate::status::{Status, cannot_read};

#[derive(Args)]
pub(crate) struct Dump {
    /// What to write
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    sources: Sources,

    /// Wait for the files to grow, and print each event as it comes
    #[arg(long)]
    follow: bool,

    /// Give each loss a line in `jsonl` too
    #[arg(long)]
    losses: bool,

    /// Write integers past 2^53 as strings, so that no JSON tool rounds them
    #[arg(long)]
    quote_integers: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    /// One line for each event and each loss, in time order
    #[default]
    Text,
    /// One JSON object on a line for each event, in time order
    Jsonl,
    /// The whole trace as one JSON object, which `ctf2 pack` takes
    Json,
    /// A timeline, in the Trace Event JSON that Perfetto opens
    TraceEvent,
}

impl Dump {
    pub(crate) fn run(self) -> io::Result<Status> {
        let format = match self.format {
            Format::Text => DumpFormat::Text,
            Format::Jsonl => DumpFormat::JsonLines,
            Format::Json => DumpFormat::Json,
            Format::TraceEvent => DumpFormat::TraceEvent,
        };
        if self.follow && self.format == Format::Json {
            return Err(io::Error::other("--follow has no end, and the format `json` needs one"));
        }
        let options =
            DumpOptions::new(format).losses(self.losses).quote_integers(self.quote_integers);
        self.sources.read(|mut recording, selection| {
            if self.format == Format::TraceEvent && !has_clock(&recording) {
                return Err(io::Error::other("a timeline needs a clock, and this trace has none"));
            }
            // A bar would get in the way of a pager, or of the events themselves.
            if self.follow {
                recording = recording.map(|trace| until_interrupted(trace.follow()));
            } else if fs::metadata("/dev/stdout").is_ok_and(|output| output.is_file()) {
                recording = progress::of_recording(recording);
            }
            recording.dump(options.select(selection), io::stdout().lock()).map_err(|error| {
                match error {
                    Error::Io(error) => terminal::cannot_write(error),
                    other => cannot_read(other),
                }
            })
        })
    }
}

fn has_clock(recording: &Recording) -> bool {
    let mut classes =
        recording.traces().iter().flat_map(|it| &it.trace_class().data_stream_classes);
    classes.any(|class| class.default_clock_class.is_some())
}
