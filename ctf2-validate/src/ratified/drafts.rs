//! The spellings of the release-candidate drafts (CTF2-SPECRC), each read as its replacement.

use ctf2_diagnostics::{Finding, Rule, Span, rules};
use ctf2_model::{FieldLocation, Role, Scope, Uuid};

use super::reader::Reader;
use crate::example_templates;
use crate::json::edits::{self, Edit};
use crate::json::{Kind, Node, Object};

rules! {
    /// The metadata uses a spelling from a draft of CTF 2.
    ///
    /// The release candidates of 2022 and 2023 also say `"version": 2`, but readers of the ratified
    /// format refuse their spellings or silently drop them. The data streams need no change.
    DRAFT_SPELLING = error("draft-spelling", "CTF2-SPEC-2.0 §5").repairable().example(
        example_templates::BEFORE_STREAM,
        r#"␞{"type": "trace-class", "«user-attributes|attributes»": {"example.org": "bench"}}"#,
    );

    /// A clock class from a draft does not show whether it counts from the Unix epoch.
    ///
    /// Up to release candidate 6 it did unless it said otherwise; since then the default origin is
    /// unknown. This one has nothing that dates it, so it is read with an unknown origin.
    pub(super) DRAFT_CLOCK_ORIGIN = warning("draft-clock-origin", "CTF2-SPEC-2.0 §5.7.1")
        .alongside("draft-spelling")
        .example(
            example_templates::BEFORE_STREAM,
            r#"␞{"type": "clock-class", «"name": "tick"|"id": "tick", "origin": "unix-epoch"», "frequency": 1000}"#,
        );
}

const KEYS: &[(&str, &str)] = &[
    ("user-attributes", "attributes"),
    ("default-clock-class-name", "default-clock-class-id"),
    ("offset", "offset-from-origin"),
];

const TYPES: &[(&str, &str)] = &[
    ("fixed-length-unsigned-enumeration", "fixed-length-unsigned-integer"),
    ("fixed-length-signed-enumeration", "fixed-length-signed-integer"),
    ("variable-length-unsigned-enumeration", "variable-length-unsigned-integer"),
    ("variable-length-signed-enumeration", "variable-length-signed-integer"),
    ("variable-length-bit-array", "variable-length-unsigned-integer"),
];

const ROLES: &[(&str, Role)] = &[
    (TRACE_CLASS_UUID, Role::MetadataStreamUuid),
    ("packet-total-size", Role::PacketTotalLength),
    ("packet-content-size", Role::PacketContentLength),
    ("packet-beginning-default-clock-timestamp", Role::DefaultClockTimestamp),
];

const TRACE_CLASS_UUID: &str = "trace-class-uuid";
pub(super) const IS_UNIX_EPOCH: &str = "origin-is-unix-epoch";

/// The properties that a fragment of this `type` has only in drafts, and that are not mere renames.
pub(super) fn draft_properties(fragment_type: &str) -> &'static [&'static str] {
    match fragment_type {
        "trace-class" => &["uuid"],
        "clock-class" => &["uuid", IS_UNIX_EPOCH],
        _ => &[],
    }
}

pub(crate) fn is_draft_rule(rule: &Rule) -> bool {
    rule.code() == DRAFT_SPELLING.code()
}

fn draft_spelling(span: Span, old: &str, new: &str) -> Finding {
    Finding::new(&DRAFT_SPELLING, format!("{old} is from a draft; CTF 2 has {new}"))
        .at(span)
        .label("draft spelling")
        .help("`ctf2 upgrade` rewrites it, and the data streams stay as they are")
}

impl Reader<'_> {
    /// Notes one use of `old`, which the ratified format writes as `new`.
    pub(super) fn draft(
        &mut self,
        span: Span,
        old: &'static str,
        new: &str,
        edits: impl IntoIterator<Item = Edit>,
    ) {
        self.recurring.count(old, || draft_spelling(span, old, new));
        self.recurring.mend(old, edits);
    }

    fn renamed(&mut self, span: Span, old: &'static str, new: &str) {
        self.recurring
            .count(old, || draft_spelling(span, &format!("`{old}`"), &format!("`{new}`")));
        self.recurring.mend(old, [(span, format!("\"{new}\""))]);
    }

    /// Gives the preamble the `uuid` that a draft has only in its trace class.
    pub(super) fn supply_preamble_uuid(&mut self, text: &str, uuid: Uuid) {
        self.session.supply_preamble_uuid(uuid);
        let property = edits::spaced(text, &format!("\"uuid\": {:?}", uuid.0));
        let edit =
            self.preamble_without_uuid.take().and_then(|it| edits::append(text, it, &property));
        self.recurring.mend(TRACE_CLASS_UUID, edit);
    }

    pub(super) fn adopt_draft_key<'a>(
        &mut self,
        object: &mut Object<'a>,
        property: Node<'a>,
        key: &str,
    ) -> bool {
        let is_meant =
            |(old, new): &&(&str, &str)| *old == key && object.absent_keys().any(|it| it == *new);
        let Some(&(old, new)) = KEYS.iter().find(is_meant) else { return false };
        self.renamed(property.key_span().unwrap_or(property.span()), old, new);
        object.adopt(new, property);
        true
    }

    pub(super) fn draft_type(&mut self, value: Node, name: &str) -> Option<&'static str> {
        let &(old, new) = TYPES.iter().find(|(old, _)| *old == name)?;
        self.renamed(value.span(), old, new);
        Some(new)
    }

    pub(super) fn draft_role(&mut self, value: Node, name: &str) -> Option<Role> {
        let &(old, role) = ROLES.iter().find(|(old, _)| *old == name)?;
        self.renamed(value.span(), old, role.name());
        self.wants_trace_class_uuid |= role == Role::MetadataStreamUuid;
        Some(role)
    }

    /// A location written as `[scope, name, …]`.
    pub(super) fn draft_location(&mut self, node: Node) -> Option<FieldLocation> {
        let names: Vec<_> = node.children().map(Node::as_str).collect::<Option<_>>()?;
        let (scope, path) = names.split_first().filter(|(_, path)| !path.is_empty())?;
        let origin = Scope::from_name(scope).filter(|_| node.kind() == Kind::Array)?;
        let (text, comma) = (node.source(), edits::spaced(node.source(), ", "));
        let steps = Vec::from_iter(node.children().skip(1).map(Node::text)).join(&comma);
        let opening = edits::spaced(text, &format!(r#"{{"origin": "{scope}", "path": ["#));
        self.draft(
            node.highlight(),
            "a location that is an array",
            "an object with `origin` and `path`",
            [(node.span(), format!("{opening}{steps}]}}"))],
        );
        Some(FieldLocation::absolute(origin, path.iter().map(|name| &**name)))
    }

    /// The `uid` of a class, which drafts give as a `uuid` of 16 bytes.
    pub(super) fn uid(&mut self, object: &Object) -> Option<String> {
        let uid = self.optional(object, "uid", Self::string);
        let Some(node) = object.get("uuid") else { return uid };
        let uuid = self.uuid(node)?;
        let old = match object.what {
            "trace class" => "the `uuid` of a trace class",
            _ => "the `uuid` of a clock class",
        };
        let edit = match uid {
            Some(_) => node.remove(),
            None => node.replace_with("uid", &format!("\"{uuid}\"")),
        };
        self.draft(node.key_span()?, old, "the string `uid`", [edit]);
        uid.or(Some(uuid.to_string()))
    }
}
