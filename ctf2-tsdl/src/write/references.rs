//! Turns field locations into TSDL references, which are looked up from the inside out (§7.3.2).

use ctf2_model::Scope;
use ctf2_validate::resolved::{Kind, Location, Name};

use super::fields::{Fields, NodeId, Shape};
use super::names::is_identifier;
use super::notes::Topic;
use crate::conventions::scope_path;

/// The node in which a reference's first name is found. `None`, which sorts first, if absolute.
pub(super) type Start = Option<NodeId>;

impl Fields<'_, '_> {
    /// The fields that `location` can lead to from `dependent`, which is the newest node.
    pub(super) fn targets(&mut self, dependent: NodeId, location: &Location) -> Vec<NodeId> {
        let mut candidates = Vec::from_iter(self.roots.get(&location.scope).copied());
        for name in &location.path {
            let members = candidates.into_iter().filter_map(|id| self.member(id, name));
            let mut unwrapped = Vec::new();
            members.for_each(|member| self.unwrap_into(member, &mut unwrapped));
            candidates = unwrapped;
        }
        // A target that TSDL cannot express was already reported, so do not report it again.
        let is_refused =
            candidates.iter().any(|&id| matches!(self.nodes[id].shape, Shape::Refused));
        candidates.retain(|&id| matches!(self.nodes[id].shape, Shape::Integer(..)));
        if candidates.is_empty() && !is_refused && !self.notes.has_errors() {
            let help = "give the option that holds it values that its selector can have";
            self.refuse(dependent, "depends on a field that is never there", help);
        }
        self.warn_of_babeltrace_faults(dependent, &candidates);
        candidates
    }

    fn member(&self, id: NodeId, name: &str) -> Option<NodeId> {
        let node = self.nodes.get(id)?;
        let Shape::Struct(structure, _) = node.shape else { return None };
        node.members.get(structure.position(name)?).copied()
    }

    /// Collects the fields inside variants, arrays and wrappers, which a CTF 2 path does not name.
    fn unwrap_into(&self, id: NodeId, found: &mut Vec<NodeId>) {
        let node = &self.nodes[id];
        let inner = match node.shape {
            Shape::Variant(_) if node.is_open => &node.children[node.children.len().max(1) - 1..],
            Shape::Variant(_) | Shape::Array(_) | Shape::Wrapper(_) => &node.children,
            _ => return found.push(id),
        };
        inner.iter().for_each(|&child| self.unwrap_into(child, found));
    }

    fn warn_of_babeltrace_faults(&mut self, id: NodeId, targets: &[NodeId]) {
        if targets.len() > 1 {
            let predicate = "depends on a field in several options of a variant, which Babeltrace \
                             2.0 reads only in the first";
            self.warn(Topic::TargetInVariant, id, predicate);
        }
        let is_list = matches!(self.nodes[id].class.kind, Kind::Array(_) | Kind::Blob(_));
        match self.scope {
            Scope::EventRecordSpecificContext => {
                let predicate =
                    "depends on another, which crashes Babeltrace in the `context` of an event";
                self.warn(Topic::DependentInContext, id, predicate);
            }
            Scope::PacketHeader | Scope::EventRecordHeader if is_list => {
                let predicate = "is a sequence in a header, which crashes Babeltrace 2.0";
                self.warn(Topic::DependentInHeader, id, predicate);
            }
            _ => {}
        }
    }

    /// Babeltrace takes only a plain name as a tag. If a nearer field has that name, the tag is
    /// spelled with an underscore, which readers remove.
    pub(super) fn bring_tag_into_view(&mut self, variant: NodeId, tag: NodeId) {
        let (Some(parent), Some(spelling)) =
            (self.nodes[tag].parent, self.nodes[tag].spelling.clone())
        else {
            return;
        };
        let escaped = Name::from(format!("_{spelling}"));
        if self.nodes[parent].is_open
            && self.is_hidden(variant, parent, &spelling)
            && !spelling.starts_with('_')
            && is_identifier(&escaped)
            && !self.nodes[parent].by_spelling.contains_key(&*format!("_{escaped}"))
        {
            self.nodes[parent].by_spelling.remove(&spelling);
            self.nodes[parent].by_spelling.insert(escaped.clone(), tag);
            self.nodes[tag].spelling = Some(escaped);
        }
    }

    /// Whether a field between `dependent` and the structure `start` shadows `spelling`.
    /// Babeltrace's lookup also finds options, the dependent itself and the fields around it.
    fn is_hidden(&self, dependent: NodeId, start: NodeId, spelling: &str) -> bool {
        let nearer = self.ancestry(dependent).skip(1).take_while(|&id| id != start);
        nearer.filter_map(|id| self.nodes[id].by_spelling.get(spelling)).any(|&it| it <= dependent)
    }

    /// The shortest text that leads from `dependent` to `target`.
    pub(super) fn reference(&self, dependent: NodeId, target: NodeId) -> (String, Start) {
        let around: Vec<_> = self.ancestry(dependent).collect();
        let start = self.ancestry(target).find(|id| around.contains(id));
        let path_from = |start: Start| {
            let below = self.ancestry(target).take_while(|&id| Some(id) != start);
            let mut names: Vec<_> =
                below.filter_map(|id| self.nodes[id].spelling.as_deref()).collect();
            names.reverse();
            names
        };
        let relative = path_from(start);
        match (start, relative.first()) {
            (Some(id), Some(first)) if !self.is_hidden(dependent, id, first) => {
                (relative.join("."), start)
            }
            _ => {
                let scope = scope_path(self.nodes[target].scope);
                (format!("{scope}.{}", path_from(None).join(".")), None)
            }
        }
    }
}
