//! Events as values that own their data.

use std::iter::FusedIterator;

use ctf2_model::Scope;
use ctf2_validate::resolved::{DataStreamClass, EventRecordClass};

use crate::{Decoder, Error, Loss, Record, Selection, Step, Trace, Value};

/// One event record.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Event<'t> {
    /// Its class.
    pub class: &'t EventRecordClass,
    /// The class of its data stream.
    pub data_stream_class: &'t DataStreamClass,
    /// The [name](Trace::name) of its trace.
    pub trace: &'t str,
    /// The name of its file within the trace.
    pub file: &'t str,
    /// The value of the default clock, if its data stream has one.
    pub cycles: Option<u64>,
    /// The nanoseconds from the origin of that clock, rounded down.
    pub ns: Option<i128>,
    /// The members of its packet's context that have no role, such as `cpu_id`.
    pub packet_context: Option<Value>,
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
}

impl<'t> From<Record<'_, 't>> for Event<'t> {
    fn from(record: Record<'_, 't>) -> Self {
        let Record { cursor, mut decoded } = record;
        let (stream, class) = (decoded.stream.class, decoded.class);
        let trace_class = &decoded.stream.classes.trace;
        let mut read = |scope| {
            Some(Value::read(&mut decoded.tape, trace_class.scope(scope, stream, Some(class))?))
        };
        Self {
            header: read(Scope::EventRecordHeader),
            common_context: read(Scope::EventRecordCommonContext),
            specific_context: read(Scope::EventRecordSpecificContext),
            payload: read(Scope::EventRecordPayload),
            packet_context: cursor.packet_context_value(),
            class,
            trace: record.trace(),
            data_stream_class: stream,
            file: &decoded.file.name,
            cycles: decoded.cycles,
            ns: record.ns(),
        }
    }
}

/// An event, or a place at which events are missing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Entry<'t> {
    /// An event record.
    Event(Event<'t>),
    /// A loss.
    Loss(Loss<'t>),
}

/// Events and losses in time order: see [`Recording::entries`](crate::Recording::entries).
pub struct Entries<'t> {
    traces: &'t [Trace],
    state: State<'t>,
}

enum State<'t> {
    Unstarted(Selection),
    Running(Box<Decoder<'t>>),
    Over,
}

impl<'t> Entries<'t> {
    pub(crate) fn new(traces: &'t [Trace], selection: Selection) -> Self {
        Self { traces, state: State::Unstarted(selection) }
    }

    fn step(&mut self) -> Result<Option<Entry<'t>>, Error> {
        if let State::Unstarted(selection) = &self.state {
            selection.refuse_unfit(self.traces)?;
            self.state = State::Running(Decoder::new(self.traces, selection)?.lenient().into());
        }
        let State::Running(decoder) = &mut self.state else { return Ok(None) };
        while let Some(step) = decoder.advance()? {
            match step {
                Step::Record(record) => return Ok(Some(Entry::Event(record.into()))),
                Step::Loss(loss) => return Ok(Some(Entry::Loss(loss))),
                Step::Faults(mut report) if report.has_errors() => {
                    report.close_summary("later events may follow".into());
                    return Err(report.into());
                }
                Step::Faults(_) | Step::Pause => {}
            }
        }
        Ok(None)
    }
}

impl<'t> Iterator for Entries<'t> {
    type Item = Result<Entry<'t>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = self.step().transpose();
        if !matches!(item, Some(Ok(_) | Err(Error::Invalid(_)))) {
            self.state = State::Over;
        }
        item
    }
}

impl FusedIterator for Entries<'_> {}

impl std::fmt::Debug for Entries<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Entries").field("traces", &self.traces).finish_non_exhaustive()
    }
}

/// The events of a trace in time order: see [`Trace::events`].
#[derive(Debug)]
pub struct Events<'t>(Entries<'t>);

impl Trace {
    /// The events of all data streams, in time order. Those with no clock come first.
    ///
    /// An error in the data gives an [`Error::Invalid`], and the events go on with the next packet
    /// whose place is known. Warnings are left to [`check`](Self::check).
    pub fn events(&self) -> Events<'_> {
        Events(Entries::new(std::slice::from_ref(self), Selection::new()))
    }
}

impl<'t> Iterator for Events<'t> {
    type Item = Result<Event<'t>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.find_map(|entry| match entry {
            Ok(Entry::Event(event)) => Some(Ok(event)),
            Ok(Entry::Loss(_)) => None,
            Err(error) => Some(Err(error)),
        })
    }
}

impl FusedIterator for Events<'_> {}
