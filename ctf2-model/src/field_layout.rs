//! How integers and strings lie in a data stream (§5.3.4, §5.3.7, §5.3.11).

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::ReadError;
use crate::keyword::keywords;
use crate::object::object;

object! {
    /// The layout of a fixed-length field (§5.3.4).
    #[derive(Copy, Hash)]
    pub struct Bits {
        required {
            /// The number of bits, at least 1.
            length: u64,
            /// The order of the field's bytes.
            byte_order: ByteOrder,
        }
        optional {
            /// The order of the field's bits. By default `first-to-last` when the byte order is
            /// `little-endian`, and `last-to-first` when it is `big-endian`.
            bit_order: BitOrder,
        }
        defaulted {
            /// The alignment of the first bit, in bits from the start of the packet.
            alignment: Alignment,
        }
    }
}

impl Bits {
    /// `length` little-endian bits.
    pub fn little_endian(length: u64) -> Self {
        Self::new(length, ByteOrder::LittleEndian)
    }

    /// `length` big-endian bits.
    pub fn big_endian(length: u64) -> Self {
        Self::new(length, ByteOrder::BigEndian)
    }

    /// Whether the bit order is not the byte order's default, which mirrors the whole value.
    pub fn is_reversed(&self) -> bool {
        let default = match self.byte_order {
            ByteOrder::LittleEndian => BitOrder::FirstToLast,
            ByteOrder::BigEndian => BitOrder::LastToFirst,
        };
        self.bit_order.is_some_and(|order| order != default)
    }
}

keywords! {
    /// The order of the bytes of a fixed-length field.
    pub enum ByteOrder {
        /// Most significant byte first.
        BigEndian = "big-endian",
        /// Least significant byte first.
        LittleEndian = "little-endian",
    }
}

keywords! {
    /// The order of the bits of a fixed-length field.
    pub enum BitOrder {
        /// The first bit read is the least significant.
        FirstToLast = "first-to-last",
        /// The first bit read is the most significant.
        LastToFirst = "last-to-first",
    }
}

keywords! {
    /// The encoding of a string.
    #[derive(Default)]
    pub enum Encoding {
        /// UTF-8.
        #[default]
        Utf8 = "utf-8",
        /// Big-endian UTF-16.
        Utf16Be = "utf-16be",
        /// Little-endian UTF-16.
        Utf16Le = "utf-16le",
        /// Big-endian UTF-32.
        Utf32Be = "utf-32be",
        /// Little-endian UTF-32.
        Utf32Le = "utf-32le",
    }
}

impl Encoding {
    /// The size of a code unit, in bytes.
    pub const fn code_unit_bytes(self) -> usize {
        match self {
            Self::Utf8 => 1,
            Self::Utf16Be | Self::Utf16Le => 2,
            Self::Utf32Be | Self::Utf32Le => 4,
        }
    }
}

/// An alignment in bits: a power of two.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u64", into = "u64")]
pub struct Alignment {
    exponent: u8,
}

impl Alignment {
    /// One bit: no padding. The default.
    pub const BIT: Self = Self { exponent: 0 };
    /// Eight bits.
    pub const BYTE: Self = Self { exponent: 3 };

    /// The alignment to `bits`, if that is a power of two.
    pub const fn new(bits: u64) -> Option<Self> {
        if bits.is_power_of_two() { Some(Self { exponent: bits.ilog2() as u8 }) } else { None }
    }

    /// The number of bits.
    pub const fn get(self) -> u64 {
        1 << self.exponent
    }
}

impl TryFrom<u64> for Alignment {
    type Error = ReadError;

    fn try_from(bits: u64) -> Result<Self, Self::Error> {
        Self::new(bits).ok_or_else(|| ReadError::new("an alignment is a power of two"))
    }
}

impl From<Alignment> for u64 {
    fn from(alignment: Alignment) -> Self {
        alignment.get()
    }
}

impl fmt::Display for Alignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

impl fmt::Debug for Alignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

/// The base in which a reader should print an integer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "u64", into = "u64")]
pub enum DisplayBase {
    /// Base 2.
    Binary = 2,
    /// Base 8.
    Octal = 8,
    /// Base 10.
    #[default]
    Decimal = 10,
    /// Base 16.
    Hexadecimal = 16,
}

impl TryFrom<u64> for DisplayBase {
    type Error = ReadError;

    fn try_from(radix: u64) -> Result<Self, Self::Error> {
        [Self::Binary, Self::Octal, Self::Decimal, Self::Hexadecimal]
            .into_iter()
            .find(|&base| u64::from(base) == radix)
            .ok_or_else(|| ReadError::new("a display base is 2, 8, 10 or 16"))
    }
}

impl From<DisplayBase> for u64 {
    fn from(base: DisplayBase) -> Self {
        base as u64
    }
}
