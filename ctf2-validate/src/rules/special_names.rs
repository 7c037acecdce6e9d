//! Finds CTF 2 fields that have a special TSDL name, such as `packet_size`, but lack its role.

use ctf2_diagnostics::Applicability::Unsafe;
use ctf2_diagnostics::{Finding, rules};
use ctf2_model::{Role, Scope};

use super::words::tag_and_name;
use crate::example_templates;
use crate::json::fixes::in_ratified;
use crate::json::with_holder;
use crate::resolved::{Blob, Class, Kind, Length, Member};

rules! {
    /// A field has a name that is special in TSDL, such as `packet_size`, and no role.
    ///
    /// In CTF 2 only roles give meaning. Readers take this for a plain field, and go without the
    /// size, the time or the ID that it holds.
    MISSING_ROLE = warning("missing-role", "CTF2-SPEC-2.0 §5.6.1, §5.8.1").example(
        example_templates::FRAGMENTS,
        r#"␞{"type": "data-stream-class", "packet-context-field-class": {"type": "structure", "member-classes": [
  {"name": "packet_size", "field-class":
    {"type": "variable-length-unsigned-integer"«|, "roles": ["packet-total-length"]»}}]}}"#,
    );
}

/// The roles that a scope could have and that none of its fields has, each with its special name.
pub(super) struct VacantRoles<'a> {
    scope: Scope,
    root: &'a Class,
    roles: Vec<(Role, &'static str)>,
}

impl<'a> VacantRoles<'a> {
    pub(super) fn new(scope: Scope, root: &'a Class, has_uuid: bool, has_clock: bool) -> Self {
        let is_legal = |role: Role| match role {
            _ if !role.scopes().contains(&scope) => false,
            Role::MetadataStreamUuid => has_uuid,
            Role::DefaultClockTimestamp | Role::PacketEndDefaultClockTimestamp => has_clock,
            _ => true,
        };
        let vacant = Role::ALL.iter().copied().filter(|&it| is_legal(it) && !root.has_role(it));
        let named = vacant.map(|role| match (scope, role) {
            (Scope::PacketContext, Role::DefaultClockTimestamp) => (role, "timestamp_begin"),
            _ => (role, tag_and_name(role).1),
        });
        Self { scope, root, roles: named.collect() }
    }

    /// The vacant role that the name of `member` suggests, if it has no role and a suitable class.
    pub(super) fn role_for(&self, member: &Member, is_in_root: bool) -> Option<Role> {
        // In TSDL, only an event header has special names at any depth.
        if !member.class.roles().is_empty()
            || !(is_in_root || self.scope == Scope::EventRecordHeader)
        {
            return None;
        }
        let &(role, _) = self.roles.iter().find(|it| it.1 == &*member.name)?;
        let suits = match (&member.class.kind, role) {
            (kind, Role::MetadataStreamUuid) => {
                matches!(kind, Kind::Blob(Blob { length: Length::Static(16), .. }))
            }
            (Kind::Integer(integer), Role::PacketMagicNumber) => {
                let is_first = std::ptr::eq(member, self.root.members().first()?);
                is_first && !integer.is_signed && integer.bits.is_some_and(|it| it.length == 32)
            }
            (Kind::Integer(integer), _) => !integer.is_signed,
            _ => false,
        };
        suits.then_some(role)
    }
}

pub(super) fn missing_role(member: &Member, role: Role) -> Finding {
    let message =
        format!("`{}` lacks the role `{role}`, so readers take it for a plain field", member.name);
    advise_role(Finding::new(&MISSING_ROLE, message).at(member.site.property("name")), member, role)
}

/// Adds the advice to give `member` a role to a finding at its name.
pub(super) fn advise_role(finding: Finding, member: &Member, role: Role) -> Finding {
    // Other fields may share the alias, so the role must not go there.
    let class = match member.class.alias {
        Some(_) => "a field class of its own, in place of the alias",
        None => "its field class",
    };
    let roles = format!("[\"{role}\"]");
    let help = format!("names mean nothing in CTF 2: add `\"roles\": {roles}` to {class}");
    finding.help(help).fix_with(
        Unsafe,
        in_ratified(move |text, spans| {
            with_holder(text, *spans.first()?, |member| {
                let class = member.get("field-class")?;
                Some(vec![match class.get("roles") {
                    Some(empty) => (empty.span(), roles.clone()),
                    None => class.add("roles", &roles)?,
                }])
            })
        }),
    )
}
