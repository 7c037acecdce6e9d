//! Upgrades CTF 1.8 metadata (TSDL) to CTF 2, in a build script or a program.
//!
//! This is a whole `build.rs`. It writes `$OUT_DIR/metadata`:
//!
//! ```
//! # #![allow(clippy::needless_doctest_main)]
//! # mod script {
//! fn main() {
//!     tsdl2json::build("metadata.tsdl").unwrap();
//! }
//! # pub fn run() { main() } }
//! # let folder = tempfile::tempdir().unwrap();
//! # std::env::set_current_dir(&folder).unwrap();
//! # std::fs::write("metadata.tsdl", "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };").unwrap();
//! # unsafe { std::env::set_var("OUT_DIR", folder.path()) };
//! # script::run();
//! # assert_eq!(std::fs::read("metadata").unwrap()[0], 0x1e);
//! ```
//!
//! [`Builder`] has the options. In a program, [`upgrade`] turns text into the typed model:
//!
//! ```
//! let tsdl = "/* CTF 1.8 */
//!     trace { major = 1; minor = 8; byte_order = le; };
//!     event { name = pump_on; fields := struct { integer { size = 16; } rpm; }; };";
//!
//! let upgraded = tsdl2json::upgrade(tsdl)?;
//! let json = upgraded.metadata.to_text(tsdl2json::Spacing::Compact)?;
//! assert!(json.contains(r#"{"name":"rpm","field-class":{"type":"fixed-length-unsigned-integer""#));
//!
//! let report = tsdl2json::upgrade(tsdl.replace("size", "sise")).unwrap_err();
//! assert_eq!(report.diagnostics()[1].help(), Some("did you mean `size`?"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The data streams stay as they are: Babeltrace reads the same events from them after the upgrade.
//!
//! With the feature `miette`, [`BuildError`] and [`Report`] implement `miette::Diagnostic`.

mod builder;

pub use ctf2_metadata::Reader;
pub use ctf2_metadata::build_script::BuildError;
pub use ctf2_model::{Metadata, Spacing};
use ctf2_validate::Input;
use ctf2_validate::front_end::Document;
pub use ctf2_validate::{Dialect, Report};

pub use crate::builder::{Builder, build};

/// Metadata that was upgraded.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Upgraded {
    /// The ratified model, which has passed validation.
    pub metadata: Metadata,
    /// The warnings.
    pub report: Report,
}

/// Upgrades the content of a `metadata` file, plain or in packets, or reports every mistake in it.
///
/// Metadata in a JSON dialect is taken too.
pub fn upgrade(metadata: impl Into<Vec<u8>>) -> Result<Upgraded, Report> {
    let (metadata, report) =
        ctf2_metadata::upgrade(&Document::new(Input::new("metadata", metadata))?)?;
    Ok(Upgraded { metadata, report })
}
