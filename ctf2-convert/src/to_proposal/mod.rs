//! From resolved classes to the model of the proposal.

mod field_types;
mod fragments;
mod labels;
mod paths;
mod targets;

use std::sync::Arc;

use ctf2_diagnostics::wording::counted;
use ctf2_diagnostics::{At, Findings, Pointer, Site};
use ctf2_model::proposal::{self, AbsolutePath, FieldType};
use ctf2_model::{ByteOrder, Fragment, Metadata, Role, Scope};
use ctf2_validate::Severity;
use ctf2_validate::conversion::{
    Reread, content_size_alone, lost_alias_attributes, refusal_of_long_names,
};
use ctf2_validate::resolved::{Class, DataStreamClass, TraceClass};
use foldhash::{HashMap, HashSet};

use self::field_types::TypeWriter;
use self::paths::Plan;
use self::targets::Root;
use crate::loss::not_in_proposal;

/// The proposal form of `metadata`, whose resolved classes are `trace`, or `None` after an error.
pub fn proposal_of(
    metadata: &Metadata,
    trace: &TraceClass,
    findings: &mut Findings,
) -> Option<proposal::Metadata> {
    if let Some(refusal) = refusal_of_long_names(trace, Reread::ClassesWithLocations) {
        findings.push(refusal);
        return None;
    }
    refuse_extensions(metadata, trace, findings);
    refuse_blind_selection(trace, findings);
    for site in trace.data_stream_classes.iter().filter_map(lone_content_length) {
        findings.push(content_size_alone(site));
    }

    let roots = roots(trace);
    let mut plan = Plan::default();
    let roles: Vec<_> = roots.iter().map(|&root| plan.add(root, findings)).collect();
    let byte_order = usual_byte_order(&roots);
    let aliases = metadata.fragments.iter().filter_map(|fragment| match fragment {
        Fragment::FieldClassAlias(alias) => Some((alias.name.as_str(), alias)),
        _ => None,
    });
    let mut document = Document {
        types: TypeWriter::new(plan, byte_order, findings),
        scopes: roots.into_iter().zip(roles).collect::<Vec<_>>().into_iter(),
        roles: Vec::new(),
        aliases: aliases.collect(),
        written: proposal::Metadata::new(),
        sites: Vec::new(),
    };
    document.add_all(trace, byte_order);
    let Document { written, sites, aliases: left_out, .. } = document;
    for (index, fragment) in metadata.fragments.iter().enumerate() {
        if let Fragment::FieldClassAlias(alias) = fragment
            && !alias.attributes.is_empty()
            && left_out.contains_key(alias.name.as_str())
        {
            findings.push(
                lost_alias_attributes(&alias.name).at(Pointer::default().then(index).then("name")),
            );
        }
    }
    if !findings.has_errors() {
        refuse_if_invalid(&written, &sites, findings);
    }
    (!findings.has_errors()).then_some(written)
}

type Roles = Vec<(Role, AbsolutePath)>;

/// The proposal as it grows.
struct Document<'a, 'm> {
    types: TypeWriter<'a>,
    /// The scopes that are still to write.
    scopes: std::vec::IntoIter<(Root<'a>, Roles)>,
    /// The roles in the scopes of the next fragment, which become its tags.
    roles: Roles,
    /// The aliases that have not been written.
    aliases: HashMap<&'m str, &'m ctf2_model::FieldClassAlias>,
    written: proposal::Metadata,
    /// Where each fragment comes from.
    sites: Vec<Option<Site>>,
}

impl Document<'_, '_> {
    fn add_all(&mut self, trace: &TraceClass, byte_order: ByteOrder) {
        let mut written = fragments::trace_class(trace, byte_order);
        written.packet_header_field_type = self.scope(&trace.packet_header);
        written.tags = fragments::tags(std::mem::take(&mut self.roles), "");
        self.add(written, trace.site.or(trace.preamble_site));
        for clock in &trace.clock_classes {
            self.add(fragments::clock_class(clock), Some(clock.site));
        }
        for stream in &trace.data_stream_classes {
            let context = self.scope(&stream.packet_context);
            let event_header = self.scope(&stream.event_record_header);
            let event_context = self.scope(&stream.event_record_common_context);
            let mut written = fragments::data_stream_class(stream, std::mem::take(&mut self.roles));
            written.packet_context_field_type = context;
            written.event_record_header_field_type = event_header;
            written.event_record_context_field_type = event_context;
            self.add(written, Some(stream.site));
            for event in &stream.event_record_classes {
                let mut written = fragments::event_record_class(event, stream);
                written.context_field_type = self.scope(&event.specific_context);
                written.payload_field_type = self.scope(&event.payload);
                self.add(written, Some(event.site));
            }
        }
    }

    fn scope(&mut self, class: &Option<Arc<Class>>) -> Option<FieldType> {
        let (root, roles) = class.as_ref().and_then(|_| self.scopes.next())?;
        self.roles.extend(roles);
        Some(self.types.scope(root))
    }

    /// Adds a fragment, after the aliases that it is the first to use.
    fn add(&mut self, fragment: impl Into<proposal::Fragment>, site: Option<Site>) {
        for (mut alias, site) in self.types.new_aliases.drain(..) {
            if let Some(original) = self.aliases.remove(alias.name.as_str()) {
                alias.user_attrs = original.attributes.clone();
            }
            self.written.fragments.push(alias.into());
            self.sites.push(Some(site));
        }
        self.written.fragments.push(fragment.into());
        self.sites.push(site);
    }
}

/// Every scope that has a class, in the order of [`Document::add_all`].
fn roots<'a>(trace: &'a TraceClass) -> Vec<Root<'a>> {
    let mut classes = vec![(Scope::PacketHeader, &trace.packet_header)];
    for stream in &trace.data_stream_classes {
        classes.push((Scope::PacketContext, &stream.packet_context));
        classes.push((Scope::EventRecordHeader, &stream.event_record_header));
        classes.push((Scope::EventRecordCommonContext, &stream.event_record_common_context));
        for event in &stream.event_record_classes {
            classes.push((Scope::EventRecordSpecificContext, &event.specific_context));
            classes.push((Scope::EventRecordPayload, &event.payload));
        }
    }
    let root = |(number, (scope, class)): (_, (_, &'a Option<Arc<Class>>))| {
        Some(Root { scope, number, class: class.as_deref()? })
    };
    classes.into_iter().enumerate().filter_map(root).collect()
}

/// The byte order that saves the most `byte-order` properties.
fn usual_byte_order(roots: &[Root<'_>]) -> ByteOrder {
    let (mut pending, mut aliases): (Vec<_>, HashSet<_>) =
        (roots.iter().map(|it| it.class).collect(), HashSet::default());
    let mut lead_of_big = 0_i64;
    while let Some(class) = pending.pop() {
        if class.alias.as_ref().is_none_or(|alias| aliases.insert(alias)) {
            let order = class.bits().map(|bits| bits.byte_order);
            lead_of_big += order.map_or(0, |it| if it == ByteOrder::BigEndian { 1 } else { -1 });
            pending.extend(class.children().map(|child| &**child));
        }
    }
    if lead_of_big > 0 { ByteOrder::BigEndian } else { ByteOrder::LittleEndian }
}

fn refuse_extensions(metadata: &Metadata, trace: &TraceClass, findings: &mut Findings) {
    let Some(Fragment::Preamble(preamble)) = metadata.fragments.first() else { return };
    if preamble.extensions.iter().any(|(_, names)| !names.is_empty()) {
        let finding = not_in_proposal("an extension", "it has no way to change the format");
        findings
            .push(finding.at(trace.preamble_site.map_or(At::File, |it| it.property("extensions"))));
    }
}

fn refuse_blind_selection(trace: &TraceClass, findings: &mut Findings) {
    let mut require = |role, header: &Option<Arc<Class>>, classes: Vec<Site>, noun| {
        if classes.len() > 1 && !header.as_ref().is_some_and(|it| it.has_role(role)) {
            let what = format!("{} with no `{role}` role", counted(classes.len(), noun));
            let finding = not_in_proposal(what, "it needs a field that selects among them");
            findings.push(finding.at(classes[1]));
        }
    };
    let streams = trace.data_stream_classes.iter().map(|it| it.site).collect();
    require(Role::DataStreamClassId, &trace.packet_header, streams, "data stream class");
    for stream in &trace.data_stream_classes {
        let events = stream.event_record_classes.iter().map(|it| it.site).collect();
        require(
            Role::EventRecordClassId,
            &stream.event_record_header,
            events,
            "event record class",
        );
    }
}

/// The field that gives the content length of packets, if none gives their total length.
fn lone_content_length(stream: &DataStreamClass) -> Option<Site> {
    fn find(class: Option<&Arc<Class>>, role: Role) -> Option<&Class> {
        let class = class.filter(|it| it.has_role(role))?;
        class.children().find_map(|child| find(Some(child), role)).or(Some(class))
    }
    let in_context = |role| find(stream.packet_context.as_ref(), role);
    let content_length = in_context(Role::PacketContentLength)?;
    in_context(Role::PacketTotalLength).is_none().then_some(content_length.site)
}

/// Validates the result. Attributes can nest too deeply in their new place, and the notes of an
/// earlier conversion can have been edited into nonsense.
fn refuse_if_invalid(
    written: &proposal::Metadata,
    sites: &[Option<Site>],
    findings: &mut Findings,
) {
    let Err(report) = ctf2_validate::validate_proposal(written) else { return };
    // A pointer starts with the index in the metadata array, where 0 is the version string.
    let site = |pointer: &str| {
        *sites.get(pointer.split('/').nth(1)?.parse::<usize>().ok()?.checked_sub(1)?)?
    };
    for error in report.diagnostics().iter().filter(|it| it.severity() == Severity::Error) {
        let at = error.place().pointer().and_then(site).map_or(At::File, At::from);
        findings.push(not_in_proposal("this as it stands", error.message()).at(at));
    }
}
