//! The definitions of a file, as a tree.

use std::cmp::Reverse;

use ctf2_validate::editing::SymbolKind;

use super::{Analysis, Understood};
use crate::Place;
use crate::layout::{clipped, type_name};

/// A definition, with those that lie in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OutlineItem {
    /// What is defined.
    pub kind: SymbolKind,
    /// Its name, or its keyword if it has none.
    pub name: String,
    /// The ID of a stream or an event, or the type of a field. It may be empty.
    pub detail: String,
    /// The name in the text.
    pub place: Place,
    /// The whole definition.
    pub extent: Place,
    /// What is defined within it.
    pub children: Vec<Self>,
}

impl Analysis {
    /// The types, clocks, streams and events of one file, with their fields.
    pub fn outline(&self, file: &str) -> Vec<OutlineItem> {
        let (Some((it, start)), Some((_, end))) = (self.at(file, 0), self.at(file, usize::MAX))
        else {
            return Vec::new();
        };
        let extent = |index| it.symbol(index).extent;
        let all = 0..it.bindings.symbols.len();
        let mut own: Vec<_> =
            all.filter(|&index| (start..end).contains(&extent(index).start)).collect();
        own.sort_by_key(|&index| (extent(index).start, Reverse(extent(index).end)));
        it.items(&mut &own[..], u32::MAX)
    }
}

impl Understood {
    /// Takes the symbols that end by `end` off the start of `symbols`.
    fn items(&self, symbols: &mut &[usize], end: u32) -> Vec<OutlineItem> {
        let mut items = Vec::new();
        while let [index, rest @ ..] = *symbols
            && self.symbol(*index).extent.end <= end
        {
            *symbols = rest;
            let symbol = self.symbol(*index);
            items.push(OutlineItem {
                kind: symbol.kind,
                name: clipped(&symbol.name.text).into_owned(),
                detail: self.detail(*index).unwrap_or_default(),
                place: self.place(symbol.name.span),
                extent: self.place(symbol.extent),
                children: self.items(symbols, symbol.extent.end),
            });
        }
        items
    }

    fn detail(&self, index: usize) -> Option<String> {
        let (symbol, fields) = (self.symbol(index), &self.bindings.fields);
        if symbol.kind == SymbolKind::Field {
            return Some(type_name(&fields.first_uses.get(&index)?.class));
        }
        let (block, owner) = fields.block_at(&self.bindings.symbols, symbol.keyword.start)?;
        let stream = owner.stream(&self.trace).filter(|_| block == index)?.id;
        Some(match owner.event(&self.trace) {
            Some(event) => format!("ID {} in stream {stream}", event.id),
            None => format!("ID {stream}"),
        })
    }
}
