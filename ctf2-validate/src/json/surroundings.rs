//! Parses what surrounds a span again, for the fix of a finding that was made on the model.

use ctf2_diagnostics::{Findings, Span};

use super::tree::{Node, Tree};

/// Shows `look` the value that starts where `span` does, unless it is damaged.
pub(crate) fn with_value<T>(
    text: &str,
    span: Span,
    look: impl FnOnce(Node) -> Option<T>,
) -> Option<T> {
    let mut tree = Tree::new(text);
    tree.parse(Span::new(span.start as usize, text.len()), None, &mut Findings::default());
    tree.root().filter(|it| !it.is_damaged()).and_then(look)
}

/// Shows `look` the array or the object that holds `span` directly.
pub(crate) fn with_holder<T>(
    text: &str,
    span: Span,
    look: impl FnOnce(Node) -> Option<T>,
) -> Option<T> {
    let start = opening_bracket(text, span.start as usize)?;
    with_value(text, Span::new(start, start), |it| it.holds(span).then(|| look(it))?)
}

/// The fragment that holds `span`, or starts where it does.
pub(crate) fn fragment_at(text: &str, span: Span) -> Option<Span> {
    // The search stops at a fragment of the proposal, so as not to cross all the earlier ones.
    let is_fragment = |at: usize| {
        text[at..].strip_prefix('{').is_some_and(|it| it.trim_start().starts_with("\"fragment\""))
    };
    let outwards = std::iter::successors(Some(span.start as usize), |&at| {
        (!is_fragment(at)).then(|| opening_bracket(text, at))?
    });
    let start = outwards.filter(|&at| text[at..].starts_with('{')).last()?;
    with_value(text, Span::new(start, start), |it| it.holds(span).then(|| it.span()))
}

/// The nearest bracket before `offset` that is still open there.
fn opening_bracket(text: &str, offset: usize) -> Option<usize> {
    let bytes = text.as_bytes().get(..offset)?;
    let is_escaped = |at| bytes[..at].iter().rev().take_while(|&&it| it == b'\\').count() % 2 == 1;
    let (mut depth, mut is_in_string) = (0_usize, false);
    for (at, byte) in bytes.iter().enumerate().rev() {
        match byte {
            0x1e => break,
            b'"' if !is_escaped(at) => is_in_string = !is_in_string,
            _ if is_in_string => {}
            // With no comma between two objects, they are fragments that lack their separators.
            b'}' if text[at + 1..].trim_ascii_start().starts_with('{') => break,
            b'{' | b'[' if depth == 0 => return Some(at),
            b'{' | b'[' => depth -= 1,
            b'}' | b']' => depth += 1,
            _ => {}
        }
    }
    None
}
