//! From resolved classes to what a tracer must write, and what its caller must give.

mod fields;
mod header;
mod node;
mod numbers;

use std::collections::BTreeSet;

use ctf2_diagnostics::{Finding, Findings, Site, rules};
use ctf2_model::{Role, Scope};
use ctf2_validate::example_templates;
use ctf2_validate::resolved::{
    Class, DataStreamClass, EventRecordClass, Name, TraceClass, has_role,
};
use foldhash::HashMap;

pub(crate) use self::node::{
    Content, Decision, Extent, Kept, Node, Number, Selector, Source, State,
};
use crate::Language;
use crate::interface::{Definitions, Named, Type};
use crate::names::Names;

rules! {
    /// No tracer can be generated for this.
    ///
    /// The metadata is valid, but the field is wider than 64 bits, is too large, or needs a value
    /// that a tracer cannot know when it writes it. Nothing is written.
    CANNOT_GENERATE = error("cannot-generate", "docs/generating.md")
        .reported_by("generate --lang c -o out")
        .example(
            example_templates::PAYLOAD,
            r#"{"name": "all", "field-class": {"type": "static-length-blob", "length": «1000000000|16»}}"#,
        );
}

/// These keep every position within 32 bits, and the code within reason.
const MOST_STATIC_BITS: u64 = 1 << 29;
const LARGEST_PACKET: u64 = 1 << 27;
const MOST_FIELDS: u64 = 1 << 20;

type Planned<T> = Result<T, Box<Finding>>;

fn refusal(site: Site, reason: impl Into<String>) -> Box<Finding> {
    Box::new(Finding::new(&CANNOT_GENERATE, reason).at(site))
}

/// The tracer of one data stream class.
pub(crate) struct Stream {
    pub(crate) definitions: Definitions,
    /// The packet header and context.
    pub(crate) packet: Record,
    pub(crate) events: Vec<Event>,
    /// Whether a packet states its length. If not, each event is handed over as it is written.
    pub(crate) has_packets: bool,
    pub(crate) has_clock: bool,
    /// Whether the time since the last event chooses among the forms of some header.
    pub(crate) has_header_forms: bool,
    /// The bits of the clock that the start of a packet sets.
    pub(crate) begin_time_mask: u64,
    /// In bytes.
    pub(crate) largest_packet: u64,
    pub(crate) largest_alignment: u64,
    /// A number of bits that divides the position of every record.
    pub(crate) grain: u64,
}

impl Stream {
    /// The bytes of the buffer that a record of `bits` can need. With no packets, a record starts
    /// where it lies within the largest alignment.
    pub(crate) fn room_for(&self, bits: u64) -> u64 {
        (bits + if self.has_packets { 0 } else { self.largest_alignment - self.grain }).div_ceil(8)
    }
}

pub(crate) struct Event {
    pub(crate) identifier: String,
    pub(crate) name: Option<String>,
    pub(crate) id: u64,
    site: Site,
    pub(crate) record: Record,
}

/// Some scopes in a row.
pub(crate) struct Record {
    pub(crate) parameters: Vec<Named>,
    pub(crate) node: Node,
    /// The fields whose values some other must agree with.
    pub(crate) kept: BTreeSet<Kept>,
    /// Those of them that the caller gave for the packet, each with its path and type.
    pub(crate) kept_from_packet: Vec<(Kept, String, Type)>,
}

type Path = (Scope, Vec<Name>);

struct Planner<'a> {
    trace: &'a TraceClass,
    stream: &'a DataStreamClass,
    language: Language,
    definitions: Definitions,
    /// The members of the packet's scopes that are the caller's numbers.
    packet_numbers: HashMap<Path, (String, Type)>,
    fields_left: u64,
    /// The rest is about the record that is being planned.
    event: Option<&'a EventRecordClass>,
    /// What the names of its types start with.
    owner: String,
    path: Path,
    /// Each field so far that a location could lead to. One that the tracer keeps has no number.
    targets: HashMap<Path, Option<Kept>>,
    kept: BTreeSet<Kept>,
    kept_from_packet: Vec<(Kept, String, Type)>,
}

/// Plans the tracer of `stream`, or reports why there can be none.
pub(crate) fn stream(
    trace: &TraceClass,
    stream: &DataStreamClass,
    language: Language,
    findings: &mut Findings,
) -> Option<Stream> {
    let mut planner = Planner {
        trace,
        stream,
        language,
        definitions: Definitions::new(),
        packet_numbers: HashMap::default(),
        fields_left: MOST_FIELDS,
        event: None,
        owner: String::new(),
        path: (Scope::PacketHeader, Vec::new()),
        targets: HashMap::default(),
        kept: BTreeSet::new(),
        kept_from_packet: Vec::new(),
    };
    let (packet_scopes, record_scopes) = Scope::ALL.split_at(Scope::EventRecordHeader as usize);
    let packet = planner.record(packet_scopes, "packet").map_err(|it| findings.push(*it)).ok()?;
    let (mut names, mut events, mut reported) = (Names::default(), Vec::new(), BTreeSet::new());
    for event in &stream.event_record_classes {
        let (name, id) = (event.identity.name.clone(), event.id.0);
        let identifier = names.unique(&name.clone().unwrap_or_else(|| format!("event_{id}")));
        planner.event = Some(event);
        match planner.record(record_scopes, &identifier) {
            Ok(record) => events.push(Event { identifier, name, id, site: event.site, record }),
            // A fault in a shared class is reported once.
            Err(fault) if reported.insert(trace.origins.place(fault.place().clone()).span()) => {
                findings.push(*fault)
            }
            Err(_) => {}
        }
    }
    planner.finish(packet, events).map_err(|it| findings.push(*it)).ok()
}

impl Planner<'_> {
    fn record(&mut self, scopes: &[Scope], owner: &str) -> Planned<Record> {
        self.targets.clear();
        let (mut names, mut parameters, mut roots) = (Names::default(), Vec::new(), Vec::new());
        for &scope in scopes {
            let Some(root) = self.trace.scope(scope, self.stream, self.event) else { continue };
            self.fields_left = (self.fields_left.checked_sub(root.weight())).ok_or_else(|| {
                refusal(
                    self.stream.site,
                    format!("the tracer would write more than {MOST_FIELDS} fields"),
                )
            })?;
            let is_shared =
                matches!(scope, Scope::EventRecordHeader | Scope::EventRecordCommonContext);
            (self.path, self.owner) =
                ((scope, Vec::new()), if is_shared { "event" } else { owner }.to_owned());
            let node = match scope {
                Scope::EventRecordHeader => self.header(root, &mut names, &mut parameters)?,
                _ => self.members(root, &mut names, &mut parameters)?,
            };
            if scope < Scope::EventRecordHeader {
                self.note_packet_numbers(scope, root, &node);
            }
            roots.push((None, node));
        }
        let node = Node::structure(1, roots);
        if node.static_bits() > MOST_STATIC_BITS {
            let site = self.event.map_or(self.stream.site, |it| it.site);
            return Err(refusal(
                site,
                format!("its fields and their alignments take more than {MOST_STATIC_BITS} bits"),
            ));
        }
        let (kept, kept_from_packet) =
            (std::mem::take(&mut self.kept), std::mem::take(&mut self.kept_from_packet));
        Ok(Record { parameters, node, kept, kept_from_packet })
    }

    fn note_packet_numbers(&mut self, scope: Scope, root: &Class, node: &Node) {
        let Content::Structure(members) = &node.content else { return };
        for (member, (name, node)) in root.members().iter().zip(members) {
            if let (Some(name), Content::Number(Number { source: Source::Argument(ty), .. })) =
                (name, &node.content)
            {
                self.packet_numbers
                    .insert((scope, vec![member.name.clone()]), (name.clone(), ty.clone()));
            }
        }
    }

    fn finish(self, packet: Record, events: Vec<Event>) -> Planned<Stream> {
        let (stream, context) = (self.stream, &self.stream.packet_context);
        let bits_of = |role| context.as_deref().and_then(|it| header::bits_with_role(it, role));
        let lengths = [Role::PacketTotalLength, Role::PacketContentLength].map(bits_of);
        let has_packets = lengths.iter().any(Option::is_some);
        let nodes = || events.iter().map(|it| &it.record.node).chain([&packet.node]);
        let grain = nodes().map(Node::grain).min().unwrap_or(8);
        let site = context.as_ref().map_or(stream.site, |it| it.site);
        let unaligned = nodes().position(|it| it.end_bit(Some(0)) != Some(0));
        if let Some(position) = unaligned.filter(|_| lengths.contains(&None)) {
            let site = events.get(position).map_or(site, |it| it.site);
            let reason = "this can end within a byte, so a packet must state both its content length and its total length";
            return Err(refusal(site, reason));
        }
        if !has_packets && has_role(context, Role::PacketEndDefaultClockTimestamp) {
            return Err(refusal(
                site,
                "a packet with no length is sent before its end time is known",
            ));
        }
        let mask = |bits: u64| u64::MAX >> (64 - bits);
        let has_forms =
            |root: &Node| matches!(&root.content, Content::Forms(forms) if forms.len() > 1);
        let has_header_forms = nodes().flat_map(Node::children).any(has_forms);
        Ok(Stream {
            has_packets,
            has_clock: stream.default_clock_class.is_some(),
            has_header_forms,
            begin_time_mask: bits_of(Role::DefaultClockTimestamp).map_or(0, mask),
            largest_packet: lengths
                .into_iter()
                .flatten()
                .map(|bits| mask(bits) / 8)
                .fold(LARGEST_PACKET, u64::min),
            largest_alignment: nodes().map(Node::largest_alignment).fold(8, u64::max),
            // With no packets, only the remainder by the largest alignment is kept.
            grain: match (has_packets, unaligned) {
                (false, _) => 8,
                (true, None) => grain.max(8),
                _ => grain,
            },
            definitions: self.definitions,
            packet,
            events,
        })
    }
}
