//! `check --fix` and `check --diff`.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::Duration;

use clap::Args;
use ctf2::diagnostics::Applicability;
use ctf2::diagnostics::wording::{counted, visible};
use ctf2::files::write_atomically;
use ctf2::{Checker, Input};
use similar::TextDiff;

use crate::output::terminal;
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
        let mut changed = Vec::new();
        for ((name, old), (_, new)) in input.files().zip(fixed.input.files()) {
            changed.extend((old != new).then_some(name));
            match name {
                _ if self.diff && (old == new || !patches.insert((name.into(), new.into()))) => {}
                _ if self.diff => show(name, old, new)?,
                STANDARD_INPUT => terminal::with_stdout(|out| out.write_all(new))?,
                _ if old != new => write(Path::new(name), old, new)?,
                _ => {}
            }
        }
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

fn write(path: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    // An editor may have saved the file meanwhile, and a pipe has nowhere to keep a fix.
    if !path.is_file() || Input::read(path)?.bytes() != old {
        return Err(io::Error::other(format!(
            "{} is left as it is: it has changed, or is no regular file",
            path.display()
        )));
    }
    write_atomically(path, new)
}

fn show(name: &str, old: &[u8], new: &[u8]) -> io::Result<()> {
    // Past this time the patch is still right, though longer than it need be.
    const PATIENCE: Duration = Duration::from_secs(2);
    let [old, new] = [old, new].map(String::from_utf8_lossy);
    let (diff, name) = (
        TextDiff::configure().timeout(PATIENCE).diff_lines(&*old, &*new),
        visible(name).to_string(),
    );
    let patch = diff.unified_diff().header(&name, &name).to_string();
    terminal::with_stdout(|out| match io::stdout().is_terminal() {
        true => patch
            .lines()
            .try_for_each(|line| writeln!(out, "{}", visible(&line.replace('\t', "    ")))),
        false => out.write_all(patch.as_bytes()),
    })
}
