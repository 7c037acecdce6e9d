//! The fields that locations lead to. Each gets a numbered slot, which holds its last value.

use std::ops::Range;
use std::sync::Arc;

use ctf2_model::Scope;
use ctf2_validate::resolved::{Class, Location, Name};
use foldhash::HashMap;

/// The targets in some of the scopes.
#[derive(Debug, Default)]
pub(crate) struct Targets {
    scopes: [Node; Scope::ALL.len()],
    /// One past the last slot.
    pub(crate) end: usize,
}

/// A path of member names that is a target, or leads to one.
#[derive(Debug, Default)]
pub(crate) struct Node {
    members: HashMap<Name, Node>,
    is_target: bool,
    may_be_absent: bool,
    /// Its own slot, if it has one, and those of all that lies below it.
    slots: Range<usize>,
}

/// The targets that one plan can see.
#[derive(Clone, Copy)]
pub(crate) struct Visible<'a> {
    /// Those in the scopes that event record classes share.
    pub(crate) shared: &'a Targets,
    /// Those in the two scopes of one event record class.
    pub(crate) own: &'a Targets,
}

/// Whether the event record classes of a data stream class share `scope`.
pub(crate) fn is_shared(scope: Scope) -> bool {
    scope < Scope::EventRecordSpecificContext
}

impl Targets {
    /// The targets of the locations in `roots` whose scope is `wanted`, in slots from `first` on.
    pub(crate) fn new<'a>(
        roots: impl Iterator<Item = &'a Arc<Class>>,
        wanted: fn(Scope) -> bool,
        first: usize,
    ) -> Self {
        let mut targets = Self::default();
        roots.for_each(|root| targets.gather(root, wanted));
        targets.end = targets.scopes.iter_mut().fold(first, |next, node| node.number(next));
        targets
    }

    fn gather(&mut self, class: &Class, wanted: fn(Scope) -> bool) {
        if let Some(location) = class.location().filter(|it| wanted(it.scope)) {
            let mut node = &mut self.scopes[location.scope as usize];
            for name in &location.path {
                node = node.members.entry(name.clone()).or_default();
                node.may_be_absent |= location.may_be_absent;
            }
            node.is_target = true;
        }
        let union_fields = class.other_union_fields().iter().map(|member| &member.class);
        for child in class.children().chain(union_fields).filter(|child| child.has_location()) {
            self.gather(child, wanted);
        }
    }
}

impl Node {
    fn number(&mut self, first: usize) -> usize {
        let own_end = first + usize::from(self.is_target);
        self.slots = first..self.members.values_mut().fold(own_end, |next, it| it.number(next));
        self.slots.end
    }

    #[inline]
    pub(crate) fn member(&self, name: &str) -> Option<&Self> {
        if self.members.is_empty() { None } else { self.members.get(name) }
    }

    pub(crate) fn slot(&self) -> Option<usize> {
        self.is_target.then_some(self.slots.start)
    }

    /// The slots to empty before a variant or an optional here, so that no stale value is used.
    pub(crate) fn uncertain_slots(&self) -> Option<Range<usize>> {
        self.may_be_absent.then(|| self.slots.clone())
    }
}

impl<'a> Visible<'a> {
    pub(crate) fn root(self, scope: Scope) -> &'a Node {
        &if is_shared(scope) { self.shared } else { self.own }.scopes[scope as usize]
    }

    /// The slot that holds the value of `location`.
    pub(crate) fn slot(self, location: &Location) -> usize {
        let root = self.root(location.scope);
        let target = location.path.iter().try_fold(root, |node, name| node.member(name));
        target.and_then(Node::slot).expect("every location was gathered")
    }
}
