//! What the two headers may hold.

use ctf2_model::Scope;

use super::reporter::Reporter;
use super::{Lost, Validator};
use crate::Dialect;
use crate::example::frames;
use crate::finding::Finding;
use crate::pointer::Site;
use crate::resolved::{Class, Kind, Name};
use crate::rule::rules;
use crate::wording::quoted;

rules! {
    /// A field in a header has no role, and selects nothing.
    ///
    /// The headers of packets and event records are only for what a reader needs to decode the
    /// rest. Readers accept other fields there, but do not show them.
    PLAIN_HEADER_FIELD = warning("plain-header-field", "CTF2-SPEC-2.0 §5.6.1, §5.8.1").example(
        frames::PACKET_HEADER,
        r#"{"name": "cpu", "field-class":
    {"type": "variable-length-unsigned-integer"«|, "roles": ["data-stream-id"]»}}"#,
    );
}

/// The paths of the fields of one header that are selectors.
pub(super) type Selectors = foldhash::HashSet<Vec<Name>>;

impl Validator {
    pub(super) fn check_header_fields(&mut self) {
        // The older dialects allow any field.
        if self.dialect() != Dialect::Ctf2
            || [Lost::Role, Lost::Selector].iter().any(|&it| self.reporter.has_lost(it))
        {
            return;
        }
        let packet =
            (Scope::PacketHeader, &self.trace.packet_header, &self.packet_header_selectors);
        let records = self.streams.iter().map(|it| {
            (Scope::EventRecordHeader, &it.class.event_record_header, &it.header_selectors)
        });
        for (scope, root, selectors) in std::iter::once(packet).chain(records) {
            if let Some(root) = root {
                Header { reporter: &mut self.reporter, scope, selectors, path: Vec::new() }
                    .check(root, root.site);
            }
        }
    }
}

struct Header<'a> {
    reporter: &'a mut Reporter,
    scope: Scope,
    selectors: &'a Selectors,
    path: Vec<Name>,
}

impl Header<'_> {
    fn check(&mut self, class: &Class, member: Site) {
        match &class.kind {
            Kind::Structure(structure) => {
                for member in &structure.members {
                    self.path.push(member.name.clone());
                    self.check(&member.class, member.site);
                    self.path.pop();
                }
            }
            Kind::Optional(_) | Kind::Variant(_) => {
                class.children().for_each(|child| self.check(child, member))
            }
            _ if !class.roles().is_empty() || self.selectors.contains(&self.path) => {}
            _ => {
                let name = quoted(self.path.last().map_or("", |name| name));
                let message = format!(
                    "{name} is in the {}, but has no role and selects nothing",
                    self.reporter.words.scope(self.scope)
                );
                let context = if self.scope == Scope::PacketHeader { "packet" } else { "common" };
                let help = format!(
                    "readers will not show it: give it a role, or move it to the {context} context"
                );
                self.reporter.report(
                    Finding::new(&PLAIN_HEADER_FIELD, message)
                        .at(member.property("name"))
                        .help(help),
                );
            }
        }
    }
}
