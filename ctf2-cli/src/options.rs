//! Options that several commands share.

use std::io;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use ctf2::diagnostics::wording::nearest;
use ctf2::{Checker, Dialect, Input, Reader, Rule, Severity};

use crate::targets::Target;

/// What to do with warnings.
#[derive(Args)]
pub(crate) struct Warnings {
    /// Treat warnings as errors
    #[arg(long)]
    deny_warnings: bool,

    /// Leave out the warnings that have this code; may be repeated
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = rule_by_code)]
    allow: Vec<&'static Rule>,
}

impl Warnings {
    /// `repairs` says whether the command makes warnings of the errors that it can repair.
    pub(crate) fn checker(&self, repairs: bool) -> io::Result<Checker> {
        let may_allow =
            |rule: &Rule| rule.severity() == Severity::Warning || (repairs && rule.is_repairable());
        if let Some(rule) = self.allow.iter().find(|rule| !may_allow(rule)) {
            let message = format!("`{}` is an error, and --allow takes only warnings", rule.code());
            return Err(io::Error::other(message));
        }
        let checker = Checker::new().deny_warnings(self.deny_warnings);
        Ok(self.allow.iter().map(|rule| rule.code()).fold(checker, Checker::allow))
    }
}

/// Further files of the metadata.
#[derive(Args)]
pub(crate) struct Append {
    /// Read this file after the metadata, as one text with it; may be repeated
    #[arg(long, value_name = "FILE")]
    append: Vec<PathBuf>,
}

/// The content of the files of [`Append`].
pub(crate) struct Appended(Vec<Input>);

impl Append {
    pub(crate) fn targets(&self) -> impl Iterator<Item = Target> {
        self.append.iter().map(|path| match path.is_dir() {
            true => Target::File(path.join("metadata")),
            false => Target::file(path),
        })
    }

    pub(crate) fn read(&self) -> io::Result<Appended> {
        self.targets().map(|target| target.read()).collect::<io::Result<_>>().map(Appended)
    }
}

impl Appended {
    pub(crate) fn inputs(&self) -> &[Input] {
        &self.0
    }

    pub(crate) fn after(&self, first: Input) -> Input {
        self.0.iter().cloned().fold(first, Input::append)
    }
}

fn rule_by_code(code: &str) -> Result<&'static Rule, String> {
    ctf2::rule(code).ok_or_else(|| unknown_code("rule", code, ctf2::rules().map(Rule::code)))
}

pub(crate) fn unknown_code(
    noun: &str,
    code: &str,
    known: impl Iterator<Item = &'static str>,
) -> String {
    match nearest(code, known) {
        Some(meant) => format!("no {noun} has this code; did you mean `{meant}`?"),
        None => format!("no {noun} has this code; `ctf2 explain` lists them"),
    }
}

pub(crate) fn reader_by_name() -> impl TypedValueParser<Value = Reader> {
    PossibleValuesParser::new(Reader::ALL.iter().map(|reader| reader.name()))
        .try_map(|name| Reader::from_name(&name).ok_or("no reader has this name"))
}

/// A dialect that can be written.
#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum TargetDialect {
    /// Ratified CTF 2 (CTF2-SPEC-2.0)
    Ctf2,
    /// The CTF 2 proposal (CTF2-PROP-1.0)
    Proposal,
    /// TSDL (CTF 1.8)
    Tsdl,
}

impl From<TargetDialect> for Dialect {
    fn from(dialect: TargetDialect) -> Self {
        match dialect {
            TargetDialect::Ctf2 => Self::Ctf2,
            TargetDialect::Proposal => Self::Proposal,
            TargetDialect::Tsdl => Self::Tsdl,
        }
    }
}
