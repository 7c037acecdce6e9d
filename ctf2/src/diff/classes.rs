//! Compares two traces class by class, in the order in which a reader meets them.

use ctf2_diagnostics::wording::counted;
use ctf2_model::{Role, Scope};
use ctf2_validate::resolved::{DataStreamClass, TraceClass};
use foldhash::HashSet;

use super::alignment::needless_header;
use super::annotations::{self, cosmetic, transition};
use super::clocks::Clocks;
use super::events::Events;
use super::fields::Walk;
use super::log::{Log, Owner};
use super::note::Note;
use super::pairing::{self, Key, Partners, lone_class_gains_siblings};
use super::{Impact, Sides};
use crate::layout::Phase;

pub(super) fn compare<'a>(traces: Sides<&'a TraceClass>, log: &mut Log<'a>) {
    describe_trace(traces, log);
    let mut walk = Walk::new(log);
    let mut clocks = Clocks::new(traces);
    walk.log.owner = Owner::Trace;
    let (headers, sites) = (traces.map(|it| &it.packet_header), traces.map(|it| it.site));
    let start = Phase::packet_start(&[traces.old, traces.new]);
    let after_header = walk.scope(Scope::PacketHeader, headers, sites, start, true);

    let all = traces.map(|it| &it.data_stream_classes[..]);
    let partners = pair_streams(all);
    let events = Events::new(all, &partners);
    let new_ids: HashSet<_> = all.new.iter().map(|it| it.id).collect();
    for (at, old) in all.old.iter().enumerate() {
        walk.log.owner = Owner::Stream(old);
        let fate = if new_ids.contains(&old.id) {
            "its old packets are read as those of another stream"
        } else {
            "its old packets have no class, and reading stops at them"
        };
        let Some(new) = partners.old[at].map(|at| &all.new[at]) else {
            let note = Note::breaking("stream-removed", "the class is removed", fate);
            walk.log.add_at(note, Sides { old: Some(old.site), new: None });
            continue;
        };
        let streams = Sides { old, new };
        describe_stream(traces, streams, fate, walk.log);
        clocks.compare_defaults(streams, walk.log);
        clocks.compare_restarts(streams, walk.log);
        let phase = shared_scopes(streams, after_header, &mut walk);
        events.compare(at, streams, phase, &mut walk);
    }
    events.report_added(&partners, walk.log);
    for (new, _) in all.new.iter().zip(&partners.new).filter(|(_, partner)| partner.is_none()) {
        log.owner = Owner::Stream(new);
        let events = counted(new.event_record_classes.len(), "event class");
        let message = format!("the class is added, with {events}");
        let note = Note::new(Impact::Compatible, "stream-added", message);
        log.add_at(note, Sides { old: None, new: Some(new.site) });
    }
    clocks.compare_others(log);
}

fn describe_trace<'a>(traces: Sides<&'a TraceClass>, log: &mut Log<'a>) {
    let (uuids, preambles) = (traces.map(|it| it.uuid), traces.map(|it| it.preamble_site));
    if uuids.differ() && has_packet_role(traces.old, Role::MetadataStreamUuid) {
        log.owner = Owner::Trace;
        let consequence = "old packets carry the old one, and are refused as another trace's";
        let note = Note::breaking("uuid-changed", transition("the UUID", uuids), consequence);
        log.add_at(note.property("uuid"), preambles);
    } else if let Some(note) = cosmetic("uuid-changed", "the UUID", uuids) {
        log.add_at(note.property("uuid"), preambles);
    }
    log.owner = Owner::Nothing;
    if let Some(mut note) =
        annotations::attributes("the preamble's", traces.map(|it| &*it.preamble_attributes))
    {
        // TSDL has no preamble, so name the only TSDL constructs that these attributes can hold.
        if [traces.old.dialect, traces.new.dialect] == [crate::Dialect::Tsdl; 2] {
            note.message = "the call sites change, or the log levels outside 0 to 14".into();
        }
        log.add_at(note, preambles);
    }
    // Ignore the UID and empty name that an upgrade derives from the UUID, which is compared above.
    let mut identities = traces.map(|it| it.identity.clone());
    for (identity, uuid) in [(&mut identities.old, uuids.old), (&mut identities.new, uuids.new)] {
        identity.uid.take_if(|uid| uuid.is_some_and(|uuid| uuid.to_string() == *uid));
        identity.name.take_if(|name| name.is_empty());
    }
    let identities = identities.as_ref();
    let name =
        cosmetic("identity-changed", "the trace's name", identities.map(|it| it.name.as_deref()));
    let notes = (name.into_iter())
        .chain(annotations::identity("the trace's", identities))
        .chain(annotations::environment(traces.map(|it| &it.environment)))
        .chain(annotations::attributes("the trace's", traces.map(|it| &*it.attributes)));
    notes.for_each(|note| log.add_at(note, traces.map(|it| it.site)));
}

fn has_packet_role(trace: &TraceClass, role: Role) -> bool {
    trace.packet_header.as_ref().is_some_and(|header| header.has_role(role))
}

fn pair_streams(all: Sides<&[DataStreamClass]>) -> Partners {
    let mut partners = pairing::partners(&all.map(|all| all.iter().map(own_key).collect()));
    // Most streams have no name, so pair the remaining ones by their event with the lowest ID.
    let keys = all.map(|all| all.iter().map(first_event_key).collect());
    pairing::pair_by(&keys, &mut partners, |it| Some((it.id, it.name)));
    partners
}

fn own_key(stream: &DataStreamClass) -> Key<'_> {
    Key { id: stream.id.0, name: stream.identity.name.as_deref(), ..Key::default() }
}

fn first_event_key(stream: &DataStreamClass) -> Key<'_> {
    let first = stream.event_record_classes.iter().min_by_key(|it| it.id);
    let name = first.and_then(|it| it.identity.name.as_deref());
    Key { id: first.map_or(0, |it| it.id.0), name, ..Key::default() }
}

/// Compares the ID, identity and attributes of streams. `fate` is the consequence of a new ID.
fn describe_stream(
    traces: Sides<&TraceClass>,
    streams: Sides<&DataStreamClass>,
    fate: &str,
    log: &mut Log<'_>,
) {
    let ids = streams.map(|it| it.id);
    let renumbered = ids.differ().then(|| {
        Note::breaking("stream-renumbered", format!("the ID changes {ids}"), fate).property("id")
    });
    let counts = traces.map(|it| it.data_stream_classes.len());
    let is_selected = || has_packet_role(traces.old, Role::DataStreamClassId);
    let names = streams.map(|it| it.identity.name.as_deref());
    let notes = (renumbered.into_iter())
        .chain(lone_class_gains_siblings("stream-renumbered", ids.old.0, counts, is_selected))
        .chain(annotations::name("stream-renamed", "the name", names))
        .chain(annotations::identity("the", streams.map(|it| &it.identity)))
        .chain(annotations::attributes("the", streams.map(|it| &*it.attributes)));
    log.add_all(notes, streams.map(|it| it.site));
}

/// Compares the scopes of two streams, and returns the position where an event's own scopes begin.
fn shared_scopes<'a>(
    streams: Sides<&'a DataStreamClass>,
    phase: Phase,
    walk: &mut Walk<'a, '_>,
) -> Phase {
    let sites = streams.map(|it| Some(it.site));
    let contexts = streams.map(|it| &it.packet_context);
    let phase = walk.scope(Scope::PacketContext, contexts, sites, phase, true);
    let phase = walk.ruler.record_start(streams.old, phase);
    let headers = streams.map(|it| &it.event_record_header);
    let phase = match needless_header(streams) {
        Some(alignment) => phase.aligned(alignment),
        None => walk.scope(Scope::EventRecordHeader, headers, sites, phase, true),
    };
    let contexts = streams.map(|it| &it.event_record_common_context);
    walk.scope(Scope::EventRecordCommonContext, contexts, sites, phase, true)
}
