//! Converts input values to the numbers and bytes of each kind of field.

use std::borrow::Cow;

use ctf2_diagnostics::wording::quoted;
use ctf2_model::{Encoding, Mappings};

use super::lookups::LabelValues;
use super::{InputValue, Lookups, Outcome, ValueError};
use crate::bits::mask;
use crate::{float, string};

/// Above this, a floating point number may have been rounded from the integer that was meant.
const LARGEST_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// An integer that `length` bits can hold.
pub(crate) fn integer(value: &InputValue, length: u64, is_signed: bool) -> Outcome<i128> {
    let most = i128::from(u64::MAX.unbounded_shr(64 - length as u32 + u32::from(is_signed)));
    let least = if is_signed { !most } else { 0 };
    match *value {
        InputValue::Integer(number) if (least..=most).contains(&number) => Ok(number),
        _ => other_integer(value, least, most),
    }
}

fn other_integer(value: &InputValue, least: i128, most: i128) -> Outcome<i128> {
    let (number, may_be_rounded) = match *value {
        InputValue::Integer(number) => (None, number > most),
        InputValue::Float(number) if number.abs() > LARGEST_EXACT => (None, true),
        InputValue::Float(number) if number.fract() == 0.0 => (Some(number as i128), false),
        InputValue::String(text) => match text.strip_prefix("0x") {
            Some(digits) => (u64::from_str_radix(digits, 16).ok().map(i128::from), false),
            None => (text.parse().ok(), false),
        },
        _ => (None, false),
    };
    number.filter(|number| (least..=most).contains(number)).ok_or_else(|| {
        let error = ValueError::expected(&format!("an integer from {least} to {most}"), value);
        let help = "some JSON tools round large integers; a string of digits is taken too";
        if may_be_rounded && most as f64 > LARGEST_EXACT { error.help(help) } else { error }
    })
}

/// The integer that `text` is the label of. A string that spells a number stays one.
pub(super) fn label<'a>(
    text: &'a str,
    mappings: &Mappings,
    lookups: &Lookups,
) -> Outcome<InputValue<'a>> {
    if mappings.is_empty() || text.starts_with("0x") || text.parse::<i128>().is_ok() {
        return Ok(InputValue::String(text));
    }
    let unknown = || ValueError::unknown("label", text, mappings.iter().map(|(label, _)| label));
    match lookups.label(mappings, text).ok_or_else(unknown)? {
        LabelValues::One(number) => Ok(InputValue::Integer(number)),
        LabelValues::NoneOrSeveral => {
            Err(ValueError::new(format!("the label {} stands for no single integer", quoted(text)))
                .help("give the integer"))
        }
    }
}

/// The bits of a floating point number of up to 64.
pub(super) fn float(value: &InputValue, length: u64) -> Outcome<u64> {
    let number = match value {
        InputValue::Float(number) => Some(*number),
        InputValue::String(text) => match *text {
            "NaN" => return Ok(float::plain_nan(length)),
            "Infinity" => Some(f64::INFINITY),
            "-Infinity" => Some(f64::NEG_INFINITY),
            _ if text.starts_with("0x") => {
                return integer(value, length, false).map(|bits| bits as u64);
            }
            _ => None,
        },
        InputValue::Integer(number) => Some(*number as f64),
        InputValue::Bytes(bytes) => {
            return Ok(bytes.iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte)));
        }
        InputValue::Object(_) => return float_from_parts(value, length),
        _ => None,
    };
    let bits = number.and_then(|number| float::to_bits(number, length));
    bits.ok_or_else(|| {
        ValueError::expected(&format!("a floating point number of {length} bits"), value)
    })
}

/// The bits of a number that is given as the two fields of CTF 1.8, as the JSON CTF guide has it:
/// the exponent with its bias, and the mantissa with the sign as its top bit.
fn float_from_parts(value: &InputValue, length: u64) -> Outcome<u64> {
    let (Some(mantissa), Some(exponent)) = (value.get("mantissa"), value.get("exponent")) else {
        return Err(ValueError::expected(
            "a number, or an object with `mantissa` and `exponent`",
            value,
        ));
    };
    let fraction_bits = float::fraction_bits(length);
    let part = |key, value, bits| {
        let help = "give the bits of the field: the exponent with its bias, and the sign as the top bit of the mantissa";
        integer(value, bits, false)
            .map(|it| it as u64)
            .map_err(|error| error.help(help).in_member(key))
    };
    let mantissa = part("mantissa", mantissa, fraction_bits + 1)?;
    let exponent = part("exponent", exponent, length - fraction_bits - 1)?;
    Ok((mantissa >> fraction_bits) << (length - 1)
        | exponent << fraction_bits
        | mantissa & mask(fraction_bits))
}

/// The bits of a field of over 64, the most significant byte first. Leading zeros may be missing.
pub(super) fn wide(value: &InputValue, length: u64) -> Outcome<Vec<u8>> {
    let bytes = match value {
        InputValue::String(text) => text
            .strip_prefix("0x")
            .and_then(|digits| from_hex(&format!("{}{digits}", "0".repeat(digits.len() % 2)))),
        InputValue::Bytes(bytes) => Some(bytes.to_vec()),
        _ => None,
    };
    let fits = |bytes: &Vec<u8>| match bytes.iter().position(|&byte| byte != 0) {
        Some(first) => {
            8 * (bytes.len() - first) as u64 - u64::from(bytes[first].leading_zeros()) <= length
        }
        None => true,
    };
    let what = || format!("{length} bits in hexadecimal, such as \"0x2a\"");
    bytes.filter(fits).ok_or_else(|| ValueError::expected(&what(), value))
}

/// The bytes of a string, well-formed or not.
pub(crate) fn code_units<'a>(value: &InputValue<'a>, encoding: Encoding) -> Outcome<Cow<'a, [u8]>> {
    match (value, value.get("bytes")) {
        (InputValue::String(text), _) => Ok(string::encode(text, encoding)),
        (InputValue::Bytes(bytes), _) => Ok(Cow::Borrowed(bytes)),
        // CTF 1.8 has arrays of characters, which the JSON CTF guide gives as numbers.
        (InputValue::Array(_), _) => {
            let mut bytes = blob(value)?;
            bytes.truncate(string::terminator(&bytes, encoding).unwrap_or(bytes.len()));
            Ok(bytes.into())
        }
        (_, Some(hex)) => blob(hex).map(Cow::Owned).map_err(|error| error.in_member("bytes")),
        _ => Err(ValueError::expected("a string", value)),
    }
}

/// The bytes of a string field, which a reader must take whole, with no terminator.
pub(super) fn text<'a>(value: &InputValue<'a>, encoding: Encoding) -> Outcome<Cow<'a, [u8]>> {
    let bytes = code_units(value, encoding)?;
    if !bytes.len().is_multiple_of(encoding.code_unit_bytes()) {
        return Err(ValueError::new(format!("the bytes are not whole code units of `{encoding}`")));
    }
    match string::terminator(&bytes, encoding) {
        Some(_) => Err(ValueError::new("the string holds U+0000, at which a reader would stop")),
        None => Ok(bytes),
    }
}

pub(super) fn blob(value: &InputValue) -> Outcome<Vec<u8>> {
    let byte = |element: InputValue| match element {
        InputValue::Integer(number @ -128..=255) => Some(number as u8),
        _ => None,
    };
    let bytes = match value {
        InputValue::String(text) => from_hex(text),
        InputValue::Bytes(bytes) => Some(bytes.to_vec()),
        InputValue::Array(elements) => elements.iter().map(byte).collect(),
        _ => None,
    };
    bytes.ok_or_else(|| ValueError::expected("two hexadecimal digits for each byte", value))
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
