//! Committed files that come from the code. Tests compare them; `cargo regenerate` writes them.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// What to tell someone whose generated files are stale.
pub const ADVICE: &str = "run `cargo regenerate`, and read the changes before you commit them";

/// A comparison of generated files with the code.
#[derive(Debug, Default)]
#[must_use = "`finish` fails the test"]
pub struct Generated {
    stale: Vec<PathBuf>,
}

impl Generated {
    /// The file at `path`, from the root of the repository, is to hold `content`.
    ///
    /// # Panics
    /// If it is to be written, and cannot be.
    pub fn file(&mut self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let file = in_repository(path.as_ref());
        if fs::read(&file).is_ok_and(|found| found == content.as_ref()) {
            return;
        }
        if is_regenerating() {
            file.parent().map_or(Ok(()), fs::create_dir_all).expect("a writable folder");
            fs::write(file, content).expect("a writable file");
        } else {
            self.stale.push(path.as_ref().to_owned());
        }
    }

    /// Nothing generates the file or folder at `path` any more.
    ///
    /// # Panics
    /// If it is to be removed, and cannot be.
    pub fn obsolete(&mut self, path: &Path) {
        match in_repository(path) {
            _ if !is_regenerating() => self.stale.push(path.to_owned()),
            folder if folder.is_dir() => fs::remove_dir_all(folder).expect("a writable folder"),
            file => fs::remove_file(file).expect("a writable folder"),
        }
    }

    /// # Panics
    /// If a file is stale.
    #[track_caller]
    pub fn finish(self) {
        assert!(self.stale.is_empty(), "stale: {:#?}\n{ADVICE}", self.stale);
    }
}

fn in_repository(path: &Path) -> PathBuf {
    crate::suite().join("..").join(path)
}

/// Whether to write the files. insta's variable serves snapshots and all other generated files.
fn is_regenerating() -> bool {
    env::var_os("INSTA_UPDATE").is_some_and(|value| value == "always")
}
