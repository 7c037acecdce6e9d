//! A view of the model in which aliases are bound, layouts are worked out, and each part has a site.

use std::rc::Rc;

use ctf2_diagnostics::Site;
use ctf2_model::proposal::{self, FieldType};
use ctf2_model::{Alignment, Attributes, Bits, DisplayBase, RangeSet, Role, Scope};
use foldhash::HashMap;

use crate::proposal::notes::{RatifiedNotes, StandIn, Substitute};

/// A field type.
pub(crate) struct Type<'m> {
    pub(crate) kind: Kind<'m>,
    /// Absent if the type is broken or foreign.
    pub(crate) model: Option<&'m FieldType>,
    pub(crate) site: Site,
    /// The `alignment` property.
    pub(crate) own_alignment: Alignment,
    /// The effective alignment.
    pub(crate) alignment: Alignment,
    /// The number of bits, if every field has the same.
    pub(crate) size: Option<u128>,
    /// How many field types lie one inside another here, aliases expanded.
    pub(crate) depth: usize,
    /// The user attributes, less the notes and what the ratified form has properties for.
    pub(crate) attributes: Attributes,
    pub(crate) notes: Option<Box<RatifiedNotes>>,
}

pub(crate) enum Kind<'m> {
    /// It has an error, so nothing more is said about it.
    Broken,
    /// A field of a union, of a kind that the proposal does not define.
    Foreign,
    Alias(Rc<Alias<'m>>),
    Null,
    BitArray(Bits),
    Bool(Bits),
    Float(Bits),
    Integer(Integer<'m>),
    /// A `varbitarray` or a `varbool`.
    VarBits(Substitute, DisplayBase),
    /// With no length, a `string`.
    Text(Option<Length<'m>>),
    Array(Length<'m>, Box<Type<'m>>),
    Struct(Fields<'m>),
    Union(Union<'m>),
    Variant(Variant<'m>),
}

pub(crate) struct Alias<'m> {
    pub(crate) name: Name<'m>,
    pub(crate) target: Type<'m>,
    /// At least how many bytes the JSON of `target` has.
    pub(crate) bytes: usize,
    /// The depth of its ratified class. An alias has none when that class depends on where it is
    /// used, so that each use spells it out.
    pub(crate) ratified_depth: Option<usize>,
}

/// An `int`, `enum`, `varint` or `varenum`.
pub(crate) struct Integer<'m> {
    pub(crate) bits: Option<Bits>,
    pub(crate) is_signed: bool,
    pub(crate) base: DisplayBase,
    pub(crate) labels: Option<Labels<'m>>,
}

/// The values of each label, less those that readers would refuse.
pub(crate) type Labels<'m> = Named<'m, RangeSet>;

pub(crate) enum Length<'m> {
    Static(u64),
    /// `None` stands for a length that has an error.
    Dynamic(Option<Path<'m>>),
}

pub(crate) struct Path<'m> {
    /// Absent from a relative path.
    pub(crate) scope: Option<(Scope, Site)>,
    pub(crate) names: Vec<Name<'m>>,
    pub(crate) site: Site,
}

#[derive(Clone, Copy)]
pub(crate) struct Name<'m> {
    pub(crate) text: &'m str,
    pub(crate) site: Site,
}

/// A field tag that has no error of its own.
pub(crate) struct Tag<'m> {
    pub(crate) name: &'static str,
    pub(crate) role: Role,
    /// The value of the `tag` property.
    pub(crate) site: Site,
    pub(crate) path: Path<'m>,
    pub(crate) clock: Option<Name<'m>>,
}

/// Whether several classes would be an error for want of this role.
pub(crate) fn selects_class(role: Role) -> bool {
    matches!(role, Role::DataStreamClassId | Role::EventRecordClassId)
}

pub(crate) struct Field<'m> {
    pub(crate) field_type: Type<'m>,
    pub(crate) model: &'m proposal::Field,
}

pub(crate) type Fields<'m> = Named<'m, Field<'m>>;

pub(crate) struct Union<'m> {
    pub(crate) fields: Fields<'m>,
    /// The field that gives the ratified class.
    pub(crate) kept: usize,
    /// The alignment of the first field of a known kind, if another is kept in its place.
    pub(crate) displaced_alignment: Alignment,
}

pub(crate) struct Variant<'m> {
    pub(crate) tag: Option<Path<'m>>,
    pub(crate) choices: Fields<'m>,
    /// A path has one spelling for all options. So when a choice that it may pass through needs a
    /// structure around it, every choice gets one.
    wraps_all: bool,
}

impl<'m> Variant<'m> {
    pub(crate) fn new(tag: Option<Path<'m>>, choices: Fields<'m>) -> Self {
        let may_be_on_path =
            |it: &Type| matches!(it.core().kind, Kind::Integer(_) | Kind::Variant(_));
        let wraps_all = choices.types().any(|it| it.needs_padding() && may_be_on_path(it));
        Self { tag, choices, wraps_all }
    }

    /// Whether the option for `choice` is a structure around its class.
    pub(crate) fn wraps(&self, choice: &Type<'m>) -> bool {
        self.wraps_all || choice.needs_padding()
    }
}

/// Values with distinct names, in source order.
pub(crate) struct Named<'m, T> {
    pub(crate) entries: Vec<(Name<'m>, T)>,
    /// Only when there are too many to scan.
    index: HashMap<&'m str, usize>,
    /// Whether an entry is missing because of an error.
    pub(crate) is_partial: bool,
}

impl<T> Default for Named<'_, T> {
    fn default() -> Self {
        Self { entries: Vec::new(), index: HashMap::default(), is_partial: false }
    }
}

impl<'m, T> Named<'m, T> {
    const CHEAPER_TO_SCAN: usize = 16;

    pub(crate) fn push(&mut self, name: Name<'m>, value: T) {
        if self.entries.len() >= Self::CHEAPER_TO_SCAN {
            self.index.insert(name.text, self.entries.len());
        }
        self.entries.push((name, value));
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        let scanned = self.names().take(Self::CHEAPER_TO_SCAN).position(|it| it == name);
        scanned.or_else(|| self.index.get(name).copied())
    }

    pub(crate) fn get(&self, name: &str) -> Option<&T> {
        Some(&self.entries[self.position(name)?].1)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.entries.iter().map(|(name, _)| name.text)
    }
}

impl<'m> Fields<'m> {
    pub(crate) fn types(&self) -> impl Iterator<Item = &Type<'m>> {
        self.entries.iter().map(|(_, field)| &field.field_type)
    }

    pub(crate) fn type_at(&self, index: usize) -> &Type<'m> {
        &self.entries[index].1.field_type
    }
}

impl<'m> Type<'m> {
    pub(crate) fn new(
        kind: Kind<'m>,
        model: Option<&'m FieldType>,
        site: Site,
        own_alignment: Alignment,
    ) -> Self {
        let own_alignment = match &kind {
            Kind::Union(union) => own_alignment.max(union.displaced_alignment),
            _ => own_alignment,
        };
        let (inner_alignment, depth) = match &kind {
            Kind::Alias(alias) => (alias.target.alignment, alias.target.depth),
            Kind::Text(_) => (Alignment::BYTE, 1),
            Kind::Array(_, element) => (element.alignment, 1 + element.depth),
            Kind::Struct(fields) => {
                (fields.types().map(|it| it.alignment).max().unwrap_or_default(), depth(fields))
            }
            Kind::Union(union) => {
                (union.fields.type_at(union.kept).alignment, depth(&union.fields))
            }
            Kind::Variant(variant) => (Alignment::BIT, depth(&variant.choices)),
            _ => (Alignment::BIT, 1),
        };
        let (alignment, size) = (own_alignment.max(inner_alignment), static_size(&kind));
        Self {
            kind,
            model,
            site,
            own_alignment,
            alignment,
            size,
            depth,
            attributes: Attributes::new(),
            notes: None,
        }
    }

    pub(crate) fn broken(site: Site) -> Self {
        Self::new(Kind::Broken, None, site, Alignment::BIT)
    }

    /// The `field-type` property.
    pub(crate) fn kind_name(&self) -> &str {
        self.model.and_then(FieldType::kind).unwrap_or_default()
    }

    /// This type, or what it is an alias for. Binding keeps chains of aliases short.
    pub(crate) fn unaliased(&self) -> &Self {
        let mut it = self;
        while let Kind::Alias(alias) = &it.kind {
            it = &alias.target;
        }
        it
    }

    /// The type that gives the ratified class: aliases and unions are seen through.
    pub(crate) fn core(&self) -> &Self {
        match &self.unaliased().kind {
            Kind::Union(union) => union.fields.type_at(union.kept).core(),
            _ => self.unaliased(),
        }
    }

    /// The fields of a structure or a union.
    pub(crate) fn fields(&self) -> Option<&Fields<'m>> {
        match &self.kind {
            Kind::Struct(fields) | Kind::Union(Union { fields, .. }) => Some(fields),
            _ => None,
        }
    }

    pub(crate) fn as_integer(&self) -> Option<&Integer<'m>> {
        if let Kind::Integer(integer) = &self.kind { Some(integer) } else { None }
    }

    /// Whether this is an array or a sequence of 8-bit `int`s that lie on bytes, with no gaps.
    pub(crate) fn is_bytes(&self) -> bool {
        let Kind::Array(_, element) = &self.kind else { return false };
        let is_byte = element.unaliased().kind_name() == "int" && element.size == Some(8);
        is_byte && element.alignment <= Alignment::BYTE && self.alignment >= Alignment::BYTE
    }

    /// The ratified class that the notes ask for, if this type has its layout.
    pub(crate) fn stand_in(&self) -> Option<StandIn> {
        let notes = self.notes.as_ref()?;
        let is_bare_null =
            |it: &Type| matches!(it.kind, Kind::Null) && it.alignment == Alignment::BIT;
        let is_sound =
            |set: &RangeSet| !set.0.is_empty() && set.0.iter().all(|it| it.lower <= it.upper);
        notes.class.filter(|class| match (class, &self.kind) {
            (StandIn::BitMap, Kind::BitArray(_)) => {
                !notes.flags.is_empty() && notes.flags.iter().all(|(_, it)| is_sound(it))
            }
            (StandIn::Blob | StandIn::String, _) => self.is_bytes(),
            (StandIn::Boolean, Kind::Integer(it)) => it.bits.is_some() && !it.is_signed,
            (StandIn::Optional, Kind::Variant(it)) => it.choices.types().skip(1).all(is_bare_null),
            _ => false,
        })
    }

    /// Whether the ratified class has no property that could give it this type's alignment.
    pub(crate) fn needs_padding(&self) -> bool {
        let core = self.core();
        match &core.kind {
            Kind::Variant(_) => self.alignment > Alignment::BIT,
            Kind::Text(_) | Kind::VarBits(..) | Kind::Integer(Integer { bits: None, .. }) => {
                self.alignment > Alignment::BYTE
            }
            Kind::Array(..) => core.stand_in().is_some() && self.alignment > Alignment::BYTE,
            _ => false,
        }
    }
}

fn depth(fields: &Fields) -> usize {
    1 + fields.types().map(|it| it.depth).max().unwrap_or(0)
}

fn static_size(kind: &Kind) -> Option<u128> {
    let aligned =
        |offset: u128, to: &Type| offset.checked_next_multiple_of(to.alignment.get().into());
    match kind {
        Kind::Alias(alias) => alias.target.size,
        Kind::Null | Kind::Array(Length::Static(0), _) => Some(0),
        Kind::BitArray(bits) | Kind::Bool(bits) | Kind::Float(bits) => Some(bits.length.into()),
        Kind::Integer(integer) => Some(integer.bits?.length.into()),
        Kind::Text(Some(Length::Static(bytes))) => Some(u128::from(*bytes) * 8),
        Kind::Array(Length::Static(count), element) => {
            let stride = aligned(element.size?, element)?;
            stride.checked_mul((count - 1).into())?.checked_add(element.size?)
        }
        Kind::Struct(fields) if !fields.is_partial => {
            fields.types().try_fold(0, |offset, it| aligned(offset, it)?.checked_add(it.size?))
        }
        Kind::Union(union) => union.fields.type_at(union.kept).size,
        _ => None,
    }
}
