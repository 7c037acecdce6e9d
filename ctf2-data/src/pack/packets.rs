//! Encodes each packet of a document into its file, and each event as it comes.

use std::io::Write;
use std::rc::Rc;

use bumpalo::Bump;
use ctf2_model::Role;
use foldhash::{HashMap, HashSet};

use super::visitor::{Place, Unread, later};
use crate::decode::Classes;
use crate::destination::Destination;
use crate::encode::{
    Encoder, Failure, InputRecord, InputValue, Lookups, OpenPacket, ValueError, integer,
};
use crate::path::FieldPath;
use crate::{Counts, Error};

pub(super) struct Packer<'d, 'c, D: Destination> {
    destination: &'d mut D,
    /// The one file that is open, with its name.
    open: Option<(String, D::File)>,
    /// The encoder of each file, and whether a packet of it has given the ID of its data stream.
    files: HashMap<String, (Encoder<'c>, bool)>,
    /// The class and the ID of each data stream that has an ID.
    streams: HashSet<(u64, u64)>,
    lookups: Rc<Lookups>,
    counts: Counts,
}

/// The header and the context of a packet.
type Scopes<'a> = [Option<&'a InputValue<'a>>; 2];

impl<'d, 'c, D: Destination> Packer<'d, 'c, D> {
    pub(super) fn new(destination: &'d mut D) -> Self {
        let (files, streams, lookups, counts) = Default::default();
        Self { destination, open: None, files, streams, lookups, counts }
    }

    /// Makes the file `name` the open one.
    pub(super) fn turn_to(&mut self, name: &str, classes: &'c Classes) -> Result<(), Error> {
        if self.open.as_ref().is_none_or(|open| open.0 != name) {
            self.open_file(name)?;
            let encoder = || Encoder::new(classes, self.lookups.clone());
            self.files.entry(name.into()).or_insert_with(|| (encoder(), false));
        }
        Ok(())
    }

    fn open_file(&mut self, name: &str) -> Result<&mut D::File, Error> {
        self.close_file()?;
        let file = self.destination.open(name).map_err(Error::at(&self.destination.path(name)))?;
        Ok(&mut self.open.insert((name.into(), file)).1)
    }

    fn close_file(&mut self) -> Result<(), Error> {
        let Some((name, file)) = self.open.take() else { return Ok(()) };
        self.destination.close(&name, file).map_err(Error::at(&self.destination.path(&name)))
    }

    /// Writes the `metadata`. It comes last, so that what a killed run leaves is no trace.
    pub(super) fn finish(mut self, metadata: &[u8]) -> Result<Counts, Error> {
        let path = self.destination.path("metadata");
        self.open_file("metadata")?.write_all(metadata).map_err(Error::at(&path))?;
        self.close_file()?;
        let without_id = self.files.values().filter(|file| !file.1).count();
        Ok(Counts { streams: (self.streams.len() + without_id) as u64, ..self.counts })
    }

    /// Reads a packet for the file `name`, or else for the one that its header and context tell.
    pub(super) fn packet(
        &mut self,
        json: Unread,
        classes: &'c Classes,
        name: Option<&str>,
    ) -> Result<(), Error> {
        let (has_header, has_context) =
            (classes.trace.packet_header.is_some(), classes.has_packet_context);
        let (arena, mut header, mut context, mut deferred) = (Bump::new(), None, None, None);
        let describes_none = |value: InputValue| match value {
            InputValue::Object([]) => Ok(()),
            _ => Err(ValueError::new("the metadata describes no such structure here")),
        };
        json.object(&["events", "header", "context"], 1, |json, key| match key {
            "header" if has_header => json.value(&arena).map(|it| header = Some(it)),
            "context" if has_context => json.value(&arena).map(|it| context = Some(it)),
            "events" if header.is_some() == has_header && context.is_some() == has_context => {
                self.events(json, classes, name, [header.as_ref(), context.as_ref()])
            }
            "events" => json.defer().map(|events| deferred = Some(events)),
            _ => json.convert(&arena, describes_none),
        })?;
        later(deferred, "events", |json| {
            self.events(json, classes, name, [header.as_ref(), context.as_ref()])
        })
    }

    /// Reads the array of events, and writes their packet.
    fn events(
        &mut self,
        json: Unread,
        classes: &'c Classes,
        name: Option<&str>,
        [header, context]: Scopes,
    ) -> Result<(), Error> {
        let name = name.map_or_else(|| file_of(classes, [header, context]), str::to_owned);
        self.turn_to(&name, classes)?;
        let (place, path) = (json.place, self.destination.path(&name));
        let blame = |failure| blame(failure, place, &path);
        let blame_packet = |failure| blame(failure).under(FieldPath::in_parent);
        let (Some((encoder, has_id)), Some((_, file))) =
            (self.files.get_mut(&name), &mut self.open)
        else {
            unreachable!("the file was just opened");
        };
        // The packet is opened at its first event, whose time may be needed for the context.
        let open = |begin| encoder.packet(header, context, begin).map_err(blame_packet);
        let (mut arena, mut packet) = (Bump::new(), None::<OpenPacket>);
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
            packet.record(&record, file).map_err(blame)
        })?;
        let packet = packet.map_or_else(|| open(None), Ok)?;
        if let Some(id) = packet.stream_id().filter(|_| !*has_id || classes.files_mix_streams) {
            self.streams.insert(id);
            *has_id = true;
        }
        self.counts.packets += 1;
        packet.finish(encoder, file).map_err(blame_packet)
    }
}

/// The file of a packet in a document of the guide: one for each data stream class, ID and CPU.
fn file_of(classes: &Classes, [header, context]: Scopes) -> String {
    let number = |scope: Option<&InputValue>, name: &str| {
        let value = scope?.get(name).or_else(|| scope?.get(&format!("_{name}")))?;
        integer(value, 64, false).ok()
    };
    let with_role = |role| {
        let mut members = classes.trace.packet_header.as_ref()?.members().iter();
        number(header, &members.find(|it| it.class.roles().contains(&role))?.name)
    };
    let class = with_role(Role::DataStreamClassId).unwrap_or(0);
    let others = [with_role(Role::DataStreamId), number(context, "cpu_id")];
    others
        .into_iter()
        .flatten()
        .fold(format!("stream{class}"), |name, number| format!("{name}_{number}"))
}

/// The error for a `failure` to encode what was read up to `place`, into the file at `path`.
fn blame(failure: Failure, place: Place, path: &std::path::Path) -> Error {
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
