//! The `trace`, `env`, `stream` and `event` blocks (§7.4).

use ctf2_diagnostics::Site;
use ctf2_diagnostics::wording::quoted;
use ctf2_model::{EnvironmentValue, Role, Scope};
use ctf2_validate::resolved::{Class, DataStreamClass, EventRecordClass, Name, TraceClass};
use foldhash::{HashMap, HashSet};

use super::attributes::{EventAttributes, trace_uuid};
use super::block_text::Block;
use super::callsites;
use super::clocks::clocks;
use super::fields::{Fields, NodeId};
use super::names::{Suffixes, identifier, is_identifier, shared_words};
use super::notes::{Notes, Topic};
use super::roles::top_members;
use super::types::{TypeId, Types};
use crate::conventions::scope_path;
use crate::preserved_details::PreservedDetails;

/// What Babeltrace shows for an event record class with no name.
const NO_NAME: &str = "<unknown>";

/// The blocks, in the order in which they are printed.
pub(super) struct Blocks {
    /// The `trace` block without `byte_order`, which the printer adds: that of most types.
    pub(super) trace: Block,
    /// The environment and the clocks.
    pub(super) settings: Vec<Block>,
    /// Each stream, and then its events. The call sites come last.
    pub(super) classes: Vec<Block>,
}

impl Blocks {
    pub(super) fn new(trace: &TraceClass, notes: &mut Notes) -> (Self, Types) {
        let mut block = trace_block(trace, notes);
        let (clocks, clock_names) = clocks(trace, notes);
        let settings = environment(trace, notes).into_iter().chain(clocks).collect();
        let (preserved_details, is_all_carried) =
            PreservedDetails::from_attributes(&trace.preamble_attributes);
        let levels = preserved_details.log_levels.iter();
        let levels =
            levels.map(|it| ((it.data_stream_class_id, it.event_record_class_id), it.level));
        let header = trace.packet_header.as_deref();
        let mut builder = Builder {
            fields: Fields::new(notes),
            types: Types::default(),
            classes: Vec::new(),
            payload_name_prefixes: HashMap::default(),
            log_levels: levels.collect(),
            restored_levels: 0,
            has_stream_id: has_top_role(header, Role::DataStreamClassId),
        };
        builder.fields.has_several_streams = trace.data_stream_classes.len() > 1;
        let dependents =
            header.into_iter().chain(trace.data_stream_classes.iter().flat_map(stream_roots));
        let root = builder.fields.add_scope(Scope::PacketHeader, header, dependents);
        if let [_, second, ..] = &trace.data_stream_classes[..] {
            builder.require_id(header, Role::DataStreamClassId, "data stream", second.site);
        }
        for stream in &trace.data_stream_classes {
            let clock = stream.default_clock_class.as_ref();
            builder.fields.clock = clock.and_then(|it| clock_names.get(&*it.id)).cloned();
            builder.add_stream(stream);
        }
        block.scopes = builder.fold([root]);
        for (payload, prefix) in builder.payload_name_prefixes.iter().filter(|it| !it.1.is_empty())
        {
            builder.types.entries[payload.0].hint = format!("{prefix}_fields").into();
        }
        let (notes, site) = (builder.fields.notes, trace.preamble_site);
        builder
            .classes
            .extend(preserved_details.callsites.iter().map(|it| callsites::block(it, site, notes)));
        if !is_all_carried || builder.restored_levels < preserved_details.log_levels.len() {
            notes.lose_attributes("the preamble", site, &trace.preamble_attributes);
        }
        (Self { trace: block, settings, classes: builder.classes }, builder.types)
    }

    pub(super) fn roots(&self) -> impl Iterator<Item = TypeId> {
        [&self.trace].into_iter().chain(&self.classes).flat_map(|it| &it.scopes).map(|it| it.1)
    }
}

/// The key of `scope` in its block, such as `packet.header`.
pub(super) fn scope_key(scope: Scope) -> &'static str {
    scope_path(scope).split_once('.').unwrap_or_default().1
}

/// The root structures of a data stream class and of its event record classes.
fn stream_roots(stream: &DataStreamClass) -> impl Iterator<Item = &Class> {
    let own =
        [&stream.packet_context, &stream.event_record_header, &stream.event_record_common_context];
    own.into_iter()
        .filter_map(Option::as_deref)
        .chain(stream.event_record_classes.iter().flat_map(event_roots))
}

fn event_roots(event: &EventRecordClass) -> impl Iterator<Item = &Class> {
    [&event.specific_context, &event.payload].into_iter().filter_map(Option::as_deref)
}

fn has_top_role(scope: Option<&Class>, role: Role) -> bool {
    let members = top_members(scope.map_or(&[], Class::members));
    members.iter().any(|member| member.class.roles().contains(&role))
}

fn trace_block(trace: &TraceClass, notes: &mut Notes) -> Block {
    let mut block = Block::new("trace");
    block.value("major", 1);
    block.value("minor", 8);
    if let Some(uuid) = trace_uuid(trace, notes) {
        block.text("uuid", &uuid.to_string());
    }
    notes.lose_attributes("the trace class", trace.site, &trace.attributes);
    block
}

fn environment(trace: &TraceClass, notes: &mut Notes) -> Option<Block> {
    let mut taken: HashSet<_> = trace.environment.iter().map(|(key, _)| key.to_owned()).collect();
    let mut suffixes = Suffixes::default();
    let mut block = Block::new("env");
    for (key, value) in trace.environment.iter() {
        let mut written = key.to_owned();
        // Unlike a field, a key may be a keyword, unless that would open a statement.
        let is_word = |it: &str| {
            is_identifier(it) || matches!(it, "trace" | "stream" | "event" | "clock" | "env")
        };
        if !key.split('.').all(is_word) {
            written = suffixes.first_free(&identifier(key), |it| !taken.contains(it));
            taken.insert(written.clone());
            notes.warn(Topic::NoIdentifier, trace.site, || {
                let (key, written) = (quoted(key), quoted(&written));
                format!("the environment entry {key} becomes {written}: TSDL cannot spell its name")
            });
        }
        match value {
            EnvironmentValue::Integer(number) => block.value(&written, number),
            EnvironmentValue::String(text) => block.text(&written, &notes.text(text, trace.site)),
        }
    }
    (!block.attributes.is_empty()).then_some(block)
}

struct Builder<'a, 'n> {
    fields: Fields<'a, 'n>,
    types: Types,
    classes: Vec<Block>,
    /// For each payload type, the common prefix of its events' names, after which it is named.
    payload_name_prefixes: HashMap<TypeId, &'a str>,
    /// The levels that the preamble carries, by the IDs of stream and event, and how many were used.
    log_levels: HashMap<(u64, u64), i64>,
    restored_levels: usize,
    /// Whether packets have a `stream_id`. If not, Babeltrace refuses an `id` in a `stream` block.
    has_stream_id: bool,
}

impl<'a> Builder<'a, '_> {
    fn add_stream(&mut self, stream: &'a DataStreamClass) {
        let (first_node, index) = (self.fields.nodes.len(), self.classes.len());
        let block = self.stream_block(stream);
        self.classes.push(block);
        let roots = [
            (Scope::PacketContext, &stream.packet_context),
            (Scope::EventRecordHeader, &stream.event_record_header),
            (Scope::EventRecordCommonContext, &stream.event_record_common_context),
        ]
        .map(|(scope, class)| self.fields.add_scope(scope, class.as_deref(), stream_roots(stream)));
        if let [_, second, ..] = &stream.event_record_classes[..] {
            self.require_event_id(stream, second.site);
        }
        stream.event_record_classes.iter().for_each(|event| self.add_event(stream, event));
        self.classes[index].scopes = self.fold(roots);
        self.fields.nodes.truncate(first_node);
    }

    fn stream_block(&mut self, stream: &DataStreamClass) -> Block {
        let (notes, id, identity) = (&mut *self.fields.notes, stream.id, &stream.identity);
        let mut block = Block::new("stream");
        if self.has_stream_id {
            block.value("id", id);
            note_large_id(notes, id.0, stream.site);
        } else if id.0 != 0 {
            notes.warn(Topic::ClassId, stream.site, || {
                format!("the data stream class {id} becomes stream 0: packets have no `stream_id`")
            });
        }
        let (context, header) = (stream.packet_context.as_deref(), &stream.event_record_header);
        let mut scopes = context.into_iter().chain(header.as_deref());
        let is_timed = has_top_role(context, Role::PacketEndDefaultClockTimestamp)
            || scopes.any(|scope| scope.has_role(Role::DefaultClockTimestamp));
        let owner = format!("the data stream class {id}");
        if stream.default_clock_class.is_some() && !is_timed {
            let message =
                || format!("{owner} loses its clock: in TSDL only a timestamp can name it");
            notes.warn(Topic::DefaultClock, stream.site, message);
        }
        let lost = [
            ("namespace", identity.namespace.is_some()),
            ("name", identity.name.is_some()),
            ("uid", identity.uid.is_some()),
        ];
        notes.lose_properties(Topic::Identity, owner, stream.site, lost);
        notes.lose_attributes("a data stream class", stream.site, &stream.attributes);
        block
    }

    fn add_event(&mut self, stream: &DataStreamClass, event: &'a EventRecordClass) {
        let first_node = self.fields.nodes.len();
        let mut block = self.event_block(stream, event);
        let context = event.specific_context.as_deref();
        let context =
            self.fields.add_scope(Scope::EventRecordSpecificContext, context, event_roots(event));
        let payload = self.fields.add_scope(
            Scope::EventRecordPayload,
            event.payload.as_deref(),
            event_roots(event),
        );
        block.scopes = self.fold([context, payload]);
        if let Some(&(Scope::EventRecordPayload, payload)) = block.scopes.last()
            && event.payload.as_ref().is_some_and(|it| it.alias.is_none())
        {
            let name = event.identity.name.as_deref().unwrap_or_default();
            self.payload_name_prefixes
                .entry(payload)
                .and_modify(|it| *it = shared_words(it, name))
                .or_insert(name);
        }
        self.classes.push(block);
        self.fields.nodes.truncate(first_node);
    }

    fn event_block(&mut self, stream: &DataStreamClass, event: &EventRecordClass) -> Block {
        let (notes, identity) = (&mut *self.fields.notes, &event.identity);
        let mut block = Block::new("event");
        if identity.name.is_none() {
            notes.warn(Topic::Nameless, event.site, || {
                let id = event.id;
                format!("the event record class {id} becomes `{NO_NAME}`: Babeltrace needs a name")
            });
        }
        block.text("name", &notes.text(identity.name.as_deref().unwrap_or(NO_NAME), event.site));
        block.value("id", event.id);
        note_large_id(notes, event.id.0, event.site);
        if self.has_stream_id {
            block.value("stream_id", stream.id);
        }
        let EventAttributes { log_level, emf_uri } = EventAttributes::new(event, notes);
        let preserved_details = || self.log_levels.get(&(stream.id.0, event.id.0)).copied();
        if let Some(level) = log_level.or_else(preserved_details) {
            self.restored_levels += usize::from(log_level.is_none());
            block.value("loglevel", level);
            if level < 0 {
                let message = || format!("Babeltrace refuses the negative log level {level}");
                notes.warn(Topic::NegativeLogLevel, event.site, message);
            }
        }
        if let Some(uri) = emf_uri {
            block.text("model.emf.uri", &notes.text(&uri, event.site));
        }
        let lost = [("namespace", identity.namespace.is_some()), ("uid", identity.uid.is_some())];
        let owner = format_args!("the event record class {}", event.id);
        notes.lose_properties(Topic::Identity, owner, event.site, lost);
        block
    }

    fn require_event_id(&mut self, stream: &DataStreamClass, second: Site) {
        let (header, role) = (stream.event_record_header.as_deref(), Role::EventRecordClassId);
        if self.require_id(header, role, "event record", second) && !has_top_role(header, role) {
            self.fields.notes.warn(Topic::NestedId, header.map(|it| it.site), || {
                "Babeltrace refuses an event header whose own members include no `id`".to_owned()
            });
        }
    }

    /// Refuses a `second` class if `header` has no ID field. CTF 2 would assume ID 0, TSDL cannot.
    fn require_id(&mut self, header: Option<&Class>, role: Role, kind: &str, second: Site) -> bool {
        let has_id = header.is_some_and(|it| it.has_role(role));
        if !has_id {
            self.fields.notes.refuse(
                second,
                || format!("TSDL cannot have a second {kind} class when no field gives the ID"),
                &format!("give a field of the header the role `{role}`, or keep one class"),
            );
        }
        has_id
    }

    fn fold<const N: usize>(&mut self, roots: [Option<NodeId>; N]) -> Vec<(Scope, TypeId)> {
        let fold = |root: NodeId| {
            let scope = self.fields.nodes[root].scope;
            let hint = scope_path(scope).trim_start_matches("trace.").trim_start_matches("stream.");
            (scope, self.fields.fold(root, &Name::from(hint), &mut self.types).0)
        };
        roots.into_iter().flatten().map(fold).collect()
    }
}

fn note_large_id(notes: &mut Notes, id: u64, site: Site) {
    if i64::try_from(id).is_err() {
        notes.warn(Topic::Size, site, || format!("Babeltrace refuses an ID as large as {id}"));
    }
}
