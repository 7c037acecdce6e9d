//! Common Trace Format metadata in any dialect, at a size that suits a build script.
//!
//! Unstable: this crate is an inner part of the `ctf2` toolkit, and may change in any release. Use
//! `ctf2` in a program, and `tsdl2json` or `ctf2-generate` in a build script.

pub mod build_script;
mod convert;
mod environment;
pub mod files;
mod read;
mod readers;

use ctf2_diagnostics::Rule;

pub use crate::convert::{Converted, convert, upgrade};
pub use crate::environment::without_environment;
pub use crate::read::read;
pub use crate::readers::{Reader, judge};

/// The rules of this crate, and of those beneath it.
pub fn rules() -> Vec<&'static Rule> {
    [ctf2_validate::rules(), ctf2_convert::rules(), ctf2_tsdl::rules(), readers::RULES.to_vec()]
        .concat()
}
