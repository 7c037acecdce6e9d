//! Events as values that own their data.

use std::iter::FusedIterator;

use ctf2_diagnostics::Findings;
use ctf2_model::Scope;
use ctf2_validate::resolved::{DataStreamClass, EventRecordClass};

use crate::decode::Record;
use crate::merge::Merge;
use crate::time_range::TimeRange;
use crate::{Error, Trace, Value};

/// One event record.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Event<'t> {
    /// Its class.
    pub class: &'t EventRecordClass,
    /// The class of its data stream.
    pub data_stream_class: &'t DataStreamClass,
    /// The name of its file within the trace.
    pub file: &'t str,
    /// The value of the default clock, if its data stream has one.
    pub cycles: Option<u64>,
    /// The nanoseconds from the origin of that clock, rounded down.
    pub ns: Option<i128>,
    /// The header.
    pub header: Option<Value>,
    /// The context that all records of its data stream have.
    pub common_context: Option<Value>,
    /// The context that the records of its class have.
    pub specific_context: Option<Value>,
    /// The payload.
    pub payload: Option<Value>,
}

impl<'t> Event<'t> {
    /// The name of its class, if that has one.
    pub fn name(&self) -> Option<&'t str> {
        self.class.identity.name.as_deref()
    }

    fn new(mut record: Record<'_, 't>) -> Self {
        let (stream, class) = (record.stream.class, record.class);
        let (ns, trace) = (record.ns(), &record.stream.classes.trace);
        let mut read =
            |scope| Some(Value::read(&mut record.tape, trace.scope(scope, stream, Some(class))?));
        Self {
            header: read(Scope::EventRecordHeader),
            common_context: read(Scope::EventRecordCommonContext),
            specific_context: read(Scope::EventRecordSpecificContext),
            payload: read(Scope::EventRecordPayload),
            class,
            data_stream_class: stream,
            file: &record.file.name,
            cycles: record.cycles,
            ns,
        }
    }
}

/// The events of a trace in time order: see [`Trace::events`].
pub struct Events<'t> {
    trace: &'t Trace,
    state: State<'t>,
}

enum State<'t> {
    Unstarted,
    /// Whether the record that the merge is at is still to be given.
    Running(Box<Merge<'t>>, bool),
    Over,
}

impl Trace {
    /// The events of all data streams, in time order. Those with no clock come first.
    ///
    /// An error in the data gives an [`Error::Invalid`], and the events go on with the next packet
    /// whose place is known. Warnings are left to [`check`](Self::check).
    pub fn events(&self) -> Events<'_> {
        Events { trace: self, state: State::Unstarted }
    }
}

impl<'t> Events<'t> {
    fn step(&mut self) -> Result<Option<Event<'t>>, Error> {
        if let State::Unstarted = self.state {
            let mut merge = Merge::new(self.trace, TimeRange::default())?;
            // Under the trace's policy, a warning could become an error.
            merge.tally.findings = Findings::default();
            self.state = State::Running(merge.into(), false);
        }
        let State::Running(merge, is_pending) = &mut self.state else { return Ok(None) };
        if !std::mem::take(is_pending) {
            merge.advance()?;
            let findings = std::mem::take(&mut merge.tally.findings);
            if findings.has_errors() {
                *is_pending = true;
                let mut report = self.trace.trace_class().origins.report(findings);
                report.close_summary("later events may follow".into());
                return Err(report.into());
            }
        }
        Ok(merge.record().map(Event::new))
    }
}

impl<'t> Iterator for Events<'t> {
    type Item = Result<Event<'t>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = self.step().transpose();
        if !matches!(item, Some(Ok(_) | Err(Error::Invalid(_)))) {
            self.state = State::Over;
        }
        item
    }
}

impl FusedIterator for Events<'_> {}

impl std::fmt::Debug for Events<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Events").field("trace", self.trace).finish_non_exhaustive()
    }
}
