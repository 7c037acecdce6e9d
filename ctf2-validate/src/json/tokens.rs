//! The tokens of JSON, and the usual mistakes in them.

use ctf2_diagnostics::Applicability::{Safe, Unsafe};
use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, Findings, Replacements, Span};

use super::edits::insert;
use super::syntax::{JSON_SYNTAX, comment};
use super::tree::{Kind, Token};

/// A fault after which the structure of a value is unknown.
pub(super) type Damage = Box<Finding>;

pub(super) struct Scanner<'t, 'f> {
    /// Up to the end of what is being parsed.
    pub(super) text: &'t str,
    pub(super) at: usize,
    pub(super) findings: &'f mut Findings,
    /// Single or missing quotes tend to recur, so they make one finding, with the edits for all.
    pub(super) wrong_quotes: Option<Box<(Finding, Replacements)>>,
}

impl Scanner<'_, '_> {
    pub(super) fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    /// Skips white space and comments, and gives the next byte.
    #[inline]
    pub(super) fn skip_space(&mut self) -> Option<u8> {
        loop {
            let rest = self.text.as_bytes().get(self.at..)?.iter();
            self.at += rest.take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r' | b'\n')).count();
            match self.peek()? {
                b'/' | b'#' if self.skip_comment() => {}
                byte => return Some(byte),
            }
        }
    }

    #[cold]
    fn skip_comment(&mut self) -> bool {
        let Some((end, finding)) = comment(self.text.as_bytes(), self.at) else { return false };
        self.findings.push(finding);
        self.at = end;
        true
    }

    /// The character at the cursor.
    pub(super) fn here(&self) -> Span {
        Span::new(self.at, self.text.ceil_char_boundary((self.at + 1).min(self.text.len())))
    }

    /// "expected …, found …" at the cursor.
    pub(super) fn unexpected(&self, expected: &str) -> Finding {
        let found = quoted(&self.text[self.here().range()]);
        Finding::new(&JSON_SYNTAX, format!("expected {expected}, found {found}")).at(self.here())
    }

    /// Reads the string whose opening quote is at the cursor.
    #[inline(always)]
    pub(super) fn string(&mut self) -> Result<Token, Damage> {
        let start = self.at;
        self.at += 1 + plain_length(&self.text.as_bytes()[start + 1..]);
        if self.peek() != Some(b'"') {
            return self.rest_of_string(start, b'"');
        }
        self.at += 1;
        Ok(Token { span: Span::new(start, self.at), is_quoted: true, has_escapes: false })
    }

    /// Reads a string that is a value. If only its closing quote is missing at the end of a line,
    /// that is reported and parsing goes on.
    #[inline]
    pub(super) fn string_value(&mut self) -> Result<(Kind, Token), Damage> {
        let start = self.at;
        match self.string() {
            Ok(token) => Ok((Kind::String, token)),
            Err(damage) => self.unclosed_value(start, damage),
        }
    }

    #[cold]
    fn unclosed_value(&mut self, start: usize, damage: Damage) -> Result<(Kind, Token), Damage> {
        let line = self.text[start..self.at].trim_ascii_end();
        let value = match (line.strip_suffix(','), self.text[self.at..].trim_ascii_start()) {
            _ if line.contains(['{', '}', '[', ']']) => return Err(damage),
            (Some(value), next) if next.starts_with('"') => value,
            (None, next) if next.starts_with(['}', ']']) => line,
            _ => return Err(damage),
        };
        self.at = start + value.len();
        let whole = Span::new(start, self.at);
        self.findings.push(damage.fix(Safe, requoted(value).map(|it| (whole, it))));
        Ok((Kind::Invalid, Token { span: Span::new(start, self.at), ..Token::default() }))
    }

    pub(super) fn single_quoted_string(&mut self) -> Result<Token, Damage> {
        self.at += 1;
        let token = self.rest_of_string(self.at - 1, b'\'')?;
        self.wrong_quotes(token.span, "JSON has no single quotes");
        Ok(token)
    }

    pub(super) fn wrong_quotes(&mut self, span: Span, message: &str) {
        let (_, edits) = &mut **self.wrong_quotes.get_or_insert_with(|| {
            let help = "put every key and string in double quotes";
            Box::new((Finding::new(&JSON_SYNTAX, message).at(span).help(help), Vec::new()))
        });
        edits.extend(requoted(&self.text[span.range()]).map(|it| (span, it)));
    }

    pub(super) fn report_wrong_quotes(&mut self) {
        if let Some((finding, edits)) = self.wrong_quotes.take().map(|it| *it) {
            self.findings.push(finding.fix(Safe, edits));
        }
    }

    /// Fails if the string that has just ended is followed directly by a quote or a letter.
    #[inline]
    pub(super) fn check_quotes(&self) -> Result<(), Damage> {
        let (before, rest) = self.text.as_bytes().split_at(self.at);
        if !before.ends_with(b"\"") {
            return Ok(());
        }
        let (message, help) = match rest {
            [b'"', b':' | b',' | b'}' | b']' | b'\r' | b'\n', ..] => {
                ("this quote is doubled", "remove one of the two")
            }
            [b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., ..] => (
                "this quote ends a string, but text follows it directly",
                r#"a quote is missing before it, or it is one too many; in a string, write `\"`"#,
            ),
            _ => return Ok(()),
        };
        let quote = Span::new(self.at - 1, self.at);
        Err(Finding::new(&JSON_SYNTAX, message).at(quote).help(help).into())
    }

    /// Reports and skips a quote that closes the `word` before the cursor, which none opens.
    pub(super) fn skip_lone_quote(&mut self, word: Span) -> bool {
        let is_lone = self.peek() == Some(b'"');
        if is_lone {
            self.at += 1;
            let finding = Finding::new(&JSON_SYNTAX, "this string has no opening quote");
            let span = Span { end: word.end + 1, ..word };
            let edit = requoted(&self.text[span.range()]).map(|it| (span, it));
            self.findings.push(finding.at(span).fix(Safe, edit));
        }
        is_lone
    }

    #[cold]
    fn rest_of_string(&mut self, start: usize, quote: u8) -> Result<Token, Damage> {
        let mut has_escapes = false;
        loop {
            match self.peek() {
                Some(byte) if byte == quote => break,
                None => {
                    let finding =
                        Finding::new(&JSON_SYNTAX, "the text is cut short inside a string");
                    let help = "the file was not written to its end, or a closing quote is missing";
                    return Err(finding.at(Span::new(start, self.at)).help(help).into());
                }
                Some(b'\n' | b'\r') => {
                    let finding = Finding::new(&JSON_SYNTAX, "this string has no closing quote");
                    let help = "close it on its line; a line break in a string is written `\\n`";
                    return Err(finding.at(Span::new(start, self.at)).help(help).into());
                }
                Some(b'\\') => {
                    has_escapes = true;
                    self.escape();
                }
                Some(byte @ ..b' ') => {
                    let finding = Finding::new(&JSON_SYNTAX, "a string holds a control character");
                    let escape = format!("\\u{byte:04x}");
                    let finding = finding.at(self.here()).help(format!("write `{escape}`"));
                    self.findings.push(finding.fix(Safe, [(self.here(), escape)]));
                    self.at += 1;
                }
                Some(_) => self.at += 1,
            }
        }
        self.at += 1;
        Ok(Token { span: Span::new(start, self.at), is_quoted: true, has_escapes })
    }

    fn escape(&mut self) {
        let (start, rest) = (self.at, &self.text.as_bytes()[self.at..]);
        let unit = |at: usize| match rest.get(at..at + 6)? {
            [b'\\', b'u', digits @ ..] => digits
                .iter()
                .try_fold(0, |unit, &digit| Some(unit * 16 + char::from(digit).to_digit(16)?)),
            _ => None,
        };
        let (length, fault) = match (rest.get(1), unit(0), unit(6)) {
            (Some(b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't'), ..) => (2, None),
            (_, Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (12, None),
            (_, Some(0xd800..0xe000), _) => (6, Some("this escape is half of a surrogate pair")),
            (_, Some(_), _) => (6, None),
            (Some(b'u'), ..) => (2, Some("`\\u` takes four hexadecimal digits")),
            (Some(b' '..0x7f), ..) => (2, Some("JSON has no such escape")),
            _ => (1, Some("JSON has no such escape")),
        };
        self.at += length;
        if let Some(message) = fault {
            let finding = Finding::new(&JSON_SYNTAX, message).at(Span::new(start, self.at));
            let finding = finding.help("write the character itself, and a backslash as `\\\\`");
            self.findings.push(finding.fix(Unsafe, (length < 6).then(|| insert(start, "\\"))));
        }
    }

    /// Reads up to the next space or punctuation. The span is empty if that is at the cursor.
    pub(super) fn word(&mut self) -> Span {
        let (start, rest) = (self.at, &self.text.as_bytes()[self.at..]);
        let ends = |byte: &u8| {
            matches!(byte, 0..=b' ' | b',' | b';' | b':' | b'"' | b'/' | b'[' | b']' | b'{' | b'}')
        };
        self.at += rest.iter().position(ends).unwrap_or(rest.len());
        Span::new(start, self.at)
    }

    /// The kind of a value that is neither a string nor a container.
    pub(super) fn classify(&mut self, span: Span, is_enclosed: bool) -> Kind {
        let word = &self.text[span.range()];
        let kind = match word {
            "null" => Kind::Null,
            "true" | "false" => Kind::Boolean,
            _ => number_kind(word.as_bytes()),
        };
        // At the very end, it is reported that the array or object around it is cut short.
        let is_cut_short = is_enclosed && self.peek().is_none();
        if kind == Kind::Invalid && !self.skip_lone_quote(span) && !is_cut_short {
            let finding =
                Finding::new(&JSON_SYNTAX, format!("{} is not a JSON value", quoted(word)));
            self.findings.push(respell(finding.at(span), span, word));
        }
        kind
    }
}

fn number_kind(word: &[u8]) -> Kind {
    fn after_digits(bytes: &[u8]) -> Option<&[u8]> {
        let count = bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (count > 0).then(|| &bytes[count..])
    }
    fn after_fraction(rest: &[u8]) -> Option<&[u8]> {
        rest.strip_prefix(b".").map_or(Some(rest), after_digits)
    }
    fn after_exponent(rest: &[u8]) -> Option<&[u8]> {
        match rest {
            [b'e' | b'E', b'+' | b'-', digits @ ..] | [b'e' | b'E', digits @ ..] => {
                after_digits(digits)
            }
            _ => Some(rest),
        }
    }
    let magnitude = word.strip_prefix(b"-").unwrap_or(word);
    match magnitude.strip_prefix(b"0").or_else(|| after_digits(magnitude)) {
        Some([]) => Kind::Integer,
        rest if rest.and_then(after_fraction).and_then(after_exponent) == Some(&[]) => Kind::Float,
        _ => Kind::Invalid,
    }
}

/// Says, and offers, what to write for the `word` at `span`.
fn respell(finding: Finding, span: Span, word: &str) -> Finding {
    let lower = word.to_ascii_lowercase().replace('_', "");
    let hexadecimal = lower.strip_prefix("0x").and_then(|it| i128::from_str_radix(it, 16).ok());
    let (help, new, is_sure) = match (hexadecimal.or(lower.parse().ok()), lower.as_str()) {
        (Some(number), _) => {
            let may_be_octal =
                hexadecimal.is_none() && lower.trim_start_matches(['-', '+']).starts_with('0');
            (
                format!("write `{number}`: JSON numbers are plain decimal"),
                Some(number.to_string()),
                !may_be_octal,
            )
        }
        (_, "true" | "false" | "null") => (format!("write `{lower}`"), Some(lower), true),
        (_, "none" | "nil") => ("write `null`".to_owned(), Some("null".to_owned()), true),
        _ => {
            let is_quoted = word.starts_with(QUOTES) && word.ends_with(QUOTES);
            let is_string = is_quoted || word.starts_with(char::is_alphabetic);
            (
                "a string goes in straight double quotes".to_owned(),
                requoted(word).filter(|_| is_string),
                is_quoted,
            )
        }
    };
    finding.help(help).fix(if is_sure { Safe } else { Unsafe }, new.map(|it| (span, it)))
}

/// What people and word processors put around a string.
const QUOTES: [char; 7] = ['"', '\'', '“', '”', '„', '‘', '’'];

/// `written` as a JSON string, whatever quotes it has or lacks.
fn requoted(written: &str) -> Option<String> {
    let inside = written.strip_prefix(QUOTES).unwrap_or(written);
    let inside = inside.strip_suffix(QUOTES).unwrap_or(inside);
    let escaped = inside.replace("\\'", "'").replace("\\\"", "\"").replace('"', "\\\"");
    Some(format!("\"{escaped}\"")).filter(|it| serde_json::from_str::<String>(it).is_ok())
}

/// How many bytes come before the first quote, backslash or control character. It looks at eight at
/// a time.
#[inline]
fn plain_length(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 0xff;
    // The top bit of the first byte below `bound` is the lowest that this sets.
    let below =
        |word: u64, bound: u8| word.wrapping_sub(ONES * u64::from(bound)) & !word & (ONES << 7);
    let equal = |word: u64, byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
    let (words, rest) = bytes.as_chunks();
    for (index, word) in words.iter().copied().map(u64::from_le_bytes).enumerate() {
        let stops = equal(word, b'"') | equal(word, b'\\') | below(word, b' ');
        if stops != 0 {
            return 8 * index + stops.trailing_zeros() as usize / 8;
        }
    }
    8 * words.len() + rest.iter().take_while(|byte| !matches!(byte, b'"' | b'\\' | ..b' ')).count()
}
