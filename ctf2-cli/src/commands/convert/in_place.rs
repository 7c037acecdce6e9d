//! `--in-place`: replaces the metadata of each trace, and keeps the original.

use std::io;
use std::path::PathBuf;

use ctf2::internal::{counted, replace_with_backup};
use ctf2::{Checker, Converted, Dialect, Report};

use super::Conversion;
use crate::output::terminal;
use crate::status::{Status, report_failure};
use crate::targets::{self, Target};

/// What became of one trace.
enum Replacement {
    /// With the path of the backup.
    Done(PathBuf),
    Needless,
    Refused,
    Failed(io::Error),
}

impl Conversion {
    pub(super) fn replace_all(&self, checker: &Checker, to: Dialect) -> io::Result<Status> {
        let verb = if to == Dialect::Ctf2 { "upgraded" } else { "converted" };
        let [mut done, mut needless, mut failed] = [0_usize; 3];
        let mut status = Status::Fine;
        let replace = |target: &Target| self.replace(checker, target, to);
        targets::for_each(Target::all(&self.paths), replace, |replaced| {
            let (report, replacement) =
                replaced.unwrap_or_else(|error| (Report::default(), Replacement::Failed(error)));
            let file = report.file();
            if !matches!(replacement, Replacement::Needless) {
                self.print(&report);
            }
            let (count, outcome) = match replacement {
                Replacement::Done(backup) => {
                    terminal::note(format_args!(
                        "{file}: {verb}; the original is {}",
                        backup.display()
                    ));
                    (&mut done, Status::Fine)
                }
                Replacement::Needless => {
                    terminal::note(format_args!("{file}: up to date"));
                    (&mut needless, Status::Fine)
                }
                Replacement::Refused => {
                    terminal::note(format_args!(
                        "{file}: left as it is, for {}",
                        counted(report.errors(), "error")
                    ));
                    (&mut failed, Status::BadInput)
                }
                Replacement::Failed(error) => (&mut failed, report_failure(error)),
            };
            *count += 1;
            status = status.max(outcome);
            Ok(())
        })?;
        if done + needless + failed > 1 {
            terminal::note(format_args!("{done} {verb}, {needless} up to date, {failed} failed"));
        }
        Ok(status)
    }

    fn replace(
        &self,
        checker: &Checker,
        target: &Target,
        to: Dialect,
    ) -> io::Result<(Report, Replacement)> {
        let Target::File(path) = target else {
            return Err(io::Error::other("--in-place needs a file, not standard input"));
        };
        let input = target.read()?;
        Ok(match self.convert(checker, target, input.clone(), to)? {
            Err(report) => (report, Replacement::Refused),
            Ok(Converted { text, report, .. }) if text.as_bytes() == input.bytes() => {
                (report, Replacement::Needless)
            }
            Ok(Converted { text, report, .. }) => {
                let replaced = replace_with_backup(path, input.bytes(), text.as_bytes());
                (report, replaced.map_or_else(Replacement::Failed, Replacement::Done))
            }
        })
    }
}
