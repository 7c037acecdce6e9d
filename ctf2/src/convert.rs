//! Writing metadata in another dialect.

use ctf2_validate::front_end::Document;

use crate::{Checker, Converted, Dialect, Input, Report, Spacing};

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
        ctf2_metadata::convert(
            &Document::new(input)?,
            to,
            spacing,
            self.policy.clone(),
            &self.readers,
        )
    }
}
