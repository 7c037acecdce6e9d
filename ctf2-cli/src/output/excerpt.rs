//! The few lines around some places, clipped and safe to print, as a source for miette.
//!
//! Given a whole file, miette would scan it for each diagnostic, print control characters raw, and
//! panic on a very long line.

use std::ops::Range;

use ctf2::Place;
use ctf2::diagnostics::wording::{visible, visible_char};
use miette::{MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

/// A longer line is clipped to about this many bytes.
const WIDTH: usize = 160;

#[derive(Debug, Default)]
pub(super) struct Excerpts {
    text: String,
    lines: Vec<Line>,
    /// The true column of each place, by its offset in `text`.
    columns: Vec<(usize, usize)>,
}

#[derive(Debug)]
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
    is_cut: [bool; 2],
}

impl Excerpts {
    /// The excerpts for places in text, and where each place is in them.
    pub(super) fn around<'a>(places: impl Iterator<Item = &'a Place>) -> (Self, Vec<Range<usize>>) {
        let mut files: Vec<(&str, &str)> = Vec::new();
        let (mut pieces, mut marks) = (Vec::<Piece>::new(), Vec::new());
        for place in places {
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
            marks.push((piece, range, place.column().unwrap_or(1)));
        }
        pieces.sort();
        pieces.dedup();

        let mut excerpts = Self::default();
        let mut spans = vec![0..0; marks.len()];
        for piece in &pieces {
            let start = excerpts.text.len();
            for (span, (_, range, column)) in
                spans.iter_mut().zip(&marks).filter(|(_, it)| it.0 == *piece)
            {
                *span = start + piece.shown_before(range.start).len()
                    ..start + piece.shown_before(range.end).len();
                excerpts.columns.push((span.start, *column));
            }
            excerpts.text += &piece.shown_before(usize::MAX);
            excerpts.text += if piece.is_cut[1] { "…\n" } else { "\n" };
            let file = visible(files[piece.file].0).to_string();
            excerpts.lines.push(Line {
                file,
                number: piece.number,
                shown: start..excerpts.text.len(),
            });
        }
        (excerpts, spans)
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

    /// What is shown of the piece, up to an offset in its file.
    fn shown_before(&self, offset: usize) -> String {
        let text = self.text.strip_suffix('\r').unwrap_or(self.text);
        let before = &text[..(offset - self.start).min(text.len())];
        let shown = before.chars().map(|c| if c == '\t' { c } else { visible_char(c) });
        self.is_cut[0].then_some('…').into_iter().chain(shown).collect()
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
        // The refusal tells miette to draw two labels apart.
        if self.lines.is_empty() || !(first + 1..=last).all(|index| self.follows(index)) {
            return Err(MietteError::OutOfBounds);
        }
        first -= usize::from(lines_before > 0 && self.follows(first));
        last += usize::from(lines_after > 0 && self.follows(last + 1));
        let (line, shown) =
            (&self.lines[first], self.lines[first].shown.start..self.lines[last].shown.end);
        let column =
            self.columns.iter().find(|(offset, _)| lines_before == 0 && *offset == span.offset());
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
