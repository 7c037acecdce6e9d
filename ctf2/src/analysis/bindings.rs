//! Which definition each use of a name means.

use std::collections::BTreeSet;

use ctf2_diagnostics::Span;
use ctf2_validate::editing::{Index, Symbol, SymbolKind, Word};
use foldhash::{HashMap, HashSet};

use super::fields::Fields;
use super::touches;
use crate::resolved::TraceClass;

/// The symbols of a text, and their uses. A symbol is known by its position in `symbols`.
#[derive(Debug)]
pub(super) struct Bindings {
    /// In the order of their names in the text.
    pub(super) symbols: Vec<Symbol>,
    pub(super) fields: Fields,
    /// Text that may use any name: it was skipped, or was taken for a name that means nothing.
    pub(super) doubtful: Vec<Span>,
    /// Each use, once for each symbol that it means.
    uses: BTreeSet<(Span, usize)>,
}

/// Symbols that must keep one name because some use means several of them, and all their uses.
#[derive(Default)]
pub(super) struct Family {
    pub(super) symbols: BTreeSet<usize>,
    pub(super) uses: BTreeSet<Span>,
}

impl Bindings {
    pub(super) fn new(index: Index, trace: &TraceClass) -> Self {
        let Index { mut symbols, uses: words, mut paths, skipped, .. } = index;
        symbols.sort_by_key(|it| it.name.span);
        paths.retain(|it| !it.steps.is_empty());
        paths.sort_by_key(|it| it.steps[0].span);
        let (fields, mut uses) = Fields::bind(trace, &symbols, &paths);

        let mut namesakes = HashMap::<_, Vec<usize>>::default();
        for (index, symbol) in symbols.iter().enumerate() {
            namesakes.entry((symbol.kind, &*symbol.name.text)).or_default().push(index);
        }
        let meant = |kind, word: &Word| {
            let all = namesakes.get(&(kind, &*word.text))?;
            let earlier = &all[..all.partition_point(|&it| symbols[it].name.span < word.span)];
            let in_reach = earlier.iter().rfind(|&&it| touches(symbols[it].reach, word.span.start));
            // A definition that comes too late is still the one that the user has in mind.
            in_reach.or(all.first().filter(|_| kind != SymbolKind::Field)).copied()
        };
        uses.extend(words.iter().filter_map(|(kind, it)| Some((it.span, meant(*kind, it)?))));

        // The classes lack the paths that have an error, lie in an unused type, or belong to a tag.
        let bound: HashSet<_> = uses.iter().map(|&(span, _)| span).collect();
        for path in paths.iter().filter(|it| !it.steps.iter().any(|it| bound.contains(&it.span))) {
            let first = path.origin.is_none().then(|| meant(SymbolKind::Field, &path.steps[0]));
            let first = first.flatten();
            uses.extend(first.map(|symbol| (path.steps[0].span, symbol)));
            let (found, _) = fields.follow(trace, &symbols, path, first, path.steps[0].span.start);
            uses.extend(found);
        }
        let bound: HashSet<_> = uses.iter().map(|&(span, _)| span).collect();
        let unbound = words.iter().map(|(_, word)| word.span).filter(|span| !bound.contains(span));
        Self { doubtful: unbound.chain(skipped).collect(), symbols, fields, uses }
    }

    /// The symbols that the word at `offset` defines or uses, each with the span of that word.
    pub(super) fn meant_at(&self, offset: u32) -> impl Iterator<Item = (Span, usize)> {
        let defined = self.symbols.iter().map(|it| it.name.span).zip(0..);
        defined.chain(self.uses.iter().copied()).filter(move |&(span, _)| touches(span, offset))
    }

    /// The first symbol that is used within `extent`.
    pub(super) fn first_used_in(&self, Span { start, end }: Span) -> Option<usize> {
        let &(span, symbol) = self.uses.range((Span { start, end: start }, 0)..).next()?;
        (span.end <= end).then_some(symbol)
    }

    pub(super) fn family_at(&self, offset: u32) -> Family {
        let mut uses_of = HashMap::<usize, Vec<Span>>::default();
        self.uses.iter().for_each(|&(span, symbol)| uses_of.entry(symbol).or_default().push(span));
        let mut family = Family::default();
        let mut pending: Vec<_> = self.meant_at(offset).map(|(_, symbol)| symbol).collect();
        while let Some(symbol) = pending.pop() {
            family.symbols.insert(symbol);
            for span in uses_of.remove(&symbol).unwrap_or_default() {
                if family.uses.insert(span) {
                    pending.extend(self.uses.range((span, 0)..=(span, usize::MAX)).map(|it| it.1));
                }
            }
        }
        family
    }
}
