//! The m-int type: integers of any size, and the values that each property allows.

use std::cmp::Ordering;

use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, Site};
use ctf2_model::Alignment;
use ctf2_model::proposal::Integer;

use super::Checker;
use super::objects::Object;
use crate::json::INVALID_VALUE;
use crate::proposal::loss::not_in_ratified;
use crate::ratified::{INVALID_ALIGNMENT, alignment_help};
use crate::session::Goal;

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
    /// The number that `text` spells, which has only a sign and digits of `radix`.
    fn parse(text: &str, radix: u32) -> Self {
        /// Changing the base takes quadratic time.
        const MOST_DIGITS: usize = 2048;
        if let Ok(small) = i128::from_str_radix(text, radix) {
            return Self::Small(small);
        }
        let is_negative = text.starts_with('-');
        let digits = text.trim_start_matches(['-', '0']);
        if digits.len() > MOST_DIGITS {
            return Self::Vast(is_negative, format!("{radix} {}", digits.to_lowercase()));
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
        Self::Large(is_negative, magnitude)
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

/// An integer of the model, with its value and its site.
#[derive(Clone)]
pub(super) struct Stated<'m> {
    model: &'m Integer,
    pub(super) number: Number,
    pub(super) site: Site,
}

impl Stated<'_> {
    /// The integer in messages.
    pub(super) fn written(&self) -> String {
        match spelling(self.model) {
            (digits, 10) => quoted(&digits).to_string(),
            (digits, radix) => format!("{} in base {radix}", quoted(&digits)),
        }
    }
}

/// The sign and digits of `integer`, and their radix.
fn spelling(integer: &Integer) -> (String, u32) {
    match integer.as_constant() {
        Some(constant) => (constant.value.clone(), constant.base as u32),
        None => (serde_json::to_string(integer).unwrap_or_default(), 10),
    }
}

impl<'m> Checker<'_, 'm> {
    pub(super) fn stated(&mut self, model: &'m Integer, site: Site) -> Stated<'m> {
        if let Some(constant) = model.as_constant() {
            self.object(site, "constant integer object", &constant.unknown);
        }
        let number = match model.to_i128().filter(|_| model.as_constant().is_none()) {
            Some(small) => Number::Small(small),
            None => {
                let (digits, radix) = spelling(model);
                self.bytes += digits.len();
                Number::parse(&digits, radix)
            }
        };
        self.bytes += 2;
        Stated { model, number, site }
    }

    /// The integer property `key`, unless the front end has reported it.
    pub(super) fn integer(
        &mut self,
        object: Object,
        key: &'static str,
        model: &'m Integer,
    ) -> Option<Stated<'m>> {
        self.property(object, key).map(|site| self.stated(model, site))
    }

    /// An integer that is not negative. The message about one that is asks for `least` or more.
    pub(super) fn unsigned(
        &mut self,
        object: Object,
        key: &'static str,
        model: &'m Integer,
        least: u8,
    ) -> Option<Stated<'m>> {
        let stated = self.integer(object, key, model)?;
        if stated.number.saturated() < 0 {
            let message = format!("`{key}` must be {least} or more, not {}", stated.written());
            return self.refuse(Finding::new(&INVALID_VALUE, message).at(stated.site));
        }
        Some(stated)
    }

    /// An ID, which is 0 if it is not stated.
    pub(super) fn id(
        &mut self,
        object: Object,
        key: &'static str,
        model: &'m Option<Integer>,
    ) -> Option<u64> {
        /// Far from the IDs that anyone would choose.
        const FIRST_STAND_IN: u64 = 0xc1fc_1fc1_0000_0000;
        let Some(model) = model else { return (!object.is_reported(key)).then_some(0) };
        let id = self.unsigned(object, key, model, 0)?;
        self.need_64_bits(&id);
        let next = FIRST_STAND_IN + self.known.large_ids.len() as u64;
        let small = u64::try_from(id.number.saturated());
        Some(small.unwrap_or_else(|_| *self.known.large_ids.entry(id.number).or_insert(next)))
    }

    /// The `alignment` property, which is `least` if it is not stated.
    pub(super) fn alignment(
        &mut self,
        object: Object,
        model: Option<&'m Integer>,
        least: Alignment,
    ) -> Option<Alignment> {
        let Some(model) = model else { return (!object.is_reported("alignment")).then_some(least) };
        let stated = self.integer(object, "alignment", model)?;
        let value = u64::try_from(stated.number.saturated()).ok();
        if stated.number.is_power_of_two() && stated.number.saturated() >= least.get().into() {
            self.need_64_bits(&stated);
            return Alignment::new(value.unwrap_or(1 << 63));
        }
        let from = if least > Alignment::BIT { format!(" from {least} up") } else { String::new() };
        let message = format!("`alignment` must be a power of two{from}, not {}", stated.written());
        let help = alignment_help(value, least);
        self.refuse(Finding::new(&INVALID_ALIGNMENT, message).at(stated.site).help(help))
    }

    /// Refuses an integer beyond 64 bits that classes depend on, unless the run is a mere check.
    pub(super) fn need_64_bits(&mut self, stated: &Stated) {
        if ctf2_model::Integer::new(stated.number.saturated()).is_none() {
            self.beyond_64_bits(stated.site);
        }
    }

    /// Refuses an integer beyond 64 bits that decoding can do without, if the run is a conversion.
    pub(super) fn want_64_bits(&mut self, stated: &Stated) {
        if self.session.goal().converts() {
            self.need_64_bits(stated);
        }
    }

    pub(super) fn beyond_64_bits(&mut self, site: Site) {
        let (goal, why) = (self.session.goal(), "it is beyond 64 bits, where readers stop");
        if goal != Goal::Check {
            self.report(not_in_ratified(goal, "this integer", why).at(site));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_numbers_compare_across_bases() {
        let power = Number::parse(&format!("1{}", "0".repeat(40)), 16);
        let decimal = |text| Number::parse(text, 10);
        assert!(power == decimal("1461501637330902918203684832716283019655932542976"));
        let next = decimal("1461501637330902918203684832716283019655932542977");
        assert!(next.exceeds(&power) && !power.exceeds(&next) && !power.exceeds(&power));
        assert!(power.is_power_of_two() && !next.is_power_of_two());
    }
}
