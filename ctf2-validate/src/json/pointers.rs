//! Finds the span of a JSON pointer, and the pointer of a span.
//!
//! Only diagnostics need this, so no tree is kept for it: the fragment is parsed again.

use std::sync::Mutex;

use ctf2_diagnostics::wording::nearest;
use ctf2_diagnostics::{Findings, Pointer, Span, Step};

use super::tree::{Item, Node, Tree};

/// Where the JSON texts of a metadata stream are.
#[derive(Debug, Default)]
pub(crate) struct Records {
    spans: Vec<Span>,
    /// The only record is the whole array of fragments.
    is_document: bool,
    /// The record that was parsed last: a large one may have many diagnostics.
    parsed: Mutex<Option<(usize, Vec<Item>)>>,
}

impl Records {
    /// Adds the next fragment.
    pub(crate) fn push(&mut self, span: Span) {
        self.spans.push(span);
    }

    #[cfg(feature = "schema")]
    pub(crate) fn spans(&self) -> impl Iterator<Item = Span> {
        self.spans.iter().copied()
    }

    pub(crate) fn set_document(&mut self, span: Span) {
        (self.spans, self.is_document) = (vec![span], true);
    }

    /// What to underline for `pointer`, and how much of the pointer the text has.
    pub(crate) fn find(&self, text: &str, pointer: &Pointer) -> Option<(Span, Pointer)> {
        let [Step::Index(record), steps @ ..] = &pointer.0[..] else { return None };
        self.with_root(text, *record, |root| {
            let path = steps.iter().scan(root, |node, step| {
                *node = child(*node, step)?;
                Some(*node)
            });
            let node = path.last().unwrap_or(root);
            (node.highlight(), root.pointer_to(node.span(), self.prefix(*record)))
        })
    }

    pub(crate) fn pointer(&self, text: &str, span: Span) -> Option<Pointer> {
        let record = self.spans.partition_point(|record| record.end <= span.start);
        self.spans.get(record).filter(|record| record.start <= span.start)?;
        self.with_root(text, record, |root| root.pointer_to(span, self.prefix(record)))
    }

    fn prefix(&self, record: usize) -> Pointer {
        if self.is_document { Pointer::default() } else { Pointer::default().then(record) }
    }

    fn with_root<T>(&self, text: &str, record: usize, look: impl FnOnce(Node) -> T) -> Option<T> {
        let span = *self.spans.get(record)?;
        let mut parsed = self.parsed.lock().ok()?;
        let mut tree = Tree::new(text);
        match parsed.take() {
            Some((last, items)) if last == record => tree.items = items,
            _ if self.is_document => tree = Tree::document(text, &mut Findings::default()),
            _ => _ = tree.parse(span, None, &mut Findings::default()),
        }
        let found = tree.root().map(look);
        *parsed = Some((record, tree.items));
        found
    }
}

fn child<'a>(node: Node<'a>, step: &Step) -> Option<Node<'a>> {
    match step {
        Step::Index(index) => node.children().nth(*index),
        // The reader takes a misspelt key for the one that was meant.
        Step::Key(key) => node.get(key).or_else(|| {
            node.children().find(|it| it.key().is_some_and(|it| nearest(&it, [&**key]).is_some()))
        }),
    }
}
