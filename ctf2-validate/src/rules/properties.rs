//! The properties at which several rules report.

use ctf2_diagnostics::At;

pub(super) const LENGTH_LOCATION: &str = "length-field-location";
pub(super) const SELECTOR_LOCATION: &str = "selector-field-location";
pub(super) const SELECTOR_RANGES: &str = "selector-field-ranges";

/// The range of that index in the set `at`.
pub(super) fn range_at(mut at: At, index: usize) -> At {
    if let At::Site(_, steps) = &mut at {
        steps.push(index.into());
    }
    at
}
