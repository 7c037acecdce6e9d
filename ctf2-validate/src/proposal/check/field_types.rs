//! Field types, and the properties of those that hold no other.

use ctf2_diagnostics::Applicability::Safe;
use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, Site, rules};
use ctf2_model::limits::MAX_FIELD_CLASS_DEPTH;
use ctf2_model::proposal::{self, FieldType, Members};
use ctf2_model::{Alignment, Bits, ByteOrder};

use super::Checker;
use super::objects::{Object, common_properties};
use super::outline::Defined;
use crate::json::fixes::unwrap_alias;
use crate::proposal::bound::{Integer, Kind, Length, Name, Type};
use crate::proposal::example_templates;
use crate::proposal::notes::{Notes, RatifiedNotes, Standard, Subject, Substitute};
use crate::proposal::read::unknown_kind;
use crate::proposal_sites::Underline;
use crate::rules::{bits_fault, too_deep};

rules! {
    /// A field of a union is of a kind that the proposal does not define.
    ///
    /// That is how later revisions were to add kinds. Readers use a field that they know instead.
    UNKNOWN_UNION_FIELD = warning("unknown-union-field", "CTF2-PROP-1.0, Changes since CTF 1").example(
        example_templates::FIELD_TYPE,
        r#"{"field-type": "union", "fields": [
      {"name": "value", "field-type": {"field-type": "«posit|float»", "size": 32}},
      {"name": "raw", "field-type": {"field-type": "bitarray", "size": 32}}]}"#,
    );
}

impl<'m> Checker<'_, 'm> {
    /// The field type in the property `key`, which is [broken](Kind::Broken) after an error.
    pub(super) fn field_type(
        &mut self,
        holder: Object,
        key: &'static str,
        model: &'m FieldType,
    ) -> Type<'m> {
        let site = self.session.origins.proposal.add(holder.site, key, Underline::FieldType);
        let bound = match model {
            _ if holder.is_reported(key) => None,
            FieldType::Alias(text) => self.alias_use(Name { text, site }, model),
            _ if self.depth == MAX_FIELD_CLASS_DEPTH => self.refuse(too_deep().at(site)),
            FieldType::Unknown(it) => self.unknown_kind(&it.field_type, site),
            _ => {
                self.depth += 1;
                let bound = self.spelled_out(model, site);
                self.depth -= 1;
                bound
            }
        };
        bound.map_or_else(|| Type::broken(site), |it| *it)
    }

    /// The type of a `field` of an unknown kind, in a union that has others to fall back on.
    pub(super) fn skipped_field_type(
        &mut self,
        field: Object,
        model: &proposal::UnknownFieldType,
    ) -> Type<'m> {
        let (kind, site) = (&model.field_type, self.site(field.site, "field-type"));
        self.free_values(site, 0, &model.unknown);
        self.bytes += kind.len();
        let message = format!(
            "{} is not a kind of field type, so readers use another field of this union",
            quoted(kind)
        );
        let site = self.site(site, "field-type");
        let finding = Finding::new(&UNKNOWN_UNION_FIELD, message).at(site);
        self.report(finding.suggest(kind, FieldType::KINDS.iter().copied()));
        Type::new(Kind::Foreign, None, site, Alignment::BIT)
    }

    fn unknown_kind<T>(&mut self, kind: &str, site: Site) -> Option<T> {
        let site = self.site(site, "field-type");
        let finding = unknown_kind(kind, "field type", FieldType::KINDS).at(site);
        self.refuse(match self.known.aliases.contains_key(kind) {
            true => finding
                .help("to use an alias, write its name alone, in place of this object")
                .fix_with(Safe, unwrap_alias),
            false => finding,
        })
    }

    fn alias_use(&mut self, name: Name<'m>, model: &'m FieldType) -> Option<Box<Type<'m>>> {
        self.bytes += name.text.len();
        let Some(alias) = self.known.aliases.get(name.text).cloned() else {
            self.undefined(Defined::Alias, name);
            return None;
        };
        if self.depth + alias.target.depth > MAX_FIELD_CLASS_DEPTH {
            // In a chain of aliases, only the first link past the limit is reported.
            if !std::mem::replace(&mut self.known.has_deep_alias, true) {
                self.report(too_deep().at(name.site));
            }
            return None;
        }
        Some(Box::new(Type::new(Kind::Alias(alias), Some(model), name.site, Alignment::BIT)))
    }

    /// The result is boxed to keep the stack frames of this recursion small.
    fn spelled_out(&mut self, model: &'m FieldType, site: Site) -> Option<Box<Type<'m>>> {
        let (object, alignment) = self.open_field_type(model, site)?;
        let kind = match model {
            FieldType::Array(it) => {
                let length = self.static_length(object, &it.length);
                self.array(object, model, length, &it.element_field_type, alignment)
            }
            FieldType::Sequence(it) => {
                let length = Length::Dynamic(self.path(object, "length", &it.length));
                self.array(object, model, length, &it.element_field_type, alignment)
            }
            FieldType::Struct(it) => self.structure(object, it),
            FieldType::Union(it) => self.union(object, it, alignment.unwrap_or(Alignment::BIT)),
            FieldType::Variant(it) => self.variant(object, it),
            _ => self.scalar(object, model),
        };
        annotated(kind, model, site, alignment)
    }

    /// The object of a field type, and its alignment unless that has an error.
    fn open_field_type(
        &mut self,
        model: &'m FieldType,
        site: Site,
    ) -> Option<(Object<'m>, Option<Alignment>)> {
        let ((alignment, unknown), kind) = (common_properties(model)?, model.kind()?);
        let what = if unknown.is_empty() { String::new() } else { format!("`{kind}` field type") };
        let object = self.object(site, &what, unknown);
        self.free_values(site, 1, model.user_attrs()?);
        self.bytes += r#"{"field-type":""}"#.len() + kind.len();
        Some((object, self.alignment(object, alignment, model.default_alignment())))
    }

    fn scalar(&mut self, object: Object, model: &'m FieldType) -> Option<Kind<'m>> {
        use FieldType as F;
        Some(match model {
            F::BitArray(it) => Kind::BitArray(self.bits(object, &it.size, it.byte_order, false)?),
            F::Bool(it) => Kind::Bool(self.bits(object, &it.size, it.byte_order, false)?),
            F::Float(it) => Kind::Float(self.bits(object, &it.size, it.byte_order, true)?),
            F::Int(it) => {
                self.integer_kind(object, Some((&it.size, it.byte_order)), it.signed, None)?
            }
            F::Enum(it) => {
                let layout = Some((&it.size, it.byte_order));
                self.integer_kind(object, layout, it.signed, Some(&it.members))?
            }
            F::VarInt(it) => self.integer_kind(object, None, it.signed, None)?,
            F::VarEnum(it) => self.integer_kind(object, None, it.signed, Some(&it.members))?,
            F::VarBitArray(_) => Kind::VarBits(Substitute::VarBitArray, Default::default()),
            F::VarBool(_) => Kind::VarBits(Substitute::VarBool, Default::default()),
            F::String(_) => Kind::Text(None),
            F::TextArray(it) => Kind::Text(Some(self.static_length(object, &it.length))),
            F::TextSequence(it) => {
                Kind::Text(Some(Length::Dynamic(self.path(object, "length", &it.length))))
            }
            _ => Kind::Null,
        })
    }

    /// An integer of variable length has no `layout`, and one that is no enumeration no `members`.
    fn integer_kind(
        &mut self,
        object: Object,
        layout: Option<(&'m proposal::Integer, proposal::ByteOrder)>,
        is_signed: bool,
        members: Option<&'m Members>,
    ) -> Option<Kind<'m>> {
        let bits = layout
            .map_or(Some(None), |(size, order)| self.bits(object, size, order, false).map(Some));
        let container = bits.zip((!object.is_reported("signed")).then_some(is_signed));
        let labels =
            members.map_or(Some(None), |it| self.labels(object, it, container).map(Some))?;
        let (bits, is_signed) = container?;
        Some(Kind::Integer(Integer { bits, is_signed, base: Default::default(), labels }))
    }

    fn bits(
        &mut self,
        object: Object,
        size: &'m proposal::Integer,
        order: proposal::ByteOrder,
        is_float: bool,
    ) -> Option<Bits> {
        let byte_order = match (order, self.outline.byte_order) {
            (proposal::ByteOrder::Big, _) => ByteOrder::BigEndian,
            (proposal::ByteOrder::Default, Some(default)) => default,
            (proposal::ByteOrder::Default, None) => {
                let site = self.property(object, "byte-order");
                self.known.unordered.extend(site);
                ByteOrder::LittleEndian
            }
            _ => ByteOrder::LittleEndian,
        };
        let size = self.unsigned(object, "size", size, 1)?;
        if let Some(fault) = bits_fault(size.number.stand_in(), is_float, "size") {
            return self.refuse(fault.at(size.site));
        }
        self.need_64_bits(&size);
        Some(Bits::new(size.number.stand_in(), byte_order))
    }

    fn static_length(&mut self, object: Object, model: &'m proposal::Integer) -> Length<'m> {
        let count = self.unsigned(object, "length", model, 0).inspect(|it| self.need_64_bits(it));
        count.map_or(Length::Dynamic(None), |count| Length::Static(count.number.stand_in()))
    }
}

/// Completes a field type of that `kind`. The `alignment` is absent after an error in it.
fn annotated<'m>(
    kind: Option<Kind<'m>>,
    model: &'m FieldType,
    site: Site,
    alignment: Option<Alignment>,
) -> Option<Box<Type<'m>>> {
    // A type with a wrong alignment is kept, since paths can still lead to it. It gets the
    // alignment 8, which suits every tag. If it holds other types, its size is then unknown.
    let own_alignment = alignment.unwrap_or(Alignment::BYTE);
    let mut bound = Box::new(Type::new(kind?, Some(model), site, own_alignment));
    bound.size = bound.size.filter(|_| alignment.is_some() || bound.depth == 1);
    if let Some(attributes) = model.user_attrs().filter(|it| !it.is_empty()) {
        // Sort them into our notes, the display base, and the user's own.
        bound.attributes = attributes.clone();
        let notes = RatifiedNotes::take(&mut bound.attributes);
        if let (Kind::Integer(Integer { base, .. }) | Kind::VarBits(_, base), None) =
            (&mut bound.kind, notes.class)
        {
            *base = Standard::take(&mut bound.attributes, Subject::Integer, &notes).base;
        }
        bound.notes = (notes != RatifiedNotes::default()).then(|| Box::new(notes));
    }
    Some(bound)
}
