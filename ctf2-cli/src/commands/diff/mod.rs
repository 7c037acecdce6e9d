//! `ctf2 diff`.

mod formats;
mod sides;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use ctf2::diff::{ChangeKind, Diff, Impact};

use self::sides::Side;
use crate::options::unknown_code;
use crate::output::{Format, Printer, json, sarif, terminal};
use crate::projects::Projects;
use crate::status::{Status, report_failure};

#[derive(Args)]
pub(crate) struct Comparison {
    /// The metadata that traces were written for: a file, a trace folder, or `-`
    old: PathBuf,

    /// The metadata that is to read them; a file that a ctf2.toml lists stands for its whole entry
    new: PathBuf,

    /// How to print changes
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Exit with 1 for a rename too
    #[arg(long)]
    deny_warnings: bool,

    /// Accept the changes that have this code: they are shown, and fail nothing; may be repeated
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = change_code)]
    allow: Vec<&'static str>,
}

fn change_code(code: &str) -> Result<&'static str, String> {
    let known = || ChangeKind::ALL.iter().map(|kind| kind.code);
    known().find(|it| *it == code).ok_or_else(|| match ctf2::rule(code) {
        Some(_) => "this is the code of a rule of `check`, not of a change".to_owned(),
        None => unknown_code("change", code, known()),
    })
}

impl Comparison {
    pub(crate) fn run(self) -> io::Result<Status> {
        if [&self.old, &self.new].iter().all(|path| *path == Path::new("-")) {
            return Err(io::Error::other("only one of OLD and NEW can be standard input"));
        }
        let mut projects = Projects::default();
        let old = Side::read(&self.old, &mut projects)?;
        let new = Side::read(&self.new, &mut projects)?;
        let allowed = match new.entry() {
            Some(entry) if self.allow.is_empty() => entry.allowed_changes().to_vec(),
            _ => self.allow.clone(),
        };
        let loaded = match projects.faults.is_empty() {
            true => Side::load(old, new),
            false => Err(projects.faults),
        };
        let (status, printed) = match loaded {
            Ok([old, new]) => {
                let diff = Diff::allowing(&old.trace_class, &new.trace_class, &allowed);
                let fails = Impact::ALL.iter().any(|&it| self.fails(it) && diff.count(it) > 0);
                (if fails { Status::BadInput } else { Status::Fine }, self.print(&diff))
            }
            Err(reports) => {
                let mut printer = Printer::new(self.format);
                let printed = reports.iter().try_for_each(|report| printer.report(report));
                match self.format {
                    Format::Sarif => (Status::BadInput, printed.and_then(|()| printer.finish())),
                    _ => (Status::BadInput, printed),
                }
            }
        };
        // A closed pipe is no failure, and must not hide the exit status of the comparison.
        Ok(printed.map_or_else(report_failure, |()| Status::Fine).max(status))
    }

    fn fails(&self, impact: Impact) -> bool {
        impact == Impact::Breaking || (impact == Impact::Rename && self.deny_warnings)
    }

    fn print(&self, diff: &Diff) -> io::Result<()> {
        let has_color = terminal::has_color(&io::stdout());
        terminal::with_stdout(|out| {
            let mut log = sarif::Log::default();
            diff.changes().iter().try_for_each(|change| match self.format {
                Format::Human => formats::human(out, change, has_color),
                Format::Short => formats::short(out, change),
                Format::Json => json::write(out, change),
                Format::Github => formats::github(out, change, self.fails(change.impact())),
                Format::Sarif => {
                    formats::sarif(&mut log, change, self.fails(change.impact()));
                    Ok(())
                }
            })?;
            match self.format {
                Format::Human => writeln!(out, "{}", formats::summary(diff)),
                Format::Sarif => log.write(out),
                _ => Ok(()),
            }
        })?;
        match self.format {
            Format::Human => {}
            Format::Json | Format::Github | Format::Sarif if diff.omitted() == 0 => {}
            _ => terminal::note(formats::summary(diff)),
        }
        if self.deny_warnings && !diff.is_breaking() && diff.count(Impact::Rename) > 0 {
            terminal::error("--deny-warnings allows no rename");
        }
        Ok(())
    }
}
