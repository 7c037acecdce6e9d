//! The metadata array: its version string, and what must be known before any fragment is read.

use std::collections::BTreeMap;

use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, Span, rules};
use ctf2_model::proposal::{self, DefaultByteOrder};
use ctf2_model::{Attributes, ByteOrder, DataStreamClass, Preamble, Uuid};
use ctf2_validate::front_end::{Lost, SpanTable};
use ctf2_validate::internal::json::{Kind, Node};

use super::Reader;
use crate::example_templates;
use crate::notes::{NAMESPACE, Notes, RatifiedNotes};

rules! {
    /// The metadata array does not have the string `"CTF 2"` first, and nowhere else.
    ///
    /// It is the version fragment, by which a reader knows the format.
    VERSION_STRING = error("version-string", "CTF2-PROP-1.0, Metadata m-array")
        .example(ctf2_validate::example_templates::FILE, "[\"CTF «2.0|2»\", {\"fragment\": \"trace-class\"}]\n");

    /// Metadata of the proposal has no trace class.
    ///
    /// It needs exactly one, before any data stream class.
    MISSING_TRACE_CLASS = error("missing-trace-class", "CTF2-PROP-1.0, Trace class fragment")
        .example(example_templates::FRAGMENTS, "«|{\"fragment\": \"trace-class\"},\n  »{\"fragment\": \"data-stream-class\"}");

    /// A field type has the default byte order, but the trace class gives none.
    ///
    /// A field type that states no `byte-order` has `default` too, whatever its size.
    MISSING_DEFAULT_BYTE_ORDER = error("missing-default-byte-order", "CTF2-PROP-1.0, table 29").example(
        example_templates::FRAGMENTS,
        r#"{"fragment": "trace-class"«|, "default-byte-order": "le"»,
    "packet-header-field-type": {"field-type": "int", "size": 32}}"#,
    );
}

/// What a glance at all fragments shows. An alias may precede the trace class, and a message about
/// a name is better for knowing that its definition follows.
#[derive(Default)]
pub(super) struct Outline {
    trace_class: Option<Span>,
    first_stream: Option<Span>,
    has_events: bool,
    /// Some value stands in for one that is wrong or was lost.
    pub(super) byte_order: Option<ByteOrder>,
    uuid: Option<Uuid>,
    preamble_attributes: Attributes,
    /// The name of every alias and clock class, with the kind of its fragment. They are in order,
    /// because a suggestion tries only the first so many.
    pub(super) definitions: BTreeMap<(&'static str, String), Span>,
    /// Whether some fragment is unreadable, and so might define anything.
    pub(super) has_lost_fragment: bool,
}

pub(super) const ALIAS: &str = "field-type-alias";
pub(super) const CLOCK_CLASS: &str = "data-stream-clock-class";

impl Outline {
    pub(super) fn of(root: Node) -> Self {
        let mut outline = Self { has_lost_fragment: root.is_damaged(), ..Self::default() };
        for fragment in root.children().filter(|it| it.kind() != Kind::String) {
            let kind = fragment.get("fragment").filter(|_| !fragment.is_damaged());
            match (kind.and_then(Node::as_str).as_deref(), kind.map(Node::span)) {
                (Some(ALIAS), _) => outline.define(ALIAS, fragment),
                (Some(CLOCK_CLASS), _) => outline.define(CLOCK_CLASS, fragment),
                (Some("trace-class"), span) if outline.trace_class.is_none() => {
                    outline.trace_class = span;
                    outline.trace_class(fragment);
                }
                (Some("trace-class"), _) => {}
                (Some("data-stream-class"), span) => {
                    outline.first_stream = outline.first_stream.or(span)
                }
                (Some("event-record-class"), _) => outline.has_events = true,
                _ => outline.has_lost_fragment = true,
            }
        }
        outline
    }

    fn define(&mut self, kind: &'static str, fragment: Node) {
        match fragment.get("name").and_then(|it| Some((it.as_str()?, it.span()))) {
            Some((name, span)) => {
                _ = self.definitions.entry((kind, name.into_owned())).or_insert(span)
            }
            None => self.has_lost_fragment = true,
        }
    }

    fn trace_class(&mut self, fragment: Node) {
        self.byte_order = fragment.get("default-byte-order").map(|order| {
            match order.as_str().and_then(|name| DefaultByteOrder::from_name(&name)) {
                Some(DefaultByteOrder::Big) => ByteOrder::BigEndian,
                _ => ByteOrder::LittleEndian,
            }
        });
        let uuid =
            |node: Node| node.as_str().and_then(|text| Uuid::parse(&text)).unwrap_or(Uuid([0; 16]));
        self.uuid = fragment.get("uuid").map(uuid);
        let notes = fragment.get("user-attrs").and_then(|attrs| attrs.get(NAMESPACE)?.to_value());
        let notes = notes.and_then(|value| RatifiedNotes::peek(&[(NAMESPACE, value)].into()));
        self.preamble_attributes = notes.unwrap_or_default().preamble_attributes;
    }
}

impl Reader<'_> {
    pub(super) fn document(&mut self, root: Node) {
        let opening = Span { end: root.span().start + 1, ..root.span() };
        self.check_version(root, opening);
        if self.outline.has_lost_fragment {
            self.session.lose(Lost::Fragment);
        }
        let mut preamble =
            Preamble::default().attributes(std::mem::take(&mut self.outline.preamble_attributes));
        preamble.uuid = self.outline.uuid;
        self.push_implied(preamble, opening);

        for fragment in root.children().filter(|it| it.kind() != Kind::String && !it.is_damaged()) {
            self.fragment(fragment);
        }
        self.check_trace_class(root.children().next().map_or(opening, Node::highlight));
        // The proposal needs no data stream class, but the ratified form does.
        if self.outline.first_stream.is_none() && !self.outline.has_events {
            self.push_implied(DataStreamClass::new(0), opening);
        }
    }

    fn push_implied(&mut self, fragment: impl Into<ctf2_model::Fragment>, opening: Span) {
        let index = self.session.next_fragment();
        self.session.spans().add(
            SpanTable::ROOT,
            index,
            self.outline.trace_class.unwrap_or(opening),
        );
        self.session.push(fragment);
    }

    fn check_version(&mut self, root: Node, opening: Span) {
        const VERSION: &str = proposal::Metadata::VERSION;
        let mut strings = root
            .children()
            .enumerate()
            .filter_map(|(index, it)| Some((index, it.as_str()?, it.span())));
        let finding = |message: &str, span| Finding::new(&VERSION_STRING, message).at(span);
        match strings.next() {
            Some((0, text, _)) if text == VERSION => {}
            Some((0, text, span)) => {
                let message =
                    format!("the version string must be `{VERSION}`, not {}", quoted(&text));
                self.report(finding(&message, span));
            }
            Some((_, text, span)) if text == VERSION => {
                let first = root.children().next().map_or(opening, Node::span);
                let finding = finding(
                    "the version string must come first",
                    Span { end: first.start + 1, ..first },
                );
                self.report(finding.related(span, "it is here").help("move it up from {line}"));
            }
            _ if root.children().next().is_none_or(|first| first.kind() != Kind::Object) => {}
            _ => self.report(
                finding("the metadata has no version string", opening)
                    .help(r#"start the array with `"CTF 2",`"#),
            ),
        }
        for (_, text, span) in strings {
            let message = match &*text {
                VERSION => "this is a second version string".to_owned(),
                _ => format!("the string {} is not a fragment", quoted(&text)),
            };
            self.report(finding(&message, span).help("every element but the first is an object"));
        }
    }

    fn check_trace_class(&mut self, first: Span) {
        match (self.outline.trace_class, &self.unordered[..]) {
            (None, _) if self.outline.has_lost_fragment => {}
            (None, _) => {
                let finding = Finding::new(&MISSING_TRACE_CLASS, "the metadata has no trace class");
                let help = r#"add `{"fragment": "trace-class"}` before any data stream class"#;
                self.report(finding.at(self.outline.first_stream.unwrap_or(first)).help(help));
            }
            (Some(_), []) => {}
            (Some(trace_class), [span, others @ ..]) => {
                let message =
                    "this field type has the default byte order, but the trace class gives none";
                let mut finding = Finding::new(&MISSING_DEFAULT_BYTE_ORDER, message).at(*span);
                finding.mention_other_places(others.len());
                let help = "add `default-byte-order` to the trace class at {line}, or set `byte-order` to `be` or `le`";
                self.report(
                    finding.related(trace_class, "no `default-byte-order` here").help(help),
                );
            }
        }
    }
}
