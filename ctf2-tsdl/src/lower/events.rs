//! Event record classes.

use ctf2_diagnostics::Applicability::Unsafe;
use ctf2_diagnostics::rules;
use ctf2_diagnostics::wording::list;
use ctf2_model::{Attributes, EventRecordClass, Map, Scope, Value};
use foldhash::HashMap;

use super::Lowerer;
use super::ids::Siblings;
use super::streams::LoweredStream;
use crate::conventions::{BABELTRACE_NAMESPACE, log_level_name};
use crate::description::{Event, Root, Setting};
use crate::example_templates;
use crate::resolve::MISSING_ATTRIBUTE;
use crate::types::TypeId;

rules! {
    /// An event belongs to a stream that is not declared.
    ///
    /// `stream_id` is the `id` of a `stream` block, before or after the event. A trace with no such
    /// block has the one stream 0.
    UNDECLARED_STREAM = error("undeclared-stream", "CTF 1.8.3 §7.4").example(
        example_templates::STATEMENTS,
        "stream { id = 0; };\nevent { name = sample; stream_id = «1|0»; fields := struct { u8 speed; }; };",
    );
}

impl<'d> Lowerer<'d, '_> {
    pub(super) fn events(&mut self, streams: Vec<LoweredStream<'d>>) {
        let by_id =
            streams.iter().enumerate().filter_map(|(index, it)| Some((it.id?, index))).collect();
        let events = &self.description.events;
        let parents: Vec<_> =
            events.iter().map(|event| self.parent(event, &streams, &by_id)).collect();
        let mut siblings: Vec<_> =
            streams.iter().map(|stream| Siblings::events(stream.found)).collect();
        parents.iter().flatten().for_each(|&parent| siblings[parent].count += 1);
        for (event, parent) in events.iter().zip(parents) {
            let id = parent.and_then(|parent| self.id(event.id, event.keyword, &siblings[parent]));
            self.event(event, id, parent.map(|parent| &streams[parent]));
        }
    }

    /// The position in `streams` of the stream of `event`.
    fn parent(
        &mut self,
        event: &Event,
        streams: &[LoweredStream],
        by_id: &HashMap<u64, usize>,
    ) -> Option<usize> {
        let ids = || {
            let ids: Vec<_> =
                streams.iter().take(64).filter_map(|it| Some(it.id?.to_string())).collect();
            list(ids.iter().map(String::as_str), "or")
        };
        let may_be_lost = self.description.has_gaps || by_id.len() < streams.len();
        match event.stream_id {
            Setting::Given(id, _) if by_id.contains_key(&id) => return by_id.get(&id).copied(),
            Setting::Absent if streams.len() == 1 => return Some(0),
            Setting::Given(id, span) if !may_be_lost => {
                self.report(&UNDECLARED_STREAM, span, format!("no stream has the id {id}"), |it| {
                    let only = streams.first().filter(|_| streams.len() == 1).and_then(|it| it.id);
                    it.help(format!("write {}, or add `stream {{ id = {id}; }};`", ids()))
                        .fix(Unsafe, only.map(|id| (span, id.to_string())))
                });
            }
            Setting::Absent if !may_be_lost => {
                let message =
                    "this `event` has no `stream_id`, and the trace has several streams".to_owned();
                self.report(&MISSING_ATTRIBUTE, event.keyword, message, |it| {
                    it.help(format!("set it to {}", ids()))
                });
            }
            _ => {}
        }
        None
    }

    /// Pushes an event. Its id and its stream are `None` after an error.
    fn event(&mut self, event: &Event, id: Option<u64>, parent: Option<&LoweredStream>) {
        let lost = Some(Root { ty: TypeId::BROKEN, span: event.keyword });
        let inherited = parent.map_or([lost; 3], |LoweredStream { stream, .. }| {
            [stream.packet_context, stream.event_header, stream.event_context]
        });
        self.roots[Scope::PacketContext as usize..][..3].copy_from_slice(&inherited);
        let node = self.open_fragment(event.keyword);
        let (id_node, index) = (self.place_id(node, event.id), self.session.next_fragment());
        self.place_properties(node, &event.properties);
        let mut class = EventRecordClass::new(id.unwrap_or_default()).attributes(attributes(event));
        class.name = event.name.as_deref().map(str::to_owned);
        class.specific_context_field_class =
            self.scope(Scope::EventRecordSpecificContext, event.context, node);
        class.payload_field_class = self.scope(Scope::EventRecordPayload, event.fields, node);

        if id.is_none() {
            self.mark_placeholder("id");
        }
        let stream_id = parent.and_then(|parent| parent.id);
        if stream_id.is_none() {
            self.mark_placeholder("data-stream-class-id");
        }
        self.push(node, class.data_stream_class_id(stream_id.unwrap_or_default()));
        // An alias pushed during this event has its spans among the event's, so keep them if so.
        if self.session.next_fragment() == index + 1 {
            self.session.release_spans_after(id_node);
        }
    }
}

fn attributes(event: &Event) -> Attributes {
    let level = event.log_level.and_then(log_level_name);
    let uri = event.emf_uri.as_deref().filter(|uri| !uri.is_empty());
    if level.is_none() && uri.is_none() {
        return Attributes::new();
    }
    let entries = [("log-level", level), ("emf-uri", uri)];
    let known: Map<&str> =
        entries.into_iter().filter_map(|(key, value)| Some((key, value?))).collect();
    Value::new(&known).map(|value| (BABELTRACE_NAMESPACE, value)).into_iter().collect()
}
