//! Roles: which class can have which, and where.

use ctf2_diagnostics::Applicability::Unsafe;
use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, Site, rules};
use ctf2_model::{Bits, Role, Scope};

use super::surroundings::Surroundings;
use super::{Lost, Validator};
use crate::json::fixes::in_ratified;
use crate::json::{fragment_at, with_value};
use crate::resolved::Class;
use crate::{Dialect, example_templates};

rules! {
    /// A field class does not suit its role.
    ///
    /// The magic number is a fixed-length unsigned integer of 32 bits, and the UUID a static-length
    /// BLOB of 16 bytes. Every other role takes any unsigned integer.
    UNSUITABLE_ROLE = error("unsuitable-role", "CTF2-SPEC-2.0 §5.6.1").example(
        example_templates::PACKET_HEADER,
        r#"{"name": "magic", "field-class": {"type": "fixed-length-unsigned-integer",
    "length": «16|32», "byte-order": "little-endian", "roles": ["packet-magic-number"]}}"#,
    );

    /// A role is outside the scope to which it belongs.
    ///
    /// A reader needs each at one point of decoding. Contexts of event records and payloads take
    /// no roles.
    ROLE_OUT_OF_SCOPE = error("role-out-of-scope", "CTF2-SPEC-2.0 §5.6.1, §5.8.1").example(
        example_templates::PAYLOAD,
        r#"{"name": "id", "field-class":
    {"type": "variable-length-unsigned-integer"«, "roles": ["event-record-class-id"]|»}}"#,
    );

    /// The magic number is not the first member of the packet header.
    ///
    /// It is there so that the first four bytes of a packet can be recognised.
    MISPLACED_MAGIC = error("misplaced-magic", "CTF2-SPEC-2.0 §5.6.1").example(
        example_templates::PACKET_HEADER,
        r#"«{"name": "reserved", "field-class": {"type": "structure"}},
  |»{"name": "magic", "field-class": {"type": "fixed-length-unsigned-integer",
    "length": 32, "byte-order": "little-endian", "roles": ["packet-magic-number"]}}"#,
    );

    /// Packets carry the UUID of the metadata stream, but the preamble has none.
    ///
    /// A reader compares the two to see that data and metadata belong together.
    MISSING_UUID = error("missing-uuid", "CTF2-SPEC-2.0 §5.6.1").example(
        example_templates::FILE,
        r#"␞{"type": "preamble", "version": 2«|, "uuid": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]»}
␞{"type": "trace-class", "packet-header-field-class": {"type": "structure", "member-classes": [
  {"name": "uuid", "field-class": {"type": "static-length-blob", "length": 16, "roles": ["metadata-stream-uuid"]}}]}}
␞{"type": "data-stream-class"}
"#,
    );

    /// A field is a timestamp, but its data stream class has no default clock class.
    ///
    /// Without a frequency, cycles cannot become a time.
    MISSING_DEFAULT_CLOCK = error("missing-default-clock", "CTF2-SPEC-2.0 §5.8.1").example(
        example_templates::FRAGMENTS,
        r#"␞{"type": "clock-class", "id": "tick", "frequency": 1000}
␞{"type": "data-stream-class", «|"default-clock-class-id": "tick",»
  "event-record-header-field-class": {"type": "structure", "member-classes": [
  {"name": "time", "field-class": {"type": "variable-length-unsigned-integer", "roles": ["default-clock-timestamp"]}}]}}"#,
    );
}

/// Where a class with roles is used.
#[derive(Clone, Copy)]
struct Use {
    scope: Scope,
    is_first_member: bool,
    /// The innermost enclosing member that is written in this fragment, rather than in an alias.
    site: Site,
}

impl Validator {
    pub(super) fn integer_roles(
        &mut self,
        roles: &[Role],
        bits: Option<Bits>,
        site: Site,
    ) -> Box<[Role]> {
        self.suitable_roles(roles, site, |role| match role {
            Role::PacketMagicNumber => bits.is_some_and(|bits| bits.length == 32),
            role => role != Role::MetadataStreamUuid,
        })
    }

    pub(super) fn blob_roles(&mut self, roles: &[Role], length: u64, site: Site) -> Box<[Role]> {
        self.suitable_roles(roles, site, |role| role == Role::MetadataStreamUuid && length == 16)
    }

    fn suitable_roles(
        &mut self,
        roles: &[Role],
        site: Site,
        suits: impl Fn(Role) -> bool,
    ) -> Box<[Role]> {
        let mut kept = Vec::new();
        for &role in roles {
            if !suits(role) {
                self.unsuitable_role(role, site);
            } else if !kept.contains(&role) {
                kept.push(role);
            }
        }
        kept.into()
    }

    fn unsuitable_role(&mut self, role: Role, site: Site) {
        self.lose(Lost::Role);
        if self.reporter.is_placeholder(site, "length") {
            return;
        }
        let needed = match role {
            Role::PacketMagicNumber => "a fixed-length unsigned integer of 32 bits",
            Role::MetadataStreamUuid => "a static-length BLOB of 16 bytes",
            _ => "an unsigned integer",
        };
        let message = format!("a field with the {} must be {needed}", self.words().role(role));
        self.report(Finding::new(&UNSUITABLE_ROLE, message).at(site.property("roles")));
    }

    pub(super) fn check_role_uses(
        &mut self,
        root: &Class,
        scope: Scope,
        site: Site,
        around: &mut Surroundings,
    ) {
        if !root.facts.has_role {
            return;
        }
        for (index, member) in root.members().iter().enumerate() {
            let used = Use { scope, is_first_member: index == 0, site: site.max(member.site) };
            self.check_roles_in(&member.class, used, around);
        }
    }

    fn check_roles_in(&mut self, class: &Class, used: Use, around: &mut Surroundings) {
        for &role in class.roles() {
            if let Some(finding) = self.misused(role, used, around) {
                let finding = finding.at(class.site.property("roles"));
                self.report(self.reporter.with_use(finding, class.site, used.site));
            }
        }
        for (index, child) in class.children().enumerate().filter(|(_, it)| it.facts.has_role) {
            let site = class.members().get(index).map_or(used.site, |it| used.site.max(it.site));
            self.check_roles_in(child, Use { is_first_member: false, site, ..used }, around);
        }
    }

    fn misused(&mut self, role: Role, used: Use, around: &mut Surroundings) -> Option<Finding> {
        let words = self.words();
        let named = || words.role(role);
        Some(match role {
            // The proposal allows more scopes, and its reader has checked them.
            _ if !role.scopes().contains(&used.scope) && self.dialect() == Dialect::Proposal => {
                return None;
            }
            _ if !role.scopes().contains(&used.scope) => {
                self.lose(Lost::Role);
                let scopes: Vec<_> =
                    role.scopes().iter().map(|&scope| words.scope(scope)).collect();
                let message =
                    format!("the {} cannot be in the {}", named(), words.scope(used.scope));
                Finding::new(&ROLE_OUT_OF_SCOPE, message)
                    .help(format!("it belongs in the {}", scopes.join(" or the ")))
            }
            Role::PacketMagicNumber if !used.is_first_member => {
                let message = format!(
                    "only the first {} of the {} can have the {}",
                    words.member,
                    words.scope(used.scope),
                    named()
                );
                Finding::new(&MISPLACED_MAGIC, message)
            }
            Role::MetadataStreamUuid if self.trace.uuid.is_none() => {
                let preamble =
                    self.trace.preamble_site.filter(|_| !self.reporter.has_lost(Lost::Fragment))?;
                Finding::new(
                    &MISSING_UUID,
                    format!("the {} needs a `uuid` to compare with", named()),
                )
                .related(preamble, "no `uuid` here")
                .help("add the UUID that the packets carry")
            }
            Role::DefaultClockTimestamp | Role::PacketEndDefaultClockTimestamp
                if around.lacks_clock =>
            {
                around.lacks_clock = false;
                let first_clock = self.trace.clock_classes.first().cloned();
                let help = match &first_clock {
                    Some(clock) => {
                        format!("add `default-clock-class-id`, such as {}", quoted(&clock.id))
                    }
                    None => {
                        "define a clock class, and name it in `default-clock-class-id`".to_owned()
                    }
                };
                Finding::new(
                    &MISSING_DEFAULT_CLOCK,
                    format!("the {} needs a default clock class", named()),
                )
                .related(around.fragment, "this data stream class has none")
                .help(help)
                .fix_with(
                    Unsafe,
                    in_ratified(move |text, spans| {
                        let id = serde_json::to_string(&first_clock.as_ref()?.id).ok()?;
                        let stream = fragment_at(text, *spans.get(1)?)?;
                        with_value(text, stream, |it| {
                            Some(vec![it.add("default-clock-class-id", &id)?])
                        })
                    }),
                )
            }
            _ => return None,
        })
    }
}
