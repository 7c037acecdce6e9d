//! Bytes that are not read as event records: those that `--resync` skips, and those after a fault.

use std::ops::Range;
use std::time::Duration;

use ctf2_diagnostics::rules;
use ctf2_diagnostics::wording::counted;

use super::Reader;
use super::examples::{EVENT_HEADER, with_role};
use crate::Error;
use crate::decode::{Mark, Packet, Stop};
use crate::diagnosis::{Explanation, Inquiry};
use crate::file::{ENDLESS, PATIENCE};
use crate::resync::{Horizon, Outlook, Pace, Scout, Search};
use crate::window::Window;

rules! {
    /// Some bytes are no event records, and `--resync` skips them.
    ///
    /// Events that lay there are lost. Decoding goes on at the next place at which several events
    /// decode with plausible times.
    DAMAGED_DATA = error("damaged-data", "CTF2-SPEC-2.0 §6.2")
        .reported_by("check --data --resync")
        .example(EVENT_HEADER, with_role!("id", 8, "event-record-class-id"))
        .data("⟦‹00 2a›×8⟧«ready|»⟦‹00 2b›×8⟧");
}

/// A scout needs this much in view to judge the first record.
const LEAST_VIEW: u64 = 32 << 10;
const VIEW: u64 = 128 << 10;
/// How long a live file is read on after a fault that ends its decoding, only to count its bytes.
const LAST_WAIT: Duration = Duration::from_secs(1);

/// What a reader that goes on past damage knows of the records ahead.
#[derive(Default)]
pub(super) struct Resync {
    pace: Pace,
    outlook: Outlook,
    /// The position from which to search on, and the cause, while the reader is at damage.
    search: Option<(u64, Option<Explained>)>,
    /// The last true time, from a gap until a record after it is found sound.
    clock_before_gap: Option<u64>,
    window: Window,
}

/// The cause of a gap, and the offset and the class of the last record before it.
type Explained = (Explanation, Option<(u64, usize)>);

impl Resync {
    pub(super) fn enter_packet(&mut self, packet: Packet) {
        self.pace.has_time |= packet.begin.is_some();
        (self.outlook, self.search, self.clock_before_gap) = Default::default();
    }
}

impl<'t> Reader<'t> {
    /// Whether a scout has found the next record sound. The last zeros of a file need none.
    #[inline]
    pub(super) fn is_vouched_for(&self) -> bool {
        let is_in_zeros = self.offset + self.machine.position / 8 >= self.zeros_from;
        is_in_zeros
            || self.resync.as_ref().is_some_and(|it| self.machine.position < it.outlook.sound_until)
    }

    /// Takes the record at `mark`, which a scout could not see whole, for the start of damage. Says
    /// whether the reader goes on past that.
    pub(super) fn doubts(&mut self, mark: Mark) -> bool {
        let is_in_zeros = self.offset + mark.position / 8 >= self.zeros_from;
        let Some(resync) = self.resync.as_mut().filter(|_| !is_in_zeros) else { return false };
        resync.outlook = Outlook { sound_until: mark.position, is_damaged: true };
        self.machine.rewind(mark);
        true
    }

    /// Looks ahead for damage, or goes past the damage that the reader has come to.
    pub(super) fn scout(&mut self, packet: Packet<'t>) -> Result<(), Error> {
        let Some(mut resync) = self.resync.take() else { return Ok(()) };
        let outcome = match resync.outlook.is_damaged {
            true => self.pass_damage(&mut resync, packet),
            false => self.look_ahead(&mut resync, packet),
        };
        self.resync = Some(resync);
        outcome
    }

    fn look_ahead(&mut self, resync: &mut Resync, packet: Packet<'t>) -> Result<(), Error> {
        let mark = self.machine.mark();
        let mut scout = self.scout_from(&mut resync.window, packet, mark.position)?;
        resync.outlook = scout.walk(mark, &mut resync.pace);
        resync.clock_before_gap.take_if(|_| resync.outlook.sound_until > mark.position);
        match resync.outlook {
            Outlook { sound_until, is_damaged: false } if sound_until <= mark.position => {
                Err(self.pending(self.offset + mark.position / 8, resync.window.end() + 1))
            }
            _ => Ok(()),
        }
    }

    fn pass_damage(&mut self, resync: &mut Resync, packet: Packet<'t>) -> Result<(), Error> {
        let mut mark = self.machine.mark();
        mark.clock = *resync.clock_before_gap.get_or_insert(mark.clock);
        let (from, _) = match &mut resync.search {
            Some(search) => search,
            None => resync.search.insert((mark.position + 1, self.explain_gap(packet, mark)?)),
        };
        let (start, shift) = loop {
            let mut scout = self.scout_from(&mut resync.window, packet, *from)?;
            match scout.search(*from, u64::MAX, mark.clock, &resync.pace) {
                Search::Found { start, shift, .. } => break (start, shift),
                Search::Nowhere => break (Mark::at_byte(self.limit(), mark.clock), 0),
                Search::Undecided(position) => *from = position,
            }
            if scout.horizon == Horizon::Pause {
                return Err(self.pending(self.offset + *from / 8, resync.window.end() + 1));
            }
        };
        let bytes =
            self.offset + mark.position / 8..self.offset + (start.position + shift).div_ceil(8);
        let explained = resync.search.take().and_then(|(_, explained)| explained);
        if let Some((draft, (explanation, last))) =
            self.breach(&DAMAGED_DATA, mark.position).zip(explained)
        {
            let finding =
                draft.says(format!("skipped {}", counted(bytes.end - bytes.start, "byte")));
            self.note(explanation.add_to(finding, packet.stream, last));
        }
        self.leave_unread(bytes, None, false)?;
        self.machine.rewind(start);
        self.offset += shift / 8;
        self.recent.start_at(start);
        resync.outlook = Outlook::default();
        Ok(())
    }

    /// Decodes on from the damage at `mark` as a reader without `--resync` would, and asks why that
    /// fails. That is spared for a gap whose finding will not be shown.
    fn explain_gap(
        &mut self,
        packet: Packet<'t>,
        mut mark: Mark,
    ) -> Result<Option<Explained>, Error> {
        const FALSE_RECORDS: usize = 4;
        if !self.findings.would_show(&DAMAGED_DATA) {
            return Ok(None);
        }
        let (last, mut recent, mut window) =
            (self.last_record(), self.recent.clone(), Window::default());
        let (mut scout, gap) = (self.scout_from(&mut window, packet, mark.position)?, mark);
        let stop = (0..FALSE_RECORDS).find_map(|_| match scout.decode(mark) {
            Ok(record) => {
                recent.push(std::mem::replace(&mut mark, record.end), record.class);
                None
            }
            Err(stop) => Some(stop),
        });
        let is_real = |stop: &Stop| !matches!(*stop, Stop::Short(needed) if needed <= self.limit());
        let inquiry = match stop.filter(is_real).filter(|_| mark.position < scout.view.limit) {
            Some(_) => Inquiry::new(self, packet, &recent, mark)?.explain(stop),
            None => Inquiry::new(self, packet, &self.recent, gap)?.explain(None),
        };
        self.recent.seen.fill(0);
        Ok(Some((inquiry, last)))
    }

    /// A scout with the bytes from `position` on in view.
    fn scout_from<'w>(
        &mut self,
        window: &'w mut Window,
        packet: Packet<'t>,
        position: u64,
    ) -> Result<Scout<'w>, Error>
    where
        't: 'w,
    {
        let start = self.offset + position / 8;
        let end = |reader: &Self| reader.offset + reader.limit().div_ceil(8);
        let wanted = start..end(self).min(start + LEAST_VIEW);
        if !window.holds(start) || window.end() < wanted.end {
            // Bytes that come one by one are judged as they come, but bulk deserves a short wait.
            let is_new = self.file.wait(wanted.clone(), Duration::ZERO)? > window.end().max(start);
            self.file.wait(wanted, if is_new { PATIENCE / 4 } else { Duration::ZERO })?;
            window.load(self.file, start, VIEW)?;
        }
        if window.end() < start {
            return Err(self.pending(start, start + 1));
        }
        let horizon = match window.end() {
            reached if reached >= end(self) => Horizon::End,
            reached if reached < start + LEAST_VIEW => Horizon::Pause,
            _ => Horizon::Window,
        };
        let (machine, view) = (self.machine.without_tape(), window.view(self.offset, self.limit()));
        Ok(Scout {
            machine,
            stream: packet.stream,
            view,
            horizon,
            is_unframed: packet.content_length.is_none(),
            latest: packet.latest,
        })
    }

    /// The offset and the class of the last record that decoded in the current packet.
    pub(super) fn last_record(&self) -> Option<(u64, usize)> {
        self.recent.iter().next_back().map(|(mark, class)| (self.offset + mark.position / 8, class))
    }

    /// Counts `bytes` as lost. If a finding has come since there were `shown`, it tells of them.
    pub(super) fn leave_unread(
        &mut self,
        mut bytes: Range<u64>,
        shown: Option<usize>,
        may_resync: bool,
    ) -> Result<(), Error> {
        let mut at_least = "";
        if bytes.end >= ENDLESS {
            bytes.end = self.file.wait(ENDLESS - 1..ENDLESS, LAST_WAIT)?;
            at_least = if self.file.is_live() { "at least " } else { "" };
        }
        let count = bytes.end.saturating_sub(bytes.start);
        self.counts.unread_bytes += count;
        let is_inside = self.packet.is_some() && !self.recent.is_empty();
        let begin = if is_inside {
            Some(self.continuity.last_time)
        } else {
            self.continuity.reached.or(self.packet.and_then(|it| it.begin))
        };
        self.lost.get_or_insert_default().add_bytes(bytes.start, count, begin);
        if let Some(finding) = shown.and_then(|it| self.findings.take_last_after(it)) {
            let advice = if may_resync && self.resync.is_none() {
                ": `--resync` goes on after the damage"
            } else {
                ""
            };
            self.note(
                finding
                    .add_help(&format!("{at_least}{} went unread{advice}", counted(count, "byte"))),
            );
        }
        Ok(())
    }
}
