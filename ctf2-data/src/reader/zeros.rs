//! The zeros of an unused buffer, which would decode as events if an event has the ID 0.

use ctf2_diagnostics::wording::counted;
use ctf2_diagnostics::{Cause, rules};

use super::examples::{EVENT_HEADER, with_role};
use super::{Reader, event_title};
use crate::Error;
use crate::decode::{Mark, Packet};
use crate::file::ENDLESS;
use crate::window::Window;

rules! {
    /// The file ends in zeros, which would be events of the ID 0 whose time goes back to 0.
    ///
    /// A buffer was saved past its last event. This toolkit does not take the zeros for events, but
    /// other readers do: `ctf2 extract` writes the trace without them.
    ZEROS_AFTER_EVENTS = warning("zeros-after-events", "CTF2-SPEC-2.0 §6.2")
        .reported_by("check --data")
        .example(EVENT_HEADER, with_role!("time", 8, "default-clock-timestamp"))
        .data("‹05 2a›«⟦‹00›×16⟧|»");
}

/// Fewer zeros may be a true event at the very cycle at which its timestamp wraps.
const FEWEST_RECORDS: u64 = 2;
const FEWEST_BYTES: u64 = 8;
/// A live file has no end to look at, so this many zeros are taken for one.
const LIVE_ZEROS: u64 = 1 << 20;

impl Reader<'_> {
    /// Only a timestamp tells zeros from events, and a content length leaves no doubt.
    fn may_end_in_zeros(packet: Packet) -> bool {
        packet.content_length.is_none() && packet.stream.plans.timestamp_bits.is_some()
    }

    /// Notes where the last zeros of the file start, so that no shortcut takes them for records.
    pub(super) fn find_final_zeros(&mut self, packet: Packet) -> Result<(), Error> {
        if self.file.is_live() || !Self::may_end_in_zeros(packet) {
            return Ok(());
        }
        let (mut end, mut size) = (self.run_end(), Self::SMALL_WINDOW);
        while end > self.offset {
            let start = end.saturating_sub(size).max(self.offset);
            let window = Window::new(self.file, start, end - start)?;
            if let Some(index) = window.bytes().iter().rposition(|&byte| byte != 0) {
                end = start + index as u64 + 1;
                break;
            }
            (end, size) = (start, Self::WINDOW);
        }
        self.zeros_from = end;
        Ok(())
    }

    /// The position in `packet` up to which no record is part of the last zeros.
    pub(super) fn before_zeros(&self, packet: Packet) -> u64 {
        match self.zeros_from {
            _ if !Self::may_end_in_zeros(packet) => u64::MAX,
            // In a live file they may start anywhere.
            u64::MAX => 0,
            zeros_from => 8 * zeros_from.saturating_sub(self.offset),
        }
    }

    /// Whether the record at `mark`, which decoded, is the start of the last zeros. Reports it if so.
    pub(super) fn ends_in_zeros(&mut self, mark: Mark) -> Result<bool, Error> {
        let Some(packet) = self.packet.filter(|&it| Self::may_end_in_zeros(it)) else {
            return Ok(false);
        };
        let (start, length) =
            (self.offset + mark.position / 8, (self.machine.position - mark.position) / 8);
        let view = self.window.view(self.offset, self.machine.position);
        if start < self.zeros_checked
            || view.between(mark.position, view.limit).iter().any(|&it| it != 0)
        {
            return Ok(false);
        }
        let end = match self.zeros_from {
            u64::MAX => self.end_of_live_zeros(start)?,
            zeros_from if start >= zeros_from => self.run_end(),
            _ => start,
        };
        if end - start < FEWEST_BYTES.max(FEWEST_RECORDS * length) {
            return Ok(false);
        }

        if let Some(draft) = self.breach(&ZEROS_AFTER_EVENTS, mark.position) {
            let title = self
                .machine
                .event
                .map(|it| event_title(packet.stream.event(it)))
                .unwrap_or_default();
            let amount = if end == ENDLESS {
                format!("{LIVE_ZEROS} bytes or more")
            } else {
                format!("the last {}", counted(end - start, "byte"))
            };
            let what =
                format!("{amount} are zeros: they are not taken for {title}, and end the stream");
            let help = "the capture seems to be a buffer that was saved past its last event";
            self.note(draft.says(what).help(help).cause(Cause::Capture));
        }
        self.machine.rewind(mark);
        self.leave_unread(start..end, None, false).map(|()| true)
    }

    /// The end of the zeros from `start` on if they end the file, and otherwise `start`.
    fn end_of_live_zeros(&mut self, start: u64) -> Result<u64, Error> {
        let window = Window::new(self.file, start, LIVE_ZEROS)?;
        let zeros = window.bytes().iter().take_while(|&&byte| byte == 0).count() as u64;
        self.zeros_checked = start + zeros;
        Ok(match start + zeros {
            end if end == self.file.size() => end,
            _ if zeros == LIVE_ZEROS && self.file.is_live() => ENDLESS,
            _ => start,
        })
    }
}
