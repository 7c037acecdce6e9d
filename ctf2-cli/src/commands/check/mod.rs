//! `ctf2 check`.

mod fix;

use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::Args;
use ctf2::data::{Error, Recording};
use ctf2::{Checker, DataStreams, Reader, Report, Schema};

use self::fix::Fixing;
use crate::options::{Append, Appended, Warnings, reader_by_name};
use crate::output::{Format, Printer, progress};
use crate::recording::{print_notes, read_metadata_of, until_interrupted};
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
    #[arg(long, conflicts_with = "fixing")]
    data: bool,

    /// The metadata of a capture: the paths are then data streams (files, pipes, devices or `-`)
    #[arg(long, value_name = "FILE", requires = "data")]
    metadata: Option<PathBuf>,

    /// Go on after damage in the data, and report each gap
    #[arg(long, requires = "data")]
    resync: bool,

    /// Also report what this reader refuses, crashes on or misreads; may be repeated
    #[arg(long = "reader", value_name = "NAME", value_parser = reader_by_name())]
    readers: Vec<Reader>,

    /// Also hold each fragment to this JSON Schema of your own
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,

    #[command(flatten)]
    fixing: Fixing,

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
        let (mut status, mut has_patch) = (Status::Fine, false);
        let appended = self.appended.read()?;
        let mut print = |checked: io::Result<Report>| {
            status = status.max(checked.as_ref().map_or(Status::Failure, Status::of));
            match checked {
                Ok(report) => printer.report(&report)?,
                Err(error) => printer.failure(&error),
            }
            Ok(())
        };
        let printed = match &self.metadata {
            Some(metadata) => print(self.check_captures(&checker, metadata, &appended)),
            None if self.data => self.check_traces(&checker, &appended).try_for_each(print),
            // One at a time, and each read anew, since several may append the same file.
            None if self.fixing.is_wanted() => {
                Target::all(&self.paths).into_iter().try_for_each(|target| {
                    let input = target.and_then(|it| Ok(self.appended.read()?.after(it.read()?)));
                    match input.and_then(|it| self.fixing.run(&checker, &it)) {
                        Ok(fixed) if self.fixing.diff => {
                            has_patch |= fixed.count > 0;
                            Ok(())
                        }
                        fixed => print(fixed.map(|it| checker.check(it.input))),
                    }
                })
            }
            None => {
                let check = |target: &Target| Ok(checker.check(appended.after(target.read()?)));
                targets::for_each(Target::all(&self.paths), check, print)
            }
        };
        status = status.max(if has_patch { Status::BadInput } else { Status::Fine });
        // A closed pipe is no failure, and must not hide the exit status of the checks so far.
        let printed = printed.and_then(|()| printer.finish());
        Ok(printed.map_or_else(report_failure, |()| Status::Fine).max(status))
    }

    fn check_captures(
        &self,
        checker: &Checker,
        metadata: &Path,
        appended: &Appended,
    ) -> io::Result<Report> {
        let (input, resyncs) =
            (appended.after(read_metadata_of(&self.paths, metadata)?), self.resync);
        let streams = DataStreams::in_captures(&self.paths)
            .on_open(move |it| progress::of_trace(until_interrupted(it.resync(resyncs))));
        checker.check_with_data(input, &streams).map_err(cannot_read)
    }

    fn check_traces(
        &self,
        checker: &Checker,
        appended: &Appended,
    ) -> impl Iterator<Item = io::Result<Report>> {
        let traces = Target::all(&self.paths).into_iter().map(|target| {
            let target = target?;
            Ok((appended.after(target.read()?), target.trace_folder()?.to_owned()))
        });
        let prepare =
            |it: Recording| progress::of_recording(it.map(|trace| trace.resync(self.resync)));
        checker.check_traces(traces, prepare).into_iter().map(|outcome| match outcome {
            Ok(summary) => {
                print_notes(&summary);
                Ok(summary.report)
            }
            Err(Error::Invalid(report)) => Ok(report),
            Err(error) => Err(cannot_read(error)),
        })
    }
}

fn read_schema(path: &Path) -> io::Result<Schema> {
    let schema = fs::read_to_string(path).and_then(|it| Schema::new(&it).map_err(io::Error::other));
    schema.map_err(|error| {
        io::Error::other(format!("cannot use the schema {}: {error}", path.display()))
    })
}
