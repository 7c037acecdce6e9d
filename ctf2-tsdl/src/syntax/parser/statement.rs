//! Statements and bodies: the top level, blocks and attributes.

use ctf2_diagnostics::Applicability::{Safe, Unsafe};
use ctf2_diagnostics::wording::{nearest, quoted};
use ctf2_diagnostics::{Finding, Span};

use super::recovery::{STRAY_SEMICOLON, syntax_error};
use super::slips::title_as_name;
use super::{Parsed, Parser};
use crate::syntax::edits::{Mend, statement_removal};
use crate::syntax::lexer::Kind;
use crate::syntax::tree::{
    Block, BlockKind, Body, Name, Statement, Value, ValueKind, is_grammar_keyword, opens_type,
};

/// The initial capacity of a body, which is enough for most.
pub(super) const TYPICAL_BODY: usize = 10;

/// What a pair of braces holds, besides declarations of types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    /// The attributes of a top-level block.
    Block,
    /// The attributes of a basic type.
    Attributes,
    Fields,
}

impl<'a> Iterator for Parser<'a, '_> {
    type Item = Statement<'a>;

    /// The next top-level statement.
    fn next(&mut self) -> Option<Statement<'a>> {
        self.skip_stray_semicolons();
        let start = self.token.span;
        if self.at(Kind::End) {
            return None;
        }
        self.repeats.start_statement(self.reporter.count());
        self.is_quiet = self.is_quiet && !self.at_fresh_start();
        Some(self.top_level().unwrap_or_else(|_| {
            let broken = self.broken(start);
            self.is_quiet = true;
            broken
        }))
    }
}

impl<'a> Parser<'a, '_> {
    fn top_level(&mut self) -> Parsed<Statement<'a>> {
        if self.at(Kind::CloseBrace) {
            let finding = syntax_error("this `}` closes nothing", self.token.span);
            let (finding, brace) =
                (finding.help("remove it, or add the `{` that is missing above"), self.token.span);
            return Err(
                self.fail(finding.fix_with(Unsafe, move |text, _| statement_removal(text, brace)))
            );
        }
        if !self.at(Kind::Word) {
            return Err(self.unexpected("a block or a declaration"));
        }
        if self.at_attribute() {
            let finding = syntax_error("this attribute is outside any block", self.token.span);
            let help = "move it into its block, or remove an extra `};` above";
            return Err(self.fail(finding.help(help)));
        }
        let word = self.word();
        match BlockKind::from_keyword(word) {
            Some(kind) => self.block(kind),
            None if is_grammar_keyword(word) => self.declaration(false),
            None if self.next.kind == Kind::OpenBrace => {
                let finding =
                    syntax_error(format!("unknown block {}", quoted(word)), self.token.span).help(
                        "the blocks are `trace`, `env`, `clock`, `stream`, `event` and `callsite`",
                    );
                let finding = finding.suggest(word, BlockKind::KEYWORDS);
                match nearest(word, BlockKind::KEYWORDS).and_then(BlockKind::from_keyword) {
                    Some(meant) => {
                        self.report(finding);
                        self.block(meant)
                    }
                    None => Err(self.fail(finding)),
                }
            }
            // A declaration can also start with `const`, or with a type: `unsigned typedef name;`.
            None if self.text_at(self.next.span) == "typedef" || word == "const" => {
                self.declaration(false)
            }
            None => {
                let message = format!("expected a block or a declaration, found {}", quoted(word));
                let finding = syntax_error(message, self.token.span)
                    .help("outside blocks there are only `typealias`, `typedef`, `struct`, `enum` and `variant`");
                let keywords = ["typealias", "typedef", "struct", "enum", "variant"];
                Err(self
                    .fail(finding.suggest(word, keywords.into_iter().chain(BlockKind::KEYWORDS))))
            }
        }
    }

    fn block(&mut self, kind: BlockKind) -> Parsed<Statement<'a>> {
        let keyword = self.bump();
        let title = self.title(keyword);
        self.expect(Kind::OpenBrace, "`{`")?;
        let mut body = self.body(Content::Block);
        let is_name =
            |it: &Statement| matches!(it, Statement::Attribute(key, _) if key.text == "name");
        if let (Some(span), BlockKind::Clock) = (title, kind)
            && !body.iter().any(is_name)
        {
            let kind = ValueKind::String(self.text_at(span).trim_matches('"').into());
            let key = Name { text: "name".into(), span };
            body.push(Statement::Attribute(key, Value { kind, span }));
        }
        let span = self.since(keyword);
        if self.semicolon().is_err() {
            self.skip_statement(keyword, Kind::Semicolon);
        }
        Ok(Statement::Block(Block { kind, keyword, span, body }))
    }

    /// Reports and skips a name between a block's keyword and its brace.
    fn title(&mut self, keyword: Span) -> Option<Span> {
        let start = self.token.span;
        while matches!(self.token.kind, Kind::Word | Kind::Quoted | Kind::Colon | Kind::Dot) {
            self.bump();
        }
        if self.token.span == start || !self.at(Kind::OpenBrace) {
            return None;
        }
        let (span, keyword) = (self.since(start), self.text_at(keyword));
        let finding = syntax_error(format!("`{keyword}` takes no name before its `{{`"), span);
        self.report(match keyword {
            "event" | "clock" => {
                let attribute = format!("name = \"{}\";", self.text_at(span).trim_matches('"'));
                finding
                    .help(format!("write {} inside the braces", quoted(&attribute)))
                    .fix_with(Unsafe, move |text, _| title_as_name(text, span, &attribute))
            }
            "stream" => finding
                .help("remove it: events give their stream's `id` as their `stream_id`")
                .remove(Unsafe),
            _ => finding.help("remove it").remove(Unsafe),
        });
        Some(span)
    }

    /// The statements after a `{`, and their `}`.
    pub(super) fn body(&mut self, content: Content) -> Body<'a> {
        let open = self.previous.span;
        let mut body = Vec::with_capacity(TYPICAL_BODY);
        self.depth += 1;
        loop {
            self.skip_stray_semicolons();
            let start = self.token.span;
            if self.eat(Kind::CloseBrace) {
                break;
            }
            if self.at(Kind::End) || self.at_block() {
                self.unclosed(open);
                body.push(Statement::Broken(self.after_previous()));
                break;
            }
            match self.statement(content) {
                Ok(statement) => body.push(statement),
                Err(_) => body.push(self.broken(start)),
            }
        }
        self.depth -= 1;
        body
    }

    fn statement(&mut self, content: Content) -> Parsed<Statement<'a>> {
        if !self.at(Kind::Word) {
            let expected = if content == Content::Fields { "a field" } else { "an attribute" };
            return Err(self.unexpected(&format!("{expected} or `}}`")));
        }
        let opens_declaration =
            |word| matches!(word, "typedef" | "typealias" | "const") || opens_type(word);
        match content {
            Content::Block | Content::Attributes
                if !self.at_attribute() && opens_declaration(self.word()) =>
            {
                self.declaration(false)
            }
            Content::Block | Content::Attributes => self.attribute(),
            Content::Fields if self.at_attribute() => {
                let finding = syntax_error("expected a field, found an attribute", self.token.span)
                    .help("a field is a type and a name, as in `uint8_t speed;`");
                Err(self.fail(finding))
            }
            Content::Fields => self.declaration(true),
        }
    }

    fn attribute(&mut self) -> Parsed<Statement<'a>> {
        let name = self.path()?;
        match self.token.kind {
            Kind::ColonEquals => {
                self.bump();
            }
            Kind::Equals => {
                let equals = self.bump();
                if !self.at_type() {
                    let value = self.value()?;
                    self.semicolon()?;
                    return Ok(Statement::Attribute(name, value));
                }
                self.wrong_operator(&name, equals)?;
            }
            Kind::Word if self.at_type() => self.missing(":="),
            _ => return Err(self.unexpected(&format!("`=` or `:=` after {}", quoted(&name.text)))),
        }
        self.assignment(name)
    }

    /// Whether a type starts here. A type keyword alone is not enough, since it may be a value.
    fn at_type(&self) -> bool {
        self.at(Kind::Word)
            && opens_type(self.word())
            && match (self.next.kind, self.after_next()) {
                (Kind::OpenBrace | Kind::Colon | Kind::Less, _) => true,
                (Kind::Word, after) => matches!(after, Kind::OpenBrace | Kind::Semicolon),
                _ => false,
            }
    }

    /// Reports `=` before a type, and fails unless the attribute is one that takes a type.
    fn wrong_operator(&mut self, name: &Name, equals: Span) -> Parsed<()> {
        let scopes = ["fields", "context", "header"];
        let last_word = name.text.rsplit('.').next().unwrap_or_default();
        if !scopes.iter().any(|it| last_word.ends_with(it)) && nearest(last_word, scopes).is_none()
        {
            let message = format!("expected a value for {}, found a type", quoted(&name.text));
            return Err(self.fail(syntax_error(message, self.token.span)));
        }
        self.report(
            syntax_error("a type is assigned with `:=`, not `=`", equals)
                .label("write `:=`")
                .replace(Safe, ":="),
        );
        Ok(())
    }

    fn skip_stray_semicolons(&mut self) {
        if self.at(Kind::Semicolon) {
            self.stray_semicolons();
        }
    }

    fn stray_semicolons(&mut self) {
        let start = self.token.span;
        while self.eat(Kind::Semicolon) {}
        let finding = Finding::new(&STRAY_SEMICOLON, "this `;` ends no statement");
        self.report(finding.at(self.since(start)).label("remove it").remove(Safe));
    }

    fn broken(&mut self, start: Span) -> Statement<'a> {
        self.skip_statement(start, Kind::Semicolon);
        Statement::Broken(self.since(start))
    }
}
