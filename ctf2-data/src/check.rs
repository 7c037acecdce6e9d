//! Holds the data streams against their metadata, on all cores.

use std::fmt;
use std::ops::AddAssign;

use ctf2_validate::Report;
use ctf2_validate::internal::{Findings, counted};
use rayon::prelude::*;

use crate::decode::Reader;
use crate::diagnose::Continuity;
use crate::trace::DataStream;
use crate::{Error, Trace};

/// What a pass over the data streams found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The faults of the data streams, by file and offset.
    pub report: Report,
    /// What was decoded.
    pub counts: Counts,
}

/// How much of a trace was decoded, and how much its tracer says that it lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Data streams. One can have several files.
    pub streams: u64,
    /// Packets whose header and context are sound.
    pub packets: u64,
    /// Event records.
    pub events: u64,
    /// Event records that the tracer dropped.
    pub discarded_events: u64,
    /// Packets that the sequence numbers pass over.
    pub lost_packets: u64,
}

impl Trace {
    /// Decodes every packet and event record, and reports what is wrong with them.
    ///
    /// Faults of the data are in the [`Summary`]; only the file system makes this fail.
    pub fn check(&self) -> Result<Summary, Error> {
        self.for_each_stream(|stream, tally| {
            stream.files.iter().try_fold(Continuity::default(), |continuity, file| {
                let mut reader = Reader::new(self, file, continuity);
                while reader.next()?.is_some() {
                    reader.skim();
                }
                tally.add(&mut reader);
                Ok::<_, Error>(reader.continuity)
            })?;
            Ok(())
        })
    }

    /// Runs `pass` on the data streams side by side, and joins what it finds in their order.
    pub(crate) fn for_each_stream(
        &self,
        pass: impl Fn(&DataStream, &mut Tally) -> Result<(), Error> + Sync,
    ) -> Result<Summary, Error> {
        let run = |stream| {
            let mut tally = Tally::new(self, 1);
            pass(stream, &mut tally).map(|()| tally)
        };
        let tally = match &self.data_streams()?[..] {
            [only] => run(only),
            streams => {
                let join = |a: Result<Tally, _>, b: Result<Tally, _>| Ok(a?.join(b?));
                streams.par_iter().map(run).reduce(|| Ok(Tally::new(self, 0)), join)
            }
        };
        Ok(tally?.summary(self))
    }
}

/// A [`Summary`] in the making.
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
        reader.notes.drain().for_each(|finding| self.findings.push(finding));
        self.counts += std::mem::take(&mut reader.counts);
    }

    fn join(mut self, later: Self) -> Self {
        self.findings.append(later.findings);
        self.counts += later.counts;
        self
    }

    pub(crate) fn summary(self, trace: &Trace) -> Summary {
        let mut report = trace.trace_class().origins.report(self.findings);
        report.set_data(self.counts.to_string());
        Summary { report, counts: self.counts }
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.streams += other.streams;
        self.packets += other.packets;
        self.events += other.events;
        self.discarded_events = self.discarded_events.saturating_add(other.discarded_events);
        self.lost_packets = self.lost_packets.saturating_add(other.lost_packets);
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (streams, packets) = (counted(self.streams, "stream"), counted(self.packets, "packet"));
        write!(f, "{streams}, {packets}, {}", counted(self.events, "event"))?;
        let losses =
            [(self.discarded_events, "discarded event"), (self.lost_packets, "lost packet")];
        let mut losses = losses.into_iter().filter(|&(count, _)| count > 0);
        losses.try_for_each(|(count, noun)| write!(f, ", {}", counted(count, noun)))
    }
}
