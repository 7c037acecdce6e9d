//! `check --fix` and `check --diff`.

use std::collections::HashSet;
use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::Duration;

use clap::Args;
use ctf2::diagnostics::Applicability;
use ctf2::diagnostics::wording::{counted, visible};
use ctf2::files::Draft;
use ctf2::{Checker, Input};
use similar::TextDiff;

use crate::output::terminal::{self, inert};
use crate::targets::STANDARD_INPUT;

#[derive(Args)]
#[group(skip)]
pub(super) struct Fixing {
    /// Make the safe fixes, and report what is left; the fixed text of `-` goes to standard output
    #[arg(long, group = "fixing")]
    fix: bool,

    /// Show the fixes as a patch, write nothing, and exit with 1 if there are any
    #[arg(long, group = "fixing")]
    pub(super) diff: bool,

    /// With --fix or --diff, take the fixes that are only good guesses too
    #[arg(long)]
    unsafe_fixes: bool,
}

impl Fixing {
    pub(super) fn is_wanted(&self) -> bool {
        self.fix || self.diff
    }

    /// Writes or shows the fixes of `input`. Returns the fixed metadata.
    ///
    /// `patches` has the name and new content of each file that was shown. Several entries may
    /// share a file, and a patch that is there twice does not apply.
    pub(super) fn run(
        &self,
        checker: &Checker,
        input: &Input,
        patches: &mut HashSet<(String, Vec<u8>)>,
    ) -> io::Result<Input> {
        let most = if self.unsafe_fixes { Applicability::Unsafe } else { Applicability::Safe };
        let fixed = checker.fix(input.clone(), most);
        if fixed.is_packetized {
            terminal::note(format_args!(
                "note: {} is in metadata packets, so it is left as it is; `ctf2 upgrade` and `ctf2 convert` write plain text",
                input.name()
            ));
        }
        let (mut changed, mut to_write) = (Vec::new(), Vec::new());
        for ((name, old), (_, new)) in input.files().zip(fixed.input.files()) {
            changed.extend((old != new).then_some(name));
            match name {
                _ if self.diff && (old == new || !patches.insert((name.into(), new.into()))) => {}
                _ if self.diff => show(name, old, new)?,
                STANDARD_INPUT => terminal::with_stdout(|out| out.write_all(new))?,
                _ if old != new => to_write.push((Path::new(name), old, new)),
                _ => {}
            }
        }
        write(&to_write)?;
        if fixed.count > 0 {
            let done = if self.diff { "would fix" } else { "fixed" };
            terminal::note(format_args!(
                "{}: {done} {}",
                changed.join(", "),
                counted(fixed.count, "finding")
            ));
        }
        Ok(fixed.input)
    }
}

/// Takes each file from its old content to its new, or else changes none.
fn write(files: &[(&Path, &[u8], &[u8])]) -> io::Result<()> {
    let drafts = files.iter().map(|(path, _, new)| Draft::new(path, new));
    let drafts = drafts.collect::<io::Result<Vec<_>>>()?;
    // An editor may have saved a file meanwhile. Another run may have made the same fixes.
    for &(path, old, new) in files {
        if ![old, new].contains(&Input::read(path)?.bytes()) {
            let path = path.display();
            return Err(io::Error::other(format!("{path} has changed, so nothing is fixed")));
        }
    }
    drafts.into_iter().try_for_each(Draft::commit)
}

fn show(name: &str, old: &[u8], new: &[u8]) -> io::Result<()> {
    // Past this time the patch is still right, though longer than it need be.
    const PATIENCE: Duration = Duration::from_secs(2);
    let [old, new] = [old, new].map(String::from_utf8_lossy);
    // To `patch`, a carriage return alone ends no line.
    let [old, new] = [&old, &new].map(|it| Vec::from_iter(it.split_inclusive('\n')));
    let diff =
        TextDiff::configure().timeout(PATIENCE).newline_terminated(true).diff_slices(&old, &new);
    let name = visible(name).to_string();
    let patch = diff.unified_diff().header(&name, &name).to_string();
    let is_for_file = fs::metadata("/dev/stdout").is_ok_and(|it| it.is_file());
    if !io::stdout().is_terminal() {
        // A pipe may lead to `patch`, which needs the exact bytes, or to a log.
        if is_for_file || patch.lines().all(is_fit_for_log) {
            return terminal::with_stdout(|out| out.write_all(patch.as_bytes()));
        }
        terminal::note(format_args!(
            "note: the patch of {name} has text that would act on a log, and is shown with stand-ins; to apply it, redirect it to a file"
        ));
    }
    terminal::with_stdout(|out| {
        patch.lines().try_for_each(|line| writeln!(out, "{}", inert(line.replace('\t', "    "))))
    })
}

/// Tabs, form feeds and record separators are usual in metadata, and do no harm.
fn is_fit_for_log(line: &str) -> bool {
    let line = line.replace(['\t', '\x0c', '\x1e'], " ");
    inert(&line) == line
}
