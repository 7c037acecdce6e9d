//! Integers of any size (the proposal's "m-int"), as JSON numbers or constant integer objects.

use serde::Serialize;

use super::UnknownProperties;
use super::object::open_object;
use super::read::{Read, Shaped, fault};
use crate::outline::Node;
use crate::{DisplayBase, Value};

open_object! {
    /// An integer spelled as an object, in any of four bases (table 3).
    pub struct ConstantInteger {
        required {
            /// The digits, with no prefix other than `-` for a negative value.
            value: String,
        }
        defaulted {
            /// The radix of the digits.
            base: DisplayBase,
        }
    }
}

/// An integer of any size. It keeps its spelling, and two are equal when their spellings are.
///
/// ```
/// use ctf2_model::proposal::Integer;
///
/// let integer: Integer = serde_json::from_str(r#"{"base": 16, "value": "-ff"}"#)?;
/// assert_eq!(integer.to_i128(), Some(-255));
/// assert_eq!(serde_json::to_string(&Integer::from(u64::MAX))?, r#"{"value":"18446744073709551615"}"#);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Integer(Spelling);

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
enum Spelling {
    Small(i64),
    Large(Value),
    Constant(Box<ConstantInteger>),
}

impl Integer {
    /// The integer that `constant` spells, if it has digits and they fit its base.
    pub fn from_constant(constant: ConstantInteger) -> Option<Self> {
        has_only_digits(&constant.value, constant.base)
            .then(|| Self(Spelling::Constant(Box::new(constant))))
    }

    /// The constant integer object, if the integer is spelled as one.
    pub fn as_constant(&self) -> Option<&ConstantInteger> {
        if let Spelling::Constant(constant) = &self.0 { Some(constant) } else { None }
    }

    /// The value, if it fits.
    pub fn to_i128(&self) -> Option<i128> {
        match &self.0 {
            Spelling::Small(value) => Some((*value).into()),
            Spelling::Large(number) => number.as_json().parse().ok(),
            Spelling::Constant(it) => i128::from_str_radix(&it.value, it.base as u32).ok(),
        }
    }
}

fn has_only_digits(text: &str, base: DisplayBase) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(base as u32))
}

impl Default for Integer {
    fn default() -> Self {
        Self(Spelling::Small(0))
    }
}

macro_rules! from_primitives {
    ($($primitive:ty),+) => {$(
        /// A number in the signed 64-bit range, and an object beyond, as the proposal recommends.
        impl From<$primitive> for Integer {
            fn from(value: $primitive) -> Self {
                let constant = || Box::new(ConstantInteger::new(value.to_string()));
                Self(value.try_into().ok().map_or_else(|| Spelling::Constant(constant()), Spelling::Small))
            }
        }
    )+};
}

from_primitives!(i8, i16, i32, i64, i128, u8, u16, u32, u64, u128);

impl From<crate::Integer> for Integer {
    fn from(integer: crate::Integer) -> Self {
        integer.get().into()
    }
}

impl Read for Integer {
    fn read(node: &Node<'_>) -> Shaped<Self> {
        let text = node.text;
        if text.starts_with('{') {
            let unfit = || fault(node, "`value` is not made of the digits of its base");
            Self::from_constant(ConstantInteger::read(node)?).ok_or_else(unfit)
        } else if let Ok(small) = text.parse() {
            Ok(Self(Spelling::Small(small)))
        } else if has_only_digits(text, DisplayBase::Decimal) {
            Value::read(node).map(|number| Self(Spelling::Large(number)))
        } else {
            Err(fault(node, "expected an integer"))
        }
    }
}
