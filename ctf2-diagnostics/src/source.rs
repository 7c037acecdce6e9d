//! The text of an input, and positions in it.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

/// A range of bytes in a [`Source`]. A source has fewer than 2^32 of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    /// The bytes from `start` up to `end`.
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// From the start of this span to the end of `last`.
    #[must_use]
    pub const fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    /// The span as an index into the text.
    pub const fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Lines and columns are counted from the nearest of checkpoints this far apart, so that neither
/// many lines nor one long line make a look-up slow.
const CHECKPOINT_BYTES: usize = 4096;

/// The text of one input, which may be several files.
#[derive(Default)]
pub struct Source {
    text: String,
    /// The name of each file, and where its text starts.
    files: Vec<(String, usize)>,
    replacements: Vec<Span>,
    /// How many bytes of its file each of `replacements` stands for.
    replaced_bytes: Vec<usize>,
    /// The starts of the files whose byte order mark is not in the text.
    marked: Vec<usize>,
    checkpoints: OnceLock<Vec<Cursor>>,
}

/// How many whole lines, and then characters, precede a byte.
#[derive(Clone, Copy, Default)]
struct Cursor {
    lines: usize,
    characters: usize,
}

impl Cursor {
    fn advance(self, bytes: &[u8]) -> Self {
        let characters = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
        match memchr::memrchr(b'\n', bytes) {
            Some(last) => Self {
                lines: self.lines + memchr::memchr_iter(b'\n', bytes).count(),
                characters: characters(&bytes[last + 1..]),
            },
            None => Self { characters: self.characters + characters(bytes), ..self },
        }
    }
}

impl Source {
    /// Adds a file on a new line. Gives the offset at which it starts, and its bytes back if they
    /// are not UTF-8.
    pub fn append(&mut self, name: String, bytes: Vec<u8>) -> (usize, Option<Vec<u8>>) {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
        let start = self.text.len();
        self.files.push((name, start));
        self.checkpoints.take();
        match String::from_utf8(bytes) {
            Ok(text) if start == 0 => self.text = text,
            Ok(text) => self.text.push_str(&text),
            Err(error) => {
                self.append_lossy(error.as_bytes());
                return (start, Some(error.into_bytes()));
            }
        }
        (start, None)
    }

    fn append_lossy(&mut self, bytes: &[u8]) {
        for chunk in bytes.utf8_chunks() {
            self.text.push_str(chunk.valid());
            if !chunk.invalid().is_empty() {
                let start = self.text.len();
                self.text.push(char::REPLACEMENT_CHARACTER);
                match self.replacements.last_mut() {
                    Some(last) if last.end as usize == start => last.end = self.text.len() as u32,
                    _ => self.replacements.push(Span::new(start, self.text.len())),
                }
                self.replaced_bytes.resize(self.replacements.len(), 0);
                self.replaced_bytes[self.replacements.len() - 1] += chunk.invalid().len();
            }
        }
    }

    /// Says that the last file had a byte order mark, which its text lacks.
    pub fn note_byte_order_mark(&mut self) {
        self.marked.extend(self.files.last().map(|&(_, start)| start));
    }

    /// Where `span` lies in its file as that is saved, if it lies in one and cuts no character.
    pub(crate) fn bytes_in_file(&self, span: Span) -> Option<Range<usize>> {
        let file = self.file(span.start as usize).1;
        self.text.get(span.range()).filter(|_| span.end as usize <= file.end)?;
        let mark = if self.marked.contains(&file.start) { '\u{feff}'.len_utf8() } else { 0 };
        let offset = |at: u32| {
            let replaced = self.replacements.iter().zip(&self.replaced_bytes);
            let before = replaced.filter(|(it, _)| it.start as usize >= file.start && it.end <= at);
            before.fold(at as usize - file.start + mark, |offset, (it, bytes)| {
                offset + bytes - it.range().len()
            })
        };
        Some(offset(span.start)..offset(span.end))
    }

    /// `text` with CR LF for its line ends, if the file at `offset` has those.
    pub(crate) fn with_line_ends_at(&self, offset: u32, text: String) -> String {
        let file = &self.text[self.file(offset as usize).1];
        // A fix can have thousands of edits, so none of them may search a whole file.
        let opening = &file[..file.floor_char_boundary(CHECKPOINT_BYTES)];
        let has_returns = text.contains('\n')
            && opening.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
        // A line feed that is put after a lone CR completes that.
        let completes = text.starts_with('\n') && self.text[..offset as usize].ends_with('\r');
        if has_returns && !completes {
            text.replace("\r\n", "\n").replace('\n', "\r\n")
        } else {
            text
        }
    }

    /// The name and the text of each file.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(name, start)| (&**name, &self.text[self.file(*start).1]))
    }

    /// The text of all the files.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where U+FFFD stands in for bytes that were not UTF-8, in order.
    pub fn replacements(&self) -> &[Span] {
        &self.replacements
    }

    /// The line of a byte in its own file, from 1.
    pub fn line(&self, offset: u32) -> usize {
        self.position(offset as usize).0
    }

    /// The line and the column (in characters) of a byte in its own file, from 1.
    pub(crate) fn position(&self, offset: usize) -> (usize, usize) {
        let (file, at) = (self.cursor(self.file(offset).1.start), self.cursor(offset));
        (at.lines - file.lines + 1, at.characters + 1)
    }

    /// The name and the extent of the file that holds a byte.
    pub(crate) fn file(&self, offset: usize) -> (&str, Range<usize>) {
        let next = self.files.partition_point(|&(_, start)| start <= offset);
        let end = self.files.get(next).map_or(self.text.len(), |&(_, start)| start);
        self.files[..next].last().map_or(("", 0..end), |(name, start)| (name, *start..end))
    }

    fn cursor(&self, offset: usize) -> Cursor {
        let bytes = self.text.as_bytes();
        let checkpoints = self.checkpoints.get_or_init(|| {
            let later = bytes.chunks(CHECKPOINT_BYTES).scan(Cursor::default(), |cursor, chunk| {
                *cursor = cursor.advance(chunk);
                Some(*cursor)
            });
            std::iter::once(Cursor::default()).chain(later).collect()
        });
        let offset = offset.min(bytes.len());
        let index = offset / CHECKPOINT_BYTES;
        checkpoints[index].advance(&bytes[index * CHECKPOINT_BYTES..offset])
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("files", &self.files).finish_non_exhaustive()
    }
}
