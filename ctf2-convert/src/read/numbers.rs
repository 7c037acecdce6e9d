//! The m-int type: integers of any size, as JSON numbers or constant integer objects.

use std::cmp::Ordering;

use ctf2_diagnostics::Finding;
use ctf2_diagnostics::wording::quoted;
use ctf2_model::Alignment;
use ctf2_validate::front_end::Goal;
use ctf2_validate::internal::json::{INVALID_ALIGNMENT, INVALID_VALUE, Kind, Node};

use super::Reader;
use crate::loss::not_in_ratified;

/// An integer of any size.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Number {
    Small(i128),
    /// The sign, and the magnitude in base 2^32 from its least digit up.
    Large(bool, Vec<u32>),
    /// The sign and the text of one too long to do arithmetic on, which passes any test it might.
    Vast(bool, String),
}

impl Number {
    fn parse(text: &str, radix: u32) -> Option<Self> {
        /// Changing the base takes quadratic time.
        const MOST_DIGITS: usize = 2048;
        let (is_negative, digits) =
            text.strip_prefix('-').map_or((false, text), |digits| (true, digits));
        if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
            return None;
        }
        if let Ok(small) = i128::from_str_radix(text, radix) {
            return Some(Self::Small(small));
        }
        let digits = digits.trim_start_matches('0');
        if digits.len() > MOST_DIGITS {
            return Some(Self::Vast(is_negative, format!("{radix} {}", digits.to_lowercase())));
        }
        let mut magnitude = Vec::new();
        for digit in digits.chars().filter_map(|digit| digit.to_digit(radix)) {
            let mut carry = u64::from(digit);
            for limb in &mut magnitude {
                carry += u64::from(*limb) * u64::from(radix);
                (*limb, carry) = (carry as u32, carry >> 32);
            }
            magnitude.extend((carry > 0).then_some(carry as u32));
        }
        Some(Self::Large(is_negative, magnitude))
    }

    /// The value, or the nearest that an `i128` has.
    pub(super) fn saturated(&self) -> i128 {
        match self {
            Self::Small(value) => *value,
            Self::Large(true, _) | Self::Vast(true, _) => i128::MIN,
            _ => i128::MAX,
        }
    }

    pub(super) fn exceeds(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Large(is_negative, own), Self::Large(same, other)) if is_negative == same => {
                let order = own
                    .len()
                    .cmp(&other.len())
                    .then_with(|| own.iter().rev().cmp(other.iter().rev()));
                order == if *is_negative { Ordering::Less } else { Ordering::Greater }
            }
            _ => self.saturated() > other.saturated(),
        }
    }

    fn is_power_of_two(&self) -> bool {
        match self {
            Self::Small(value) => *value > 0 && value.count_ones() == 1,
            Self::Large(is_negative, limbs) => {
                !is_negative && limbs.iter().map(|it| it.count_ones()).sum::<u32>() == 1
            }
            Self::Vast(is_negative, _) => !is_negative,
        }
    }

    /// A 64-bit stand-in for a positive number, with the same lowest bits.
    pub(super) fn stand_in(&self) -> u64 {
        let low = match self {
            Self::Small(value) => *value as u32,
            Self::Large(_, limbs) => limbs[0],
            Self::Vast(..) => 0,
        };
        u64::try_from(self.saturated()).unwrap_or(1 << 63 | u64::from(low))
    }
}

impl Reader<'_> {
    pub(super) fn number(&mut self, node: Node) -> Option<Number> {
        match node.kind() {
            Kind::Integer => Number::parse(node.text(), 10),
            Kind::Object => self.constant(node),
            _ => self.refuse(node.wrong_type_finding("an integer")?),
        }
    }

    fn constant(&mut self, node: Node) -> Option<Number> {
        let object = self.object(node, "constant integer object", &[&["value", "base"]])?;
        let value = self
            .required(&object, "value")
            .and_then(|it| Some((it, it.read_string(self.findings())?)));
        let radix = match object.get("base").map(|it| (it, it.text())) {
            None => 10,
            Some((_, text @ ("2" | "8" | "10" | "16"))) => text.parse().ok()?,
            Some((base, _)) => {
                let finding =
                    base.read_kind(Kind::Integer, self.findings())?.invalid("2, 8, 10 or 16");
                return self.refuse(finding);
            }
        };
        let (value, text) = value?;
        Number::parse(&text, radix).or_else(|| {
            let has_prefix = ["0x", "0b", "0o"]
                .iter()
                .any(|it| text.to_lowercase().trim_start_matches('-').starts_with(it));
            let help = if has_prefix {
                "leave out the prefix: `base` gives the radix"
            } else {
                "write an optional `-`, then only digits of that base"
            };
            self.refuse(value.invalid(&format!("digits of base {radix}")).help(help))
        })
    }

    /// An integer that is not negative. The message about one that is asks for `least` or more.
    pub(super) fn unsigned(&mut self, node: Node, least: u8) -> Option<Number> {
        let number = self.number(node)?;
        if number.saturated() < 0 {
            let message =
                format!("{} must be {least} or more, not {}", node.subject(), written(node));
            return self.refuse(Finding::new(&INVALID_VALUE, message).at(node.highlight()));
        }
        Some(number)
    }

    pub(super) fn id(&mut self, node: Node) -> Option<u64> {
        /// Far from the IDs that anyone would choose.
        const FIRST_STAND_IN: u64 = 0xc1fc_1fc1_0000_0000;
        let number = self.unsigned(node, 0)?;
        self.need_64_bits(node, &number);
        let next = FIRST_STAND_IN + self.large_ids.len() as u64;
        Some(
            u64::try_from(number.saturated())
                .unwrap_or_else(|_| *self.large_ids.entry(number).or_insert(next)),
        )
    }

    pub(super) fn alignment(&mut self, node: Node, least: Alignment) -> Option<Alignment> {
        let number = self.number(node)?;
        if number.is_power_of_two() && number.saturated() >= least.get().into() {
            self.need_64_bits(node, &number);
            return Alignment::new(u64::try_from(number.saturated()).unwrap_or(1 << 63));
        }
        let from = if least > Alignment::BIT { format!(" from {least} up") } else { String::new() };
        let message = format!("`alignment` must be a power of two{from}, not {}", written(node));
        let help =
            match u64::try_from(number.saturated()).ok().and_then(u64::checked_next_power_of_two) {
                Some(above) if above > least.get() => {
                    format!("it counts bits; the nearest are {} and {above}", above / 2)
                }
                _ if least > Alignment::BIT => {
                    "it counts bits, and a field of this kind starts on a byte".to_owned()
                }
                _ => "it counts bits, and 1 means no padding".to_owned(),
            };
        self.refuse(Finding::new(&INVALID_ALIGNMENT, message).at(node.highlight()).help(help))
    }

    /// There are no classes without `number`, so only `check` can take one beyond 64 bits.
    pub(super) fn need_64_bits(&mut self, node: Node, number: &Number) {
        if !fits_64_bits(number) && self.session.goal() != Goal::Check {
            self.report(self.beyond_64_bits(node));
        }
    }

    /// Decoding can do without `number`, so only a conversion refuses one beyond 64 bits.
    pub(super) fn want_64_bits(&mut self, node: Node, number: &Number) {
        if self.session.goal().converts() {
            self.need_64_bits(node, number);
        }
    }

    pub(super) fn beyond_64_bits(&self, node: Node) -> Finding {
        let why = "it is beyond 64 bits, where readers stop";
        not_in_ratified(self.session.goal(), "this integer", why).at(node.highlight())
    }
}

/// An integer in messages.
pub(super) fn written(node: Node) -> String {
    let digits = node.get("value").and_then(Node::as_str).unwrap_or(node.text().into());
    let base = node.get("base").map(|base| format!(" in base {}", base.text())).unwrap_or_default();
    format!("{}{base}", quoted(&digits))
}

fn fits_64_bits(number: &Number) -> bool {
    ctf2_model::Integer::new(number.saturated()).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_numbers_compare_across_bases() {
        let power = Number::parse(&format!("1{}", "0".repeat(40)), 16).unwrap();
        let decimal = |text| Number::parse(text, 10).unwrap();
        assert!(power == decimal("1461501637330902918203684832716283019655932542976"));
        let next = decimal("1461501637330902918203684832716283019655932542977");
        assert!(next.exceeds(&power) && !power.exceeds(&next) && !power.exceeds(&power));
        assert!(power.is_power_of_two() && !next.is_power_of_two());
    }
}
