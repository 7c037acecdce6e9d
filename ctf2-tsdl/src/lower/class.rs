//! From types to field classes.

use ctf2_diagnostics::Span;
use ctf2_model::{
    Alignment, Bits, ByteOrder, DynamicLengthArray, DynamicLengthString, FieldClass,
    FixedLengthBitArray, FixedLengthSignedInteger, FixedLengthUnsignedInteger, Mappings, Member,
    NullTerminatedString, Roles, StaticLengthArray, StaticLengthString, Structure,
};
use ctf2_validate::front_end::{BROKEN_NAME, SpanNode};
use ctf2_validate::resolved::Origins;

use super::place::{Holder, Place};
use super::reference::Count;
use super::special_fields::has_special_fields;
use super::{Frame, Lowerer, weight};
use crate::resolve::LOST_FROM_TSDL;
use crate::types::{FieldsId, Integer, LabelsId, Length, Type, TypeId, TypeKind};

impl<'d> Lowerer<'d, '_> {
    /// The class of a field of type `ty` at `place`.
    pub(super) fn class(&mut self, ty: TypeId, place: Place<'d>) -> FieldClass {
        self.reached_types[ty.index()] = true;
        if !self.spend(1 + weight(place.name), place.span) {
            return self.broken();
        }
        if let Some(class) = self.special_class(ty, place) {
            self.place_definition(ty, place);
            self.independent_of = None;
            return class;
        }
        if self.aliases.is_shared(ty) || self.scope.is_none() && self.types[ty].name.is_some() {
            return self.shared_class(ty, place);
        }
        self.place_definition(ty, place);
        // A scalar has no parts that need spans, so it reuses the span node of its field.
        let node = match self.types[ty].kind {
            TypeKind::Struct { .. } | TypeKind::Variant { .. } | TypeKind::Array { .. } => {
                self.session.spans().add(place.parent, place.property, self.types[ty].span)
            }
            _ => place.parent,
        };
        self.expand(ty, place, node)
    }

    /// Records the definition span of a type that gets no alias, so that `ctf2 diff` can show it.
    fn place_definition(&mut self, ty: TypeId, place: Place<'d>) {
        if let Some(name) = self.types.name(ty).filter(|_| place.holder != Holder::Fragment) {
            let spans = self.session.spans();
            spans.add(place.parent, Origins::TYPE_NAME, name.span);
            let node = spans.add(place.parent, Origins::TYPE_DEFINITION, self.types[ty].span);
            self.place_labels(ty, node);
        } else if self.labels_to_place(ty).is_some() {
            let node = self.session.spans().add(place.parent, place.property, place.span);
            self.place_labels(ty, node);
        }
    }

    /// Records the spans of the labels of `ty` under `node`.
    pub(super) fn place_labels(&mut self, ty: TypeId, node: SpanNode) {
        let Some(labels) = self.labels_to_place(ty) else { return };
        let spans = self.session.spans();
        let mappings = spans.add(node, "mappings", self.types[ty].span);
        for (label, _) in self.types[labels].table.entries() {
            spans.add(mappings, label.text.to_string(), label.span);
        }
    }

    /// The labels whose spans to record. None for a plain check, since no rule needs them.
    fn labels_to_place(&self, ty: TypeId) -> Option<LabelsId> {
        match self.types[ty].kind {
            TypeKind::Integer(integer) if self.session.goal().resolves() => integer.labels,
            _ => None,
        }
    }

    /// Lowers `ty` inline, never as an alias. The spans of its parts are recorded under `node`.
    pub(super) fn expand(&mut self, ty: TypeId, place: Place<'d>, node: SpanNode) -> FieldClass {
        match self.types[ty].kind {
            TypeKind::Struct { members, alignment } => {
                self.structure(members, alignment, place, node)
            }
            TypeKind::Variant { options, tag } => self.variant(ty, options, tag, place, node),
            TypeKind::Array { element, length } => self.array(element, length, place, node),
            TypeKind::Integer(integer) => self.integer(integer, Roles::new(), place.span),
            TypeKind::FloatingPoint(it) => FieldClass::FixedLengthFloatingPointNumber(
                FixedLengthBitArray::new(self.bits(it.size, it.alignment, it.byte_order)),
            ),
            TypeKind::String => NullTerminatedString::new().into(),
            TypeKind::Broken => self.broken(),
        }
    }

    pub(super) fn integer(&mut self, integer: Integer, roles: Roles, span: Span) -> FieldClass {
        if integer.has_encoding {
            let message =
                "this integer loses its `encoding`: only an array of aligned bytes becomes text";
            self.warn_of_loss(span, message);
        }
        let bits = self.bits(integer.size, integer.alignment, integer.byte_order);
        let mappings = integer.labels.map(|labels| self.mappings(labels, span)).unwrap_or_default();
        if integer.is_signed {
            FixedLengthSignedInteger::new(bits)
                .preferred_display_base(integer.base)
                .mappings(mappings)
                .into()
        } else {
            let class = FixedLengthUnsignedInteger::new(bits).preferred_display_base(integer.base);
            class.mappings(mappings).roles(roles).into()
        }
    }

    fn warn_of_loss(&mut self, span: Span, message: &str) {
        if self.session.goal().converts() && self.scope.is_some() {
            self.report(&LOST_FROM_TSDL, span, message.to_owned(), |it| it);
        }
    }

    fn bits(&self, size: u64, alignment: Alignment, byte_order: Option<ByteOrder>) -> Bits {
        Bits::new(size, byte_order.unwrap_or(self.native_order)).alignment(alignment)
    }

    #[inline(never)]
    fn mappings(&mut self, labels: LabelsId, span: Span) -> Mappings {
        let labels = self.types[labels].table.entries();
        let work =
            labels.iter().map(|(label, ranges)| 1 + weight(&label.text) + ranges.others.len());
        if !self.spend(work.sum(), span) {
            return Mappings::new();
        }
        let named = labels.iter().filter(|(label, _)| !label.text.is_empty());
        named.map(|(label, ranges)| (&*label.text, ranges.to_set())).collect()
    }

    fn structure(
        &mut self,
        members: FieldsId,
        alignment: Alignment,
        place: Place<'d>,
        node: SpanNode,
    ) -> FieldClass {
        let count = self.types[members].table.entries().len();
        let mut classes = Vec::with_capacity(count);
        let list = self.session.spans().add(node, "member-classes", place.span);
        let has_roles = self.scope.is_some_and(has_special_fields);
        for (position, (name, field)) in self.types[members].table.entries().iter().enumerate() {
            // Fast path: most members are plain integers, which lower the same way anywhere.
            if let Type {
                kind: TypeKind::Integer(integer @ Integer { clock: None, labels: None, .. }),
                name: None,
                ..
            } = self.types[field.ty]
                && !has_roles
                && self.spend(1 + weight(&name.text), name.span)
            {
                self.session.spans().add(list, position, name.span);
                let class = self.integer(integer, Roles::new(), name.span);
                classes.push(Member::new(field.unescaped(name), class));
                continue;
            }
            let frame = Frame { fields: members, is_variant: false, current: position };
            let (name, class) = self.field(frame, place, list, position);
            classes.push(Member::new(name, class));
            if self.budget.is_none() {
                return self.broken();
            }
        }
        self.reached_fields[members.index()] = true;
        if !self.types[members].is_complete {
            classes.push(Member::new(BROKEN_NAME, self.broken()));
        }
        Structure::new().minimum_alignment(alignment).member_classes(classes).into()
    }

    /// The name and the class of the field that `frame` points at, which is item `index` of `list`.
    pub(super) fn field(
        &mut self,
        frame: Frame,
        outer: Place<'d>,
        list: SpanNode,
        index: usize,
    ) -> (&'d str, FieldClass) {
        let (name, field) = &self.types[frame.fields].table.entries()[frame.current];
        let place = Place {
            parent: self.session.spans().add(list, index, name.span),
            property: "field-class",
            holder: if frame.is_variant { Holder::Variant } else { Holder::Structure },
            name: field.unescaped(name),
            span: name.span,
            is_in_array: outer.is_in_array,
        };
        self.frames.push(frame);
        let class = self.class(field.ty, place);
        self.frames.pop();
        (place.name, class)
    }

    fn array(
        &mut self,
        element: TypeId,
        length: Length,
        place: Place<'d>,
        node: SpanNode,
    ) -> FieldClass {
        let count = match length {
            Length::Fixed(length) => Some(Count::Fixed(length)),
            Length::Reference(reference) => {
                let span = self.types[reference].path.span;
                self.session.spans().add(node, "length-field-location", span);
                self.count(reference)
            }
        };
        let place = Place {
            parent: node,
            property: "element-field-class",
            holder: Holder::Array,
            is_in_array: true,
            ..place
        };
        let is_text = self.types.is_character(element);
        if is_text
            && let TypeKind::Integer(it) = self.types[element].kind
            && (it.labels.is_some() || it.clock.is_some())
        {
            let message = "this array becomes text, whose characters have no labels and no `map`";
            self.warn_of_loss(place.span, message);
        }
        let element = (!is_text).then(|| Box::new(self.class(element, place)));
        match (count, element) {
            (Some(Count::Fixed(length)), None) => StaticLengthString::new(length).into(),
            (Some(Count::Fixed(length)), Some(element)) => {
                StaticLengthArray::new(length, element).into()
            }
            (Some(Count::Field(location)), None) => DynamicLengthString::new(location).into(),
            (Some(Count::Field(location)), Some(element)) => {
                DynamicLengthArray::new(location, element).into()
            }
            (None, _) => self.broken(),
        }
    }
}
