//! The labels of integers and the flags of bit maps, by value.

use ctf2_validate::resolved::{Class, Kind};

use crate::range_index::RangeIndex;

/// The labels of an integer class or the flags of a bit map class, indexed by value.
#[derive(Debug)]
pub struct Labels {
    names: Vec<Box<str>>,
    index: RangeIndex,
    are_flags: bool,
}

impl Labels {
    /// The labels of `class`, if it has any and its fields have at most 64 bits.
    pub fn of(class: &Class) -> Option<Self> {
        let (mappings, are_flags) = match &class.kind {
            _ if class.bits().is_some_and(|bits| bits.length > 64) => return None,
            Kind::Integer(integer) => (&integer.mappings, false),
            Kind::BitMap(_, flags) => (flags, true),
            _ => return None,
        };
        let names: Vec<_> = mappings.iter().map(|it| it.0.into()).collect();
        let index = RangeIndex::new(mappings.iter().map(|it| it.1));
        (!names.is_empty()).then_some(Self { names, index, are_flags })
    }

    /// Unstable: whether one value can have several labels.
    pub fn can_be_several(&self) -> bool {
        self.are_flags || self.index.has_overlap()
    }

    /// The labels that `value` has, in the order of the metadata.
    pub fn of_value(&self, value: i128) -> impl Iterator<Item = &str> {
        let mut found: Vec<_> = match self.are_flags {
            true => {
                let set_bits = (0..64).filter(|bit| value >> bit & 1 == 1);
                set_bits.flat_map(|bit| self.index.holding(bit)).collect()
            }
            false => self.index.holding(value).collect(),
        };
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|index| &*self.names[index])
    }
}
