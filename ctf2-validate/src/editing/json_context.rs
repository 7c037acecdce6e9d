//! What can stand at one place of a JSON text.

use ctf2_diagnostics::Span;

use super::json_index::{for_each_fragment, is_path, kind_named_by, path};
use super::json_vocabulary::Vocabulary;
use super::{Context, Spelling, SymbolKind};
use crate::Dialect;
use crate::json::Node;

/// What can stand at `offset` of `text`, which is in one of the JSON dialects.
pub fn json_context(text: &str, dialect: Dialect, offset: usize) -> Context {
    let (word, token) = word_at(text, offset);
    let spelling = if word == token { Spelling::Quoted } else { Spelling::Escaped };
    let mut found: Option<(bool, Context)> = None;
    // What is being typed is seldom valid, so it is parsed as a whole value, or else property.
    for filler in ["\"\"", "\"\": 0"] {
        let filled = [&text[..token.range().start], filler, &text[token.range().end..]].concat();
        for_each_fragment(&filled, dialect, |fragment| {
            let is_whole = !fragment.is_damaged();
            if found.as_ref().is_none_or(|&(was_whole, _)| is_whole && !was_whole)
                && let Some(context) = context_in(fragment, dialect, token.start, spelling)
            {
                found = Some((is_whole, context));
            }
        });
    }
    Context { word, spelling, ..found.map(|(_, context)| context).unwrap_or_default() }
}

/// The string or the bare word at `offset`: without its quotes, and with them.
fn word_at(text: &str, offset: usize) -> (Span, Span) {
    let line = text[..offset].rfind(['\n', '\r']).map_or(0, |it| it + 1);
    let (mut opening, mut is_escaped) = (None, false);
    for (at, byte) in text.bytes().enumerate().skip(line) {
        match (byte, opening) {
            (b'\n' | b'\r', _) => break,
            (_, None) if at >= offset => break,
            (b'"', None) => opening = Some(at),
            (b'"', Some(_)) if !is_escaped && at < offset => opening = None,
            (b'"', Some(start)) if !is_escaped => {
                return (Span::new(start + 1, at), Span::new(start, at + 1));
            }
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    let is_inner = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    let start = text[..offset].trim_end_matches(is_inner).len();
    let end = text.len() - text[offset..].trim_start_matches(is_inner).len();
    // The quote of a string that is not closed yet is replaced too.
    let whole = Span::new(opening.unwrap_or(start), end);
    (whole, whole)
}

fn context_in(fragment: Node, dialect: Dialect, start: u32, spelling: Spelling) -> Option<Context> {
    let holds = |node: &Node| {
        (node.key_span().unwrap_or(node.span()).start..node.span().end).contains(&start)
    };
    let inward = |node: &_| Node::children(*node).find(holds);
    let lineage: Vec<_> = std::iter::successors(Some(fragment).filter(holds), inward).collect();
    let [.., parent, node] = lineage[..] else { return None };
    let mut context = Context::default();
    if node.key_span().is_some_and(|key| key.start == start) {
        context.terms =
            Vocabulary::at(dialect, &lineage[..lineage.len() - 1]).properties(parent, spelling);
    } else if node.span().start != start {
        return None;
    } else if is_path(parent) {
        (context.names, context.path) = (Some(SymbolKind::Field), path(parent, start));
    } else {
        context.terms = Vocabulary::at(dialect, &lineage).values(spelling);
        context.names = kind_named_by(node);
    }
    Some(context)
}
