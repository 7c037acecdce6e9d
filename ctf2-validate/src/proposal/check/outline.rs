//! The metadata as a whole: what must be known before any fragment is checked, and what is missing.

use std::collections::BTreeMap;

use ctf2_diagnostics::Applicability::Unsafe;
use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, Site, rules};
use ctf2_model::proposal::{self, DefaultByteOrder, FieldType, Fragment, UnknownProperties};
use ctf2_model::{ByteOrder, DataStreamClass, Preamble, Uuid};

use super::{Checker, Input};
use crate::json::fixes::{defined_later, wrap_in_object};
use crate::json::{edits, fragment_at};
use crate::proposal::bound::Name;
use crate::proposal::example_templates;
use crate::proposal::notes::{Notes, RatifiedNotes};
use crate::proposal_sites::ProposalSites;
use crate::rules::{Lost, UNKNOWN_ALIAS, UNKNOWN_CLOCK};

rules! {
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

/// What a fragment can give a name to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Defined {
    Alias,
    ClockClass,
}

/// What a glance at all fragments shows. An alias may precede the trace class, and a message about
/// a name is better for knowing that its definition follows.
#[derive(Default)]
pub(super) struct Outline<'m> {
    trace_class: Option<Site>,
    first_stream: Option<Site>,
    has_events: bool,
    /// The default byte order. Little-endian stands in for one that is wrong.
    pub(super) byte_order: Option<ByteOrder>,
    preamble: Preamble,
    /// The fragment index and the site of the name of every alias and clock class. The map is
    /// ordered, because a suggestion tries only the first so many.
    definitions: BTreeMap<(Defined, &'m str), (usize, Site)>,
    /// Whether some fragment or its name is unreadable, and so might define anything.
    has_lost_fragment: bool,
    /// The index of the fragment that is being checked.
    current: usize,
}

impl<'m> Checker<'_, 'm> {
    pub(super) fn metadata(&mut self, input: &Input<'m>) {
        self.outline.has_lost_fragment = input.has_lost_fragment;
        let fragments = input.fragments.iter();
        let sites: Vec<_> = fragments.clone().map(|&(index, it)| self.glance(index, it)).collect();
        if self.outline.has_lost_fragment {
            self.session.lose(Lost::Fragment);
        }
        let preamble = std::mem::take(&mut self.outline.preamble);
        self.push_implied(preamble);
        for (&(index, fragment), site) in fragments.zip(sites) {
            self.outline.current = index;
            self.fragment(fragment, site);
        }
        self.check_trace_class();
        // The proposal needs no data stream class, but the ratified form does.
        if self.outline.first_stream.is_none() && !self.outline.has_events {
            self.push_implied(DataStreamClass::new(0));
        }
    }

    /// Adds a fragment to the outline, and gives its site.
    fn glance(&mut self, index: usize, fragment: &'m Fragment) -> Site {
        let site = self.site(ProposalSites::ROOT, index);
        let mut define = |what, name: &'m str, unknown: &UnknownProperties| {
            if self.is_from_text && unknown.get("name").is_some() {
                return self.outline.has_lost_fragment = true;
            }
            let definition = (index, self.site(site, "name"));
            self.outline.definitions.entry((what, name)).or_insert(definition);
        };
        match fragment {
            Fragment::FieldTypeAlias(it) => define(Defined::Alias, &it.name, &it.unknown),
            Fragment::DataStreamClockClass(it) => {
                define(Defined::ClockClass, &it.name, &it.unknown)
            }
            Fragment::TraceClass(it) if self.outline.trace_class.is_none() => {
                self.outline.trace_class = Some(self.site(site, "fragment"));
                self.glance_at_trace_class(it);
            }
            Fragment::DataStreamClass(_) if self.outline.first_stream.is_none() => {
                self.outline.first_stream = Some(self.site(site, "fragment"));
            }
            Fragment::EventRecordClass(_) => self.outline.has_events = true,
            _ => {}
        }
        site
    }

    fn glance_at_trace_class(&mut self, class: &proposal::TraceClass) {
        let is_reported = |key| self.is_from_text && class.unknown.get(key).is_some();
        self.outline.byte_order = match class.default_byte_order {
            Some(DefaultByteOrder::Big) => Some(ByteOrder::BigEndian),
            None if !is_reported("default-byte-order") => None,
            _ => Some(ByteOrder::LittleEndian),
        };
        let uuid = class.uuid.as_deref().or(is_reported("uuid").then_some(""));
        self.outline.preamble.uuid = uuid.map(|text| Uuid::parse(text).unwrap_or(Uuid([0; 16])));
        let notes = RatifiedNotes::peek(&class.user_attrs).unwrap_or_default();
        self.outline.preamble.attributes = notes.preamble_attributes;
    }

    fn push_implied(&mut self, fragment: impl Into<ctf2_model::Fragment>) {
        self.start_lowering(self.outline.trace_class.unwrap_or(ProposalSites::ROOT));
        self.session.push(fragment);
    }

    fn check_trace_class(&mut self) {
        match (self.outline.trace_class, &self.known.unordered[..]) {
            (None, _) if self.outline.has_lost_fragment => {}
            (None, _) => {
                let first = self.site(ProposalSites::ROOT, 0);
                let finding = Finding::new(&MISSING_TRACE_CLASS, "the metadata has no trace class");
                let help = r#"add `{"fragment": "trace-class"}` before any data stream class"#;
                let finding = finding.at(self.outline.first_stream.unwrap_or(first)).help(help);
                self.report(finding.fix_with(Unsafe, |text, spans| {
                    let stream = fragment_at(text, *spans.first()?)?;
                    let new = edits::object(
                        text,
                        stream,
                        &[edits::spaced(text, r#""fragment": "trace-class""#)],
                    );
                    Some(vec![edits::insert_before(text, stream, &new)])
                }));
            }
            (Some(_), []) => {}
            (Some(trace_class), [site, others @ ..]) => {
                let message =
                    "this field type has the default byte order, but the trace class gives none";
                let mut finding = Finding::new(&MISSING_DEFAULT_BYTE_ORDER, message).at(*site);
                finding.mention_other_places(others.len());
                let help = "add `default-byte-order` to the trace class at {line}, or set `byte-order` to `be` or `le`";
                self.report(
                    finding.related(trace_class, "no `default-byte-order` here").help(help),
                );
            }
        }
    }

    /// Reports, once, a name that no earlier fragment defines.
    pub(super) fn undefined(&mut self, what: Defined, Name { text, site }: Name<'m>) {
        let definition = self.outline.definitions.get(&(what, text)).copied();
        let may_be_lost = definition.is_none() && self.outline.has_lost_fragment;
        if may_be_lost || !self.known.undefined.insert((what, text)) {
            return;
        }
        let (rule, noun) = match what {
            Defined::Alias => (&UNKNOWN_ALIAS, "field type alias"),
            Defined::ClockClass => (&UNKNOWN_CLOCK, "clock class"),
        };
        let message = format!("no earlier {noun} is named {}", quoted(text));
        let finding = Finding::new(rule, message).at(site);
        let finding = match definition {
            Some((index, site)) if index > self.outline.current => defined_later(finding, site),
            Some(_) => finding.help("an alias cannot be used in its own definition"),
            None if what == Defined::Alias && FieldType::KINDS.contains(&text) => finding
                .help(format!(r#"a string names an alias; write `{{"field-type": "{text}", …}}`"#))
                .fix_with(Unsafe, wrap_in_object("field-type")),
            None if !self.session.findings().wants_suggestions() => finding,
            None => {
                let names =
                    self.outline.definitions.keys().filter(|it| it.0 == what).map(|it| it.1);
                let help = "nothing is predefined: define it in an earlier fragment";
                finding.help(help).suggest(text, names)
            }
        };
        self.report(finding);
    }
}
