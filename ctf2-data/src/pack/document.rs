//! Walks the JSON form of a trace, and encodes each event as it comes.
//!
//! Keys may come in any order. An array that comes before what it depends on waits in memory.

use std::io::{Read, Write};
use std::path::{Component, Path};

use bumpalo::Bump;
use ctf2_diagnostics::wording::quoted;
use ctf2_model::Encoding;
use ctf2_validate::Report;
use ctf2_validate::resolved::TraceClass;
use foldhash::HashSet;

use super::destination::Destination;
use super::json::{Json, List};
use crate::classes::Classes;
use crate::dump::{FORMAT_NAME, FORMAT_VERSION};
use crate::encode::{Encoder, Failure, InputRecord, InputValue, ValueError, code_units, integer};
use crate::file::is_data_name;
use crate::path::FieldPath;
use crate::{Counts, Error};

/// In bytes, on the usual file systems.
const LONGEST_FILE_NAME: usize = 255;

pub(super) fn pack(
    input: impl Read,
    destination: &mut impl Destination,
    load: impl FnOnce(&[u8]) -> Result<TraceClass, Report>,
) -> Result<Counts, Error> {
    let mut json = Json::new(input)?;
    let mut packer = Packer {
        destination,
        names: HashSet::default(),
        streams: HashSet::default(),
        counts: Counts::default(),
    };
    let (mut load, mut metadata, mut aside) = (Some(load), None, None);
    json.object(&["format", "version", "metadata", "streams"], 4, |json, key| {
        match (key, &metadata) {
            ("format", _) => constant(
                json,
                InputValue::String(FORMAT_NAME),
                "give the output of `ctf2 dump --format json`",
            ),
            ("version", _) => constant(
                json,
                InputValue::Integer(FORMAT_VERSION.into()),
                "it is a plain integer; a higher one is from a later release",
            ),
            ("metadata", _) => {
                let arena = Bump::new();
                let value = json.value(&arena)?;
                let text =
                    code_units(&value, Encoding::Utf8).map_err(|it| json.fault(it))?.into_owned();
                metadata = load
                    .take()
                    .map(|load| load(&text))
                    .transpose()?
                    .map(|it| (Classes::new(it), text));
                Ok(())
            }
            (_, Some((classes, _))) => json.array(|json| packer.file(json, classes)),
            (_, None) => json.put_aside().map(|streams| aside = Some(streams)),
        }
    })?;
    json.end()?;
    let (classes, text) = metadata.expect("`metadata` is required");
    later(aside, "streams", |json| json.array(|json| packer.file(json, &classes)))?;
    // It comes last, so that what a killed run leaves is no trace.
    packer.write("metadata", |file, path| file.write_all(&text).map_err(Error::at(path)))?;
    Ok(packer.counts)
}

struct Packer<'a, D> {
    destination: &'a mut D,
    names: HashSet<String>,
    /// The class and the ID of each data stream that has an ID.
    streams: HashSet<(u64, u64)>,
    counts: Counts,
}

impl<D: Destination> Packer<'_, D> {
    fn file(&mut self, json: &mut Json, classes: &Classes) -> Result<(), Error> {
        let (mut name, mut aside) = (None, None);
        json.object(&["file", "packets"], 2, |json, key| match (key, &name) {
            ("file", _) => self.name(json).map(|text| name = Some(text)),
            (_, Some(name)) => self.packets(json, name, classes),
            (_, None) => json.put_aside().map(|packets| aside = Some(packets)),
        })?;
        later(aside, "packets", |json| self.packets(json, &name.unwrap_or_default(), classes))
    }

    /// The name of a new data stream file, which can lead nowhere but into the folder.
    fn name(&mut self, json: &mut Json) -> Result<String, Error> {
        let name = json.string()?.into_owned();
        let first = Path::new(&name).components().next();
        let why = if first != Some(Component::Normal(name.as_ref())) || name.contains('\0') {
            "is not the plain name of a file"
        } else if name.len() > LONGEST_FILE_NAME {
            "is too long for the name of a file"
        } else if !is_data_name(&name) {
            "is a name that readers do not take for a data stream"
        } else if !self.names.insert(name.clone()) {
            "is the name of an earlier file"
        } else {
            return Ok(name);
        };
        Err(json.fault(ValueError::new(format!("{} {why}", quoted(&name)))))
    }

    fn packets(&mut self, json: &mut Json, name: &str, classes: &Classes) -> Result<(), Error> {
        let (mut counts, stream) = self.write(name, |file, path| {
            let (encoder, counts) = (Encoder::new(classes, file), Counts::default());
            let mut writer = FileWriter { encoder, classes, path, counts, stream: None };
            json.array(|json| writer.packet(json)).map(|()| (writer.counts, writer.stream))
        })?;
        counts.streams = stream.is_none_or(|stream| self.streams.insert(stream)).into();
        self.counts += counts;
        Ok(())
    }

    fn write<T>(
        &mut self,
        name: &str,
        fill: impl FnOnce(&mut D::File, &Path) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let path = self.destination.path(name);
        let mut file = self.destination.create(name).map_err(Error::at(&path))?;
        let outcome = fill(&mut file, &path)?;
        self.destination.close(name, file).map_err(Error::at(&path))?;
        Ok(outcome)
    }
}

struct FileWriter<'a> {
    encoder: Encoder<'a>,
    classes: &'a Classes,
    path: &'a Path,
    counts: Counts,
    /// The class and the ID of the data stream, if the first packet gives an ID.
    stream: Option<(u64, u64)>,
}

impl FileWriter<'_> {
    fn packet(&mut self, json: &mut Json) -> Result<(), Error> {
        let trace = &self.classes.trace;
        let has_header = trace.packet_header.is_some();
        let has_context = self.classes.has_packet_context;
        let (arena, mut header, mut context, mut aside) = (Bump::new(), None, None, None);
        json.object(&["events", "header", "context"], 1, |json, key| match key {
            "header" if has_header => json.value(&arena).map(|it| header = Some(it)),
            "context" if has_context => json.value(&arena).map(|it| context = Some(it)),
            "events" if header.is_some() == has_header && context.is_some() == has_context => {
                self.events(json, header.as_ref(), context.as_ref())
            }
            "events" => json.put_aside().map(|events| aside = Some(events)),
            _ => Err(json.fault(ValueError::new("the metadata describes no such structure here"))),
        })?;
        later(aside, "events", |json| self.events(json, header.as_ref(), context.as_ref()))
    }

    /// Reads the array of events, and writes their packet.
    fn events(
        &mut self,
        json: &mut Json,
        header: Option<&InputValue>,
        context: Option<&InputValue>,
    ) -> Result<(), Error> {
        let blame = |failure, json: &Json| match failure {
            Failure::Value(error) => json.fault(error),
            Failure::Io(error) => Error::at(self.path)(error),
        };
        let blame_packet = |failure, json: &Json| blame(failure, json).under(FieldPath::in_parent);
        let (mut list, mut arena) = (json.open_array()?, Bump::new());
        let mut next = next_record(json, &mut list, &arena)?;
        let begin = next.as_ref().and_then(|first| first.cycles);
        let mut packet =
            self.encoder.packet(header, context, begin).map_err(|it| blame_packet(it, json))?;
        while let Some(record) = &next {
            packet.record(record).map_err(|failure| list.blame(blame(failure, json)))?;
            self.counts.events += 1;
            arena.reset();
            next = next_record(json, &mut list, &arena)?;
        }
        self.stream = self.stream.or(packet.stream_id());
        self.counts.packets += 1;
        packet.finish().map_err(|failure| blame_packet(failure, json))
    }
}

fn next_record<'v>(
    json: &mut Json,
    list: &mut List,
    arena: &'v Bump,
) -> Result<Option<InputRecord<'v>>, Error> {
    if !json.next(list)? {
        return Ok(None);
    }
    let mut record = InputRecord::default();
    let keys = ["name", "cycles", "header", "payload", "streamContext", "eventContext"];
    let outcome = json.object(&keys, 0, |json, key| {
        match (key, json.value(arena)?) {
            (_, InputValue::Null) => {}
            ("name", InputValue::String(name)) => record.name = Some(name),
            ("name", other) => return Err(json.fault(ValueError::expected("a string", &other))),
            ("cycles", value) => {
                record.cycles =
                    Some(integer(&value, 64, false).map_err(|it| json.fault(it))? as u64);
            }
            ("header", value) => record.header = Some(value),
            ("streamContext", value) => record.common_context = Some(value),
            ("eventContext", value) => record.specific_context = Some(value),
            (_, value) => record.payload = Some(value),
        }
        Ok(())
    });
    outcome.map(|()| Some(record)).map_err(|error| list.blame(error))
}

/// Reads the value of `key`, if it was put aside.
fn later(
    aside: Option<Json>,
    key: &str,
    read: impl FnOnce(&mut Json) -> Result<(), Error>,
) -> Result<(), Error> {
    let outcome = aside.map_or(Ok(()), |mut json| read(&mut json));
    outcome.map_err(|error| error.under(|path| path.in_member(key)))
}

fn constant(json: &mut Json, wanted: InputValue, help: &str) -> Result<(), Error> {
    match json.value(&Bump::new())? {
        found if found == wanted => Ok(()),
        found => Err(json.fault(ValueError::expected(&wanted.brief(), &found).help(help))),
    }
}
