//! Reads the proposal with diagnostics, and hands the session one ratified fragment after another.

mod clocks;
mod compound;
mod document;
mod enumerations;
mod field_types;
mod fragments;
mod numbers;
mod objects;
mod shapes;
mod tags;

use std::rc::Rc;

use ctf2_diagnostics::{Finding, Findings, Policy, Span};
use ctf2_model::ByteOrder;
use ctf2_validate::Input;
use ctf2_validate::front_end::{Document, Goal, Session};
use ctf2_validate::internal::json::{Node, Tree};
use foldhash::{HashMap, HashSet};

use self::document::Outline;
use self::numbers::Number;
use crate::lower;
use crate::tree::{Alias, Type};

pub(crate) fn rules() -> Vec<&'static ctf2_diagnostics::Rule> {
    [document::RULES, objects::RULES, field_types::RULES, compound::RULES, enumerations::RULES]
        .concat()
}

/// Reads the session's text as metadata of the proposal.
pub fn read(session: &mut Session) {
    let source = session.source();
    let mut needed_fields = HashSet::default();
    // Decoding can use the field of a union that a path needs, though a conversion keeps the first.
    // A path comes after its union, so that takes a first reading.
    if session.goal() == Goal::Resolve && source.text().contains(r#""union""#) {
        let input = Input::new("", source.text());
        if let Ok(document) = Document::new(input) {
            let mut trial = Session::new(&document, Goal::Check, Policy::default(), ());
            needed_fields = read_with(&mut trial, HashSet::default());
        }
    }
    read_with(session, needed_fields);
}

/// Keeps the `needed_fields` of unions, and gives those that were needed but not kept.
fn read_with(session: &mut Session, needed_fields: HashSet<Span>) -> HashSet<Span> {
    let source = session.source();
    let tree = Tree::document(source.text(), session.findings());
    let Some(root) = tree.root() else {
        session.abandon();
        return HashSet::default();
    };
    let mut reader = Reader { needed_fields, ..Reader::new(session, Outline::of(root)) };
    reader.document(root);
    reader.context.missed_fields
}

struct Reader<'s> {
    session: &'s mut Session,
    outline: Outline,
    context: lower::Context,
    aliases: HashMap<String, Rc<Alias>>,
    clocks: HashSet<String>,
    /// The type of the packet header, once there has been a trace class.
    packet_header: Option<Rc<Option<Type>>>,
    /// The types of the three scopes of each data stream class.
    streams: HashMap<u64, Rc<[Option<Type>; 3]>>,
    /// The default clock of each data stream class that has one.
    default_clocks: HashMap<u64, String>,
    /// What stands in for each ID that is beyond 64 bits.
    large_ids: HashMap<Number, u64>,
    /// The aliases and clock classes whose absence has been reported.
    missed: HashSet<(&'static str, String)>,
    /// The field types that want a default byte order which the trace class lacks.
    unordered: Vec<Span>,
    /// The names of the fields that their unions keep in place of the first.
    needed_fields: HashSet<Span>,
    /// How many field types are open.
    depth: usize,
    /// Whether an alias that nests too deeply has been reported.
    has_deep_alias: bool,
    /// Whether some attributes nest enough for a conversion to push them past the limit.
    has_deep_attributes: bool,
}

impl<'s> Reader<'s> {
    fn new(session: &'s mut Session, outline: Outline) -> Self {
        Self {
            session,
            outline,
            context: lower::Context::default(),
            aliases: HashMap::default(),
            clocks: HashSet::default(),
            packet_header: None,
            streams: HashMap::default(),
            default_clocks: HashMap::default(),
            large_ids: HashMap::default(),
            missed: HashSet::default(),
            unordered: Vec::new(),
            needed_fields: HashSet::default(),
            depth: 0,
            has_deep_alias: false,
            has_deep_attributes: false,
        }
    }

    fn findings(&mut self) -> &mut Findings {
        self.session.findings()
    }

    fn report(&mut self, finding: Finding) {
        self.session.report(finding);
    }

    /// Reports an error, and gives nothing.
    fn refuse<T>(&mut self, finding: Finding) -> Option<T> {
        self.report(finding);
        None
    }

    /// What the byte order `default` stands for at `node`.
    fn default_byte_order(&mut self, node: Node) -> ByteOrder {
        if self.outline.byte_order.is_none() {
            self.unordered.push(node.highlight());
        }
        self.outline.byte_order.unwrap_or(ByteOrder::LittleEndian)
    }
}
