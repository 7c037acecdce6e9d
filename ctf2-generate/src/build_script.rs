//! The generator as a step of a Cargo build script.

use std::path::{Path, PathBuf};
use std::{env, fmt, fs, io};

use ctf2_diagnostics::wording::visible;
use ctf2_metadata::files::write_atomically;

use crate::{Generator, Input, Language};

/// Generates `$OUT_DIR/ctf.rs` from the metadata at `path`.
///
/// This is [`Generator::build`] with the default options.
pub fn build(path: impl AsRef<Path>) -> Result<(), BuildError> {
    Generator::new(Language::Rust).build([path])
}

impl Generator {
    /// Joins the metadata files at `paths`, and writes the tracer into `$OUT_DIR`.
    ///
    /// It tells Cargo to run the script again when one changes, and passes each warning on.
    pub fn build(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<(), BuildError> {
        let folder = env::var_os("OUT_DIR").map(PathBuf::from);
        let folder =
            folder.ok_or_else(|| io::Error::other("`OUT_DIR` is set only in a build script"))?;
        let read = paths.into_iter().map(|path| {
            println!("cargo::rerun-if-changed={}", visible(&path.as_ref().to_string_lossy()));
            Input::read(path)
        });
        let input = read.collect::<io::Result<Vec<_>>>()?.into_iter().reduce(Input::append);
        let input = input.ok_or_else(|| io::Error::other("no metadata file was named"))?;
        let generated = self.generate(input).map_err(|report| BuildError(report.to_string()))?;
        for warning in generated.report.diagnostics() {
            println!("cargo::warning={}", visible(&warning.to_string()));
        }
        for file in generated.files {
            let path = folder.join(file.name);
            if !fs::read(&path).is_ok_and(|old| old == file.text.as_bytes()) {
                write_atomically(&path, file.text.as_bytes())?;
            }
        }
        Ok(())
    }
}

/// Why a build failed. It prints a line for each fault, with `Debug` too, so that `unwrap` reads well.
pub struct BuildError(String);

impl From<io::Error> for BuildError {
    fn from(error: io::Error) -> Self {
        Self(visible(&error.to_string()).to_string())
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for BuildError {}
