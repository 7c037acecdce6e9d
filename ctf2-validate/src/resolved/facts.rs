//! What is computed about a class when it is resolved.

use ctf2_model::{Alignment, PathElement};

use super::{Blob, Class, Kind, Length, Substitute, Text};

/// Against the limit on expansion, so many bytes of one text count as a class.
const BYTES_OF_A_LONG_TEXT: usize = 16 << 10;

/// A summary of a class and its descendants, cached so that shared classes are not walked again.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Facts {
    /// The number of classes with aliases expanded, this one included.
    pub(crate) weight: u32,
    /// The same for the other fields of the unions in it.
    pub(crate) union_weight: u32,
    /// The long texts of the classes with a location, aliases expanded, in [`BYTES_OF_A_LONG_TEXT`].
    /// Each use has its own copy of such a class, so commands read those texts again.
    pub(crate) text_weight: u32,
    pub(crate) depth: u16,
    pub(crate) has_location: bool,
    pub(crate) has_role: bool,
    pub(crate) can_hold_bits: bool,
    /// Whether the class is a stand-in for one with an error, and so satisfies every rule.
    pub(crate) is_broken: bool,
    /// Whether the class is or contains such a stand-in.
    pub(crate) has_broken: bool,
    /// What the class itself stands for in a proposal.
    pub(crate) substitute: Option<Substitute>,
}

impl Facts {
    pub(crate) fn of(class: &Class) -> Self {
        let (has_location, has_role) = (class.location().is_some(), !class.roles().is_empty());
        let own = Self { weight: 1, depth: 1, has_location, has_role, ..Self::default() };
        let mut facts = match &class.kind {
            Kind::String(Text { length: Some(Length::Static(0)), .. })
            | Kind::Blob(Blob { length: Length::Static(0), .. }) => own,
            Kind::Array(array) if matches!(array.length, Length::Static(0)) => {
                Self { can_hold_bits: false, ..own.with_children(class) }
            }
            Kind::Structure(_) | Kind::Array(_) | Kind::Optional(_) | Kind::Variant(_) => {
                own.with_children(class)
            }
            _ => Self { can_hold_bits: true, ..own },
        };
        if facts.has_location {
            facts.text_weight = facts.text_weight.saturating_add(own_text_weight(class));
        }
        facts
    }

    pub(crate) fn full_weight(self) -> u32 {
        self.weight.saturating_add(self.union_weight)
    }

    fn with_children(self, class: &Class) -> Self {
        class.children().map(|child| child.facts).fold(self, |facts, child| Self {
            weight: facts.weight.saturating_add(child.weight),
            union_weight: facts.union_weight.saturating_add(child.union_weight),
            text_weight: facts.text_weight.saturating_add(child.text_weight),
            depth: facts.depth.max(child.depth + 1),
            has_location: facts.has_location | child.has_location,
            has_role: facts.has_role | child.has_role,
            can_hold_bits: facts.can_hold_bits | child.can_hold_bits,
            has_broken: facts.has_broken | child.has_broken,
            ..facts
        })
    }
}

fn own_text_weight(class: &Class) -> u32 {
    let weight = |text: &str| (text.len() / BYTES_OF_A_LONG_TEXT) as u32;
    let path = class.location().into_iter().flat_map(|it| &it.written.path);
    let of_path = path.map(|it| if let PathElement::Member(name) = it { weight(name) } else { 0 });
    let others: u32 = match &class.kind {
        Kind::Blob(it) => it.media_type.as_deref().map_or(0, weight),
        Kind::Variant(it) => {
            it.options.iter().filter_map(|it| it.name.as_deref()).map(weight).sum()
        }
        _ => class.members().iter().map(|it| weight(&it.name)).sum(),
    };
    of_path.sum::<u32>() + others
}

impl Kind {
    pub(crate) fn alignment(&self) -> Alignment {
        match self {
            Self::BitArray(bits) | Self::BitMap(bits, _) => bits.alignment,
            Self::Boolean(bits) | Self::Float(bits) => bits.alignment,
            Self::Integer(integer) => integer.bits.map_or(Alignment::BYTE, |bits| bits.alignment),
            Self::String(_) | Self::Blob(_) => Alignment::BYTE,
            Self::Structure(it) => {
                let members = it.members.iter().map(|member| member.class.alignment);
                members.fold(it.minimum_alignment, Alignment::max)
            }
            Self::Array(array) => array.minimum_alignment.max(array.element.alignment),
            Self::Optional(_) | Self::Variant(_) => Alignment::BIT,
        }
    }
}
