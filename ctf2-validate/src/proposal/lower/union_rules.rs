//! The fields of a union must end at the same bit.

use ctf2_diagnostics::wording::{counted, quoted};
use ctf2_diagnostics::{Finding, rules};
use ctf2_model::Alignment;

use super::Lowerer;
use crate::proposal::bound::{Fields, Integer, Kind, Type, Union};
use crate::proposal::example_templates;

rules! {
    /// The fields of a union end at different bits.
    ///
    /// Whichever of them a reader uses, the next field must start at the same bit. So they
    /// have one size, and none has more padding before it than another.
    UNION_SIZES_DIFFER = error("union-sizes-differ", "CTF2-PROP-1.0, Union field type").example(
        example_templates::FIELD_TYPE,
        r#"{"field-type": "union", "fields": [
      {"name": "value", "field-type": {"field-type": "float", "size": 32}},
      {"name": "raw", "field-type": {"field-type": "bitarray", "size": «64|32»}}]}"#,
    );

    /// A field of a union is more aligned than the union, so the fields may end at different bits.
    ///
    /// They have one size, but wherever the union starts on a bit that is not aligned for that
    /// field, only that field has padding before it.
    UNION_ALIGNMENTS_DIFFER = warning("union-alignments-differ", "CTF2-PROP-1.0, Union field type").example(
        example_templates::FIELD_TYPE,
        r#"{"field-type": "union", «|"alignment": 32, »"fields": [
      {"name": "raw", "field-type": {"field-type": "bitarray", "size": 32}},
      {"name": "value", "field-type": {"field-type": "float", "size": 32, "alignment": 32}}]}"#,
    );
}

/// What the metadata tells of a bit's offset in its packet: its remainder by a power of two.
#[derive(Clone, Copy)]
pub(super) struct Position {
    modulus: u128,
    remainder: u128,
}

impl Position {
    pub(super) const UNKNOWN: Self = Self { modulus: 1, remainder: 0 };
    /// The start of a packet.
    pub(super) const START: Self = Self { modulus: 1 << 63, remainder: 0 };

    /// The position after the padding for `alignment`.
    pub(super) fn aligned(self, alignment: Alignment) -> Self {
        let (alignment, modulus) = (alignment.get().into(), self.modulus);
        match alignment <= modulus {
            true => {
                Self { modulus, remainder: self.remainder.next_multiple_of(alignment) % modulus }
            }
            false => Self { modulus: alignment, remainder: 0 },
        }
    }

    /// The position after a field of `field_type` and its padding.
    pub(super) fn after(self, field_type: &Type) -> Self {
        let Self { modulus, remainder } = self.aligned(field_type.alignment);
        match (field_type.size, &field_type.core().kind) {
            (Some(size), _) => Self { modulus, remainder: (remainder + size % modulus) % modulus },
            (_, Kind::Text(_) | Kind::VarBits(..) | Kind::Integer(Integer { bits: None, .. })) => {
                Self::UNKNOWN.aligned(Alignment::BYTE)
            }
            _ => Self::UNKNOWN,
        }
    }

    /// Whether a field with `alignment` has padding before it here, unless that depends on the data.
    pub(super) fn pads(self, alignment: Alignment) -> Option<bool> {
        let alignment = u128::from(alignment.get());
        let pads = !self.remainder.is_multiple_of(alignment);
        (pads || alignment <= self.modulus).then_some(pads)
    }
}

/// The finding that two of a union's `fields` have different sizes.
pub(crate) fn differing_sizes(fields: &Fields) -> Option<Finding> {
    let mut sizes =
        fields.entries.iter().filter_map(|(name, field)| Some((name, field.field_type.size?)));
    let (first, wanted) = sizes.next()?;
    let (other, found) = sizes.find(|(_, size)| *size != wanted)?;
    let (found, other_name) = (counted(found, "bit"), quoted(other.text));
    let message = format!(
        "the union field {other_name} has {found}, but {} has {wanted}",
        quoted(first.text)
    );
    let finding = Finding::new(&UNION_SIZES_DIFFER, message)
        .at(other.site)
        .related(first.site, counted(wanted, "bit"));
    Some(finding.label(found).help("all fields of a union must end at the same bit"))
}

impl Lowerer<'_, '_> {
    /// Reports fields of one size that padding moves apart, where the union starts at the position.
    pub(super) fn compare_alignments(&mut self, union: &Union) {
        let sized = union.fields.entries.iter().filter(|(_, it)| it.field_type.size.is_some());
        let sized = sized.map(|(name, it)| (name, it.field_type.alignment));
        let (least, most) = (sized.clone().min_by_key(|it| it.1), sized.max_by_key(|it| it.1));
        let Some(((other, least), (name, most))) = least.zip(most) else { return };
        let pads = self.position.aligned(least).pads(most);
        if pads == Some(false) || differing_sizes(&union.fields).is_some() {
            return;
        }
        let (rule, ends) = match pads {
            Some(_) => (&UNION_SIZES_DIFFER, "ends"),
            None => (&UNION_ALIGNMENTS_DIFFER, "can end"),
        };
        let message = format!(
            "the union field {} {ends} later than {}, because it has an alignment of {most}",
            quoted(name.text),
            quoted(other.text)
        );
        let finding = Finding::new(rule, message)
            .at(name.site)
            .related(other.site, format!("an alignment of {least}"))
            .help(format!(
                "give the union `\"alignment\": {most}`, or give its fields one alignment"
            ));
        match pads {
            Some(_) => _ = self.refuse::<()>(name.site, finding),
            None => self.report(name.site, finding),
        }
    }
}
