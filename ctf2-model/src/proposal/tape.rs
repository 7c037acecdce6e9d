//! The outline of well-formed JSON, found in one pass and without recursion.
//!
//! An unknown property may have a known name and any value (a `length` on a union), so no value
//! can be typed before the kind of its object is known, and that may come last.

use crate::limits::MAX_JSON_DEPTH;
use crate::value::split_at_string;

/// Every key and value of a JSON text, in the order in which they start.
pub(super) struct Tape<'a> {
    text: &'a str,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    start: usize,
    end: usize,
    /// The index of the first entry that is not inside this one.
    after: usize,
}

impl<'a> Tape<'a> {
    /// Fails with the offset at which `json` nests deeper than [`MAX_JSON_DEPTH`].
    pub(super) fn new(json: &'a str) -> Result<Self, usize> {
        let (mut entries, mut open) = (Vec::<Entry>::new(), Vec::new());
        let mut start = 0;
        while let Some(&byte) = json.as_bytes().get(start) {
            let rest = &json[start..];
            let end = match byte {
                b'"' => start + split_at_string(rest).1.len(),
                b'[' | b'{' | b']' | b'}' | b',' | b':' | ..=b' ' => start + 1,
                _ => {
                    start
                        + rest.find(|c| matches!(c, ']' | '}' | ',' | ..=' ')).unwrap_or(rest.len())
                }
            };
            match byte {
                b'[' | b'{' if open.len() == MAX_JSON_DEPTH => return Err(start),
                b'[' | b'{' => open.push(entries.len()),
                b']' | b'}' => {
                    if let Some(index) = open.pop() {
                        entries[index] = Entry { end, after: entries.len(), ..entries[index] };
                    }
                }
                _ => {}
            }
            if !matches!(byte, b']' | b'}' | b',' | b':' | ..=b' ') {
                entries.push(Entry { start, end, after: entries.len() + 1 });
            }
            start = end;
        }
        Ok(Self { text: json, entries })
    }

    pub(super) fn root(&self) -> Node<'_> {
        Node { tape: self, index: 0 }
    }
}

/// One key or value.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    tape: &'a Tape<'a>,
    index: usize,
}

impl<'a> Node<'a> {
    pub(super) fn offset(self) -> usize {
        self.tape.entries[self.index].start
    }

    pub(super) fn text(self) -> &'a str {
        &self.tape.text[self.offset()..self.tape.entries[self.index].end]
    }

    /// The elements of an array, or the keys and values of an object in turn.
    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        let entries = &self.tape.entries;
        let within = move |index: usize| (index < entries[self.index].after).then_some(index);
        std::iter::successors(within(self.index + 1), move |&index| within(entries[index].after))
            .map(move |index| Self { index, ..self })
    }
}
