//! Gathers the attributes of a block or a basic type, each under its key.

use ctf2_diagnostics::Applicability::{Safe, Unsafe};
use ctf2_diagnostics::wording::{list, quoted};
use ctf2_diagnostics::{Finding, Span, rules};

use super::Resolver;
use super::slot::Slot;
use super::values::BAD_ATTRIBUTE_VALUE;
use crate::description::{Root, Setting};
use crate::example_templates;
use crate::syntax::edits::{Mend, tokens_after};
use crate::syntax::tree::{Declaration, Name, SpecifierKind, Statement, Value, ValueKind};
use crate::types::{TypeId, TypeKind};

rules! {
    /// A block or a type has an attribute that TSDL does not give it.
    ///
    /// Readers ignore it, so a misspelt attribute silently leaves the default in force.
    UNKNOWN_ATTRIBUTE = warning("unknown-attribute", "CTF 1.8.3 §7.4")
        .example(example_templates::FIELDS, "integer { size = 8; «sined|signed» = true; } offset;");

    /// An attribute is missing on which layout, ids or time depend.
    ///
    /// An integer needs its `size`, a floating point number its digits, a clock its `name` and the
    /// trace its `byte_order`. An `id` or a `stream_id` may be left out only where there is no
    /// choice.
    pub(crate) MISSING_ATTRIBUTE = error("missing-attribute", "CTF 1.8.3 §4.1, §7.4, §8")
        .example(example_templates::FIELDS, "integer { «|size = 8; »signed = true; } offset;");

    /// The type of a scope is not a structure.
    ///
    /// Packet headers and contexts, event headers and contexts, and payloads are all structures.
    SCOPE_NOT_STRUCT = error("scope-not-struct", "CTF 1.8.3 §5, §6")
        .example(example_templates::STATEMENTS, "event { name = sample; fields := «u8|struct { u8 speed; }»; };");
}

/// Names from CTF 2 or C that users may write by mistake, each with the TSDL key to suggest.
const SYNONYMS: &[(&str, &str)] = &[
    ("alignment", "align"),
    ("length", "size"),
    ("frequency", "freq"),
    ("endianness", "byte_order"),
    ("payload", "fields"),
    ("header", "event.header"),
];

impl<'a> Resolver<'a, '_> {
    /// Reads the body of `owner`: the values of `keys`, and the types of `scopes`.
    pub(super) fn attributes<'t, const KEYS: usize, const SCOPES: usize>(
        &mut self,
        owner: &str,
        body: &'t [Statement<'a>],
        keys: [&'static str; KEYS],
        scopes: [&'static str; SCOPES],
    ) -> ([Slot<'t, 'a>; KEYS], [Option<Root>; SCOPES]) {
        let mut slots = keys.map(|key| Slot { key, value: None, is_in_doubt: false });
        let mut roots = [None; SCOPES];
        let mut skipped = None;
        let outer = self.names.open_scope();
        for statement in body {
            match statement {
                Statement::Attribute(name, value)
                    if let Some(position) = keys.iter().position(|&key| key == name.text) =>
                {
                    self.fill(&mut slots[position], name, value)
                }
                Statement::Assignment(name, ty)
                    if let Some(position) = scopes.iter().position(|&key| key == name.text) =>
                {
                    self.assign(&mut roots[position], name, ty)
                }
                Statement::Attribute(name, _) | Statement::Assignment(name, _) => {
                    skipped = self
                        .report_bad_attribute(owner, statement, name, &keys, &scopes)
                        .or(skipped)
                }
                Statement::Declaration(declaration) => self.declaration_outside_fields(declaration),
                Statement::Broken(span) => {
                    self.note_skipped_text(*span);
                    skipped = Some(*span);
                }
                Statement::Block(_) | Statement::Field(..) => {}
            }
        }
        self.names.close_scope(outer);
        if let Some(span) = skipped {
            slots.iter_mut().for_each(|slot| slot.is_in_doubt = true);
            roots = roots.map(|root| root.or(Some(Root { ty: TypeId::BROKEN, span })));
        }
        (slots, roots)
    }

    fn fill<'t>(&self, slot: &mut Slot<'t, 'a>, name: &Name, value: &'t Value<'a>) {
        let Some(first) = slot.value else { return slot.value = Some(value) };
        let is_alike = match (&first.kind, &value.kind) {
            (ValueKind::Broken, _) | (_, ValueKind::Broken) => return,
            (
                ValueKind::Path(a) | ValueKind::String(a),
                ValueKind::Path(b) | ValueKind::String(b),
            ) => a == b,
            (a, b) => a == b,
        };
        let statement = Some(name.span.to(value.span));
        self.redefined(&format!("`{}`", slot.key), value.span, first.span, is_alike, statement);
    }

    fn assign(&mut self, root: &mut Option<Root>, name: &Name, declaration: &Declaration<'a>) {
        let start = self.mark();
        let mut ty = self.assigned_type(declaration);
        if !matches!(self.out.types[ty].kind, TypeKind::Struct { .. } | TypeKind::Broken) {
            let message =
                format!("`{}` is {}, not a structure", name.text, self.out.types.describe(ty));
            let finding = Finding::new(&SCOPE_NOT_STRUCT, message).at(declaration.specifier.head);
            self.reporter
                .report(finding.help("make it a field of a structure: `struct { TYPE name; }`"));
            ty = TypeId::BROKEN;
        }
        let Some(first) = *root else { return *root = Some(Root { ty, span: name.span }) };
        let is_alike = self.are_alike(first.ty, ty);
        self.redefined(
            &format!("`{}`", name.text),
            name.span,
            first.span,
            is_alike,
            Some(declaration.span),
        );
        self.ignore_since(start);
    }

    /// Reports an unknown attribute, or a mix-up of `=` and `:=`. Returns the span of a mix-up.
    fn report_bad_attribute(
        &self,
        owner: &str,
        statement: &Statement,
        name: &Name,
        keys: &[&str],
        scopes: &[&str],
    ) -> Option<Span> {
        let key = quoted(&name.text);
        let (wanted, operator, form) = if keys.contains(&&*name.text) {
            ("a value", "=", "…")
        } else if scopes.contains(&&*name.text) {
            ("a type", ":=", "struct { … }")
        } else {
            let known = keys.iter().chain(scopes).copied();
            let finding =
                Finding::new(&UNKNOWN_ATTRIBUTE, format!("`{owner}` has no attribute {key}"))
                    .at(name.span)
                    .label("ignored")
                    .help(format!("it takes {}", list(known.clone(), "and")));
            let synonym = known.clone().find(|&key| SYNONYMS.contains(&(&name.text, key)));
            self.reporter.report(match synonym {
                Some(meant) => {
                    finding.help(format!("did you mean `{meant}`?")).replace(Unsafe, meant)
                }
                None => finding.suggest(&name.text, known),
            });
            return None;
        };
        let finding =
            Finding::new(&BAD_ATTRIBUTE_VALUE, format!("{key} takes {wanted}")).at(name.span);
        let finding = finding.help(format!("write `{} {operator} {form};`", name.text));
        // Only a name can stand for both a value and a type.
        let gives_name = match statement {
            Statement::Assignment(_, it) => matches!(it.specifier.kind, SpecifierKind::Named(_)),
            it => matches!(it, Statement::Attribute(_, Value { kind: ValueKind::Path(_), .. })),
        };
        self.reporter.report(finding.fix_with(Safe, move |text, spans| {
            let (old, _) = tokens_after(text, *spans.first()?).next().filter(|_| gives_name)?;
            Some(vec![(old.span, operator.to_owned())])
        }));
        Some(name.span)
    }

    /// The value of a required attribute. If it is absent, reports that and suggests `example`.
    pub(super) fn require<T>(
        &self,
        setting: Setting<T>,
        owner: &str,
        span: Span,
        example: &str,
    ) -> Option<T> {
        if matches!(setting, Setting::Absent) {
            self.reporter.report(missing_attribute(owner, span, example));
        }
        setting.value()
    }
}

pub(super) fn missing_attribute(owner: &str, span: Span, example: &str) -> Finding {
    let key = example.split(' ').next().unwrap_or_default();
    let finding = Finding::new(&MISSING_ATTRIBUTE, format!("this `{owner}` has no `{key}`"));
    finding.at(span).help(format!("add one, such as `{example};`"))
}
