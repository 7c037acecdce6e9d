//! The packets that one data stream has in one file.

use std::sync::Arc;

use crate::Trace;
use crate::file::{DataFile, ENDLESS};

#[derive(Clone)]
pub(crate) struct Part<'t> {
    pub(crate) trace: &'t Trace,
    /// The index of `trace` among those that are read together.
    pub(crate) trace_index: usize,
    pub(crate) file: &'t DataFile,
    /// In the order of reading. There is at least one.
    pub(crate) runs: Arc<[Run]>,
    /// Whether its time overlaps that of the part before it, so that it must be merged on its own.
    pub(crate) overlaps: bool,
}

/// Neighbouring packets, from one byte offset to another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Run {
    pub(crate) start: u64,
    pub(crate) end: u64,
    /// The number of packets before it in the file.
    pub(crate) first_packet: u64,
}

impl Run {
    pub(crate) const WHOLE_FILE: Self = Self { start: 0, end: ENDLESS, first_packet: 0 };
}

impl<'t> Part<'t> {
    pub(crate) fn whole(trace: &'t Trace, trace_index: usize, file: &'t DataFile) -> Self {
        Self { trace, trace_index, file, runs: [Run::WHOLE_FILE].into(), overlaps: false }
    }

    pub(crate) fn with_runs(&self, runs: impl Into<Arc<[Run]>>) -> Self {
        Self { runs: runs.into(), ..*self }
    }

    /// The offset at which it wrapped, if it is a ring buffer that was put in order.
    pub(crate) fn seam(&self) -> Option<u64> {
        self.runs.get(1).filter(|later| later.start == 0).map(|later| later.end)
    }

    pub(crate) fn is_whole(&self) -> bool {
        *self.runs == [Run::WHOLE_FILE]
    }
}
