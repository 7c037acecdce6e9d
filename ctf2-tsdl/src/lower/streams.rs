//! Data stream classes.

use ctf2_diagnostics::Span;
use ctf2_model::{DataStreamClass, Scope};

use super::Lowerer;
use super::ids::Siblings;
use super::special_fields::Found;
use crate::description::{Setting, Stream};

/// The stream of a trace that declares none.
static IMPLIED: Stream = Stream {
    keyword: Span::new(0, 0),
    id: Setting::Absent,
    packet_context: None,
    event_header: None,
    event_context: None,
};

/// What the events of a stream need to know of it.
pub(super) struct LoweredStream<'d> {
    pub(super) stream: &'d Stream,
    /// `None` after an error.
    pub(super) id: Option<u64>,
    pub(super) found: Found<'d>,
}

impl<'d> Lowerer<'d, '_> {
    /// Pushes the data stream classes. `header` is what the packet header has shown.
    pub(super) fn streams(&mut self, header: Found<'d>) -> Vec<LoweredStream<'d>> {
        let streams = match &self.description.streams[..] {
            [] => std::slice::from_ref(&IMPLIED),
            declared => declared,
        };
        let siblings = Siblings::streams(streams.len(), header);
        let lower = |stream: &'d Stream| {
            let id = self.id(stream.id, stream.keyword, &siblings);
            self.stream(stream, id)
        };
        streams.iter().map(lower).collect()
    }

    fn stream(&mut self, stream: &'d Stream, id: Option<u64>) -> LoweredStream<'d> {
        let node = self.open_fragment(stream.keyword);
        let mut class = DataStreamClass::new(id.unwrap_or_default());
        class.packet_context_field_class =
            self.scope(Scope::PacketContext, stream.packet_context, node);
        class.event_record_header_field_class =
            self.scope(Scope::EventRecordHeader, stream.event_header, node);
        let found = self.found;
        class.event_record_common_context_field_class =
            self.scope(Scope::EventRecordCommonContext, stream.event_context, node);
        class.default_clock_class_id = found.clock.map(|(name, _)| name.to_owned());
        self.found = Found::default();
        self.place_id(node, stream.id);
        if id.is_none() {
            self.make_up("id");
        }
        self.push(node, class);
        LoweredStream { stream, id, found }
    }
}
