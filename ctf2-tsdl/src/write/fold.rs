//! Folds a tree of fields into types.

use ctf2_validate::resolved::Name;

use super::fields::{Count, Fields, NodeId, Shape};
use super::notes::Topic;
use super::references::Start;
use super::types::{Type, TypeId, Types};

impl Fields<'_, '_> {
    /// The type of a node, and the outermost node from which a reference in it is looked up.
    ///
    /// Fold a scope only once no later variant can add a label to it.
    pub(super) fn fold(&mut self, id: NodeId, hint: &Name, types: &mut Types) -> (TypeId, Start) {
        let node = &self.nodes[id];
        if let Shape::Repeat(structure) = &node.shape {
            let it = self.standalones[structure]
                .expect("uses are folded in the order in which they were added");
            return (it, Some(id));
        }
        let own_hint = node.class.alias.as_ref().or(node.spelling.as_ref()).unwrap_or(hint).clone();
        let mut outermost = Some(id);
        let mut children = Vec::with_capacity(node.children.len());
        for index in 0..node.children.len() {
            let child = self.nodes[id].children[index];
            let is_member = matches!(self.nodes[id].shape, Shape::Struct(..));
            if is_member && self.nodes[child].spelling.is_none() {
                // Skip a dissolved structure: its members follow as children of this node.
                continue;
            }
            let (it, start) = self.fold(child, &own_hint, types);
            outermost = outermost.min(start);
            children.push((self.nodes[child].spelling.clone().unwrap_or_default(), it));
        }
        let (it, start) = self.shape_as_type(id, children, types);
        let outermost = outermost.min(start);
        let it = types.add(it, &own_hint, outermost == Some(id));
        self.standalones.extend(self.nodes[id].standalone.map(|structure| (structure, Some(it))));
        (it, outermost)
    }

    fn shape_as_type(
        &mut self,
        id: NodeId,
        children: Vec<(Name, TypeId)>,
        types: &mut Types,
    ) -> (Type, Start) {
        let it = match &self.nodes[id].shape {
            Shape::Integer(integer, labels) if labels.list().is_empty() => {
                Type::Integer(integer.clone())
            }
            Shape::Integer(integer, labels) => {
                let container = types.add(Type::Integer(integer.clone()), &Name::default(), true);
                Type::Enum { container, labels: labels.clone() }
            }
            Shape::Repeat(_) => unreachable!("a repeat has the type of the first use"),
            Shape::Float(layout) => Type::Float(*layout),
            Shape::String | Shape::Refused => Type::String,
            &Shape::Struct(_, alignment) | &Shape::Wrapper(alignment) => {
                Type::Struct { fields: children, alignment }
            }
            Shape::Array(Count::Static(count)) => {
                Type::Array { element: children[0].1, length: count.to_string() }
            }
            &Shape::Array(Count::Field(target)) => {
                let (length, start) = self.reference(id, target);
                return (Type::Array { element: children[0].1, length }, start);
            }
            &Shape::Variant(target) => {
                let (tag, start) = self.reference(id, target);
                if tag.contains('.') {
                    let predicate = "has its tag in no structure around it, and Babeltrace refuses \
                                     a tag with dots";
                    self.warn(Topic::DistantTag, id, predicate);
                }
                return (Type::Variant { tag, options: children }, start);
            }
        };
        (it, Some(id))
    }
}
