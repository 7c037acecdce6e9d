//! Source excerpts for miette.

use std::fmt;
use std::ops::Range;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use crate::Place;
use crate::wording::log_line;

/// A longer line is clipped to about this many bytes.
const WIDTH: usize = 160;

/// The few lines around some places, clipped and safe to print. As a `miette::Diagnostic` it has
/// labels and their source, and an empty message.
///
/// Given a whole file, miette would scan it for each diagnostic, print control characters raw, and
/// panic on a very long line.
#[derive(Clone, Debug, Default)]
pub struct Excerpts {
    text: String,
    lines: Vec<Line>,
    /// Each label, with its span in `text` and its column in the user's file.
    labels: Vec<(LabeledSpan, usize)>,
}

#[derive(Clone, Debug)]
struct Line {
    file: String,
    number: usize,
    /// Where it is in the excerpts, with its line feed.
    shown: Range<usize>,
}

/// A line of a file, or the part of it that is shown.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Piece<'a> {
    /// The files are in the order of their first places.
    file: usize,
    number: usize,
    start: usize,
    text: &'a str,
    /// Whether the line goes on before the piece, and after it.
    is_cut: [bool; 2],
}

impl Excerpts {
    /// The excerpts for `places`, each with its label. The first is the primary one, and those
    /// that are not in text are left out.
    pub fn new<'a>(places: impl IntoIterator<Item = (&'a Place, Option<&'a str>)>) -> Self {
        let mut files: Vec<(&str, &str)> = Vec::new();
        let (mut pieces, mut marks) = (Vec::<Piece>::new(), Vec::new());
        for (place, label) in places {
            let (Some((text, range)), Some(number)) = (place.source(), place.line()) else {
                continue;
            };
            let file = files
                .iter()
                .position(|(_, known)| std::ptr::eq(*known, text))
                .unwrap_or_else(|| {
                    files.push((place.file(), text));
                    files.len() - 1
                });
            let is_in =
                |it: &&Piece| (it.file, it.number) == (file, number) && it.holds(range.start);
            let piece = pieces
                .iter()
                .find(is_in)
                .cloned()
                .unwrap_or_else(|| Piece::at(file, number, text, range.start));
            pieces.push(piece.clone());
            pieces.extend(piece.neighbours(text));
            marks.push((piece, range, label, place.column().unwrap_or(1)));
        }
        pieces.sort();
        pieces.dedup();

        let (mut text, mut lines) = (String::new(), Vec::new());
        for piece in &pieces {
            let start = text.len();
            text += &piece.shown();
            text += if piece.is_cut[1] { "…\n" } else { "\n" };
            let file = log_line(files[piece.file].0);
            lines.push(Line { file, number: piece.number, shown: start..text.len() });
        }
        let labels = marks.into_iter().enumerate().map(|(index, (piece, range, label, column))| {
            let start = lines[pieces.partition_point(|it| *it < piece)].shown.start;
            let span =
                start + piece.shown_offset(range.start)..start + piece.shown_offset(range.end);
            match index {
                0 => (LabeledSpan::new_primary_with_span(label.map(log_line), span), column),
                _ => (LabeledSpan::new_with_span(label.map(log_line), span), column),
            }
        });
        Self { labels: labels.collect(), text, lines }
    }

    fn line_at(&self, offset: usize) -> usize {
        self.lines
            .partition_point(|line| line.shown.end <= offset)
            .min(self.lines.len().saturating_sub(1))
    }

    /// Whether the line of that index comes straight after the one before it, in its file.
    fn follows(&self, index: usize) -> bool {
        let pair = index.checked_sub(1).and_then(|before| self.lines.get(before..=index));
        matches!(pair, Some([before, line]) if before.file == line.file && before.number + 1 == line.number)
    }
}

impl<'a> Piece<'a> {
    /// The line around `offset`, or as much of it as fits.
    fn at(file: usize, number: usize, text: &'a str, offset: usize) -> Self {
        let near = text.floor_char_boundary(offset.saturating_sub(WIDTH));
        let line_start =
            text[near..offset].rfind('\n').map(|at| near + at + 1).or((near == 0).then_some(0));
        let rest = &text[offset..text.floor_char_boundary((offset + WIDTH + 1).min(text.len()))];
        let line_end = rest
            .find('\n')
            .map(|at| offset + at)
            .or((offset + rest.len() == text.len()).then_some(text.len()));
        let start = match (line_start, line_end) {
            (Some(start), Some(end)) if end - start <= WIDTH => start,
            _ => text
                .floor_char_boundary(offset.saturating_sub(WIDTH / 3))
                .max(line_start.unwrap_or(0)),
        };
        let end = line_end
            .unwrap_or(usize::MAX)
            .min(text.floor_char_boundary((start + WIDTH).min(text.len())));
        let is_cut = [Some(start) != line_start, Some(end) != line_end];
        Self { file, number, start, text: &text[start..end], is_cut }
    }

    fn holds(&self, offset: usize) -> bool {
        (self.start..=self.start + self.text.len()).contains(&offset)
    }

    /// The lines before and after a whole line, if they are whole too.
    fn neighbours(&self, text: &'a str) -> impl Iterator<Item = Self> {
        let next = self.start + self.text.len() + 1;
        let is_whole = |piece: &Self| piece.is_cut == [false; 2];
        let before = (is_whole(self) && self.start > 0)
            .then(|| Self::at(self.file, self.number - 1, text, self.start - 1));
        let after = (is_whole(self) && next < text.len())
            .then(|| Self::at(self.file, self.number + 1, text, next));
        before.into_iter().chain(after).filter(is_whole)
    }

    fn shown(&self) -> String {
        let text = self.text.strip_suffix('\r').unwrap_or(self.text);
        let shown = Vec::from_iter(text.split('\t').map(log_line)).join("\t");
        if self.is_cut[0] { format!("…{shown}") } else { shown }
    }

    /// Turns an offset in the file into one in [`shown`](Self::shown).
    fn shown_offset(&self, offset: usize) -> usize {
        let before = &self.text[..(offset - self.start).min(self.text.len())];
        let characters = usize::from(self.is_cut[0]) + before.chars().count();
        self.shown().chars().take(characters).map(char::len_utf8).sum()
    }
}

impl fmt::Display for Excerpts {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

impl std::error::Error for Excerpts {}

impl miette::Diagnostic for Excerpts {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        (!self.lines.is_empty()).then_some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().map(|(label, _)| label.clone())))
    }
}

impl SourceCode for Excerpts {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let mut first = self.line_at(span.offset());
        let mut last = self.line_at(span.offset() + span.len().saturating_sub(1));
        // miette draws two labels in separate boxes when it cannot read a span over both.
        if self.lines.is_empty() || !(first + 1..=last).all(|index| self.follows(index)) {
            return Err(MietteError::OutOfBounds);
        }
        first -= usize::from(lines_before > 0 && self.follows(first));
        last += usize::from(lines_after > 0 && self.follows(last + 1));
        let (line, shown) =
            (&self.lines[first], self.lines[first].shown.start..self.lines[last].shown.end);
        let column = self
            .labels
            .iter()
            .find(|(label, _)| lines_before == 0 && label.offset() == span.offset());
        Ok(Box::new(MietteSpanContents::new_named(
            line.file.clone(),
            self.text[shown.clone()].as_bytes(),
            shown.into(),
            line.number - 1,
            column.map_or(0, |(_, column)| column - 1),
            last - first + 1,
        )))
    }
}
