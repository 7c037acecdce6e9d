//! The second walk over the classes: each becomes a field type.

use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Findings, Site};
use ctf2_model::limits::{MAX_ALIAS_EXPANSION, MAX_FIELD_CLASS_DEPTH};
use ctf2_model::proposal::{
    Array, BitArray, ByteOrder, Enum, Field, FieldType, FieldTypeAlias, Int, Members, Plain,
    Sequence, Struct, TextArray, TextSequence, Union, VarEnum, VarInt, Variant,
};
use ctf2_model::{Alignment, Attributes, Bits, Encoding, Mappings, RangeSet, Role};
use ctf2_validate::conversion::{
    BYTES_OF_A_SMALL_TYPE, Notes, ProposalNotes, RatifiedNotes, StandIn, Standard, Subject,
    Substitute, UnionNote,
};
use ctf2_validate::front_end::limit_exceeded;
use ctf2_validate::resolved::{self, Class, Kind, Length, Member, Name, Text};
use foldhash::{HashMap, HashSet};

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
                FieldType::Null(Plain::new())
            }
            Kind::Structure(it) => self.structure(&it.members),
            Kind::Array(it) => {
                self.array(&it.length, |this| this.child(0, &it.element, Alignment::BIT))
            }
            Kind::Variant(it) => self.variant(it),
            Kind::Optional(it) => self.optional(it, &mut notes),
            _ => self.scalar(class, substitute, &mut notes),
        };
        field_type.set_alignment(match &class.kind {
            Kind::Structure(it) => it.minimum_alignment.max(padding),
            _ => alignment,
        });
        if let Some(user_attrs) = field_type.user_attrs_mut() {
            *user_attrs = match &class.kind {
                Kind::Integer(it) => {
                    let standard =
                        Standard { base: it.preferred_display_base, ..Standard::default() };
                    standard.put(Subject::Integer, attributes, notes)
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

    fn structure(&mut self, members: &[Member]) -> FieldType {
        let (mut structure, mut padding) = (Struct::new(), Alignment::BIT);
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
            let field = Field::new(&**name, *field_type);
            structure.fields.push(field.user_attrs(Attributes::clone(attributes)));
        }
        structure.into()
    }

    /// An array or a sequence. The plan has the path of a sequence before any in its `element`.
    fn array(
        &mut self,
        length: &Length,
        element: impl FnOnce(&mut Self) -> Box<FieldType>,
    ) -> FieldType {
        match length {
            Length::Static(count) => Array::new(*count, element(self)).into(),
            Length::Dynamic(_) => Sequence::new(self.next_dependent().path, element(self)).into(),
        }
    }

    fn variant(&mut self, variant: &resolved::Variant) -> FieldType {
        let Dependent { path, choices } = self.next_dependent();
        let mut written = Variant::new(path, Vec::new());
        for (index, (option, label)) in variant.options.iter().zip(choices).enumerate() {
            let name = option.name.as_deref().filter(|name| *name != label).map(str::to_owned);
            let notes =
                RatifiedNotes { name, unnamed: option.name.is_none(), ..Default::default() };
            let choice = Field::new(label, *self.child(index, &option.class, Alignment::BIT));
            let user_attrs = notes.put(Attributes::clone(&option.attributes));
            written.choices.push(choice.user_attrs(user_attrs));
        }
        written.into()
    }

    fn optional(&mut self, optional: &resolved::Optional, notes: &mut RatifiedNotes) -> FieldType {
        notes.class = Some(StandIn::Optional);
        let Dependent { path, choices } = self.next_dependent();
        let sides =
            [*self.child(0, &optional.content, Alignment::BIT), FieldType::Null(Plain::new())];
        let choices = choices.into_iter().zip(sides).map(|(label, side)| Field::new(label, side));
        Variant::new(path, choices.collect::<Vec<_>>()).into()
    }

    fn scalar(
        &mut self,
        class: &Class,
        substitute: Option<Substitute>,
        notes: &mut RatifiedNotes,
    ) -> FieldType {
        let added = self.plan.labels.added(&self.address);
        notes.added_labels = added.map(|(name, _)| name.to_owned()).collect();
        match &class.kind {
            Kind::Integer(integer) => {
                let members = self.members(&integer.mappings);
                match integer.bits {
                    Some(bits) => fixed(self.bit_array(class, bits), integer.is_signed, members),
                    None => variable(integer.is_signed, members, substitute),
                }
            }
            Kind::Boolean(bits) if !notes.added_labels.is_empty() => {
                notes.class = Some(StandIn::Boolean);
                fixed(self.bit_array(class, *bits), false, self.members(&Mappings::new()))
            }
            Kind::Boolean(bits) => FieldType::Bool(self.bit_array(class, *bits)),
            Kind::Float(bits) => FieldType::Float(self.bit_array(class, *bits)),
            Kind::BitArray(bits) => self.bit_array(class, *bits).into(),
            Kind::BitMap(bits, flags) => {
                (notes.class, notes.flags) = (Some(StandIn::BitMap), (**flags).clone());
                self.bit_array(class, *bits).into()
            }
            Kind::String(text) => self.text(class, text, notes),
            Kind::Blob(blob) => {
                notes.media_type = blob.media_type.as_deref().map(str::to_owned);
                notes.class =
                    (!blob.roles.contains(&Role::MetadataStreamUuid)).then_some(StandIn::Blob);
                self.bytes(&blob.length)
            }
            _ => unreachable!("the caller has taken the classes that hold others"),
        }
    }

    fn members(&self, own: &Mappings) -> Members {
        let values = |ranges: &RangeSet| ranges.0.iter().map(|&range| range.into()).collect();
        let labels = own.iter().chain(self.plan.labels.added(&self.address));
        labels.map(|(name, ranges)| (name, values(ranges))).collect()
    }

    fn bit_array(&mut self, class: &Class, bits: Bits) -> BitArray {
        if bits.is_reversed() && bits.length > 1 {
            let why = "its bits are always in the order that goes with the byte order";
            self.refuse(class, "bit-order", why);
        }
        BitArray::new(bits.length).byte_order(match bits.byte_order {
            order if order == self.default_byte_order => ByteOrder::Default,
            ctf2_model::ByteOrder::BigEndian => ByteOrder::Big,
            ctf2_model::ByteOrder::LittleEndian => ByteOrder::Little,
        })
    }

    fn text(&mut self, class: &Class, text: &Text, notes: &mut RatifiedNotes) -> FieldType {
        match (&text.length, text.encoding) {
            (Some(Length::Static(count)), Encoding::Utf8) => TextArray::new(*count).into(),
            (Some(_), Encoding::Utf8) => TextSequence::new(self.next_dependent().path).into(),
            (Some(length), encoding) => {
                (notes.class, notes.encoding) = (Some(StandIn::String), encoding);
                self.bytes(length)
            }
            (None, encoding) => {
                if encoding != Encoding::Utf8 {
                    let why = "its strings are UTF-8, and end at the first null byte";
                    self.refuse(class, "encoding", why);
                }
                FieldType::String(Plain::new())
            }
        }
    }

    fn bytes(&mut self, length: &Length) -> FieldType {
        self.deepest = self.deepest.max(self.address.len() + 1);
        self.array(length, |_| Int::new(8).alignment(8).into())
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

fn fixed(BitArray { size, byte_order, .. }: BitArray, signed: bool, members: Members) -> FieldType {
    match members.is_empty() {
        true => Int::new(size).byte_order(byte_order).signed(signed).into(),
        false => Enum::new(size, members).byte_order(byte_order).signed(signed).into(),
    }
}

fn variable(signed: bool, members: Members, substitute: Option<Substitute>) -> FieldType {
    match substitute {
        _ if !members.is_empty() => VarEnum::new(members).signed(signed).into(),
        Some(Substitute::VarBool) if !signed => FieldType::VarBool(Plain::new()),
        Some(Substitute::VarBitArray) if !signed => FieldType::VarBitArray(Plain::new()),
        _ => VarInt::new().signed(signed).into(),
    }
}

/// Restores the union of which a conversion `kept` one field.
fn union(kept: FieldType, note: UnionNote, alignment: Alignment) -> FieldType {
    let UnionNote { name, index, other_fields: mut fields, user_attrs, field_user_attrs } = note;
    fields.insert(index.min(fields.len()), Field::new(name, kept).user_attrs(field_user_attrs));
    let mut union = FieldType::from(Union::new(fields).user_attrs(user_attrs));
    union.set_alignment(alignment);
    union
}

/// The size of a class without its children, where a plain one is 1.
fn weight(class: &Class) -> usize {
    let text = |attributes: &Attributes| {
        attributes.iter().map(|(key, it)| key.len() + it.as_json().len()).sum::<usize>()
    };
    let labels = |map: &Mappings| {
        map.iter().map(|(name, it)| name.len() + it.0.len() * BYTES_OF_A_SMALL_TYPE).sum()
    };
    let named = |name: &str, attributes: &Attributes| name.len() + text(attributes);
    let own: usize = match &class.kind {
        Kind::Integer(it) => labels(&it.mappings),
        Kind::BitMap(_, flags) => labels(flags),
        Kind::Variant(it) => it
            .options
            .iter()
            .map(|it| named(it.name.as_deref().unwrap_or(""), &it.attributes))
            .sum(),
        _ => class.members().iter().map(|it| named(&it.name, &it.attributes)).sum(),
    };
    1 + (own + text(&class.attributes)) / BYTES_OF_A_SMALL_TYPE
}
