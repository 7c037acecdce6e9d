//! The field trees of the scopes being written, with one node for each use of a class.

use std::fmt::{self, Display};
use std::rc::Rc;

use ctf2_diagnostics::Site;
use ctf2_diagnostics::wording::quoted;
use ctf2_model::{Alignment, Attributes, Role, Scope};
use ctf2_validate::resolved::{Array, Class, Kind, Length, Name, Structure};
use foldhash::{HashMap, HashSet};

use super::attributes::{Loss, loss};
use super::labels::Labels;
use super::location_paths::{LocationPaths, Prefix};
use super::notes::{Notes, Topic};
use super::types::{self, Layout, TypeId};

/// The index of a node. A node comes after its parent and its earlier siblings.
pub(super) type NodeId = usize;

pub(super) struct Node<'a> {
    pub(super) shape: Shape<'a>,
    pub(super) class: &'a Class,
    pub(super) scope: Scope,
    pub(super) parent: Option<NodeId>,
    /// How TSDL spells this member or option.
    pub(super) spelling: Option<Name>,
    /// The field's name in the source metadata, for messages.
    pub(super) name: Option<&'a str>,
    pub(super) children: Vec<NodeId>,
    /// The members that a structure has in the source, in order.
    pub(super) members: Vec<NodeId>,
    pub(super) by_spelling: HashMap<Name, NodeId>,
    /// Set if later uses of the class may repeat this one.
    pub(super) standalone: Option<Standalone>,
    /// Whether nodes are still being added below it.
    pub(super) is_open: bool,
}

/// A structure with no role, which no location leads into or out of, and all else that decides its
/// type. Only its first use is expanded, since nested aliases can have millions of uses.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Standalone {
    class: *const Class,
    scope: Scope,
    is_root: bool,
    is_in_array: bool,
}

pub(super) enum Shape<'a> {
    /// An integer, which is an enumeration if it has labels.
    Integer(types::Integer, Rc<Labels>),
    Float(Layout),
    String,
    Struct(&'a Structure, Alignment),
    /// A later use of a structure, which has the type of the first.
    Repeat(Standalone),
    /// A structure added around one field, to give it an alignment or a name that TSDL needs.
    Wrapper(Alignment),
    /// A variant and its tag.
    Variant(NodeId),
    Array(Count),
    /// A field that TSDL cannot express, for which an error was reported.
    Refused,
}

#[derive(Clone, Copy)]
pub(super) enum Count {
    Static(u64),
    Field(NodeId),
}

/// Where a class is used.
#[derive(Clone, Default)]
pub(super) struct Slot<'a> {
    pub(super) parent: Option<NodeId>,
    pub(super) spelling: Option<Name>,
    pub(super) name: Option<&'a str>,
    /// The role that the spelling gives.
    pub(super) role: Option<Role>,
    /// The alignment of an enclosing array, which TSDL can only put on the elements.
    pub(super) alignment: Alignment,
}

pub(super) struct Fields<'a, 'n> {
    pub(super) nodes: Vec<Node<'a>>,
    pub(super) notes: &'a mut Notes<'n>,
    pub(super) roots: HashMap<Scope, NodeId>,
    pub(super) scope: Scope,
    /// The TSDL name of the stream's default clock.
    pub(super) clock: Option<Name>,
    /// Whether the trace has several data stream classes, so that decoding needs `stream_id`.
    pub(super) has_several_streams: bool,
    pub(super) labels_of: HashMap<*const Class, Rc<Labels>>,
    pub(super) no_labels: Rc<Labels>,
    pub(super) copied_labels: usize,
    pub(super) paths: LocationPaths<'a>,
    /// The path of the field that is being added, if some location leads there.
    pub(super) prefix: Option<Prefix>,
    /// The structures that have been expanded, with their types once they are folded.
    pub(super) standalones: HashMap<Standalone, Option<TypeId>>,
    /// The sites whose attributes have been checked, so that a class with many uses warns once.
    noted: HashSet<Site>,
}

impl<'a, 'n> Fields<'a, 'n> {
    pub(super) fn new(notes: &'a mut Notes<'n>) -> Self {
        Self {
            nodes: Vec::new(),
            notes,
            roots: HashMap::default(),
            scope: Scope::PacketHeader,
            clock: None,
            has_several_streams: false,
            labels_of: HashMap::default(),
            no_labels: Rc::default(),
            copied_labels: 0,
            paths: LocationPaths::default(),
            prefix: None,
            standalones: HashMap::default(),
            noted: HashSet::default(),
        }
    }

    /// Adds the fields of a scope, and returns its root. `dependents` are the roots of all the
    /// scopes whose locations may lead into it.
    pub(super) fn add_scope(
        &mut self,
        scope: Scope,
        class: Option<&'a Class>,
        dependents: impl Iterator<Item = &'a Class>,
    ) -> Option<NodeId> {
        self.scope = scope;
        self.roots.insert(scope, self.nodes.len());
        let class = class?;
        self.paths = LocationPaths::default();
        dependents.for_each(|root| self.paths.gather(root, scope));
        self.prefix = self.paths.start();
        Some(self.add(class, Slot::default()))
    }

    pub(super) fn add(&mut self, class: &'a Class, slot: Slot<'a>) -> NodeId {
        if slot.role.is_none() && self.is_unnamed_id(class, &slot) {
            let role = Some(Role::EventRecordClassId);
            let inner = Slot { spelling: Some("id".into()), role, ..Slot::default() };
            let id = self.add_wrapped(class, slot, Alignment::BIT, inner);
            let predicate = "is put in a structure: in TSDL only a member called `id` is an ID";
            self.warn(Topic::WrappedId, id, predicate);
            return id;
        }
        if let Kind::Array(array) = &class.kind
            && needs_wrapper(class, array)
            && !slot.parent.is_some_and(|id| matches!(self.nodes[id].shape, Shape::Wrapper(_)))
        {
            let inner = Slot { spelling: Some("elements".into()), ..Slot::default() };
            let id = self.add_wrapped(class, slot, class.alignment, inner);
            let predicate = "is put in a structure: a TSDL array has no alignment of its own";
            self.warn(Topic::Wrapped, id, predicate);
            return id;
        }
        let id = self.open(class, &slot);
        self.note_attributes(id, class.site, &class.attributes);
        self.check_roles(id, slot.role);
        match &class.kind {
            Kind::Structure(structure) => match self.standalone(id) {
                Some(it) if self.standalones.contains_key(&it) => {
                    self.nodes[id].shape = Shape::Repeat(it)
                }
                standalone => {
                    self.standalones.extend(standalone.map(|it| (it, None)));
                    self.nodes[id].standalone = standalone;
                    self.fill_struct(id, structure);
                }
            },
            Kind::Array(array) => self.fill_array(id, array),
            Kind::Variant(variant) => self.fill_variant(id, variant),
            Kind::Optional(optional) => self.fill_optional(id, optional),
            _ => self.fill_scalar(id, slot.alignment),
        }
        self.nodes[id].is_open = false;
        id
    }

    fn standalone(&self, id: NodeId) -> Option<Standalone> {
        let Node { class, scope, parent, .. } = self.nodes[id];
        let is_alone = self.prefix.is_none() && !class.has_location() && !class.has_any_role();
        is_alone.then(|| Standalone {
            class,
            scope,
            is_root: parent.is_none(),
            is_in_array: self.is_in_array(id),
        })
    }

    pub(super) fn is_in_array(&self, id: NodeId) -> bool {
        self.ancestry(id).any(|id| matches!(self.nodes[id].shape, Shape::Array(_)))
    }

    pub(super) fn open(&mut self, class: &'a Class, slot: &Slot<'a>) -> NodeId {
        let id = self.nodes.len();
        if let Some(parent) = slot.parent {
            self.nodes[parent].children.push(id);
            self.nodes[parent].by_spelling.extend(slot.spelling.clone().map(|it| (it, id)));
        }
        self.nodes.push(Node {
            shape: Shape::Refused,
            class,
            scope: self.scope,
            parent: slot.parent,
            spelling: slot.spelling.clone(),
            name: slot.name,
            children: Vec::new(),
            members: Vec::new(),
            by_spelling: HashMap::default(),
            standalone: None,
            is_open: true,
        });
        id
    }

    /// Adds a child that has no class of its own, such as the bytes of a string.
    pub(super) fn add_part(&mut self, parent: NodeId, spelling: Option<Name>, shape: Shape<'a>) {
        let slot = Slot { parent: Some(parent), spelling, ..Slot::default() };
        let id = self.open(self.nodes[parent].class, &slot);
        self.nodes[id].shape = shape;
        self.nodes[id].is_open = false;
    }

    fn add_wrapped(
        &mut self,
        class: &'a Class,
        outer: Slot<'a>,
        alignment: Alignment,
        inner: Slot<'a>,
    ) -> NodeId {
        let id = self.open(class, &outer);
        self.nodes[id].shape = Shape::Wrapper(alignment);
        self.add(class, Slot { parent: Some(id), ..inner });
        self.nodes[id].is_open = false;
        id
    }

    fn fill_array(&mut self, id: NodeId, array: &'a Array) {
        let class = self.nodes[id].class;
        self.fill_count(id, &array.length);
        let alignment = if needs_wrapper(class, array) { Alignment::BIT } else { class.alignment };
        self.add(&array.element, Slot { parent: Some(id), alignment, ..Slot::default() });
    }

    pub(super) fn fill_count(&mut self, id: NodeId, length: &Length) {
        let count = match length {
            Length::Static(count) => Some(Count::Static(*count)),
            Length::Dynamic(location) => {
                self.targets(id, location).first().copied().map(Count::Field)
            }
        };
        self.nodes[id].shape = count.map_or(Shape::Refused, Shape::Array);
    }

    pub(super) fn note_attributes(&mut self, id: NodeId, site: Site, attributes: &Attributes) {
        if attributes.is_empty() || !self.noted.insert(site) {
            return;
        }
        let field = described(&self.nodes, id);
        match loss(attributes) {
            Some(Loss::Attributes) => self.notes.warn(Topic::Attributes, site, || {
                format!("the attributes of {field} are left out: TSDL has none")
            }),
            Some(Loss::Union) => self.notes.warn(Topic::Union, site, || {
                format!("{field} keeps one field of its union: TSDL has no unions")
            }),
            None => {}
        }
    }

    /// Warns with a sentence about a field.
    pub(super) fn warn(&mut self, topic: Topic, id: NodeId, predicate: impl Display) {
        let field = described(&self.nodes, id);
        self.notes.warn(topic, self.nodes[id].class.site, || format!("{field} {predicate}"));
    }

    /// Refuses a field, with a sentence about it.
    pub(super) fn refuse(&mut self, id: NodeId, predicate: impl Display, help: &str) {
        let field = described(&self.nodes, id);
        self.notes.refuse(self.nodes[id].class.site, || format!("{field} {predicate}"), help);
    }

    /// The node and those around it, outwards.
    pub(super) fn ancestry(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        ancestry(&self.nodes, id)
    }
}

fn ancestry(nodes: &[Node], id: NodeId) -> impl Iterator<Item = NodeId> {
    std::iter::successors(Some(id), |&id| nodes[id].parent)
}

/// Names a field for a message, by its path in the source metadata.
fn described(nodes: &[Node], id: NodeId) -> impl Display {
    fmt::from_fn(move |f| {
        let mut names: Vec<_> = ancestry(nodes, id).filter_map(|id| nodes[id].name).collect();
        names.reverse();
        match names.as_slice() {
            [] => write!(f, "the {}", nodes[id].scope.name().replace('-', " ")),
            names => write!(f, "the field {}", quoted(&names.join("."))),
        }
    })
}

/// Whether the array's alignment needs a wrapper structure, as it cannot be put on each element.
fn needs_wrapper(class: &Class, array: &Array) -> bool {
    let keeps_pace = |size: u64| size.is_multiple_of(class.alignment.get());
    class.alignment > array.element.alignment
        && !array.element.bits().is_some_and(|bits| keeps_pace(bits.length))
}
