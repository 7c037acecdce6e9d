//! Field tags: where each may stand, what it may mark, and the role that it becomes.

use ctf2_diagnostics::wording::{list, quoted};
use ctf2_diagnostics::{Finding, Span, rules};
use ctf2_model::{Role, Scope, proposal};
use ctf2_validate::front_end::{Goal, Lost};

use super::Lowerer;
use super::paths::Need;
use crate::example_templates;
use crate::loss::{TAG_WITHOUT_ROLE, content_size_alone, not_in_ratified};
use crate::tree::{Kind, Length, Name, Path, Type};

rules! {
    /// A field tag is on a fragment or in a scope where the proposal does not allow it.
    ///
    /// A tag marks a field of its own fragment. `magic`, `uuid` and the two data stream IDs are in
    /// the packet header; the sizes, the sequence number and the update after a packet are in the
    /// packet context; the discarded count is in either; the event record class ID is in the event
    /// record header. An update of a clock "now" is in any scope.
    MISPLACED_TAG = error("misplaced-tag", "CTF2-PROP-1.0, tables 30, 32, 33 and 37").example(
        example_templates::STREAM_TAGS,
        r#"{"tag": "«data-stream-id|packet-sequence-number»", "path": {"scope": "data-stream-packet-context", "path": []}}"#,
    );
}

/// A field tag as it was read.
pub(crate) struct Tag {
    pub(crate) name: &'static str,
    pub(crate) role: Role,
    /// The value of the `tag` property.
    pub(crate) span: Span,
    pub(crate) path: Path,
    pub(crate) clock: Option<Name>,
}

/// The name of each tag, and its role.
pub(crate) const TAGS: [(&str, Role); 11] = [
    ("magic", Role::PacketMagicNumber),
    ("uuid", Role::MetadataStreamUuid),
    ("data-stream-class-id", Role::DataStreamClassId),
    ("data-stream-id", Role::DataStreamId),
    ("packet-total-size", Role::PacketTotalLength),
    ("packet-content-size", Role::PacketContentLength),
    ("packet-sequence-number", Role::PacketSequenceNumber),
    ("discarded-event-record-count", Role::DiscardedEventRecordCounterSnapshot),
    ("update-data-stream-clock-after-packet", Role::PacketEndDefaultClockTimestamp),
    ("update-data-stream-clock-now", Role::DefaultClockTimestamp),
    ("event-record-class-id", Role::EventRecordClassId),
];

/// A tag that becomes a role.
#[derive(Clone, Copy)]
pub(crate) struct Mark<'t> {
    pub(crate) tag: &'t Tag,
    pub(crate) scope: Scope,
}

impl Tag {
    fn scopes(&self) -> &'static [Scope] {
        match self.role {
            Role::DiscardedEventRecordCounterSnapshot => {
                &[Scope::PacketHeader, Scope::PacketContext]
            }
            Role::DefaultClockTimestamp => Scope::ALL,
            role => role.scopes(),
        }
    }

    fn need<'a>(&self, user: &'a str) -> Need<'a> {
        let (wanted, fits): (_, fn(&Type) -> bool) = match self.role {
            Role::PacketMagicNumber => ("an unsigned 32-bit `int`", |it| {
                it.kind_name == "int" && it.size == Some(32) && is_unsigned(it)
            }),
            Role::MetadataStreamUuid => ("an 8-bit aligned `array` of 16 `int` of 8 bits", is_uuid),
            _ => ("an unsigned `int`, `enum`, `varint` or `varenum`", is_unsigned),
        };
        Need { user, wanted, fits, is_vital: false }
    }
}

/// Whether several classes would be an error for want of this role.
pub(crate) fn selects_class(role: Role) -> bool {
    matches!(role, Role::DataStreamClassId | Role::EventRecordClassId)
}

fn is_unsigned(field_type: &Type) -> bool {
    field_type.as_integer().is_some_and(|it| !it.is_signed)
}

fn is_uuid(field_type: &Type) -> bool {
    match &field_type.kind {
        Kind::Array(Length::Static(16), _) if field_type.is_bytes() => true,
        // The length or the element has an error, which has been reported.
        Kind::Array(Length::Dynamic(None), _) => true,
        Kind::Array(_, element) => matches!(element.unaliased().kind, Kind::Broken),
        _ => false,
    }
}

impl<'t> Lowerer<'_, 't> {
    /// Checks the `tags` of a fragment that has the scopes `own`, and gives those that become roles.
    pub(crate) fn check_tags(&mut self, tags: &'t [Tag], own: &[Scope]) -> Vec<Mark<'t>> {
        self.context.missed_scopes.retain(|scope| !own.contains(scope));
        let mut marks = Vec::new();
        for tag in tags {
            match self.check_tag(tag, own) {
                Some(mark) => marks.push(mark),
                None if selects_class(tag.role) => self.session.lose(Lost::Role),
                None => {}
            }
        }
        marks
    }

    fn check_tag(&mut self, tag: &'t Tag, own: &[Scope]) -> Option<Mark<'t>> {
        let (scope, span) = tag.path.scope?;
        if let Some(finding) = misplacement(tag, scope, span, own) {
            return self.refuse(tag.span, finding);
        }
        let root = self.root(scope, span)?;
        let user = format!("a field tagged `{}`", tag.name);
        let binding = self.bind_tag(root, scope, &tag.path, tag.need(&user))?;
        // To decode the source, a tag keeps its meaning where no ratified role could stand.
        let is_decoded = self.session.goal() == Goal::Resolve
            && (scope, tag.role) != (Scope::PacketHeader, Role::DefaultClockTimestamp);
        if !tag.role.scopes().contains(&scope) && !is_decoded {
            let scope = proposal::Scope::from(scope);
            let message = format!(
                "the field tagged `{}` becomes a plain field: ratified CTF 2 has no such role in `{scope}`",
                tag.name
            );
            self.warn_of_loss(Finding::new(&TAG_WITHOUT_ROLE, message).at(tag.span));
            return None;
        }
        self.refuse_dropped(&tag.path, &binding)?;
        self.refuse_booleans(&tag.path, &binding)?;
        Some(Mark { tag, scope })
    }

    /// The default clock of a data stream class: the one that times its event records. The marks
    /// for any other clock are taken out.
    pub(crate) fn default_clock(&mut self, marks: &mut Vec<Mark<'t>>) -> Option<&'t Name> {
        let timing = marks.iter().filter(|it| it.tag.clock.is_some());
        let kept =
            timing.min_by_key(|it| it.scope != Scope::EventRecordHeader)?.tag.clock.as_ref()?;
        let is_other =
            |mark: &mut Mark<'_>| mark.tag.clock.as_ref().is_some_and(|it| it.text != kept.text);
        let others: Vec<_> = marks.extract_if(.., is_other).collect();
        if let Some(other) = others.first().and_then(|it| it.tag.clock.as_ref()) {
            let what = format!(
                "the clocks {} and {} in one data stream",
                quoted(&kept.text),
                quoted(&other.text)
            );
            let finding = not_in_ratified(self.session.goal(), what, "a data stream has one clock")
                .at(other.span);
            let finding = finding
                .related(kept.span, "the other clock")
                .help("remove the tags of one; its fields keep their values");
            self.cannot_convert(other.span, finding);
        }
        Some(kept)
    }

    /// Warns if the packets of a data stream class will read differently after a conversion.
    pub(crate) fn compare_framing(&mut self, marks: &[Mark<'_>]) {
        let with = |role| marks.iter().filter(move |it| it.tag.role == role);
        let content_size = with(Role::PacketContentLength).next().map(|it| it.tag.span);
        if let Some(span) = content_size.filter(|_| with(Role::PacketTotalLength).next().is_none())
        {
            self.warn_of_loss(content_size_alone(span));
        }
    }
}

fn misplacement(tag: &Tag, scope: Scope, scope_span: Span, own: &[Scope]) -> Option<Finding> {
    let name = |scope: &Scope| proposal::Scope::from(*scope).name();
    let allowed: Vec<_> = tag.scopes().iter().filter(|it| own.contains(it)).collect();
    if allowed.is_empty() {
        let message = format!("{} cannot have the tag `{}`", fragment_of(own[0]), tag.name);
        let home = *tag.scopes().last()?;
        let help =
            format!("it belongs on {}, and marks a field of `{}`", fragment_of(home), name(&home));
        return Some(Finding::new(&MISPLACED_TAG, message).at(tag.span).help(help));
    }
    (!allowed.contains(&&scope)).then(|| {
        let message = format!(
            "the tag `{}` of this fragment cannot mark a field of `{}`",
            tag.name,
            name(&scope)
        );
        let help = format!("it marks a field of {}", list(allowed.into_iter().map(name), "or"));
        Finding::new(&MISPLACED_TAG, message).at(scope_span).related(tag.span, "the tag").help(help)
    })
}

fn fragment_of(scope: Scope) -> &'static str {
    match scope {
        Scope::PacketHeader => "the trace class",
        Scope::EventRecordSpecificContext | Scope::EventRecordPayload => "an event record class",
        _ => "a data stream class",
    }
}

/// The marks whose paths have been followed as far as the current field.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks<'m> {
    /// Sorted by path.
    marks: &'m [Mark<'m>],
    depth: usize,
}

impl<'m> Marks<'m> {
    pub(super) fn sorted(marks: &'m mut [Mark<'m>]) -> Self {
        let names = |mark: &Mark<'m>| mark.tag.path.names.iter().map(|name| &name.text);
        marks.sort_by(|a, b| names(a).cmp(names(b)));
        Self { marks, depth: 0 }
    }

    pub(super) fn is_empty(self) -> bool {
        self.marks.is_empty()
    }

    fn next_name(self, mark: &Mark<'m>) -> Option<&'m str> {
        mark.tag.path.names.get(self.depth).map(|name| name.text.as_str())
    }

    /// The first tag whose path ends at the current field.
    pub(super) fn first_span(self) -> Option<Span> {
        self.marks.first().filter(|it| self.next_name(it).is_none()).map(|it| it.tag.span)
    }

    /// Those that go on into the field called `name`.
    pub(super) fn within(self, name: &str) -> Self {
        let start = self.marks.partition_point(|it| self.next_name(it) < Some(name));
        let end = self.marks.partition_point(|it| self.next_name(it) <= Some(name));
        Self { marks: &self.marks[start..end], depth: self.depth + 1 }
    }

    /// The roles of the current field, each once.
    pub(super) fn roles(self, field_type: &Type) -> Vec<Role> {
        let mut roles = Vec::new();
        for Mark { tag, .. } in self.marks.iter().take_while(|it| self.next_name(it).is_none()) {
            if !roles.contains(&tag.role) && (tag.need("").fits)(field_type) {
                roles.push(tag.role);
            }
        }
        roles
    }

    /// Whether the class of `field_type` becomes the BLOB of a UUID.
    pub(super) fn make_blob(self, field_type: &Type) -> bool {
        match &field_type.unaliased().kind {
            Kind::Union(it) => self
                .within(&it.fields.entries[it.kept].0.text)
                .make_blob(it.fields.type_at(it.kept)),
            _ => self.roles(field_type.unaliased()).contains(&Role::MetadataStreamUuid),
        }
    }
}
