//! The field types that hold others.

use ctf2_diagnostics::Applicability::Unsafe;
use ctf2_diagnostics::{Finding, Site, rules};
use ctf2_model::Alignment;
use ctf2_model::proposal::{self, FieldType};

use super::Checker;
use super::objects::{Object, common_properties};
use crate::json::with_holder;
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
            let is_stated = common_properties(model)?.0.is_some();
            let at = self.site(object.site, if is_stated { "alignment" } else { "field-type" });
            self.report(understated_alignment(model.kind()?, own, &element).at(at));
        }
        Some(Kind::Array(length, element))
    }

    pub(super) fn structure(
        &mut self,
        object: Object,
        model: &'m proposal::Struct,
    ) -> Option<Kind<'m>> {
        let list = self.property(object, "fields")?;
        Some(Kind::Struct(self.fields(list, &model.fields, "field", false)))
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
        let fields = self.fields(list, &model.fields, "field", model.fields.iter().any(is_known));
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
        Some(Kind::Variant(Variant::new(tag, self.fields(list, &model.choices, "choice", false))))
    }

    /// Each of `models` is a `what`. A union with a field of a known kind `skips_unknown_kinds`.
    fn fields(
        &mut self,
        list: Site,
        models: &'m [proposal::Field],
        what: &str,
        skips_unknown_kinds: bool,
    ) -> Fields<'m> {
        let mut fields = Fields::default();
        for (index, model) in models.iter().enumerate() {
            let site = self.site(list, index);
            let object = self.object(site, what, &model.unknown);
            self.free_values(site, 1, &model.user_attrs);
            self.bytes += r#"{"name":"","field-type":}"#.len();
            let field_type = match &model.field_type {
                FieldType::Unknown(it) if skips_unknown_kinds => {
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

fn understated_alignment(kind: &str, own: Alignment, element: &Type) -> Finding {
    let needed = element.alignment;
    let message =
        format!("this `{kind}` field type has an alignment of {own}, but its element has {needed}");
    let finding =
        Finding::new(&UNDERSTATED_ALIGNMENT, message).related(element.site, "the element");
    finding.help(format!("the larger holds; write `\"alignment\": {needed}` to say so")).fix_with(
        Unsafe,
        move |text, spans| {
            with_holder(text, *spans.first()?, |array| {
                Some(vec![match array.get("alignment") {
                    Some(stated) => (stated.span(), needed.to_string()),
                    None => array
                        .get("element-field-type")?
                        .precede_with("alignment", &needed.to_string()),
                }])
            })
        },
    )
}
