//! `ctf2 generate`.

use std::io;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use ctf2::Checker;
use ctf2::generate::{Generator, Language};

use super::generated_files::{Kind, OutputFolder};
use crate::options::{Append, TargetDialect};
use crate::output::{human, terminal};
use crate::projects::Projects;
use crate::status::Status;
use crate::targets::Target;

#[derive(Args)]
pub(crate) struct Generation {
    /// A metadata file, a trace folder, or `-`; a file that a ctf2.toml lists stands for its whole entry
    path: PathBuf,

    /// The language to write
    #[arg(long, value_enum)]
    lang: Lang,

    /// The folder to write in; it is made if need be
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// The start of the names of the files, and in C of every symbol
    #[arg(long, default_value = "ctf", value_parser = prefix)]
    prefix: String,

    /// Add the metadata in this dialect as a constant, so that a target can send its own
    #[arg(long, value_enum, value_name = "DIALECT")]
    embed: Option<TargetDialect>,

    /// Write no tracer, but a C header of IDs, sizes and offsets that holds your own to the metadata
    #[arg(long)]
    assertions: bool,

    /// Write nothing, and exit with 1 unless the files are current
    #[arg(long)]
    check: bool,

    #[command(flatten)]
    appended: Append,
}

#[derive(Clone, Copy, ValueEnum)]
enum Lang {
    /// Freestanding C99, usable from C++
    C,
    /// Rust with no `std`, as one file for `include!`
    Rust,
}

impl Generation {
    pub(crate) fn run(self) -> io::Result<Status> {
        let language = match self.lang {
            Lang::C => Language::C,
            Lang::Rust if self.assertions => {
                return Err(io::Error::other("--assertions needs --lang c"));
            }
            Lang::Rust => Language::Rust,
        };
        let generator =
            Generator::new(language).prefix(&self.prefix).only_assertions(self.assertions);
        let generator =
            self.embed.into_iter().fold(generator, |it, dialect| it.embed(dialect.into()));
        let (target, appended, mut projects) =
            (Target::one(&self.path)?, self.appended.read()?, Projects::default());
        let Some(entries) = projects.listing(&target) else {
            projects.faults.iter().for_each(human::print_with_summary);
            return Ok(Status::BadInput);
        };
        let entry = entries.first().filter(|_| appended.inputs().is_empty());
        let input = appended.after(entry.map_or_else(|| target.read(), |it| it.read())?);
        match entry.map_or_else(Checker::new, |it| it.checker()).generate(input, generator) {
            Ok(generated) => {
                if generated.report.warnings() > 0 {
                    human::print_with_summary(&generated.report);
                }
                let kind = if self.assertions { Kind::Assertions } else { Kind::Tracer(language) };
                let folder = OutputFolder { path: &self.output, prefix: &self.prefix, kind };
                if self.check {
                    folder.check(&generated.files)
                } else {
                    folder.save(&generated.files)
                }
            }
            Err(report) => {
                human::print_with_summary(&report);
                terminal::error("nothing was written");
                Ok(Status::BadInput)
            }
        }
    }
}

fn prefix(text: &str) -> Result<String, &'static str> {
    let is_word = |it: &str| {
        !it.is_empty() && it.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
    };
    let text = text.strip_suffix('_').unwrap_or(text);
    let is_of_stream = text.rsplit_once("_stream_").is_some_and(|it| it.1.parse::<u64>().is_ok());
    if is_of_stream || text.ends_with("_metadata") || text.ends_with("_assertions") {
        return Err(
            "it ends as the files of a shorter prefix do, which would replace or remove its own",
        );
    }
    match text.starts_with(|c: char| c.is_ascii_lowercase()) && text.split('_').all(is_word) {
        true => Ok(text.to_owned()),
        false => Err("write it in lower-case letters and digits, with `_` between words"),
    }
}
