//! The conformance suite's cases and manifest, for its runner and for the workspace's tests.

mod area;
mod case;
pub mod generated;
mod manifest;

use std::path::Path;

pub use crate::case::{Case, Verdict, broken_by_example, has_case};
pub use crate::manifest::{Entry, Expected, manifest, read_manifest};

/// The folder that holds `manifest.json` and `cases`.
pub fn suite() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}
