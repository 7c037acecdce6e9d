//! Checks the data streams against their metadata, on all cores.

use rayon::prelude::*;

use crate::data_streams::{Arrangement, DataStream, Part, data_streams};
use crate::reader::{Continuity, Item, Reader};
use crate::summary::Tally;
use crate::{Error, Summary, Trace};

/// Less data is checked in a few milliseconds, of which threads would add a good part.
const BYTES_WORTH_THREADS: u64 = 16 << 20;

impl Trace {
    /// Decodes every packet and event record, and reports what is wrong with them.
    ///
    /// Faults of the data are in the [`Summary`]; only the file system makes this fail.
    pub fn check(&self) -> Result<Summary, Error> {
        check(std::slice::from_ref(self)).map(Tally::summary)
    }
}

pub(crate) fn check(traces: &[Trace]) -> Result<Tally<'_>, Error> {
    for_each_stream(traces, |stream| check_stream(traces, stream))
}

/// The parts are first checked side by side, each as if nothing were known of those before it.
/// One is checked again only if that knowledge makes a difference, as after a loss.
fn check_stream<'t>(traces: &'t [Trace], stream: &DataStream<'t>) -> Result<Tally<'t>, Error> {
    let alone = |(index, part): (usize, &Part)| {
        let before = if index == 0 { Continuity::default() } else { Continuity::midway() };
        check_part(traces, Reader::new(part, before))
    };
    let is_parallel = stream.parts.len() > 1 && !stream.clock_runs_on;
    let outcomes: Vec<_> = match is_parallel {
        true => stream.parts.par_iter().enumerate().map(alone).collect(),
        false => Vec::new(),
    };
    let (mut tally, mut before) = (Tally::new(traces, &[]), Continuity::default());
    let mut outcomes = outcomes.into_iter();
    for (index, part) in stream.parts.iter().enumerate() {
        let (found, after) = match outcomes.next().transpose()? {
            None => check_part(traces, Reader::new(part, before))?,
            Some(outcome) if index == 0 || follows_on(part, before)? => outcome,
            Some(_) => check_part(traces, Reader::new(part, before).without_progress())?,
        };
        (tally, before) = (tally.join(found), after);
    }
    Ok(tally)
}

/// Whether `part` surely reads the same with and without what came `before`: up to its first
/// record, or its second packet, there is nothing to report, and there the two readers are in
/// the same state.
fn follows_on(part: &Part, before: Continuity) -> Result<bool, Error> {
    let after_opening = |continuity| {
        let mut reader =
            Reader::new(part, continuity).with_window(Reader::SMALL_WINDOW).without_progress();
        if reader.next()? == Some(Item::Packet) {
            reader.next()?;
        }
        Ok::<_, Error>(reader.findings.is_empty().then_some(reader.continuity))
    };
    let state = after_opening(before)?;
    Ok(state.is_some() && state == after_opening(Continuity::midway())?)
}

/// Runs `pass` on the data streams side by side, and joins what it finds in their order.
pub(crate) fn for_each_stream<'t>(
    traces: &'t [Trace],
    pass: impl Fn(&DataStream<'t>) -> Result<Tally<'t>, Error> + Sync,
) -> Result<Tally<'t>, Error> {
    traces.iter().try_for_each(Trace::settle)?;
    let streams = data_streams(traces, Arrangement::WithoutRepeats)?;
    let nothing = || Ok(Tally::new(traces, &[]));
    let join = |a: Result<Tally<'t>, _>, b: Result<Tally<'t>, _>| Ok(a?.join(b?));
    let is_large = traces.iter().map(Trace::size).sum::<u64>() >= BYTES_WORTH_THREADS;
    let found = match streams.len() > 1 && is_large {
        true => streams.par_iter().map(&pass).reduce(nothing, join),
        false => streams.iter().map(&pass).fold(nothing(), join),
    };
    Ok(Tally::new(traces, &streams).join(found?))
}

/// What is found in a part, and what it leaves for the next.
pub(crate) fn check_part<'t>(
    traces: &'t [Trace],
    mut reader: Reader,
) -> Result<(Tally<'t>, Continuity), Error> {
    while reader.next()?.is_some() {
        reader.skim();
    }
    let mut tally = Tally::new(traces, &[]);
    tally.add(&mut reader);
    Ok((tally, reader.continuity))
}
