//! Roles, which TSDL says with special names (§5, §6.1) and with `map` (§8).

use ctf2_model::{Role, Scope};
use ctf2_validate::resolved::{Class, Kind, Member, Structure};

use super::fields::{Fields, NodeId, Shape, Slot};
use super::notes::Topic;
use crate::conventions::{SPECIAL_NAMES, is_time_name, special_role};

pub(super) fn special_name(role: Role) -> &'static str {
    SPECIAL_NAMES.iter().find(|it| it.0 == role).map_or("", |it| it.2)
}

/// The structure of `class`, if it must be flattened: TSDL honours its roles only at the top level.
pub(super) fn dissolved(class: &Class) -> Option<&Structure> {
    let Kind::Structure(structure) = &class.kind else { return None };
    let needed = [Role::PacketTotalLength, Role::PacketContentLength, Role::DataStreamClassId];
    needed.into_iter().any(|role| class.has_role(role)).then_some(structure)
}

/// The members of a scope, with those of each [`dissolved`] structure after it.
pub(super) fn top_members(members: &[Member]) -> Vec<&Member> {
    let (mut pending, mut top): (Vec<_>, _) = (members.iter().rev().collect(), Vec::new());
    while let Some(member) = pending.pop() {
        pending.extend(dissolved(&member.class).into_iter().flat_map(|it| it.members.iter().rev()));
        top.push(member);
    }
    top
}

/// The members of one structure that get a special name.
pub(super) struct RoleMembers(Vec<(usize, Role)>);

impl RoleMembers {
    pub(super) fn new(scope: Scope, is_root: bool, structure: &Structure) -> Self {
        let mut holders = Vec::new();
        let counts_here = is_root || scope == Scope::EventRecordHeader;
        let members = if counts_here { top_members(&structure.members) } else { Vec::new() };
        for (role, ..) in SPECIAL_NAMES.into_iter().filter(|it| it.1 == scope) {
            // If several fields have a role, the last gets the special name, as its value counts.
            let last = members.iter().rposition(|it| it.class.roles().contains(&role));
            if let Some(last) = last.filter(|last| holders.iter().all(|(index, _)| index != last)) {
                holders.push((last, role));
            }
        }
        Self(holders)
    }

    pub(super) fn role_of(&self, member: usize) -> Option<Role> {
        self.0.iter().find(|(index, _)| *index == member).map(|(_, role)| *role)
    }
}

impl Fields<'_, '_> {
    /// Whether `name`, in `parent`, would give a field of `class` a role or get it refused.
    pub(super) fn is_special(&self, parent: NodeId, name: &str, class: &Class) -> bool {
        let is_top = self.nodes[parent].parent.is_none();
        if is_top && special_role(self.scope, name).is_some() {
            return true;
        }
        let is_number = class.bits().is_some() && !matches!(class.kind, Kind::Float(_));
        let is_mapped = class.roles().contains(&Role::DefaultClockTimestamp);
        match (self.scope, name) {
            (Scope::EventRecordHeader, "id") => {
                is_number && matches!(self.nodes[parent].shape, Shape::Struct(..))
            }
            _ => {
                is_time_name(self.scope, name)
                    && is_number
                    && !is_mapped
                    && !self.is_in_array(parent)
            }
        }
    }

    /// Whether the class is an event ID that is no member of a structure, as `id` must be.
    pub(super) fn is_unnamed_id(&self, class: &Class, slot: &Slot) -> bool {
        class.roles().contains(&Role::EventRecordClassId)
            && slot.parent.is_some_and(|id| !matches!(self.nodes[id].shape, Shape::Struct(..)))
    }

    /// Reports each role of the field that neither its name nor a `map` says.
    pub(super) fn check_roles(&mut self, id: NodeId, said: Option<Role>) {
        for &role in self.nodes[id].class.roles() {
            let is_said = said == Some(role)
                || matches!(role, Role::DefaultClockTimestamp | Role::EventRecordClassId);
            if role == Role::PacketContentLength && said == Some(Role::PacketTotalLength) {
                let why = "in TSDL a lone `packet_size` gives both lengths";
                self.warn(Topic::Role, id, format_args!("loses the role `{role}`: {why}"));
            } else if !is_said {
                self.lose_role(id, role, said);
            }
        }
    }

    fn lose_role(&mut self, id: NodeId, role: Role, said: Option<Role>) {
        let is_top = self.ancestry(id).count() == 2;
        let name = special_name(role);
        let reason = match (is_top, said) {
            (true, Some(_)) => "a field of TSDL has one role".to_owned(),
            (true, None) => format!("only one field can be `{name}`"),
            (false, _) => format!("TSDL honours `{name}` only at the top of its scope"),
        };
        let is_needed = match role {
            Role::PacketTotalLength | Role::PacketContentLength => true,
            Role::DataStreamClassId => self.has_several_streams,
            _ => false,
        };
        if is_needed && !self.is_overridden(role) {
            let help = "take it out of the variant, optional or array, or keep to CTF 2";
            self.refuse(id, format_args!("cannot keep the role `{role}`: {reason}"), help);
        } else {
            self.warn(Topic::Role, id, format_args!("loses the role `{role}`: {reason}"));
        }
    }

    /// Whether a top-level member that is yet to be added has `role`: only the last value counts.
    fn is_overridden(&self, role: Role) -> bool {
        let root = &self.nodes[self.roots[&self.scope]];
        let later = &top_members(root.class.members())[root.children.len()..];
        later.iter().any(|it| it.class.roles().contains(&role))
    }
}
