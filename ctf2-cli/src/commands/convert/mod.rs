//! `ctf2 upgrade` and `ctf2 convert`.

mod destination;
mod in_place;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use ctf2::data::Error;
use ctf2::{
    Checker, Converted, DataStreams, Dialect, Input, Reader, Report, Spacing, Verification,
};

use crate::options::{Append, Warnings, reader_by_name};
use crate::output::{human, progress, terminal};
use crate::recording::refuse_unfit_captures;
use crate::status::{Status, cannot_read};
use crate::targets::Target;

#[derive(Args)]
pub(crate) struct Conversion {
    /// A metadata file, a trace folder, or `-`; with --in-place also several, and trees of traces
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Replace each metadata file, and keep the original beside it as `.metadata.orig`
    #[arg(long, conflicts_with = "output")]
    in_place: bool,

    /// Write nothing, and exit with 1 unless the --output file is up to date
    #[arg(long, requires = "output", conflicts_with = "in_place")]
    check: bool,

    /// Write JSON without white space
    #[arg(long)]
    compact: bool,

    /// First decode the data streams under the old metadata and the new, and compare every value
    #[arg(long)]
    verify: bool,

    /// The metadata to rewrite: the paths are then its captures (files, pipes or `-`), for --verify
    #[arg(long, value_name = "FILE", requires = "verify")]
    metadata: Option<PathBuf>,

    /// Write nothing if this reader would refuse, crash on or misread the result; may be repeated
    #[arg(long = "reader", value_name = "NAME", value_parser = reader_by_name())]
    readers: Vec<Reader>,

    #[command(flatten)]
    appended: Append,

    #[command(flatten)]
    warnings: Warnings,
}

impl Conversion {
    pub(crate) fn run(self, to: Dialect) -> io::Result<Status> {
        let checker = self.warnings.checker(true)?.readers(self.readers.clone());
        self.metadata.iter().try_for_each(|it| refuse_unfit_captures(&self.paths, it))?;
        match self.metadata_paths() {
            _ if self.in_place => self.replace_all(&checker, to),
            [path] => self.write_one(&checker, Target::one(path)?, to),
            _ => Err(io::Error::other("several paths need --in-place")),
        }
    }

    fn metadata_paths(&self) -> &[PathBuf] {
        self.metadata.as_ref().map_or(&self.paths, std::slice::from_ref)
    }

    /// The data streams to compare, if there are any. `traces` all have the same metadata.
    fn data_streams(&self, traces: &[Target]) -> io::Result<Option<DataStreams>> {
        let folders: Vec<_> = match (&self.metadata, self.verify) {
            (Some(_), _) => return Ok(Some(DataStreams::in_captures(&self.paths))),
            (None, true) => traces.iter().map(Target::trace_folder).collect::<io::Result<_>>()?,
            (None, false) => traces.iter().filter_map(Target::beside_streams).collect(),
        };
        Ok((!folders.is_empty()).then(|| DataStreams::in_folders(folders)))
    }

    /// Converts `input`, which is the metadata of all of `traces`.
    fn convert(
        &self,
        checker: &Checker,
        traces: &[Target],
        input: Input,
        to: Dialect,
    ) -> io::Result<Result<Converted, Report>> {
        let spacing = if self.compact { Spacing::Compact } else { Spacing::Pretty };
        let Some(streams) = self.data_streams(traces)?.map(|it| it.on_open(progress::of_trace))
        else {
            return Ok(checker.convert(input, to, spacing));
        };
        let verification = if self.verify { Verification::Everything } else { Verification::Times };
        match checker.convert_with_data(input, to, spacing, &streams, verification) {
            Ok(converted) => Ok(Ok(converted)),
            Err(Error::Invalid(report)) => Ok(Err(report)),
            Err(error) => Err(cannot_read(error)),
        }
    }

    fn write_one(&self, checker: &Checker, target: Target, to: Dialect) -> io::Result<Status> {
        let output = self.output.as_deref().filter(|output| *output != Path::new("-"));
        let sources: Vec<_> = std::iter::once(target).chain(self.appended.targets()).collect();
        match output {
            None if self.check => return Err(io::Error::other("--check needs a file to compare")),
            Some(output) if !self.check => {
                destination::refuse_loss(&sources, output)?;
                destination::refuse_capture(
                    self.metadata.as_ref().map_or(&[], |_| &self.paths),
                    output,
                )?;
            }
            _ => {}
        }
        let first = sources[0].read()?;
        let is_piped = !sources.iter().all(Target::is_regular_file);
        let original = is_piped.then(|| first.bytes().to_owned());
        // The data may be beside the output instead, as when a capture is given its metadata.
        let written = output.map(Target::file).filter(|written| {
            sources[0].beside_streams().is_none()
                && written.beside_streams().is_some()
                && (self.verify
                    || written.is_regular_file()
                        && written.read().is_ok_and(|it| it.bytes() == first.bytes()))
        });
        let traces = std::slice::from_ref(written.as_ref().unwrap_or(&sources[0]));
        let input = self.appended.read()?.after(first);
        let Converted { text, report, .. } = match self.convert(checker, traces, input, to)? {
            Ok(converted) => converted,
            Err(report) => {
                human::print_with_summary(&report);
                terminal::error("nothing was written");
                return Ok(Status::BadInput);
            }
        };
        print(&report);
        match output {
            Some(output) if self.check => return destination::compare(output, &text),
            Some(output) => destination::write(output, &text, original.as_deref())?,
            None => terminal::with_stdout(|out| out.write_all(text.as_bytes()))?,
        }
        Ok(Status::Fine)
    }
}

/// Prints the diagnostics, and the summary if a verification has something to say in it.
fn print(report: &Report) {
    if report.closing().is_some() && !report.has_errors() {
        human::print_with_summary(report);
    } else {
        human::print(report);
    }
}
