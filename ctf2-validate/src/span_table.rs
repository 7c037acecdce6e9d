//! The way back from the ratified model to the text of another dialect.

use std::sync::OnceLock;

use ctf2_diagnostics::{Pointer, Span, Step};
use foldhash::HashMap;

/// Where each part of a lowered model was written: a tree in the shape of the model's JSON form.
///
/// A front end records as much as it finds worthwhile, in any order. A part with no entry is
/// reported at the nearest part around it that has one.
///
/// ```
/// use ctf2_diagnostics::Span;
/// use ctf2_validate::front_end::SpanTable;
///
/// let mut spans = SpanTable::default();
/// let event = spans.add(SpanTable::ROOT, 3, Span::new(100, 105));
/// spans.add(event, "id", Span::new(120, 121));
/// let payload = spans.add(event, "payload-field-class", Span::new(130, 136));
/// let members = spans.add(payload, "member-classes", Span::new(130, 136));
/// spans.add(members, 0, Span::new(150, 155));
/// ```
#[derive(Debug)]
pub struct SpanTable<Origin = Span> {
    entries: Vec<(SpanNode, Step, Origin)>,
    /// Built when the first diagnostic needs it.
    children: OnceLock<HashMap<(SpanNode, Step), SpanNode>>,
}

/// An entry of a [`SpanTable`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SpanNode(u32);

impl SpanTable {
    /// The parent of the fragments, whose steps are their indexes in the order of pushing.
    pub const ROOT: SpanNode = SpanNode(u32::MAX);
}

impl<Origin> Default for SpanTable<Origin> {
    fn default() -> Self {
        Self { entries: Vec::new(), children: OnceLock::new() }
    }
}

impl<Origin: Copy> SpanTable<Origin> {
    /// Records that the part at `step` from `parent` was written at `origin`.
    pub fn add(&mut self, parent: SpanNode, step: impl Into<Step>, origin: Origin) -> SpanNode {
        self.entries.push((parent, step.into(), origin));
        SpanNode(self.entries.len() as u32 - 1)
    }

    /// Moves an entry, with all below it, for a part whose place was not known when it was read.
    pub fn relocate(&mut self, node: SpanNode, parent: SpanNode, step: impl Into<Step>) {
        let entry = &mut self.entries[node.0 as usize];
        (entry.0, entry.1) = (parent, step.into());
    }

    /// Removes the entries that were added after `node`.
    pub(crate) fn truncate_after(&mut self, node: SpanNode) {
        self.entries.truncate(node.0 as usize + 1);
    }

    /// The pointer to an entry.
    pub fn pointer(&self, mut node: SpanNode) -> Pointer {
        let mut steps = Vec::new();
        while let Some((parent, step, _)) = self.entries.get(node.0 as usize) {
            steps.push(step.clone());
            node = *parent;
        }
        steps.reverse();
        Pointer(steps)
    }

    pub(crate) fn origin(&self, pointer: &Pointer) -> Option<Origin> {
        let children = self.children.get_or_init(|| {
            let keys = self.entries.iter().map(|(parent, step, _)| (*parent, step.clone()));
            keys.zip((0..).map(SpanNode)).collect()
        });
        let reached = pointer.0.iter().scan(SpanTable::ROOT, |node, step| {
            *node = *children.get(&(*node, step.clone()))?;
            Some(*node)
        });
        Some(self.entries[reached.last()?.0 as usize].2)
    }
}
