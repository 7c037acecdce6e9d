//! Event record classes, and the ids by which streams and events are selected.

use ctf2_model::{Attributes, EventRecordClass, Map, Scope, Value};
use ctf2_validate::internal::{Span, list, rules};
use foldhash::HashMap;

use super::Lowerer;
use super::roles::Found;
use super::streams::LoweredStream;
use crate::description::{Event, Root, Setting};
use crate::frames;
use crate::resolve::{MISSING_ATTRIBUTE, VALUE_DOES_NOT_FIT};
use crate::types::TypeId;

rules! {
    /// An event belongs to a stream that is not declared.
    ///
    /// `stream_id` is the `id` of a `stream` block, before or after the event. A trace with no such
    /// block has the one stream 0.
    UNDECLARED_STREAM = error("undeclared-stream", "CTF 1.8.3 §7.4").example(
        frames::STATEMENTS,
        "stream { id = 0; };\nevent { name = sample; stream_id = «1|0»; fields := struct { u8 speed; }; };",
    );

    /// There are several events or streams, and no field that tells them apart.
    ///
    /// Readers select an event by the unsigned field `id` of the event header, and a stream by the
    /// unsigned field `stream_id` of the packet header.
    MISSING_ID_FIELD = error("missing-id-field", "CTF 1.8.3 §5.1, §6.1").example(
        frames::STATEMENTS,
        "stream { event.header := struct { u8 «kind|id»; }; };\n\
         event { name = start; id = 0; };\nevent { name = stop; id = 1; };",
    );
}

/// Where Babeltrace looks for the log level and the EMF URI, without listing them as attributes.
const BABELTRACE_NAMESPACE: &str = "babeltrace.org,2020";

/// By `loglevel`.
pub(crate) const LOG_LEVELS: [&str; 15] = [
    "emergency",
    "alert",
    "critical",
    "error",
    "warning",
    "notice",
    "info",
    "debug:system",
    "debug:program",
    "debug:process",
    "debug:module",
    "debug:unit",
    "debug:function",
    "debug:line",
    "debug",
];

/// The streams of a trace or the events of a stream, which one header field tells apart.
pub(super) struct Siblings<'d> {
    keyword: &'static str,
    owner: &'static str,
    field: &'static str,
    header_name: &'static str,
    header: Found<'d>,
    count: usize,
    seen: usize,
}

impl<'d> Siblings<'d> {
    pub(super) fn streams(count: usize, header: Found<'d>) -> Self {
        let (field, header_name) = ("stream_id", "packet.header");
        Self { keyword: "stream", owner: "trace", field, header_name, header, count, seen: 0 }
    }

    fn events(header: Found<'d>) -> Self {
        let (field, header_name) = ("id", "event.header");
        Self { keyword: "event", owner: "stream", field, header_name, header, count: 0, seen: 0 }
    }
}

impl<'d> Lowerer<'d, '_> {
    pub(super) fn events(&mut self, streams: Vec<LoweredStream<'d>>) {
        let by_id = streams.iter().enumerate().rev().filter_map(|(index, it)| Some((it.id?, index))).collect();
        let events = &self.description.events;
        let parents: Vec<_> = events.iter().map(|event| self.parent(event, &streams, &by_id)).collect();
        let mut siblings: Vec<_> = streams.iter().map(|stream| Siblings::events(stream.found)).collect();
        parents.iter().flatten().for_each(|&parent| siblings[parent].count += 1);
        for (event, parent) in events.iter().zip(parents) {
            let id = parent.and_then(|parent| self.id(event.id, event.keyword, &mut siblings[parent]));
            self.event(event, id, parent.map(|parent| &streams[parent]));
        }
    }

    /// The position in `streams` of the stream of `event`.
    fn parent(&mut self, event: &Event, streams: &[LoweredStream], by_id: &HashMap<u64, usize>) -> Option<usize> {
        let ids = || {
            let ids: Vec<_> = streams.iter().take(64).filter_map(|it| Some(it.id?.to_string())).collect();
            list(ids.iter().map(String::as_str), "or")
        };
        let may_be_lost = self.description.has_gaps || by_id.len() < streams.len();
        match event.stream_id {
            Setting::Given(id, _) if by_id.contains_key(&id) => return by_id.get(&id).copied(),
            Setting::Absent if streams.len() == 1 => return Some(0),
            Setting::Given(id, span) if !may_be_lost => {
                self.report(&UNDECLARED_STREAM, span, format!("no stream has the id {id}"), |it| {
                    it.help(format!("write {}, or add `stream {{ id = {id}; }};`", ids()))
                });
            }
            Setting::Absent if !may_be_lost => {
                let message = "this `event` has no `stream_id`, and the trace has several streams".to_owned();
                self.report(&MISSING_ATTRIBUTE, event.keyword, message, |it| it.help(format!("set it to {}", ids())));
            }
            _ => {}
        }
        None
    }

    /// The id of the next of `siblings`, whose block opens at `keyword`.
    pub(super) fn id(&mut self, id: Setting<u64>, keyword: Span, siblings: &mut Siblings) -> Option<u64> {
        siblings.seen += 1;
        let Siblings { keyword: block, owner, field, header_name, header, count, seen } = *siblings;
        if seen == 2 && header.id_field.is_none() && !header.is_damaged {
            let message = format!("the {owner} has {count} {block}s, and no `{field}` field that tells them apart");
            self.report(&MISSING_ID_FIELD, keyword, message, |it| {
                let help = format!("give the `{header_name}` of the {owner} an unsigned integer named `{field}`");
                it.label(format!("the second {block}")).help(help)
            });
        }
        match (id, header.id_field) {
            (Setting::Absent, _) if count > 1 => {
                let message = format!("this `{block}` has no `id`, and its {owner} has several {block}s");
                self.report(&MISSING_ATTRIBUTE, keyword, message, |it| it.help(format!("give each {block} an `id` of its own")));
                return None;
            }
            (Setting::Given(id, span), Some((size @ ..64, declared))) if id >> size > 0 && !header.is_damaged => {
                let message = format!("the id {id} does not fit in the {size} bits of the `{field}` field");
                self.report(&VALUE_DOES_NOT_FIT, span, message, |it| {
                    let help = format!("widen the field, or keep ids below {}", 1_u64 << size);
                    it.related(declared, "the field").help(help)
                });
            }
            _ => {}
        }
        id.or(0)
    }

    /// Lowers an event, and pushes it if its place among the others is known.
    fn event(&mut self, event: &Event, id: Option<u64>, parent: Option<&LoweredStream>) {
        let lost = Some(Root { ty: TypeId::BROKEN, span: event.keyword });
        let inherited = parent.map_or([lost; 3], |LoweredStream { stream, .. }| {
            [stream.packet_context, stream.event_header, stream.event_context]
        });
        self.roots[Scope::PacketContext as usize..][..3].copy_from_slice(&inherited);
        let node = self.open_fragment(event.keyword);
        let mut class = EventRecordClass::new(id.unwrap_or_default()).attributes(attributes(event));
        class.name = event.name.as_deref().map(str::to_owned);
        class.specific_context_field_class = self.scope(Scope::EventRecordSpecificContext, event.context, node);
        class.payload_field_class = self.scope(Scope::EventRecordPayload, event.fields, node);
        if let Setting::Given(_, span) = event.id {
            self.session.spans().add(node, "id", span);
        }
        if let (Some(_), Some(stream_id)) = (id, parent.and_then(|parent| parent.id)) {
            self.push(node, class.data_stream_class_id(stream_id));
        }
    }
}

fn attributes(event: &Event) -> Attributes {
    let level = event.log_level.and_then(|level| LOG_LEVELS.get(usize::try_from(level).ok()?).copied());
    let uri = event.emf_uri.as_deref().filter(|uri| !uri.is_empty());
    let entries = [("log-level", level), ("emf-uri", uri)];
    let known: Map<&str> = entries.into_iter().filter_map(|(key, value)| Some((key, value?))).collect();
    let value = (!known.is_empty()).then(|| Value::new(&known).ok()).flatten();
    value.map(|value| (BABELTRACE_NAMESPACE, value)).into_iter().collect()
}
