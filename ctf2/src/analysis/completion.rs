//! The words that fit at a position.

use ctf2_validate::editing::{Context, SymbolKind};
use foldhash::HashSet;

use super::{Analysis, Understood, touches};
use crate::Place;
use crate::layout::type_name;

/// What can be typed at a position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Completions {
    /// The text that any of them replaces.
    pub place: Place,
    /// The user's own names, the nearest first, and then the words of the dialect.
    pub items: Vec<Completion>,
}

/// One thing that can be typed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Completion {
    /// The text, with any quotes that it needs.
    pub text: String,
    /// What it names. A word of the dialect has none.
    pub kind: Option<SymbolKind>,
    /// The type of a field, or what a word of the dialect means. It may be empty.
    pub detail: String,
}

impl Analysis {
    /// The types, attributes, properties, values, roles, clocks or fields that fit at a position.
    pub fn completions(&self, file: &str, offset: usize) -> Option<Completions> {
        let (known, offset) = self.at(file, offset)?;
        let context = known.context(offset);
        let names = known.names_that_fit(&context).into_iter().filter_map(|index| {
            let (symbol, used) =
                (known.symbol(index), known.bindings.fields.first_uses.get(&index));
            Some(Completion {
                text: context.spelling.spell(symbol.name.text.strip_prefix(&context.prefix)?),
                kind: Some(symbol.kind),
                detail: used.map(|it| type_name(&it.class)).unwrap_or_default(),
            })
        });
        let terms = context.terms.iter().cloned();
        let terms = terms.map(|(text, detail)| Completion { text, kind: None, detail });
        let mut seen = HashSet::default();
        let items = names.chain(terms).filter(|it| seen.insert(it.text.clone())).collect();
        Some(Completions { place: known.place(context.word), items })
    }
}

impl Understood {
    fn names_that_fit(&self, Context { word, names, path, .. }: &Context) -> Vec<usize> {
        let symbols = &self.bindings.symbols;
        let fits = |&index: &usize| {
            Some(symbols[index].kind) == *names && touches(symbols[index].reach, word.start)
        };
        let mut in_reach = (0..symbols.len()).rev().filter(fits);
        if *names != Some(SymbolKind::Field) || path.origin.is_none() && path.steps.is_empty() {
            return in_reach.collect();
        }
        let first = path.steps.first().map(|step| &step.text);
        let first = in_reach.find(|&it| Some(&symbols[it].name.text) == first);
        let (_, mut next) =
            self.bindings.fields.follow(&self.trace, symbols, path, first, word.start);
        // A later field of the same stream or event cannot give a length.
        let block = self.bindings.fields.block_at(symbols, word.start);
        let rest = word.start..block.map_or(0, |(block, _)| symbols[block].extent.end);
        next.retain(|&it| !rest.contains(&symbols[it].extent.start));
        next
    }
}
