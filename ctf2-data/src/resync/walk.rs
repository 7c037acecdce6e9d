//! The walk over sound event records, up to the first damage.

use super::scout::Chain;
use super::search::REACH;
use super::{Decoded, Horizon, Pace, Scout, Search};
use crate::decode::{Mark, Stop, View};

/// Damage can show so many records after its start, so these are held back.
const HELD: usize = 3;
/// So many records in a row vouch for one that comes after an unusual time.
const WITNESSES: usize = 8;
/// How far to look for the end of damage, to see which records before it are false, in bits.
const NEAR: u64 = 8 * 4096;

/// How far the records are sound.
#[derive(Clone, Copy, Default)]
pub(crate) struct Outlook {
    /// Every record that starts before this position is sound.
    pub(crate) sound_until: u64,
    /// Whether damage starts there. If not, the walk must go on from there.
    pub(crate) is_damaged: bool,
}

enum Verdict {
    Sound,
    Doubtful,
    TooSoonToTell,
}

impl Scout<'_> {
    /// Walks from `start`. It gets nowhere only if it must wait for a live file.
    pub(crate) fn walk(&mut self, start: Mark, pace: &mut Pace) -> Outlook {
        let clear = |sound_until| Outlook { sound_until, is_damaged: false };
        let (mut held, mut mark) = (Vec::<Decoded>::with_capacity(2 * HELD), start);
        while mark.position < self.view.limit {
            let is_near_edge = self.view.limit - mark.position < REACH + NEAR;
            if self.horizon == Horizon::Window && is_near_edge && !held.is_empty() {
                let later = held.iter().map(|it| it.start.position).find(|&it| it > start.position);
                return clear(later.unwrap_or(mark.position));
            }
            let record = self.decode(mark);
            let verdict = match record {
                Ok(record) => self.judge(record, &held, pace),
                Err(Stop::Short(_)) if self.horizon == Horizon::Pause => Verdict::TooSoonToTell,
                // A record that is larger than the view is sound, unless others lie within it.
                Err(Stop::Short(_)) if self.horizon == Horizon::Window => {
                    match self.soon_after(mark, pace) {
                        Some(_) => Verdict::Doubtful,
                        None => return clear(mark.position + 1),
                    }
                }
                Err(_) => Verdict::Doubtful,
            };
            match (verdict, record) {
                (Verdict::Sound, Ok(record)) => {
                    if held.len() == HELD {
                        held.remove(0);
                    }
                    held.push(record);
                    pace.note(record.step());
                    mark = record.end;
                }
                (Verdict::TooSoonToTell, _) => break,
                _ => return self.locate_damage(held, mark, pace),
            }
        }
        clear(mark.position)
    }

    /// Judges a `record` that decoded. `before` are the sound ones before it.
    fn judge(&mut self, record: Decoded, before: &[Decoded], pace: &Pace) -> Verdict {
        if !record.is_blank
            && pace.has_time
            && pace.usual().is_some_and(|usual| record.step() <= usual)
        {
            return Verdict::Sound;
        }
        let near = View { limit: self.view.limit.min(record.end.position + REACH), ..self.view };
        let chain = self.chain(near, record.start, 1 + WITNESSES);
        let (next, usual) = (chain.records.get(1), chain.usual(pace));
        let is_cut = matches!(chain.stop, Some(Stop::Short(_)));
        if is_cut && next.is_none() && self.horizon == Horizon::Pause {
            return Verdict::TooSoonToTell;
        }
        let is_in_packet = |it: &Decoded| (it.start.clock..=self.latest).contains(&it.end.clock);
        // In a timestamp of a few bits, any time fits by chance.
        let is_beyond_doubt = self.range() < 1 << 12
            || (self.latest < u64::MAX && chain.records.iter().all(is_in_packet));
        let has_false_time = match is_beyond_doubt {
            true => false,
            false => {
                before.iter().any(|it| self.belies(&record, it, usual))
                    || self.is_undone(&chain, usual, pace)
                    || self.is_past_packet(&chain)
                    || self.has_rival(&record, usual, pace)
            }
        };
        let is_unused =
            record.is_blank && (record.step() > usual || next.is_some_and(|it| it.is_blank));
        let is_in_step = chain.stop.is_none()
            || is_cut
            || self.evidence(&chain.records, pace.has_time) >= Self::PROOF;
        if is_in_step && !has_false_time && !is_unused { Verdict::Sound } else { Verdict::Doubtful }
    }

    /// Whether `chain` starts after the end of its packet. A tracer leaves only its last events there.
    fn is_past_packet(&self, chain: &Chain) -> bool {
        chain.records[0].end.clock > self.latest
            && chain.records.last().is_some_and(|it| it.end.position < self.view.limit)
    }

    /// Whether the next true record is back at the time before `record`. Where IDs are dense, noise
    /// decodes for a long way, and only this shows it.
    fn has_rival(&mut self, record: &Decoded, usual: u64, pace: &Pace) -> bool {
        let is_near = |time: u64| time.wrapping_sub(record.start.clock) <= usual;
        pace.has_time
            && record.step() > usual
            && self.soon_after(record.start, pace).is_some_and(is_near)
    }

    /// The time of the first true record that starts soon after `mark`.
    fn soon_after(&mut self, mark: Mark, pace: &Pace) -> Option<u64> {
        match self.search(mark.position + 1, mark.position + NEAR / 8, mark.clock, pace) {
            Search::Found { time, .. } => Some(time),
            _ => None,
        }
    }

    /// Finds where the damage starts that shows at `doubt`. Of the `held` records before it and
    /// those that decode from it on, the sound ones end before the records go on, and fit in time.
    fn locate_damage(&mut self, mut held: Vec<Decoded>, doubt: Mark, pace: &Pace) -> Outlook {
        const FITTING_STEP: u32 = 6;
        let first = held.first().map_or(doubt, |it| it.start);
        let damage = |sound_until| Outlook { sound_until, is_damaged: true };
        let Some((resumption, time)) = self.resumption(&held, doubt, pace) else {
            return damage(doubt.position);
        };
        let trusted = held.len();
        held.extend(self.chain(self.view, doubt, HELD).records);
        let usual = pace.usual().unwrap_or(u64::MAX);
        let is_sound = |&(index, record): &(usize, &Decoded)| {
            let [over, after] =
                [record.start, record.end].map(|it| self.step_between(it.clock, time));
            let fits = match index < trusted {
                true => after <= over || after <= usual || over > usual,
                false => after <= over && self.evidence_of_step(after) >= FITTING_STEP,
            };
            fits && !record.is_blank && record.end.position <= resumption
        };
        let sound = held.iter().enumerate().take_while(is_sound).last();
        match sound.map_or(first.position, |(_, record)| record.end.position) {
            end if end == resumption => Outlook { sound_until: end, is_damaged: false },
            end => damage(end),
        }
    }

    /// The position and the time of the first true record after the damage, if that is near. When
    /// bytes are lost, it starts inside a record that seemed sound.
    fn resumption(&mut self, held: &[Decoded], doubt: Mark, pace: &Pace) -> Option<(u64, u64)> {
        let insides =
            held.iter().map(|it| (it.start.position + 1..it.end.position, it.start.clock));
        // The last records may have false times, and then the doubtful one is true.
        let doubtful = self.decode(doubt).ok().zip(pace.usual());
        let is_false = |last: &&Decoded| {
            doubtful.is_some_and(|(it, usual)| {
                self.step_between(last.start.clock, it.end.clock) <= usual
            })
        };
        let own = held
            .iter()
            .rfind(is_false)
            .map(|it| (doubt.position..doubt.position + 1, it.start.clock));
        let after = (doubt.position + 1..doubt.position + NEAR, doubt.clock);
        insides.chain(own).chain([after]).find_map(|(places, clock)| {
            match self.search(places.start, places.end, clock, pace) {
                Search::Found { start, shift, time } => Some((start.position + shift, time)),
                _ => None,
            }
        })
    }
}
