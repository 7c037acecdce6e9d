//! The definitions and uses of names in both JSON dialects.

use ctf2_diagnostics::{Findings, Span};
use ctf2_model::{Scope, proposal};

use super::{Index, Path, Symbol, SymbolKind, Word};
use crate::Dialect;
use crate::json::{Kind, Node, Tree};

/// The properties whose keys and values are the user's own.
const OPAQUE: [&str; 8] = [
    "attributes",
    "environment",
    "env",
    "extensions",
    "flags",
    "mappings",
    "user-attributes",
    "user-attrs",
];

/// The names in `text`, which is in one of the JSON dialects.
pub fn json_index(text: &str, dialect: Dialect) -> Index {
    let (mut index, mut damage) = (Index::default(), None);
    for_each_fragment(text, dialect, |fragment| {
        if let Some(symbol) = definition(fragment, text.len()) {
            index.symbols.push(symbol);
        }
        add_content(&mut index, fragment);
        let Span { start, end } = fragment.span();
        index.skipped.extend(damage.take().map(|from| Span { start: from, end: start }));
        damage = fragment.is_damaged().then_some(end);
    });
    index.skipped.extend(damage.map(|from| Span { start: from, end: text.len() as u32 }));
    index
}

pub(super) fn for_each_fragment(text: &str, dialect: Dialect, mut visit: impl FnMut(Node)) {
    let ignored = &mut Findings::default();
    if dialect == Dialect::Proposal {
        let tree = Tree::document(text, ignored);
        return tree.root().into_iter().flat_map(Node::children).for_each(visit);
    }
    let (mut tree, mut at) = (Tree::new(text), 0);
    for record in text.split_inclusive('\x1e') {
        let end = at + record.len();
        while let Some(start) = memchr::memchr(b'{', &text.as_bytes()[at..end]).map(|it| at + it) {
            let within = Span::new(start, end - usize::from(record.ends_with('\x1e')));
            at = tree.parse(within, None, ignored).clamp(start + 1, end);
            tree.root().into_iter().for_each(&mut visit);
        }
        at = end;
    }
}

fn definition(fragment: Node, text_end: usize) -> Option<Symbol> {
    let keyword = word(fragment.get("type").or_else(|| fragment.get("fragment"))?)?;
    let kind = match &*keyword.text {
        "trace-class" => SymbolKind::Trace,
        "clock-class" | "data-stream-clock-class" => SymbolKind::Clock,
        "data-stream-class" => SymbolKind::Stream,
        "event-record-class" => SymbolKind::Event,
        "field-class-alias" | "field-type-alias" => SymbolKind::Type,
        _ => return None,
    };
    let named = |key| fragment.get(key).and_then(word);
    let name = named("id").filter(|_| kind == SymbolKind::Clock).or_else(|| named("name"));
    let (extent, span) = (fragment.span(), keyword.span);
    let reach = Span::new(extent.range().end, text_end);
    Some(Symbol { kind, name: name.unwrap_or(keyword), keyword: span, extent, reach })
}

fn add_content(index: &mut Index, parent: Node) {
    for node in parent.children() {
        let key = node.key().unwrap_or_default();
        match (kind_named_by(node), node.kind()) {
            _ if OPAQUE.contains(&&*key) => continue,
            (Some(kind), Kind::String) => index.uses.extend(word(node).map(|it| (kind, it))),
            (_, Kind::Array) if is_path(node) => index.paths.push(path(node, u32::MAX)),
            (_, Kind::Array) => add_fields(index, node, &key),
            _ => {}
        }
        add_content(index, node);
    }
}

fn add_fields(index: &mut Index, list: Node, key: &str) {
    let can_be_named = match key {
        "member-classes" | "fields" => true,
        "options" | "choices" => false,
        _ => return,
    };
    for field in list.children() {
        let Some(name) = field.get("name").and_then(word) else { continue };
        let end = list.span().end;
        let start = if can_be_named { field.span().end } else { end };
        index.define(SymbolKind::Field, name, field.span(), Span { start, end });
    }
}

/// What a string at `node` would be the name of, other than a field.
pub(super) fn kind_named_by(node: Node) -> Option<SymbolKind> {
    let holds_class = |node: Node| {
        node.key().is_some_and(|key| key.ends_with("field-class") || key.ends_with("field-type"))
    };
    match &*node.key()? {
        "default-clock-class-id" | "data-stream-clock-class-name" => Some(SymbolKind::Clock),
        // Within a field type, this property gives its kind.
        "field-type" if node.parent().is_some_and(holds_class) => None,
        _ => holds_class(node).then_some(SymbolKind::Type),
    }
}

pub(super) fn is_path(node: Node) -> bool {
    node.kind() == Kind::Array
        && node.key().is_some_and(|key| matches!(&*key, "path" | "length" | "tag"))
}

/// The part of the path at `node` that comes before `offset`.
pub(super) fn path(node: Node, offset: u32) -> Path {
    let stated = |key| node.parent()?.peek(key)?.as_str();
    let of_proposal = || {
        let scope = proposal::Scope::from_name(&stated("scope")?)?;
        Scope::ALL.get(scope as usize).copied()
    };
    Path {
        origin: stated("origin").and_then(|it| Scope::from_name(&it)).or_else(of_proposal),
        steps: node.children().filter(|it| it.span().end <= offset).filter_map(word).collect(),
    }
}

fn word(node: Node) -> Option<Word> {
    let is_closed =
        node.text().len() >= 2 && node.text().starts_with('"') && node.text().ends_with('"');
    let Span { start, end } = node.span();
    let text = is_closed.then(|| node.as_str())??.into_owned();
    Some(Word { text, span: Span { start: start + 1, end: end - 1 } })
}
