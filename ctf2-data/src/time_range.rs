//! The stretch of time to read.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;
use std::time::UNIX_EPOCH;

use ctf2_model::ClockClass;

use crate::clock::{self, NS_PER_SECOND};
use crate::decode::Record;

/// A point in a trace.
///
/// As text, a bare integer is a count of cycles. A time has a unit (`1.5s`, `-20ms`,
/// `1711454400000000000ns`), or is a date (`2024-03-26T12:00:00.5Z`, `2024-03-26T13:00:00+01:00`).
/// With a plus sign, cycles and times count from the first event (`+1s`).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Moment {
    /// A value of the clock of each data stream.
    Cycles(u64),
    /// Nanoseconds from the origin of the clock.
    Nanoseconds(i128),
    /// Cycles after the first event.
    CyclesAfterFirstEvent(u64),
    /// Nanoseconds after the first event.
    NanosecondsAfterFirstEvent(i128),
}

/// The text is not a [`Moment`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseMomentError;

impl fmt::Display for ParseMomentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            "expected cycles (`1500`), a time in s, ms, us or ns (`1.5s`), a time after the first \
             event (`+1.5s`), or a date (`2024-03-26T12:00:00Z`, `2024-03-26T13:00:00+01:00`)",
        )
    }
}

impl std::error::Error for ParseMomentError {}

impl FromStr for Moment {
    type Err = ParseMomentError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (cycles, time) = (text.parse().ok(), with_unit(text));
        let moment = match text.starts_with('+') {
            true => cycles
                .map(Self::CyclesAfterFirstEvent)
                .or(time.map(Self::NanosecondsAfterFirstEvent)),
            false => {
                cycles.map(Self::Cycles).or(time.or_else(|| date(text)).map(Self::Nanoseconds))
            }
        };
        moment.ok_or(ParseMomentError)
    }
}

/// The nanoseconds from the Unix epoch to a date, which is in UTC unless it ends in an offset.
fn date(text: &str) -> Option<i128> {
    const DAY: usize = "2024-03-26".len();
    let sign = text.rfind(['+', '-']).filter(|&index| index > DAY);
    let (local, offset) = text.split_at(sign.unwrap_or(text.len()));
    let digits = offset.get(1..).unwrap_or("00").replacen(':', "", 1);
    let minutes = match (digits.len(), digits.parse::<u16>().ok()?) {
        (2, hours @ ..24) => 60 * hours,
        (4, both @ ..2400) if both % 100 < 60 => both / 100 * 60 + both % 100,
        _ => return None,
    };
    let ahead =
        i128::from(minutes) * 60 * NS_PER_SECOND * if offset.starts_with('-') { -1 } else { 1 };
    let local = humantime::parse_rfc3339_weak(local)
        .ok()
        .filter(|_| offset.is_empty() || !local.ends_with('Z'))?;
    Some(local.duration_since(UNIX_EPOCH).ok()?.as_nanos() as i128 - ahead)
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
            Self::Cycles(own) | Self::CyclesAfterFirstEvent(own) => cycles.cmp(&own),
            Self::Nanoseconds(own) | Self::NanosecondsAfterFirstEvent(own) => {
                clock::nanoseconds(clock, cycles).cmp(&own)
            }
        }
    }

    fn anchored(self, first: Time) -> Self {
        match self {
            Self::CyclesAfterFirstEvent(cycles) => {
                Self::Cycles(first.cycles.saturating_add(cycles))
            }
            Self::NanosecondsAfterFirstEvent(ns) => Self::Nanoseconds(first.ns.saturating_add(ns)),
            absolute => absolute,
        }
    }
}

/// The time of an event, in both units.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Time {
    pub(crate) ns: i128,
    pub(crate) cycles: u64,
}

impl Time {
    pub(crate) fn of(record: &Record) -> Option<Self> {
        Some(Self { ns: record.ns()?, cycles: record.cycles? })
    }
}

/// From one moment to another, both included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TimeRange {
    pub(crate) begin: Option<Moment>,
    pub(crate) end: Option<Moment>,
}

impl TimeRange {
    pub(crate) fn is_all(&self) -> bool {
        self.begin.is_none() && self.end.is_none()
    }

    /// Whether it begins after its end, as far as the two can be compared without a clock.
    pub(crate) fn is_reversed(&self) -> bool {
        use Moment::*;
        match self.begin.zip(self.end) {
            Some(
                (Cycles(begin), Cycles(end))
                | (CyclesAfterFirstEvent(begin), CyclesAfterFirstEvent(end)),
            ) => begin > end,
            Some(
                (Nanoseconds(begin), Nanoseconds(end))
                | (NanosecondsAfterFirstEvent(begin), NanosecondsAfterFirstEvent(end)),
            ) => begin > end,
            _ => false,
        }
    }

    /// Whether it counts from the first event.
    pub(crate) fn is_relative(&self) -> bool {
        self.anchored(Time::default()) != *self
    }

    /// The same range once the time of the `first` event is known.
    pub(crate) fn anchored(self, first: Time) -> Self {
        Self {
            begin: self.begin.map(|it| it.anchored(first)),
            end: self.end.map(|it| it.anchored(first)),
        }
    }

    pub(crate) fn begins_after(&self, clock: &ClockClass, cycles: u64) -> bool {
        self.begin.is_some_and(|begin| begin.locate(clock, cycles).is_lt())
    }

    pub(crate) fn ends_before(&self, clock: &ClockClass, cycles: u64) -> bool {
        self.end.is_some_and(|end| end.locate(clock, cycles).is_gt())
    }

    pub(crate) fn meets(&self, clock: &ClockClass, first: u64, last: u64) -> bool {
        !self.begins_after(clock, last) && !self.ends_before(clock, first)
    }

    /// A record with no time lies in no range that has a bound.
    #[inline]
    pub(crate) fn holds(&self, record: &Record) -> bool {
        let time = || record.stream.class.default_clock_class.as_ref().zip(record.cycles);
        self.is_all() || time().is_some_and(|(clock, cycles)| self.meets(clock, cycles, cycles))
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
            ("1970-01-02T01:30:00+01:30", 86_400_000_000_000),
            ("1970-01-01 22:00:00-02", 86_400_000_000_000),
        ] {
            assert_eq!(text.parse(), Ok(Moment::Nanoseconds(ns)), "{text}");
        }
        assert_eq!("+2ms".parse(), Ok(Moment::NanosecondsAfterFirstEvent(2_000_000)));
        assert_eq!("+20".parse(), Ok(Moment::CyclesAfterFirstEvent(20)));
        for text in [
            "1970-01-02T00:00:00+1",
            "1970-01-02T00:00:00+01:60",
            "+-1s",
            "",
            "s",
            "1.5",
            "-3",
            "0.5ns",
            "1.-5s",
            "12:00",
        ] {
            assert_eq!(text.parse::<Moment>(), Err(ParseMomentError), "{text}");
        }
    }
}
