//! IEEE 754 numbers of 16, 32 and 64 bits, to and from `f64` with no bit lost.

const SIGN: u64 = 1 << 63;
const FRACTION_BITS: u64 = 52;

pub(crate) fn fraction_bits(length: u64) -> u64 {
    match length {
        16 => 10,
        32 => 23,
        _ => FRACTION_BITS,
    }
}

/// The bits of positive infinity: all those of the exponent.
fn infinity(length: u64) -> u64 {
    (1 << (length - 1)) - (1 << fraction_bits(length))
}

/// The bits of the usual NaN: positive, quiet, and with no payload.
pub(crate) fn plain_nan(length: u64) -> u64 {
    infinity(length) | 1 << (fraction_bits(length) - 1)
}

/// The number that `length` bits stand for. A NaN keeps its sign and payload.
pub(crate) fn from_bits(bits: u64, length: u64) -> f64 {
    let sign = bits << (64 - length) & SIGN;
    let magnitude = bits & ((1 << (length - 1)) - 1);
    let unsigned = match magnitude.checked_sub(infinity(length)) {
        Some(payload) => infinity(64) | payload << (FRACTION_BITS - fraction_bits(length)),
        None if length == 16 => from_half(magnitude).to_bits(),
        None if length == 32 => f64::from(f32::from_bits(magnitude as u32)).to_bits(),
        None => magnitude,
    };
    f64::from_bits(sign | unsigned)
}

/// The nearest number of `length` bits, unless a finite `value` is too large for them.
pub(crate) fn to_bits(value: f64, length: u64) -> Option<u64> {
    let sign = (value.to_bits() & SIGN) >> (64 - length);
    let magnitude = value.to_bits() & !SIGN;
    let unsigned = match magnitude.checked_sub(infinity(64)) {
        Some(payload) => match payload >> (FRACTION_BITS - fraction_bits(length)) {
            0 if value.is_nan() => plain_nan(length),
            payload => infinity(length) | payload,
        },
        None if length == 16 => to_half(value.abs()),
        None if length == 32 => (value.abs() as f32).to_bits().into(),
        None => magnitude,
    };
    (!value.is_finite() || unsigned < infinity(length)).then_some(sign | unsigned)
}

/// The gap between neighbouring 16-bit numbers with this biased exponent.
fn half_step(exponent: u64) -> f64 {
    f64::from_bits((exponent + 1023 - 25) << FRACTION_BITS)
}

fn from_half(magnitude: u64) -> f64 {
    let exponent = (magnitude >> 10).max(1);
    (magnitude - ((exponent - 1) << 10)) as f64 * half_step(exponent)
}

fn to_half(magnitude: f64) -> u64 {
    let exponent = (magnitude.to_bits() >> FRACTION_BITS).saturating_sub(1023 - 15).max(1);
    ((exponent - 1) << 10) + (magnitude / half_step(exponent)).round_ties_even() as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_comes_back() {
        assert!((0..=0xffff).all(|bits| to_bits(from_bits(bits, 16), 16) == Some(bits)));
    }

    #[test]
    fn halves_have_their_values() {
        assert_eq!(from_bits(0xc500, 16), -5.0);
        assert_eq!(from_bits(0x7bff, 16), 65504.0);
        assert_eq!(from_bits(0x0001, 16), 1.0 / 16_777_216.0);
        assert_eq!(to_bits(0.1, 16), Some(0x2e66));
        assert_eq!(to_bits(65520.0, 16), None);
        assert_eq!(to_bits(1e39, 32), None);
    }

    #[test]
    fn a_signalling_nan_keeps_its_bits() {
        assert_eq!(to_bits(from_bits(0xff80_0001, 32), 32), Some(0xff80_0001));
    }
}
