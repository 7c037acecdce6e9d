//! The stretch of time to read.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;
use std::time::UNIX_EPOCH;

use ctf2_model::ClockClass;

use crate::clock;
use crate::decode::{Packet, Record};

/// A point in a trace.
///
/// As text, a bare integer is a count of cycles. A time has a unit (`1.5s`, `-20ms`,
/// `1711454400000000000ns`), or is a date in UTC (`2024-03-26T12:00:00.5Z`).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Moment {
    /// A value of the clock of each data stream.
    Cycles(u64),
    /// Nanoseconds from the origin of the clock.
    Nanoseconds(i128),
}

/// The text is not a [`Moment`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseMomentError;

impl fmt::Display for ParseMomentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            "expected cycles (`1500`), a time in s, ms, us or ns (`1.5s`), \
             or a date in UTC (`2024-03-26T12:00:00Z`)",
        )
    }
}

impl std::error::Error for ParseMomentError {}

impl FromStr for Moment {
    type Err = ParseMomentError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let date = || humantime::parse_rfc3339_weak(text).ok()?.duration_since(UNIX_EPOCH).ok();
        let time = || with_unit(text).or_else(|| Some(date()?.as_nanos() as i128));
        let cycles = text.parse().ok().map(Self::Cycles);
        cycles.or_else(|| time().map(Self::Nanoseconds)).ok_or(ParseMomentError)
    }
}

/// The nanoseconds in a decimal number with a unit, if they are whole.
fn with_unit(text: &str) -> Option<i128> {
    let units = [("ns", 0), ("us", 3), ("µs", 3), ("ms", 6), ("s", 9)];
    let (number, places) = units.iter().find_map(|it| Some((text.strip_suffix(it.0)?, it.1)))?;
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let is_sound = whole.ends_with(|c: char| c.is_ascii_digit()) && fraction.len() <= places;
    format!("{whole}{fraction:0<places$}").parse().ok().filter(|_| is_sound)
}

impl Moment {
    /// Where a value of `clock` lies, as seen from this moment.
    fn locate(self, clock: &ClockClass, cycles: u64) -> Ordering {
        match self {
            Self::Cycles(own) => cycles.cmp(&own),
            Self::Nanoseconds(own) => clock::nanoseconds(clock, cycles).cmp(&own),
        }
    }
}

/// From one moment to another, both included.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TimeRange {
    pub(crate) begin: Option<Moment>,
    pub(crate) end: Option<Moment>,
}

impl TimeRange {
    pub(crate) fn is_all(&self) -> bool {
        self.begin.is_none() && self.end.is_none()
    }

    fn meets(&self, clock: &ClockClass, first: u64, last: u64) -> bool {
        self.begin.is_none_or(|begin| begin.locate(clock, last).is_ge())
            && self.end.is_none_or(|end| end.locate(clock, first).is_le())
    }

    /// A record with no time lies in no range that has a bound.
    pub(crate) fn holds(&self, record: &Record) -> bool {
        let time = || record.stream.class.default_clock_class.as_ref().zip(record.cycles);
        self.is_all() || time().is_some_and(|(clock, cycles)| self.meets(clock, cycles, cycles))
    }

    /// Whether the timestamps of `packet` show that none of its records is wanted.
    pub(crate) fn excludes(&self, packet: &Packet) -> bool {
        let Some(clock) = &packet.stream.class.default_clock_class else { return !self.is_all() };
        let first = packet.begin.unwrap_or(0);
        !packet.stream.plans.clock_runs_on && !self.meets(clock, first, packet.latest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_cycles_times_and_dates() {
        assert_eq!("1500".parse(), Ok(Moment::Cycles(1500)));
        for (text, ns) in [
            ("1.5s", 1_500_000_000),
            ("-0.25ms", -250_000),
            ("7ns", 7),
            ("1970-01-02T00:00:00.000000001Z", 86_400_000_000_001),
        ] {
            assert_eq!(text.parse(), Ok(Moment::Nanoseconds(ns)), "{text}");
        }
        for text in ["", "s", "1.5", "-3", "0.5ns", "1.-5s", "12:00"] {
            assert_eq!(text.parse::<Moment>(), Err(ParseMomentError), "{text}");
        }
    }
}
