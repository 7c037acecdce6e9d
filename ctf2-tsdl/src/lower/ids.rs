//! The ids by which streams and events are selected.

use ctf2_diagnostics::{Pointer, Span};
use ctf2_validate::front_end::SpanNode;

use super::Lowerer;
use super::special_fields::Found;
use crate::description::Setting;
use crate::resolve::{MISSING_ATTRIBUTE, VALUE_DOES_NOT_FIT};

/// The streams of a trace or the events of a stream, which one header field tells apart.
pub(super) struct Siblings<'d> {
    block: &'static str,
    owner: &'static str,
    field: &'static str,
    header: Found<'d>,
    pub(super) count: usize,
}

impl<'d> Siblings<'d> {
    pub(super) fn streams(count: usize, header: Found<'d>) -> Self {
        Self { block: "stream", owner: "trace", field: "stream_id", header, count }
    }

    pub(super) fn events(header: Found<'d>) -> Self {
        Self { block: "event", owner: "stream", field: "id", header, count: 0 }
    }
}

impl Lowerer<'_, '_> {
    /// The id of the one of `siblings` whose block opens at `keyword`.
    pub(super) fn id(
        &mut self,
        id: Setting<u64>,
        keyword: Span,
        siblings: &Siblings,
    ) -> Option<u64> {
        let Siblings { block, owner, field, header, count } = *siblings;
        match (id, header.id_field) {
            (Setting::Absent, _) if count > 1 => {
                let message =
                    format!("this `{block}` has no `id`, and its {owner} has several {block}s");
                self.report(&MISSING_ATTRIBUTE, keyword, message, |it| {
                    it.help(format!("give each {block} an `id` of its own"))
                });
                return None;
            }
            (Setting::Given(id, span), Some((size @ ..64, declared)))
                if id >> size > 0 && !header.is_damaged =>
            {
                let message =
                    format!("the id {id} does not fit in the {size} bits of the `{field}` field");
                self.report(&VALUE_DOES_NOT_FIT, span, message, |it| {
                    let help = format!("widen the field, or keep ids below {}", 1_u64 << size);
                    it.related(declared, "the field is declared here").help(help)
                });
            }
            _ => {}
        }
        id.or(0)
    }

    /// Records where the id of `fragment` is written, and returns the node for it.
    pub(super) fn place_id(&mut self, fragment: SpanNode, id: Setting<u64>) -> SpanNode {
        match id {
            Setting::Given(_, span) => self.session.spans().add(fragment, "id", span),
            _ => fragment,
        }
    }

    /// Keeps the shared rules quiet about a property of the next fragment, which was in error.
    pub(super) fn make_up(&mut self, property: &'static str) {
        let pointer = Pointer::default().then(self.session.next_fragment()).then(property);
        self.session.findings().placeholder(&pointer);
    }
}
