//! The field types that hold others.

use ctf2_diagnostics::{Finding, Site, rules};
use ctf2_model::Alignment;
use ctf2_model::proposal::{self, FieldType};

use super::Checker;
use super::objects::Object;
use crate::proposal::bound::{Field, Fields, Kind, Length, Name, Type, Union, Variant};
use crate::proposal::example_templates;
use crate::proposal::lower::differing_sizes;
use crate::rules::{DUPLICATE_MEMBER, DUPLICATE_OPTION, NO_OPTIONS, duplicate_name};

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
}

/// What holds a list of fields.
#[derive(Clone, Copy, PartialEq)]
enum Holder {
    Struct,
    /// A union with a field of a known kind, which makes up for those of other kinds.
    TolerantUnion,
    Variant,
}

impl<'m> Checker<'_, 'm> {
    /// An array or a sequence. Its `alignment` is absent after an error in it.
    pub(super) fn array(
        &mut self,
        object: Object,
        model: &FieldType,
        length: Length<'m>,
        element: &'m FieldType,
        alignment: Option<Alignment>,
    ) -> Option<Kind<'m>> {
        let element = Box::new(self.field_type(object, "element-field-type", element));
        if let Some(own) = alignment.filter(|own| *own < element.alignment) {
            self.understated_alignment(object, model, own, &element);
        }
        Some(Kind::Array(length, element))
    }

    fn understated_alignment(
        &mut self,
        object: Object,
        model: &FieldType,
        own: Alignment,
        element: &Type,
    ) {
        let (kind, stated, needed) = match model {
            FieldType::Array(it) => ("array", &it.alignment, element.alignment),
            FieldType::Sequence(it) => ("sequence", &it.alignment, element.alignment),
            _ => return,
        };
        let message = format!(
            "this `{kind}` field type has an alignment of {own}, but its element has {needed}"
        );
        let at = self.site(object.site, if stated.is_some() { "alignment" } else { "field-type" });
        let finding = Finding::new(&UNDERSTATED_ALIGNMENT, message)
            .at(at)
            .related(element.site, "the element");
        self.report(
            finding.help(format!("the larger holds; write `\"alignment\": {needed}` to say so")),
        );
    }

    pub(super) fn structure(
        &mut self,
        object: Object,
        model: &'m proposal::Struct,
    ) -> Option<Kind<'m>> {
        let list = self.property(object, "fields")?;
        Some(Kind::Struct(self.fields(list, &model.fields, Holder::Struct)))
    }

    pub(super) fn union(
        &mut self,
        object: Object,
        model: &'m proposal::Union,
        alignment: Alignment,
    ) -> Option<Kind<'m>> {
        let list = self.property(object, "fields")?;
        if model.fields.is_empty() {
            let finding = Finding::new(&EMPTY_UNION, "this union has no fields").at(list);
            return self.refuse(finding.help("it needs at least one"));
        }
        let is_known = |it: &proposal::Field| !matches!(it.field_type, FieldType::Unknown(_));
        let holder =
            if model.fields.iter().any(is_known) { Holder::TolerantUnion } else { Holder::Struct };
        let fields = self.fields(list, &model.fields, holder);
        self.keep_one_field(fields, alignment)
    }

    /// The union of `fields`. It keeps the one that a path needs, or else the first known one.
    fn keep_one_field(&mut self, fields: Fields<'m>, alignment: Alignment) -> Option<Kind<'m>> {
        let first =
            fields.types().position(|it| !matches!(it.kind, Kind::Broken | Kind::Foreign))?;
        if let Some(finding) = differing_sizes(&fields) {
            self.report(finding);
        }
        let first_alignment = fields.type_at(first).alignment;
        let is_needed = |(name, field): &(Name, Field)| {
            !self.needed_fields.is_empty()
                && self.needed_fields.contains(&self.session.origins.proposal.pointer(name.site))
                && field.field_type.alignment <= alignment.max(first_alignment)
        };
        let (kept, displaced_alignment) = match fields.entries.iter().position(is_needed) {
            Some(needed) => (needed, first_alignment),
            None => (first, Alignment::BIT),
        };
        Some(Kind::Union(Union { fields, kept, displaced_alignment }))
    }

    pub(super) fn variant(
        &mut self,
        object: Object,
        model: &'m proposal::Variant,
    ) -> Option<Kind<'m>> {
        let tag = self.path(object, "tag", &model.tag);
        let list = self.property(object, "choices")?;
        if model.choices.is_empty() {
            let finding = Finding::new(&NO_OPTIONS, "this variant has no choices").at(list);
            self.report(finding.help("it needs at least one"));
        }
        Some(Kind::Variant(Variant::new(tag, self.fields(list, &model.choices, Holder::Variant))))
    }

    fn fields(&mut self, list: Site, models: &'m [proposal::Field], holder: Holder) -> Fields<'m> {
        let what = if holder == Holder::Variant { "choice" } else { "field" };
        let mut fields = Fields::default();
        for (index, model) in models.iter().enumerate() {
            let site = self.site(list, index);
            let object = self.object(site, what, &model.unknown);
            self.free_values(site, 1, &model.user_attrs);
            self.bytes += r#"{"name":"","field-type":}"#.len();
            let field_type = match &model.field_type {
                FieldType::Unknown(it) if holder == Holder::TolerantUnion => {
                    self.skipped_field_type(object, it)
                }
                known => self.field_type(object, "field-type", known),
            };
            let name = self.name(object, "name", &model.name);
            match name.filter(|&name| self.is_new_name(name, &fields, what)) {
                Some(name) => fields.push(name, Field { field_type, model }),
                None => fields.is_partial = true,
            }
        }
        fields
    }

    /// Reports a `name` that one of `fields`, each a `what`, has already.
    fn is_new_name(&mut self, name: Name, fields: &Fields, what: &str) -> bool {
        let Some(first) = fields.position(name.text) else { return true };
        let rule = if what == "choice" { &DUPLICATE_OPTION } else { &DUPLICATE_MEMBER };
        let places = [fields.entries[first].0.site, name.site].map(Into::into);
        self.report(duplicate_name(rule, what, name.text, places));
        false
    }
}
