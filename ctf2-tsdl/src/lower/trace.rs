//! The preamble and the trace class.

use ctf2_diagnostics::{Finding, rules};
use ctf2_model::{Preamble, Scope, TraceClass};
use ctf2_validate::front_end::Goal;
use ctf2_validate::resolved::Origins;

use super::Lowerer;
use super::special_fields::SpecialFields;
use crate::conventions::{LTTNG_NAMESPACE, byte_order_name, is_lttng, log_level_name};
use crate::description::{Description, Event, Root, Setting, Trace};
use crate::preserved_details::{LogLevel, PreservedDetails};
use crate::types::TypeId;

rules! {
    /// The metadata packets are in another byte order than the trace.
    ///
    /// Their headers are to be in the trace's byte order, so one of the two is likely wrong. The
    /// `trace` block decides how the data streams are read.
    PACKET_BYTE_ORDER = warning("packet-byte-order", "CTF 1.8.3 §7.1").example(
        "‹57 1d d1 75›⟦‹00›×20⟧‹b8 02 00 00 b8 02 00 00 00 00 00 01 08›□\n",
        "trace { major = 1; minor = 8; byte_order = «be|le»; };",
    );
}

impl<'d> Lowerer<'d, '_> {
    /// Pushes the preamble and the trace class, and returns the packet header's special fields.
    pub(super) fn trace(&mut self) -> SpecialFields<'d> {
        let trace = self.description.trace.as_ref();
        let keyword = trace.map(|trace| trace.keyword).unwrap_or_default();
        let mut preamble = Preamble::default();
        let mut class = TraceClass::new();
        let node = self.open_fragment(keyword);
        if let Some(&Trace { uuid: Setting::Given(uuid, span), .. }) = trace {
            self.session.spans().add(node, "uuid", span);
            preamble.uuid = Some(uuid);
            // Babeltrace joins the chunks of a recording only if the trace has a name and a UID.
            class = class.name("").uid(uuid.to_string());
        }
        if self.session.goal() != Goal::Check {
            preamble.attributes = preserved_details(self.description).to_attributes();
        }
        self.push(node, preamble);

        class.namespace = self.is_lttng().then(|| LTTNG_NAMESPACE.to_owned());
        let entries = self.description.environment.entries();
        class.environment =
            entries.iter().filter_map(|(key, value)| Some((&*key.text, value.clone()?))).collect();
        let header = trace
            .map_or(Some(Root { ty: TypeId::BROKEN, span: keyword }), |trace| trace.packet_header);
        let node = self.open_fragment(keyword);
        if let Some(&Trace { byte_order: Setting::Given(_, span), .. }) = trace {
            self.session.spans().add(node, Origins::DEFAULT_BYTE_ORDER, span);
        }
        if let Some((first, _)) = entries.first() {
            let spans = self.session.spans();
            let environment = spans.add(node, "environment", first.span);
            for (key, _) in entries {
                spans.add(environment, key.text.to_string(), key.span);
            }
        }
        class.packet_header_field_class = self.scope(Scope::PacketHeader, header, node);
        self.push(node, class);
        self.check_packet_byte_order();
        std::mem::take(&mut self.found)
    }

    pub(super) fn is_lttng(&self) -> bool {
        let tracer = self.description.environment.get("tracer_name");
        is_lttng(tracer.and_then(|(_, value)| value.as_ref()))
    }

    fn check_packet_byte_order(&mut self) {
        if let Some(Trace { byte_order: Setting::Given(order, span), .. }) = self.description.trace
            && let Some(packets) = self.session.packets().map(|it| it.byte_order)
            && packets != order
        {
            let other = byte_order_name(packets);
            let message = format!("the trace is {order}, but its metadata packets are {packets}");
            let help = format!("if the data streams are {packets} too, write `{other}`");
            self.session.report(Finding::new(&PACKET_BYTE_ORDER, message).at(span).help(help));
        }
    }
}

fn preserved_details<'d>(description: &'d Description<'d>) -> PreservedDetails<'d> {
    // Valid metadata omits `stream_id` only if there is one stream, so default to that stream's id.
    let only_stream = description.streams.first().and_then(|stream| stream.id.value());
    let unnamed_level = |event: &Event| {
        Some(LogLevel {
            level: event.log_level.filter(|&level| log_level_name(level).is_none())?,
            data_stream_class_id: event.stream_id.value().or(only_stream).unwrap_or(0),
            event_record_class_id: event.id.value().unwrap_or(0),
        })
    };
    PreservedDetails {
        callsites: description.callsites.as_slice().into(),
        log_levels: description.events.iter().filter_map(unnamed_level).collect(),
    }
}
