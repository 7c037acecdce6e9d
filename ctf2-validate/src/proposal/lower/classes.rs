//! The class of each field type, with the padding and wrapping that keep every bit in its place.

use ctf2_diagnostics::{Finding, Site, Step};
use ctf2_model::limits::MAX_FIELD_CLASS_DEPTH;
use ctf2_model::{
    Alignment, Attributes, Bits, DynamicLengthArray, DynamicLengthBlob, DynamicLengthString,
    Encoding, FieldClass, FieldLocation, FixedLengthBitArray, FixedLengthBitMap,
    FixedLengthSignedInteger, FixedLengthUnsignedInteger, Mappings, Member, NullTerminatedString,
    Role, StaticLengthArray, StaticLengthBlob, StaticLengthString, Structure,
    VariableLengthSignedInteger, VariableLengthUnsignedInteger,
};
use foldhash::HashSet;

use super::path_lookup::Frame;
use super::roles::Marks;
use super::union_rules::Position;
use super::{Lowerer, WRAPPED_NAME};
use crate::limit::BYTES_OF_A_SMALL_TYPE;
use crate::proposal::bound::{Alias, Fields, Integer, Kind, Length, Type};
use crate::proposal::notes::{LOST_IN_CONVERSION, Notes, ProposalNotes, StandIn, Substitute};
use crate::rules::broken_class;
use crate::span_table::SpanNode;

/// A length in the ratified form.
enum Count {
    Static(u64),
    Dynamic(FieldLocation),
}

/// What the unions around a type ask of its class.
#[derive(Default)]
pub(super) struct Outer {
    pub(super) alignment: Alignment,
    pub(super) notes: ProposalNotes,
}

impl<'t> Lowerer<'_, 't> {
    /// The class of `field_type`. If it [needs padding](Type::needs_padding), the caller adds that.
    pub(super) fn class(
        &mut self,
        field_type: &'t Type<'t>,
        marks: Marks<'_>,
        node: SpanNode,
    ) -> FieldClass {
        if let Kind::Alias(alias) = &field_type.kind
            && let Some(depth) = alias.ratified_depth.filter(|_| marks.is_empty())
        {
            let fits = self.has_room(depth, field_type);
            return if fits { alias.name.text.into() } else { broken_class() };
        }
        if !self.has_room(1, field_type) {
            return broken_class();
        }
        let before = (self.depth, self.position);
        (self.depth, self.position) = (self.depth + 1, self.position.aligned(field_type.alignment));
        let class = self.spelled_out(field_type, marks, node, Outer::default());
        (self.depth, self.position) = before;
        class.map_or_else(broken_class, |class| *class)
    }

    /// The class of `field_type`, as the one member of an aligned structure if that is asked for.
    pub(super) fn wrapped_if(
        &mut self,
        wraps: bool,
        field_type: &'t Type<'t>,
        marks: Marks<'_>,
        node: SpanNode,
    ) -> FieldClass {
        if !wraps && !needs_padding(field_type, marks) {
            return self.class(field_type, marks, node);
        }
        let steps = ["member-classes".into(), Step::Index(0), "field-class".into()];
        let node =
            steps.into_iter().fold(node, |node, step| self.node(node, step, field_type.site));
        self.depth += 1;
        let class = self.class(field_type, marks, node);
        self.depth -= 1;
        substitute(Substitute::Wrapper, field_type.alignment).member(WRAPPED_NAME, class).into()
    }

    fn has_room(&mut self, levels: usize, field_type: &Type) -> bool {
        self.deepest = self.deepest.max(self.depth + levels);
        let fits = self.depth + levels <= MAX_FIELD_CLASS_DEPTH;
        if !fits && !self.session.findings().has_errors() {
            let why = format!(
                "with the structures that align them, classes would nest too deeply (the limit MAX_FIELD_CLASS_DEPTH is {MAX_FIELD_CLASS_DEPTH})"
            );
            self.has_no_class::<()>(field_type.site, "this field type", &why);
        }
        fits
    }

    /// Gives `None` after an error. The result is boxed to keep the stack frames of this recursion small.
    pub(super) fn spelled_out(
        &mut self,
        field_type: &'t Type<'t>,
        marks: Marks<'_>,
        node: SpanNode,
        outer: Outer,
    ) -> Option<Box<FieldClass>> {
        let Outer { alignment, mut notes } = outer;
        let alignment = alignment.max(field_type.own_alignment);
        let mut class = match &field_type.kind {
            Kind::Broken | Kind::Foreign => return None,
            Kind::Alias(alias) => {
                self.pay_for(alias, field_type)?;
                return self.spelled_out(&alias.target, marks, node, Outer { alignment, notes });
            }
            Kind::Union(union) => {
                return self.union(field_type, union, marks, node, Outer { alignment, notes });
            }
            Kind::Struct(fields) => self.structure(field_type, fields, alignment, marks, node),
            Kind::Variant(variant) => self.variant(field_type, variant, marks, node)?,
            Kind::Array(length, element)
                if field_type.stand_in().is_none() && !marks.make_blob(field_type) =>
            {
                self.array(field_type, length, element, alignment, node)?
            }
            _ => self.scalar(field_type, alignment, marks, node)?,
        };
        notes.field_type = match field_type.kind {
            Kind::Null => Some(Substitute::Null),
            Kind::VarBits(kind, _) => Some(kind),
            _ => None,
        };
        let attributes = class.annotations_mut()?.0;
        *attributes = notes.put(field_type.attributes.clone());
        self.measure(attributes, node);
        Some(class)
    }

    /// Allows one more copy of an alias, whose cost is in step with its size.
    pub(super) fn pay_for(&mut self, alias: &Alias, user: &Type) -> Option<()> {
        // Inside another alias, defer to its uses, which would copy this one again anyway.
        alias.ratified_depth.map(drop).or_else(|| self.scope_or_defer().map(drop))?;
        self.spend(1 + alias.bytes / BYTES_OF_A_SMALL_TYPE, user.site)
    }

    fn structure(
        &mut self,
        holder: &'t Type<'t>,
        fields: &'t Fields<'t>,
        mut alignment: Alignment,
        marks: Marks<'_>,
        node: SpanNode,
    ) -> Box<FieldClass> {
        let list = self.node(node, "member-classes", holder.site);
        let mut members = Vec::with_capacity(fields.entries.len());
        for (index, (name, field)) in fields.entries.iter().enumerate() {
            let (field_type, marks) = (&field.field_type, marks.within(name.text));
            match needs_padding(field_type, marks) {
                true if index == 0 => alignment = alignment.max(field_type.alignment),
                true => members.push(padding(fields, index)),
                false => {}
            }
            let member = self.node(list, members.len(), name.site);
            let node = self.node(member, "field-class", field_type.site);
            self.frames.push(Frame { holder, index });
            let class = self.class(field_type, marks, node);
            self.frames.pop();
            self.position = self.position.after(field_type);
            self.measure(&field.model.user_attrs, member);
            members.push(Member::new(name.text, class).attributes(field.model.user_attrs.clone()));
        }
        Structure::new().minimum_alignment(alignment).member_classes(members).into()
    }

    fn array(
        &mut self,
        holder: &'t Type<'t>,
        length: &'t Length<'t>,
        element: &'t Type<'t>,
        alignment: Alignment,
        node: SpanNode,
    ) -> Option<Box<FieldClass>> {
        let count = self.count(length, node);
        let node = self.node(node, "element-field-class", element.site);
        self.frames.push(Frame { holder, index: 0 });
        self.position = Position::UNKNOWN;
        let class = Box::new(self.wrapped_if(false, element, Marks::default(), node));
        self.frames.pop();
        let alignment = if alignment > element.alignment { alignment } else { Alignment::BIT };
        Some(match count? {
            Count::Static(count) => {
                StaticLengthArray::new(count, class).minimum_alignment(alignment).into()
            }
            Count::Dynamic(location) => {
                DynamicLengthArray::new(location, class).minimum_alignment(alignment).into()
            }
        })
    }

    fn count(&mut self, length: &'t Length<'t>, node: SpanNode) -> Option<Count> {
        match length {
            Length::Static(count) => Some(Count::Static(*count)),
            Length::Dynamic(path) => self.length(path.as_ref()?, node).map(Count::Dynamic),
        }
    }

    /// Warns that the part at `site` has attributes and no class of its own.
    pub(super) fn lose_attributes(&mut self, site: Site, why: &str) {
        if self.session.goal().converts() && !self.is_dropped {
            let message = format!("the attributes here are left out: {why}");
            self.report(site, Finding::new(&LOST_IN_CONVERSION, message).at(site));
        }
    }

    fn scalar(
        &mut self,
        field_type: &'t Type<'t>,
        alignment: Alignment,
        marks: Marks<'_>,
        node: SpanNode,
    ) -> Option<Box<FieldClass>> {
        let (stand_in, notes) = (field_type.stand_in(), field_type.notes.as_deref());
        if let Some(tag) = marks.first_site() {
            self.node(node, "roles", tag);
        }
        if let Kind::Array(_, byte) = &field_type.kind
            && !byte.unaliased().attributes.is_empty()
        {
            self.lose_attributes(byte.site, "a BLOB or a string has no class for its bytes");
        }
        let array = |bits: &Bits| FixedLengthBitArray::new(bits.alignment(alignment));
        Some(match (&field_type.kind, notes) {
            (Kind::Null, _) => Structure::new().minimum_alignment(alignment).into(),
            (Kind::BitArray(bits), Some(notes)) if stand_in.is_some() => {
                FixedLengthBitMap::new(bits.alignment(alignment), notes.flags.clone()).into()
            }
            (Kind::BitArray(bits), _) => array(bits).into(),
            (Kind::Float(bits), _) => {
                FieldClass::FixedLengthFloatingPointNumber(array(bits)).into()
            }
            (Kind::Bool(bits), _) => FieldClass::FixedLengthBoolean(array(bits)).into(),
            (Kind::Integer(Integer { bits: Some(bits), .. }), _) if stand_in.is_some() => {
                FieldClass::FixedLengthBoolean(array(bits)).into()
            }
            (Kind::Integer(it), _) => {
                integer(it, alignment, mappings(field_type, it), marks.roles(field_type))
            }
            (Kind::VarBits(_, base), _) => {
                VariableLengthUnsignedInteger::new().preferred_display_base(*base).into()
            }
            (Kind::Text(None), _) => NullTerminatedString::new().into(),
            (Kind::Text(Some(length)), _) => string(self.count(length, node)?, Encoding::Utf8),
            (Kind::Array(length, _), Some(notes))
                if stand_in == Some(StandIn::String) && !marks.make_blob(field_type) =>
            {
                string(self.count(length, node)?, notes.encoding)
            }
            (Kind::Array(length, _), _) => {
                let media_type = notes.and_then(|it| it.media_type.clone());
                blob(self.count(length, node)?, media_type, marks.roles(field_type))
            }
            _ => return None,
        })
    }
}

fn needs_padding(field_type: &Type, marks: Marks<'_>) -> bool {
    field_type.needs_padding()
        || (field_type.alignment > Alignment::BYTE && marks.make_blob(field_type))
}

fn substitute(reason: Substitute, alignment: Alignment) -> Structure {
    let notes = ProposalNotes { field_type: Some(reason), ..ProposalNotes::default() };
    Structure::new().minimum_alignment(alignment).attributes(notes.put(Attributes::new()))
}

/// The empty member that aligns the field at `index`. No two get the same name.
fn padding(fields: &Fields, index: usize) -> Member {
    let mut name = format!("padding_{index}");
    while fields.position(&name).is_some() {
        name.push('_');
    }
    Member::new(name, substitute(Substitute::Padding, fields.type_at(index).alignment))
}

fn mappings(field_type: &Type, integer: &Integer) -> Mappings {
    let added: HashSet<_> =
        field_type.notes.iter().flat_map(|it| &it.added_labels).map(String::as_str).collect();
    let labels = integer.labels.iter().flat_map(|labels| &labels.entries);
    let kept = labels.filter(|(name, ranges)| !ranges.0.is_empty() && !added.contains(name.text));
    kept.map(|(name, ranges)| (name.text, ranges.clone())).collect()
}

fn integer(
    integer: &Integer,
    alignment: Alignment,
    mappings: Mappings,
    roles: Vec<Role>,
) -> Box<FieldClass> {
    macro_rules! shown {
        ($class:expr) => {
            $class.preferred_display_base(integer.base).mappings(mappings)
        };
    }
    match (integer.bits.map(|bits| bits.alignment(alignment)), integer.is_signed) {
        (Some(bits), true) => shown!(FixedLengthSignedInteger::new(bits)).into(),
        (Some(bits), false) => shown!(FixedLengthUnsignedInteger::new(bits)).roles(roles).into(),
        (None, true) => shown!(VariableLengthSignedInteger::new()).into(),
        (None, false) => shown!(VariableLengthUnsignedInteger::new()).roles(roles).into(),
    }
}

fn string(count: Count, encoding: Encoding) -> Box<FieldClass> {
    match count {
        Count::Static(count) => StaticLengthString::new(count).encoding(encoding).into(),
        Count::Dynamic(location) => DynamicLengthString::new(location).encoding(encoding).into(),
    }
}

fn blob(count: Count, media_type: Option<String>, roles: Vec<Role>) -> Box<FieldClass> {
    match count {
        Count::Static(count) => {
            let mut blob = StaticLengthBlob::new(count).roles(roles);
            blob.media_type = media_type;
            blob.into()
        }
        Count::Dynamic(location) => {
            let mut blob = DynamicLengthBlob::new(location);
            blob.media_type = media_type;
            blob.into()
        }
    }
}
