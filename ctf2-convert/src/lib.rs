//! Conversion between the JSON dialects of Common Trace Format metadata.

mod atomic;

/// What the toolkit's other crates share. No stability is promised.
#[doc(hidden)]
pub mod internal {
    pub use crate::atomic::{replace_with_backup, write_atomically};
}
