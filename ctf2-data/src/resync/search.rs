//! The search for the place at which event records go on after damage.

use super::scout::Chain;
use super::{Decoded, Horizon, Pace, Scout};
use crate::decode::{Mark, Stop, View};

/// The bits that the trial of one place may read. This bound keeps the time linear on noise.
pub(super) const REACH: u64 = 8 * (16 << 10);
/// With no timestamps and dense IDs, each record is only one bit of evidence.
const LONGEST_CHAIN: usize = Scout::PROOF as usize;
/// The evidence that is enough for records that end just where the data does.
const PROOF_AT_END: u32 = 12;
/// The widest alignment for which the origin is looked for too, in bits.
const WIDEST_ALIGNMENT: u64 = 64;

pub(crate) enum Search {
    /// Records go on at `start`, once positions count from `shift` bits further on. The first has
    /// the time `time`.
    Found {
        start: Mark,
        shift: u64,
        time: u64,
    },
    /// No record starts before this position, and to judge it needs more bytes than are in view.
    Undecided(u64),
    Nowhere,
}

impl Scout<'_> {
    /// Tries each byte from the position `from` up to `to`. `clock` is the last true time.
    pub(crate) fn search(&mut self, from: u64, to: u64, clock: u64, pace: &Pace) -> Search {
        let alignment = if self.is_unframed { self.widest_alignment() } else { 8 };
        let header = self.stream.class.event_record_header.as_ref();
        let first_alignment = header.map_or(1, |it| it.alignment.get());
        let to = to.min(self.view.limit);
        for position in (from.next_multiple_of(8)..to).step_by(8) {
            for shift in (0..alignment.min(position + 8)).step_by(8) {
                if !(position - shift).is_multiple_of(first_alignment) {
                    continue;
                }
                let view = self.view.shifted(shift);
                match self.try_place(view, Mark::at_byte(position - shift, clock), pace) {
                    Some(Search::Found { start, time, .. }) => {
                        return Search::Found { start, shift, time };
                    }
                    Some(_) => return Search::Undecided(position),
                    None => {}
                }
            }
        }
        match self.horizon {
            Horizon::End => Search::Nowhere,
            _ => Search::Undecided(to.max(from)),
        }
    }

    fn try_place(&mut self, view: View, mut start: Mark, pace: &Pace) -> Option<Search> {
        let near = View { limit: view.limit.min(start.position + REACH), ..view };
        let chain = self.chain_until_proved(near, start, pace);
        let evidence = self.evidence(&chain.records, pace.has_time);
        let end = chain.records.last().map(|it| it.end.position);
        let is_at_end = end == Some(view.limit) && self.horizon != Horizon::Window;
        let is_usual = |it: &Decoded| pace.usual().is_none_or(|usual| it.step() <= usual);
        let needs_little = is_at_end && chain.records.first().is_some_and(is_usual);
        if evidence < if needs_little { PROOF_AT_END } else { Self::PROOF } {
            let is_cut = end == Some(view.limit) || matches!(chain.stop, Some(Stop::Short(_)));
            let may_go_on = is_cut && near.limit == view.limit && self.horizon != Horizon::End;
            return may_go_on.then_some(Search::Undecided(start.position));
        }
        let (first, usual) = (chain.records[0], chain.usual(pace));
        if pace.has_time && chain.records[1..].iter().any(|it| self.belies(it, &first, usual)) {
            return None;
        }
        let mut time = first.end.clock;
        if !pace.has_time || first.step() > usual {
            // A false record can end where a true one starts, but its time fits neither side.
            let is_apart = chain.records.get(1).is_some_and(|second| second.step() > usual);
            if is_apart || self.is_undone(&chain, usual, pace) {
                return None;
            }
            // After a restart or in a ring buffer, the time did step back: it must not wrap.
            let is_back = first.step() > self.range() / 2 && time > self.range();
            if is_back && pace.has_time && self.is_unframed {
                time -= self.range() + 1;
                start.clock = time;
            }
        }
        Some(Search::Found { start, shift: 0, time })
    }

    /// Most places fail at once, and most true ones are proved by a few records.
    fn chain_until_proved(&mut self, view: View, start: Mark, pace: &Pace) -> Chain {
        const SHORT_CHAIN: usize = 10;
        let chain = self.chain(view, start, SHORT_CHAIN);
        let needs_more = chain.records.len() == SHORT_CHAIN
            && !chain.records[0].is_blank
            && self.evidence(&chain.records, pace.has_time) < Self::PROOF;
        if needs_more { self.chain(view, start, LONGEST_CHAIN) } else { chain }
    }

    fn widest_alignment(&self) -> u64 {
        self.stream.widest_alignment().clamp(8, WIDEST_ALIGNMENT)
    }
}
