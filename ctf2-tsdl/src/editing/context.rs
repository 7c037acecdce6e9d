//! What can stand at one place of the text. Tokens tell that, since the parser skips a statement
//! that is half typed.

use ctf2_diagnostics::Span;
use ctf2_validate::editing::{Context, Spelling, SymbolKind, Word};

use super::path;
use super::vocabulary::{self, terms};
use crate::syntax::lexer::{Kind, Lexer, is_name};
use crate::syntax::tree::{BlockKind, opens_type};

/// An open pair of braces, or the file.
#[derive(Default)]
struct Body<'a> {
    /// The keyword whose braces these are.
    owner: &'a str,
    /// The tokens of the current statement. A type with braces counts as `}`.
    statement: Vec<&'a str>,
}

/// What can stand at `offset` of the TSDL `text`.
pub fn context(text: &str, offset: usize) -> Context {
    let word = run_at(text, offset, |c| c == '_' || c.is_ascii_alphanumeric());
    let dotted = run_at(text, offset, |c| c == '_' || c == '.' || c.is_ascii_alphanumeric());
    // The added word is a token of its own unless the place is in a comment or a string.
    let before = [&text[..dotted.range().start], "x"].concat();
    let plain = Context { word, ..Context::default() };
    let Some(bodies) = open_bodies(&before) else { return plain };
    let types = |terms| Context { terms, names: Some(SymbolKind::Type), ..plain.clone() };
    let only = |word, terms| Context { word, terms, ..Context::default() };
    let Some(Body { owner, statement }) = bodies.last() else { return plain };
    // A word on a new line opens a statement, even if the one above lacks its `;`.
    let opens_line = text[..dotted.range().start].trim_end_matches([' ', '\t']).ends_with('\n');
    let is_whole = matches!(statement[..], [.., "]"] | [_, "=", _] | [.., ":=", "}"])
        || matches!(statement[..], [ty, name] if !opens_type(ty) && is_name(name));
    match (*owner, if opens_line && is_whole { &[] } else { &statement[..] }) {
        (_, [.., "[" | "<"]) => field(text, dotted, word),
        (_, ["map", "="]) => Context {
            names: Some(SymbolKind::Clock),
            spelling: Spelling::ClockValue,
            ..only(dotted, Vec::new())
        },
        ("trace", ["byte_order", "="]) => only(word, terms(&vocabulary::BYTE_ORDERS[..2])),
        ("env" | "enum", _) => plain,
        (_, [key, "="]) => only(word, terms(vocabulary::values(key))),
        ("", []) => only(
            word,
            terms(&[vocabulary::BLOCKS, vocabulary::DECLARATIONS, vocabulary::TYPES].concat()),
        ),
        ("struct" | "variant", []) => {
            types(terms(&[vocabulary::TYPES, vocabulary::DECLARATIONS].concat()))
        }
        (_, []) => only(dotted, terms(&vocabulary::attributes(owner))),
        (_, ["typealias", .., ":="]) => plain,
        (_, [.., ":=" | ":" | "typealias" | "typedef" | "const"]) => {
            types(terms(vocabulary::TYPES))
        }
        (_, [.., keyword @ ("struct" | "variant" | "enum")]) => {
            Context { prefix: format!("{keyword} "), ..types(Vec::new()) }
        }
        (_, [.., "}"]) if text[word.range()] == *"align" || *owner != "struct" => {
            only(word, terms(vocabulary::ALIGN))
        }
        _ => {
            let scope = bodies.iter().find(|it| it.statement.contains(&":="));
            let scope = scope.map(|it| {
                it.statement.split(|&it| it == ":=").take(1).flatten().copied().collect::<String>()
            });
            only(word, terms(vocabulary::special_fields(&scope.unwrap_or_default())))
        }
    }
}

fn run_at(text: &str, offset: usize, is_inner: fn(char) -> bool) -> Span {
    let start = text[..offset].trim_end_matches(is_inner).len();
    Span::new(start, text.len() - text[offset..].trim_start_matches(is_inner).len())
}

/// The bodies around the last byte of `text`, the outermost first, if that byte is a word.
fn open_bodies(text: &str) -> Option<Vec<Body<'_>>> {
    let mut bodies = vec![Body::default()];
    for (token, word) in Lexer::new(text).tokens() {
        let is_outermost = bodies.len() == 1;
        let statement = &mut bodies.last_mut()?.statement;
        match token.kind {
            kind if token.span.range().end == text.len() => {
                return (kind == Kind::Word).then_some(bodies);
            }
            Kind::Semicolon => statement.clear(),
            Kind::OpenBrace => {
                let is_owner = |it: &&str| opens_type(it) || BlockKind::from_keyword(it).is_some();
                // A tag such as `<event.context.kind>` holds keywords too.
                let head = statement
                    .iter()
                    .rposition(|&it| it == "<")
                    .filter(|_| statement.last() == Some(&">"));
                let at = statement[..head.unwrap_or(statement.len())].iter().rposition(is_owner);
                let owner = statement.drain(at.unwrap_or(0)..).next().unwrap_or("{");
                statement.push("}");
                bodies.push(Body { owner, statement: Vec::new() });
            }
            Kind::CloseBrace if !is_outermost => _ = bodies.pop(),
            _ => statement.push(word),
        }
    }
    None
}

/// The context of `word`, which is a step of the path `dotted`.
fn field(text: &str, dotted: Span, word: Span) -> Context {
    let before = &text[dotted.range().start..word.range().start];
    let steps = before.split_terminator('.').map(|it| Word { text: it.to_owned(), span: dotted });
    let origins = vocabulary::ORIGINS.iter().filter_map(|&(origin, meaning)| {
        Some((origin.strip_prefix(before)?.to_owned(), meaning.to_owned()))
    });
    let names = if before == "env." { SymbolKind::EnvironmentEntry } else { SymbolKind::Field };
    let path = path(steps.collect());
    Context { word, terms: origins.collect(), names: Some(names), path, ..Context::default() }
}
