//! What a merge is to read.

use foldhash::HashSet;

use super::{Merge, Step};
use crate::data_streams::{Arrangement, Part, data_streams};
use crate::summary::Tally;
use crate::time_range::{Time, TimeRange};
use crate::{Error, Selection, Trace, timelines};

/// Parts of a data stream that follow one another in time, so that one reader goes through them.
#[derive(Clone)]
pub(crate) struct Chain<'t> {
    pub(crate) parts: Vec<Part<'t>>,
    /// Whether earlier parts of its data stream are in another chain.
    pub(crate) is_midway: bool,
    /// Chains of different timelines are not merged. Those with no clock have none, and come first.
    pub(crate) timeline: Option<usize>,
    /// The chosen range, with any moment after the first event worked out.
    pub(crate) range: TimeRange,
}

/// The chains of `traces`, and a tally that has counted their data streams and has the first notes.
pub(crate) fn plan<'t>(
    traces: &'t [Trace],
    selection: &Selection,
    arrangement: Arrangement,
) -> Result<(Vec<Chain<'t>>, Tally<'t>), Error> {
    let mut uuids = HashSet::default();
    let mut followed =
        traces.iter().filter(|it| it.is_live()).filter_map(|it| it.trace_class().uuid);
    if !followed.all(|uuid| uuids.insert(uuid)) {
        return Err(Error::Unsuitable("the chunks and snapshots of a session cannot be followed together: name the one that grows".into()));
    }
    let (streams, timelines) = (data_streams(traces, arrangement)?, timelines::timelines(traces));
    let mut tally = Tally::new(traces, &streams);
    tally.notes.extend(timelines::note(traces, &timelines));
    tally.notes.extend(selection.idle_patterns(traces));
    let mut chains = Vec::new();
    for stream in &streams {
        for (index, parts) in stream.parts.chunk_by(|_, later| !later.overlaps).enumerate() {
            let timeline = timelines[parts[0].trace_index];
            chains.push(Chain {
                parts: parts.into(),
                is_midway: index > 0,
                timeline,
                range: selection.range,
            });
        }
    }
    if selection.range.is_relative() {
        chains.sort_by_key(|chain| chain.timeline);
        for chains in chains.chunk_by_mut(|a, b| a.timeline == b.timeline) {
            let range = selection.range.anchored(first_time(chains)?.unwrap_or_default());
            chains.iter_mut().for_each(|chain| chain.range = range);
        }
    }
    Ok((chains, tally))
}

/// The time of the first event that has one.
fn first_time(chains: &[Chain]) -> Result<Option<Time>, Error> {
    let Some(first) = chains.first().filter(|it| it.timeline.is_some()) else { return Ok(None) };
    let whole = chains.iter().map(|it| Chain { range: TimeRange::default(), ..it.clone() });
    let tally = Tally::new(std::slice::from_ref(first.parts[0].trace), &[]);
    let mut merge = Merge::new(whole.collect(), Selection::new(), tally).without_progress();
    while let Some(step) = merge.advance()? {
        if let (Step::Record, Some(time)) = (step, merge.record().as_ref().and_then(Time::of)) {
            return Ok(Some(time));
        }
    }
    Ok(None)
}
