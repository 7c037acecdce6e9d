//! Sizes and types as people read them.

use std::fmt;

use ctf2_diagnostics::wording::counted;
use ctf2_model::Encoding;
use ctf2_validate::resolved::{Class, Kind, Length, Substitute};

use super::{Bounds, Size};

/// Such as `96`, `32..104` or `≥8`.
impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { min, max: None } => write!(f, "≥{min}"),
            Self { min, max: Some(max) } if min < max => write!(f, "{min}..{max}"),
            Self { min, .. } => write!(f, "{min}"),
        }
    }
}

/// Such as "96 bits (12 bytes), 24 of them padding".
impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.total.exact() {
            Some(bits) if bits % 8 == 0 => {
                write!(f, "{bits} bits ({})", counted(bits / 8, "byte"))?
            }
            Some(bits) => write!(f, "{}", counted(bits, "bit"))?,
            None => write!(f, "{} bits", self.total)?,
        }
        match self.padding.exact() {
            Some(0) => write!(f, ", no padding")?,
            _ => write!(f, ", {} of them padding", self.padding)?,
        }
        match self.padding_before.exact() {
            Some(0) => Ok(()),
            _ => write!(f, ", after {} bits that align the record", self.padding_before),
        }
    }
}

/// A short name for the kind of `class`, such as `u16`, `enum u8` or `array[4]`.
pub fn type_name(class: &Class) -> String {
    let count = |length: &Length| match length {
        Length::Static(count) => format!("[{count}]"),
        Length::Dynamic(_) => "[]".to_owned(),
    };
    match &class.kind {
        _ if class.substitute() == Some(Substitute::Null) => "null".to_owned(),
        _ if class.substitute() == Some(Substitute::VarBool) => "varbool".to_owned(),
        _ if class.substitute() == Some(Substitute::VarBitArray) => "varbits".to_owned(),
        Kind::BitArray(bits) => format!("bits{}", bits.length),
        Kind::BitMap(bits, _) => format!("flags{}", bits.length),
        Kind::Boolean(_) => "bool".to_owned(),
        Kind::Float(bits) => format!("f{}", bits.length),
        Kind::Integer(integer) => {
            let name = match (integer.bits, integer.is_signed) {
                (Some(bits), is_signed) => {
                    format!("{}{}", if is_signed { 'i' } else { 'u' }, bits.length)
                }
                (None, is_signed) => format!("{}leb128", if is_signed { 's' } else { 'u' }),
            };
            if integer.mappings.is_empty() { name } else { format!("enum {name}") }
        }
        Kind::String(text) => {
            let name =
                if text.encoding == Encoding::Utf8 { "string" } else { text.encoding.name() };
            format!("{name}{}", text.length.as_ref().map(count).unwrap_or_default())
        }
        Kind::Blob(blob) => format!("blob{}", count(&blob.length)),
        Kind::Structure(_) => "struct".to_owned(),
        Kind::Array(array) => format!("array{}", count(&array.length)),
        Kind::Optional(_) => "optional".to_owned(),
        Kind::Variant(_) => "variant".to_owned(),
    }
}
