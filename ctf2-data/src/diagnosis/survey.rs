//! All the damaged places of the sample, and the sound records between them.

use foldhash::HashMap;

use super::console;
use super::sample::Stretch;
use crate::decode::{Mark, Stop};
use crate::resync::{Pace, Scout, Search};

/// Bytes that are no sound event record.
pub(super) struct Gap {
    pub(super) bytes: u64,
    /// Whether records go on after it.
    pub(super) is_closed: bool,
    /// Whether it is the first thing in its stretch.
    pub(super) is_first: bool,
    /// The class of the sound record before it.
    pub(super) after: Option<usize>,
    pub(super) text: Option<String>,
    pub(super) opening: Opening,
}

/// What a gap starts with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Opening {
    /// A record of this class, which lacks so many bytes.
    ShortRecord(usize, u64),
    /// A header that fits in time, after which decoding stops for this reason.
    Header(Stop),
    Noise,
}

impl Opening {
    pub(super) fn stop(self) -> Option<Stop> {
        if let Self::Header(stop) = self { Some(stop) } else { None }
    }
}

#[derive(Default)]
pub(super) struct Survey {
    pub(super) gaps: Vec<Gap>,
    /// For each class, how often a sound record followed one of its own, or the end did.
    pub(super) in_step: HashMap<usize, u32>,
    pub(super) sound_bytes: u64,
}

impl Survey {
    const MOST_GAPS: usize = 200;

    pub(super) fn new(stretches: &[Stretch]) -> Self {
        // The first records are judged better once the pace is known, so a trial run learns it.
        let mut pace =
            Self::default().add(stretches[0].scout(), stretches[0].start, Pace::default());
        let mut survey = Self::default();
        for stretch in stretches {
            pace = survey.add(stretch.scout(), stretch.start, pace.without_time());
        }
        survey
    }

    fn add(&mut self, mut scout: Scout, mut mark: Mark, mut pace: Pace) -> Pace {
        let (mut last, mut is_first) = (None, true);
        while mark.position < scout.view.limit && self.gaps.len() < Self::MOST_GAPS {
            let outlook = scout.walk(mark, &mut pace);
            while mark.position < outlook.sound_until {
                let Ok(record) = scout.decode(mark) else { return pace };
                self.note_in_step(last.replace(record.class));
                self.sound_bytes += (record.end.position - mark.position) / 8;
                (mark, is_first) = (record.end, false);
            }
            if !outlook.is_damaged {
                continue;
            }
            let found = match scout.search(mark.position + 1, u64::MAX, mark.clock, &pace) {
                Search::Found { start, shift, time } => Some((start, shift, time)),
                _ => None,
            };
            let end = found.map_or(scout.view.limit, |(start, shift, _)| start.position + shift);
            let opening = opening(&mut scout, mark, end, found.map(|it| it.2));
            // The sample may end inside a record, which says nothing about an earlier fault.
            if found.is_none()
                && !self.gaps.is_empty()
                && matches!(opening, Opening::Header(Stop::Short(_)))
            {
                break;
            }
            self.gaps.push(Gap {
                bytes: (end - mark.position) / 8,
                is_closed: found.is_some(),
                is_first,
                after: last.take(),
                text: console::text_in(scout.view.between(mark.position, end)),
                opening,
            });
            let Some((start, shift, _)) = found else { return pace };
            (mark, scout.view) = (start, scout.view.shifted(shift));
        }
        self.note_in_step(last);
        pace
    }

    fn note_in_step(&mut self, class: Option<usize>) {
        if let Some(class) = class {
            *self.in_step.entry(class).or_default() += 1;
        }
    }
}

/// What the gap from `start` to `end` starts with. `next_time` is that of the record after it.
fn opening(scout: &mut Scout, start: Mark, end: u64, next_time: Option<u64>) -> Opening {
    const FITTING_STEP: u32 = 8;
    let outcome = scout.decode(start);
    let (time, header_end) = (scout.machine.roles.clock, scout.machine.position);
    let step = scout.step_between(start.clock, time);
    let is_in_time = match next_time {
        _ if scout.stream.plans.timestamp_bits.is_none() => true,
        Some(next) => {
            let rest = scout.step_between(time, next);
            rest <= scout.step_between(start.clock, next) && scout.evidence_of_step(rest.max(1)) > 0
        }
        None => scout.evidence_of_step(step) >= FITTING_STEP,
    };
    match outcome {
        _ if !is_in_time => Opening::Noise,
        Ok(record) if record.end.position > end => {
            Opening::ShortRecord(record.class, (record.end.position - end) / 8)
        }
        Err(stop) if header_end <= end => Opening::Header(stop),
        _ => Opening::Noise,
    }
}
