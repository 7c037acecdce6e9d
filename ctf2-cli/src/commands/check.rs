//! `ctf2 check`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::Args;
use ctf2::{Checker, DataStreams, Input, Reader, Report, Schema};

use crate::options::{Append, Warnings, reader_by_name};
use crate::output::{Format, Printer, progress};
use crate::status::{Status, cannot_read, report_failure};
use crate::targets::{self, Target};

#[derive(Args)]
pub(crate) struct Check {
    /// Metadata files, folders with traces anywhere beneath them, or `-`
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,

    /// How to print diagnostics; `human` goes to standard error
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Also decode the data streams, and hold them against the metadata
    #[arg(long)]
    data: bool,

    /// Also report what this reader refuses, crashes on or misreads; may be repeated
    #[arg(long = "reader", value_name = "NAME", value_parser = reader_by_name())]
    readers: Vec<Reader>,

    /// Also hold each fragment to this JSON Schema of your own
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,

    #[command(flatten)]
    appended: Append,

    #[command(flatten)]
    warnings: Warnings,
}

impl Check {
    pub(crate) fn run(self) -> io::Result<Status> {
        let mut checker = self.warnings.checker(false)?.readers(self.readers.clone());
        if let Some(path) = &self.schema {
            checker = checker.schema(read_schema(path)?);
        }
        let mut printer = Printer::new(self.format);
        let mut status = Status::Fine;
        let appended = self.appended.read()?;
        let check = |target: &Target| self.check(&checker, target, appended.after(target.read()?));
        let printed = targets::for_each(Target::all(&self.paths), check, |checked| {
            status = status.max(checked.as_ref().map_or(Status::Failure, Status::of));
            match checked {
                Ok(report) => printer.report(&report)?,
                Err(error) => printer.failure(&error),
            }
            Ok(())
        });
        // A closed pipe is no failure, and must not hide the exit status of the checks so far.
        let printed = printed.and_then(|()| printer.finish());
        Ok(printed.map_or_else(report_failure, |()| Status::Fine).max(status))
    }

    fn check(&self, checker: &Checker, target: &Target, input: Input) -> io::Result<Report> {
        if !self.data {
            return Ok(checker.check(input));
        }
        let streams = DataStreams::in_folders([target.trace_folder()?]).on_open(progress::of_trace);
        checker.check_with_data(input, &streams).map_err(cannot_read)
    }
}

fn read_schema(path: &Path) -> io::Result<Schema> {
    let schema = fs::read_to_string(path).and_then(|it| Schema::new(&it).map_err(io::Error::other));
    schema.map_err(|error| {
        io::Error::other(format!("cannot use the schema {}: {error}", path.display()))
    })
}
