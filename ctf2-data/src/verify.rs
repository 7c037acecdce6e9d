//! Decodes the same data streams under two trace classes, and compares all that comes out.

use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, rules};
use ctf2_validate::example_templates;
use ctf2_validate::resolved::{Name, TraceClass};

use crate::check::for_each_stream;
use crate::data_streams::Part;
use crate::decode::Tape;
use crate::dump::json::{self, Integers};
use crate::path::{FieldPath, scope_key};
use crate::reader::{Continuity, Item, Reader, byte, event_title};
use crate::summary::Tally;
use crate::{Error, Summary, Trace, Value};

rules! {
    /// The data streams mean something else under the new metadata.
    ///
    /// The known cause is a clock. In CTF 1.8 and in the proposal it can run on from one packet to
    /// the next, while ratified CTF 2 starts it again in each.
    MEANING_CHANGES = error("meaning-changes", "CTF2-SPEC-2.0 §6.1")
        .reported_by("upgrade --verify --allow clock-restarts")
        .example(
            example_templates::FILE,
            "/* CTF 1.8 */
trace { major = 1; minor = 8; byte_order = le; };
clock { name = tick; freq = 1000; };
typealias integer { size = 8; } := u8;
typealias integer { size = 8; map = clock.tick.value; } := stamp;
stream {
    packet.context := struct { u8 packet_size; };
    event.header := struct { stamp timestamp; };
};
event { name = beat; };
",
        )
        .data("‹10 f0 10›«‹05›|‹f5›»");
}

impl Trace {
    /// Decodes the data streams under their own classes and under `other`, and compares every
    /// value and time. The report has the first difference in each data stream, and the errors
    /// of the data, since what does not decode cannot be compared.
    ///
    /// The names and the nesting of fields are not compared, only their order.
    pub fn verify(&self, other: TraceClass) -> Result<Summary, Error> {
        self.compare(other, first_difference)
    }

    /// As [`verify`](Self::verify), but it compares only the times of events.
    pub fn verify_times(&self, other: TraceClass) -> Result<Summary, Error> {
        self.compare(other, first_moved_time)
    }

    fn compare(&self, other: TraceClass, find: FindDifference) -> Result<Summary, Error> {
        let (traces, other) =
            (std::slice::from_ref(self), Self::new(other, self.files.clone()).resync(self.resyncs));
        for_each_stream(traces, |stream| {
            let mut tally = Tally::new(traces, &[]);
            let mut continuity = [Continuity::default(); 2];
            for part in &stream.parts {
                let mut old = Reader::new(part, continuity[0]);
                let mut new = Reader::new(&Part { trace: &other, ..part.clone() }, continuity[1]);
                let difference = find(&mut old, &mut new)?;
                old.findings.keep_only_errors();
                tally.add(&mut old);
                if let Some(finding) = difference {
                    tally.push(&old, finding);
                    break;
                }
                continuity = [old.continuity, new.continuity];
            }
            Ok(tally)
        })
        .map(Tally::summary)
    }
}

type FindDifference = fn(&mut Reader, &mut Reader) -> Result<Option<Finding>, Error>;

fn first_moved_time(old: &mut Reader, new: &mut Reader) -> Result<Option<Finding>, Error> {
    loop {
        let (old_item, new_item) = (old.next()?, new.next()?);
        let time = |reader: &Reader| reader.record().and_then(|it| it.ns());
        if old_item != new_item || (old_item == Some(Item::Record) && time(old) != time(new)) {
            return Ok(Some(describe(old, old_item, new, new_item)));
        }
        if old_item.is_none() {
            return Ok(None);
        }
    }
}

fn first_difference(old: &mut Reader, new: &mut Reader) -> Result<Option<Finding>, Error> {
    let (mut before, mut after) = (Vec::new(), Vec::new());
    loop {
        let (old_item, new_item) = (old.next()?, new.next()?);
        let is_in_step =
            fingerprint(old, old_item, &mut before) == fingerprint(new, new_item, &mut after);
        // Equal JSON is the quick proof, but the same values can have another form.
        if !is_in_step || (before != after && differ(&values(old), &values(new)).is_some()) {
            return Ok(Some(describe(old, old_item, new, new_item)));
        }
        if old_item.is_none() {
            return Ok(None);
        }
    }
}

/// All that there is to compare about an item, but for its values.
#[derive(PartialEq)]
struct Fingerprint {
    item: Item,
    /// The offset of its packet, and the position at which it ends.
    place: (u64, u64),
    errors_before: usize,
    ns: Option<i128>,
}

/// Leaves the values in `text`, as JSON.
fn fingerprint(reader: &Reader, item: Option<Item>, text: &mut Vec<u8>) -> Option<Fingerprint> {
    text.clear();
    let (item, record) = (item?, reader.record());
    match record {
        Some(record) => json::event(text, record, Integers::Bare),
        None => json::scopes(text, reader.tape(), reader.packet_scopes(), Integers::Bare),
    }
    let (place, ns) = ((reader.offset, reader.machine.position), record.and_then(|it| it.ns()));
    Some(Fingerprint { item, place, errors_before: reader.findings.errors, ns })
}

fn describe(old: &Reader, old_item: Option<Item>, new: &Reader, new_item: Option<Item>) -> Finding {
    let is_in_step = old_item == new_item && old.findings.errors == new.findings.errors;
    let what = match differ(&values(old), &values(new)).filter(|_| is_in_step) {
        Some((path, before, after)) => {
            let path = path.to_string();
            format!(
                "{} is {before} under the old metadata, and {after} under the new",
                quoted(&path)
            )
        }
        None => "the data is laid out differently under the new metadata".into(),
    };
    let record = old.record().filter(|_| old_item == Some(Item::Record));
    let event = record.map(|it| format!(", {}", event_title(it.class))).unwrap_or_default();
    let start = record.map_or(0, |_| old.record_bits().start);
    let mut finding =
        Finding::new(&MEANING_CHANGES, format!("packet {}{event}: {what}", old.number))
            .at(byte(old.file, old.offset + start / 8));
    if record.is_some_and(|it| it.stream.plans.clock_runs_on) {
        finding = finding.help(
            "the clock runs on from packet to packet under the old metadata, and starts again in \
             each under the new: keep this recording in its dialect",
        );
    }
    finding
}

/// The current item of `reader` as one structure.
fn values(reader: &Reader) -> Value {
    let record = reader.record();
    let text = |text: Option<String>| text.map_or(Value::Nil, Value::String);
    let mut members = vec![
        ("name", text(record.and_then(|it| it.class.identity.name.clone()))),
        ("cycles", record.and_then(|it| it.cycles).map_or(Value::Nil, Value::Unsigned)),
        ("ns", text(record.and_then(|it| it.ns()).map(|ns| ns.to_string()))),
    ];
    if reader.packet.is_some() {
        let scopes = record.map_or_else(|| reader.packet_scopes(), |it| it.scopes().collect());
        let mut tape = Tape { varbool_is_integer: true, ..reader.tape() };
        for (scope, root) in scopes {
            members.push((scope_key(scope), Value::read(&mut tape, root)));
        }
    }
    Value::Structure(members.into_iter().map(|(key, value)| (key.into(), value)).collect())
}

/// The path to the first difference, and what each side has there. The forms that TSDL gives to
/// what it lacks make none: other names and nesting, a number for a boolean, bytes for a BLOB.
fn differ(old: &Value, new: &Value) -> Option<(FieldPath, String, String)> {
    match (old, new) {
        (Value::Structure(old), Value::Structure(new))
            if old.iter().map(|it| &it.0).eq(new.iter().map(|it| &it.0)) =>
        {
            old.iter().zip(new).find_map(|((name, old), (_, new))| {
                differ(old, new).map(|(path, old, new)| (path.in_member(name.clone()), old, new))
            })
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            (0..).zip(old.iter().zip(new)).find_map(|(index, (old, new))| {
                differ(old, new).map(|(path, old, new)| (path.in_element(index), old, new))
            })
        }
        (Value::Structure(_), _) | (_, Value::Structure(_)) => {
            let (before, after) = (leaves(old), leaves(new));
            if before.len() != after.len() {
                return Some((FieldPath::default(), old.brief(), new.brief()));
            }
            before.into_iter().zip(after).find_map(|((names, old), (_, new))| {
                let (path, old, new) = differ(old, new)?;
                Some((names.into_iter().fold(path, FieldPath::in_member), old, new))
            })
        }
        (Value::Boolean(old), Value::Unsigned(new)) if *old == (*new != 0) => None,
        (Value::Blob(bytes), Value::Array(_)) => {
            let elements = bytes.iter().map(|&byte| Value::Unsigned(byte.into()));
            differ(&Value::Array(elements.collect()), new)
        }
        _ if old.as_integer().is_some_and(|old| Some(old) == new.as_integer()) => None,
        (Value::Float(old), Value::Float(new)) if old.to_bits() == new.to_bits() => None,
        _ => (old != new).then(|| (FieldPath::default(), old.brief(), new.brief())),
    }
}

/// What is there in nested structures, each with the names that lead back from it.
fn leaves(value: &Value) -> Vec<(Vec<Name>, &Value)> {
    let Value::Structure(members) = value else {
        return Vec::from_iter((*value != Value::Nil).then(|| (Vec::new(), value)));
    };
    let mut all = Vec::new();
    for (name, member) in members {
        for (mut names, leaf) in leaves(member) {
            names.push(name.clone());
            all.push((names, leaf));
        }
    }
    all
}
