//! Structures and variants (§4.2.1, §4.2.2).

use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, Span, rules};
use ctf2_model::Alignment;

use super::Resolver;
use super::bit_field::{OpenCompound, Position};
use super::keyword_fields::KeywordField;
use super::values::ALIGNMENT;
use crate::example_templates;
use crate::syntax::tree::{
    Compound, Declaration, Name, Specifier, SpecifierKind, Statement, is_keyword,
};
use crate::table::Table;
use crate::types::{Extent, Field, Fields, FieldsId, TypeId, TypeKind};

rules! {
    /// Two fields of a structure, or two options of a variant, have the same name.
    ///
    /// Lengths, tags and labels find a field by its name.
    DUPLICATE_FIELD = error("duplicate-field", "CTF 1.8.3 §7.3.2")
        .example(example_templates::FIELDS, "u8 speed;\n        u8 «speed|load»;");

    /// Two fields differ only in a leading underscore.
    ///
    /// Readers remove that underscore, and Babeltrace then refuses the equal names. The upgrade
    /// lets the one field keep it.
    UNDERSCORE_CLASH = warning("underscore-clash", "CTF 1.8.3 §4.2.1")
        .example(example_templates::FIELDS, "u8 speed;\n        u8 «_speed|raw_speed»;");

    /// A field is a variant with no tag.
    ///
    /// The tag is an earlier enumeration field, whose label selects the option of the same name. A
    /// named variant may get its tag where it is used.
    MISSING_TAG = error("missing-tag", "CTF 1.8.3 §4.2.2").example(
        example_templates::FIELDS,
        "enum : u8 { code, text } kind;\n        variant «|<kind> »{ u8 code; string text; } cause;",
    );
}

impl<'a> Resolver<'a, '_> {
    pub(super) fn structure(&mut self, head: Span, syntax: &Compound<'a>) -> Option<TypeKind> {
        let (members, least) = match &syntax.body {
            Some(body) => {
                let built = self.fields(head, body, Some(Position::START));
                (built.fields, built.unit_alignment)
            }
            None => match self.named_kind(syntax)? {
                TypeKind::Struct { members, alignment } => (members, alignment),
                _ => return None,
            },
        };
        let given =
            syntax.argument.as_ref().and_then(|value| self.read_value("align", value, &ALIGNMENT));
        Some(TypeKind::Struct { members, alignment: least.max(given.unwrap_or_default()) })
    }

    pub(super) fn variant(&mut self, head: Span, syntax: &Compound<'a>) -> Option<TypeKind> {
        let tag = syntax.argument.as_ref().map(|value| self.reference("a tag", value));
        let options = match &syntax.body {
            Some(body) => self.fields(head, body, None).fields,
            None => match self.named_kind(syntax)? {
                TypeKind::Variant { options, .. } => options,
                _ => return None,
            },
        };
        Some(TypeKind::Variant { options, tag: tag.map_or(Some(None), |tag| tag.map(Some))? })
    }

    fn named_kind(&mut self, syntax: &Compound<'a>) -> Option<TypeKind> {
        let ty = self.look_up(syntax.name.as_ref()?);
        Some(self.out.types[ty].kind)
    }

    /// Reads the body of a structure or a variant. `position` is `None` for a variant.
    fn fields(
        &mut self,
        head: Span,
        body: &[Statement<'a>],
        position: Option<Position>,
    ) -> OpenCompound {
        let extent = Extent { depth: 0, ..Extent::UNKNOWN };
        let table = Table::with_capacity(body.len());
        let fields = self.out.types.add_fields(Fields { table, head, is_complete: true, extent });
        let mut building =
            OpenCompound { fields, position, unit_alignment: Alignment::BIT, paddings: 0 };
        let (outer, open) = (self.names.open_scope(), self.structures.len());
        self.structures.extend(position.map(|_| fields));
        for statement in body {
            match statement {
                Statement::Field(specifier, name) => {
                    let ty = self.specifier(specifier);
                    self.plain_field(specifier, name, ty, &mut building);
                }
                Statement::Declaration(it) if it.names_types || it.first.is_none() => {
                    self.type_declaration(it);
                }
                Statement::Declaration(it) => self.field_declaration(it, &mut building),
                Statement::Broken(span) => {
                    self.note_skipped_text(*span);
                    self.out.types[fields].is_complete = false;
                }
                _ => {}
            }
        }
        self.structures.truncate(open);
        self.names.close_scope(outer);
        self.out.types[fields].extent.size = building.position.and_then(Position::size);
        self.settle_underscores(fields);
        building
    }

    fn field_declaration(&mut self, declaration: &Declaration<'a>, building: &mut OpenCompound) {
        let (specifier, mut base) = (&declaration.specifier, None);
        for declarator in declaration.declarators() {
            let ty = self.declared_type(specifier, declarator, &mut base);
            if let Some(width) = &declarator.width {
                self.bit_field(declarator.name.as_ref(), ty, width, building);
            } else if let Some(name) = &declarator.name {
                self.plain_field(specifier, name, ty, building);
            }
        }
        // Name the type of `struct { … } a, b;` after `a`, so that both fields can share an alias.
        if let (Some(ty), false) = (base, declaration.others.is_empty())
            && self.out.types[ty].extent.depth > 1
            && let Some(name) = declaration.first.as_ref().and_then(|first| first.name.as_ref())
        {
            self.out.types.offer_name(ty, name);
        }
    }

    /// Adds a field that is no bit field.
    fn plain_field(
        &mut self,
        specifier: &Specifier,
        name: &Name<'a>,
        ty: TypeId,
        building: &mut OpenCompound,
    ) {
        if let (TypeId::BROKEN, SpecifierKind::Named(name)) = (ty, &specifier.kind) {
            // `u8 a u8 b;` parses as one field of the type `u8 a u8`, so fields may be missing.
            self.out.types[building.fields].is_complete &= name.text.split(' ').count() < 3;
        }
        let ty = self.require_tag(ty, specifier.head);
        self.add_field(name, ty, building);
    }

    /// Refuses a variant with no tag, or an array of such, as the type of a field.
    fn require_tag(&self, ty: TypeId, span: Span) -> TypeId {
        let mut innermost = ty;
        while let TypeKind::Array { element, .. } = self.out.types[innermost].kind {
            innermost = element;
        }
        if !matches!(self.out.types[innermost].kind, TypeKind::Variant { tag: None, .. }) {
            return ty;
        }
        self.reporter.report(missing_tag(span));
        TypeId::BROKEN
    }

    pub(super) fn add_field(&mut self, name: &Name<'a>, ty: TypeId, building: &mut OpenCompound) {
        if is_keyword(&name.text) {
            let structure = building.position.map(|_| building.fields);
            self.keyword_fields.push(KeywordField { name: name.clone(), ty, structure });
        }
        let extent = self.out.types[ty].extent;
        building.position = building.position.map(|position| position.after(&self.out.types, ty));
        let fields = &mut self.out.types[building.fields];
        if let Some((first, _)) = fields.table.get(&name.text) {
            let what = if building.position.is_some() { "field" } else { "option" };
            return self.reporter.report(duplicate(what, name, first));
        }
        fields.extent.depth = fields.extent.depth.max(extent.depth);
        fields.extent.alignment = fields.extent.alignment.max(extent.alignment);
        fields.table.push(name.clone(), Field { ty, keeps_underscore: false });
    }

    /// Keeps the underscore of `_x` if a field `x` exists, and likewise of `__x`, to avoid clashes.
    fn settle_underscores(&mut self, fields: FieldsId) {
        let table = &mut self.out.types[fields].table;
        // No names can clash if all start with an underscore, as LTTng writes them.
        if table.names().all(|name| name.starts_with('_')) {
            return;
        }
        let shorter = |(position, name): (usize, &str)| {
            Some((name.len(), position, table.position(name.strip_prefix('_')?)?))
        };
        let mut pairs: Vec<_> = table.names().enumerate().filter_map(shorter).collect();
        pairs.sort_unstable();
        for (_, position, other) in pairs {
            let ((name, _), (other, other_field)) =
                (&table.entries()[position], &table.entries()[other]);
            if other_field.unescaped(other) != other.text {
                continue;
            }
            let message = format!(
                "{} and {} are the same name once the underscore is removed",
                quoted(&name.text),
                quoted(&other.text)
            );
            let finding = Finding::new(&UNDERSCORE_CLASH, message)
                .at(name.span)
                .label("keeps its underscore");
            self.reporter.report(
                finding.related(other.span, "the other is here").help("rename one of them"),
            );
            table.value_mut(position).keeps_underscore = true;
        }
    }
}

fn missing_tag(span: Span) -> Finding {
    let help = "name the enumeration field that selects the option, as in `variant <kind> { … }` \
                or `variant name <kind>`";
    Finding::new(&MISSING_TAG, "this variant has no tag").at(span).help(help)
}

fn duplicate(what: &str, name: &Name, first: &Name) -> Finding {
    Finding::new(&DUPLICATE_FIELD, format!("a second {what} is named {}", quoted(&name.text)))
        .at(name.span)
        .related(first.span, "the first is here")
        .help("rename one of them")
}
