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
use super::visitor::{Deferred, Place, Unread, read_document};
use crate::decode::Classes;
use crate::dump::{FORMAT_NAME, FORMAT_VERSION};
use crate::encode::{
    Encoder, Failure, InputRecord, InputValue, OpenPacket, ValueError, code_units, integer,
};
use crate::file::is_data_name;
use crate::path::FieldPath;
use crate::{Counts, Error};

/// In bytes, on the usual file systems.
const LONGEST_FILE_NAME: usize = 255;

pub(super) fn pack(
    mut input: impl Read,
    destination: &mut impl Destination,
    load: impl FnOnce(&[u8]) -> Result<TraceClass, Report>,
) -> Result<Counts, Error> {
    let mut packer = Packer {
        destination,
        names: HashSet::default(),
        streams: HashSet::default(),
        counts: Counts::default(),
    };
    let (mut load, mut metadata, mut deferred) = (Some(load), None, None);
    let keys = ["format", "version", "metadata", "streams"];
    let member = |json: Unread, key| match (key, &metadata) {
        ("format", _) => {
            let help = "give the output of `ctf2 dump --format json`";
            constant(json, InputValue::String(FORMAT_NAME), help)
        }
        ("version", _) => {
            let help = "it is a plain integer; a higher one is from a later release";
            constant(json, InputValue::Integer(FORMAT_VERSION.into()), help)
        }
        ("metadata", _) => {
            let text =
                json.convert(&Bump::new(), |it| Ok(code_units(&it, Encoding::Utf8)?.to_vec()))?;
            let trace = load.take().map(|load| load(&text)).transpose()?;
            metadata = trace.map(|it| (Classes::new(it), text));
            Ok(())
        }
        (_, Some((classes, _))) => json.array(|json| packer.file(json, classes)),
        (_, None) => json.defer().map(|streams| deferred = Some(streams)),
    };
    read_document(&mut input, |json| json.object(&keys, 4, member))?;
    let (classes, text) = metadata.expect("`metadata` is required");
    later(deferred, "streams", |json| json.array(|json| packer.file(json, &classes)))?;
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
    fn file(&mut self, json: Unread, classes: &Classes) -> Result<(), Error> {
        let (mut name, mut deferred) = (None, None);
        json.object(&["file", "packets"], 2, |json, key| match (key, &name) {
            ("file", _) => json.convert(&Bump::new(), |it| self.name(it)).map(|it| name = Some(it)),
            (_, Some(name)) => self.packets(json, name, classes),
            (_, None) => json.defer().map(|packets| deferred = Some(packets)),
        })?;
        later(deferred, "packets", |json| self.packets(json, &name.unwrap_or_default(), classes))
    }

    /// The name of a new data stream file, which can lead nowhere but into the folder.
    fn name(&mut self, value: InputValue) -> Result<String, Box<ValueError>> {
        let InputValue::String(name) = value else {
            return Err(ValueError::expected("a string", &value));
        };
        let first = Path::new(name).components().next();
        let why = if first != Some(Component::Normal(name.as_ref())) || name.contains('\0') {
            "is not the plain name of a file"
        } else if name.len() > LONGEST_FILE_NAME {
            "is too long for the name of a file"
        } else if !is_data_name(name) {
            "is a name that readers do not take for a data stream"
        } else if !self.names.insert(name.into()) {
            "is the name of an earlier file"
        } else {
            return Ok(name.into());
        };
        Err(ValueError::new(format!("{} {why}", quoted(name))))
    }

    fn packets(&mut self, json: Unread, name: &str, classes: &Classes) -> Result<(), Error> {
        let (mut counts, streams) = self.write(name, |file, path| {
            let (encoder, counts) = (Encoder::new(classes, file), Counts::default());
            let mut writer =
                FileWriter { encoder, classes, path, counts, streams: HashSet::default() };
            json.array(|json| writer.packet(json)).map(|()| (writer.counts, writer.streams))
        })?;
        let has_no_id = streams.is_empty();
        counts.streams = streams.into_iter().filter(|&it| self.streams.insert(it)).count() as u64;
        counts.streams += u64::from(has_no_id);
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
    /// The class and the ID of each data stream in the file that has an ID.
    streams: HashSet<(u64, u64)>,
}

impl FileWriter<'_> {
    fn packet(&mut self, json: Unread) -> Result<(), Error> {
        let trace = &self.classes.trace;
        let has_header = trace.packet_header.is_some();
        let has_context = self.classes.has_packet_context;
        let (arena, mut header, mut context, mut deferred) = (Bump::new(), None, None, None);
        json.object(&["events", "header", "context"], 1, |json, key| match key {
            "header" if has_header => json.value(&arena).map(|it| header = Some(it)),
            "context" if has_context => json.value(&arena).map(|it| context = Some(it)),
            "events" if header.is_some() == has_header && context.is_some() == has_context => {
                self.events(json, header.as_ref(), context.as_ref())
            }
            "events" => json.defer().map(|events| deferred = Some(events)),
            _ => Err(json
                .place
                .fault(ValueError::new("the metadata describes no such structure here"))),
        })?;
        later(deferred, "events", |json| self.events(json, header.as_ref(), context.as_ref()))
    }

    /// Reads the array of events, and writes their packet.
    fn events(
        &mut self,
        json: Unread,
        header: Option<&InputValue>,
        context: Option<&InputValue>,
    ) -> Result<(), Error> {
        let (place, path) = (json.place, self.path);
        let blame_packet = |failure| blame(failure, place, path).under(FieldPath::in_parent);
        // The packet is opened at its first event, whose time may be needed for the context.
        let (mut encoder, mut packet) = (Some(&mut self.encoder), None::<OpenPacket>);
        let mut open = |begin| {
            let encoder = encoder.take().expect("a packet is opened once");
            encoder.packet(header, context, begin).map_err(blame_packet)
        };
        let mut arena = Bump::new();
        json.array(|json| {
            arena.reset();
            let record = record(json, &arena)?;
            let packet = match &mut packet {
                Some(packet) => packet,
                None => {
                    packet.insert(open(record.cycles).map_err(|it| it.under(FieldPath::in_parent))?)
                }
            };
            self.counts.events += 1;
            packet.record(&record).map_err(|failure| blame(failure, place, path))
        })?;
        let packet = packet.map_or_else(|| open(None), Ok)?;
        if self.streams.is_empty() || self.classes.files_mix_streams {
            self.streams.extend(packet.stream_id());
        }
        self.counts.packets += 1;
        packet.finish().map_err(blame_packet)
    }
}

/// The error for a `failure` to encode what was read up to `place`, into the file at `path`.
fn blame(failure: Failure, place: Place, path: &Path) -> Error {
    match failure {
        Failure::Value(error) => place.fault(error),
        Failure::Io(error) => Error::at(path)(error),
    }
}

fn record<'v>(json: Unread, arena: &'v Bump) -> Result<InputRecord<'v>, Error> {
    let mut record = InputRecord::default();
    let keys = ["name", "cycles", "header", "payload", "streamContext", "eventContext"];
    json.object(&keys, 0, |json, key| {
        json.convert(arena, |value| {
            match (key, value) {
                (_, InputValue::Null) => {}
                ("name", InputValue::String(name)) => record.name = Some(name),
                ("name", _) => return Err(ValueError::expected("a string", &value)),
                ("cycles", _) => record.cycles = Some(integer(&value, 64, false)? as u64),
                ("header", _) => record.header = Some(value),
                ("streamContext", _) => record.common_context = Some(value),
                ("eventContext", _) => record.specific_context = Some(value),
                _ => record.payload = Some(value),
            }
            Ok(())
        })
    })?;
    Ok(record)
}

/// Reads the value of `key`, if it was deferred.
fn later(
    deferred: Option<Deferred>,
    key: &str,
    read: impl FnOnce(Unread) -> Result<(), Error>,
) -> Result<(), Error> {
    let outcome = deferred.map_or(Ok(()), |json| json.read(read));
    outcome.map_err(|error| error.under(|path| path.in_member(key)))
}

fn constant(json: Unread, wanted: InputValue, help: &str) -> Result<(), Error> {
    json.convert(&Bump::new(), |found| match found == wanted {
        true => Ok(()),
        false => Err(ValueError::expected(&wanted.brief(), &found).help(help)),
    })
}
