//! The values of fields.

use ctf2_diagnostics::wording::{list, quoted};
use ctf2_validate::resolved::{Class, Member, Name};

use crate::decode::{Field, Tape, declared};
use crate::{float, string};

/// The value of a field. That of a variant is the value of its option.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// An optional field that is not there, or a `null` of the proposal.
    Nil,
    /// A boolean.
    Boolean(bool),
    /// An unsigned integer, a bit array or a bit map.
    Unsigned(u64),
    /// A signed integer.
    Signed(i64),
    /// A floating point number of 16, 32 or 64 bits.
    Float(f64),
    /// The bits of a field wider than 64, the most significant byte first.
    Wide(Vec<u8>),
    /// A string.
    String(String),
    /// The bytes of a string that is ill-formed in its encoding.
    IllFormed(Vec<u8>),
    /// A BLOB.
    Blob(Vec<u8>),
    /// The elements of an array.
    Array(Vec<Value>),
    /// The members of a structure, in order.
    Structure(Vec<(Name, Value)>),
}

impl Value {
    /// The member of a structure that is called `name`.
    pub fn get(&self, name: &str) -> Option<&Self> {
        let Self::Structure(members) = self else { return None };
        members.iter().find(|member| &*member.0 == name).map(|member| &member.1)
    }

    /// The value of an integer of either sign.
    pub fn as_integer(&self) -> Option<i128> {
        match *self {
            Self::Unsigned(value) => Some(value.into()),
            Self::Signed(value) => Some(value.into()),
            _ => None,
        }
    }

    /// The text of a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The value in a few words, for a message.
    pub(crate) fn brief(&self) -> String {
        match self {
            Self::Nil => "`null`".into(),
            Self::Boolean(value) => format!("`{value}`"),
            Self::Unsigned(value) => value.to_string(),
            Self::Signed(value) => value.to_string(),
            Self::Float(value) => format!("{value:?}"),
            Self::String(text) => format!("the string {}", quoted(text)),
            Self::Wide(bytes) | Self::IllFormed(bytes) | Self::Blob(bytes) => {
                format!("the bytes {}", quoted(&format!("{bytes:02x?}")))
            }
            Self::Array(elements) => format!("an array of {}", elements.len()),
            Self::Structure(members) if members.is_empty() => "an empty object".into(),
            Self::Structure(members) => {
                format!("an object with {}", list(members.iter().map(|it| &*it.0), "and"))
            }
        }
    }

    /// The next field of `tape`, which is of `class`.
    pub(crate) fn read(tape: &mut Tape, class: &Class) -> Self {
        match tape.field(class) {
            None | Some(Field::Optional(None) | Field::Null) => Self::Nil,
            Some(Field::Boolean(value)) => Self::Boolean(value),
            Some(Field::Unsigned(value)) => Self::Unsigned(value),
            Some(Field::Signed(value)) => Self::Signed(value),
            Some(Field::Float(bits, length)) => Self::Float(float::from_bits(bits, length)),
            Some(Field::Wide(bytes)) => Self::Wide(bytes),
            Some(Field::String(bytes, encoding)) => match string::decode(bytes, encoding) {
                Some(text) => Self::String(text.into_owned()),
                None => Self::IllFormed(bytes.to_vec()),
            },
            Some(Field::Blob(bytes)) => Self::Blob(bytes.to_vec()),
            Some(Field::Structure(members)) => {
                let read = |it: &Member| (it.name.clone(), Self::read(tape, &it.class));
                Self::Structure(declared(members).map(read).collect())
            }
            Some(Field::Array(length, element)) => {
                Self::Array((0..length).map(|_| Self::read(tape, element)).collect())
            }
            Some(Field::Optional(Some(content)) | Field::Wrapper(content)) => {
                Self::read(tape, content)
            }
            Some(Field::Variant(option)) => Self::read(tape, &option.class),
        }
    }
}
