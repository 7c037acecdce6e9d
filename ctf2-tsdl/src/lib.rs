//! Reads and writes TSDL, the metadata language of CTF 1.8.
//!
//! This crate is a part of the `ctf2` toolkit. Use `ctf2` in a program, and `tsdl2json` in a build
//! script.

mod carried;
mod conventions;
mod description;
mod frames;
mod lower;
mod read;
mod reporter;
mod resolve;
mod spellings;
mod syntax;
mod table;
mod types;
mod write;

/// What the toolkit's other crates share. No stability is promised.
#[doc(hidden)]
pub mod internal {
    pub use crate::read::read;
    pub use crate::spellings::{Spelling, spellings};
    pub use crate::write::write;

    /// The rules of this crate, file by file.
    pub static RULES: &[&[&[&ctf2_validate::Rule]]] =
        &[crate::syntax::RULES, crate::resolve::RULES, crate::lower::RULES, &[crate::write::RULES]];
}
