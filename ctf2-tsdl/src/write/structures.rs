//! The members of structures, and their spellings.

use ctf2_diagnostics::wording::quoted;
use ctf2_validate::resolved::{Member, Name, Structure};
use foldhash::HashSet;

use super::fields::{Fields, NodeId, Shape, Slot};
use super::names::{Suffixes, escaped, is_identifier, unescaped, word};
use super::notes::Topic;
use super::roles::{self, RoleMembers};

/// A structure whose members are being added.
struct Body {
    id: NodeId,
    holders: RoleMembers,
    siblings: Siblings,
}

impl<'a> Fields<'a, '_> {
    pub(super) fn fill_struct(&mut self, id: NodeId, structure: &'a Structure) {
        self.nodes[id].shape = Shape::Struct(structure, structure.minimum_alignment);
        let holders = RoleMembers::new(self.scope, self.nodes[id].parent.is_none(), structure);
        self.add_members(&mut Body { id, holders, siblings: Siblings::default() }, id, structure);
    }

    /// Adds the members of `owner`, which is the body itself or a structure dissolved into it.
    fn add_members(&mut self, body: &mut Body, owner: NodeId, structure: &'a Structure) {
        let prefix = self.prefix;
        for member in &structure.members {
            self.prefix = prefix.and_then(|it| self.paths.step(it, &member.name));
            let id = self.nodes.len();
            self.nodes[owner].members.push(id);
            let is_top = self.nodes[body.id].parent.is_none();
            match roles::dissolved(&member.class).filter(|_| is_top) {
                Some(inner) => self.flatten(body, structure, member, inner),
                None => {
                    let slot = self.member_slot(body, structure, member);
                    self.add(&member.class, slot);
                }
            }
            self.note_attributes(id, member.site, &member.attributes);
        }
        self.prefix = prefix;
    }

    /// Flattens `inner` into its parent. An empty structure stays if its alignment is needed.
    fn flatten(
        &mut self,
        body: &mut Body,
        outer: &Structure,
        member: &'a Member,
        inner: &'a Structure,
    ) {
        let class = &*member.class;
        let slot = if inner.members.first().is_some_and(|it| it.class.alignment < class.alignment) {
            self.member_slot(body, outer, member)
        } else {
            Slot { parent: Some(body.id), name: Some(&*member.name), ..Slot::default() }
        };
        let id = self.open(class, &slot);
        self.nodes[id].shape = Shape::Struct(inner, class.alignment);
        self.nodes[id].is_open = false;
        self.note_attributes(id, class.site, &class.attributes);
        let predicate = "gives way to its members: TSDL honours special names only at the top";
        self.warn(Topic::Dissolved, id, predicate);
        self.add_members(body, id, inner);
    }

    fn member_slot(&mut self, body: &mut Body, owner: &Structure, member: &'a Member) -> Slot<'a> {
        let role = body.holders.role_of(self.nodes[body.id].children.len());
        let spelling = match role {
            Some(role) => roles::special_name(role).into(),
            None => self.member_spelling(body.id, owner, member, &mut body.siblings),
        };
        body.siblings.insert(&spelling);
        let (spelling, name) = (Some(spelling), Some(&*member.name));
        Slot { parent: Some(body.id), spelling, name, role, ..Slot::default() }
    }

    fn member_spelling(
        &mut self,
        parent: NodeId,
        structure: &Structure,
        member: &Member,
        siblings: &mut Siblings,
    ) -> Name {
        let is_special = |name: &str| self.is_special(parent, name, &member.class);
        let word = word(&member.name);
        let spelling = escaped(&word);
        if word == *member.name && siblings.admit(&spelling) && !is_special(&word) {
            return if spelling == word { member.name.clone() } else { spelling.into() };
        }
        let (topic, reason) = if is_special(&word) {
            (Topic::SpecialName, "in TSDL its name would give it a role")
        } else if word == *member.name && is_identifier(&spelling) {
            (Topic::NoIdentifier, "in TSDL it would clash with an earlier field")
        } else {
            (Topic::NoIdentifier, "TSDL cannot spell its name")
        };
        let stem = if word.is_empty() { "field" } else { &word };
        let name = siblings.suffixes.first_free(stem, |name| {
            admits(&siblings.shown, &escaped(name))
                && !is_special(name)
                && structure.position(name).is_none()
        });
        self.notes.warn(topic, member.site, || {
            format!("the field {} becomes {}: {reason}", quoted(&member.name), quoted(&name))
        });
        escaped(&name).into()
    }
}

/// The earlier members of a structure, or options of a variant.
#[derive(Default)]
pub(super) struct Siblings {
    pub(super) shown: HashSet<Box<str>>,
    suffixes: Suffixes,
}

impl Siblings {
    pub(super) fn admit(&self, spelling: &str) -> bool {
        admits(&self.shown, spelling)
    }

    pub(super) fn insert(&mut self, spelling: &str) {
        self.shown.insert(unescaped(spelling).into());
    }
}

/// Whether `spelling` is free. Babeltrace checks it for clashes with and without its underscore.
pub(super) fn admits(shown: &HashSet<Box<str>>, spelling: &str) -> bool {
    is_identifier(spelling) && !shown.contains(spelling) && !shown.contains(unescaped(spelling))
}
