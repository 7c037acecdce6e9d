//! The part of a data stream file that is in memory.

use std::time::Duration;

use crate::Error;
use crate::decode::View;
use crate::file::{DataFile, PATIENCE};

#[derive(Default)]
pub(crate) struct Window {
    bytes: Vec<u8>,
    start: u64,
}

impl Window {
    /// The `size` bytes of `file` from `start` on, or as many as it has after a short wait.
    pub(crate) fn new(file: &DataFile, start: u64, size: u64) -> Result<Self, Error> {
        file.wait(start..start + size, PATIENCE)?;
        let mut window = Self::default();
        window.load(file, start, size).map(|()| window)
    }

    /// As [`new`](Self::new), but it does not wait.
    pub(crate) fn load(&mut self, file: &DataFile, start: u64, size: u64) -> Result<(), Error> {
        let end = file.wait(start..start + size, Duration::ZERO)?;
        self.start = start.min(end);
        let size = size.min(end - self.start) as usize;
        self.bytes.resize(size, 0);
        self.bytes.shrink_to(2 * size);
        file.read(self.start, &mut self.bytes)
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The offset in the file of the first byte past the window.
    pub(crate) fn end(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }

    pub(crate) fn holds(&self, offset: u64) -> bool {
        (self.start..self.end()).contains(&offset)
    }

    /// What is here of the packet at `packet`, up to its position `limit`.
    #[inline]
    pub(crate) fn view(&self, packet: u64, limit: u64) -> View<'_> {
        let first = self.start.max(packet);
        let bytes = self.bytes.get((first - self.start) as usize..).unwrap_or_default();
        let base = 8 * (first - packet);
        View { bytes, base, limit: limit.min(base + 8 * bytes.len() as u64) }
    }
}
