//! Finds options, ranges and labels by index, where a scan for each field would be slow.

use std::cell::RefCell;
use std::ptr;

use ctf2_model::{Integer, Mappings, RangeSet};
use ctf2_validate::resolved::{Variant, VariantOption};
use foldhash::HashMap;

use crate::range_index::RangeIndex;

/// Up to so many options, or ranges of one set, are scanned.
const CHEAPER_TO_SCAN: usize = 8;

/// The indexes of one run, each built at its first use and shared by all files. They go by the
/// addresses of classes, so the classes must stay in place while the run lasts.
#[derive(Default)]
pub(crate) struct Lookups {
    options: RefCell<HashMap<*const Variant, RangeIndex>>,
    ranges: RefCell<HashMap<*const RangeSet, RangeIndex>>,
    labels: RefCell<HashMap<*const Mappings, HashMap<String, LabelValues>>>,
}

/// What a label stands for.
#[derive(Clone, Copy)]
pub(super) enum LabelValues {
    One(i128),
    NoneOrSeveral,
}

impl Lookups {
    /// The option of `variant` that `selector` chooses.
    pub(super) fn option<'v>(
        &self,
        variant: &'v Variant,
        selector: i128,
    ) -> Option<&'v VariantOption> {
        let options = &variant.options;
        if options.len() <= CHEAPER_TO_SCAN {
            return options.iter().find(|option| self.holds(&option.ranges, selector));
        }
        let mut indexes = self.options.borrow_mut();
        let index = indexes
            .entry(ptr::from_ref(variant))
            .or_insert_with(|| RangeIndex::new(options.iter().map(|option| &*option.ranges)));
        index.holding(selector).min().map(|position| &options[position])
    }

    pub(super) fn holds(&self, set: &RangeSet, value: i128) -> bool {
        if set.0.len() <= CHEAPER_TO_SCAN {
            return Integer::new(value).is_some_and(|value| set.contains(value));
        }
        let mut indexes = self.ranges.borrow_mut();
        let index =
            indexes.entry(ptr::from_ref(set)).or_insert_with(|| RangeIndex::new([set].into_iter()));
        index.holding(value).next().is_some()
    }

    /// What `label` stands for, if `mappings` have it.
    pub(super) fn label(&self, mappings: &Mappings, label: &str) -> Option<LabelValues> {
        let values = |set: &RangeSet| match &set.merged().0[..] {
            [only] if only.lower == only.upper => LabelValues::One(only.lower.get()),
            _ => LabelValues::NoneOrSeveral,
        };
        let index = || mappings.iter().map(|(label, set)| (label.into(), values(set))).collect();
        let mut indexes = self.labels.borrow_mut();
        indexes.entry(ptr::from_ref(mappings)).or_insert_with(index).get(label).copied()
    }
}
