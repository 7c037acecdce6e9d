//! Feeds serde_json a byte at a time, and keeps what serde_json does not tell: the byte offset, and
//! the text of the last number.

use std::cell::{Cell, RefCell};
use std::io::{self, Read};

use crate::encode::ValueError;
use crate::{Error, PackError};

/// How far an [`Input`] has been read.
#[derive(Default)]
pub(super) struct Progress {
    pub(super) offset: Cell<u64>,
    /// The last byte, or `None` at the end of the input.
    last: Cell<Option<u8>>,
    /// The last run of characters that a number can have.
    pub(super) number: RefCell<String>,
    /// The error that is on its way out through serde_json, whose own errors can only hold text.
    pub(super) error: Cell<Option<Error>>,
}

impl Progress {
    /// An error at the place that has been reached, or just before the last byte if serde_json
    /// `has_peeked` at that.
    pub(super) fn fault(&self, error: Box<ValueError>, has_peeked: bool) -> Error {
        let peeked = u64::from(has_peeked && self.last.get().is_some());
        Error::Pack(PackError { cause: error, byte_offset: self.offset.get() - peeked })
    }
}

pub(super) struct Input<'a> {
    source: &'a mut dyn Read,
    progress: &'a Progress,
    buffer: Vec<u8>,
    position: usize,
    /// How much of `buffer` is known to be UTF-8.
    valid: usize,
}

impl<'a> Input<'a> {
    pub(super) fn new(source: &'a mut dyn Read, progress: &'a Progress) -> Self {
        Self { source, progress, buffer: Vec::new(), position: 0, valid: 0 }
    }

    #[cold]
    fn refill(&mut self) -> Result<(), Error> {
        const PIECE: u64 = 64 << 10;
        const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
        self.buffer.drain(..std::mem::take(&mut self.position));
        self.valid = 0;
        self.source.take(PIECE).read_to_end(&mut self.buffer).map_err(Error::Io)?;
        self.valid = str::from_utf8(&self.buffer).map_or_else(|it| it.valid_up_to(), str::len);
        if self.progress.offset.get() == 0 && self.buffer.starts_with(BYTE_ORDER_MARK) {
            self.position = BYTE_ORDER_MARK.len();
            self.progress.offset.set(self.position as u64);
        }
        if self.position == self.valid && self.valid < self.buffer.len() {
            return Err(self.progress.fault(ValueError::new("the input is not UTF-8"), false));
        }
        Ok(())
    }
}

impl Read for Input<'_> {
    #[inline]
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        let progress = self.progress;
        if self.position == self.valid
            && let Err(error) = self.refill()
        {
            progress.error.set(progress.error.take().or(Some(error)));
            return Err(io::ErrorKind::Other.into());
        }
        let next = self.buffer.get(self.position).copied();
        let before = progress.last.replace(next);
        let (Some(byte), Some(target)) = (next, target.first_mut()) else { return Ok(0) };
        let is_in_number = |byte| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E');
        if is_in_number(byte) {
            let mut number = progress.number.borrow_mut();
            if !before.is_some_and(is_in_number) {
                number.clear();
            }
            number.push(byte.into());
        }
        (*target, self.position) = (byte, self.position + 1);
        progress.offset.set(progress.offset.get() + 1);
        Ok(1)
    }
}
