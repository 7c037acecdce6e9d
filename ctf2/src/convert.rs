//! Writing metadata in another dialect.

use crate::{Checker, Dialect, Input, Report, Spacing};

/// Metadata in the dialect that was asked for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Converted {
    /// The content of the new `metadata` file. The data streams stay as they are.
    pub text: String,
    /// The warnings: about the input, its repairs, and what the target could not say.
    pub report: Report,
}

impl Checker {
    /// Converts metadata from any dialect. `spacing` applies to the JSON ones.
    ///
    /// An error that has exactly one repair, such as a trailing comma, is repaired with a warning.
    /// Any other error, or a construct that the target cannot say, gives no text.
    pub fn convert(
        &self,
        input: Input,
        to: Dialect,
        spacing: Spacing,
    ) -> Result<Converted, Report> {
        let (text, report) = ctf2_metadata::internal::convert(
            input,
            to,
            spacing,
            self.policy.clone(),
            &self.readers,
        )?;
        Ok(Converted { text, report })
    }
}
