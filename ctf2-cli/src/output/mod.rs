//! The formats in which diagnostics are printed, one to a module.

pub(crate) mod github;
pub(crate) mod human;
pub(crate) mod json;
pub(crate) mod progress;
pub(crate) mod sarif;
pub(crate) mod terminal;

use std::io::{self, Write};

use clap::ValueEnum;
use ctf2::diagnostics::Applicability;
use ctf2::diagnostics::wording::counted;
use ctf2::{Diagnostic, Report};

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// For people, with source excerpts
    #[default]
    Human,
    /// One line each, as `file:line:column: severity[code]: message`
    Short,
    /// One JSON object a line
    Json,
    /// GitHub Actions annotations
    Github,
    /// One SARIF 2.1.0 log
    Sarif,
}

/// Prints the reports of one run of `check`.
pub(crate) struct Printer {
    format: Format,
    sarif: sarif::Log,
    traces: usize,
    errors: usize,
    warnings: usize,
}

impl Printer {
    pub(crate) fn new(format: Format) -> Self {
        Self { format, sarif: sarif::Log::default(), traces: 0, errors: 0, warnings: 0 }
    }

    pub(crate) fn report(&mut self, report: &Report) -> io::Result<()> {
        self.traces += 1;
        self.errors += report.errors();
        self.warnings += report.warnings();
        let each = |write: fn(&mut terminal::Stdout, &Diagnostic) -> io::Result<()>| {
            terminal::with_stdout(|out| {
                report.diagnostics().iter().try_for_each(|it| write(out, it))
            })
        };
        match self.format {
            Format::Human => human::print(report),
            Format::Short => {
                each(|out, diagnostic| writeln!(out, "{}", terminal::inert(diagnostic)))?
            }
            Format::Json => each(json::write)?,
            Format::Github => each(github::write)?,
            Format::Sarif => self.sarif.add_report(report),
        }
        if self.is_for_people() || report.omitted() > 0 {
            terminal::note(format_args!(
                "{}: {}{}",
                report.file(),
                report.summary(),
                fixable(report)
            ));
        }
        Ok(())
    }

    /// Tells of a trace that could not be read.
    pub(crate) fn failure(&mut self, error: &io::Error) {
        self.sarif.add_failure(error);
        terminal::error(error);
    }

    pub(crate) fn finish(self) -> io::Result<()> {
        if self.is_for_people() && self.traces > 1 {
            let (errors, warnings) =
                (counted(self.errors, "error"), counted(self.warnings, "warning"));
            terminal::note(format_args!("checked {} traces: {errors}, {warnings}", self.traces));
        }
        match self.format {
            Format::Sarif => terminal::with_stdout(|out| self.sarif.write(out)),
            _ => Ok(()),
        }
    }

    fn is_for_people(&self) -> bool {
        matches!(self.format, Format::Human | Format::Short)
    }
}

/// The end of a summary, which says how many of the diagnostics that are shown have a fix.
fn fixable(report: &Report) -> String {
    let kinds = || report.diagnostics().iter().filter_map(|it| Some(it.fix()?.applicability()));
    match [Applicability::Safe, Applicability::Unsafe]
        .map(|kind| kinds().filter(|&it| it == kind).count())
    {
        [0, 0] => String::new(),
        [safe, 0] => format!("; `--fix` mends {safe}"),
        [0, guesses] => format!("; `--fix --unsafe-fixes` mends {guesses}"),
        [safe, guesses] => {
            format!("; `--fix` mends {safe}, and with `--unsafe-fixes` {guesses} more")
        }
    }
}
