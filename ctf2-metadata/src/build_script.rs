//! What `tsdl2json` and `ctf2-generate` share as steps of a Cargo build script.

use std::io::{self, Write};
use std::path::Path;
use std::{fmt, fs};

use ctf2_diagnostics::wording::visible;
use ctf2_validate::Report;

use crate::files::write_atomically;

/// Tells Cargo to run the script again when the file at `path` changes.
pub fn rerun_if_changed(cargo: &mut impl Write, path: &Path) {
    tell(cargo, "rerun-if-changed", &path.to_string_lossy());
}

/// Has Cargo show the diagnostics of `report`.
pub fn pass_on_warnings(cargo: &mut impl Write, report: &Report) {
    for warning in report.diagnostics() {
        tell(cargo, "warning", &warning.to_string());
    }
    if report.omitted() > 0 {
        tell(cargo, "warning", &report.summary());
    }
}

/// Prints an instruction for Cargo. Line breaks become visible, since one would start another.
fn tell(cargo: &mut impl Write, key: &str, value: &str) {
    // If nobody reads the instructions, the output is still wanted.
    let _ = writeln!(cargo, "cargo::{key}={}", visible(value));
}

/// Writes a file and makes its folder. A file that is current is not touched, which spares a rebuild.
pub fn save(path: &Path, content: &[u8]) -> io::Result<()> {
    if fs::read(path).is_ok_and(|old| old == content) {
        return Ok(());
    }
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot create {}: {error}", folder.display()))
        })?;
    }
    write_atomically(path, content)
}

/// Why a build failed.
///
/// It prints `file:line:column: message` for each fault of the metadata, with `Debug` too, so that
/// `unwrap` reads well.
pub struct BuildError(Cause);

enum Cause {
    Metadata(Report),
    FileOrOption(io::Error),
}

impl BuildError {
    /// The diagnostics, if the metadata is at fault rather than a file or an option.
    pub fn report(&self) -> Option<&Report> {
        match &self.0 {
            Cause::Metadata(report) => Some(report),
            Cause::FileOrOption(_) => None,
        }
    }
}

impl From<Report> for BuildError {
    fn from(report: Report) -> Self {
        Self(Cause::Metadata(report))
    }
}

impl From<io::Error> for BuildError {
    fn from(error: io::Error) -> Self {
        Self(Cause::FileOrOption(error))
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Cause::Metadata(report) => report.fmt(f),
            Cause::FileOrOption(error) => visible(&error.to_string()).fmt(f),
        }
    }
}

impl fmt::Debug for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for BuildError {}

#[cfg(feature = "miette")]
impl miette::Diagnostic for BuildError {
    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        self.report()?.related()
    }
}
