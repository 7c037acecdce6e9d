//! Measures field classes from a given phase.

use std::cell::RefCell;
use std::sync::Arc;

use ctf2_validate::resolved::{
    Array, Blob, Class, DataStreamClass, Kind, Length, Text, VariantOption,
};
use foldhash::HashMap;

use super::{Bounds, Phase};

const BYTE: u64 = 8;

/// A stretch of a packet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub(crate) size: Bounds,
    /// The part of `size` that is padding.
    pub(crate) padding: Bounds,
    pub(crate) end: Phase,
}

/// What holds for every element of an array.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Elements {
    /// Where one starts, once aligned.
    pub(crate) start: Phase,
    pub(crate) each: Extent,
    /// Whether there can be more than one.
    pub(crate) repeat: bool,
    /// The padding between two.
    pub(crate) gap: Bounds,
}

/// Measures classes. They must outlive it, since it caches results by their addresses.
#[derive(Debug, Default)]
pub(crate) struct Ruler {
    /// The elements of each array, by its address. Without this cache, nested arrays would take
    /// exponential time.
    arrays: RefCell<HashMap<(usize, Phase), Elements>>,
    /// The addresses of the options that are not measured.
    ruled_out: Vec<usize>,
}

impl Ruler {
    /// A ruler for fields that take none of `options`.
    pub(super) fn without(options: &[&VariantOption]) -> Self {
        let ruled_out = options.iter().map(|&it| std::ptr::from_ref(it).addr()).collect();
        Self { ruled_out, ..Self::default() }
    }

    pub(super) fn allows(&self, option: &VariantOption) -> bool {
        !self.ruled_out.contains(&std::ptr::from_ref(option).addr())
    }

    /// A field that follows `phase`, with the padding before it.
    pub(crate) fn field(&self, class: &Class, phase: Phase) -> Extent {
        let padding = phase.padding(class.alignment);
        let start = phase.aligned(class.alignment);
        Extent { size: padding, padding, end: start }.then(self.body(class, start))
    }

    /// The position after those of `roots` that exist.
    pub(crate) fn after(&self, roots: &[&Option<Arc<Class>>], phase: Phase) -> Phase {
        roots.iter().copied().flatten().fold(phase, |phase, root| self.field(root, phase).end)
    }

    /// The position before any record of `stream`, when the first comes at `first`.
    pub(crate) fn record_start(&self, stream: &DataStreamClass, first: Phase) -> Phase {
        first.repeating(|start| {
            let shared = [&stream.event_record_header, &stream.event_record_common_context];
            let own = self.after(&shared, start);
            let events = stream.event_record_classes.iter();
            let ends = events.map(|it| self.after(&[&it.specific_context, &it.payload], own));
            ends.fold(start, Phase::or)
        })
    }

    /// A field that starts at `start`, which is aligned for it.
    pub(crate) fn body(&self, class: &Class, start: Phase) -> Extent {
        let nothing = Extent::data(Bounds::exactly(0), start);
        let units = |size, bits| Extent::data(size, start.after_some(bits));
        match &class.kind {
            Kind::Structure(structure) => (structure.members.iter())
                .fold(nothing, |so_far, it| so_far.then(self.field(&it.class, so_far.end))),
            Kind::Array(array) => self.array(array, start),
            Kind::Optional(optional) => nothing.or(self.field(&optional.content, start)),
            Kind::Variant(variant) => {
                let options = variant.options.iter().filter(|it| self.allows(it));
                options.map(|it| self.field(&it.class, start)).reduce(Extent::or).unwrap_or(nothing)
            }
            Kind::String(Text { length: Some(length), .. }) | Kind::Blob(Blob { length, .. }) => {
                let size = count(length).times(Bounds::exactly(BYTE));
                size.exact().map_or(units(size, BYTE), |bits| Extent::data(size, start.after(bits)))
            }
            Kind::String(text) => {
                let unit = text.encoding.code_unit_bytes() as u64 * BYTE;
                units(Bounds::at_least(unit), unit)
            }
            _ => match class.bits() {
                Some(bits) => Extent::data(Bounds::exactly(bits.length), start.after(bits.length)),
                None => units(Bounds::at_least(BYTE), BYTE),
            },
        }
    }

    /// The elements of an array that starts at `first`.
    pub(crate) fn elements(&self, array: &Array, first: Phase) -> Elements {
        let key = (std::ptr::from_ref(array).addr(), first);
        if let Some(&known) = self.arrays.borrow().get(&key) {
            return known;
        }
        let (element, alignment) = (&*array.element, array.element.alignment);
        let repeat = count(&array.length).max.is_none_or(|max| max > 1);
        let next = |start| self.body(element, start).end.aligned(alignment);
        let start = if repeat { first.repeating(next) } else { first };
        let each = self.body(element, start);
        let gap = if repeat { each.end.padding(alignment) } else { Bounds::exactly(0) };
        let elements = Elements { start, each, repeat, gap };
        if element.children().next().is_some() {
            self.arrays.borrow_mut().insert(key, elements);
        }
        elements
    }

    fn array(&self, array: &Array, start: Phase) -> Extent {
        let (count, Elements { each, gap, .. }) =
            (count(&array.length), self.elements(array, start));
        let gaps = gap.times(count.less_one());
        let size = each.size.times(count) + gaps;
        let end = match size.exact() {
            Some(bits) => start.after(bits),
            None if count.min == 0 => start.or(each.end),
            None => each.end,
        };
        Extent { size, padding: each.padding.times(count) + gaps, end }
    }
}

impl Extent {
    fn data(size: Bounds, end: Phase) -> Self {
        Self { size, padding: Bounds::exactly(0), end }
    }

    fn then(self, next: Self) -> Self {
        Self { size: self.size + next.size, padding: self.padding + next.padding, end: next.end }
    }

    fn or(self, other: Self) -> Self {
        let (size, padding) = (self.size.or(other.size), self.padding.or(other.padding));
        Self { size, padding, end: self.end.or(other.end) }
    }
}

fn count(length: &Length) -> Bounds {
    match length {
        Length::Static(count) => Bounds::exactly(*count),
        Length::Dynamic(_) => Bounds::at_least(0),
    }
}
