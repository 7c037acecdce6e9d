//! Declarations and their declarators: fields, `typedef`, `typealias` and `:=`.

use ctf2_diagnostics::Applicability::Safe;
use ctf2_diagnostics::Span;
use ctf2_diagnostics::wording::quoted;

use super::recovery::syntax_error;
use super::specifier::LastWord;
use super::{Parsed, Parser};
use crate::syntax::edits::Mend;
use crate::syntax::lexer::Kind;
use crate::syntax::tree::{Declaration, Declarator, Name, Specifier, SpecifierKind, Statement};

impl<'a> Parser<'a, '_> {
    /// A declaration, among the fields of a structure or a variant or elsewhere.
    pub(super) fn declaration(&mut self, is_among_fields: bool) -> Parsed<Statement<'a>> {
        if self.at_word("typealias") {
            return self.typealias();
        }
        let start = self.token.span;
        let mut names_types = self.qualifiers();
        let specifier = self.specifier(LastWord::Declarator)?;
        names_types |= self.qualifiers();
        let is_field = is_among_fields && !names_types;
        if is_field && self.at(Kind::Word) && self.next.kind == Kind::Semicolon {
            let name = self.name();
            self.bump();
            return Ok(Statement::Field(specifier, name));
        }
        self.declarators(start, specifier, names_types, is_field)
    }

    /// The rest of a declaration.
    fn declarators(
        &mut self,
        start: Span,
        specifier: Specifier<'a>,
        names_types: bool,
        is_field: bool,
    ) -> Parsed<Statement<'a>> {
        // This `;` was inserted by a brace repair, and the field name may have been lost with it.
        if is_field && self.at(Kind::Semicolon) && self.word().is_empty() {
            self.useless_declarations += 1;
            return Ok(Statement::Broken(specifier.span.to(self.bump())));
        }
        let (mut first, mut others) = (None, Vec::new());
        let is_named = matches!(specifier.kind, SpecifierKind::Named(_));
        let needs_name = names_types || is_field && !defines_type(&specifier);
        if needs_name || !(self.at(Kind::Semicolon) || self.at_next_declaration()) {
            first = Some(self.declarator(&specifier, names_types)?);
            while self.eat_comma() {
                others.push(self.declarator(&specifier, names_types)?);
            }
        }
        let is_odd = if is_field { first.is_none() } else { first.is_some() && !names_types };
        self.useless_declarations += usize::from(is_odd);
        let span = self.since(start);
        // One declaration may hold several specifiers: `struct a {…} struct b {…};`.
        let is_chained = !is_named && first.is_none() && !is_field;
        if !(is_chained && matches!(self.word(), "struct" | "enum" | "variant")) {
            self.semicolon()?;
        }
        let declaration = Declaration { names_types, span, specifier, first, others };
        Ok(Statement::Declaration(Box::new(declaration)))
    }

    /// Takes a `,` that leads to another declarator, not one that was meant to end the statement.
    fn eat_comma(&mut self) -> bool {
        self.at(Kind::Comma) && !self.at_comma_for_semicolon() && self.eat(Kind::Comma)
    }

    /// Skips `typedef`, and `const` where it is part of no name. Says whether `typedef` was there.
    fn qualifiers(&mut self) -> bool {
        let mut is_typedef = false;
        loop {
            if self.next.kind != Kind::Semicolon && self.at_word("typedef") {
                is_typedef = true;
            } else if (self.previous.kind, self.next.kind) != (Kind::CloseBrace, Kind::Word)
                || !self.at_word("const")
            {
                return is_typedef;
            }
            self.bump();
        }
    }

    /// After a specifier: whether what follows is the next statement rather than a declarator.
    fn at_next_declaration(&self) -> bool {
        match self.token.kind {
            Kind::CloseBrace | Kind::End => true,
            Kind::Word => match self.next.kind {
                Kind::OpenBrace | Kind::Less => true,
                Kind::Colon => self.at_word("enum"),
                Kind::Word | Kind::Dot | Kind::Equals | Kind::ColonEquals => {
                    self.starts_line() || self.depth == 0
                }
                _ => false,
            },
            _ => false,
        }
    }

    fn declarator(&mut self, specifier: &Specifier, names_type: bool) -> Parsed<Declarator<'a>> {
        let mut parentheses = 0;
        let mut declarator =
            Declarator { pointer: self.pointer(&mut parentheses), ..Declarator::default() };
        if self.at(Kind::Word) {
            declarator.name = Some(self.name());
        } else if names_type || !self.at(Kind::Colon) {
            let what = if names_type { "a name for the type" } else { "a field name" };
            let after = match self.previous.span.end == specifier.head.end {
                true => format!(" after the type {}", quoted(self.text_at(specifier.head))),
                false => String::new(),
            };
            return Err(self.unexpected(&format!("{what}{after}")));
        }
        self.subscripts(&mut declarator, parentheses)?;
        if !names_type && self.eat(Kind::Colon) {
            declarator.width = Some(Box::new(self.value()?));
        }
        Ok(declarator)
    }

    /// The stars that open a declarator. Counts the parentheses among them.
    fn pointer(&mut self, parentheses: &mut usize) -> Option<Name<'a>> {
        let mut pointer: Option<Name> = None;
        loop {
            let (span, word) = (self.token.span, self.word());
            match (self.token.kind, &mut pointer) {
                (Kind::OpenParen, _) => *parentheses += 1,
                (Kind::Star, None) => pointer = Some(Name { text: word.into(), span }),
                (Kind::Star | Kind::Word, Some(pointer)) if matches!(word, "*" | "const") => {
                    pointer.text.to_mut().extend([" ", word]);
                    pointer.span = pointer.span.to(span);
                }
                _ => return pointer,
            }
            self.bump();
        }
    }

    /// The brackets that end a declarator, and the closing parentheses among them.
    fn subscripts(
        &mut self,
        declarator: &mut Declarator<'a>,
        mut parentheses: usize,
    ) -> Parsed<()> {
        loop {
            if self.eat(Kind::OpenBracket) {
                if self.at(Kind::CloseBracket) {
                    let help =
                        "give a number, or the name of an earlier field that holds the length";
                    return Err(self.unexpected_with_help("a length", help));
                }
                declarator.subscripts.push(self.value()?);
                if !self.eat(Kind::CloseBracket) {
                    let help = "a length is one number or one field: TSDL has no arithmetic";
                    return Err(match self.token.kind {
                        Kind::Semicolon => self.unexpected("`]`"),
                        _ => self.unexpected_with_help("`]`", help),
                    });
                }
            } else if parentheses > 0 {
                self.expect(Kind::CloseParen, "`)`")?;
                parentheses -= 1;
            } else {
                return Ok(());
            }
        }
    }

    /// A type with no name of its own, as before or after `:=`.
    fn abstract_type(&mut self) -> Parsed<(Specifier<'a>, Declarator<'a>)> {
        let specifier = self.specifier(LastWord::Type)?;
        let mut parentheses = 0;
        let mut declarator =
            Declarator { pointer: self.pointer(&mut parentheses), ..Declarator::default() };
        self.subscripts(&mut declarator, parentheses)?;
        Ok((specifier, declarator))
    }

    /// What follows `name :=`.
    pub(super) fn assignment(&mut self, name: Name<'a>) -> Parsed<Statement<'a>> {
        if matches!(self.token.kind, Kind::Number | Kind::Quoted | Kind::Minus) {
            let finding =
                syntax_error("a value is assigned with `=`, not `:=`", self.previous.span);
            self.report(finding.label("write `=`").replace(Safe, "="));
            let value = self.value()?;
            self.semicolon()?;
            return Ok(Statement::Attribute(name, value));
        }
        let (specifier, declarator) = self.abstract_type()?;
        let span = self.since(name.span);
        self.semicolon()?;
        let (first, others) = (Some(declarator), Vec::new());
        let declaration = Declaration { names_types: false, span, specifier, first, others };
        Ok(Statement::Assignment(name, Box::new(declaration)))
    }

    /// Reads `typealias T[a] := name[b];` as `typedef T name[b][a];`.
    fn typealias(&mut self) -> Parsed<Statement<'a>> {
        let keyword = self.bump();
        let (specifier, target) = self.abstract_type()?;
        if !self.eat(Kind::ColonEquals) {
            let help = "write `typealias TYPE := NAME;` or `typedef TYPE NAME;`";
            return Err(self.unexpected_with_help("`:=`", help));
        }
        let (first, mut others) = (Some(self.alias_declarator(&target)?), Vec::new());
        // Allow more names only for a plain target, since each would copy a long declarator.
        while target.subscripts.is_empty() && target.pointer.is_none() && self.eat_comma() {
            others.push(self.alias_declarator(&target)?);
        }
        let span = self.since(keyword);
        self.semicolon()?;
        let declaration = Declaration { names_types: true, span, specifier, first, others };
        Ok(Statement::Declaration(Box::new(declaration)))
    }

    fn alias_declarator(&mut self, target: &Declarator<'a>) -> Parsed<Declarator<'a>> {
        let (name, pointer) = (Some(self.alias_name()?), target.pointer.clone());
        let mut declarator = Declarator { name, pointer, ..Declarator::default() };
        self.subscripts(&mut declarator, 0)?;
        declarator.subscripts.extend_from_slice(&target.subscripts);
        Ok(declarator)
    }

    fn alias_name(&mut self) -> Parsed<Name<'a>> {
        if !self.at(Kind::Word) {
            return Err(self.unexpected("a name for the type"));
        }
        let start = self.bump();
        while self.at(Kind::Star) || self.at(Kind::Word) && self.continues_alias_name() {
            self.bump();
        }
        let name = self.phrase(self.since(start));
        if name.text.contains(' ') {
            self.multiword_type_names.insert(name.text.to_string());
        }
        Ok(name)
    }

    fn continues_alias_name(&self) -> bool {
        let is_last = matches!(self.next.kind, Kind::Semicolon | Kind::Star);
        is_last || !(self.starts_line() || self.at_keyword_in_use())
    }
}

/// Whether the specifier has a body in which a type may get a name.
fn defines_type(specifier: &Specifier) -> bool {
    match &specifier.kind {
        SpecifierKind::Struct(compound) | SpecifierKind::Variant(compound) => {
            compound.body.is_some()
        }
        SpecifierKind::Enum(_) => true,
        _ => false,
    }
}
