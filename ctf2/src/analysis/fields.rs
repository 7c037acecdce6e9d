//! Ties the fields and blocks of the text to the resolved classes, which know where a path leads.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use ctf2_diagnostics::{At, Site, Span};
use ctf2_model::Scope;
use ctf2_validate::editing::{Path, Symbol, SymbolKind, Word};
use foldhash::{HashMap, HashSet};

use crate::resolved::{Class, DataStreamClass, EventRecordClass, Kind, TraceClass};

/// Uses of fields: the span of a step of a path, and the symbol that it means.
type Uses = BTreeSet<(Span, usize)>;

/// The positions of a stream and of one of its events. The trace itself has neither.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Owner {
    stream: Option<usize>,
    event: Option<usize>,
}

impl Owner {
    pub(super) fn stream(self, trace: &TraceClass) -> Option<&DataStreamClass> {
        trace.data_stream_classes.get(self.stream?)
    }

    pub(super) fn event(self, trace: &TraceClass) -> Option<&EventRecordClass> {
        self.stream(trace)?.event_record_classes.get(self.event?)
    }

    fn root(self, trace: &TraceClass, scope: Scope) -> Option<&Arc<Class>> {
        match self.stream(trace) {
            Some(stream) => trace.scope(scope, stream, self.event(trace)),
            None => trace.packet_header.as_ref().filter(|_| scope == Scope::PacketHeader),
        }
    }

    /// The scopes that it defines itself.
    fn scopes(self) -> &'static [Scope] {
        match (self.stream, self.event) {
            (None, _) => &[Scope::PacketHeader],
            (_, None) => {
                &[Scope::PacketContext, Scope::EventRecordHeader, Scope::EventRecordCommonContext]
            }
            _ => &[Scope::EventRecordSpecificContext, Scope::EventRecordPayload],
        }
    }
}

/// The first place in the classes that a field of the text has. That of a named type has several.
#[derive(Clone, Debug)]
pub(super) struct FirstUse {
    pub(super) owner: Owner,
    pub(super) scope: Scope,
    pub(super) site: Site,
    pub(super) class: Arc<Class>,
}

#[derive(Debug, Default)]
pub(super) struct Fields {
    /// The symbol of each member and option.
    symbols: HashMap<Site, usize>,
    pub(super) first_uses: HashMap<usize, FirstUse>,
    /// The symbol and the classes of each stream and event, by the start of its text.
    blocks: BTreeMap<u32, (usize, Owner)>,
}

impl Fields {
    /// `symbols` and `paths` are in the order of the text.
    pub(super) fn bind(trace: &TraceClass, symbols: &[Symbol], paths: &[Path]) -> (Self, Uses) {
        let indexed = || symbols.iter().enumerate();
        let fields = indexed().filter(|(_, it)| it.kind == SymbolKind::Field);
        let blocks =
            indexed().filter(|(_, it)| matches!(it.kind, SymbolKind::Stream | SymbolKind::Event));
        let mut binder = Binder {
            trace,
            symbols,
            paths,
            field_symbols: fields.clone().map(|(index, it)| (it.name.span.start, index)).collect(),
            siblings: fields.map(|(index, it)| ((it.reach.end, &*it.name.text), index)).collect(),
            block_symbols: blocks.map(|(index, it)| (it.extent.start, index)).collect(),
            seen: HashSet::default(),
            written_paths: HashMap::default(),
            fields: Self::default(),
            uses: Uses::new(),
        };
        binder.block(Owner::default(), None);
        for (position, stream) in trace.data_stream_classes.iter().enumerate() {
            let owner = Owner { stream: Some(position), event: None };
            binder.block(owner, Some(stream.site));
            for (position, event) in stream.event_record_classes.iter().enumerate() {
                binder.block(Owner { event: Some(position), ..owner }, Some(event.site));
            }
        }
        (binder.fields, binder.uses)
    }

    /// The stream or the event in whose text `offset` lies, with its symbol.
    pub(super) fn block_at(&self, symbols: &[Symbol], offset: u32) -> Option<(usize, Owner)> {
        let (_, &block) = self.blocks.range(..=offset).next_back()?;
        (offset <= symbols[block.0].extent.end).then_some(block)
    }

    /// Follows a path that is written at `offset`. If it has no origin, its first step means the
    /// symbol `first`. Returns what its steps mean, and the fields that a further step could name.
    pub(super) fn follow(
        &self,
        trace: &TraceClass,
        symbols: &[Symbol],
        path: &Path,
        first: Option<usize>,
        offset: u32,
    ) -> (Uses, Vec<usize>) {
        let owner = self.block_at(symbols, offset).map(|(_, owner)| owner).unwrap_or_default();
        let start = match path.origin {
            Some(scope) => owner.root(trace, scope),
            None => first.and_then(|it| self.first_uses.get(&it)).map(|it| &it.class),
        };
        let (mut classes, mut uses) = (Vec::from_iter(start.map(|it| &**it)), Uses::new());
        for step in path.steps.iter().skip(usize::from(path.origin.is_none())) {
            let named =
                self.members(&classes).filter(|&(it, _)| symbols[it].name.text == step.text);
            let named: Vec<_> = named.collect();
            uses.extend(named.iter().map(|&(symbol, _)| (step.span, symbol)));
            classes = named.into_iter().map(|(_, class)| class).collect();
        }
        (uses, self.members(&classes).map(|(symbol, _)| symbol).collect())
    }

    fn members<'c>(&self, classes: &[&'c Class]) -> impl Iterator<Item = (usize, &'c Class)> {
        let members = structures(classes).into_iter().flat_map(Class::members);
        members.filter_map(|it| Some((*self.symbols.get(&it.site)?, &*it.class)))
    }
}

/// The structures that a path enters from `classes`, through arrays, optionals and variants.
fn structures<'c>(classes: &[&'c Class]) -> Vec<&'c Class> {
    let (mut pending, mut found) = (classes.to_vec(), Vec::new());
    while let Some(class) = pending.pop() {
        match class.kind {
            Kind::Structure(_) => found.push(class),
            _ => pending.extend(class.children().map(|it| &**it)),
        }
    }
    found
}

/// The name, the site and the class of each member or named option.
pub(super) fn named_parts(class: &Class) -> impl Iterator<Item = (&str, Site, &Arc<Class>)> {
    let options = match &class.kind {
        Kind::Variant(variant) => &variant.options[..],
        _ => &[],
    };
    let options = options.iter().filter_map(|it| Some((it.name.as_deref()?, it.site, &it.class)));
    class.members().iter().map(|it| (&*it.name, it.site, &it.class)).chain(options)
}

struct Binder<'a> {
    trace: &'a TraceClass,
    symbols: &'a [Symbol],
    paths: &'a [Path],
    /// By the start of the name.
    field_symbols: BTreeMap<u32, usize>,
    /// By the end of the structure or variant, and the name.
    siblings: HashMap<(u32, &'a str), usize>,
    /// By the start of the text.
    block_symbols: BTreeMap<u32, usize>,
    /// The sites of the classes whose parts have their symbols.
    seen: HashSet<Site>,
    /// The path in the text of each class that has a location.
    written_paths: HashMap<Site, Option<&'a Path>>,
    fields: Fields,
    uses: Uses,
}

impl<'a> Binder<'a> {
    fn block(&mut self, owner: Owner, site: Option<Site>) {
        let kind = if owner.event.is_some() { SymbolKind::Event } else { SymbolKind::Stream };
        if let Some(offset) = site.and_then(|site| self.offset(site, None))
            && let Some((&start, &symbol)) = self.block_symbols.range(..=offset).next_back()
            && self.symbols[symbol].kind == kind
        {
            self.fields.blocks.insert(start, (symbol, owner));
        }
        for &scope in owner.scopes() {
            if let Some(root) = owner.root(self.trace, scope) {
                self.class(root, owner, scope);
            }
        }
    }

    fn class(&mut self, class: &Class, owner: Owner, scope: Scope) {
        if self.seen.insert(class.site) {
            self.name_parts(class, owner, scope);
        } else if !class.has_location() {
            return;
        }
        self.bind_location(class, owner);
        class.children().for_each(|child| self.class(child, owner, scope));
    }

    /// Finding a site is slow, so one part leads to its siblings.
    fn name_parts(&mut self, class: &Class, owner: Owner, scope: Scope) {
        // Lowering can add a few members that the text lacks.
        const MOST_TRIED: usize = 4;
        let end = named_parts(class).take(MOST_TRIED).find_map(|(name, site, _)| {
            let (_, &symbol) =
                self.field_symbols.range(self.offset(site, Some("name"))?..).next()?;
            let symbol = &self.symbols[symbol];
            spells(&symbol.name, name).then_some(symbol.reach.end)
        });
        let Some(end) = end else { return };
        for (name, site, class) in named_parts(class) {
            let sibling = |name: &str| self.siblings.get(&(end, name)).copied();
            if let Some(symbol) = sibling(name).or_else(|| sibling(&format!("_{name}"))) {
                self.fields.symbols.insert(site, symbol);
                let first = || FirstUse { owner, scope, site, class: class.clone() };
                self.fields.first_uses.entry(symbol).or_insert_with(first);
            }
        }
    }

    fn bind_location(&mut self, class: &Class, owner: Owner) {
        let Some(location) = class.location() else { return };
        let Some(written) = self.written_path(class) else { return };
        let mut classes = Vec::from_iter(owner.root(self.trace, location.scope).map(|it| &**it));
        let mut levels = Vec::new();
        for name in &location.path {
            let member = |class: &'a Class| match &class.kind {
                Kind::Structure(it) => it.members.get(it.position(name)?),
                _ => None,
            };
            let members: Vec<_> = structures(&classes).into_iter().filter_map(member).collect();
            classes = members.iter().map(|it| &*it.class).collect();
            levels.push((name, members));
        }
        // The text may start further in than the location does, and TSDL may name options between.
        let mut steps = written.steps.iter().rev();
        for (name, members) in levels.iter().rev() {
            let Some(step) = steps.find(|step| spells(step, name)) else { break };
            let symbols = members.iter().filter_map(|it| self.fields.symbols.get(&it.site));
            self.uses.extend(symbols.map(|&symbol| (step.span, symbol)));
        }
    }

    fn written_path(&mut self, class: &Class) -> Option<&'a Path> {
        if let Some(&known) = self.written_paths.get(&class.site) {
            return known;
        }
        let is_choice = matches!(class.kind, Kind::Variant(_) | Kind::Optional(_));
        let key = if is_choice { "selector-field-location" } else { "length-field-location" };
        let path = self.offset(class.site, Some(key)).and_then(|offset| {
            self.paths.get(self.paths.partition_point(|it| it.steps[0].span.start < offset))
        });
        self.written_paths.insert(class.site, path);
        path
    }

    /// Where the text of `site`, or of one of its properties, starts.
    fn offset(&self, site: Site, key: Option<&'static str>) -> Option<u32> {
        let at = At::Site(site, key.map(Into::into).into_iter().collect());
        Some(self.trace.origins.place(at).span()?.start)
    }
}

/// Whether `word` is how the text has `name`. TSDL may put an underscore before it.
fn spells(word: &Word, name: &str) -> bool {
    word.text == name || word.text.strip_prefix('_') == Some(name)
}
