//! Compares event record classes. They are paired across the whole trace, since one can move to
//! another stream.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash, Hasher};

use ctf2_diagnostics::wording::quoted;
use ctf2_model::{DataStreamClassId, EventRecordClassId, Role, Scope};
use ctf2_validate::resolved::{Class, DataStreamClass, EventRecordClass};
use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};

use super::fields::Walk;
use super::log::{Log, Owner};
use super::note::Note;
use super::pairing::{self, Key, Partners, lone_class_gains_siblings};
use super::{Impact, Sides, annotations};
use crate::layout::{Phase, clipped};

#[derive(Clone, Copy)]
struct Event<'a> {
    /// The position of `stream` in its trace.
    stream_at: usize,
    stream: &'a DataStreamClass,
    class: &'a EventRecordClass,
}

pub(super) struct Events<'a> {
    /// The events in stream order, except those of removed streams.
    all: Sides<Vec<Event<'a>>>,
    partners: Partners,
    by_id: Sides<HashMap<(DataStreamClassId, EventRecordClassId), &'a EventRecordClass>>,
}

impl<'a> Events<'a> {
    pub(super) fn new(streams: Sides<&'a [DataStreamClass]>, stream_partners: &Partners) -> Self {
        let mut all = streams.map(|streams| {
            Vec::from_iter(streams.iter().enumerate().flat_map(|(stream_at, stream)| {
                let classes = stream.event_record_classes.iter();
                classes.map(move |class| Event { stream_at, stream, class })
            }))
        });
        all.old.retain(|it| stream_partners.old[it.stream_at].is_some());
        let key = |it: &Event<'a>, parent| Key {
            parent,
            id: it.class.id.0,
            name: it.class.identity.name.as_deref(),
            fields: Some(field_names(it.class)),
        };
        let old = all.old.iter().filter_map(|it| Some(key(it, stream_partners.old[it.stream_at]?)));
        let new = all.new.iter().map(|it| key(it, it.stream_at));
        let partners = pairing::partners(&Sides { old: old.collect(), new: new.collect() });
        let by_id = all
            .as_ref()
            .map(|all| all.iter().map(|it| ((it.stream.id, it.class.id), it.class)).collect());
        Self { all, partners, by_id }
    }

    /// Compares the events of the old stream at `stream_at`, whose own scopes begin at `phase`.
    pub(super) fn compare(
        &self,
        stream_at: usize,
        streams: Sides<&'a DataStreamClass>,
        phase: Phase,
        walk: &mut Walk<'a, '_>,
    ) {
        let first = self.all.old.partition_point(|it| it.stream_at < stream_at);
        for (old, partner) in
            streams.old.event_record_classes.iter().zip(&self.partners.old[first..])
        {
            walk.log.owner = Owner::Event(streams.old, old);
            let fate = || match self.by_id.new.get(&(streams.new.id, old.id)) {
                Some(heir) => match &heir.identity.name {
                    Some(name) => format!("its old records are read as {}", quoted(name)),
                    None => "its old records are read as another event".to_owned(),
                },
                None => "its old records have no class, and reading stops at the first".to_owned(),
            };
            let Some(new) = partner.map(|at| self.all.new[at]) else {
                let note = Note::breaking("event-removed", "the class is removed", fate());
                let note = Note { removed_from: Some(streams.new.site), ..note };
                walk.log.add_at(note, Sides { old: Some(old.site), new: None });
                continue;
            };
            let events = Sides { old, new: new.class };
            let (ids, sites) = (events.map(|it| it.id), events.map(|it| it.site));
            if new.stream.id != streams.new.id {
                let message = format!("the class moves to stream {}", new.stream.id);
                let note = Note::breaking("event-renumbered", message, fate());
                walk.log.add(note.property("data-stream-class-id"), sites);
                continue;
            }
            if ids.differ() {
                let note =
                    Note::breaking("event-renumbered", format!("the ID changes {ids}"), fate());
                walk.log.add(note.property("id"), sites);
                // If two events swap names, every field would seem removed and added.
                if self.is_swap(streams, ids) {
                    continue;
                }
            }
            if is_another_event(events) {
                let message =
                    format!("ID {} now stands for another event, with no name in common", old.id);
                walk.log.add(Note::breaking("id-reused", message, fate()).property("name"), sites);
                continue;
            }
            describe(streams, events, walk.log);
            own_scopes(events, phase, walk);
        }
    }

    /// Whether a class that moves between `ids` trades places with another.
    fn is_swap(&self, streams: Sides<&DataStreamClass>, ids: Sides<EventRecordClassId>) -> bool {
        let others = Sides {
            old: self.by_id.old.get(&(streams.old.id, ids.new)),
            new: self.by_id.new.get(&(streams.new.id, ids.old)),
        };
        let names = others.map(|it| it?.identity.name.as_deref());
        names.both().is_some_and(|names| !names.differ())
    }

    /// Reports added events, except in added streams, whose own note counts their events.
    pub(super) fn report_added(&self, stream_partners: &Partners, log: &mut Log<'a>) {
        for (new, partner) in self.all.new.iter().zip(&self.partners.new) {
            if partner.is_none() && stream_partners.new[new.stream_at].is_some() {
                log.owner = Owner::Event(new.stream, new.class);
                let message = format!("the class is added, with ID {}", new.class.id);
                let note = Note::new(Impact::Compatible, "event-added", message);
                log.add_at(note, Sides { old: None, new: Some(new.class.site) });
            }
        }
    }
}

fn field_names(event: &EventRecordClass) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    for root in event.specific_context.iter().chain(&event.payload) {
        root.members().iter().for_each(|member| clipped(&member.name).hash(&mut hasher));
    }
    hasher.finish()
}

/// Whether the events differ in name and share no field name. One with no fields is just renamed.
fn is_another_event(events: Sides<&EventRecordClass>) -> bool {
    if !events.map(|it| it.identity.name.as_deref()).both().is_some_and(|names| names.differ()) {
        return false;
    }
    let Sides { old, new } = events.map(|event| {
        let mut names = HashSet::default();
        let roots = event.specific_context.iter().chain(&event.payload);
        roots.for_each(|root| add_names(root, &mut names));
        names
    });
    !old.is_empty() && !new.is_empty() && old.is_disjoint(&new)
}

fn add_names<'a>(class: &'a Class, names: &mut HashSet<Cow<'a, str>>) {
    names.extend(class.members().iter().map(|member| clipped(&member.name)));
    class.children().for_each(|child| add_names(child, names));
}

fn describe(streams: Sides<&DataStreamClass>, events: Sides<&EventRecordClass>, log: &mut Log<'_>) {
    let counts = streams.map(|it| it.event_record_classes.len());
    let header = streams.old.event_record_header.as_ref();
    let is_selected = || header.is_some_and(|it| it.has_role(Role::EventRecordClassId));
    let names = events.map(|it| it.identity.name.as_deref());
    let notes = lone_class_gains_siblings("event-renumbered", events.old.id.0, counts, is_selected)
        .into_iter()
        .chain(annotations::name("event-renamed", "the name", names))
        .chain(annotations::identity("the", events.map(|it| &it.identity)))
        .chain(annotations::attributes("the", events.map(|it| &*it.attributes)));
    log.add_all(notes, events.map(|it| it.site));
}

fn own_scopes<'a>(events: Sides<&'a EventRecordClass>, phase: Phase, walk: &mut Walk<'a, '_>) {
    let (contexts, payloads) =
        (events.map(|it| &it.specific_context), events.map(|it| &it.payload));
    let is_located = [contexts.old, payloads.old].into_iter().flatten().any(|it| it.has_location());
    let sites = events.map(|it| Some(it.site));
    let phase = walk.scope(Scope::EventRecordSpecificContext, contexts, sites, phase, is_located);
    walk.scope(Scope::EventRecordPayload, payloads, sites, phase, is_located);
}
