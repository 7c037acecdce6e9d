//! The trace class, data stream classes and event record classes, and their IDs.

use std::hash::BuildHasher;
use std::sync::Arc;

use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, Site, rules};
use ctf2_model::{self as model, EnvironmentValue, EventRecordClassId, Fragment, Role, Scope};
use foldhash::HashMap;

use super::references::Wanted;
use super::state::Stream;
use super::surroundings::Surroundings;
use super::{Lost, Validator};
use crate::resolved::{Class, DataStreamClass, EventRecordClass, Identity};
use crate::{Dialect, Rule, example_templates};

rules! {
    /// Two data stream classes have the same ID.
    ///
    /// Packets select their class by it. A class that states none has the ID 0.
    DUPLICATE_DATA_STREAM_CLASS_ID = error("duplicate-data-stream-class-id", "CTF2-SPEC-2.0 §5.8").example(
        example_templates::FRAGMENTS,
        r#"␞{"type": "trace-class", "packet-header-field-class": {"type": "structure", "member-classes": [
  {"name": "stream", "field-class": {"type": "variable-length-unsigned-integer", "roles": ["data-stream-class-id"]}}]}}
␞{"type": "data-stream-class"}
␞{"type": "data-stream-class"«|, "id": 1»}"#,
    );

    /// Two event record classes of one data stream class have the same ID.
    ///
    /// Event records select their class by it. A class that states none has the ID 0.
    DUPLICATE_EVENT_RECORD_CLASS_ID = error("duplicate-event-record-class-id", "CTF2-SPEC-2.0 §5.9").example(
        example_templates::FRAGMENTS,
        r#"␞{"type": "data-stream-class", "event-record-header-field-class": {"type": "structure", "member-classes": [
  {"name": "id", "field-class": {"type": "variable-length-unsigned-integer", "roles": ["event-record-class-id"]}}]}}
␞{"type": "event-record-class", "id": 1, "name": "pump_on"}
␞{"type": "event-record-class", "id": «1|2», "name": "pump_off"}"#,
    );

    /// Two event record classes of one data stream class have the same name.
    ///
    /// That is legal, but readers show and filter events by name, so the two pass for one. Another
    /// namespace or `uid` tells them apart. LTTng and perf repeat names on purpose, so a trace
    /// whose `tracer_name` is theirs gets no warning.
    DUPLICATE_EVENT_NAME = warning("duplicate-event-name", "CTF2-SPEC-2.0 §5.9").example(
        example_templates::FRAGMENTS,
        r#"␞{"type": "data-stream-class", "event-record-header-field-class": {"type": "structure", "member-classes": [
  {"name": "id", "field-class": {"type": "variable-length-unsigned-integer", "roles": ["event-record-class-id"]}}]}}
␞{"type": "event-record-class", "id": 1, "name": "pump_on"}
␞{"type": "event-record-class", "id": 2, "name": "«pump_on|pump_off»"}"#,
    );

    /// An event record class belongs to a data stream class that is not defined before it.
    ///
    /// One that names none belongs to the class 0, which must be defined like any other.
    UNKNOWN_DATA_STREAM_CLASS = error("unknown-data-stream-class", "CTF2-SPEC-2.0 §5.9").example(
        example_templates::FRAGMENTS,
        r#"␞{"type": "data-stream-class"}
␞{"type": "event-record-class", "data-stream-class-id": «1|0», "payload-field-class": {"type": "structure",
  "member-classes": [{"name": "note", "field-class": {"type": "null-terminated-string"}}]}}"#,
    );

    /// A class can never be selected, because no field gives the ID.
    ///
    /// Without the role `data-stream-class-id` or `event-record-class-id`, the ID is always 0. Other
    /// classes are then legal but useless, and Babeltrace crashes on their data.
    UNSELECTABLE_CLASS = warning("unselectable-class", "CTF2-SPEC-2.0 §6.1, §6.2")
        .example(example_templates::FRAGMENTS, r#"␞{"type": "data-stream-class", "id": «1|0»}"#);

    /// There are several classes, and no field says which one a packet or an event has.
    ///
    /// In TSDL that field is `stream_id` in the packet header, or `id` in the event header; in the
    /// proposal it has a tag.
    MISSING_ID_FIELD = error("missing-id-field", "CTF 1.8.3 §5.1, §6.1").example(
        example_templates::FILE,
        "/* CTF 1.8 */
typealias integer { size = 8; } := u8;
trace { major = 1; minor = 8; byte_order = le; };
stream { event.header := struct { u8 «kind|id»; }; };
event { name = pump_on; id = 0; };
event { name = pump_off; id = 1; };
",
    );

    /// The records of an event record class can never hold a bit.
    ///
    /// A reader would find such a record for ever without moving on, so it must refuse the first.
    EMPTY_EVENT_RECORD = warning("empty-event-record", "CTF2-SPEC-2.0 §6.2")
        .example(example_templates::PAYLOAD, r#"«|{"name": "speed", "field-class": "u8"}»"#);
}

impl Validator {
    pub(super) fn trace_class(
        &mut self,
        fragment: &Fragment,
        model: &model::TraceClass,
        site: Site,
    ) {
        self.check_extensions(&model.extensions, site);
        let mut around = self.surroundings(site, None);
        self.scopes(fragment, &mut around);
        self.packet_header_selectors.extend(around.packet_header_selectors);
        [self.trace.packet_header, ..] = around.scopes;
        if self.trace.site.is_some() {
            return;
        }
        self.trace.site = Some(site);
        self.trace.identity = Identity::new(&model.namespace, &model.name, &model.uid);
        self.trace.environment = model.environment.clone();
        self.trace.attributes = (&model.attributes).into();
    }

    pub(super) fn data_stream_class(
        &mut self,
        fragment: &Fragment,
        model: &model::DataStreamClass,
        site: Site,
    ) {
        self.counts.data_streams += 1;
        self.check_extensions(&model.extensions, site);
        let clock = model.default_clock_class_id.as_deref();
        let mut around = self.surroundings(site, None);
        around.lacks_clock = clock.is_none();
        let default_clock_class = clock.and_then(|id| self.default_clock(id, site));
        self.scopes(fragment, &mut around);
        let [_, packet_context, event_record_header, event_record_common_context, ..] =
            around.scopes;
        let mut class = DataStreamClass {
            id: model.id,
            identity: Identity::new(&model.namespace, &model.name, &model.uid),
            default_clock_class,
            packet_context,
            event_record_header,
            event_record_common_context,
            event_record_classes: Vec::new(),
            attributes: (&model.attributes).into(),
            site,
            has_empty_beginning_time: false,
        };
        class.look_through_workarounds();
        self.packet_header_selectors.extend(around.packet_header_selectors);
        self.register_stream(&class);
        let header_selectors = around.event_record_header_selectors.into_iter().collect();
        self.streams.push(Stream {
            class,
            header_selectors,
            events: HashMap::default(),
            identities: (!repeats_names(self.trace.environment.get("tracer_name")))
                .then(HashMap::default),
            first_numbered_event: None,
        });
    }

    /// Gives `stream` the default clock `clock`, which only its events update, unless it has one.
    pub(crate) fn adopt_clock(&mut self, stream: model::DataStreamClassId, clock: &str) {
        if let Some((&index, clock)) = self.stream_indexes.get(&stream).zip(self.clock(clock)) {
            self.streams[index].class.default_clock_class.get_or_insert(clock);
        }
    }

    fn register_stream(&mut self, &DataStreamClass { id, site, .. }: &DataStreamClass) {
        if self.reporter.is_placeholder(site, "id") {
            return self.lose(Lost::DataStreamClass);
        }
        self.references
            .defined(Wanted::DataStreamClass(id), self.reporter.sites.pointer(site).then("id"));
        // On a duplicate ID the later class wins: the event record classes after it likely mean it.
        if let Some(first) = self.stream_indexes.insert(id, self.streams.len()) {
            let first = self.streams[first].class.site;
            let class = self.words().data_stream_class;
            self.report(duplicate_id(&DUPLICATE_DATA_STREAM_CLASS_ID, class, id.0, [first, site]));
            self.lose(Lost::DataStreamClass);
        }
    }

    pub(super) fn event_record_class(
        &mut self,
        fragment: &Fragment,
        model: &model::EventRecordClass,
        site: Site,
    ) {
        self.counts.event_records += 1;
        self.check_extensions(&model.extensions, site);
        let parent = self.parent(model, site);
        let mut around = self.surroundings(site, parent);
        around.lacks_stream = parent.is_none();
        self.scopes(fragment, &mut around);
        let Some(parent) = parent else { return };
        self.check_record_size(&around);
        if self.register_event(parent, model.id, site) {
            self.register_name(parent, model, site);
        }
        self.packet_header_selectors.extend(around.packet_header_selectors);
        let stream = &mut self.streams[parent];
        stream.header_selectors.extend(around.event_record_header_selectors);
        if !self.reporter.goal.resolves() {
            return self.reporter.sites.forget_after(site);
        }
        let identity = Identity::new(&model.namespace, &model.name, &model.uid);
        let [.., specific_context, payload] = around.scopes;
        let (id, attributes) = (model.id, (&model.attributes).into());
        let class = EventRecordClass { id, identity, specific_context, payload, attributes, site };
        stream.class.event_record_classes.push(class);
    }

    fn parent(&mut self, model: &model::EventRecordClass, site: Site) -> Option<usize> {
        const KEY: &str = "data-stream-class-id";
        let id = model.data_stream_class_id;
        let is_made_up = self.reporter.is_placeholder(site, KEY);
        let parent = self.stream_indexes.get(&id).copied().filter(|_| !is_made_up);
        if parent.is_some() {
            return parent;
        }
        self.lose(Lost::Selector);
        if !self.reporter.has_lost(Lost::DataStreamClass) {
            self.references.dangling(Wanted::DataStreamClass(id), &mut self.reporter, |reporter| {
                let class = reporter.words.data_stream_class;
                let ids: Vec<_> =
                    self.streams.iter().take(12).map(|it| it.class.id.to_string()).collect();
                let help = match ids[..] {
                    [] => format!("define the {class} first: none is implied"),
                    _ => format!("the IDs so far: {}", ids.join(", ")),
                };
                let message = format!("no earlier {class} has the ID {id}");
                Finding::new(&UNKNOWN_DATA_STREAM_CLASS, message).at(site.property(KEY)).help(help)
            });
        }
        None
    }

    /// Records the ID of an event record class. Returns false if it is a duplicate or had an error.
    fn register_event(&mut self, parent: usize, id: EventRecordClassId, site: Site) -> bool {
        if self.reporter.is_placeholder(site, "id") {
            return false;
        }
        let stream = &mut self.streams[parent];
        stream.first_numbered_event = stream.first_numbered_event.or((id.0 != 0).then_some(site));
        let first = *stream.events.entry(id).or_insert(site);
        if first != site {
            let class = self.words().event_record_class;
            self.report(duplicate_id(&DUPLICATE_EVENT_RECORD_CLASS_ID, class, id.0, [first, site]));
        }
        first == site
    }

    fn register_name(&mut self, parent: usize, model: &model::EventRecordClass, site: Site) {
        // `<unknown>` is what Babeltrace and the TSDL writer call a class with no name.
        let name = model.name.as_deref().filter(|name| !matches!(*name, "" | "<unknown>"));
        let (Some(name), Some(identities)) = (name, &mut self.streams[parent].identities) else {
            return;
        };
        let hash = identities.hasher().hash_one((name, &model.namespace, &model.uid));
        let first = *identities.entry(hash).or_insert(site);
        if first != site {
            let class = self.words().event_record_class;
            let message = format!("another {class} already has the name {}", quoted(name));
            let finding = Finding::new(&DUPLICATE_EVENT_NAME, message).at(site.property("name"));
            let finding = finding.related(first, "the first of that name");
            self.report(finding.help("give each a name of its own"));
        }
    }

    fn check_record_size(&mut self, around: &Surroundings) {
        let record = &around.scopes[Scope::EventRecordHeader as usize..];
        if !self.omits_payload
            && !record.iter().flatten().any(|class| class.facts.can_hold_bits)
            && !self.reporter.has_lost(Lost::Fragment)
        {
            let message = format!(
                "this {} occupies no bits, so readers cannot decode it",
                self.words().event_record_class
            );
            let finding = Finding::new(&EMPTY_EVENT_RECORD, message).at(around.fragment);
            self.report(finding.help("give it a header, a context or a payload with a field"));
        }
    }

    pub(super) fn check_class_selection(&mut self) {
        if self.reporter.has_lost(Lost::Role) {
            return;
        }
        let words = self.words();
        let lacks = |header: &Option<Arc<Class>>, role| {
            header.as_ref().is_none_or(|header| !header.facts.has_broken && !header.has_role(role))
        };
        let mut unselectable = Vec::new();
        if lacks(&self.trace.packet_header, Role::DataStreamClassId) {
            let first = self.streams.iter().find(|it| it.class.id.0 != 0).map(|it| it.class.site);
            let count = self.stream_indexes.len();
            unselectable.push((first, count, words.data_stream_class, Role::DataStreamClassId));
        }
        for Stream { class, events, first_numbered_event: first, .. } in &self.streams {
            let role = Role::EventRecordClassId;
            if lacks(&class.event_record_header, role) {
                unselectable.push((*first, events.len(), words.event_record_class, role));
            }
        }
        for (first, count, class, role) in unselectable {
            // Readers of the older dialects take a lone class whatever its ID.
            let (rule, site) = match (self.dialect(), first) {
                (Dialect::Ctf2, Some(site)) => (&UNSELECTABLE_CLASS, site),
                (_, Some(site)) if count > 1 => (&MISSING_ID_FIELD, site),
                _ => continue,
            };
            let message = format!("no field holds the ID that would select this {class}");
            let help = format!(
                "give an unsigned integer in the {} the {}",
                words.scope(role.scopes()[0]),
                words.role(role)
            );
            self.report(Finding::new(rule, message).at(site.property("id")).help(help));
        }
    }
}

/// Whether the tracer repeats event names on purpose. LTTng has a class for each log level and
/// signature of a tracepoint, and perf has one for each time that an event is requested.
fn repeats_names(tracer: Option<&EnvironmentValue>) -> bool {
    matches!(tracer, Some(EnvironmentValue::String(it)) if it.starts_with("lttng") || it == "perf")
}

fn duplicate_id(rule: &'static Rule, class: &str, id: u64, [first, again]: [Site; 2]) -> Finding {
    let finding = Finding::new(rule, format!("another {class} already has the ID {id}"))
        .at(again.property("id"))
        .label("used again here")
        .related(first.property("id"), "first used here");
    finding.help(if id == 0 {
        "give each its own `id`; one that states none has 0"
    } else {
        "give each its own `id`"
    })
}
