//! `--in-place`: replaces the metadata of each trace, and keeps the original.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use ctf2::diagnostics::wording::counted;
use ctf2::files::replace_with_backup;
use ctf2::{Checker, Converted, Dialect, Input, Reader, Report};

use super::{Conversion, print};
use crate::options::Appended;
use crate::output::terminal;
use crate::status::{Status, report_failure};
use crate::targets::{self, Target};

/// What became of one metadata file.
enum Replacement {
    Done(Replaced),
    Needless,
    Refused,
    Failed(io::Error),
}

struct Replaced {
    backup: PathBuf,
    /// The known readers that take the result. Empty if the user named readers.
    readers: Vec<Reader>,
}

impl Conversion {
    pub(super) fn replace_all(&self, checker: &Checker, to: Dialect) -> io::Result<Status> {
        let verb = if to == Dialect::Ctf2 { "upgraded" } else { "converted" };
        let (mut done, mut needless, mut failed) = (Vec::new(), 0, 0);
        let mut status = Status::Fine;
        let appended = self.appended.read()?;
        let replace = |traces: &Vec<Target>| self.replace(checker, traces, &appended, to);
        targets::for_each(
            by_metadata_file(Target::all(self.metadata_paths())),
            replace,
            |replaced| {
                let (report, replacement) = replaced
                    .unwrap_or_else(|error| (Report::default(), Replacement::Failed(error)));
                let file = report.file();
                if !matches!(replacement, Replacement::Needless) {
                    print(&report);
                }
                match replacement {
                    Replacement::Done(replaced) => {
                        let backup = replaced.backup.display();
                        terminal::note(format_args!("{file}: {verb}; the original is {backup}"));
                        done.push(replaced);
                    }
                    Replacement::Needless => {
                        terminal::note(format_args!("{file}: up to date"));
                        needless += 1;
                    }
                    Replacement::Refused => {
                        let errors = counted(report.errors(), "error");
                        terminal::note(format_args!("{file}: left as it is, for {errors}"));
                        (failed, status) = (failed + 1, status.max(Status::BadInput));
                    }
                    Replacement::Failed(error) => {
                        (failed, status) = (failed + 1, status.max(report_failure(error)));
                    }
                }
                Ok(())
            },
        )?;
        if done.len() + needless + failed > 1 {
            let done = done.len();
            terminal::note(format_args!("{done} {verb}, {needless} up to date, {failed} failed"));
        }
        if self.readers.is_empty() && !done.is_empty() {
            terminal::note(format_args!("note: {}", who_reads(&done)));
        }
        Ok(status)
    }

    /// Replaces the one metadata file that all of `traces` have.
    fn replace(
        &self,
        checker: &Checker,
        traces: &[Target],
        appended: &Appended,
        to: Dialect,
    ) -> io::Result<(Report, Replacement)> {
        let [target @ Target::File(path), ..] = traces else {
            return Err(io::Error::other("--in-place needs a file, not standard input"));
        };
        let original = target.read()?;
        let converted = self.convert(checker, traces, appended.after(original.clone()), to)?;
        let Converted { text, report, .. } = match converted {
            Ok(converted) => converted,
            Err(report) => return Ok((report, Replacement::Refused)),
        };
        if text.as_bytes() == original.bytes() {
            return Ok((report, Replacement::Needless));
        }
        let replacement = match replace_with_backup(path, original.bytes(), text.as_bytes()) {
            Ok(backup) => {
                let takers = || Reader::all_that_take(Input::new(original.name(), text));
                let readers = if self.readers.is_empty() { takers() } else { Vec::new() };
                Replacement::Done(Replaced { backup, readers })
            }
            Err(error) => Replacement::Failed(error),
        };
        Ok((report, replacement))
    }
}

/// Groups the traces whose `metadata` links to one file: replacing it changes them all.
fn by_metadata_file(targets: Vec<io::Result<Target>>) -> Vec<io::Result<Vec<Target>>> {
    let (mut groups, mut indexes) = (Vec::<io::Result<Vec<Target>>>::new(), HashMap::new());
    for target in targets {
        let file = match &target {
            Ok(Target::File(path)) => path.canonicalize().ok(),
            _ => None,
        };
        let index = file.map_or(groups.len(), |file| *indexes.entry(file).or_insert(groups.len()));
        match (groups.get_mut(index), target) {
            (Some(Ok(group)), Ok(target)) => group.push(target),
            (_, target) => groups.push(target.map(|it| vec![it])),
        }
    }
    groups
}

/// One line on which readers take the results, and on the way back.
fn who_reads(done: &[Replaced]) -> String {
    let (mut takers, mut others) = (Vec::new(), Vec::new());
    for reader in Reader::ALL {
        match done.iter().filter(|it| !it.readers.contains(reader)).count() {
            0 => takers.push(reader.to_string()),
            failing if failing == done.len() => others.push(reader.to_string()),
            failing => others.push(format!("{reader} ({failing} of {} files)", done.len())),
        }
    }
    let [takers, others] = [takers, others].map(|mut names| {
        names.sort();
        if names.is_empty() { "none".to_owned() } else { names.join(", ") }
    });
    let undo = match done {
        [only] => format!("move {} back to {}", only.backup.display(), original_name(&only.backup)),
        _ => "move each original back".to_owned(),
    };
    format!(
        "readers that take the result: {takers}; that do not: {others} (`ctf2 check --reader NAME` \
         says why); to undo, {undo}"
    )
}

/// The path of which `backup` is the backup: `.metadata.orig.2` is that of `metadata`.
fn original_name(backup: &Path) -> String {
    let name = backup.file_name().unwrap_or_default().to_string_lossy();
    let name = name.rsplit_once(".orig").map_or(&*name, |(name, _)| &name[1..]);
    backup.with_file_name(name).display().to_string()
}
