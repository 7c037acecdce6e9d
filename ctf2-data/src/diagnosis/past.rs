//! The event records that decoded before a fault.

use foldhash::HashMap;

use super::sample::Stretch;
use crate::decode::{Mark, Recent};

pub(super) struct Past {
    /// Where each class first comes in the sample, in order.
    pub(super) firsts: Vec<(Mark, usize)>,
    /// The classes of the records before the first whose time is wild, the latest first.
    pub(super) before_wild_time: Vec<usize>,
    /// How often each class decoded before the sample, since any earlier fault.
    earlier: HashMap<usize, u8>,
}

impl Past {
    pub(super) fn new(stretch: &Stretch, recent: &Recent, fault: Mark) -> Self {
        const SUSPECTS: usize = 3;
        let seen = recent.seen.iter().copied().enumerate().filter(|it| it.1 > 0);
        let mut past =
            Self { firsts: Vec::new(), before_wild_time: Vec::new(), earlier: seen.collect() };
        let (mut scout, mut mark, mut classes) = (stretch.scout(), stretch.start, Vec::new());
        while mark.position < fault.position
            && let Ok(record) = scout.decode(mark)
        {
            if past.firsts.iter().all(|it| it.1 != record.class) {
                past.firsts.push((mark, record.class));
            }
            if past.before_wild_time.is_empty() && scout.is_wild(record.step()) {
                past.before_wild_time.extend(classes.iter().rev().take(SUSPECTS));
            }
            past.earlier.entry(record.class).and_modify(|count| *count = count.saturating_sub(1));
            classes.push(record.class);
            mark = record.end;
        }
        past
    }

    pub(super) fn earlier(&self, class: usize) -> u32 {
        self.earlier.get(&class).map_or(0, |&count| count.into())
    }
}
