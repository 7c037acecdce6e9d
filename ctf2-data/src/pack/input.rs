//! Text that is read a piece at a time.

use std::io::{self, Read};

use super::PackError;
use crate::Error;
use crate::encode::ValueError;

pub(super) struct Input<'a> {
    source: Box<dyn Read + 'a>,
    /// What was read after `text`: the start of a character, or bytes that are not UTF-8.
    bytes: Vec<u8>,
    text: String,
    /// How much of `text` is consumed, and how much of the input came before it.
    position: usize,
    offset: u64,
}

impl<'a> Input<'a> {
    const PIECE: u64 = 64 << 10;

    pub(super) fn new(source: impl Read + 'a) -> Self {
        let source = Box::new(source);
        Self { source, bytes: Vec::new(), text: String::new(), position: 0, offset: 0 }
    }

    /// Consumes `length` bytes of the rest, and gives them as an input of their own.
    pub(super) fn split(&mut self, length: usize) -> Input<'static> {
        let offset = self.offset + self.position as u64;
        Input { offset, text: self.take(length).into(), ..Input::new(io::empty()) }
    }

    /// What is read and not yet consumed.
    #[inline]
    pub(super) fn rest(&self) -> &[u8] {
        &self.text.as_bytes()[self.position..]
    }

    #[inline]
    pub(super) fn consume(&mut self, length: usize) {
        self.position += length;
    }

    /// Consumes `length` bytes of the rest, which are whole characters.
    #[inline(always)]
    pub(super) fn take(&mut self, length: usize) -> &str {
        self.position += length;
        &self.text[self.position - length..self.position]
    }

    /// The first `wanted` byte of the rest at or after `from`, and its index. It reads on for that.
    #[inline]
    pub(super) fn find(
        &mut self,
        mut from: usize,
        wanted: impl Fn(u8) -> bool,
    ) -> Result<Option<(usize, u8)>, Error> {
        loop {
            let rest = self.rest();
            while let Some(&byte) = rest.get(from) {
                if wanted(byte) {
                    return Ok(Some((from, byte)));
                }
                from += 1;
            }
            if !self.read_more()? {
                return Ok(None);
            }
        }
    }

    /// Lengthens the rest, unless the input is over.
    #[cold]
    fn read_more(&mut self) -> Result<bool, Error> {
        self.text.drain(..self.position);
        self.offset += std::mem::take(&mut self.position) as u64;
        (&mut self.source).take(Self::PIECE).read_to_end(&mut self.bytes).map_err(Error::Io)?;
        if self.bytes.is_empty() {
            return Ok(false);
        }
        let start = || self.bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let valid = str::from_utf8(&self.bytes).unwrap_or_else(|_| start());
        if valid.is_empty() {
            self.position = self.text.len();
            return Err(self.fault(ValueError::new("the input is not UTF-8")));
        }
        self.text.push_str(valid);
        self.bytes.drain(..valid.len());
        Ok(true)
    }

    /// An error at the place that has been reached.
    #[cold]
    pub(super) fn fault(&self, error: Box<ValueError>) -> Error {
        Error::Pack(PackError { error, byte_offset: self.offset + self.position as u64 })
    }
}
