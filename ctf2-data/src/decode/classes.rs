//! The classes of a trace, indexed by ID, each with plans that are compiled when first needed.

use std::sync::{Arc, OnceLock};

use ctf2_model::{Role, Scope};
use ctf2_validate::Dialect;
use ctf2_validate::resolved::{
    Class, DataStreamClass, EventRecordClass, Member, TraceClass, has_role,
};
use foldhash::HashMap;

use super::compile::skimmable_bits;
use super::fixed_header::FixedHeader;
use super::packet::NAMED_FIELDS;
use super::plan::{Plan, Plans};
use super::shortcut::Shortcut;
use crate::location_targets::{Targets, Visible, is_shared};

#[derive(Debug)]
pub(crate) struct Classes {
    pub(crate) trace: TraceClass,
    pub(crate) packet_header: Plan,
    pub(crate) targets: Targets,
    /// Whether some data stream class has a packet context.
    pub(crate) has_packet_context: bool,
    /// Whether packets give the ID of their data stream.
    pub(crate) has_stream_ids: bool,
    /// Whether each packet of a file names its own data stream, as in the proposal. In the other
    /// dialects a file belongs to one data stream.
    pub(crate) files_mix_streams: bool,
    ids: Ids,
    streams: Vec<OnceLock<StreamPlans>>,
}

#[derive(Debug)]
pub(crate) struct StreamPlans {
    pub(crate) packet_context: Plan,
    pub(crate) header: Plans,
    pub(super) fixed_header: Option<FixedHeader>,
    pub(crate) common_context: Option<Plans>,
    /// Whether a packet takes the clock as the one before left it, rather than at 0.
    pub(crate) clock_runs_on: bool,
    pub(crate) has_packet_timestamp: bool,
    /// The bits of the narrowest timestamp, and of the narrowest ID, in the event record header.
    pub(crate) timestamp_bits: Option<u64>,
    pub(crate) id_bits: Option<u64>,
    /// Whether the packet context has a field to which CTF 1.8 gives meaning, and CTF 2 no role.
    pub(crate) has_named_fields: bool,
    shortcut: OnceLock<Shortcut>,
    widest_alignment: OnceLock<u64>,
    ids: Ids,
    names: OnceLock<HashMap<String, u64>>,
    events: Vec<OnceLock<EventPlans>>,
}

#[derive(Debug)]
pub(crate) struct EventPlans {
    /// The specific context and the payload.
    pub(crate) body: Plans,
    pub(crate) targets: Box<Targets>,
    /// How many slots the targets need, with the shared ones.
    pub(crate) slots: usize,
    pub(crate) skimmable_bits: u64,
}

/// A data stream class with its plans.
#[derive(Clone, Copy)]
pub(crate) struct Stream<'t> {
    pub(crate) classes: &'t Classes,
    pub(crate) class: &'t DataStreamClass,
    pub(crate) plans: &'t StreamPlans,
    /// The index of `class` in the trace class.
    pub(crate) index: usize,
}

impl Classes {
    pub(crate) fn new(trace: TraceClass) -> Self {
        let streams = &trace.data_stream_classes;
        let roots = trace.packet_header.iter().chain(streams.iter().flat_map(roots));
        let targets = Targets::new(roots, is_shared, 0);
        let visible = Visible { shared: &targets, own: &targets };
        let packet_header = Plan::keeping(&[(Scope::PacketHeader, &trace.packet_header)], visible);
        let has_id = has_role(&trace.packet_header, Role::DataStreamClassId);
        let ids = Ids::new(streams.iter().map(|class| class.id.0), has_id);
        let has_packet_context = streams.iter().any(|class| class.packet_context.is_some());
        let has_stream_ids = has_role(&trace.packet_header, Role::DataStreamId);
        let files_mix_streams = trace.dialect == Dialect::Proposal && has_stream_ids;
        let streams = streams.iter().map(|_| OnceLock::new()).collect();
        Self {
            trace,
            packet_header,
            targets,
            has_packet_context,
            has_stream_ids,
            files_mix_streams,
            ids,
            streams,
        }
    }

    /// The root structures of all scopes.
    pub(crate) fn roots(&self) -> impl Iterator<Item = &Arc<Class>> {
        self.trace.packet_header.iter().chain(self.trace.data_stream_classes.iter().flat_map(roots))
    }

    pub(crate) fn shared_targets(&self) -> Visible<'_> {
        Visible { shared: &self.targets, own: &self.targets }
    }

    /// The data stream class that a packet with this ID belongs to.
    pub(crate) fn stream(&self, id: u64) -> Option<Stream<'_>> {
        let index = self.ids.index(id)?;
        let class = &self.trace.data_stream_classes[index];
        let plans = self.streams[index].get_or_init(|| self.compile(class));
        Some(Stream { classes: self, class, plans, index })
    }

    /// Whether a packet with a content length and no total length runs to the end of its file.
    pub(crate) fn pads_to_end_of_file(&self) -> bool {
        self.trace.dialect == Dialect::Proposal
    }

    fn compile(&self, class: &DataStreamClass) -> StreamPlans {
        let visible = self.shared_targets();
        let (header, common) = (&class.event_record_header, &class.event_record_common_context);
        let (context, events) = (&class.packet_context, &class.event_record_classes);
        let has_id = has_role(header, Role::EventRecordClassId);
        let narrowest = |role| narrowest(header.as_deref()?, role);
        let is_named = |it: &Member| NAMED_FIELDS.contains(&&*it.name);
        let header_plans = Plans::new(&[(Scope::EventRecordHeader, header)], visible);
        StreamPlans {
            packet_context: Plan::keeping(&[(Scope::PacketContext, context)], visible),
            fixed_header: FixedHeader::new(&header_plans.keeping),
            header: header_plans,
            common_context: common
                .is_some()
                .then(|| Plans::new(&[(Scope::EventRecordCommonContext, common)], visible)),
            clock_runs_on: class.clock_runs_on(self.trace.dialect),
            has_packet_timestamp: has_role(context, Role::DefaultClockTimestamp),
            timestamp_bits: narrowest(Role::DefaultClockTimestamp),
            id_bits: narrowest(Role::EventRecordClassId),
            has_named_fields: context.iter().flat_map(|it| it.members()).any(is_named),
            shortcut: OnceLock::new(),
            widest_alignment: OnceLock::new(),
            ids: Ids::new(events.iter().map(|class| class.id.0), has_id),
            names: OnceLock::new(),
            events: events.iter().map(|_| OnceLock::new()).collect(),
        }
    }
}

impl<'t> Stream<'t> {
    /// The index of the event record class that a record with this ID belongs to.
    #[inline]
    pub(crate) fn event_index(self, id: u64) -> Option<usize> {
        self.plans.ids.index(id)
    }

    #[inline]
    pub(crate) fn shortcut(self) -> Option<&'t Shortcut> {
        self.plans.fixed_header.as_ref()?;
        Some(self.plans.shortcut.get_or_init(|| Shortcut::new(self)))
    }

    /// The greatest alignment of any scope of its records.
    pub(crate) fn widest_alignment(self) -> u64 {
        let alignments = || roots(self.class).map(|root| root.alignment.get());
        *self.plans.widest_alignment.get_or_init(|| alignments().max().unwrap_or(1))
    }

    /// One past the highest event record class ID that is small enough to index a table.
    pub(super) fn small_ids(self) -> usize {
        self.plans.ids.small.len()
    }

    /// The ID of the first event record class called `name`.
    pub(crate) fn event_id(self, name: &str) -> Option<u64> {
        let classes = self.class.event_record_classes.iter().rev();
        let named =
            || classes.filter_map(|it| Some((it.identity.name.clone()?, it.id.0))).collect();
        self.plans.names.get_or_init(named).get(name).copied()
    }

    #[inline]
    pub(crate) fn event(self, index: usize) -> &'t EventRecordClass {
        &self.class.event_record_classes[index]
    }

    #[inline]
    pub(crate) fn event_plans(self, index: usize) -> &'t EventPlans {
        self.plans.events[index].get_or_init(|| {
            let (class, shared) = (self.event(index), &self.classes.targets);
            let roots = class.specific_context.iter().chain(&class.payload);
            let targets =
                Box::new(Targets::new(roots.clone(), |scope| !is_shared(scope), shared.end));
            let scopes = [
                (Scope::EventRecordSpecificContext, &class.specific_context),
                (Scope::EventRecordPayload, &class.payload),
            ];
            let body = Plans::new(&scopes, Visible { shared, own: &targets });
            let common = [&self.class.event_record_header, &self.class.event_record_common_context];
            let skimmable_bits = skimmable_bits(common.into_iter().flatten().chain(roots));
            EventPlans { body, slots: targets.end, skimmable_bits, targets }
        })
    }

    /// The root structure of `scope`, for records of the event record class at `event`.
    pub(crate) fn root(self, scope: Scope, event: Option<usize>) -> Option<&'t Class> {
        let event = event.map(|index| self.event(index));
        self.classes.trace.scope(scope, self.class, event).map(|root| &**root)
    }
}

fn roots(stream: &DataStreamClass) -> impl Iterator<Item = &Arc<Class>> {
    let own =
        [&stream.packet_context, &stream.event_record_header, &stream.event_record_common_context];
    let events = stream.event_record_classes.iter();
    own.into_iter().chain(events.flat_map(|it| [&it.specific_context, &it.payload])).flatten()
}

/// The length of the narrowest field in `class` that has `role`, up to 64 bits.
fn narrowest(class: &Class, role: Role) -> Option<u64> {
    match class.roles().contains(&role) {
        true => Some(class.bits().map_or(7, |bits| bits.length.min(64))),
        false => class.children().filter_map(|child| narrowest(child, role)).min(),
    }
}

/// From the IDs of classes to their indexes.
#[derive(Debug)]
struct Ids {
    small: Vec<Option<u32>>,
    large: HashMap<u64, u32>,
}

impl Ids {
    /// With no field to give an ID, a sole class is meant whatever its own, as readers take it.
    fn new(ids: impl ExactSizeIterator<Item = u64>, has_field: bool) -> Self {
        let is_implied = !has_field && ids.len() == 1;
        let (mut small, mut large) = (vec![None; 4 * ids.len() + 256], HashMap::default());
        for (index, id) in (0..).zip(ids.map(|id| if is_implied { 0 } else { id })) {
            match usize::try_from(id).ok().and_then(|id| small.get_mut(id)) {
                Some(entry) => *entry = Some(index),
                None => _ = large.insert(id, index),
            }
        }
        small.truncate(small.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
        Self { small, large }
    }

    #[inline]
    fn index(&self, id: u64) -> Option<usize> {
        let index = match usize::try_from(id).ok().and_then(|id| self.small.get(id)) {
            Some(index) => *index,
            None => self.large.get(&id).copied(),
        };
        index.map(|index| index as usize)
    }
}
