//! The lexical scopes of type names (§7.3.1).
//!
//! The name of a structure, variant or enumeration includes its keyword, which keeps the four name
//! spaces apart.

use std::cell::Cell;

use ctf2_diagnostics::Applicability::{Safe, Unsafe};
use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, Span, rules};
use foldhash::HashSet;

use super::Resolver;
use crate::example_templates;
use crate::syntax::edits::statement_removal;
use crate::syntax::lexer::{Kind, Lexer};
use crate::syntax::tree::Name;
use crate::table::Table;
use crate::types::TypeId;

rules! {
    /// Something is defined twice, in different ways.
    ///
    /// A type, an attribute, a scope, a clock and the trace each have one definition. Nothing says
    /// which of two would count. A type name may be declared again in an inner scope.
    CONFLICTING_DEFINITION = error("conflicting-definition", "CTF 1.8.3 §7.3.1")
        .example(example_templates::STATEMENTS, "typealias integer { size = 16; } := «u8|u16»;");

    /// Something is defined twice, in the same way.
    ///
    /// The meaning is plain, but the specification allows one definition and some readers refuse
    /// a second.
    REPEATED_DEFINITION = warning("repeated-definition", "CTF 1.8.3 §7.3.1")
        .example(example_templates::STATEMENTS, "clock { name = tick; freq = 1000;« freq = 1000;|» };");
}

#[derive(Default)]
pub(super) struct Names<'a> {
    /// Every name that was ever declared, with its first place.
    pub(super) declared: Table<'a, Declared>,
    /// The positions in `declared` of the definitions in force, in order.
    in_force: Vec<usize>,
    /// How many of `in_force` belong to outer scopes.
    scope_start: usize,
    /// The words in text skipped after syntax errors. They are not reported as undeclared types.
    doubtful: HashSet<&'a str>,
    /// The first use of each unknown name.
    pub(super) unknown: Table<'a, Uses>,
    /// How many repeated definitions were reported.
    repeats: Cell<usize>,
}

pub(super) struct Uses {
    pub(super) count: usize,
    /// The top-level statement that holds the first.
    pub(super) top_level: Span,
}

pub(super) struct Declared {
    /// The type as it was written at the first declaration.
    pub(super) body: Span,
    /// That declaration, if it is a statement of its own.
    pub(super) statement: Option<Span>,
    /// The top-level statement that holds it.
    pub(super) top_level: Span,
    /// The definitions in force, the innermost last.
    stack: Vec<Definition>,
}

struct Definition {
    ty: TypeId,
    span: Span,
    /// Its position in `in_force`.
    order: usize,
}

/// The saved start of the outer scope, which [`Names::close_scope`] restores.
pub(super) struct OuterScope(usize);

impl Names<'_> {
    pub(super) fn open_scope(&mut self) -> OuterScope {
        OuterScope(std::mem::replace(&mut self.scope_start, self.in_force.len()))
    }

    pub(super) fn close_scope(&mut self, outer: OuterScope) {
        while self.in_force.len() > self.scope_start
            && let Some(position) = self.in_force.pop()
        {
            self.declared.value_mut(position).stack.pop();
        }
        self.scope_start = outer.0;
    }

    fn definition(&self, name: &str) -> Option<&Definition> {
        self.declared.get(name)?.1.stack.last()
    }

    pub(super) fn find(&self, name: &str) -> Option<TypeId> {
        Some(self.definition(name)?.ty)
    }
}

impl<'a> Resolver<'a, '_> {
    /// Binds `name` to the type written at `body`. Returns false if this scope already has it.
    pub(super) fn define(
        &mut self,
        name: &Name<'a>,
        ty: TypeId,
        body: Span,
        statement: Option<Span>,
    ) -> bool {
        let earlier =
            self.names.definition(&name.text).filter(|it| it.order >= self.names.scope_start);
        if let Some(&Definition { ty: first, span, .. }) = earlier {
            let is_alike = self.are_alike(first, ty);
            let what = format!("the type {}", quoted(&name.text));
            self.redefined(&what, name.span, span, is_alike, statement);
            return false;
        }
        let Names { declared, in_force, .. } = &mut self.names;
        let position = declared.position(&name.text).unwrap_or_else(|| {
            declared.push(
                name.clone(),
                Declared { body, statement, top_level: self.top_level, stack: Vec::new() },
            );
            declared.entries().len() - 1
        });
        let definition = Definition { ty, span: name.span, order: in_force.len() };
        declared.value_mut(position).stack.push(definition);
        in_force.push(position);
        self.out.types.offer_name(ty, name);
        true
    }

    /// Reports a second definition of `what`, at `again`. `statement` is what a repeat can go with.
    pub(super) fn redefined(
        &self,
        what: &str,
        again: Span,
        first: Span,
        is_alike: bool,
        statement: Option<Span>,
    ) {
        // An unknown type or an ignored attribute can hide a difference.
        let is_certain = self.reporter.count() == self.names.repeats.get()
            && self.names.unknown.entries().is_empty();
        let finding = if is_alike {
            self.names.repeats.update(|count| count + 1);
            Finding::new(&REPEATED_DEFINITION, format!("{what} is defined twice"))
                .help("remove this repeat")
                .fix_with(if is_certain { Safe } else { Unsafe }, move |text, _| {
                    statement_removal(text, statement?)
                })
        } else {
            Finding::new(&CONFLICTING_DEFINITION, format!("{what} is defined twice, differently"))
                .help("keep either this definition or the one at {line}")
        };
        let finding = finding.at(again).label("defined again");
        self.reporter.report(finding.related(first, "first defined here"));
    }

    /// The type called `name`. An unknown name is reported when all declarations are known.
    pub(super) fn look_up(&mut self, name: &Name<'a>) -> TypeId {
        let unqualified = || {
            let words: Vec<_> = name.text.split(' ').filter(|&word| word != "const").collect();
            self.names.find(&words.join(" "))
        };
        self.names.find(&name.text).or_else(unqualified).unwrap_or_else(|| {
            let unknown = &mut self.names.unknown;
            match unknown.position(&name.text) {
                Some(position) => unknown.value_mut(position).count += 1,
                None => unknown.push(name.clone(), Uses { count: 1, top_level: self.top_level }),
            }
            TypeId::BROKEN
        })
    }

    /// Records the words of the skipped text at `span`, since it may have declared any of them.
    pub(super) fn note_skipped_text(&mut self, span: Span) {
        for (token, text) in Lexer::within(self.text, span).tokens() {
            match token.kind {
                Kind::Word => drop(self.names.doubtful.insert(text)),
                Kind::UnclosedQuote | Kind::Stray => {
                    let words = text.split(|c: char| c != '_' && !c.is_alphanumeric());
                    self.names.doubtful.extend(words);
                }
                _ => {}
            }
        }
    }

    pub(super) fn is_doubtful(&self, name: &str) -> bool {
        name.split(' ').all(|word| {
            matches!(word, "*" | "struct" | "enum" | "variant")
                || self.names.doubtful.contains(word)
        })
    }
}
