//! Decodes event records on trial, and weighs how unlikely each is to be an accident.

use super::Pace;
use crate::bits::mask;
use crate::decode::{Machine, Mark, Stop, Stream, View};

/// What comes after the bytes in view.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Horizon {
    /// Nothing: the content of the packet ends, or the file does.
    End,
    /// More of the file.
    Window,
    /// A live file has sent no more so far.
    Pause,
}

/// An event record that decoded on trial.
#[derive(Clone, Copy)]
pub(crate) struct Decoded {
    pub(crate) start: Mark,
    pub(crate) end: Mark,
    pub(crate) class: usize,
    /// Whether its ID and its timestamp are both 0, as in any run of zeros.
    pub(super) is_blank: bool,
}

impl Decoded {
    /// The cycles since the record before. A step back is a very long one.
    pub(crate) fn step(&self) -> u64 {
        self.end.clock.wrapping_sub(self.start.clock)
    }
}

/// Records that decode one after another.
pub(super) struct Chain {
    pub(super) records: Vec<Decoded>,
    /// Why there are no more, unless the view or the wanted number was reached.
    pub(super) stop: Option<Stop>,
}

impl Chain {
    /// The longest usual step by `pace`, or else by the steps within the chain.
    pub(super) fn usual(&self, pace: &Pace) -> u64 {
        let own = || Pace::usual_among(self.records.iter().skip(1).map(Decoded::step));
        pace.usual().unwrap_or_else(own)
    }
}

/// Looks at the records in view, on a copy of a reader's machine.
pub(crate) struct Scout<'a> {
    pub(crate) machine: Machine,
    pub(crate) stream: Stream<'a>,
    pub(crate) view: View<'a>,
    pub(crate) horizon: Horizon,
    /// Whether the packet has no length, so that lost bytes may move the origin of alignments.
    pub(crate) is_unframed: bool,
    /// The time at which the packet says that it ends, or `u64::MAX`.
    pub(crate) latest: u64,
}

impl<'a> Scout<'a> {
    /// The evidence that shows a place to be the start of a record, in bits: one place of noise in
    /// 2^32 has as much.
    pub(super) const PROOF: u32 = 32;

    pub(crate) fn decode(&mut self, start: Mark) -> Result<Decoded, Stop> {
        self.decode_in(self.view, start)
    }

    fn decode_in(&mut self, view: View, start: Mark) -> Result<Decoded, Stop> {
        self.machine.rewind(start);
        self.machine.start(0);
        let class = self.machine.record::<true>(self.stream, &view)?;
        let end = self.machine.mark();
        let is_blank = self.stream.plans.timestamp_bits.is_some()
            && self.machine.roles.event_record_class_id | (end.clock & self.range()) == 0;
        Ok(Decoded { start, end, class, is_blank })
    }

    /// Up to `most` records of `view`, from `start` on.
    pub(super) fn chain(&mut self, view: View, mut start: Mark, most: usize) -> Chain {
        let mut records = Vec::new();
        while records.len() < most && start.position < view.limit {
            match self.decode_in(view, start) {
                // The zeros of an unused buffer say nothing against the records before them.
                Ok(record)
                    if record.is_blank
                        && !records.is_empty()
                        && view.between(start.position, view.limit).iter().all(|&it| it == 0) =>
                {
                    break;
                }
                Ok(record) => {
                    start = record.end;
                    records.push(record);
                }
                Err(stop) => return Chain { records, stop: Some(stop) },
            }
        }
        Chain { records, stop: None }
    }

    /// The bits of evidence in `records`. The step to the first counts only if `has_time`.
    pub(crate) fn evidence(&self, records: &[Decoded], has_time: bool) -> u32 {
        // The bytes of a payload are far from random, so an ID proves less than its width says.
        const MOST_ID_BITS: u64 = 6;
        let classes = self.stream.class.event_record_classes.len() as u64;
        let spare = self.stream.plans.id_bits.unwrap_or(0).saturating_sub(bit_length(classes));
        let of_id = spare.clamp(1, MOST_ID_BITS) as u32;
        let of_record = |(index, record): (usize, &Decoded)| {
            of_id + if has_time || index > 0 { self.evidence_of_step(record.step()) } else { 0 }
        };
        records.iter().take_while(|it| !it.is_blank).enumerate().map(of_record).sum()
    }

    /// How much shorter `step` is than the step to a random timestamp, in bits.
    pub(crate) fn evidence_of_step(&self, step: u64) -> u32 {
        const MOST_TIME_BITS: u64 = 20;
        // Noise in a wide timestamp is no random number, as its high bytes are often zeros.
        const MOST_RANDOM_BITS: u64 = 48;
        let bits = self.stream.plans.timestamp_bits.filter(|_| step > 0).unwrap_or(0);
        bits.min(MOST_RANDOM_BITS).saturating_sub(bit_length(step)).min(MOST_TIME_BITS) as u32
    }

    /// Whether `record` shows the time of the one `before` it to be false: without that, the clock
    /// would take a usual step, and not wrap.
    pub(super) fn belies(&self, record: &Decoded, before: &Decoded, usual: u64) -> bool {
        record.step() > usual && self.step_between(before.start.clock, record.end.clock) <= usual
    }

    /// Whether a later record of `chain` shows the unusual time of the first to be false: it is
    /// back at the time before that one, or it wraps a clock that has had no true time yet.
    pub(super) fn is_undone(&self, chain: &Chain, usual: u64, pace: &Pace) -> bool {
        let (first, range) = (chain.records[0], self.range());
        let undoes = |it: &Decoded| match pace.has_time {
            true => {
                first.step() > usual && self.step_between(first.start.clock, it.end.clock) <= usual
            }
            false => it.step() > usual && it.end.clock & range < it.start.clock & range,
        };
        // Before there is a true time, only the start of the chain can speak against the first.
        let witnesses = if pace.has_time { usize::MAX } else { 2 };
        let falls_behind = |it: &Decoded| it.end.clock < first.end.clock;
        chain.records[1..].iter().take(witnesses).any(undoes)
            || chain.records[1..].iter().any(falls_behind)
    }

    /// Whether a step is so long that no sound stream with such timestamps has many.
    pub(crate) fn is_wild(&self, step: u64) -> bool {
        const NARROWEST_TELLING: u64 = 24;
        self.stream.plans.timestamp_bits >= Some(NARROWEST_TELLING)
            && step > 0
            && self.evidence_of_step(step) < 2
    }

    /// The greatest value of the narrowest timestamp.
    pub(crate) fn range(&self) -> u64 {
        self.stream.plans.timestamp_bits.map_or(u64::MAX, mask)
    }

    /// The step from the time `from` straight to a timestamp that stands for `to`.
    pub(crate) fn step_between(&self, from: u64, to: u64) -> u64 {
        to.wrapping_sub(from) & self.range()
    }
}

fn bit_length(number: u64) -> u64 {
    (u64::BITS - number.leading_zeros()).into()
}
