//! Which of many range sets hold a value, without a scan of them all.

use ctf2_model::RangeSet;
use iset::IntervalMap;

/// The ranges of some sets, each with the position of its set.
#[derive(Debug)]
pub(crate) struct RangeIndex(IntervalMap<i128, usize>);

impl RangeIndex {
    pub(crate) fn new<'a>(sets: impl Iterator<Item = &'a RangeSet>) -> Self {
        let mut ranges = IntervalMap::new();
        for (position, set) in sets.enumerate() {
            for range in set.merged().0.into_iter().filter(|it| it.lower <= it.upper) {
                ranges.force_insert(range.lower.get()..range.upper.get() + 1, position);
            }
        }
        Self(ranges)
    }

    /// The positions of the sets that hold `value`, in any order.
    pub(crate) fn holding(&self, value: i128) -> impl Iterator<Item = usize> {
        self.0.values_overlap(value).copied()
    }

    /// Whether two sets hold the same value.
    pub(crate) fn has_overlap(&self) -> bool {
        !self.0.intervals(..).is_sorted_by(|earlier, later| earlier.end <= later.start)
    }
}
