//! `ctf2 upgrade` and `ctf2 convert`.

mod in_place;

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use ctf2::internal::write_atomically;
use ctf2::{Checker, Converted, Dialect, Input, Report, Spacing};

use crate::options::{TargetDialect, Warnings};
use crate::output::{human, terminal};
use crate::status::Status;
use crate::streams;
use crate::targets::Target;

#[derive(Args)]
pub(crate) struct Convert {
    /// The dialect to write
    #[arg(long, value_enum, value_name = "DIALECT")]
    to: TargetDialect,

    #[command(flatten)]
    conversion: Conversion,
}

impl Convert {
    pub(crate) fn run(self) -> io::Result<Status> {
        self.conversion.run(self.to.into())
    }
}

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

    #[command(flatten)]
    warnings: Warnings,
}

impl Conversion {
    pub(crate) fn run(self, to: Dialect) -> io::Result<Status> {
        let checker = self.warnings.checker(true)?;
        match &self.paths[..] {
            _ if self.in_place => self.replace_all(&checker, to),
            [path] => self.write_one(&checker, &Target::one(path)?, to),
            _ => Err(io::Error::other("several paths need --in-place")),
        }
    }

    fn convert(
        &self,
        checker: &Checker,
        target: &Target,
        input: Input,
        to: Dialect,
    ) -> io::Result<Result<Converted, Report>> {
        let old = self.verify.then(|| input.clone());
        let spacing = if self.compact { Spacing::Compact } else { Spacing::Pretty };
        match (checker.convert(input, to, spacing), old) {
            (Ok(converted), Some(old)) => streams::verify(checker, target, old, converted),
            (outcome, _) => Ok(outcome),
        }
    }

    /// With `--verify`, the summary says how much was compared.
    fn print(&self, report: &Report) {
        if self.verify && !report.has_errors() && report.dialect().is_some() {
            human::print_with_summary(report);
        } else {
            human::print(report);
        }
    }

    fn write_one(&self, checker: &Checker, target: &Target, to: Dialect) -> io::Result<Status> {
        let output = self.output.as_deref().filter(|output| *output != Path::new("-"));
        if self.check && output.is_none() {
            return Err(io::Error::other("--check needs a file to compare"));
        }
        if let (Target::File(input), Some(output), false) = (target, output, self.check) {
            refuse_overwriting(input, output)?;
        }
        if let (Some(output), false) = (output, self.check) {
            refuse_data_stream(output)?;
        }
        let Converted { text, report, .. } =
            match self.convert(checker, target, target.read()?, to)? {
                Ok(converted) => converted,
                Err(report) => {
                    human::print_with_summary(&report);
                    terminal::error("nothing was written");
                    return Ok(Status::BadInput);
                }
            };
        self.print(&report);
        match output {
            Some(output) if self.check => return compare(output, &text),
            Some(output) => {
                write_atomically(output, text.as_bytes())?;
                warn_about_stray_file(output);
            }
            None => terminal::with_stdout(|out| out.write_all(text.as_bytes()))?,
        }
        Ok(Status::Fine)
    }
}

fn refuse_overwriting(input: &Path, output: &Path) -> io::Result<()> {
    match (input.canonicalize(), output.canonicalize()) {
        (Ok(read), Ok(written)) if read == written => Err(io::Error::other(format!(
            "{} is the input, which would be lost; --in-place replaces it and keeps the original",
            output.display()
        ))),
        _ => Ok(()),
    }
}

/// An earlier output may lie in a trace folder too, and is known by how it starts.
fn refuse_data_stream(output: &Path) -> io::Result<()> {
    const OPENINGS: [&[u8]; 4] = [b"\x1e{", b"[\"CTF 2\"", b"[\n", b"/* CTF"];
    let target = output.canonicalize().unwrap_or_default();
    if !is_data_to_readers(output) && !is_data_to_readers(&target) {
        return Ok(());
    }
    let mut start = Vec::new();
    let read = fs::File::open(output).and_then(|file| file.take(8).read_to_end(&mut start));
    if matches!(read, Ok(0)) || OPENINGS.iter().any(|opening| start.starts_with(opening)) {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "{} is a data stream of the trace in its folder, and would be lost",
        output.display()
    )))
}

fn is_data_to_readers(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    let is_data_name = name != "metadata" && !name.as_encoded_bytes().starts_with(b".");
    is_data_name && path.is_file() && path.with_file_name("metadata").is_file()
}

fn compare(output: &Path, text: &str) -> io::Result<Status> {
    let state = match fs::read(output) {
        Ok(found) if found == text.as_bytes() => return Ok(Status::Fine),
        Ok(_) => "is out of date",
        Err(error) if error.kind() == io::ErrorKind::NotFound => "does not exist",
        Err(error) => {
            return Err(io::Error::other(format!("cannot read {}: {error}", output.display())));
        }
    };
    terminal::error(format_args!(
        "{} {state}; run the same command without --check",
        output.display()
    ));
    Ok(Status::BadInput)
}

fn warn_about_stray_file(output: &Path) {
    if is_data_to_readers(output) {
        let output = output.display();
        terminal::note(format_args!(
            "note: {output} is in a trace folder, where readers take it for a data stream"
        ));
    }
}
