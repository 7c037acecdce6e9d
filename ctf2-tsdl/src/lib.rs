//! Reads and writes TSDL, the metadata language of CTF 1.8.
//!
//! Unstable: this crate is an inner part of the `ctf2` toolkit, and may change in any release. Use
//! `ctf2` in a program, and `tsdl2json` or `ctf2-generate` in a build script.

mod conventions;
mod description;
#[cfg(feature = "editing")]
pub mod editing;
mod environment;
mod example_templates;
mod lower;
mod preserved_details;
mod read;
mod reporter;
mod resolve;
mod spellings;
mod syntax;
mod table;
mod types;
mod write;

use ctf2_diagnostics::Rule;

pub use crate::conventions::special_role;
pub use crate::environment::without_environment;
pub use crate::read::read;
pub use crate::spellings::{Spelling, spellings};
pub use crate::write::write;

/// The rules of this crate.
pub fn rules() -> Vec<&'static Rule> {
    [syntax::rules(), resolve::rules(), lower::rules(), write::RULES.to_vec()].concat()
}
