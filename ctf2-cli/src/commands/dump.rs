//! `ctf2 dump`.

use std::path::PathBuf;
use std::{fs, io};

use clap::{Args, ValueEnum};
use ctf2::Checker;
use ctf2::data::{DumpFormat, DumpOptions, Error, Moment, Trace};

use crate::options::Append;
use crate::output::{human, progress, terminal};
use crate::status::{Status, cannot_read};
use crate::targets::Target;

#[derive(Args)]
pub(crate) struct Dump {
    /// A trace folder
    trace: PathBuf,

    /// What to write
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Leave out earlier events: give cycles (`1500`), a time (`1.5s`) or a date (`2024-03-26T12:00:00Z`)
    #[arg(long, value_name = "WHEN", allow_hyphen_values = true)]
    begin: Option<Moment>,

    /// Leave out later events
    #[arg(long, value_name = "WHEN", allow_hyphen_values = true)]
    end: Option<Moment>,

    #[command(flatten)]
    appended: Append,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    /// One line for each event, in time order
    #[default]
    Text,
    /// One JSON object on a line for each event, in time order
    Jsonl,
    /// The whole trace as one JSON object, which `ctf2 pack` takes
    Json,
}

impl Dump {
    pub(crate) fn run(self) -> io::Result<Status> {
        let (checker, target) = (Checker::new().repair(true), Target::one(&self.trace)?);
        let (input, folder) = (self.appended.read()?.after(target.read()?), target.trace_folder()?);
        let mut trace = match checker.load(input) {
            Ok(valid) => checker.open(valid.trace_class, folder).map_err(cannot_read)?,
            Err(report) => {
                human::print_with_summary(&report);
                return Ok(Status::BadInput);
            }
        };
        // A bar would get in the way of a pager, or of the events themselves.
        if fs::metadata("/dev/stdout").is_ok_and(|output| output.is_file()) {
            trace = progress::of_trace(trace);
        }
        let dumped = trace.dump(self.options(&trace)?, io::stdout().lock());
        drop(trace);
        let summary = dumped.map_err(|error| match error {
            Error::Io(error) => terminal::cannot_write(error),
            other => cannot_read(other),
        })?;
        human::print(&summary.report);
        Ok(Status::of(&summary.report))
    }

    fn options(&self, trace: &Trace) -> io::Result<DumpOptions> {
        let streams = &trace.trace_class().data_stream_classes;
        let has_clock = streams.iter().any(|class| class.default_clock_class.is_some());
        let is_reversed = match self.begin.zip(self.end) {
            Some((Moment::Cycles(begin), Moment::Cycles(end))) => begin > end,
            Some((Moment::Nanoseconds(begin), Moment::Nanoseconds(end))) => begin > end,
            _ => false,
        };
        if is_reversed {
            return Err(io::Error::other("--begin is later than --end"));
        }
        if !has_clock && self.begin.or(self.end).is_some() {
            return Err(io::Error::other(
                "--begin and --end need a clock, and this trace has none",
            ));
        }
        let mut options = DumpOptions::new(match self.format {
            Format::Text => DumpFormat::Text,
            Format::Jsonl => DumpFormat::JsonLines,
            Format::Json => DumpFormat::Json,
        });
        if let Some(begin) = self.begin {
            options = options.begin(begin);
        }
        if let Some(end) = self.end {
            options = options.end(end);
        }
        Ok(options)
    }
}
