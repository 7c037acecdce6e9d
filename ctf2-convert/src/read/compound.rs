//! The field types that hold others.

use ctf2_diagnostics::wording::{counted, quoted};
use ctf2_diagnostics::{Finding, rules};
use ctf2_model::Alignment;
use ctf2_validate::Rule;
use ctf2_validate::internal::json::{Kind as Json, Node, Object};
use ctf2_validate::internal::{DUPLICATE_MEMBER, DUPLICATE_OPTION, NO_OPTIONS, duplicate_name};

use super::Reader;
use super::field_types::foreign_kind;
use super::shapes::FIELD_KEYS;
use crate::example_templates;
use crate::tree::{Field, Fields, Kind, Length, Name, Type, Union, Variant};

rules! {
    /// The element of an array or a sequence is more aligned than the array says it is.
    ///
    /// The proposal leaves open which alignment holds. This toolkit takes the larger, as CTF 1.8
    /// and ratified CTF 2 do; a producer that took the other would lay out other bytes.
    UNDERSTATED_ALIGNMENT = warning("understated-alignment", "CTF2-PROP-1.0, design goals 1 and 4").example(
        example_templates::FIELD_TYPE,
        r#"{"field-type": "array", "length": 4, «|"alignment": 32,»
      "element-field-type": {"field-type": "float", "size": 32, "alignment": 32}}"#,
    );

    /// A union has no fields.
    ///
    /// There would be no way to read it.
    EMPTY_UNION = error("empty-union", "CTF2-PROP-1.0, table 25").example(
        example_templates::FIELD_TYPE,
        r#"{"field-type": "union", "fields": [«|{"name": "text", "field-type": {"field-type": "string"}}»]}"#,
    );

    /// The fields of a union have different sizes.
    ///
    /// Whichever of them a reader uses, the next field must start at the same bit.
    UNION_SIZES_DIFFER = error("union-sizes-differ", "CTF2-PROP-1.0, Union field type").example(
        example_templates::FIELD_TYPE,
        r#"{"field-type": "union", "fields": [
      {"name": "value", "field-type": {"field-type": "float", "size": 32}},
      {"name": "raw", "field-type": {"field-type": "bitarray", "size": «64|32»}}]}"#,
    );
}

/// What holds a list of fields.
#[derive(Clone, Copy, PartialEq)]
enum Holder {
    Struct,
    /// A union with a field of a known kind, which makes up for those of other kinds.
    TolerantUnion,
    Variant,
}

impl Holder {
    fn words(self) -> (&'static str, &'static Rule) {
        if self == Self::Variant {
            ("choice", &DUPLICATE_OPTION)
        } else {
            ("field", &DUPLICATE_MEMBER)
        }
    }
}

impl Reader<'_> {
    /// An array or a sequence. Its `alignment` is absent after an error in it.
    pub(super) fn array(
        &mut self,
        object: &Object,
        alignment: Option<Alignment>,
        length: fn(&mut Self, &Object) -> Length,
    ) -> Option<Kind> {
        let length = length(self, object);
        let element = Box::new(self.inner_type(object, "element-field-type"));
        if let Some(own) = alignment.filter(|own| *own < element.alignment) {
            self.report(understated_alignment(object, own, &element));
        }
        Some(Kind::Array(length, element))
    }

    pub(super) fn inner_type(&mut self, object: &Object, key: &str) -> Type {
        match self.required(object, key) {
            Some(node) => self.field_type(node),
            None => Type::broken(object.node().highlight()),
        }
    }

    pub(super) fn structure(&mut self, object: &Object) -> Option<Kind> {
        match object.get("fields") {
            Some(node) => self.fields(node, Holder::Struct).map(Kind::Struct),
            None => Some(Kind::Struct(Fields::default())),
        }
    }

    pub(super) fn union(&mut self, object: &Object, alignment: Alignment) -> Option<Kind> {
        let node = self.required(object, "fields")?;
        let is_known = |field: Node| field.get("field-type").and_then(foreign_kind).is_none();
        let holder =
            if node.children().any(is_known) { Holder::TolerantUnion } else { Holder::Struct };
        let fields = self.fields(node, holder)?;
        if fields.entries.is_empty() && !fields.is_partial {
            let finding =
                Finding::new(&EMPTY_UNION, "this union has no fields").at(node.highlight());
            return self.refuse(finding.help("it needs at least one"));
        }
        let first =
            fields.types().position(|it| !matches!(it.kind, Kind::Broken | Kind::Foreign))?;
        if let Some(finding) = differing_sizes(&fields) {
            self.report(finding);
        }
        let first_alignment = fields.type_at(first).alignment;
        let is_needed = |(name, field): &(Name, Field)| {
            self.needed_fields.contains(&name.span)
                && field.field_type.alignment <= alignment.max(first_alignment)
        };
        let (kept, displaced_alignment) = match fields.entries.iter().position(is_needed) {
            Some(needed) => (needed, first_alignment),
            None => (first, Alignment::BIT),
        };
        Some(Kind::Union(Union { fields, kept, displaced_alignment }))
    }

    pub(super) fn variant(&mut self, object: &Object) -> Option<Kind> {
        let tag = self.required(object, "tag").and_then(|node| self.path(node));
        let node = self.required(object, "choices")?;
        let choices = self.fields(node, Holder::Variant)?;
        if choices.entries.is_empty() && !choices.is_partial {
            let finding =
                Finding::new(&NO_OPTIONS, "this variant has no choices").at(node.highlight());
            self.report(finding.help("it needs at least one"));
        }
        Some(Kind::Variant(Variant::new(tag, choices)))
    }

    fn fields(&mut self, node: Node, holder: Holder) -> Option<Fields> {
        let mut fields = Fields::default();
        for field in node.read_kind(Json::Array, self.findings())?.children() {
            let added = self
                .field(field, holder)
                .and_then(|read| self.add_field(&mut fields, *read, holder));
            fields.is_partial |= added.is_none();
        }
        Some(fields)
    }

    fn field(&mut self, node: Node, holder: Holder) -> Option<Box<(Name, Field)>> {
        let object = self.object(node, holder.words().0, FIELD_KEYS)?;
        let name = self.required(&object, "name").and_then(|name| self.name(name));
        let field_type = match object
            .get("field-type")
            .filter(|_| holder == Holder::TolerantUnion)
            .and_then(foreign_kind)
        {
            Some(kind) => self.skipped_field_type(&kind),
            None => self.inner_type(&object, "field-type"),
        };
        let attributes = self.user_attrs(&object);
        Some(Box::new((name?, Field { field_type, attributes, span: node.span() })))
    }

    fn add_field(
        &mut self,
        fields: &mut Fields,
        (name, field): (Name, Field),
        holder: Holder,
    ) -> Option<()> {
        if let Some(first) = fields.position(&name.text) {
            let (what, rule) = holder.words();
            return self.refuse(duplicate_name(
                rule,
                what,
                &name.text,
                [fields.entries[first].0.span, name.span].map(Into::into),
            ));
        }
        fields.push(name, field);
        Some(())
    }
}

fn understated_alignment(object: &Object, own: Alignment, element: &Type) -> Finding {
    let (what, needed) = (object.what(), element.alignment);
    let message = format!("this {what} has an alignment of {own}, but its element has {needed}");
    let at =
        object.get("alignment").or(object.get("field-type")).unwrap_or(object.node()).highlight();
    let finding =
        Finding::new(&UNDERSTATED_ALIGNMENT, message).at(at).related(element.span, "the element");
    finding.help(format!("the larger holds; write `\"alignment\": {needed}` to say so"))
}

fn differing_sizes(fields: &Fields) -> Option<Finding> {
    let mut sizes =
        fields.entries.iter().filter_map(|(name, field)| Some((name, field.field_type.size?)));
    let (first, wanted) = sizes.next()?;
    let (other, found) = sizes.find(|(_, size)| *size != wanted)?;
    let (found, other_name) = (counted(found, "bit"), quoted(&other.text));
    let message = format!(
        "the union field {other_name} has {found}, but {} has {wanted}",
        quoted(&first.text)
    );
    let finding = Finding::new(&UNION_SIZES_DIFFER, message)
        .at(other.span)
        .related(first.span, counted(wanted, "bit"));
    Some(finding.label(found).help("all fields of a union must end at the same bit"))
}
