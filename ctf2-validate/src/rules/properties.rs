//! The properties at which several rules report.

use ctf2_diagnostics::At;

pub(crate) const LENGTH_LOCATION: &str = "length-field-location";
pub(crate) const SELECTOR_LOCATION: &str = "selector-field-location";
pub(crate) const SELECTOR_RANGES: &str = "selector-field-ranges";

/// The place of range number `index` in the range set at `at`.
pub(super) fn range_at(mut at: At, index: usize) -> At {
    if let At::Site(_, steps) = &mut at {
        steps.push(index.into());
    }
    at
}
