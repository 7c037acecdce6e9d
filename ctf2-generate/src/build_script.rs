//! The generator as a step of a Cargo build script.

use std::path::{Path, PathBuf};
use std::{env, io};

use ctf2_metadata::build_script::{BuildError, pass_on_warnings, rerun_if_changed, save};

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
            rerun_if_changed(&mut io::stdout(), path.as_ref());
            Input::read(path)
        });
        let input = read.collect::<io::Result<Vec<_>>>()?.into_iter().reduce(Input::append);
        let input = input.ok_or_else(|| io::Error::other("no metadata file was named"))?;
        let generated = self.generate(input)?;
        pass_on_warnings(&mut io::stdout(), &generated.report);
        for file in generated.files {
            save(&folder.join(file.name), file.text.as_bytes())?;
        }
        Ok(())
    }
}
