//! The fields of an event record, read where the decoder left them.

use std::borrow::Cow;

use ctf2_validate::resolved::{Class, Member, VariantOption};

use crate::decode::{self, Tape};
use crate::{float, string};

/// A decoded field and those that it holds, to be read in order, each with its class.
/// A copy keeps its own place.
#[derive(Clone, Copy)]
pub struct Fields<'a>(pub(crate) Tape<'a>);

/// A field, as [`Fields::read`] gives it. After a compound field, the next reads give its content.
///
/// The list is closed, as that of the [kinds](ctf2_validate::resolved::Kind) is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Field<'a, 'c> {
    /// An optional field that is not there.
    Absent,
    /// A boolean.
    Boolean(bool),
    /// An unsigned integer, a bit array or a bit map.
    Unsigned(u64),
    /// A signed integer.
    Signed(i64),
    /// A floating point number of 16, 32 or 64 bits.
    Float(f64),
    /// A string.
    String(Cow<'a, str>),
    /// The bytes of a string that is ill-formed in its encoding.
    IllFormed(&'a [u8]),
    /// A BLOB, or a field wider than 64 bits with the most significant byte first.
    Bytes(Cow<'a, [u8]>),
    /// A structure: a field follows for each member.
    Structure(&'c [Member]),
    /// An array: so many fields of this class follow.
    Array(u64, &'c Class),
    /// An optional field that is there, or a [wrapper](ctf2_validate::resolved::Substitute::Wrapper):
    /// a field of this class follows.
    Content(&'c Class),
    /// A variant: a field of the option at this index follows.
    Variant(usize, &'c VariantOption),
}

impl<'a> Fields<'a> {
    /// The next field, which must be of `class`. With another class it is meaningless, and this may
    /// panic.
    #[inline]
    pub fn read<'c>(&mut self, class: &'c Class) -> Field<'a, 'c> {
        use decode::Field as Kept;
        let words = self.0.words;
        match self.0.field(class) {
            None | Some(Kept::Optional(None)) => Field::Absent,
            Some(Kept::Boolean(truth)) => Field::Boolean(truth),
            Some(Kept::Unsigned(number)) => Field::Unsigned(number),
            Some(Kept::Signed(number)) => Field::Signed(number),
            Some(Kept::Float(bits, length)) => Field::Float(float::from_bits(bits, length)),
            Some(Kept::String(bytes, encoding)) => {
                string::decode(bytes, encoding).map_or(Field::IllFormed(bytes), Field::String)
            }
            Some(Kept::Blob(bytes)) => Field::Bytes(bytes.into()),
            Some(Kept::Wide(bytes)) => Field::Bytes(bytes.into()),
            Some(Kept::Null) => Field::Structure(&[]),
            Some(Kept::Structure(members)) => Field::Structure(members),
            Some(Kept::Array(length, element)) => Field::Array(length, element),
            Some(Kept::Optional(Some(content)) | Kept::Wrapper(content)) => Field::Content(content),
            Some(Kept::Variant(option)) => Field::Variant(words[0] as usize, option),
        }
    }

    /// Passes over the next field, which must be of `class`, with all that it holds.
    pub fn skip(&mut self, class: &Class) {
        self.0.skip(class);
    }
}

impl std::fmt::Debug for Fields<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Fields").finish_non_exhaustive()
    }
}
