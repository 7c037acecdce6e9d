//! A union becomes one of its fields. A conversion keeps the others in a note, for the way back,
//! and resolved classes keep those whose ends only the data can tell.

use ctf2_diagnostics::Step;
use ctf2_model::proposal::{self, ByteOrder, FieldType};
use ctf2_model::{Bits, FieldClass, Member};

use super::Lowerer;
use super::classes::Outer;
use super::path_lookup::Frame;
use super::roles::Marks;
use crate::proposal::bound::{Integer, Kind, Type, Union, Variant};
use crate::proposal::notes::UnionNote;
use crate::session::Goal;
use crate::sites::UNION_FIELDS;
use crate::span_table::SpanNode;

impl<'t> Lowerer<'_, 't> {
    pub(super) fn union(
        &mut self,
        holder: &'t Type<'t>,
        union: &'t Union<'t>,
        marks: Marks<'_>,
        node: SpanNode,
        mut outer: Outer,
    ) -> Option<Box<FieldClass>> {
        self.compare_alignments(union);
        for index in (0..union.fields.entries.len()).filter(|&index| index != union.kept) {
            self.other_field(Frame { holder, index }, union, node);
        }
        // After an error nothing is written, and the model may nest too deeply to be cloned.
        if self.session.goal().converts()
            && !self.is_dropped
            && !self.session.findings().has_errors()
        {
            outer.notes.unions.push(self.note(holder, union)?);
        }
        let (name, kept) = &union.fields.entries[union.kept];
        self.frames.push(Frame { holder, index: union.kept });
        let class = self.spelled_out(&kept.field_type, marks.within(name.text), node, outer);
        self.frames.pop();
        class
    }

    /// Checks a field that `union` does not keep, and hands it to the shared rules if decoding must
    /// find out where it ends. The class of the kept field is at `node`.
    fn other_field(&mut self, frame: Frame<'t>, union: &'t Union<'t>, node: SpanNode) {
        let (name, field) = &union.fields.entries[frame.index];
        let field_type = &field.field_type;
        let ends_with_kept = field_type.size.and(frame.holder.size).is_some()
            && self.position.pads(field_type.alignment) == Some(false);
        if ends_with_kept || self.session.goal() != Goal::Resolve {
            return self.check_only(frame, node);
        }
        let kept = self.session.origins.proposal.lowered.pointer(node);
        let index = self.session.validator.union_fields.get(&kept).map_or(0, Vec::len);
        let steps = [UNION_FIELDS.into(), Step::Index(index)];
        let member = steps.into_iter().fold(node, |node, step| self.node(node, step, name.site));
        let node = self.node(member, "field-class", field_type.site);
        let class = self.dropped(frame, node);
        let member = Member::new(name.text, class).attributes(field.model.user_attrs.clone());
        self.session.validator.union_fields.entry(kept).or_default().push(member);
    }

    /// Follows the paths of a field or a choice that has no place in the ratified form.
    pub(super) fn check_only(&mut self, frame: Frame<'t>, parent: SpanNode) {
        let node = self.node(parent, "dropped", frame.child().site);
        self.dropped(frame, node);
    }

    fn dropped(&mut self, frame: Frame<'t>, node: SpanNode) -> FieldClass {
        let before = (self.is_dropped, self.deepest, self.depth);
        (self.is_dropped, self.depth) = (true, 0);
        self.frames.push(frame);
        let class = self.wrapped_if(false, frame.child(), Marks::default(), node);
        self.frames.pop();
        (self.is_dropped, self.deepest, self.depth) = before;
        class
    }

    fn note(&mut self, holder: &Type, union: &Union) -> Option<UnionNote> {
        let (name, kept) = &union.fields.entries[union.kept];
        let mut other_fields = Vec::new();
        for (_, field) in union.fields.entries.iter().filter(|(other, _)| other.site != name.site) {
            let mut model = field.model.clone();
            self.detach(&mut model.field_type, &field.field_type)?;
            other_fields.push(model);
        }
        Some(UnionNote {
            name: name.text.to_owned(),
            index: union.kept,
            other_fields,
            user_attrs: holder.attributes.clone(),
            field_user_attrs: kept.model.user_attrs.clone(),
        })
    }

    /// Frees `model`, a copy of what `bound` is a view of, from aliases and the default byte order.
    fn detach(&mut self, model: &mut FieldType, bound: &Type) -> Option<()> {
        match (&bound.kind, model) {
            (Kind::Alias(alias), model) => {
                self.pay_for(alias, bound)?;
                *model = alias.target.model?.clone();
                self.detach(model, &alias.target)?;
            }
            (
                Kind::BitArray(bits)
                | Kind::Bool(bits)
                | Kind::Float(bits)
                | Kind::Integer(Integer { bits: Some(bits), .. }),
                FieldType::BitArray(proposal::BitArray { byte_order, .. })
                | FieldType::Bool(proposal::BitArray { byte_order, .. })
                | FieldType::Float(proposal::BitArray { byte_order, .. })
                | FieldType::Int(proposal::Int { byte_order, .. })
                | FieldType::Enum(proposal::Enum { byte_order, .. }),
            ) => *byte_order = stated_byte_order(*bits),
            (
                Kind::Array(_, element),
                FieldType::Array(proposal::Array { element_field_type: model, .. })
                | FieldType::Sequence(proposal::Sequence { element_field_type: model, .. }),
            ) => self.detach(model, element)?,
            (
                Kind::Struct(fields)
                | Kind::Union(Union { fields, .. })
                | Kind::Variant(Variant { choices: fields, .. }),
                FieldType::Struct(proposal::Struct { fields: models, .. })
                | FieldType::Union(proposal::Union { fields: models, .. })
                | FieldType::Variant(proposal::Variant { choices: models, .. }),
            ) => {
                for (model, bound) in models.iter_mut().zip(fields.types()) {
                    self.detach(&mut model.field_type, bound)?;
                }
            }
            _ => {}
        }
        Some(())
    }
}

fn stated_byte_order(bits: Bits) -> ByteOrder {
    match bits.byte_order {
        ctf2_model::ByteOrder::BigEndian => ByteOrder::Big,
        ctf2_model::ByteOrder::LittleEndian => ByteOrder::Little,
    }
}
