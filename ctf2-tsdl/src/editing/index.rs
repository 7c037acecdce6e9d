//! The definitions and uses of names, from the syntax tree.

use ctf2_diagnostics::{Findings, Span};
use ctf2_validate::editing::{Index, Symbol, SymbolKind, Word};

use super::path;
use crate::reporter::Reporter;
use crate::syntax::lexer::{Kind, Lexer};
use crate::syntax::parser::{Parser, braces};
use crate::syntax::tree::{
    Block, BlockKind, Compound, Declaration, Name, Specifier, SpecifierKind, Statement, Value,
    ValueKind,
};

/// The names in the TSDL `text`.
pub fn index(text: &str) -> Index {
    let mut indexer = Indexer { text, index: Index::default() };
    let file = Body { end: text.len() as u32, holds: Holds::NoFields };
    Reporter::lend(&mut Findings::default(), |reporter| {
        let repairs = braces::repair(text, reporter);
        Parser::new(text, &repairs, reporter).for_each(|it| indexer.statement(&it, file));
    });
    indexer.index
}

struct Indexer<'a> {
    text: &'a str,
    index: Index,
}

/// The braces, or the file, in which a statement stands.
#[derive(Clone, Copy)]
struct Body {
    end: u32,
    holds: Holds,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    NoFields,
    Members,
    Options,
}

impl Indexer<'_> {
    fn statement(&mut self, statement: &Statement, body: Body) {
        match statement {
            Statement::Attribute(key, value) if key.text == "map" => {
                let clock = self.steps(value).into_iter().nth(1);
                self.index.uses.extend(clock.map(|it| (SymbolKind::Clock, it)));
            }
            Statement::Assignment(_, declaration) | Statement::Declaration(declaration) => {
                self.declaration(declaration, body);
            }
            Statement::Field(specifier, name) => {
                self.specifier(specifier, body);
                self.field(name, specifier.span.to(name.span), body);
            }
            Statement::Block(block) => self.block(block),
            Statement::Broken(span) => self.index.skipped.push(*span),
            Statement::Attribute(..) => {}
        }
    }

    fn block(&mut self, block: &Block) {
        let body = Body { end: block.span.end, holds: Holds::NoFields };
        block.body.iter().for_each(|statement| self.statement(statement, body));
        let mut attributes = block.body.iter().filter_map(|statement| match statement {
            Statement::Attribute(key, value) => Some((key, value)),
            _ => None,
        });
        let reach = Span::new(0, self.text.len());
        let kind = match block.kind {
            BlockKind::Trace => SymbolKind::Trace,
            BlockKind::Clock => SymbolKind::Clock,
            BlockKind::Stream => SymbolKind::Stream,
            BlockKind::Event => SymbolKind::Event,
            BlockKind::Callsite => return,
            BlockKind::Env => {
                return attributes.for_each(|(key, value)| {
                    let extent = key.span.to(value.span);
                    self.index.define(SymbolKind::EnvironmentEntry, word(key), extent, reach);
                });
            }
        };
        let name = attributes.find(|(key, _)| key.text == "name").and_then(|(_, value)| {
            let (text, quote) = match &value.kind {
                ValueKind::Path(text) => (text, 0),
                ValueKind::String(text) => (text, 1),
                _ => return None,
            };
            let span = Span { start: value.span.start + quote, end: value.span.end - quote };
            self.text.get(span.range()).map(|_| Word { text: text.to_string(), span })
        });
        let (keyword, extent) = (block.keyword, block.span);
        let unnamed = || Word { text: self.text[keyword.range()].to_owned(), span: keyword };
        let name = name.unwrap_or_else(unnamed);
        self.index.symbols.push(Symbol { kind, name, keyword, extent, reach });
    }

    fn declaration(&mut self, declaration: &Declaration, body: Body) {
        let specifier = &declaration.specifier;
        match (&specifier.kind, declaration.first.as_ref().and_then(|it| it.pointer.as_ref())) {
            (SpecifierKind::Named(name), Some(stars)) => {
                let text = format!("{} {}", name.text, stars.text).into();
                self.use_type(&Name { text, span: name.span.to(stars.span) });
            }
            _ => self.specifier(specifier, body),
        }
        for (position, declarator) in declaration.declarators().enumerate() {
            declarator.subscripts.iter().for_each(|length| self.reference(length));
            let Some(name) = &declarator.name else { continue };
            let extent = if position == 0 { specifier.span.to(name.span) } else { name.span };
            if declaration.names_types {
                self.define_type(name, extent, body);
            } else {
                // A field is not in reach of its own length.
                let last = declarator.subscripts.last().map_or(0, |it| it.span.end + 1);
                let end = extent.end.max(last.min(body.end));
                self.field(name, Span { end, ..extent }, body);
            }
        }
    }

    fn specifier(&mut self, specifier: &Specifier, body: Body) {
        let inner = |holds| Body { end: specifier.span.end, holds };
        match &specifier.kind {
            SpecifierKind::Named(name) => self.use_type(name),
            SpecifierKind::Integer(attributes) => {
                attributes.iter().for_each(|it| self.statement(it, inner(Holds::NoFields)));
            }
            SpecifierKind::Struct(structure) => self.compound(structure, inner(Holds::Members)),
            SpecifierKind::Variant(variant) => {
                variant.argument.iter().for_each(|tag| self.reference(tag));
                self.compound(variant, inner(Holds::Options));
            }
            SpecifierKind::Enum(it) => it.container.iter().for_each(|it| self.specifier(it, body)),
            SpecifierKind::SameAs(_)
            | SpecifierKind::FloatingPoint(_)
            | SpecifierKind::String(_) => {}
        }
        if let Some(name) = specifier.defined_name() {
            self.define_type(name, specifier.span, body);
        }
    }

    fn compound(&mut self, compound: &Compound, inner: Body) {
        match &compound.body {
            Some(statements) => statements.iter().for_each(|it| self.statement(it, inner)),
            None => compound.name.iter().for_each(|name| self.use_type(name)),
        }
    }

    fn field(&mut self, name: &Name, extent: Span, Body { end, holds }: Body) {
        let start = match holds {
            Holds::NoFields => return,
            Holds::Members => extent.end,
            Holds::Options => end,
        };
        self.index.define(SymbolKind::Field, word(name), extent, Span { start, end });
    }

    fn define_type(&mut self, name: &Name, extent: Span, body: Body) {
        let reach = Span { start: extent.end, end: body.end };
        self.index.define(SymbolKind::Type, self.type_name(name), extent, reach);
    }

    fn use_type(&mut self, name: &Name) {
        self.index.uses.push((SymbolKind::Type, self.type_name(name)));
    }

    fn type_name(&self, name: &Name) -> Word {
        let tokens = Lexer::within(self.text, name.span).tokens();
        let own = tokens.filter(|(_, it)| !matches!(*it, "const" | "struct" | "variant" | "enum"));
        let span = own.map(|(token, _)| token.span).reduce(Span::to).unwrap_or(name.span);
        let words: Vec<_> = name.text.split(' ').filter(|&word| word != "const").collect();
        Word { text: words.join(" "), span }
    }

    /// Adds a length or a tag.
    fn reference(&mut self, value: &Value) {
        match &self.steps(value)[..] {
            [] => {}
            [first, entry] if first.text == "env" => {
                self.index.uses.push((SymbolKind::EnvironmentEntry, entry.clone()));
            }
            steps => self.index.paths.push(path(steps.to_vec())),
        }
    }

    fn steps(&self, value: &Value) -> Vec<Word> {
        let tokens = Lexer::within(self.text, value.span).tokens();
        let words = tokens.filter(|(token, _)| token.kind == Kind::Word);
        words.map(|(token, text)| Word { text: text.to_owned(), span: token.span }).collect()
    }
}

fn word(name: &Name) -> Word {
    Word { text: name.text.to_string(), span: name.span }
}
