//! What each kind of field takes. A value may be as the decoder gives it, or as JSON writes it.

use std::borrow::Cow;

use ctf2_model::Encoding;

use super::Misfit;
use crate::{Value, float, string};

/// Above this, a floating point number may have been rounded from the integer that was meant.
const LARGEST_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

pub(crate) fn expected(what: &str, found: &Value) -> Box<Misfit> {
    Misfit::new(format!("expected {what}, found {}", found.brief()))
}

/// An integer that `length` bits can hold.
pub(crate) fn integer(value: &Value, length: u64, is_signed: bool) -> Result<i128, Box<Misfit>> {
    let number = match value {
        Value::Float(number) if number.fract() == 0.0 && number.abs() <= LARGEST_EXACT => {
            Some(*number as i128)
        }
        Value::String(text) => match text.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok().map(i128::from),
            None => text.parse().ok(),
        },
        other => other.as_integer(),
    };
    let count = 1_i128 << length.min(64);
    let (least, most) = if is_signed { (-count / 2, count / 2 - 1) } else { (0, count - 1) };
    number.filter(|number| (least..=most).contains(number)).ok_or_else(|| {
        let misfit = expected(&format!("an integer from {least} to {most}"), value);
        match value {
            Value::Float(number) if number.abs() > LARGEST_EXACT && length > 53 => {
                misfit.help("some JSON tools round large integers; a string of digits is taken too")
            }
            _ => misfit,
        }
    })
}

/// The bits of a floating point number of up to 64.
pub(super) fn float(value: &Value, length: u64) -> Result<u64, Box<Misfit>> {
    let number = match value {
        Value::Float(number) => Some(*number),
        Value::String(text) => match text.as_str() {
            "NaN" => return Ok(float::plain_nan(length)),
            "Infinity" => Some(f64::INFINITY),
            "-Infinity" => Some(f64::NEG_INFINITY),
            _ if text.starts_with("0x") => {
                return integer(value, length, false).map(|bits| bits as u64);
            }
            _ => None,
        },
        other => other.as_integer().map(|number| number as f64),
    };
    let bits = number.and_then(|number| float::to_bits(number, length));
    bits.ok_or_else(|| expected(&format!("a floating point number of {length} bits"), value))
}

/// The bits of a field of over 64, the most significant byte first. Leading zeros may be missing.
pub(super) fn wide(value: &Value, length: u64) -> Result<Cow<'_, [u8]>, Box<Misfit>> {
    let bytes: Option<Cow<[u8]>> = match value {
        Value::Wide(bytes) => Some(bytes.into()),
        Value::String(text) => text.strip_prefix("0x").and_then(|digits| {
            from_hex(&format!("{}{digits}", "0".repeat(digits.len() % 2))).map(Cow::Owned)
        }),
        _ => None,
    };
    let fits = |bytes: &Cow<[u8]>| match bytes.iter().position(|&byte| byte != 0) {
        Some(first) => {
            8 * (bytes.len() - first) as u64 - u64::from(bytes[first].leading_zeros()) <= length
        }
        None => true,
    };
    let what = || format!("{length} bits in hexadecimal, such as \"0x2a\"");
    bytes.filter(fits).ok_or_else(|| expected(&what(), value))
}

/// The bytes of a string, well-formed or not.
pub(crate) fn code_units(value: &Value, encoding: Encoding) -> Result<Cow<'_, [u8]>, Box<Misfit>> {
    match (value, value.get("bytes")) {
        (Value::String(text), _) => Ok(string::encode(text, encoding)),
        (Value::IllFormed(bytes), _) => Ok(bytes.into()),
        (_, Some(hex)) => blob(hex).map_err(|misfit| misfit.in_member("bytes")),
        _ => Err(expected("a string", value)),
    }
}

/// The bytes of a string field, which a reader must take whole, with no terminator.
pub(super) fn text(value: &Value, encoding: Encoding) -> Result<Cow<'_, [u8]>, Box<Misfit>> {
    let bytes = code_units(value, encoding)?;
    if !bytes.len().is_multiple_of(encoding.code_unit_bytes()) {
        return Err(Misfit::new(format!("the bytes are not whole code units of `{encoding}`")));
    }
    match string::terminator(&bytes, encoding) {
        Some(_) => Err(Misfit::new("the string holds U+0000, at which a reader would stop")),
        None => Ok(bytes),
    }
}

pub(super) fn blob(value: &Value) -> Result<Cow<'_, [u8]>, Box<Misfit>> {
    let bytes = match value {
        Value::Blob(bytes) => Some(bytes.into()),
        other => other.as_str().and_then(from_hex).map(Cow::Owned),
    };
    bytes.ok_or_else(|| expected("two hexadecimal digits for each byte", value))
}

fn from_hex(text: &str) -> Option<Vec<u8>> {
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let (pairs, []) = text.as_bytes().as_chunks() else { return None };
    pairs.iter().map(|&[high, low]| Some((digit(high)? << 4 | digit(low)?) as u8)).collect()
}

/// The fewest bytes of LEB128 that hold `value`.
pub(super) fn leb128_length(value: i128, is_signed: bool) -> usize {
    let magnitude = if value < 0 { !value } else { value };
    (128 - magnitude.leading_zeros() + u32::from(is_signed)).div_ceil(7).max(1) as usize
}

/// `value` in `count` bytes of LEB128.
pub(super) fn leb128(value: i128, count: usize) -> impl Iterator<Item = u8> {
    (0..count)
        .map(move |index| (value >> (7 * index)) as u8 & 0x7f | u8::from(index + 1 < count) << 7)
}
