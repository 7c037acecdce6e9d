//! Checks the data streams against their metadata, on all cores.

use ctf2_diagnostics::Findings;
use ctf2_validate::Report;
use rayon::prelude::*;

use crate::data_streams::DataStream;
use crate::file::Part;
use crate::reader::{Continuity, Item, Reader};
use crate::{Counts, Error, Trace};

/// What a pass over the data streams found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The faults of the data streams, by file and offset.
    pub report: Report,
    /// What was decoded.
    pub counts: Counts,
}

impl Trace {
    /// Decodes every packet and event record, and reports what is wrong with them.
    ///
    /// Faults of the data are in the [`Summary`]; only the file system makes this fail.
    pub fn check(&self) -> Result<Summary, Error> {
        self.for_each_stream(|stream| self.check_stream(stream))
    }

    /// The parts are first checked side by side, each as if nothing were known of those before it.
    /// One is checked again only if that knowledge makes a difference, as after a loss.
    fn check_stream(&self, stream: &DataStream) -> Result<Tally, Error> {
        let alone = |(index, part): (usize, &Part)| {
            let before = if index == 0 { Continuity::default() } else { Continuity::midway() };
            check_part(Reader::new(self, part, before))
        };
        let is_parallel = stream.parts.len() > 1 && !stream.clock_runs_on;
        let outcomes: Vec<_> = match is_parallel {
            true => stream.parts.par_iter().enumerate().map(alone).collect(),
            false => Vec::new(),
        };
        let (mut tally, mut before) = (Tally::new(self, 1), Continuity::default());
        let mut outcomes = outcomes.into_iter();
        for (index, part) in stream.parts.iter().enumerate() {
            let (found, after) = match outcomes.next().transpose()? {
                None => check_part(Reader::new(self, part, before))?,
                Some(outcome) if index == 0 || self.follows_on(part, before)? => outcome,
                Some(_) => check_part(Reader::new(self, part, before).without_progress())?,
            };
            (tally, before) = (tally.join(found), after);
        }
        Ok(tally)
    }

    /// Whether `part` surely reads the same with and without what came `before`: up to its first
    /// record, or its second packet, there is nothing to report, and there the two readers are in
    /// the same state.
    fn follows_on(&self, part: &Part, before: Continuity) -> Result<bool, Error> {
        let after_opening = |continuity| {
            let reader = Reader::new(self, part, continuity);
            let mut reader = reader.with_window(Reader::SMALL_WINDOW).without_progress();
            if reader.next()? == Some(Item::Packet) {
                reader.next()?;
            }
            Ok::<_, Error>(reader.findings.is_empty().then_some(reader.continuity))
        };
        let state = after_opening(before)?;
        Ok(state.is_some() && state == after_opening(Continuity::midway())?)
    }

    /// Runs `pass` on the data streams side by side, and joins what it finds in their order.
    pub(crate) fn for_each_stream(
        &self,
        pass: impl Fn(&DataStream) -> Result<Tally, Error> + Sync,
    ) -> Result<Summary, Error> {
        let tally = match &self.data_streams()?[..] {
            [only] => pass(only),
            streams => {
                let join = |a: Result<Tally, _>, b: Result<Tally, _>| Ok(a?.join(b?));
                streams.par_iter().map(&pass).reduce(|| Ok(Tally::new(self, 0)), join)
            }
        };
        Ok(tally?.summary(self))
    }
}

/// What is found in a part, and what it leaves for the next.
pub(crate) fn check_part(mut reader: Reader) -> Result<(Tally, Continuity), Error> {
    while reader.next()?.is_some() {
        reader.skim();
    }
    let mut tally = Tally::new(reader.trace, 0);
    tally.add(&mut reader);
    Ok((tally, reader.continuity))
}

/// The findings and counts so far, from which a [`Summary`] is made.
pub(crate) struct Tally {
    pub(crate) findings: Findings,
    counts: Counts,
}

impl Tally {
    pub(crate) fn new(trace: &Trace, streams: usize) -> Self {
        let counts = Counts { streams: streams as u64, ..Counts::default() };
        Self { findings: Findings::new(trace.policy.clone()), counts }
    }

    /// Takes what `reader` has found and counted so far.
    pub(crate) fn add(&mut self, reader: &mut Reader) {
        reader.findings.drain().for_each(|finding| self.findings.push(finding));
        self.counts += std::mem::take(&mut reader.counts);
    }

    fn join(mut self, later: Self) -> Self {
        self.findings.append(later.findings);
        self.counts += later.counts;
        self
    }

    pub(crate) fn summary(self, trace: &Trace) -> Summary {
        let mut report = trace.trace_class().origins.report(self.findings);
        report.close_summary(self.counts.to_string());
        Summary { report, counts: self.counts }
    }
}
