//! Writes events out as text or JSON.

mod document;
pub(crate) mod json;
mod json_lines;
mod json_templates;
mod template;
mod text;
mod text_fields;
mod text_times;
mod timeline;

use std::io::Write;

pub(crate) use self::document::{FORMAT_NAME, FORMAT_VERSION};
use self::json::Integers;
use self::json_lines::JsonLines;
use self::text::Text;
use self::timeline::Timeline;
use crate::decode::Record;
use crate::merge::{Cursor, Merge, Step};
use crate::summary::Tally;
use crate::{Error, Loss, Moment, Selection, Summary, Trace};

/// A form in which to write a trace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DumpFormat {
    /// One line for each event and each loss, in time order, for people.
    #[default]
    Text,
    /// One JSON object on a line for each event, in time order.
    JsonLines,
    /// One JSON object with the metadata and every packet, which [`pack`](crate::pack) takes.
    /// Metadata that was built in code has no text, and is left empty.
    Json,
    /// The Trace Event JSON that Perfetto opens, with slices for threads and for pairs of events.
    TraceEvent,
}

/// What [`Trace::dump`] writes.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct DumpOptions {
    format: DumpFormat,
    pub(crate) selection: Selection,
    has_losses: bool,
    integers: Integers,
}

impl DumpOptions {
    /// Every event, in `format`.
    pub fn new(format: DumpFormat) -> Self {
        Self { format, ..Self::default() }
    }

    /// Writes only the events of `selection`, in place of any earlier choice.
    pub fn select(self, selection: Selection) -> Self {
        Self { selection, ..self }
    }

    /// Leaves out the events before `moment`, and those with no time.
    pub fn begin(self, moment: Moment) -> Self {
        Self { selection: self.selection.begin(moment), ..self }
    }

    /// Leaves out the events after `moment`, and those with no time.
    pub fn end(self, moment: Moment) -> Self {
        Self { selection: self.selection.end(moment), ..self }
    }

    /// Sets whether [`DumpFormat::JsonLines`] has a line for each loss.
    pub fn losses(self, has_losses: bool) -> Self {
        Self { has_losses, ..self }
    }

    /// Sets whether JSON has strings for the integers past 2^53, which some tools would round.
    pub fn quote_integers(self, quotes: bool) -> Self {
        Self { integers: if quotes { Integers::Quoted } else { Integers::Bare }, ..self }
    }
}

/// A format that takes events and losses in time order.
trait Writer<'t> {
    fn record(&mut self, out: &mut Vec<u8>, cursor: &Cursor<'t>, record: Record<'_, 't>);
    fn loss(&mut self, out: &mut Vec<u8>, cursor: &Cursor<'t>, loss: &Loss);
    fn finish(&mut self, _: &mut Vec<u8>) {}
}

/// Gathers text, and writes it in large pieces.
struct Sink<'a> {
    text: Vec<u8>,
    output: &'a mut dyn Write,
}

impl Sink<'_> {
    const BATCH: usize = 64 << 10;

    fn put(&mut self, text: &str) {
        self.text.extend_from_slice(text.as_bytes());
    }

    fn write_if_over(&mut self, length: usize) -> Result<(), Error> {
        if self.text.len() > length {
            self.output.write_all(&self.text).map_err(Error::Io)?;
            self.text.clear();
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.write_if_over(0)?;
        self.output.flush().map_err(Error::Io)
    }
}

impl Trace {
    /// Writes all that decodes to `output`, which needs no buffer of its own.
    ///
    /// Faults of the data are in the [`Summary`], and the events around them are written.
    pub fn dump(&self, options: DumpOptions, mut output: impl Write) -> Result<Summary, Error> {
        dump(std::slice::from_ref(self), &options, &mut output)
    }
}

pub(crate) fn dump(
    traces: &[Trace],
    options: &DumpOptions,
    output: &mut dyn Write,
) -> Result<Summary, Error> {
    let (sink, names_traces) = (&mut Sink { text: Vec::new(), output }, traces.len() > 1);
    let merge = || Merge::of(traces, &options.selection);
    let tally = match options.format {
        DumpFormat::Text => write_merged(merge()?, Text::new(names_traces), sink),
        DumpFormat::JsonLines => {
            write_merged(merge()?, JsonLines::new(options, names_traces), sink)
        }
        DumpFormat::TraceEvent => {
            write_merged(merge()?, Timeline::new(traces, &mut sink.text), sink)
        }
        DumpFormat::Json => document::write(traces, options, sink),
    };
    sink.flush()?;
    Ok(tally?.summary())
}

fn write_merged<'t>(
    mut merge: Merge<'t>,
    mut writer: impl Writer<'t>,
    sink: &mut Sink,
) -> Result<Tally<'t>, Error> {
    while let Some(step) = merge.advance()? {
        match step {
            Step::Record => {
                let (cursor, record) = merge.current();
                writer.record(&mut sink.text, cursor, record);
            }
            Step::Loss(loss) => {
                merge.cursor().into_iter().for_each(|it| writer.loss(&mut sink.text, it, &loss))
            }
            Step::Pause => sink.flush()?,
        }
        sink.write_if_over(Sink::BATCH)?;
    }
    writer.finish(&mut sink.text);
    Ok(merge.finish())
}

/// The file that `cursor` is in, after the name of its trace if `names_traces`.
pub(crate) fn place_name(cursor: &Cursor, names_traces: bool) -> String {
    let (trace, file) = (cursor.reader.trace.name(), &cursor.reader.file.name);
    if names_traces { format!("{trace}/{file}") } else { file.clone() }
}
