//! A field as a tracer writes it: its layout, and where its value comes from.

use ctf2_model::{Bits, RangeSet};

use crate::interface::Type;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) alignment: u64,
    pub(crate) content: Content,
}

/// The number of a field whose value is kept, since a later one must agree with it.
pub(crate) type Kept = usize;

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Number(Number),
    /// Text in UTF-8.
    Text(Extent),
    /// The members, each with the name of its part of the caller's value, if it has one.
    Structure(Vec<(Option<String>, Node)>),
    Array {
        element: Box<Node>,
        extent: Extent,
        has_values: bool,
    },
    Optional {
        content: Box<Node>,
        selector: Option<Selector>,
        has_value: bool,
    },
    Variant {
        definition: usize,
        options: Vec<(Option<Selector>, Node)>,
    },
    /// The forms of a header, the shortest first, each with the bits of its timestamp.
    Forms(Vec<(u64, Node)>),
}

#[derive(Clone, Debug)]
pub(crate) struct Number {
    /// `None` for a variable-length integer.
    pub(crate) bits: Option<Bits>,
    pub(crate) is_signed: bool,
    pub(crate) source: Source,
    pub(crate) kept: Option<Kept>,
}

#[derive(Clone, Debug)]
pub(crate) enum Source {
    Argument(Type),
    Constant(i128),
    State(State),
    /// A member of the same structure decides it.
    Sibling(String, Decision),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum State {
    Now,
    BeginTime,
    ContentLength,
    TotalLength,
    SequenceNumber,
    Discarded,
}

#[derive(Clone, Debug)]
pub(crate) enum Decision {
    TextLength,
    /// The number of elements, times this.
    Length(u64),
    Presence,
    /// The value for each option of the choice with this definition.
    Choice(usize, Vec<i128>),
}

/// How long a text or an array is.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Extent {
    Static(u64),
    /// It ends with a zero.
    Terminated,
    /// As the caller's value, which decides the length field.
    Free,
    /// The number of elements, times the second value, must be that of an earlier field.
    Agreed(Kept, u64),
}

/// The values that an earlier field must have for an option, or for a present optional.
#[derive(Clone, Debug)]
pub(crate) struct Selector {
    pub(crate) kept: Kept,
    pub(crate) ranges: RangeSet,
}

impl Node {
    pub(crate) fn structure(alignment: u64, members: Vec<(Option<String>, Self)>) -> Self {
        Self { alignment, content: Content::Structure(members) }
    }

    pub(crate) fn number(
        bits: Option<Bits>,
        alignment: u64,
        is_signed: bool,
        source: Source,
    ) -> Self {
        Self { alignment, content: Content::Number(Number { bits, is_signed, source, kept: None }) }
    }

    /// The nodes that lie directly in this one.
    pub(crate) fn children(&self) -> Vec<&Self> {
        match &self.content {
            Content::Number(_) | Content::Text(_) => Vec::new(),
            Content::Structure(members) => members.iter().map(|(_, it)| it).collect(),
            Content::Array { element: only, .. } | Content::Optional { content: only, .. } => {
                vec![only]
            }
            Content::Variant { options, .. } => options.iter().map(|(_, it)| it).collect(),
            Content::Forms(forms) => forms.iter().map(|(_, it)| it).collect(),
        }
    }

    /// A power of two that divides the size of every field in it, and at most 64.
    pub(crate) fn grain(&self) -> u64 {
        match &self.content {
            Content::Number(Number { bits: Some(bits), .. }) => 1 << bits.length.trailing_zeros(),
            Content::Number(_) | Content::Text(_) => 8,
            _ => self.children().into_iter().map(Self::grain).min().unwrap_or(64),
        }
    }

    /// The bit of a byte at which it ends if it follows the bit `start`. `None` depends on the values.
    pub(crate) fn end_bit(&self, start: Option<u64>) -> Option<u64> {
        let start = match self.alignment {
            8.. => Some(0),
            alignment => start.map(|it| it.next_multiple_of(alignment) % 8),
        };
        let same = |a: Option<u64>, b| a.filter(|_| a == b);
        let children = self.children().into_iter();
        match &self.content {
            Content::Number(it) => Some((start? + it.bits.map_or(0, |it| it.length)) % 8),
            Content::Text(_) => start,
            Content::Structure(_) => children.fold(start, |at, it| it.end_bit(at)),
            Content::Array { element, extent: Extent::Static(count), .. }
                if matches!(element.content, Content::Number(_)) =>
            {
                // The ends of the elements repeat after eight.
                (0..=(count - 1) % 8).fold(start, |at, _| element.end_bit(at))
            }
            Content::Array { .. } | Content::Optional { .. } => {
                children.map(|it| it.end_bit(start)).fold(start, same)
            }
            Content::Variant { .. } | Content::Forms(_) => {
                children.map(|it| it.end_bit(start)).reduce(same)?
            }
        }
    }

    pub(crate) fn largest_alignment(&self) -> u64 {
        self.children().into_iter().map(Self::largest_alignment).fold(self.alignment, u64::max)
    }

    /// An upper bound of its bits if each dynamic part is there once.
    pub(crate) fn static_bits(&self) -> u64 {
        const LONGEST_NUMBER: u64 = 80;
        let inner = self.children().into_iter().map(Self::static_bits).fold(0, u64::saturating_add);
        self.alignment.saturating_add(match self.content {
            Content::Number(_) => LONGEST_NUMBER,
            Content::Text(Extent::Static(bytes)) => bytes.saturating_mul(8),
            Content::Array { extent: Extent::Static(count), .. } => inner.saturating_mul(count),
            _ => inner,
        })
    }

    /// Whether it takes at least one bit, whatever the values.
    pub(crate) fn takes_room(&self) -> bool {
        match self.content {
            Content::Number(_) | Content::Text(Extent::Terminated | Extent::Static(1..)) => true,
            Content::Array { extent: Extent::Terminated, .. } => true,
            Content::Structure(_) | Content::Array { extent: Extent::Static(1..), .. } => {
                self.children().into_iter().any(Self::takes_room)
            }
            Content::Variant { .. } | Content::Forms(_) => {
                self.children().into_iter().all(Self::takes_room)
            }
            _ => false,
        }
    }
}
