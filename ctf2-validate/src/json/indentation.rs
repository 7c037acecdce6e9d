//! What indentation tells about JSON whose brackets do not match.

use ctf2_diagnostics::Span;

use super::tree::{Item, Kind};

/// The first array or object whose closing bracket is indented differently.
/// That is probably where a bracket is missing, or is one too many.
pub(super) fn misaligned_container(text: &[u8], items: &[Item]) -> Option<Span> {
    let containers = items.iter().filter(|item| matches!(item.kind, Kind::Array | Kind::Object));
    let closed = containers.map(|item| item.value.span).filter(|span| span.end > span.start + 1);
    let misaligned = closed.filter(|span| {
        let closing = margin(text, span.end as usize - 1);
        let opening = line_before(text, span.start as usize).map(indentation);
        closing.zip(opening).is_some_and(|(closing, opening)| closing != opening)
    });
    misaligned.min_by_key(|span| span.end)
}

/// Where the next fragment probably starts: at the first `{` from the line of `fault` on that is
/// indented like the fragment at `start`.
pub(super) fn next_fragment(text: &[u8], start: usize, fault: usize) -> Option<usize> {
    let opening = [b"\n", margin(text, start)?, b"{"].concat();
    let from = (start + 1).max(fault.saturating_sub(opening.len()));
    Some(from + memchr::memmem::find(&text[from..], &opening)? + opening.len() - 1)
}

/// The indentation of what is at `offset`, if it stands first on its line.
fn margin(text: &[u8], offset: usize) -> Option<&[u8]> {
    line_before(text, offset).filter(|line| line.trim_ascii_start().is_empty())
}

/// The indentation of the line that holds `offset`.
pub(super) fn indentation_at(text: &str, offset: usize) -> &str {
    let margin = line_before(text.as_bytes(), offset).map(indentation);
    margin.and_then(|it| str::from_utf8(it).ok()).unwrap_or_default()
}

fn indentation(line: &[u8]) -> &[u8] {
    &line[..line.len() - line.trim_ascii_start().len()]
}

/// What precedes `offset` on its line, unless that is too long to have been laid out for people.
fn line_before(text: &[u8], offset: usize) -> Option<&[u8]> {
    let near = &text[offset.saturating_sub(256)..offset];
    let line = memchr::memrchr(b'\n', near).map(|at| &near[at + 1..]);
    line.or((near.len() == offset).then_some(near))
}
