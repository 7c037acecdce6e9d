//! A union becomes its first known field. A note keeps the others, for the way back.

use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, Span};
use ctf2_model::proposal::{self, ByteOrder, FieldType};
use ctf2_model::{Bits, FieldClass};
use ctf2_validate::front_end::SpanNode;
use serde::de::DeserializeOwned;

use super::Lowerer;
use super::classes::Outer;
use super::search::Frame;
use super::tags::Marks;
use crate::notes::{LOST_IN_CONVERSION, UnionNote};
use crate::tree::{Integer, Kind, Type, Union};

impl<'t> Lowerer<'_, 't> {
    pub(super) fn union(
        &mut self,
        holder: &'t Type,
        union: &'t Union,
        marks: Marks<'_>,
        node: SpanNode,
        mut outer: Outer,
    ) -> Option<Box<FieldClass>> {
        for index in (0..union.fields.entries.len()).filter(|&index| index != union.kept) {
            self.check_only(Frame { holder, index }, union.fields.type_at(index), node);
        }
        if self.session.goal().converts() && !self.is_dropped {
            outer.notes.unions.push(self.note(holder, union)?);
        }
        let (name, kept) = &union.fields.entries[union.kept];
        self.frames.push(Frame { holder, index: union.kept });
        let class = self.spelled_out(&kept.field_type, marks.within(&name.text), node, outer);
        self.frames.pop();
        class
    }

    /// Follows the paths of a field or a choice that has no place in the ratified form.
    pub(super) fn check_only(&mut self, frame: Frame<'t>, field_type: &'t Type, parent: SpanNode) {
        let before = (
            std::mem::replace(&mut self.is_dropped, true),
            self.deepest,
            std::mem::take(&mut self.depth),
        );
        let node = self.node(parent, "dropped", field_type.span);
        self.frames.push(frame);
        self.class(field_type, Marks::default(), node);
        self.frames.pop();
        (self.is_dropped, self.deepest, self.depth) = before;
    }

    fn note(&mut self, holder: &Type, union: &Union) -> Option<UnionNote> {
        let (name, kept) = &union.fields.entries[union.kept];
        let mut other_fields = Vec::new();
        for (other, field) in
            union.fields.entries.iter().filter(|(other, _)| other.span != name.span)
        {
            // Text that needed a repair is not worth a second reader, since nothing decodes by it.
            let Some(mut model) = self.reread::<proposal::Field>(field.span) else {
                let message = format!(
                    "the field {} of this union is left out: its text has a fault",
                    quoted(&other.text)
                );
                self.report(other.span, Finding::new(&LOST_IN_CONVERSION, message).at(other.span));
                continue;
            };
            self.detach(&mut model.field_type, &field.field_type)?;
            other_fields.push(model);
        }
        Some(UnionNote {
            name: name.text.clone(),
            index: union.kept,
            other_fields,
            user_attrs: holder.attributes.clone(),
            field_user_attrs: kept.attributes.clone(),
        })
    }

    fn reread<T: DeserializeOwned>(&self, span: Span) -> Option<T> {
        serde_json::from_str(&self.session.source().text()[span.range()]).ok()
    }

    /// Frees `model`, which is `read` in the serde model, from aliases and the default byte order.
    fn detach(&mut self, model: &mut FieldType, read: &Type) -> Option<()> {
        match (&read.kind, model) {
            (Kind::Alias(alias), model) => {
                self.pay_for(alias, read)?;
                *model = self.reread(alias.target.extent).unwrap_or_else(|| model.clone());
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
                | Kind::Variant(crate::tree::Variant { choices: fields, .. }),
                FieldType::Struct(proposal::Struct { fields: models, .. })
                | FieldType::Union(proposal::Union { fields: models, .. })
                | FieldType::Variant(proposal::Variant { choices: models, .. }),
            ) => {
                for (model, read) in models.iter_mut().zip(fields.types()) {
                    self.detach(&mut model.field_type, read)?;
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
