//! The second walk over the classes: each becomes a field type.

use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Findings, Site};
use ctf2_model::limits::{MAX_ALIAS_EXPANSION, MAX_FIELD_CLASS_DEPTH};
use ctf2_model::proposal::{
    BitArray, ByteOrder, Field, FieldType, FieldTypeAlias, Int, Members, Plain, Struct, TextArray,
    TextSequence, Variant,
};
use ctf2_model::{Alignment, Attributes, Bits, Encoding, Mappings, RangeSet, Role};
use ctf2_validate::conversion::{
    BYTES_OF_A_SMALL_TYPE, Notes, ProposalNotes, RatifiedNotes, StandIn, Standard, Subject,
    Substitute,
};
use ctf2_validate::front_end::limit_exceeded;
use ctf2_validate::resolved::{self, Class, Kind, Length, Member, Name};
use foldhash::{HashMap, HashSet};

use super::builders::{Count, fixed, plain, repeated, stated, union, variable};
use super::paths::{Dependent, Plan};
use super::targets::{Address, Root, substitute, unwrapped};
use crate::loss::not_in_proposal;

pub(super) struct TypeWriter<'a> {
    plan: Plan<'a>,
    findings: &'a mut Findings,
    default_byte_order: ctf2_model::ByteOrder,
    /// What each alias was first written as, and the depth of that.
    aliases: HashMap<Name, (FieldType, usize)>,
    /// The aliases that the next fragment is the first to use.
    pub(super) new_aliases: Vec<(FieldTypeAlias, Site)>,
    address: Address,
    /// The nearest member, for messages.
    field: Name,
    refused: HashSet<Site>,
    /// The greatest length of `address` that a field type has reached.
    deepest: usize,
    /// The classes that have been spelled out.
    spelled: HashSet<Site>,
    /// The size of their further copies, in small field types.
    copies: usize,
}

impl<'a> TypeWriter<'a> {
    pub(super) fn new(
        plan: Plan<'a>,
        default_byte_order: ctf2_model::ByteOrder,
        findings: &'a mut Findings,
    ) -> Self {
        let (aliases, new_aliases, address, field, refused, deepest) = Default::default();
        Self {
            plan,
            findings,
            default_byte_order,
            aliases,
            new_aliases,
            address,
            field,
            refused,
            deepest,
            spelled: HashSet::default(),
            copies: 0,
        }
    }

    /// Writes the next scope, in the order of the plan.
    pub(super) fn scope(&mut self, root: Root<'_>) -> FieldType {
        (self.address, self.deepest) = (vec![root.number], 0);
        let field_type = self.field_type(root.class, Alignment::BIT);
        if self.deepest > MAX_FIELD_CLASS_DEPTH {
            let why = format!(
                "its field types would nest too deeply (the limit MAX_FIELD_CLASS_DEPTH is {MAX_FIELD_CLASS_DEPTH})"
            );
            self.findings.push(
                not_in_proposal(format!("the scope `{}`", root.scope), &why).at(root.class.site),
            );
        }
        field_type
    }

    fn child(&mut self, index: usize, class: &Class, padding: Alignment) -> Box<FieldType> {
        self.address.push(index);
        let field_type = self.field_type(class, padding);
        self.address.pop();
        Box::new(field_type)
    }

    /// The field type of `class`. A use of an alias stays one, unless padding or labels make it differ.
    fn field_type(&mut self, class: &Class, padding: Alignment) -> FieldType {
        let is_ordinary = padding <= class.alignment && !self.plan.labels.changes(&self.address);
        let Some(name) = class.alias.as_ref().filter(|_| is_ordinary) else {
            return self.spelled_out(class, padding);
        };
        let reference = FieldType::from(&**name);
        if let Some((_, depth)) = self.aliases.get(name).filter(|_| !class.has_location()) {
            self.deepest = self.deepest.max(self.address.len() + depth);
            return reference;
        }
        let outer = std::mem::take(&mut self.deepest);
        let field_type = self.spelled_out(class, padding);
        let depth = self.deepest - self.address.len();
        self.deepest = self.deepest.max(outer);
        match self.aliases.get(name) {
            Some((first, _)) if *first != field_type => return field_type,
            Some(_) => {}
            None => {
                self.aliases.insert(name.clone(), (field_type.clone(), depth));
                self.new_aliases.push((FieldTypeAlias::new(&**name, field_type), class.site));
            }
        }
        reference
    }

    fn spelled_out(&mut self, class: &Class, padding: Alignment) -> FieldType {
        self.deepest = self.deepest.max(self.address.len());
        if !self.pay_for(class) {
            return FieldType::Null(Plain::new());
        }
        let alignment = class.alignment.max(padding);
        let mut attributes = Attributes::clone(&class.attributes);
        let ProposalNotes { field_type: substitute, unions, .. } =
            ProposalNotes::take(&mut attributes);
        if let Some(inner) = unwrapped(class) {
            return *self.child(0, inner, alignment);
        }
        let mut notes = RatifiedNotes::default();
        let mut field_type = match &class.kind {
            Kind::Structure(it)
                if it.members.is_empty() && substitute == Some(Substitute::Null) =>
            {
                FieldType::Null(plain(stated(alignment, Alignment::BIT)))
            }
            Kind::Structure(it) => self.structure(&it.members, it.minimum_alignment.max(padding)),
            Kind::Array(it) => self.array(it, alignment),
            Kind::Variant(it) => self.variant(it, alignment),
            Kind::Optional(it) => self.optional(it, alignment, &mut notes),
            _ => self.scalar(class, alignment, substitute, &mut notes),
        };
        if let Some(user_attrs) = field_type.user_attrs_mut() {
            *user_attrs = match &class.kind {
                Kind::Integer(it) => {
                    Standard { base: it.preferred_display_base, ..Standard::default() }.put(
                        Subject::Integer,
                        attributes,
                        notes,
                    )
                }
                _ => notes.put(attributes),
            };
        }
        unions.into_iter().rev().fold(field_type, |kept, note| union(kept, note, alignment))
    }

    /// Allows another copy of a class that lies in an alias. Past the limit nothing is spelled out.
    fn pay_for(&mut self, class: &Class) -> bool {
        if self.copies <= MAX_ALIAS_EXPANSION && !self.spelled.insert(class.site) {
            self.copies += weight(class);
            if self.copies > MAX_ALIAS_EXPANSION {
                let what = "aliases whose uses differ expand to too many field types";
                self.findings.push(
                    limit_exceeded(what, "MAX_ALIAS_EXPANSION", MAX_ALIAS_EXPANSION).at(class.site),
                );
            }
        }
        self.copies <= MAX_ALIAS_EXPANSION
    }

    fn structure(&mut self, members: &[Member], alignment: Alignment) -> FieldType {
        let mut structure = Struct::new();
        structure.alignment = stated(alignment, Alignment::BIT);
        let mut padding = Alignment::BIT;
        for (index, Member { name, class, attributes, .. }) in members.iter().enumerate() {
            let is_empty = matches!(&class.kind, Kind::Structure(it) if it.members.is_empty());
            if is_empty
                && attributes.is_empty()
                && index + 1 < members.len()
                && substitute(class) == Some(Substitute::Padding)
            {
                padding = padding.max(class.alignment);
                continue;
            }
            self.field = name.clone();
            let field_type = self.child(index, class, std::mem::take(&mut padding));
            structure
                .fields
                .push(Field::new(&**name, *field_type).user_attrs(Attributes::clone(attributes)));
        }
        structure.into()
    }

    fn array(&mut self, array: &resolved::Array, alignment: Alignment) -> FieldType {
        let length = self.length(&array.length);
        repeated(length, self.child(0, &array.element, Alignment::BIT), alignment)
    }

    fn variant(&mut self, variant: &resolved::Variant, alignment: Alignment) -> FieldType {
        let Dependent { path, choices } = self.next_dependent();
        let mut written = Variant::new(path, Vec::new());
        written.alignment = stated(alignment, Alignment::BIT);
        for (index, (option, label)) in variant.options.iter().zip(choices).enumerate() {
            let name = option.name.as_deref().filter(|name| *name != label).map(str::to_owned);
            let notes =
                RatifiedNotes { name, unnamed: option.name.is_none(), ..Default::default() };
            let choice = Field::new(label, *self.child(index, &option.class, Alignment::BIT));
            written
                .choices
                .push(choice.user_attrs(notes.put(Attributes::clone(&option.attributes))));
        }
        written.into()
    }

    fn optional(
        &mut self,
        optional: &resolved::Optional,
        alignment: Alignment,
        notes: &mut RatifiedNotes,
    ) -> FieldType {
        notes.class = Some(StandIn::Optional);
        let Dependent { path, choices } = self.next_dependent();
        let sides =
            [*self.child(0, &optional.content, Alignment::BIT), FieldType::Null(Plain::new())];
        let choices = choices.into_iter().zip(sides).map(|(label, side)| Field::new(label, side));
        let mut written = Variant::new(path, choices.collect::<Vec<_>>());
        written.alignment = stated(alignment, Alignment::BIT);
        written.into()
    }

    fn scalar(
        &mut self,
        class: &Class,
        alignment: Alignment,
        substitute: Option<Substitute>,
        notes: &mut RatifiedNotes,
    ) -> FieldType {
        let added = self.plan.labels.added(&self.address);
        notes.added_labels = added.map(|(name, _)| name.to_owned()).collect();
        match &class.kind {
            Kind::Integer(integer) => {
                let members = self.members(integer.mappings.iter());
                match integer.bits {
                    Some(bits) => {
                        fixed(self.bit_array(class, bits, alignment), integer.is_signed, members)
                    }
                    None => variable(alignment, integer.is_signed, members, substitute),
                }
            }
            Kind::Boolean(bits) if !notes.added_labels.is_empty() => {
                notes.class = Some(StandIn::Boolean);
                fixed(
                    self.bit_array(class, *bits, alignment),
                    false,
                    self.members(std::iter::empty()),
                )
            }
            Kind::Boolean(bits) => FieldType::Bool(self.bit_array(class, *bits, alignment)),
            Kind::Float(bits) => FieldType::Float(self.bit_array(class, *bits, alignment)),
            Kind::BitArray(bits) => self.bit_array(class, *bits, alignment).into(),
            Kind::BitMap(bits, flags) => {
                (notes.class, notes.flags) = (Some(StandIn::BitMap), (**flags).clone());
                self.bit_array(class, *bits, alignment).into()
            }
            Kind::String(text) => self.text(class, text, alignment, notes),
            Kind::Blob(blob) => {
                notes.media_type = blob.media_type.as_deref().map(str::to_owned);
                notes.class =
                    (!blob.roles.contains(&Role::MetadataStreamUuid)).then_some(StandIn::Blob);
                self.bytes(&blob.length, alignment)
            }
            _ => unreachable!("the caller has taken the classes that hold others"),
        }
    }

    fn members<'m>(&'m self, own: impl Iterator<Item = (&'m str, &'m RangeSet)>) -> Members {
        let values = |ranges: &RangeSet| ranges.0.iter().map(|&range| range.into()).collect();
        own.chain(self.plan.labels.added(&self.address))
            .map(|(name, it)| (name, values(it)))
            .collect()
    }

    fn bit_array(&mut self, class: &Class, bits: Bits, alignment: Alignment) -> BitArray {
        if bits.is_reversed() && bits.length > 1 {
            self.refuse(
                class,
                "bit-order",
                "its bits are always in the order that goes with the byte order",
            );
        }
        let mut array = BitArray::new(bits.length).byte_order(match bits.byte_order {
            order if order == self.default_byte_order => ByteOrder::Default,
            ctf2_model::ByteOrder::BigEndian => ByteOrder::Big,
            ctf2_model::ByteOrder::LittleEndian => ByteOrder::Little,
        });
        array.alignment = stated(alignment, Alignment::BIT);
        array
    }

    fn text(
        &mut self,
        class: &Class,
        text: &resolved::Text,
        alignment: Alignment,
        notes: &mut RatifiedNotes,
    ) -> FieldType {
        let Some(length) = &text.length else {
            if text.encoding != Encoding::Utf8 {
                self.refuse(
                    class,
                    "encoding",
                    "its strings are UTF-8, and end at the first null byte",
                );
            }
            return FieldType::String(plain(stated(alignment, Alignment::BYTE)));
        };
        if text.encoding != Encoding::Utf8 {
            (notes.class, notes.encoding) = (Some(StandIn::String), text.encoding);
            return self.bytes(length, alignment);
        }
        match self.length(length) {
            Count::Static(count) => TextArray::new(count).alignment(alignment.get()).into(),
            Count::Dynamic(path) => TextSequence::new(path).alignment(alignment.get()).into(),
        }
    }

    fn bytes(&mut self, length: &Length, alignment: Alignment) -> FieldType {
        self.deepest = self.deepest.max(self.address.len() + 1);
        repeated(self.length(length), Int::new(8).alignment(8).into(), alignment)
    }

    fn length(&mut self, length: &Length) -> Count {
        match length {
            Length::Static(count) => Count::Static(*count),
            Length::Dynamic(_) => Count::Dynamic(self.next_dependent().path),
        }
    }

    fn next_dependent(&mut self) -> Dependent {
        self.plan.dependents.pop_front().expect("both walks meet the locations in the same order")
    }

    fn refuse(&mut self, class: &Class, property: &'static str, why: &str) {
        if self.refused.insert(class.site) {
            let what = format!("the `{property}` of {}", quoted(&self.field));
            self.findings.push(not_in_proposal(what, why).at(class.site.property(property)));
        }
    }
}

/// The size of a class without its children, where a plain one is 1.
fn weight(class: &Class) -> usize {
    let text = |attributes: &Attributes| {
        attributes.iter().map(|(key, it)| key.len() + it.as_json().len()).sum::<usize>()
    };
    let labels = |map: &Mappings| {
        map.iter().map(|(name, it)| name.len() + it.0.len() * BYTES_OF_A_SMALL_TYPE).sum()
    };
    let own: usize = match &class.kind {
        Kind::Integer(resolved::Integer { mappings, .. }) | Kind::BitMap(_, mappings) => {
            labels(mappings)
        }
        Kind::Structure(it) => {
            it.members.iter().map(|it| it.name.len() + text(&it.attributes)).sum()
        }
        Kind::Variant(it) => it
            .options
            .iter()
            .map(|it| it.name.as_deref().map_or(0, str::len) + text(&it.attributes))
            .sum(),
        _ => 0,
    };
    1 + (own + text(&class.attributes)) / BYTES_OF_A_SMALL_TYPE
}
