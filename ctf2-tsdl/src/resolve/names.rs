//! The lexical scopes of type names (§7.3.1).
//!
//! The name of a structure, variant or enumeration includes its keyword, which keeps the four name
//! spaces apart.

use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, Span, rules};
use foldhash::HashSet;

use super::Resolver;
use crate::example_templates;
use crate::syntax::lexer::{Kind, Lexer};
use crate::syntax::tree::Name;
use crate::table::Table;
use crate::types::TypeId;

rules! {
    /// A type name has not been declared where it is used.
    ///
    /// TSDL has no built-in names, not even `int`. A name is known from its declaration to the end
    /// of the block, structure or variant that holds it.
    UNDECLARED_TYPE = error("undeclared-type", "CTF 1.8.3 §7.3.1").example(example_templates::FIELDS, "«uint8|u8» speed;");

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
    declared: Table<'a, Declared>,
    /// The positions in `declared` of the definitions in force, in order.
    in_force: Vec<usize>,
    /// How many of `in_force` belong to outer scopes.
    scope_start: usize,
    /// The words in text skipped after syntax errors. They are not reported as undeclared types.
    doubtful: HashSet<&'a str>,
    /// The first use of each unknown name, with the number of later ones.
    unknown: Table<'a, usize>,
}

struct Declared {
    /// The type as it was written at the first declaration.
    body: Span,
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
    pub(super) fn define(&mut self, name: &Name<'a>, ty: TypeId, body: Span) -> bool {
        let earlier =
            self.names.definition(&name.text).filter(|it| it.order >= self.names.scope_start);
        if let Some(&Definition { ty: first, span, .. }) = earlier {
            let is_alike = self.are_alike(first, ty);
            self.redefined(&format!("the type {}", quoted(&name.text)), name.span, span, is_alike);
            return false;
        }
        let Names { declared, in_force, .. } = &mut self.names;
        let position = declared.position(&name.text).unwrap_or_else(|| {
            declared.push(name.clone(), Declared { body, stack: Vec::new() });
            declared.entries().len() - 1
        });
        let definition = Definition { ty, span: name.span, order: in_force.len() };
        declared.value_mut(position).stack.push(definition);
        in_force.push(position);
        self.out.types.offer_name(ty, name);
        true
    }

    /// Reports a second definition of `what`, at `again`.
    pub(super) fn redefined(&self, what: &str, again: Span, first: Span, is_alike: bool) {
        let finding = if is_alike {
            Finding::new(&REPEATED_DEFINITION, format!("{what} is defined twice"))
                .help("remove this repeat")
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
                Some(position) => *unknown.value_mut(position) += 1,
                None => unknown.push(name.clone(), 0),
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

    pub(super) fn report_unknown_types(&self) {
        for (name, later_uses) in self.names.unknown.entries() {
            if self.is_doubtful(&name.text) {
                continue;
            }
            let label = match later_uses {
                0 => "not declared".to_owned(),
                count => format!("the first of {} uses", count + 1),
            };
            let message = format!("the type {} is not declared", quoted(&name.text));
            let finding = Finding::new(&UNDECLARED_TYPE, message).at(name.span).label(label);
            let is_shown = !self.reporter.is_full();
            self.reporter.report(if is_shown { self.explain(name, finding) } else { finding });
        }
    }

    /// Adds the likeliest reason why `name` is unknown.
    fn explain(&self, name: &Name, finding: Finding) -> Finding {
        let declared = &self.names.declared;
        if let Some((other, Declared { body, .. })) = declared.get(&name.text) {
            let help = if body.range().contains(&name.span.range().start) {
                "a type cannot hold itself"
            } else if other.span.start > name.span.start {
                "it is declared later, at {line}: move that declaration above this use"
            } else {
                "the declaration at {line} holds only inside its own braces: move it to the top level"
            };
            return finding.related(other.span, "declared here").help(help);
        }
        let last_word = name.text.rsplit(' ').next().unwrap_or_default();
        let spellings =
            ["", "struct ", "enum ", "variant "].map(|keyword| format!("{keyword}{last_word}"));
        let words: Vec<_> = name.text.splitn(3, ' ').collect();
        if let [ty, field, _] = words[..]
            && declared.get(ty).is_some()
            && field != "*"
        {
            return finding.help(format!("is a `;` missing after {}?", quoted(field)));
        }
        if let Some((other, _)) = spellings.iter().find_map(|spelling| declared.get(spelling)) {
            let help = format!("did you mean {}?", quoted(&other.text));
            return finding.related(other.span, "declared here").help(help);
        }
        match c_definition(&name.text) {
            Some(ty) => finding.help(format!(
                "TSDL has no built-in types: declare it first, as in `typealias {ty} := {};`",
                name.text
            )),
            None if matches!(last_word, "integer" | "floating_point") => {
                finding.help(format!("give its attributes in braces: `{last_word} {{ … }}`"))
            }
            None if matches!(words[..], ["struct" | "enum" | "variant", _]) => finding
                .help("declare it above, with its body in braces")
                .suggest(&name.text, declared.names()),
            None => finding
                .help("declare it above, with `typealias` or `typedef`")
                .suggest(&name.text, declared.names()),
        }
    }
}

/// The usual TSDL definition of the C type `name`, to suggest when it is not declared.
fn c_definition(name: &str) -> Option<String> {
    let (size, is_signed) = match name {
        "float" => return Some("floating_point { exp_dig = 8; mant_dig = 24; }".to_owned()),
        "double" => return Some("floating_point { exp_dig = 11; mant_dig = 53; }".to_owned()),
        "char" => return Some("integer { size = 8; encoding = UTF8; }".to_owned()),
        "unsigned char" | "bool" | "_Bool" => (8, false),
        "short" => (16, true),
        "unsigned short" => (16, false),
        "int" => (32, true),
        "unsigned" | "unsigned int" => (32, false),
        "long" | "long long" => (64, true),
        "unsigned long" | "unsigned long long" => (64, false),
        _ => {
            let digits =
                name.strip_prefix('u').unwrap_or(name).strip_prefix("int")?.strip_suffix("_t")?;
            let size = digits.parse().ok().filter(|size: &u8| size.is_power_of_two() && *size >= 8);
            (size?, !name.starts_with('u'))
        }
    };
    Some(format!("integer {{ size = {size}; signed = {is_signed}; }}"))
}
