//! Mutations that keep the syntax, so that an input gets past the parser to the rules behind it.
//!
//! JSON and TSDL are both words, strings and nested brackets, so one mutator serves all dialects.

use std::ops::Range;

use fastrand::Rng;

const EDGE_NUMBERS: &str = "0 1 2 3 7 8 9 16 32 63 64 65 128 255 256 65536 -1 -128 4294967296 \
    9223372036854775807 9223372036854775808 -9223372036854775808 18446744073709551615";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Number,
    Word,
    Quoted,
    /// Brackets with their content, by the opening one.
    Group(u8),
    /// A property, an element or a declaration, with the separator that ends it.
    Item(u8),
}

struct Piece<'t> {
    kind: Kind,
    range: Range<usize>,
    /// The word or string before it, or before its brackets: pieces that share one fit alike.
    context: &'t [u8],
}

/// `text` with one piece removed, replaced by a like piece of `donor`, or joined by one.
pub(crate) fn graft(text: &[u8], donor: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let old = rng.choice(pieces(text))?;
    let is_fussy = rng.u8(..4) > 0;
    let fits = |new: &Piece| match (old.kind, new.kind) {
        // A type is named or spelt out.
        (Kind::Quoted | Kind::Group(b'{'), Kind::Quoted | Kind::Group(b'{')) if is_fussy => {
            new.context == old.context
        }
        _ => new.kind == old.kind && (!is_fussy || new.context == old.context),
    };
    let new = rng.choice(pieces(donor).into_iter().filter(fits).collect::<Vec<_>>());
    let Range { start, end } = old.range;
    let (new, end) = match (old.kind, rng.u8(..3)) {
        (Kind::Number, 0 | 1) => {
            (rng.choice(EDGE_NUMBERS.split(' ').collect::<Vec<_>>())?.as_bytes(), end)
        }
        (Kind::Item(_), 0) => (&[][..], end),
        (Kind::Item(_), 1) => (&donor[new?.range], start),
        _ => (&donor[new?.range], end),
    };
    Some([&text[..start], new, &text[end..]].concat())
}

fn pieces(text: &[u8]) -> Vec<Piece<'_>> {
    let is_in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let (mut pieces, mut open) = (Vec::new(), Vec::new());
    let (mut at, mut item_start) = (0, 0);
    let (mut previous, mut owner): (&[u8], &[u8]) = (b"", b"");
    while let Some(&byte) = text.get(at) {
        let start = at;
        at += match byte {
            b'"' => text[at + 1..].iter().position(|&it| it == b'"').map_or(1, |it| it + 2),
            _ => text[at..].iter().take_while(is_in_word).count().max(1),
        };
        let kind = match byte {
            b'{' | b'[' => {
                open.push((start, item_start, owner));
                (item_start, owner) = (at, previous);
                continue;
            }
            b'}' | b']' => {
                let Some((start, outer_start, outer)) = open.pop() else { continue };
                pieces.push(Piece {
                    kind: Kind::Group(text[start]),
                    range: start..at,
                    context: owner,
                });
                // The next element of an array has the context of this one.
                (item_start, previous, owner) = (outer_start, owner, outer);
                continue;
            }
            b',' | b';' | b'\x1e' => {
                pieces.push(Piece {
                    kind: Kind::Item(byte),
                    range: item_start..at,
                    context: owner,
                });
                item_start = at;
                continue;
            }
            b'"' => Kind::Quoted,
            b'0'..=b'9' | b'-' => Kind::Number,
            _ if is_in_word(&&byte) => Kind::Word,
            _ => continue,
        };
        pieces.push(Piece { kind, range: start..at, context: previous });
        previous = &text[start..at];
    }
    pieces
}
