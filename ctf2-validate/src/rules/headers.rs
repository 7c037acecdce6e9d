//! Warns of fields that have no role in packet headers, packet contexts and event record headers.

use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, rules};
use ctf2_model::Scope;

use super::reporter::Reporter;
use super::special_names::{VacantRoles, advise_role, missing_role};
use super::state::Selectors;
use super::{Lost, Validator};
use crate::resolved::{Class, Kind, Member, Name};
use crate::{Dialect, example_templates};

rules! {
    /// A field in a header has no role, and selects nothing.
    ///
    /// The headers of packets and event records are only for what a reader needs to decode the
    /// rest. Readers accept other fields there, but do not show them.
    PLAIN_HEADER_FIELD = warning("plain-header-field", "CTF2-SPEC-2.0 §5.6.1, §5.8.1").example(
        example_templates::PACKET_HEADER,
        r#"{"name": "cpu", "field-class":
    {"type": "variable-length-unsigned-integer"«|, "roles": ["data-stream-id"]»}}"#,
    );
}

impl Validator {
    pub(super) fn check_header_fields(&mut self) {
        // The older dialects allow any field.
        if self.dialect() != Dialect::Ctf2
            || [Lost::Role, Lost::Selector].iter().any(|&it| self.reporter.has_lost(it))
        {
            return;
        }
        let has_uuid = self.trace.uuid.is_some();
        let packet =
            (Scope::PacketHeader, &self.trace.packet_header, &self.packet_header_selectors, false);
        let records = self.streams.iter().map(|it| {
            let (header, has_clock) =
                (&it.class.event_record_header, it.class.default_clock_class.is_some());
            (Scope::EventRecordHeader, header, &it.header_selectors, has_clock)
        });
        for (scope, root, selectors, has_clock) in std::iter::once(packet).chain(records) {
            if let Some(root) = root {
                let vacant = VacantRoles::new(scope, root, has_uuid, has_clock);
                Header { reporter: &mut self.reporter, scope, selectors, vacant, path: Vec::new() }
                    .check_members(root);
            }
        }
        for stream in self.streams.iter().map(|it| &it.class) {
            let Some(root) = &stream.packet_context else { continue };
            let has_clock = stream.default_clock_class.is_some();
            let vacant = VacantRoles::new(Scope::PacketContext, root, has_uuid, has_clock);
            for member in root.members() {
                if let Some(role) = vacant.role_for(member, true) {
                    self.reporter.report(missing_role(member, role));
                }
            }
        }
    }
}

struct Header<'a> {
    reporter: &'a mut Reporter,
    scope: Scope,
    selectors: &'a Selectors,
    vacant: VacantRoles<'a>,
    path: Vec<Name>,
}

impl Header<'_> {
    fn check_members(&mut self, structure: &Class) {
        for member in structure.members() {
            self.path.push(member.name.clone());
            self.check(&member.class, member);
            self.path.pop();
        }
    }

    fn check(&mut self, class: &Class, member: &Member) {
        let meant = self.vacant.role_for(member, self.path.len() == 1);
        match &class.kind {
            Kind::Structure(_) => self.check_members(class),
            Kind::Optional(_) | Kind::Variant(_) => {
                class.children().for_each(|child| self.check(child, member))
            }
            _ if !class.roles().is_empty() => {}
            _ if self.selectors.contains(&self.path) => {
                if let Some(role) = meant {
                    self.reporter.report(missing_role(member, role));
                }
            }
            _ => {
                let name = quoted(self.path.last().map_or("", |name| name));
                let message = format!(
                    "{name} is in the {}, but has no role and selects nothing",
                    self.reporter.words.scope(self.scope)
                );
                let context = if self.scope == Scope::PacketHeader { "packet" } else { "common" };
                let finding =
                    Finding::new(&PLAIN_HEADER_FIELD, message).at(member.site.property("name"));
                self.reporter.report(match meant {
                    Some(role) => advise_role(finding, member, role),
                    None => finding.help(format!(
                        "readers will not show it: give it a role, or move it to the {context} context, \
                         which can change the wire format"
                    )),
                });
            }
        }
    }
}
