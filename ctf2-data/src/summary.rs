//! What a pass over the data streams finds.

use std::collections::BTreeMap;

use ctf2_diagnostics::wording::visible;
use ctf2_diagnostics::{Finding, Findings};
use ctf2_validate::Report;

use crate::data_streams::DataStream;
use crate::reader::Reader;
use crate::{Counts, Trace};

/// What a pass over the data streams found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The faults of the data streams, by trace, file and offset.
    pub report: Report,
    /// What was decoded.
    pub counts: Counts,
    /// What else the user should know, though it is no fault of the data: a file that was not read,
    /// clocks that cannot be compared, a choice that fits no event.
    pub notes: Vec<String>,
}

/// The findings and counts so far, from which a [`Summary`] is made.
pub(crate) struct Tally<'t> {
    traces: &'t [Trace],
    /// By the index of the trace.
    shares: BTreeMap<usize, (Findings, Counts)>,
    /// A data stream that runs through several traces counts once here, and in each share too.
    streams: u64,
    pub(crate) notes: Vec<String>,
    /// Whether to leave the policies of the traces aside.
    is_lenient: bool,
}

impl<'t> Tally<'t> {
    /// A tally that has counted `streams`.
    pub(crate) fn new(traces: &'t [Trace], streams: &[DataStream]) -> Self {
        let (shares, notes) = Default::default();
        let mut tally =
            Self { traces, shares, streams: streams.len() as u64, notes, is_lenient: false };
        for stream in streams {
            let mut owners: Vec<_> =
                stream.parts.iter().map(|it| (it.trace_index, it.trace)).collect();
            owners.sort_by_key(|it| it.0);
            owners.dedup_by_key(|it| it.0);
            owners.into_iter().for_each(|(index, trace)| tally.share(index, trace).1.streams += 1);
        }
        tally
    }

    fn share(&mut self, index: usize, trace: &Trace) -> &mut (Findings, Counts) {
        let policy = || if self.is_lenient { Default::default() } else { trace.policy.clone() };
        self.shares.entry(index).or_insert_with(|| (Findings::new(policy()), Counts::default()))
    }

    /// Takes what `reader` has found and counted so far.
    pub(crate) fn add(&mut self, reader: &mut Reader) {
        let (findings, counts) = self.share(reader.trace_index, reader.trace);
        reader.findings.drain().for_each(|finding| findings.push(finding));
        *counts += std::mem::take(&mut reader.counts);
    }

    pub(crate) fn push(&mut self, reader: &Reader, finding: Finding) {
        self.share(reader.trace_index, reader.trace).0.push(finding);
    }

    pub(crate) fn join(mut self, later: Self) -> Self {
        for (index, (findings, counts)) in later.shares {
            let share = self.share(index, &self.traces[index]);
            share.0.append(findings);
            share.1 += counts;
        }
        self.streams += later.streams;
        self
    }

    /// Leaves the policies of the traces aside from now on, and forgets the counts.
    pub(crate) fn ignore_policies(&mut self) {
        self.shares.clear();
        self.is_lenient = true;
    }

    pub(crate) fn all_notes(&self) -> Vec<String> {
        self.traces.iter().flat_map(unread_files).chain(self.notes.iter().cloned()).collect()
    }

    /// Takes the findings so far, if there are any, and forgets the counts.
    #[inline]
    pub(crate) fn take_report(&mut self) -> Option<Report> {
        if self.shares.is_empty() {
            return None;
        }
        let shares =
            std::mem::take(&mut self.shares).into_iter().filter(|(_, it)| it.0.count() > 0);
        let reports =
            shares.map(|(index, it)| self.traces[index].trace_class().origins.report(it.0));
        reports.reduce(|mut all, report| {
            all.append(report);
            all
        })
    }

    /// One summary for each trace, with the notes about it alone.
    pub(crate) fn summaries(mut self) -> Vec<Summary> {
        let summary = |(index, trace): (usize, &Trace)| {
            let (findings, counts) = self.shares.remove(&index).unwrap_or_default();
            let mut report = trace.trace_class().origins.report(findings);
            report.close_summary(counts.to_string());
            Summary { report, counts, notes: unread_files(trace).collect() }
        };
        self.traces.iter().enumerate().map(summary).collect()
    }

    pub(crate) fn summary(mut self) -> Summary {
        let (streams, notes) = (self.streams, std::mem::take(&mut self.notes));
        let mut summaries = self.summaries().into_iter();
        let mut all = summaries.next().unwrap_or_else(|| Summary {
            report: Report::default(),
            counts: Counts::default(),
            notes: Vec::new(),
        });
        for summary in summaries {
            all.report.append(summary.report);
            all.counts += summary.counts;
            all.notes.extend(summary.notes);
        }
        all.counts.streams = streams;
        all.report.close_summary(all.counts.to_string());
        all.notes.extend(notes);
        all
    }
}

/// A note for each pipe or device in the folder of `trace`. Opening one could block for ever.
fn unread_files(trace: &Trace) -> impl Iterator<Item = String> {
    let special = trace
        .passed_over()
        .iter()
        .filter(|path| path.metadata().is_ok_and(|it| !it.is_dir() && !it.is_file()));
    special.map(|path| {
        let path = path.to_string_lossy();
        format!(
            "passed over {}, which is no regular file: name it after `--metadata FILE` to read it",
            visible(&path)
        )
    })
}
