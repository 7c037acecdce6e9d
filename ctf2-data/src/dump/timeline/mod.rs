//! Events as a timeline, in the Trace Event JSON that Perfetto and Chromium open.

mod conventions;
mod tracks;

use std::rc::Rc;

use ctf2_model::Scope;
use foldhash::HashMap;

use self::conventions::{CPU_FIELDS, Meaning, THREAD_FIELDS, THREAD_NAME_FIELDS, meaning};
use self::tracks::{Cpu, Lane, Slice, Track, Tracks};
use super::json::{self, Integers};
use super::{Writer, json_lines, text};
use crate::decode::{Record, class_key, declared};
use crate::merge::{ByPacket, Cursor};
use crate::path::scope_key;
use crate::{Loss, Trace, Value};

/// So many slices may be open on one track. Past that, the outermost is taken to have no end.
const DEEPEST: usize = 256;

#[derive(Clone)]
struct Thread {
    id: i128,
    name: Option<String>,
}

impl Thread {
    fn title(&self) -> String {
        match self.name.as_deref().filter(|it| !it.is_empty()) {
            Some(name) => format!("{name} ({})", self.id),
            None => format!("thread {}", self.id),
        }
    }
}

#[derive(Default)]
pub(super) struct Timeline {
    /// The process of each trace. The chunks of one session share theirs.
    processes: Vec<usize>,
    tracks: Tracks,
    meanings: HashMap<usize, Rc<Meaning>>,
    packet_contexts: ByPacket<Option<Value>>,
    running: HashMap<(usize, Cpu), Thread>,
    /// The time of the first event of each timeline.
    origins: HashMap<Option<usize>, i128>,
    /// The time of the last event of each process.
    last_times: HashMap<usize, u128>,
}

/// Where and when something happened.
#[derive(Clone, Copy)]
struct Place<'a> {
    process: usize,
    cpu: Cpu,
    file: &'a str,
    time: u128,
}

impl Timeline {
    pub(super) fn new(traces: &[Trace], out: &mut Vec<u8>) -> Self {
        tracks::open_document(out);
        let mut sessions = HashMap::default();
        let process = |(trace, number): (&Trace, usize)| {
            let process =
                trace.trace_class().uuid.map_or(number, |it| *sessions.entry(it).or_insert(number));
            if process == number {
                tracks::announce_process(out, process, trace.name());
            }
            process
        };
        Self { processes: traces.iter().zip(1..).map(process).collect(), ..Self::default() }
    }

    /// Times count from the first event, so that a double holds them exactly.
    fn place<'a>(
        &mut self,
        cursor: &Cursor<'a>,
        contexts: &[Value],
        ns: Option<i128>,
    ) -> Place<'a> {
        let since = |ns: i128| ns - *self.origins.entry(cursor.timeline).or_insert(ns);
        let time = ns.map_or(0, since).max(0) as u128;
        let cpu = integer(contexts, &CPU_FIELDS).map_or(Cpu::Stream(cursor.index), Cpu::Numbered);
        Place {
            process: self.processes[cursor.reader.trace_index],
            cpu,
            file: &cursor.reader.file.name,
            time,
        }
    }

    fn cpu_track(&mut self, out: &mut Vec<u8>, place: Place, lane: fn(Cpu) -> Lane) -> &mut Track {
        let lane = lane(place.cpu);
        self.tracks.get(out, place.process, lane, || {
            let what = match lane {
                Lane::Running(_) => "threads",
                Lane::Losses(_) => "losses",
                _ => "events",
            };
            match place.cpu {
                Cpu::Numbered(number) => format!("CPU {number}: {what}"),
                Cpu::Stream(_) => format!("{}: {what}", place.file),
            }
        })
    }

    /// The track of the thread that an event has, by its contexts or by the last switch.
    fn thread_track(&mut self, out: &mut Vec<u8>, place: Place, contexts: &[Value]) -> &mut Track {
        let own = integer(contexts, &THREAD_FIELDS)
            .map(|id| Thread { id, name: string(contexts, &THREAD_NAME_FIELDS) });
        // Each CPU has an idle thread of its own, and Linux gives them all the ID 0.
        match own
            .or_else(|| self.running.get(&(place.process, place.cpu)).cloned())
            .filter(|it| it.id != 0)
        {
            Some(thread) => {
                self.tracks.get(out, place.process, Lane::Thread(thread.id), || thread.title())
            }
            None => self.cpu_track(out, place, Lane::Events),
        }
    }

    /// Ends the slice of the thread that ran, and starts that of the `next`.
    fn switch(&mut self, out: &mut Vec<u8>, place: Place, next: Option<Thread>, args: Vec<u8>) {
        let track = self.cpu_track(out, place, Lane::Running);
        if let Some(slice) = track.open.pop() {
            track.complete(out, &slice, place.time);
        }
        let Some(thread) = next else {
            self.running.remove(&(place.process, place.cpu));
            return;
        };
        track.open.push(Slice { name: thread.title(), begin: place.time, args });
        self.running.insert((place.process, place.cpu), thread);
    }
}

impl<'t> Writer<'t> for Timeline {
    fn record(&mut self, out: &mut Vec<u8>, cursor: &Cursor<'t>, record: Record<'_, 't>) {
        let (mut tape, mut payload) = (record.body_tape(), Vec::new());
        let mut contexts = Vec::from_iter(
            self.packet_contexts.get(cursor, || cursor.packet_context_value()).clone(),
        );
        let meaning = self
            .meanings
            .entry(class_key(record.class))
            .or_insert_with(|| meaning(record.stream, record.class).into())
            .clone();
        for (scope, root) in record.body() {
            match (scope, &*meaning) {
                (Scope::EventRecordPayload, Meaning::Switch { .. }) => {
                    payload.push(Value::read(&mut tape, root))
                }
                (Scope::EventRecordPayload, _) => {}
                _ => contexts.push(Value::read(&mut tape, root)),
            }
        }
        let (place, args) = (self.place(cursor, &contexts, record.ns()), arguments(record));
        self.last_times.insert(place.process, place.time);
        let name = record.class.title().into_owned();
        match &*meaning {
            Meaning::Switch { id_fields, name_field }
                if let Some(id) = integer(&payload, id_fields) =>
            {
                self.switch(
                    out,
                    place,
                    Some(Thread { id, name: string(&payload, &[name_field]) }),
                    args,
                );
            }
            Meaning::SwitchOut => self.switch(out, place, None, args),
            Meaning::Pair { slice, opens, is_interrupt } => {
                let track = match is_interrupt {
                    true => self.cpu_track(out, place, Lane::Events),
                    false => self.thread_track(out, place, &contexts),
                };
                let event = Slice { name: slice.clone(), begin: place.time, args };
                if *opens { open(out, track, event) } else { close(out, track, event, &name) }
            }
            _ => self.thread_track(out, place, &contexts).instant(out, &name, place.time, &args),
        }
    }

    fn loss(&mut self, out: &mut Vec<u8>, cursor: &Cursor<'t>, loss: &Loss) {
        let context = cursor.reader.packet.and_then(|_| cursor.packet_context_value());
        // Times count from the first event, which may not have come yet.
        let origin = self.origins.get(&cursor.timeline).copied();
        let [begin, end] = [loss.begin_ns.or(loss.end_ns), loss.end_ns].map(|ns| origin.and(ns));
        let place = self.place(cursor, context.as_slice(), begin);
        let end = self.place(cursor, &[], end).time;
        let mut args = Vec::from(*b"\"lost\":");
        json_lines::loss_object(&mut args, loss, Integers::Quoted);
        let (name, track) = (text::loss_words(loss), self.cpu_track(out, place, Lane::Losses));
        match end > place.time {
            true => track.complete(out, &Slice { name, begin: place.time, args }, end),
            false => track.instant(out, &name, place.time, &args),
        }
    }

    fn finish(&mut self, out: &mut Vec<u8>) {
        for track in &mut self.tracks.all {
            for slice in std::mem::take(&mut track.open) {
                match track.lane {
                    Lane::Running(_) => {
                        track.complete(out, &slice, self.last_times[&track.process])
                    }
                    _ => unfinished(out, track, &slice),
                }
            }
        }
        out.extend_from_slice(b"\n]}\n");
    }
}

fn open(out: &mut Vec<u8>, track: &mut Track, slice: Slice) {
    if track.open.len() == DEEPEST {
        let outermost = track.open.remove(0);
        unfinished(out, track, &outermost);
    }
    track.open.push(slice);
}

/// Ends the innermost slice that `end` is for. Slices must nest, so any within it have no end.
fn close(out: &mut Vec<u8>, track: &mut Track, end: Slice, event: &str) {
    let Some(index) = track.open.iter().rposition(|it| it.name == end.name) else {
        return track.instant(out, event, end.begin, &end.args);
    };
    let mut slices = track.open.split_off(index);
    slices[1..].iter().for_each(|inner| unfinished(out, track, inner));
    let slice = &mut slices[0];
    if !end.args.is_empty() {
        slice.args.extend((!slice.args.is_empty()).then_some(b','));
        slice.args.extend_from_slice(&[b"\"atEnd\":{", &end.args[..], b"}"].concat());
    }
    track.complete(out, slice, end.begin);
}

/// A slice of unknown length is shown as its beginning.
fn unfinished(out: &mut Vec<u8>, track: &Track, slice: &Slice) {
    track.instant(out, &format!("{} (no end)", slice.name), slice.begin, &slice.args);
}

/// The fields of the payload, and an object for each context, as the members of an object.
fn arguments(record: Record) -> Vec<u8> {
    let (mut out, mut tape) = (vec![b'{'], record.body_tape());
    for (scope, root) in record.body() {
        if scope == Scope::EventRecordPayload && root.substitute().is_none() {
            for member in declared(root.members()) {
                json::key(&mut out, &member.name);
                json::value(&mut out, &mut tape, &member.class, Integers::Quoted);
            }
        } else {
            json::key(&mut out, scope_key(scope));
            json::value(&mut out, &mut tape, root, Integers::Quoted);
        }
    }
    out.split_off(1)
}

fn member<'v>(structures: &'v [Value], names: &[&str]) -> Option<&'v Value> {
    names.iter().find_map(|name| structures.iter().find_map(|it| it.get(name)))
}

fn integer(structures: &[Value], names: &[&str]) -> Option<i128> {
    member(structures, names)?.as_integer()
}

fn string(structures: &[Value], names: &[&str]) -> Option<String> {
    member(structures, names)?.as_str().map(str::to_owned)
}
