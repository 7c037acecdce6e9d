//! Reads back what a plan kept.
//!
//! A number is one word, and so are the length of an array, the index of a chosen option and the
//! offset of a field wider than 64 bits. A string or a BLOB is two: its index and its length.

use ctf2_model::Encoding;
use ctf2_validate::resolved::{Class, Kind, Member, Substitute, VariantOption};

use crate::bits;

/// The fields of a record or of a packet's header and context, in decoding order.
#[derive(Clone, Copy)]
pub(crate) struct Tape<'a> {
    pub(crate) words: &'a [u64],
    pub(crate) bytes: &'a [u8],
    /// Whether a `varbool` of the proposal is read as its integer, as ratified CTF 2 reads it.
    pub(crate) varbool_is_integer: bool,
}

/// One field. The content of a compound one comes next on the tape.
pub(crate) enum Field<'a, 'c> {
    /// A `null` of the proposal.
    Null,
    Boolean(bool),
    Unsigned(u64),
    Signed(i64),
    /// The bits of a floating point number, and how many they are.
    Float(u64, u64),
    /// More than 64 bits, the most significant byte first.
    Wide(Vec<u8>),
    String(&'a [u8], Encoding),
    Blob(&'a [u8]),
    /// Walk the members with [`declared`].
    Structure(&'c [Member]),
    Array(u64, &'c Class),
    Optional(Option<&'c Class>),
    Variant(&'c VariantOption),
    /// A structure that the metadata does not declare. It stands for the field of this class.
    Wrapper(&'c Class),
}

/// The members that the metadata declares. The others are padding, which is not on the tape.
pub(crate) fn declared(members: &[Member]) -> impl Iterator<Item = &Member> + Clone {
    members.iter().filter(|member| !member.class.is_padding())
}

impl<'a> Tape<'a> {
    #[inline]
    pub(crate) fn new(words: &'a [u64], bytes: &'a [u8]) -> Self {
        Self { words, bytes, varbool_is_integer: false }
    }

    /// The next field, which is of `class`, as the metadata declares it. Only the tape of a faulty
    /// record ends early.
    #[inline]
    pub(crate) fn field<'c>(&mut self, class: &'c Class) -> Option<Field<'a, 'c>> {
        match class.substitute() {
            Some(Substitute::Null) => return Some(Field::Null),
            Some(Substitute::Wrapper) => return Some(Field::Wrapper(&class.members()[0].class)),
            Some(Substitute::VarBool) if !self.varbool_is_integer => {
                return Some(Field::Boolean(self.word()? != 0));
            }
            _ => {}
        }
        Some(match &class.kind {
            Kind::Integer(integer) if integer.bits.is_none_or(|bits| bits.length <= 64) => {
                let word = self.word()?;
                if integer.is_signed { Field::Signed(word as i64) } else { Field::Unsigned(word) }
            }
            Kind::Structure(structure) => Field::Structure(&structure.members),
            Kind::String(text) => Field::String(self.slice()?, text.encoding),
            Kind::Blob(_) => Field::Blob(self.slice()?),
            Kind::Array(array) => Field::Array(self.word()?, &array.element),
            Kind::Optional(it) => Field::Optional((self.word()? == 0).then_some(&it.content)),
            Kind::Variant(variant) => Field::Variant(&variant.options[self.word()? as usize]),
            _ => self.other_fixed_length(class)?,
        })
    }

    /// Passes over the next field, with all that it holds.
    pub(crate) fn skip(&mut self, class: &Class) {
        match self.field(class) {
            Some(Field::Structure(members)) => members.iter().for_each(|it| self.skip(&it.class)),
            Some(Field::Array(length, element)) => (0..length).for_each(|_| self.skip(element)),
            Some(Field::Optional(Some(content)) | Field::Wrapper(content)) => self.skip(content),
            Some(Field::Variant(option)) => self.skip(&option.class),
            _ => {}
        }
    }

    fn other_fixed_length(&mut self, class: &Class) -> Option<Field<'a, 'static>> {
        let (bits, word) = (class.bits()?, self.word()?);
        let wide = (bits.length > 64).then(|| bits::read_wide(self.bytes, word, bits));
        Some(match (&class.kind, wide) {
            (Kind::Boolean(_), Some(wide)) => Field::Boolean(wide.iter().any(|&byte| byte != 0)),
            (_, Some(wide)) => Field::Wide(wide),
            (Kind::Boolean(_), None) => Field::Boolean(word != 0),
            (Kind::Float(_), None) => Field::Float(word, bits.length),
            (_, None) => Field::Unsigned(word),
        })
    }

    #[inline]
    pub(crate) fn word(&mut self) -> Option<u64> {
        self.words.split_off_first().copied()
    }

    #[inline]
    pub(crate) fn slice(&mut self) -> Option<&'a [u8]> {
        let (start, length) = (self.word()? as usize, self.word()? as usize);
        self.bytes.get(start..start + length)
    }
}
