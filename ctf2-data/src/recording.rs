//! Traces that are read as one.

use std::io::Write;
use std::path::Path;

use crate::{
    Counts, Decoder, DumpOptions, Entries, Error, ExtractOptions, Selection, Stats, Summary, Trace,
};

/// Traces that are read as one, such as all that an LTTng session wrote.
///
/// Their events are merged in time, where their clocks can be compared. Traces with the same UUID
/// share their data streams, as the chunks of a rotation and overlapping snapshots do: a packet
/// that repeats counts once, and a chunk that is missing is a loss.
///
/// `ctf2::Checker::open_recording` finds and opens the traces beneath some folders.
#[derive(Debug)]
pub struct Recording {
    traces: Vec<Trace>,
}

impl From<Trace> for Recording {
    fn from(trace: Trace) -> Self {
        Self { traces: vec![trace] }
    }
}

impl FromIterator<Trace> for Recording {
    fn from_iter<Traces: IntoIterator<Item = Trace>>(traces: Traces) -> Self {
        Self { traces: traces.into_iter().collect() }
    }
}

impl Recording {
    /// Its traces.
    pub fn traces(&self) -> &[Trace] {
        &self.traces
    }

    /// Passes each trace through `change`, for example to call [`Trace::resync`].
    #[must_use]
    pub fn map(self, change: impl FnMut(Trace) -> Trace) -> Self {
        self.traces.into_iter().map(change).collect()
    }

    /// As [`Trace::check`], with a summary for each trace.
    pub fn check(&self) -> Result<Vec<Summary>, Error> {
        crate::check::check(&self.traces).map(|tally| tally.summaries())
    }

    /// Unstable: gives [`Error::Unsuitable`] if `selection` begins after its end, or has a time when no
    /// trace has a clock. Each pass that takes a selection starts with this.
    pub fn check_selection(&self, selection: &Selection) -> Result<(), Error> {
        selection.refuse_unfit(&self.traces)
    }

    /// The chosen events, and the losses among them, in time order. Errors come as in
    /// [`Trace::events`]. Traces whose clocks cannot be compared come one after another.
    pub fn entries(&self, selection: Selection) -> Entries<'_> {
        Entries::new(&self.traces, selection)
    }

    /// As [`entries`](Self::entries), but faster: it lends each record, and builds no values. It
    /// gives warnings too, but for those that a trace [allows](Trace::allow).
    ///
    /// ```
    /// use ctf2_data::{Field, Recording, Selection, Step, Trace};
    /// # use ctf2_model::*;
    /// # let rpm = FixedLengthUnsignedInteger::new(Bits::little_endian(8));
    /// # let event = EventRecordClass::new(0).payload_field_class(Structure::new().member("rpm", rpm));
    /// # let metadata = Metadata::new().with(Preamble::default()).with(DataStreamClass::new(0)).with(event);
    /// # let trace_class = ctf2_validate::validate(&metadata)?.trace_class;
    ///
    /// let recording = Recording::from(Trace::in_memory(trace_class, [("stream", vec![30, 12])]));
    /// let (mut decoder, mut sum) = (recording.decoder(&Selection::new())?, 0);
    /// while let Some(step) = decoder.advance()? {
    ///     let Step::Record(record) = step else { continue };
    ///     for (_, member, mut fields) in record.members() {
    ///         if let Field::Unsigned(rpm) = fields.read(&member.class) {
    ///             sum += rpm;
    ///         }
    ///     }
    /// }
    /// assert_eq!(sum, 42);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn decoder(&self, selection: &Selection) -> Result<Decoder<'_>, Error> {
        self.check_selection(selection)?;
        Decoder::new(&self.traces, selection)
    }

    /// As [`Trace::dump`]. [`DumpFormat::Json`](crate::DumpFormat::Json) takes only one trace.
    pub fn dump(&self, options: DumpOptions, mut output: impl Write) -> Result<Summary, Error> {
        self.check_selection(&options.selection)?;
        crate::dump::dump(&self.traces, &options, &mut output)
    }

    /// Counts the chosen events, their bytes and the losses among them.
    pub fn stats(&self, selection: &Selection) -> Result<(Stats, Summary), Error> {
        self.check_selection(selection)?;
        crate::stats::stats(&self.traces, selection)
    }

    /// Writes the chosen events to `folder` as a clean trace, and gives what was written and what
    /// was read. Each of several traces goes to the folder within it that has the trace's name.
    ///
    /// The folder appears whole or not at all, and must not exist. Faults of the data are in the
    /// [`Summary`], and the events around them are written; if they leave none, there is no folder.
    pub fn extract(
        &self,
        options: &ExtractOptions,
        folder: impl AsRef<Path>,
    ) -> Result<(Option<Counts>, Summary), Error> {
        self.check_selection(&options.selection)?;
        crate::extract::extract(&self.traces, options, folder.as_ref())
    }
}
