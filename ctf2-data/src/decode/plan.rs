//! Plans: the steps that decode a field, with its structures flattened.

use std::ops::Range;

use ctf2_model::{Bits, ByteOrder, Encoding};

use crate::bits;
use crate::roles::RoleSet;

/// The plan that keeps values and the plan that skims, for the same scopes.
#[derive(Debug)]
pub(crate) struct Plans {
    pub(super) keeping: Plan,
    pub(super) skimming: Plan,
}

impl Plans {
    #[inline]
    pub(super) fn get<const KEEP: bool>(&self) -> &Plan {
        if KEEP { &self.keeping } else { &self.skimming }
    }
}

#[derive(Debug)]
pub(crate) struct Plan {
    /// The alignment to start with.
    pub(super) alignment: u64,
    /// The last step is always [`Step::End`], which checks that the skipped bits are there.
    pub(super) ops: Box<[Op]>,
}

/// A field of up to eight whole bytes, in a run.
#[derive(Clone, Copy, Debug)]
pub(super) struct RunField {
    /// In bytes, from the start of the run.
    pub(super) offset: usize,
    pub(super) length: u64,
    pub(super) order: ByteOrder,
    /// The sign bit of a signed field, or 0 for an unsigned one.
    sign: u64,
}

impl RunField {
    pub(super) fn new(length: u64, order: ByteOrder, is_signed: bool) -> Self {
        Self { offset: 0, length, order, sign: u64::from(is_signed) << (length - 1) }
    }

    /// The same field in a run that has `bytes` more before it.
    pub(super) fn after(self, bytes: usize) -> Self {
        Self { offset: self.offset + bytes, ..self }
    }

    pub(super) fn is_signed(&self) -> bool {
        self.sign != 0
    }

    #[inline(always)]
    pub(super) fn read(&self, run: &[u8]) -> u64 {
        let raw = bits::read_at_byte(run, self.offset, self.length, self.order);
        (raw ^ self.sign).wrapping_sub(self.sign)
    }
}

#[derive(Debug)]
pub(super) struct Op {
    /// The bits to pass over first: padding of a known size, and the fields that are skimmed.
    pub(super) lead: u64,
    pub(super) step: Step,
}

#[derive(Debug)]
#[repr(u8)]
pub(super) enum Step {
    End,
    Align(u64),
    /// Neighbouring whole-byte fields on which nothing depends, and their total length in bits.
    Run(Vec<RunField>, u64),
    /// Up to eight whole bytes, in the usual bit order.
    Whole {
        length: u8,
        order: ByteOrder,
        usage: Usage,
    },
    /// Any other fixed-length field.
    Bits(Bits, Usage),
    Leb128(Usage),
    NullTerminated(Encoding),
    String(Count, Encoding),
    Blob(Count),
    Uuid,
    Array(Count, Box<Elements>),
    /// An array that is skimmed, and the bits of each element.
    Stride(Count, u64),
    Choice(Box<Choice>),
    /// Tries every field of a proposal's union, and stays where it is.
    Union(Box<Union>),
    /// Empties these slots.
    Forget(Range<usize>),
}

/// How to read an integer or a boolean, and the location slot and roles that need its value.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Usage {
    pub(super) slot: Option<u32>,
    pub(super) roles: RoleSet,
    pub(super) is_signed: bool,
    pub(super) is_boolean: bool,
}

impl Usage {
    pub(super) fn is_wanted(self) -> bool {
        self.slot.is_some() || self.roles != RoleSet::default()
    }
}

/// The length of a string, a BLOB or an array.
#[derive(Clone, Copy, Debug)]
pub(super) enum Count {
    Static(u64),
    Dynamic(Source),
}

/// Where the value of a location is found.
#[derive(Clone, Copy, Debug)]
pub(super) struct Source {
    pub(super) slot: u32,
    pub(super) is_signed: bool,
}

#[derive(Debug)]
pub(super) struct Elements {
    pub(super) plan: Plan,
    /// No element takes fewer bits.
    pub(super) least_bits: u64,
    /// The number of classes in an element.
    pub(super) weight: u64,
}

/// The fields of a union, which must end at the same bit.
#[derive(Debug)]
pub(super) struct Union {
    /// The field that is decoded for good.
    pub(super) kept: Plan,
    pub(super) others: Vec<Plan>,
}

/// A variant, or an optional as a choice between its content and nothing.
#[derive(Debug)]
pub(super) struct Choice {
    pub(super) selector: Source,
    /// Disjoint ranges in ascending order, each with the index of its plan.
    pub(super) ranges: Vec<(i128, i128, usize)>,
    pub(super) plans: Vec<Plan>,
    pub(super) is_optional: bool,
}

impl Choice {
    #[inline]
    pub(super) fn select(&self, value: i128) -> Option<usize> {
        let &(lower, _, index) = self.ranges.get(self.ranges.partition_point(|it| it.1 < value))?;
        (lower <= value).then_some(index)
    }
}
