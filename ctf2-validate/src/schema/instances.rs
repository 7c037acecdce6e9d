//! The JSON values that a schema is applied to, and the way back from them to the user's text.

use ctf2_diagnostics::{At, Findings, Pointer, Step};
use ctf2_model::Metadata;
use serde::Deserialize;
use serde_json::Value;

use crate::Dialect;
use crate::json::{Node, Tree};
use crate::origins::Origins;

/// One fragment, or the array of them all.
pub(super) struct Instance<'a> {
    pub(super) value: serde_json::Result<Value>,
    root: Root<'a>,
}

enum Root<'a> {
    Pointer(Pointer),
    Node(Node<'a>),
}

/// Visits each fragment of `lowered` or else of the text, or `as_array` all of them at once.
pub(super) fn for_each(
    origins: &Origins,
    lowered: Option<&Metadata>,
    as_array: bool,
    mut visit: impl FnMut(Instance),
) {
    let text = origins.text().unwrap_or_default();
    let values: &mut dyn Iterator<Item = _> = match (lowered, origins.dialect) {
        (Some(model), _) => {
            &mut model.fragments.iter().map(|it| parse(&serde_json::to_string(it)?))
        }
        (_, Some(Dialect::Proposal)) => {
            let tree = Tree::document(text, &mut Findings::default());
            return match tree.root() {
                Some(root) if !as_array => {
                    root.children().skip(1).map(Instance::of_node).for_each(visit)
                }
                root => root.map(Instance::of_node).into_iter().for_each(visit),
            };
        }
        _ => &mut origins.records.spans().map(|span| parse(&text[span.range()])),
    };
    if as_array {
        return visit(Instance {
            value: values.collect(),
            root: Root::Pointer(Pointer::default()),
        });
    }
    for (index, value) in values.enumerate() {
        visit(Instance { value, root: Root::Pointer(Pointer::default().then(index)) });
    }
}

impl<'a> Instance<'a> {
    fn of_node(node: Node<'a>) -> Self {
        Self { value: parse(node.text()), root: Root::Node(node) }
    }

    /// The place of a JSON pointer into the value.
    pub(super) fn at(&self, pointer: &str) -> At {
        let mut value = self.value.as_ref().unwrap_or(&Value::Null);
        let steps = pointer.split('/').skip(1).map(|token| {
            let key = token.replace("~1", "/").replace("~0", "~");
            let index = key.parse::<usize>().ok().filter(|_| value.is_array());
            value = index.map_or(&value[&key], |index| &value[index]);
            index.map_or(key.into(), Step::Index)
        });
        match &self.root {
            Root::Pointer(root) => steps.fold(root.clone(), Pointer::then).into(),
            Root::Node(root) => {
                let child = |node: Node<'a>, step| match step {
                    Step::Index(index) => node.children().nth(index).unwrap_or(node),
                    Step::Key(key) => node.get(&key).unwrap_or(node),
                };
                steps.fold(*root, child).highlight().into()
            }
        }
    }
}

/// The depth is within `MAX_JSON_DEPTH` already, which is above serde_json's own limit.
fn parse(json: &str) -> serde_json::Result<Value> {
    let mut deserializer = serde_json::Deserializer::from_str(json);
    deserializer.disable_recursion_limit();
    Value::deserialize(&mut deserializer)
}
