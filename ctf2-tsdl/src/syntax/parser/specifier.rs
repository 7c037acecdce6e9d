//! Type specifiers: names, basic types, structures, variants and enumerations.

use std::ops::Bound;

use ctf2_diagnostics::Span;
use ctf2_diagnostics::wording::{list, nearest, quoted};
use ctf2_model::limits::MAX_FIELD_CLASS_DEPTH;

use super::recovery::{UNESCAPED_QUOTE, syntax_error};
use super::statement::{Content, TYPICAL_BODY};
use super::{Failed, Parsed, Parser};
use crate::syntax::lexer::Kind;
use crate::syntax::tree::{
    Body, Compound, Enumeration, Enumerator, Name, Specifier, SpecifierKind, is_grammar_keyword,
    opens_type,
};

/// What the last word belongs to, in a run of words such as `unsigned long x`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LastWord {
    Type,
    /// The container type of an enumeration, so a `{` may follow it.
    Container,
    Declarator,
}

/// One more than the limit on field classes, since the enclosing block counts as a body too.
const MAX_BODY_DEPTH: usize = MAX_FIELD_CLASS_DEPTH + 1;

impl<'a> Parser<'a, '_> {
    pub(super) fn specifier(&mut self, last_word: LastWord) -> Parsed<Specifier<'a>> {
        let head = self.token.span;
        match self.skip_repeat() {
            Some(first) => {
                Ok(Specifier { kind: SpecifierKind::SameAs(first), head, span: self.since(head) })
            }
            None => self.new_specifier(last_word),
        }
    }

    fn new_specifier(&mut self, last_word: LastWord) -> Parsed<Specifier<'a>> {
        if self.depth > MAX_BODY_DEPTH {
            self.reporter.too_deep(self.token.span);
            return Err(Failed);
        }
        if !self.at(Kind::Word) {
            return Err(self.unexpected("a type"));
        }
        if self.at_word("const") && opens_type(self.text_at(self.next.span)) {
            self.bump();
        }
        let word = self.word();
        let start = self.bump();
        let mut head = start;
        let kind = match word {
            "integer" if self.at(Kind::OpenBrace) => self.integer(start),
            "floating_point" if self.eat(Kind::OpenBrace) => {
                SpecifierKind::FloatingPoint(self.body(Content::Attributes))
            }
            "string" if self.eat(Kind::OpenBrace) => {
                SpecifierKind::String(self.body(Content::Attributes))
            }
            "string" => SpecifierKind::String(Vec::new()),
            "struct" => self.structure(&mut head)?,
            "variant" => self.variant(&mut head)?,
            "enum" => self.enumeration(&mut head)?,
            _ => SpecifierKind::Named(self.type_name(&mut head, last_word)?),
        };
        Ok(Specifier { kind, head, span: self.since(start) })
    }

    /// The name of a type, whose first word is `head`.
    fn type_name(&mut self, head: &mut Span, last_word: LastWord) -> Parsed<Name<'a>> {
        let first = *head;
        while self.at(Kind::Word) && self.continues_type_name(first, last_word) {
            self.bump();
        }
        *head = self.since(first);
        let name = match *head == first {
            true => Name { text: self.text_at(first).into(), span: first },
            false => self.phrase(*head),
        };
        let resembles = |keyword| nearest(&name.text, [keyword]).is_some();
        let has_body = match self.token.kind {
            Kind::OpenBrace => last_word != LastWord::Container,
            Kind::Less => resembles("variant"),
            Kind::Colon => self.after_next() == Kind::OpenBrace && resembles("enum"),
            _ => false,
        };
        if has_body {
            let keywords = ["integer", "floating_point", "string", "struct", "variant", "enum"];
            let finding =
                syntax_error(format!("unknown kind of type {}", quoted(&name.text)), *head)
                    .help(format!("the types with a body are {}", list(keywords, "and")));
            return Err(self.fail(finding.suggest(&name.text, keywords)));
        }
        Ok(name)
    }

    fn continues_type_name(&self, first: Span, last_word: LastWord) -> bool {
        let next = self.next;
        let is_declarator = match next.kind {
            Kind::Star | Kind::OpenParen => false,
            Kind::Word => self.next_starts_statement(first, next.span),
            _ => true,
        };
        match last_word {
            _ if self.at_word("typedef") => false,
            LastWord::Declarator => !is_declarator,
            _ => !self.starts_line() || self.is_in_declared_phrase(first.to(self.token.span)),
        }
    }

    /// Whether the word at `next` starts a new statement, which means that a `;` is missing.
    fn next_starts_statement(&self, first: Span, next: Span) -> bool {
        let after = self.after_next();
        let ends_declaration = matches!(after, Kind::Semicolon | Kind::Comma | Kind::OpenBracket);
        let is_on_new_line =
            self.text[self.token.span.end as usize..next.start as usize].contains('\n');
        let word = self.text_at(next);
        !ends_declaration
            && (is_grammar_keyword(word)
                && !matches!(word, "const" | "typedef")
                && after != Kind::Colon
                || is_on_new_line && !self.is_in_declared_phrase(first.to(next)))
    }

    /// Whether the words in `span` open the name of a type that has been declared.
    fn is_in_declared_phrase(&self, span: Span) -> bool {
        const LONGEST: usize = 256;
        span.range().len() <= LONGEST && {
            let words = self.phrase(span).text;
            let mut later = self
                .multiword_type_names
                .range::<str, _>((Bound::Included(&*words), Bound::Unbounded));
            later.next().is_some_and(|phrase| phrase.starts_with(&*words))
        }
    }

    /// Whether the current word is a grammar keyword that cannot be part of a type name.
    pub(super) fn at_keyword_in_use(&self) -> bool {
        is_grammar_keyword(self.word()) && !self.at_word("const")
    }

    /// Takes the name after `struct`, `variant` or `enum`, if any, and extends `head` over it.
    fn tag_name(&mut self, head: &mut Span) -> Option<Name<'a>> {
        self.eat(Kind::Word).then(|| {
            *head = self.since(*head);
            self.phrase(*head)
        })
    }

    fn structure(&mut self, head: &mut Span) -> Parsed<SpecifierKind<'a>> {
        let name = self.tag_name(head);
        let body = self.fields(name.is_some())?;
        let mut argument = None;
        if self.next.kind == Kind::OpenParen && self.at_align() {
            self.bump();
            argument = Some(Box::new(self.value()?));
        }
        Ok(compound(Compound { name, body, argument }, SpecifierKind::Struct))
    }

    /// Whether the current word is `align`, or a misspelling of it, which is reported.
    fn at_align(&mut self) -> bool {
        let word = self.word();
        let is_misspelt = word != "align" && nearest(word, ["align"]).is_some();
        if is_misspelt {
            let finding =
                syntax_error(format!("unknown keyword {}", quoted(word)), self.token.span);
            self.report(finding.suggest(word, ["align"]));
        }
        is_misspelt || word == "align"
    }

    fn variant(&mut self, head: &mut Span) -> Parsed<SpecifierKind<'a>> {
        let name = self.tag_name(head);
        let mut argument = None;
        if self.eat(Kind::Less) {
            let kind = self.token.kind;
            if !matches!(kind, Kind::Word | Kind::Quoted | Kind::Number | Kind::OpenParen) {
                return Err(self.unexpected("the name of the tag field"));
            }
            argument = Some(Box::new(self.value()?));
            self.expect(Kind::Greater, "`>`")?;
        }
        let body = self.fields(name.is_some())?;
        Ok(compound(Compound { name, body, argument }, SpecifierKind::Variant))
    }

    /// The body of a structure or a variant. It may be absent if the type has a name.
    fn fields(&mut self, is_optional: bool) -> Parsed<Option<Body<'a>>> {
        if self.eat(Kind::OpenBrace) {
            Ok(Some(self.body(Content::Fields)))
        } else if is_optional {
            Ok(None)
        } else {
            Err(self.unexpected("a name or `{`"))
        }
    }

    fn enumeration(&mut self, head: &mut Span) -> Parsed<SpecifierKind<'a>> {
        let name = self.tag_name(head);
        let mut container = None;
        if self.eat(Kind::Colon) {
            self.depth += 1;
            let specifier = self.specifier(LastWord::Container);
            self.depth -= 1;
            container = Some(Box::new(specifier?));
        } else if let (Some(name), false) = (&name, self.at(Kind::OpenBrace)) {
            return Ok(SpecifierKind::Named(name.clone()));
        }
        let open = self.expect(Kind::OpenBrace, "`{`")?;
        let enumerators = Vec::with_capacity(TYPICAL_BODY);
        let mut enumeration = Enumeration { name, container, enumerators, is_complete: true };
        self.depth += 1;
        self.enumerators(open, &mut enumeration);
        self.useless_declarations += usize::from(enumeration.enumerators.is_empty());
        self.depth -= 1;
        Ok(SpecifierKind::Enum(Box::new(enumeration)))
    }

    fn enumerators(&mut self, open: Span, enumeration: &mut Enumeration<'a>) {
        while !self.eat(Kind::CloseBrace) {
            let start = self.token.span;
            if self.at(Kind::End) || self.at_block() {
                enumeration.is_complete = false;
                return self.unclosed(open);
            }
            match self.enumerator() {
                Ok(enumerator) => enumeration.enumerators.push(enumerator),
                Err(_) => {
                    enumeration.is_complete = false;
                    self.skip_statement(start, Kind::Comma);
                }
            }
        }
    }

    fn enumerator(&mut self) -> Parsed<Enumerator<'a>> {
        let label = match self.token.kind {
            Kind::Word => self.name(),
            Kind::Quoted => self.quoted(),
            _ => return Err(self.unexpected("a label or `}`")),
        };
        let lower = if self.eat(Kind::Equals) { Some(self.value()?) } else { None };
        let has_upper = lower.is_some() && self.eat(Kind::Ellipsis);
        let upper = if has_upper { Some(self.value()?) } else { None };
        if !self.eat(Kind::Comma) && !self.at(Kind::CloseBrace) {
            self.absent_comma()?;
        }
        Ok(Enumerator { label, lower, upper })
    }

    fn absent_comma(&mut self) -> Parsed<()> {
        const EXPECTED: &str = "`,` or `}`";
        let touches = self.previous.span.end == self.token.span.start;
        match self.token.kind {
            Kind::Semicolon => {
                self.unexpected_with_help(EXPECTED, "labels are separated by commas");
                self.is_quiet = true;
                self.bump();
            }
            _ if touches && self.previous.kind == Kind::Quoted => {
                return Err(self.unexpected_with_help(EXPECTED, UNESCAPED_QUOTE));
            }
            Kind::Word | Kind::Quoted if self.starts_line() => self.missing(","),
            Kind::Dot | Kind::Minus => {
                return Err(self.unexpected_with_help(EXPECTED, "a range is written `1 ... 5`"));
            }
            _ => return Err(self.unexpected(EXPECTED)),
        }
        Ok(())
    }
}

/// Builds the specifier. A bare `struct name` or `variant name` just refers to a named type.
fn compound<'a>(
    it: Compound<'a>,
    kind: fn(Box<Compound<'a>>) -> SpecifierKind<'a>,
) -> SpecifierKind<'a> {
    match it {
        Compound { name: Some(name), body: None, argument: None } => SpecifierKind::Named(name),
        it => kind(Box::new(it)),
    }
}
