//! Cuts TSDL text into tokens (§C.1). Invalid text becomes a token too, for the parser to report.

use ctf2_diagnostics::Span;
use memchr::{memchr, memchr3, memmem};

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// An identifier or a keyword.
    Word,
    /// Anything that starts with a digit, well formed or not.
    Number,
    /// A string literal or a character constant, with its quotes.
    Quoted,
    OpenBrace,
    CloseBrace,
    OpenBracket,
    CloseBracket,
    OpenParen,
    CloseParen,
    Less,
    Greater,
    Semicolon,
    Comma,
    Colon,
    Equals,
    ColonEquals,
    /// `.` or `->`.
    Dot,
    Ellipsis,
    Star,
    Plus,
    Minus,
    /// A quote and the rest of its line.
    UnclosedQuote,
    /// `/*` and the rest of the text.
    UnclosedComment,
    /// A character that TSDL does not use, or a whole line from `#`.
    Stray,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub(crate) kind: Kind,
    pub(crate) span: Span,
}

/// A position in the text. To look ahead, copy it.
#[derive(Clone, Copy)]
pub(crate) struct Lexer<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    /// A lexer for a part of `text` that starts and ends between tokens.
    pub(crate) fn within(text: &'a str, span: Span) -> Self {
        Self { text: &text[..span.end as usize], at: span.start as usize }
    }

    /// Goes on at `offset`, which lies between tokens.
    pub(crate) fn jump_to(&mut self, offset: usize) {
        self.at = offset;
    }

    /// The remaining tokens with their text, `End` left out.
    pub(crate) fn tokens(mut self) -> impl Iterator<Item = (Token, &'a str)> {
        std::iter::from_fn(move || {
            let token = self.next_token();
            (token.kind != Kind::End).then(|| (token, &self.text[token.span.range()]))
        })
    }

    /// A fast path of [`next_token`](Self::next_token) for most tokens: one-byte punctuation, or a
    /// short word or number. For any other token it gives `None` and does not move.
    pub(crate) fn common_token(&mut self) -> Option<Token> {
        let bytes = self.text.as_bytes();
        let mut start = self.at;
        while matches!(bytes.get(start)?, b' ' | b'\t' | b'\n') {
            start += 1;
        }
        let kind = COMMON_KINDS[usize::from(bytes[start])]?;
        let length = match kind {
            Kind::Word | Kind::Number => short_word_length(bytes[start..].first_chunk()?)?,
            _ => 1,
        };
        self.at = start + length;
        Some(Token { kind, span: Span::new(start, self.at) })
    }

    #[inline]
    pub(crate) fn next_token(&mut self) -> Token {
        let bytes = self.text.as_bytes();
        loop {
            while bytes.get(self.at).is_some_and(|&byte| is_space(byte)) {
                self.at += 1;
            }
            let start = self.at;
            let (kind, length) = self.classify(&bytes[start..]);
            self.at += length;
            if let Some(kind) = kind {
                return Token { kind, span: Span::new(start, self.at) };
            }
        }
    }

    /// The kind and the length of the token that opens `rest`. A comment has no kind.
    fn classify(&self, rest: &[u8]) -> (Option<Kind>, usize) {
        let (kind, length) = match rest {
            [b'L', b'"' | b'\'', ..] => quoted(rest, 1),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (Kind::Word, self.word_length()),
            [b'0'..=b'9', ..] => (Kind::Number, number_length(rest)),
            [b'"' | b'\'', ..] => quoted(rest, 0),
            [b':', b'=', ..] => (Kind::ColonEquals, 2),
            [b':', ..] => (Kind::Colon, 1),
            [b'.', b'.', b'.', ..] => (Kind::Ellipsis, 3),
            [b'.', ..] => (Kind::Dot, 1),
            [b'-', b'>', ..] => (Kind::Dot, 2),
            [b'-', ..] => (Kind::Minus, 1),
            &[byte, ..] if let Some(kind) = COMMON_KINDS[usize::from(byte)] => (kind, 1),
            [b'/', b'/', ..] => return (None, line_length(rest)),
            [b'/', b'*', comment @ ..] => match memmem::find(comment, b"*/") {
                Some(length) => return (None, length + 4),
                None => (Kind::UnclosedComment, rest.len()),
            },
            [b'#', ..] => (Kind::Stray, line_length(rest)),
            [] => (Kind::End, 0),
            _ if self.unusual_letter_length(self.at) > 0 => (Kind::Word, self.word_length()),
            _ => (Kind::Stray, self.text.ceil_char_boundary(self.at + 1) - self.at),
        };
        (Some(kind), length)
    }

    fn word_length(&self) -> usize {
        let bytes = self.text.as_bytes();
        let mut end = self.at;
        while let Some(&byte) = bytes.get(end) {
            if is_word_byte(byte) {
                end += 1;
            } else if byte.is_ascii() && byte != b'\\' {
                break;
            } else {
                match self.unusual_letter_length(end) {
                    0 => break,
                    length => end += length,
                }
            }
        }
        end - self.at
    }

    /// The length of the letter outside ASCII or the universal character name at `at`, or 0.
    #[cold]
    fn unusual_letter_length(&self, at: usize) -> usize {
        let rest = &self.text[at..];
        let are_digits = |digits: &[u8]| digits.iter().all(u8::is_ascii_hexdigit);
        match rest.as_bytes() {
            [b'\\', b'u', digits @ ..] if digits.get(..4).is_some_and(are_digits) => 6,
            [b'\\', b'U', digits @ ..] if digits.get(..8).is_some_and(are_digits) => 10,
            _ => rest.chars().next().filter(|c| c.is_alphanumeric()).map_or(0, char::len_utf8),
        }
    }
}

/// The kind of token that each byte starts, where that byte alone tells.
static COMMON_KINDS: [Option<Kind>; 256] = {
    let mut kinds = [None; 256];
    let mut byte = 0_u8;
    while byte.is_ascii() {
        kinds[byte as usize] = match byte {
            // `L` may start a wide string, such as `L"text"`.
            b'L' => None,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => Some(Kind::Word),
            b'0'..=b'9' => Some(Kind::Number),
            b'{' => Some(Kind::OpenBrace),
            b'}' => Some(Kind::CloseBrace),
            b'[' => Some(Kind::OpenBracket),
            b']' => Some(Kind::CloseBracket),
            b'(' => Some(Kind::OpenParen),
            b')' => Some(Kind::CloseParen),
            b'<' => Some(Kind::Less),
            b'>' => Some(Kind::Greater),
            b';' => Some(Kind::Semicolon),
            b',' => Some(Kind::Comma),
            b'=' => Some(Kind::Equals),
            b'*' => Some(Kind::Star),
            b'+' => Some(Kind::Plus),
            _ => None,
        };
        byte += 1;
    }
    kinds
};

/// The length of the word or number that opens `chunk`, if it surely ends there.
fn short_word_length(chunk: &[u8; 24]) -> Option<usize> {
    let length = 1 + chunk[1..].iter().position(|&byte| !is_word_byte(byte))?;
    let may_go_on = matches!(chunk[length], b'\\' | b'.' | 0x80..);
    (!may_go_on).then_some(length)
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Whether `byte` is an ASCII letter, a digit or `_`.
pub(crate) fn is_word_byte(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0_u8;
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// Whether `text` is one word of ASCII.
pub(crate) fn is_name(text: &str) -> bool {
    text.bytes().all(is_word_byte) && text.starts_with(|c: char| !c.is_ascii_digit())
}

fn line_length(rest: &[u8]) -> usize {
    let line = &rest[..memchr(b'\n', rest).unwrap_or(rest.len())];
    line.strip_suffix(b"\r").unwrap_or(line).len()
}

/// The length of a number token. It includes any fraction, so that `1.5` gives one error.
fn number_length(rest: &[u8]) -> usize {
    let mut length = 1;
    loop {
        match rest[length..] {
            [byte, ..] if is_word_byte(byte) => length += 1,
            [b'.', b'0'..=b'9', ..] => length += 2,
            _ => return length,
        }
    }
}

fn quoted(rest: &[u8], prefix: usize) -> (Kind, usize) {
    let quote = rest[prefix];
    let mut at = prefix + 1;
    while let Some(distance) = memchr3(quote, b'\\', b'\n', &rest[at..]) {
        at += distance;
        match rest[at..] {
            [b'\n', ..] | [b'\\'] | [b'\\', b'\n', ..] => break,
            [b'\\', ..] => at += 2,
            _ => return (Kind::Quoted, at + 1),
        }
    }
    (Kind::UnclosedQuote, line_length(rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(text: &str) -> Vec<&str> {
        Lexer::new(text).tokens().map(|(_, text)| text).collect()
    }

    #[test]
    fn ranges_and_fractions_differ() {
        assert_eq!(texts("1...5 1.5 0x1fUL"), ["1", "...", "5", "1.5", "0x1fUL"]);
    }

    #[test]
    fn the_shortcut_finds_the_same_tokens() {
        let pieces = [
            "a",
            "L",
            "_x9",
            "twenty_one_characters",
            "0",
            "1.5",
            "é",
            r"\u00e9",
            "\"",
            ".",
            ":",
            "=",
            "{",
            " ",
            "\r\n",
            "/*",
            "@",
            "`",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let text: String = (0..30).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let mut lexer = Lexer::new(&text);
            while lexer.at < text.len() {
                let (common, token) = ({ lexer }.common_token(), lexer.next_token());
                assert!(common.is_none_or(|it| it == token), "{text}");
            }
        }
    }

    #[test]
    fn comments_part_tokens() {
        assert_eq!(texts("a/*/ b */c// d"), ["a", "c"]);
    }

    #[test]
    fn a_string_ends_with_its_line() {
        assert_eq!(texts("L\"a\\\"é\" \"b;\r\nc"), ["L\"a\\\"é\"", "\"b;", "c"]);
    }

    #[test]
    fn words_take_letters_outside_ascii() {
        assert_eq!(texts(r"größe a\u00e9b “x\u1"), ["größe", r"a\u00e9b", "“", "x", "\\", "u1"]);
    }
}
