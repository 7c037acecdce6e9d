//! GNU C bit fields (§4.1.6). CTF 2 has none, so they become plain integers and padding.

use ctf2_diagnostics::{Finding, Span, rules};
use ctf2_model::Alignment;

use super::Resolver;
use super::values::{POSITIVE, UNSIGNED};
use crate::example_templates;
use crate::syntax::tree::{Name, Value};
use crate::types::{FieldsId, Integer, TypeId, TypeKind, Types};

rules! {
    /// A bit field is not part of an integer, or has no fixed place in its unit.
    ///
    /// `T x:3;` takes 3 bits of a unit of type `T`, or of the next unit if they do not fit. CTF 2
    /// has no such rule, so the place has to be the same in every record.
    BAD_BIT_FIELD = error("bad-bit-field", "CTF 1.8.3 §4.1.6").example(example_templates::FIELDS, "u8 mode:«9|3»;");
}

/// What is known of a place in a structure, in bits from its start.
#[derive(Clone, Copy)]
pub(super) struct Position {
    offset: u64,
    /// After a field of varying size, `offset` is right only modulo this power of two.
    modulus: Option<Alignment>,
    /// Whether an earlier field had an error, which makes the offset unknown.
    is_lost: bool,
}

/// A structure or a variant whose body is being read.
pub(super) struct OpenCompound {
    pub(super) fields: FieldsId,
    /// Where the next member lies. An option of a variant has no known place.
    pub(super) position: Option<Position>,
    /// The greatest alignment of the units of bit fields.
    pub(super) unit_alignment: Alignment,
    /// How many padding fields have been added, which numbers their names.
    pub(super) paddings: usize,
}

impl Position {
    pub(super) const START: Self = Self { offset: 0, modulus: None, is_lost: false };

    /// The number of bits before this position, if it is the same in every record.
    pub(super) fn size(self) -> Option<u32> {
        self.offset.try_into().ok().filter(|_| self.modulus.is_none())
    }

    /// The position after a field of type `ty` that is placed at this position.
    pub(super) fn after(self, types: &Types, ty: TypeId) -> Self {
        let extent = types[ty].extent;
        let start = self.aligned(extent.alignment);
        if let Some(size) = extent.size {
            return Self { offset: start.offset + u64::from(size), ..start };
        }
        let is_whole_bytes = match types[ty].kind {
            TypeKind::String => true,
            TypeKind::Array { element, .. } => {
                extent.alignment >= Alignment::BYTE
                    && types[element].extent.size.is_some_and(|it| it % 8 == 0)
            }
            _ => false,
        };
        let modulus = Some(if is_whole_bytes { Alignment::BYTE } else { Alignment::BIT });
        Self { offset: 0, modulus, is_lost: self.is_lost || ty == TypeId::BROKEN }
    }

    fn aligned(self, alignment: Alignment) -> Self {
        let bits = alignment.get();
        // Repeated huge alignments would overflow the offset, so keep only the modulus then.
        let is_far = self.offset > 0 && bits > u32::MAX.into();
        if is_far || self.modulus.is_some_and(|modulus| modulus < alignment) {
            return Self { offset: 0, modulus: Some(alignment), ..self };
        }
        Self { offset: (self.offset + bits - 1) & !(bits - 1), ..self }
    }

    /// How many bits of the current unit are taken, if that is the same in every record.
    fn within(self, unit: u64) -> Option<u64> {
        self.modulus
            .is_none_or(|modulus| modulus.get().is_multiple_of(unit))
            .then_some(self.offset % unit)
    }
}

impl<'a> Resolver<'a, '_> {
    pub(super) fn bit_field(
        &mut self,
        name: Option<&Name<'a>>,
        unit: TypeId,
        width: &Value,
        building: &mut OpenCompound,
    ) {
        let integer = self.place_bit_field(name.is_some(), unit, width, building);
        match (name, integer) {
            (Some(name), _) => {
                let ty = self.add(integer.map(TypeKind::Integer), width.span);
                self.add_field(name, ty, building);
            }
            (None, Some(integer)) => self.add_padding(integer, width.span, building),
            (None, None) => {}
        }
    }

    /// The integer for a bit field. Adds a padding field first if alignment cannot place it.
    fn place_bit_field(
        &mut self,
        is_named: bool,
        unit: TypeId,
        width: &Value,
        building: &mut OpenCompound,
    ) -> Option<Integer> {
        let size =
            self.read_value("a bit field", width, if is_named { &POSITIVE } else { &UNSIGNED })?;
        let (unit, position, taken) = self.unit(unit, size, width.span, building)?;
        building.unit_alignment = building.unit_alignment.max(unit.alignment);
        let left = (unit.size - taken) % unit.size;
        let packed = |size| Integer { size, alignment: Alignment::BIT, ..unit };
        if size == 0 {
            return Some(packed(left));
        }
        if taken > 0 && size > left {
            if position.aligned(unit.alignment).offset.checked_sub(position.offset) == Some(left) {
                return Some(Integer { size, ..unit });
            }
            self.add_padding(packed(left), width.span, building);
        }
        Some(packed(size))
    }

    /// Checks a bit field, and gives its storage unit, its position and the unit's bits in use.
    fn unit(
        &self,
        ty: TypeId,
        size: u64,
        span: Span,
        building: &OpenCompound,
    ) -> Option<(Integer, Position, u64)> {
        let refuse = |message: String| Finding::new(&BAD_BIT_FIELD, message).at(span);
        let finding = match (self.out.types[ty].kind, building.position) {
            (TypeKind::Broken, _) | (_, Some(Position { is_lost: true, .. })) => return None,
            (TypeKind::Integer(unit), _) if size > unit.size => refuse(format!(
                "a bit field of {size} bits does not fit in its type, which has {}",
                unit.size
            )),
            (TypeKind::Integer(unit), position) => {
                if let Some((position, taken)) =
                    position.and_then(|it| Some((it, it.within(unit.size)?)))
                {
                    return Some((unit, position, taken));
                }
                refuse("the place of this bit field in its unit may differ from record to record".to_owned())
                    .help(format!(
                        "put the bit fields in a structure of their own, or write `integer {{ size = {size}; align = 1; }}`"
                    ))
            }
            _ => refuse(format!(
                "a bit field is part of an integer, not of {}",
                self.out.types.describe(ty)
            )),
        };
        self.reporter.report(finding);
        None
    }

    /// CTF 2 has no nameless member, so padding gets a name that no TSDL field can have.
    fn add_padding(&mut self, bits: Integer, span: Span, building: &mut OpenCompound) {
        if bits.size > 0 {
            building.paddings += 1;
            let name = Name { text: format!("padding-{}", building.paddings).into(), span };
            let plain = Integer {
                is_signed: false,
                has_encoding: false,
                clock: None,
                labels: None,
                ..bits
            };
            let ty = self.add(Some(TypeKind::Integer(plain)), span);
            self.add_field(&name, ty, building);
        }
    }
}
