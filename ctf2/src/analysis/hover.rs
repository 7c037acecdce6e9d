//! What to say about the word at a position.

use ctf2_diagnostics::Span;
use ctf2_diagnostics::wording::{counted, visible};
use ctf2_model::Scope;
use ctf2_validate::editing::{Symbol, SymbolKind};

use super::fields::{FirstUse, Owner, named_parts};
use super::{Analysis, Understood, touches};
use crate::Place;
use crate::layout::{Bounds, Field, FieldId, Layout, Part, TraceLayout, clipped, type_name};
use crate::resolved::Kind;

/// A longer definition is cut short.
const MOST_LINES: usize = 12;

/// What there is to say about a word. At least one of the two texts is not empty.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hover {
    /// The word.
    pub place: Place,
    /// Lines of plain text for a fixed-width font: a layout, or a definition. They hold the user's text.
    pub facts: String,
    /// What a word of the dialect means, in Markdown.
    pub meaning: String,
}

impl Analysis {
    /// The layout of a field or an event, the definition of a name, or the meaning of a keyword.
    pub fn hover(&self, file: &str, offset: usize) -> Option<Hover> {
        let (known, offset) = self.at(file, offset)?;
        let mut keywords = known.bindings.symbols.iter().map(|it| it.keyword).zip(0..);
        let symbol = (known.bindings.meant_at(offset).next())
            .or_else(|| keywords.find(|&(span, _)| touches(span, offset)));
        let facts = symbol.and_then(|(_, symbol)| known.facts(symbol)).unwrap_or_default();
        let context = known.context(offset);
        let term = context.terms.into_iter().find(|(term, _)| term == known.text(context.word));
        let meaning = term.map(|(_, meaning)| meaning).unwrap_or_default();
        let place = known.place(symbol.map_or(context.word, |(span, _)| span));
        let facts = Vec::from_iter(facts.iter().map(|line| visible(line).to_string())).join("\n");
        (!facts.is_empty() || !meaning.is_empty()).then_some(Hover { place, facts, meaning })
    }
}

impl Understood {
    fn facts(&self, index: usize) -> Option<Vec<String>> {
        let symbol = self.symbol(index);
        match symbol.kind {
            SymbolKind::Trace => None,
            SymbolKind::Stream | SymbolKind::Event => {
                self.block_facts(symbol).map(|it| self.qualified(it))
            }
            SymbolKind::Field => {
                let used = self.bindings.fields.first_uses.get(&index);
                let used = used.filter(|_| !self.has_error_up_to(symbol));
                let measured =
                    used.and_then(|it| self.field_facts(it)).map(|it| self.qualified(it));
                Some(measured.unwrap_or_else(|| self.as_declared(symbol)))
            }
            _ => Some(self.excerpt(symbol.extent)),
        }
    }

    /// Whether there is an error in `symbol`, or before it in its block. Stand-ins have no true size.
    fn has_error_up_to(&self, symbol: &Symbol) -> bool {
        let block = self.bindings.fields.block_at(&self.bindings.symbols, symbol.keyword.start);
        let start = block.map_or(symbol, |(block, _)| self.symbol(block)).extent.start;
        self.errors.iter().any(|error| (start..symbol.extent.end).contains(error))
    }

    fn qualified(&self, mut facts: Vec<String>) -> Vec<String> {
        facts.extend(
            self.errors
                .first()
                .map(|_| "(an error elsewhere may bear on these numbers)".to_owned()),
        );
        facts
    }

    /// The text of a field that cannot be measured, and that of its named type.
    fn as_declared(&self, field: &Symbol) -> Vec<String> {
        let named = self.bindings.first_used_in(field.extent).map(|it| self.symbol(it));
        let named = named.filter(|it| it.kind == SymbolKind::Type);
        [field].into_iter().chain(named).flat_map(|it| self.excerpt(it.extent)).collect()
    }

    fn block_facts(&self, block: &Symbol) -> Option<Vec<String>> {
        let (_, owner) =
            self.bindings.fields.block_at(&self.bindings.symbols, block.keyword.start)?;
        let is_event = owner.event(&self.trace).is_some();
        let what = if is_event { "each record" } else { "packet header and context" };
        let size = self.layout(owner, is_event).filter(|_| !self.has_error_up_to(block))?.size();
        Some(vec![self.title(owner), format!("{what}: {size}")])
    }

    fn title(&self, owner: Owner) -> String {
        match (owner.stream(&self.trace), owner.event(&self.trace)) {
            (Some(stream), Some(event)) => {
                let name = clipped(event.identity.name.as_deref().unwrap_or("(no name)"));
                format!("event {name}, ID {} in stream {}", event.id, stream.id)
            }
            (Some(stream), None) => format!("stream {}", stream.id),
            (None, _) => "the trace".to_owned(),
        }
    }

    fn excerpt(&self, extent: Span) -> Vec<String> {
        let mut lines = self.text(extent).lines().map(|it| clipped(it).replace('\t', "    "));
        let shown: Vec<_> = lines.by_ref().take(MOST_LINES).collect();
        shown.into_iter().chain(lines.next().map(|_| "…".to_owned())).collect()
    }

    fn layout(&self, owner: Owner, is_of_record: bool) -> Option<Layout> {
        let stream = owner.stream(&self.trace).or(self.trace.data_stream_classes.first())?;
        let layout = TraceLayout::new(&self.trace).stream(stream);
        Some(match owner.event(&self.trace) {
            Some(event) => layout.record(event),
            None if is_of_record => layout.record_start(),
            None => layout.packet(),
        })
    }

    fn field_facts(&self, used: &FirstUse) -> Option<Vec<String>> {
        let is_of_record = used.scope >= Scope::EventRecordHeader;
        let layout = self.layout(used.owner, is_of_record)?;
        let listed: Vec<_> = layout.fields().filter(|(id, _)| id.scope == used.scope).collect();
        let (parent, name) = listed.iter().find_map(|(id, field)| {
            let mut parts = named_parts(&field.class);
            Some((*id, parts.find(|&(_, site, _)| site == used.site)?.0))
        })?;
        let &(id, field) = listed.iter().find(|(_, field)| match &field.part {
            Part::Member(it) | Part::Option { name: Some(it), .. } => {
                field.parent == Some(parent) && **it == *name
            }
            _ => false,
        })?;
        let heading = format!("{}: {}", layout.path(id)?, type_name(&field.class));
        let rows = rows(&layout, id, field, if is_of_record { "record" } else { "packet" });
        let rows = rows.into_iter().map(|(key, value)| format!("{key:<11}{value}"));
        Some([heading, format!("in {}", self.title(used.owner))].into_iter().chain(rows).collect())
    }
}

fn rows(layout: &Layout, id: FieldId, field: &Field, whole: &str) -> Vec<(&'static str, String)> {
    let path = |id| layout.path(id).unwrap_or_default();
    let distance = in_bits(field.offset.bits);
    let offset = match field.offset.anchor {
        None => format!("{distance} from the start of the {whole}"),
        Some(anchor) if anchor == id => "depends on the data".to_owned(),
        Some(anchor) => format!("{distance} from the start of {}", path(anchor)),
    };
    let mut rows = vec![("offset", offset), ("size", bounded(field.size))];
    let element = match &field.class.kind {
        Kind::Array(array) => Some(&array.element),
        _ => None,
    };
    rows.extend(element.map(|it| ("element", type_name(it))));
    rows.push(("alignment", counted(field.alignment.get(), "bit").to_string()));
    if field.padding.exact() != Some(0) {
        rows.push(("padding", format!("{} before it", bounded(field.padding))));
    }
    let bits = element.unwrap_or(&field.class).bits();
    rows.extend(bits.map(|it| ("byte order", it.byte_order.to_string())));
    rows.extend(field.class.roles().iter().map(|role| ("role", role.to_string())));
    rows.extend(field.depends_on.map(|it| ("depends on", path(it))));
    rows
}

fn bounded(size: Bounds) -> String {
    size.exact().map_or_else(|| format!("{size} bits"), in_bits)
}

fn in_bits(bits: u64) -> String {
    match bits {
        8.. if bits.is_multiple_of(8) => format!("{bits} bits ({})", counted(bits / 8, "byte")),
        _ => counted(bits, "bit").to_string(),
    }
}
