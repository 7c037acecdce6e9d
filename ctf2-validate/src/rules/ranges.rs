//! Range sets: of mappings, flags and options.

use ctf2_diagnostics::Applicability::Unsafe;
use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{At, Finding, Site, rules};
use ctf2_model::{Integer, IntegerRange, Mappings, RangeSet};

use super::Validator;
use super::properties::{SELECTOR_RANGES, range_at};
use crate::json::fixes::{in_ratified, swap_bounds};
use crate::resolved::VariantOption;
use crate::{Dialect, example_templates};

rules! {
    /// A range set has no range.
    ///
    /// A mapping, a flag or an option that stands for no value is to be left out.
    EMPTY_RANGE_SET = error("empty-range-set", "CTF2-SPEC-2.0 §5.3.2").example(
        example_templates::FIELD_CLASS,
        r#"{"type": "variable-length-unsigned-integer", "mappings": {"idle": [«|[0, 0]»]}}"#,
    );

    /// The lower bound of a range is above its upper bound.
    ///
    /// A range goes from its first value up to its second, and includes both.
    pub(crate) REVERSED_RANGE = error("reversed-range", "CTF2-SPEC-2.0 §5.3.2").example(
        example_templates::FIELD_CLASS,
        r#"{"type": "variable-length-signed-integer", "mappings": {"failure": [[«-1, -99|-99, -1»]]}}"#,
    );

    /// A mapping of an unsigned integer has a negative bound.
    ///
    /// The field never has such a value, and some readers refuse the file.
    NEGATIVE_MAPPING = warning("negative-mapping", "CTF2-SPEC-2.0 §5.3.7").example(
        example_templates::FIELD_CLASS,
        r#"{"type": "variable-length-«unsigned|signed»-integer", "mappings": {"failure": [[-1, -1]]}}"#,
    );

    /// A flag names a bit that its bit map does not have.
    ///
    /// The ranges of a flag are bit indexes, from 0 for the least significant bit. They are not
    /// masks.
    FLAG_OUT_OF_RANGE = warning("flag-out-of-range", "CTF2-SPEC-2.0 §5.3.5").example(
        example_templates::FIELD_CLASS,
        r#"{"type": "fixed-length-bit-map", "length": 8, "byte-order": "little-endian",
    "flags": {"ready": [[«128, 128|7, 7»]]}}"#,
    );

    /// One value selects two options of a variant.
    ///
    /// The data would have two meanings. Gaps between the options are fine.
    OVERLAPPING_OPTIONS = error("overlapping-options", "CTF2-SPEC-2.0 §5.3.23").example(
        example_templates::FIELD_CLASS,
        r#"{"type": "variant", "selector-field-location": {"path": ["kind"]}, "options": [
    {"selector-field-ranges": [[0, 5]], "field-class": {"type": "structure"}},
    {"selector-field-ranges": [[«5|6», 9]], "field-class": {"type": "null-terminated-string"}}]}"#,
    );
}

fn entry_at(site: Site, key: &'static str, name: &str) -> At {
    At::Site(site, vec![key.into(), name.to_owned().into()])
}

impl Validator {
    pub(super) fn check_range_set(&mut self, set: &RangeSet, at: impl Fn() -> At) {
        if set.0.is_empty() {
            let finding = Finding::new(&EMPTY_RANGE_SET, "this range set is empty").at(at());
            self.report(finding.help("give it at least one range, or remove what it belongs to"));
        }
        for (index, IntegerRange { lower, upper }) in set.0.iter().enumerate() {
            if lower > upper {
                let message = format!("this range goes backwards, from {lower} to {upper}");
                let finding = Finding::new(&REVERSED_RANGE, message).at(range_at(at(), index));
                self.report(
                    finding.help("swap its bounds").fix_with(Unsafe, in_ratified(swap_bounds)),
                );
            }
        }
    }

    pub(super) fn check_mappings(&mut self, mappings: &Mappings, is_signed: bool, site: Site) {
        // The other dialects have rules of their own for what a label can be.
        let refuses_negative = !is_signed && self.dialect() == Dialect::Ctf2;
        for (name, set) in mappings.iter() {
            let at = || entry_at(site, "mappings", name);
            self.check_range_set(set, at);
            if refuses_negative
                && let Some(index) = set.0.iter().position(|range| range.lower.get() < 0)
            {
                let message = format!(
                    "the mapping {} is negative, but the integer is unsigned",
                    quoted(name)
                );
                let finding = Finding::new(&NEGATIVE_MAPPING, message).at(range_at(at(), index));
                self.report(finding.help("make the integer signed, or change the range"));
            }
        }
    }

    pub(super) fn check_flags(&mut self, flags: &Mappings, length: u64, site: Site) {
        let is_outside =
            |range: &IntegerRange| range.lower.get() < 0 || range.upper.get() >= length.into();
        for (name, set) in flags.iter() {
            let at = || entry_at(site, "flags", name);
            self.check_range_set(set, at);
            if let Some(index) = set.0.iter().position(is_outside)
                && !self.reporter.is_placeholder(site, "length")
            {
                let message =
                    format!("the flag {} names a bit that the bit map lacks", quoted(name));
                let finding = Finding::new(&FLAG_OUT_OF_RANGE, message).at(range_at(at(), index));
                self.report(finding.help(format!("its bit indexes go from 0 to {}", length - 1)));
            }
        }
    }

    pub(super) fn check_overlaps(&mut self, options: &[VariantOption]) {
        let mut ranges = Vec::new();
        for (index, option) in options.iter().enumerate() {
            let mut set = RangeSet::clone(&option.ranges);
            set.0.retain(|range| range.lower <= range.upper);
            ranges.extend(set.merged().0.into_iter().map(|range| (range, index)));
        }
        ranges.sort_unstable();
        let mut furthest: Option<(IntegerRange, usize)> = None;
        let mut is_reported = vec![false; options.len()];
        for (range, index) in ranges {
            if let Some((_, other)) = furthest.filter(|(earlier, _)| range.lower <= earlier.upper) {
                // Report an option only once: one range that is too wide overlaps many.
                if !is_reported[index] && !is_reported[other] {
                    let [first, second] =
                        [index.min(other), index.max(other)].map(|at| &options[at]);
                    self.overlap(first, second, range.lower);
                }
                (is_reported[index], is_reported[other]) = (true, true);
            }
            if furthest.is_none_or(|(earlier, _)| range.upper > earlier.upper) {
                furthest = Some((range, index));
            }
        }
    }

    fn overlap(&mut self, first: &VariantOption, second: &VariantOption, lower: Integer) {
        let word = self.words().option;
        let which = match (&first.name, &second.name) {
            (Some(first), Some(second)) => format!("both {} and {}", quoted(first), quoted(second)),
            _ => format!("two {word}s"),
        };
        let at = |option: &VariantOption| {
            let index = option.ranges.0.iter().position(|range| range.contains(lower));
            range_at(option.site.property(SELECTOR_RANGES), index.unwrap_or(0))
        };
        self.report(
            Finding::new(&OVERLAPPING_OPTIONS, format!("the value {lower} selects {which}"))
                .at(at(second))
                .related(at(first), format!("the other {word}"))
                .help(format!("each value may select one {word} at most")),
        );
    }
}
