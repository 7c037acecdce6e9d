//! Pointers into the model of a proposal, and the text that they lead to.

use std::sync::OnceLock;

use ctf2_diagnostics::{Findings, Pointer, Site, Span, Step};
use foldhash::HashMap;

use crate::json::{Node, Tree};
use crate::span_table::SpanTable;

/// What a diagnostic underlines of the JSON value that a site points to.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Underline {
    /// The value, or what tells it from others if it is long.
    Value,
    /// The key of the property.
    Key,
    /// The field type, or its kind if it is long.
    FieldType,
}

/// The tree of the sites in a proposal. Their numbers follow those of the ratified sites, so that a
/// finding can hold either kind.
#[derive(Debug, Default)]
pub(crate) struct ProposalSites {
    entries: Vec<(Site, Step, Underline)>,
    /// The site from which each part of the ratified model was lowered.
    pub(crate) lowered: SpanTable<Site>,
    /// The text of each site, looked up when a diagnostic first needs one.
    spans: OnceLock<Vec<Span>>,
}

impl ProposalSites {
    const FIRST: usize = 1 << 31;
    /// The metadata array.
    pub(crate) const ROOT: Site = Site::new(u32::MAX);

    /// Whether `site` is in a proposal, and not in the ratified model.
    pub(crate) fn holds(site: Site) -> bool {
        site.index() >= Self::FIRST
    }

    pub(crate) fn add(&mut self, parent: Site, step: impl Into<Step>, how: Underline) -> Site {
        self.entries.push((parent, step.into(), how));
        Site::new((Self::FIRST + self.entries.len() - 1) as u32)
    }

    pub(crate) fn pointer(&self, mut site: Site) -> Pointer {
        let mut steps = Vec::new();
        while let Some((parent, step, _)) = self.entries.get(site.index() - Self::FIRST) {
            steps.push(step.clone());
            site = *parent;
        }
        steps.reverse();
        Pointer(steps)
    }

    /// Where `site` is in `text`, which is the JSON of the model.
    pub(crate) fn span(&self, text: &str, site: Site) -> Option<Span> {
        let spans = self.spans.get_or_init(|| self.find_all(text).unwrap_or_default());
        spans.get(site.index() - Self::FIRST).or(spans.last()).copied()
    }

    /// The span of each entry, and last that of the opening bracket. A property that the text lacks
    /// gets the span of its object.
    fn find_all(&self, text: &str) -> Option<Vec<Span>> {
        const CHEAPER_TO_SCAN: usize = 16;
        let tree = Tree::document(text, &mut Findings::default());
        let root = tree.root()?;
        let mut indexes: HashMap<Span, HashMap<Step, Node>> = HashMap::default();
        let (mut nodes, mut spans) = (Vec::<Node>::new(), Vec::new());
        for (parent, step, underline) in &self.entries {
            let parent = nodes.get(parent.index() - Self::FIRST).copied().unwrap_or(root);
            let child = match step {
                _ if parent.children().nth(CHEAPER_TO_SCAN).is_some() => {
                    let index = indexes.entry(parent.span()).or_insert_with(|| index_of(parent));
                    index.get(step).copied()
                }
                Step::Index(index) => parent.children().nth(*index),
                Step::Key(key) => parent.get(key),
            };
            let node = child.unwrap_or(parent);
            let highlight = node.highlight();
            let narrower = match underline {
                Underline::Key => node.key_span(),
                Underline::FieldType if highlight != node.span() => {
                    node.get("field-type").map(Node::span)
                }
                _ => None,
            };
            nodes.push(node);
            spans.push(narrower.unwrap_or(highlight));
        }
        spans.push(Span { end: root.span().start + 1, ..root.span() });
        Some(spans)
    }
}

fn index_of(parent: Node<'_>) -> HashMap<Step, Node<'_>> {
    let step =
        |index, child: Node| child.key().map_or(Step::Index(index), |it| it.into_owned().into());
    parent.children().enumerate().map(|(index, child)| (step(index, child), child)).collect()
}
