//! The tracks of a timeline, and their entries in the Trace Event format.

use foldhash::HashMap;

use crate::dump::json;

/// A CPU, or the data stream that stands for one when no field names it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Cpu {
    Numbered(i128),
    Stream(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Lane {
    /// The threads that a CPU runs.
    Running(Cpu),
    /// Its interrupts, and its events whose thread is not known.
    Events(Cpu),
    Losses(Cpu),
    Thread(i128),
}

/// A slice whose end has not come yet. `args` are the members of its object of arguments.
pub(super) struct Slice {
    pub(super) name: String,
    pub(super) begin: u128,
    pub(super) args: Vec<u8>,
}

pub(super) struct Track {
    /// The process and the thread, as the format calls the two levels of tracks.
    ids: (usize, usize),
    pub(super) process: usize,
    pub(super) lane: Lane,
    /// The innermost last.
    pub(super) open: Vec<Slice>,
}

#[derive(Default)]
pub(super) struct Tracks {
    pub(super) all: Vec<Track>,
    indexes: HashMap<(usize, Lane), usize>,
}

impl Tracks {
    /// The track of `lane` in `process`. A new one is announced under its `name`.
    pub(super) fn get(
        &mut self,
        out: &mut Vec<u8>,
        process: usize,
        lane: Lane,
        name: impl FnOnce() -> String,
    ) -> &mut Track {
        let index = *self.indexes.entry((process, lane)).or_insert_with(|| {
            let ids =
                (groups(process)[usize::from(matches!(lane, Lane::Thread(_)))], self.all.len() + 1);
            announce(out, "thread_name", ids, &name());
            self.all.push(Track { ids, process, lane, open: Vec::new() });
            self.all.len() - 1
        });
        &mut self.all[index]
    }
}

impl Track {
    pub(super) fn instant(&self, out: &mut Vec<u8>, name: &str, time: u128, args: &[u8]) {
        open_entry(out, "i", name, self.ids);
        out.extend_from_slice(b",\"s\":\"t\"");
        microseconds(out, "ts", time);
        close_entry(out, args);
    }

    pub(super) fn complete(&self, out: &mut Vec<u8>, slice: &Slice, end: u128) {
        open_entry(out, "X", &slice.name, self.ids);
        microseconds(out, "ts", slice.begin);
        microseconds(out, "dur", end.saturating_sub(slice.begin));
        close_entry(out, &slice.args);
    }
}

/// The IDs of the two groups of tracks that a process has: its CPUs, and its threads.
fn groups(process: usize) -> [usize; 2] {
    [2 * process - 1, 2 * process]
}

pub(super) fn announce_process(out: &mut Vec<u8>, process: usize, name: &str) {
    for (group, what) in groups(process).into_iter().zip(["CPUs", "threads"]) {
        announce(out, "process_name", (group, 0), &format!("{name}: {what}"));
    }
}

/// Gives a group or a track its name.
fn announce(out: &mut Vec<u8>, what: &str, ids: (usize, usize), name: &str) {
    let mut args = Vec::from(*b"\"name\":");
    json::string(&mut args, name);
    open_entry(out, "M", what, ids);
    close_entry(out, &args);
}

/// The array opens with an entry of its own, so that every other can start with a comma.
pub(super) fn open_document(out: &mut Vec<u8>) {
    out.extend_from_slice(b"{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
    out.extend_from_slice(
        br#"{"ph":"M","name":"process_sort_index","pid":1,"tid":0,"args":{"sort_index":0}}"#,
    );
}

fn open_entry(out: &mut Vec<u8>, phase: &str, name: &str, (pid, tid): (usize, usize)) {
    out.extend_from_slice(b",\n{\"ph\":");
    json::string(out, phase);
    json::key(out, "name");
    json::string(out, name);
    for (key, id) in [("pid", pid), ("tid", tid)] {
        json::key(out, key);
        json::integer(out, id);
    }
}

fn microseconds(out: &mut Vec<u8>, key: &str, ns: u128) {
    json::key(out, key);
    json::decimal(out, ns, 3);
}

fn close_entry(out: &mut Vec<u8>, args: &[u8]) {
    out.extend_from_slice(b",\"args\":{");
    out.extend_from_slice(args);
    out.extend_from_slice(b"}}");
}
