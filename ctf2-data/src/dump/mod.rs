//! Writes a trace out as text or JSON.

pub(crate) mod json;
mod template;
mod text;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::io::Write;

use ctf2_model::Encoding;
use ctf2_validate::Dialect;
use ctf2_validate::resolved::TraceClass;

use self::template::EventWriter;
use crate::check::{Tally, check_part};
use crate::decode::Record;
use crate::merge::Merge;
use crate::reader::{Continuity, Item, Reader};
use crate::time_range::TimeRange;
use crate::{Error, Moment, Summary, Trace};

/// The `format` and the `version` of the form that holds a whole trace.
pub(crate) const FORMAT_NAME: &str = "ctf2-trace";
pub(crate) const FORMAT_VERSION: u64 = 1;

/// A form in which to write a trace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DumpFormat {
    /// One line for each event, in time order, for people.
    #[default]
    Text,
    /// One JSON object on a line for each event, in time order.
    JsonLines,
    /// One JSON object with the metadata and every packet, which [`pack`](crate::pack) takes.
    /// Metadata that was built in code has no text, and is left empty.
    Json,
}

/// What [`Trace::dump`] writes.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct DumpOptions {
    format: DumpFormat,
    range: TimeRange,
}

impl DumpOptions {
    /// Every event, in `format`.
    pub fn new(format: DumpFormat) -> Self {
        Self { format, range: TimeRange::default() }
    }

    /// Leaves out the events before `moment`, and those with no time.
    pub fn begin(mut self, moment: Moment) -> Self {
        self.range.begin = Some(moment);
        self
    }

    /// Leaves out the events after `moment`, and those with no time.
    pub fn end(mut self, moment: Moment) -> Self {
        self.range.end = Some(moment);
        self
    }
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
}

impl Trace {
    /// Writes all that decodes to `output`, which needs no buffer of its own.
    ///
    /// Faults of the data are in the [`Summary`], and the events around them are written.
    pub fn dump(&self, options: DumpOptions, mut output: impl Write) -> Result<Summary, Error> {
        let mut sink = Sink { text: Vec::new(), output: &mut output };
        let tally = self.write(options, &mut sink);
        sink.write_if_over(0)?;
        output.flush().map_err(Error::Io)?;
        Ok(tally?.summary(self))
    }

    fn write(&self, options: DumpOptions, sink: &mut Sink) -> Result<Tally, Error> {
        match options.format {
            DumpFormat::Text => self.write_lines(options.range, sink, text::line),
            DumpFormat::JsonLines => {
                let mut events = EventWriter::default();
                self.write_lines(options.range, sink, |out, record| events.line(out, record))
            }
            DumpFormat::Json => self.write_document(options.range, sink),
        }
    }

    fn write_lines<'t>(
        &'t self,
        range: TimeRange,
        sink: &mut Sink,
        mut line: impl FnMut(&mut Vec<u8>, Record<'_, 't>),
    ) -> Result<Tally, Error> {
        let mut merge = Merge::new(self, range)?;
        loop {
            merge.advance()?;
            let Some(record) = merge.record() else { return Ok(merge.tally) };
            line(&mut sink.text, record);
            sink.text.push(b'\n');
            sink.write_if_over(Sink::BATCH)?;
        }
    }

    /// The metadata as a file of its own. Out of its packets, TSDL is known only by its signature.
    fn plain_metadata(&self) -> Cow<'_, [u8]> {
        let TraceClass { origins, dialect, .. } = self.trace_class();
        let text = origins.bytes().unwrap_or_default();
        match dialect {
            Dialect::Tsdl if origins.is_packetized() && !text.starts_with(b"/* CTF 1.8") => {
                let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
                [b"/* CTF 1.8 */ ", text].concat().into()
            }
            _ => text.into(),
        }
    }

    fn write_document(&self, range: TimeRange, sink: &mut Sink) -> Result<Tally, Error> {
        sink.put(&format!(
            "{{\"format\":\"{FORMAT_NAME}\",\"version\":{FORMAT_VERSION},\n\"metadata\":"
        ));
        json::text(&mut sink.text, &self.plain_metadata(), Encoding::Utf8);
        sink.put(",\n\"streams\":[");
        let streams = self.data_streams()?;
        let (mut tally, mut separator) = (Tally::new(self, streams.len()), "");
        let mut write_file = |readers: &mut [Reader]| {
            sink.put(std::mem::replace(&mut separator, ","));
            write_packets(readers, range, sink)?;
            readers.iter_mut().for_each(|reader| tally.add(reader));
            Ok::<_, Error>(readers[0].continuity)
        };
        // A file with several data streams waits until the state of each at its start is known.
        let mut mixed_files = BTreeMap::<_, Vec<_>>::new();
        for stream in &streams {
            let mut continuity = Continuity::default();
            for part in &stream.parts {
                let reader = move || Reader::new(self, part, continuity);
                continuity = if part.is_whole() {
                    write_file(&mut [reader()])?
                } else {
                    mixed_files.entry(&part.file.path).or_default().push(reader);
                    check_part(reader().without_progress())?.1
                };
            }
        }
        for readers in mixed_files.into_values() {
            let window = Reader::shared_window(readers.len());
            write_file(&mut Vec::from_iter(readers.iter().map(|it| it().with_window(window))))?;
        }
        sink.put("\n]}\n");
        Ok(tally)
    }
}

/// Writes one file with its packets in their order. There is a reader for each data stream in it.
fn write_packets(readers: &mut [Reader], range: TimeRange, sink: &mut Sink) -> Result<(), Error> {
    sink.put("\n{\"file\":");
    json::string(&mut sink.text, &readers[0].file.name);
    sink.put(",\"packets\":[");
    let (mut waiting, mut has_packet) = (BinaryHeap::new(), false);
    let mut events = EventWriter::default();
    for (index, reader) in readers.iter_mut().enumerate() {
        waiting.extend(reader.next()?.map(|_| Reverse((reader.offset, index))));
    }
    while let Some(Reverse((_, index))) = waiting.pop() {
        let reader = &mut readers[index];
        if reader.packet.is_some_and(|it| range.excludes(&it)) {
            reader.skip_packet();
        } else {
            sink.put(if has_packet { "\n ]},\n {" } else { "\n {" });
            json::scopes(&mut sink.text, reader.tape(), reader.packet_scopes());
            json::key(&mut sink.text, "events");
            sink.put("[");
            has_packet = true;
        }
        let mut separator = "\n  ";
        while sink.write_if_over(Sink::BATCH).and_then(|()| reader.next())? == Some(Item::Record) {
            if let Some(record) = reader.record().filter(|it| range.holds(it)) {
                sink.put(std::mem::replace(&mut separator, ",\n  "));
                events.event(&mut sink.text, record);
            }
        }
        waiting.extend(reader.packet.map(|_| Reverse((reader.offset, index))));
    }
    sink.put(if has_packet { "\n ]}\n]}" } else { "]}" });
    Ok(())
}
