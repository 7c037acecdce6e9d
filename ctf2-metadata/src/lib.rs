//! Common Trace Format metadata in any dialect, at a size that suits a build script.
//!
//! This crate is a part of the `ctf2` toolkit. Use `ctf2` in a program, and `tsdl2json` in a build
//! script.

mod convert;
mod files;
mod read;
mod readers;

pub use crate::convert::Converted;
pub use crate::readers::Reader;

/// What the toolkit's other crates share. No stability is promised.
#[doc(hidden)]
pub mod internal {
    pub use crate::convert::convert;
    pub use crate::files::{is_backup_name, replace_with_backup, write_atomically};
    pub use crate::read::run;
    pub use crate::readers::judge;

    /// The rules of this crate and of those beneath it.
    pub static RULES: &[&[&[&[&ctf2_validate::Rule]]]] = &[
        ctf2_validate::internal::RULES,
        ctf2_convert::internal::RULES,
        ctf2_tsdl::internal::RULES,
    ];

    /// The rules about readers.
    pub static READER_RULES: &[&ctf2_validate::Rule] = crate::readers::RULES;
}
