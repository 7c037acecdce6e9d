//! Values: numbers, quoted text and dotted paths.

use std::borrow::Cow;

use ctf2_diagnostics::Applicability::Safe;
use ctf2_diagnostics::Span;
use ctf2_model::Uuid;

use super::recovery::syntax_error;
use super::{Parsed, Parser};
use crate::syntax::edits::Mend;
use crate::syntax::lexer::{Kind, Lexer};
use crate::syntax::literal;
use crate::syntax::tree::{Name, Value, ValueKind};

impl<'a> Parser<'a, '_> {
    pub(super) fn value(&mut self) -> Parsed<Value<'a>> {
        let start = self.token.span;
        if self.next.kind == Kind::Minus {
            self.refuse_bare_uuid()?;
        }
        let (mut parentheses, mut sign) = (0_usize, None);
        loop {
            match self.token.kind {
                Kind::OpenParen => parentheses += 1,
                Kind::Plus => sign = sign.or(Some(1)),
                Kind::Minus => sign = Some(-sign.unwrap_or(1)),
                _ => break,
            }
            self.bump();
        }
        let kind = match self.token.kind {
            Kind::Number => {
                let number = literal::number(self.word(), self.bump(), self.reporter);
                number.map_or(ValueKind::Broken, |it| ValueKind::Number(it * sign.unwrap_or(1)))
            }
            _ if sign.is_some() => return Err(self.unexpected("a number")),
            Kind::Quoted if self.word().ends_with('\'') => ValueKind::Character(self.quoted().text),
            Kind::Quoted => ValueKind::String(self.quoted().text),
            Kind::Word => ValueKind::Path(self.path()?.text),
            _ => return Err(self.unexpected("a value")),
        };
        for _ in 0..parentheses {
            self.expect(Kind::CloseParen, "`)`")?;
        }
        Ok(Value { kind, span: self.since(start) })
    }

    fn refuse_bare_uuid(&mut self) -> Parsed<()> {
        const LENGTH: u32 = 36;
        let span = Span { end: self.token.span.start.saturating_add(LENGTH), ..self.token.span };
        if self.text.get(span.range()).and_then(Uuid::parse).is_some() {
            return Err(self.fail(syntax_error("a UUID goes in double quotes", span).quote(Safe)));
        }
        Ok(())
    }

    /// Takes the current token, which is quoted.
    pub(super) fn quoted(&mut self) -> Name<'a> {
        let (token, span) = (self.word(), self.bump());
        Name { text: literal::unquote(token, span, self.reporter), span }
    }

    /// Takes the current token, which is a word.
    pub(super) fn name(&mut self) -> Name<'a> {
        Name { text: Cow::Borrowed(self.word()), span: self.bump() }
    }

    /// Takes the current word, and those that dots join to it.
    pub(super) fn path(&mut self) -> Parsed<Name<'a>> {
        let first = self.name();
        if self.at(Kind::Dot) { self.dotted(first) } else { Ok(first) }
    }

    fn dotted(&mut self, first: Name<'a>) -> Parsed<Name<'a>> {
        let mut standard_length = first.text.len();
        while self.eat(Kind::Dot) {
            standard_length += 1 + self.expect(Kind::Word, "a name after `.`")?.range().len();
        }
        let span = self.since(first.span);
        if span.range().len() == standard_length {
            return Ok(Name { text: Cow::Borrowed(self.text_at(span)), span });
        }
        let words = Lexer::within(self.text, span).tokens().step_by(2).map(|(_, word)| word);
        Ok(Name { text: Cow::Owned(words.collect::<Vec<_>>().join(".")), span })
    }
}
