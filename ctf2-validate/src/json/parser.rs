//! The structure of JSON. The parser keeps its own stack, so nesting cannot overflow the real one.

use ctf2_diagnostics::Applicability::{Safe, Unsafe};
use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, Findings, Span};
use ctf2_model::limits::MAX_JSON_DEPTH;
use foldhash::HashMap;

use super::class_cache::ClassCache;
use super::edits::insert;
use super::syntax::{DUPLICATE_KEY, JSON_SYNTAX, trailing_comma};
use super::tokens::{Damage, Scanner};
use super::tree::{Item, Kind, Token, Tree};
use super::{indentation, lost_marks};
use crate::limit::limit_exceeded;

impl<'t> Tree<'t> {
    /// Parses all of `text` as an array of fragments. A fault that hides the structure of one of
    /// them makes it [damaged](Node::is_damaged), and parsing goes on at the next.
    pub(crate) fn document(text: &'t str, findings: &mut Findings) -> Self {
        let mut tree = Self::new(text);
        let mut parser = Parser::new(&mut tree, Span::new(0, text.len()), findings);
        parser.parse(1);
        if parser.scanner.skip_space().is_some() {
            let finding = parser.scanner.unexpected("the end of the file");
            findings.push(finding);
        }
        tree
    }

    /// Parses the first value `within` a span, and gives the offset at which to go on.
    pub(crate) fn parse(
        &mut self,
        within: Span,
        cache: Option<&ClassCache>,
        findings: &mut Findings,
    ) -> usize {
        self.items.clear();
        self.parents.take();
        let mut parser = Parser { cache, ..Parser::new(self, within, findings) };
        parser.parse(0);
        parser.scanner.at
    }
}

struct Parser<'t, 'a> {
    scanner: Scanner<'t, 'a>,
    items: &'a mut Vec<Item>,
    open: Vec<Open>,
    cache: Option<&'a ClassCache>,
}

/// An array or an object that is not closed yet.
struct Open {
    item: usize,
    is_object: bool,
    /// One bit for each key so far, by a crude hash: most objects need no search for duplicates.
    key_bits: u64,
    may_repeat_key: bool,
}

impl Open {
    fn note_key(&mut self, key: Token, bytes: &[u8]) {
        let (start, length) = (key.span.start as usize, key.span.range().len());
        let bit = 1 << ((length * 5 + usize::from(bytes[start + length / 2])) % 64);
        self.may_repeat_key |= self.key_bits & bit != 0 || key.has_escapes || !key.is_quoted;
        self.key_bits |= bit;
    }
}

impl<'t, 'a> Parser<'t, 'a> {
    fn new(tree: &'a mut Tree<'t>, within: Span, findings: &'a mut Findings) -> Self {
        let (text, at) = (&tree.text[..within.end as usize], within.start as usize);
        let scanner = Scanner { text, at, findings, wrong_quotes: None };
        Self { scanner, items: &mut tree.items, open: Vec::with_capacity(16), cache: None }
    }

    /// Parses one value, in which fragments lie `fragment_depth` deep.
    fn parse(&mut self, fragment_depth: usize) {
        let text = self.scanner.text.as_bytes();
        while let Err(damage) = self.values() {
            let fragment = self.open.get(fragment_depth).map(|open| open.item);
            let hint = fragment.and_then(|fragment| {
                indentation::misaligned_container(text, &self.items[fragment..])
            });
            let mut finding = match hint {
                Some(span) => damage.related(
                    Span { end: span.start + 1, ..span },
                    "by the indentation, this is where it goes wrong",
                ),
                None => *damage,
            };
            let start = fragment.map(|fragment| self.items[fragment].value.span.start as usize);
            let next =
                start.and_then(|start| indentation::next_fragment(text, start, self.scanner.at));
            if let Some(first) = self.items.first() {
                let start = start.unwrap_or(first.value.span.start as usize);
                let (extent, fault) =
                    (Span::new(start, next.unwrap_or(text.len())), self.scanner.at);
                finding = finding
                    .fix_with(Unsafe, move |text, _| lost_marks::mend(text, extent, fault, hint));
            }
            self.scanner.findings.push(finding);
            let kept = if next.is_some() { fragment_depth } else { 0 };
            while self.open.len() > kept {
                // With a bracket missing, the keys of several objects may be mixed in this one,
                // so a key that occurs twice is not reported.
                self.open.last_mut().into_iter().for_each(|open| open.may_repeat_key = false);
                let item = self.close();
                self.items[item].is_damaged = true;
            }
            self.scanner.at = next.unwrap_or(self.scanner.text.len());
            if self.open.is_empty() {
                break;
            }
        }
        self.scanner.report_wrong_quotes();
    }

    /// Parses from the value at the cursor until nothing is open.
    fn values(&mut self) -> Result<(), Damage> {
        let mut key = Some(Token::default());
        while let Some(found) = key {
            self.value(found)?;
            key = self.advance()?;
        }
        Ok(())
    }

    fn value(&mut self, key: Token) -> Result<(), Damage> {
        let first = self.scanner.skip_space().ok_or_else(|| self.cut_short())?;
        let mut cache_index = None;
        let (kind, value) = match first {
            b'"' => self.scanner.string_value()?,
            b'\'' => (Kind::String, self.scanner.single_quoted_string()?),
            b'{' if let Some((index, value)) = self.skip_cached(key) => {
                cache_index = Some(index);
                (Kind::Object, value)
            }
            b'{' => (Kind::Object, self.open(true)?),
            b'[' => (Kind::Array, self.open(false)?),
            b',' | b'}' if !self.open.is_empty() => {
                let finding = self.scanner.unexpected("a value");
                self.scanner.findings.push(finding);
                let span = Span::new(self.scanner.at, self.scanner.at);
                (Kind::Invalid, Token { span, ..Token::default() })
            }
            _ => {
                let span = self.scanner.word();
                if span.start == span.end {
                    return Err(self.scanner.unexpected("a value").into());
                }
                let kind = self.scanner.classify(span, !self.open.is_empty());
                (kind, Token { span, ..Token::default() })
            }
        };
        let next = self.items.len() as u32 + 1;
        self.items.push(Item {
            kind,
            value,
            key,
            next,
            cache_index,
            is_duplicate: false,
            is_damaged: false,
        });
        Ok(())
    }

    /// Steps over a field class, a member or a payload that is in the cache.
    fn skip_cached(&mut self, key: Token) -> Option<(u16, Token)> {
        let cache = self.cache.filter(|_| self.open.len() <= MAX_JSON_DEPTH / 2)?;
        let (text, start) = (self.scanner.text, self.scanner.at);
        let names_class =
            |key: Token| key.is("field-class", text) || key.is("element-field-class", text);
        let container = self.open.last()?;
        let (parent, rest) = (self.items[container.item].key, &text.as_bytes()[start..]);
        let (index, length) = match container.is_object {
            false if parent.is("member-classes", text) => cache.members.find_at_start(rest)?,
            // Under any other parent, as in `extensions`, the key is the user's own.
            true if names_class(key) && (parent.span == Span::default() || names_class(parent)) => {
                cache.classes.find_at_start(rest)?
            }
            true if self.open.len() == 1 && key.is("payload-field-class", text) => {
                cache.payloads.find_at_start(rest)?
            }
            _ => return None,
        };
        self.scanner.at += length;
        Some((index, Token { span: Span::new(start, self.scanner.at), ..Token::default() }))
    }

    fn open(&mut self, is_object: bool) -> Result<Token, Damage> {
        let span = Span::new(self.scanner.at, self.scanner.at + 1);
        if self.open.len() == MAX_JSON_DEPTH {
            let what = "arrays and objects nest too deeply";
            return Err(limit_exceeded(what, "MAX_JSON_DEPTH", MAX_JSON_DEPTH).at(span).into());
        }
        self.open.push(Open {
            item: self.items.len(),
            is_object,
            key_bits: 0,
            may_repeat_key: false,
        });
        self.scanner.at += 1;
        Ok(Token { span, ..Token::default() })
    }

    /// Moves past commas, closing brackets and a key, to the next value if there is one.
    fn advance(&mut self) -> Result<Option<Token>, Damage> {
        while let Some(open) = self.open.last() {
            if let Some(key) = self.advance_in(open.item)? {
                return Ok(Some(key));
            }
            self.close();
        }
        Ok(None)
    }

    /// Moves to the next value of `container`, or past its closing bracket, and reports any fault
    /// of punctuation on the way.
    fn advance_in(&mut self, container: usize) -> Result<Option<Token>, Damage> {
        let is_first = self.items.len() == container + 1;
        let previous_end = self.scanner.at;
        let comma = self.comma(is_first);
        if comma.is_none() {
            self.scanner.check_quotes()?;
        }
        let wants_item = comma.is_some() || is_first;
        let next = self.scanner.peek().ok_or_else(|| self.cut_short())?;
        let key = match (self.items[container].kind, next) {
            (Kind::Object, b'}') | (Kind::Array, b']') => {
                if let Some(at) = comma.filter(|&at| self.scanner.text.as_bytes()[at] == b',') {
                    self.scanner.findings.push(trailing_comma(at));
                }
                self.scanner.at += 1;
                return Ok(None);
            }
            (Kind::Object, b']' | b'{' | b'[') | (Kind::Array, b'}' | b':') => {
                return Err(self.unclosed(container, wants_item));
            }
            (Kind::Object, _) => self.key(container, wants_item)?,
            _ => Token::default(),
        };
        if !wants_item {
            self.missing_comma(previous_end);
        }
        Ok(Some(key))
    }

    /// Skips space and a comma, and gives the offset of the comma.
    fn comma(&mut self, is_first: bool) -> Option<usize> {
        let mut comma = None;
        while let Some(mark @ (b',' | b';')) = self.scanner.skip_space() {
            if mark == b';' {
                let finding = self.scanner.unexpected("`,` or a closing bracket");
                let rest = self.scanner.text[self.scanner.at + 1..].trim_ascii_start();
                let is_needless = comma.is_some() || rest.starts_with(['}', ']']);
                let finding =
                    finding.fix(Safe, [(self.scanner.here(), if is_needless { "" } else { "," })]);
                self.scanner.findings.push(finding.help("JSON has only commas, between items"));
                comma = comma.or(Some(self.scanner.at));
            } else if is_first || comma.is_some() {
                let finding = Finding::new(&JSON_SYNTAX, "this comma follows no value");
                let here = self.scanner.here();
                self.scanner
                    .findings
                    .push(finding.at(here).help("remove it").fix(Safe, [(here, "")]));
            } else {
                comma = Some(self.scanner.at);
            }
            self.scanner.at += 1;
        }
        comma
    }

    fn missing_comma(&mut self, previous_end: usize) {
        let last = self.scanner.text.floor_char_boundary(previous_end - 1);
        let finding = Finding::new(&JSON_SYNTAX, "a comma is missing after this value");
        let finding = finding.at(Span::new(last, previous_end)).label("expected `,` after this");
        // The space in `[1 000]` may as well be one too many.
        let splits_number = self.scanner.text.as_bytes()[last].is_ascii_digit()
            && self.scanner.peek().is_some_and(|it| it.is_ascii_digit())
            && self.open.last().is_some_and(|it| !it.is_object);
        let applicability = if splits_number { Unsafe } else { Safe };
        self.scanner.findings.push(finding.fix(applicability, [insert(previous_end, ",")]));
    }

    /// Reads a key and its colon.
    fn key(&mut self, object: usize, is_expected: bool) -> Result<Token, Damage> {
        let start = self.scanner.at;
        let key = match self.scanner.peek() {
            Some(b'"') => self.scanner.string()?,
            Some(b'\'') => self.scanner.single_quoted_string()?,
            _ => Token { span: self.scanner.word(), ..Token::default() },
        };
        let is_half_quoted = !key.is_quoted && self.scanner.skip_lone_quote(key.span);
        let next = self.scanner.skip_space();
        if next != Some(b':') && key.is_quoted {
            self.scanner.check_quotes()?;
        }
        match next {
            Some(b':') if key.span.end > key.span.start => self.scanner.at += 1,
            Some(b'=') if key.is_quoted => {
                let finding = self.scanner.unexpected("`:` after the key");
                let start = self.scanner.text[..self.scanner.at].trim_end_matches(' ').len();
                self.scanner.at += 1;
                self.scanner
                    .findings
                    .push(finding.fix(Safe, [(Span::new(start, self.scanner.at), ":")]));
            }
            None => return Err(self.cut_short()),
            Some(next) if key.is_quoted && is_expected && !b",}]".contains(&next) => {
                let finding = self.scanner.unexpected("`:` after the key");
                let (end, mark) = (key.span.end as usize, self.scanner.here());
                // Another mark may stand for the colon, as in `"id"; 1`.
                let is_value = next.is_ascii_alphanumeric() || b"\"'{[-".contains(&next);
                self.scanner.findings.push(match is_value {
                    true => finding.fix(Safe, [insert(end, ":")]),
                    false => finding.fix(Unsafe, [(mark, ":")]),
                });
            }
            _ if key.is_quoted && is_expected => {
                return Err(self.scanner.unexpected("`:` and a value").into());
            }
            _ => {
                self.scanner.at = start;
                return Err(self.unclosed(object, is_expected));
            }
        }
        if !key.is_quoted && !is_half_quoted {
            self.scanner.wrong_quotes(key.span, "this key has no quotes");
        }
        if let Some(open) = self.open.last_mut() {
            open.note_key(key, self.scanner.text.as_bytes());
        }
        Ok(key)
    }

    /// Closes the innermost array or object at the cursor, and gives its item.
    fn close(&mut self) -> usize {
        let Some(Open { item, may_repeat_key, .. }) = self.open.pop() else { return 0 };
        self.items[item].next = self.items.len() as u32;
        self.items[item].value.span.end = self.scanner.at as u32;
        if may_repeat_key {
            self.find_repeated_keys(item);
        }
        item
    }

    #[inline(never)]
    fn find_repeated_keys(&mut self, object: usize) {
        let mut seen = HashMap::default();
        let mut index = object + 1;
        while let Some(item) = self.items.get_mut(index) {
            let key = item.key.text(self.scanner.text);
            let first = *seen.entry(key.clone()).or_insert(item.key.span);
            if first != item.key.span {
                item.is_duplicate = true;
                let message = format!("the key {} occurs twice in this object", quoted(&key));
                let finding = Finding::new(&DUPLICATE_KEY, message).at(item.key.span);
                let finding = finding.label("again here").related(first, "first here");
                self.scanner.findings.push(finding.help("remove or rename one of them"));
            }
            index = item.next as usize;
        }
    }

    fn unclosed(&self, container: usize, wants_item: bool) -> Damage {
        let Item { kind, value, .. } = self.items[container];
        let expected = match (kind, wants_item) {
            (Kind::Object, true) => "a key in double quotes",
            (Kind::Object, false) => "`,` or `}`",
            (_, true) => "a value",
            (_, false) => "`,` or `]`",
        };
        self.scanner.unexpected(expected).related(value.span, "this is still open").into()
    }

    fn cut_short(&self) -> Damage {
        let end = self.scanner.text.trim_ascii_end().len();
        let last = Span::new(self.scanner.text.floor_char_boundary(end.saturating_sub(1)), end);
        let Some(open) = self.open.last() else {
            return Finding::new(&JSON_SYNTAX, "the text ends before a value").at(last).into();
        };
        let Item { kind, value, .. } = self.items[open.item];
        Finding::new(&JSON_SYNTAX, format!("the text is cut short inside {}", kind.described()))
            .at(last)
            .label("it ends here")
            .related(value.span, "this is never closed")
            .help("a closing bracket is missing, or the file was not written to its end")
            .into()
    }
}
