//! Times as text for people.

use std::ops::Range;
use std::time::{Duration, UNIX_EPOCH};

use super::json;
use super::template::write_start;
use super::text_fields::put;
use crate::clock::NS_PER_SECOND;

/// The times that have a date with a year of four digits.
const DATES: Range<i128> = 0..253_402_300_800 * NS_PER_SECOND;

/// Writes a date or some seconds. Either form can be given to `--begin` and `--end`.
pub(super) fn time(out: &mut Vec<u8>, ns: i128, is_date: bool) {
    if !is_date || !DATES.contains(&ns) {
        return seconds(out, ns);
    }
    let since_epoch = Duration::new((ns / NS_PER_SECOND) as u64, (ns % NS_PER_SECOND) as u32);
    put(out, humantime::format_rfc3339_nanos(UNIX_EPOCH + since_epoch));
}

fn seconds(out: &mut Vec<u8>, ns: i128) {
    out.extend((ns < 0).then_some(b'-'));
    json::decimal(out, ns.unsigned_abs(), 9);
    out.push(b's');
}

/// `[time] (+since the last) `
fn stamp(out: &mut Vec<u8>, ns: i128, since: i128, is_date: bool) {
    out.push(b'[');
    time(out, ns, is_date);
    out.extend_from_slice(if since < 0 { b"] (" } else { b"] (+" });
    seconds(out, since);
    out.extend_from_slice(b") ");
}

/// Writes the stamp with which each event's line starts.
#[derive(Default)]
pub(super) struct Stamps {
    /// The timeline and the time of the last event.
    last: Option<(Option<usize>, i128)>,
    second: Option<Second>,
}

/// The stamp of a whole second. Those of the events in it differ only in their two fractions.
struct Second {
    ns: i128,
    is_date: bool,
    padded: [u8; 64],
    length: usize,
}

impl Stamps {
    #[inline]
    pub(super) fn write(
        &mut self,
        out: &mut Vec<u8>,
        ns: i128,
        timeline: Option<usize>,
        is_date: bool,
    ) {
        let last = self.last.replace((timeline, ns)).filter(|it| it.0 == timeline);
        let since = ns - last.map_or(ns, |it| it.1);
        let is_fraction = |ns| (0..NS_PER_SECOND).contains(&ns);
        match &self.second {
            Some(it) if it.is_date == is_date && is_fraction(ns - it.ns) && is_fraction(since) => {
                it.write(out, (ns - it.ns) as u32, since as u32);
            }
            _ => {
                stamp(out, ns, since, is_date);
                self.second =
                    (is_fraction(since) && DATES.contains(&ns)).then(|| Second::of(ns, is_date));
            }
        }
    }
}

impl Second {
    /// How a stamp ends. Only the places count, so `Z` stands for `s` too.
    const ENDING: &str = "000000000Z] (+0.000000000s) ";

    #[cold]
    fn of(ns: i128, is_date: bool) -> Self {
        let (ns, mut text, mut padded) = (ns - ns % NS_PER_SECOND, Vec::new(), [0; 64]);
        stamp(&mut text, ns, 0, is_date);
        padded[..text.len()].copy_from_slice(&text);
        Self { ns, is_date, padded, length: text.len() }
    }

    #[inline]
    fn write(&self, out: &mut Vec<u8>, fraction: u32, since: u32) {
        write_start(out, &self.padded, self.length);
        if let Some(ending) = out.last_chunk_mut::<{ Self::ENDING.len() }>() {
            nine_digits(&mut ending[..9], fraction);
            nine_digits(&mut ending["000000000Z] (+0.".len()..][..9], since);
        }
    }
}

/// Fills `digits` with a number below 10^9.
#[inline]
fn nine_digits(digits: &mut [u8], number: u32) {
    static TRIPLES: [[u8; 3]; 1000] = {
        let (mut all, mut n) = ([[0; 3]; 1000], 0);
        while n < 1000 {
            all[n] = [b'0' + (n / 100) as u8, b'0' + (n / 10 % 10) as u8, b'0' + (n % 10) as u8];
            n += 1;
        }
        all
    };
    let triples = [number / 1_000_000, number / 1000 % 1000, number % 1000];
    for (place, triple) in digits.as_chunks_mut().0.iter_mut().zip(triples) {
        *place = TRIPLES[triple as usize];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stamp_is_the_same_whether_its_second_is_known_or_not() {
        let mut rng = fastrand::Rng::with_seed(1);
        for start in [-2 * NS_PER_SECOND, 1_457_113_582_985_967_647, DATES.end - 2 * NS_PER_SECOND]
        {
            let (mut stamps, mut ns) = (Stamps::default(), start);
            stamps.write(&mut Vec::new(), ns, None, true);
            for _ in 0..3000 {
                let scale = 10_i128.pow(rng.u32(..10));
                let (since, is_date) = (rng.i128(-scale..2 * scale), rng.u8(..) > 50);
                ns += since;
                let (mut quick, mut plain) = (Vec::new(), Vec::new());
                stamps.write(&mut quick, ns, None, is_date);
                stamp(&mut plain, ns, since, is_date);
                assert_eq!(String::from_utf8(quick), String::from_utf8(plain));
            }
        }
    }
}
