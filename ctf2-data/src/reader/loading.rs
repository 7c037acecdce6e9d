//! Keeps in memory the bytes that a reader needs, and tells of its progress.

use std::io;

use ctf2_model::limits::MAX_RECORD_BYTES;

use super::Reader;
use crate::Error;
use crate::decode::{Machine, Stop, View};

/// Whether `error` only says that a live file has sent too little so far.
pub(crate) fn is_pending(error: &Error) -> bool {
    matches!(error, Error::Io(it) if it.kind() == io::ErrorKind::WouldBlock)
}

impl Reader<'_> {
    /// A window of this size stays in the processor's cache, and takes few system calls.
    pub(crate) const WINDOW: u64 = 128 << 10;
    /// A window of this size holds the start of most packets.
    pub(crate) const SMALL_WINDOW: u64 = 512;

    /// The size of window with which `readers` of them stay within a modest amount of memory.
    pub(crate) fn shared_window(readers: usize) -> u64 {
        ((16 << 20) / readers.max(1) as u64).clamp(1 << 10, Self::WINDOW)
    }

    pub(crate) fn with_window(self, window_size: u64) -> Self {
        Self { window_size, ..self }
    }

    /// Turns off progress reports, for bytes that another reader reports.
    pub(crate) fn without_progress(self) -> Self {
        Self { reported: u64::MAX, ..self }
    }

    /// Runs `decode` from the current position, again with more of the file while it falls short.
    #[inline]
    pub(super) fn attempt<T>(
        &mut self,
        decode: impl Fn(&mut Machine, &View) -> Result<T, Stop>,
    ) -> Result<Result<T, Stop>, Error> {
        let (mark, limit) = (self.machine.mark(), self.limit());
        let start = self.offset + mark.position / 8;
        if !self.window.holds(start) {
            self.load(start, 0)?;
        }
        loop {
            let needed = match decode(&mut self.machine, &self.window.view(self.offset, limit)) {
                Err(Stop::Short(needed)) if needed <= limit => self.offset + needed.div_ceil(8),
                outcome => return Ok(outcome),
            };
            let most = MAX_RECORD_BYTES as u64;
            if needed - start > most {
                return Ok(Err(Stop::TooManyBytes));
            }
            self.machine.rewind(mark);
            self.load(start, (2 * (needed - start)).min(most))?;
            if self.window.end() < needed {
                return Err(self.pending(start, needed));
            }
        }
    }

    /// The error that says to call again once the bytes from `start` to `end` have come.
    #[cold]
    pub(super) fn pending(&mut self, start: u64, end: u64) -> Error {
        self.awaited = start..end;
        Error::Io(io::ErrorKind::WouldBlock.into())
    }

    pub(super) fn load(&mut self, start: u64, least: u64) -> Result<(), Error> {
        // Read little past the current run, as another data stream has that.
        let wanted = self.run_end().saturating_sub(start).max(Self::SMALL_WINDOW);
        let was_live = self.file.is_live();
        self.window.load(self.file, start, least.max(wanted.min(self.window_size)))?;
        self.report_progress(self.window.end());
        // At its end a live file gets a size, and what was worked out without one is stale.
        if was_live && !(self.file.is_live() && self.window.holds(start)) {
            self.window = Default::default();
            return Err(self.pending(start, start + 1));
        }
        Ok(())
    }

    pub(super) fn report_progress(&mut self, offset: u64) {
        let offset = offset.min(self.run_end());
        if offset > self.reported && !self.file.is_live() {
            self.trace.advance(offset - self.reported);
            self.reported = offset;
        }
    }
}
