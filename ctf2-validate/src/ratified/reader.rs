//! Reads objects property by property, and leaves a placeholder for each that is wrong.

use std::borrow::Cow;

use ctf2_diagnostics::Applicability::{Safe, Unsafe};
use ctf2_diagnostics::wording::{abbreviates, list, nearest, quoted};
use ctf2_diagnostics::{Finding, Findings, Pointer, Span, rules};
use ctf2_model::{ClockOffset, Scope};

use super::keys::{Keys, SHAPES};
use super::recurring_faults::RecurringFaults;
use crate::example_templates;
use crate::json::{ClassCache, Kind, Node, Object, UNKNOWN_TYPE, fixes};
use crate::rules::Lost;
use crate::session::Session;

rules! {
    /// An object has a property that the specification does not give it.
    ///
    /// Most readers refuse the file, and the others ignore the property, so that a misspelt
    /// `alignment` silently moves fields. Data of your own goes in `attributes`.
    UNKNOWN_PROPERTY = error("unknown-property", "CTF2-SPEC-2.0 §5").example(
        example_templates::FIELD_CLASS,
        r#"{"type": "static-length-string", "«lenght|length»": 16}"#,
    );
}

/// What CTF 1.8 and the proposal call things, and the ratified key.
const SYNONYMS: &[(&str, &str)] = &[
    ("size", "length"),
    ("fields", "member-classes"),
    ("members", "member-classes"),
    ("members", "mappings"),
    ("choices", "options"),
    ("field-type", "field-class"),
    ("element-field-type", "element-field-class"),
    ("tag", "selector-field-location"),
    ("user-attrs", "attributes"),
    ("alignment", "minimum-alignment"),
];

/// What to say about required properties that people expect to have a default.
const HINTS: &[(&str, &str)] = &[
    (
        "byte-order",
        r#"no byte order is implied: add `"byte-order": "little-endian"`, or `"big-endian"`"#,
    ),
    ("frequency", r#"add the cycles in a second: `"frequency": 1000000000` for nanoseconds"#),
    ("version", r#"add `"version": 2`"#),
    ("selector-field-ranges", "names do not select: add the values that do, such as `[[0, 0]]`"),
];

pub(super) struct Reader<'s> {
    pub(super) session: &'s mut Session,
    pub(super) recurring: RecurringFaults,
    pub(super) cache: ClassCache,
    /// How many field classes are open.
    pub(super) depth: usize,
    /// Whether the fragment has the draft role that asks for the trace class's UUID.
    pub(super) wants_trace_class_uuid: bool,
    /// The preamble, if it has no `uuid`.
    pub(super) preamble_without_uuid: Option<Span>,
    /// The payload of the fragment, if it is to be cached once the rules have passed it.
    pub(super) new_payload: Option<Span>,
    /// Whether the fragment has placeholders that the shared rules were not told of.
    has_hidden_placeholders: bool,
}

impl<'s> Reader<'s> {
    pub(super) fn new(session: &'s mut Session, cache: ClassCache) -> Self {
        let (recurring, depth, wants_trace_class_uuid, has_hidden_placeholders) =
            Default::default();
        Self {
            session,
            recurring,
            cache,
            depth,
            wants_trace_class_uuid,
            preamble_without_uuid: None,
            new_payload: None,
            has_hidden_placeholders,
        }
    }

    pub(super) fn findings(&mut self) -> &mut Findings {
        self.session.findings()
    }

    pub(super) fn report(&mut self, finding: Finding) {
        self.session.report(finding);
    }

    /// Whether nothing is reported so far. Only then is a class cached, since the faults of a
    /// cached class would not be reported at its later places.
    pub(super) fn is_faultless(&mut self) -> bool {
        self.recurring.is_empty() && self.findings().count() == 0
    }

    /// Reads one record as a fragment, and hands it on.
    pub(super) fn record(&mut self, root: Option<Node>) {
        let Some(root) = root else { return self.session.lose(Lost::Fragment) };
        self.session.origins.records.push(root.span());
        // A fragment with broken syntax still defines names, so it is read, but in silence: its
        // other faults probably follow from the syntax error.
        self.findings().mute(root.is_damaged());
        (self.has_hidden_placeholders, self.wants_trace_class_uuid) = (false, false);
        let fragment = self.fragment(root);
        let is_muted = root.is_damaged() || self.has_hidden_placeholders;
        self.findings().mute(is_muted);
        if fragment.is_none() || root.is_damaged() {
            self.session.lose(Lost::Fragment);
        }
        match fragment {
            Some(fragment) => self.session.push(fragment),
            None => self.session.validator.skip_fragment(),
        }
        self.findings().mute(false);
        if let Some(span) = self.new_payload.take().filter(|_| self.is_faultless()) {
            self.cache.remember_payload(&root.source()[span.range()]);
        }
    }

    pub(super) fn finish(self) {
        self.recurring.report(self.session.findings());
        let mut findings = self.session.findings().kept().iter();
        self.session.is_draft = findings.any(|it| super::drafts::is_draft_rule(it.rule()));
    }

    /// The `type` of a fragment or a field class.
    pub(super) fn type_of<'a>(
        &mut self,
        node: Node<'a>,
        what: &str,
    ) -> Option<(Node<'a>, Cow<'a, str>)> {
        let Some(value) = node.get("type") else {
            if !SHAPES.is_held_nearby(node, "type") {
                self.report(node.missing_kind(what, "type", &["field-type", "fragment", "kind"]));
            }
            return None;
        };
        Some((value, value.read_string(self.findings())?))
    }

    /// Reports a `type` that is not among `types`, and gives the one that was surely meant.
    pub(super) fn unknown_type(
        &mut self,
        value: Node,
        what: &str,
        types: &[(&'static str, &[&str])],
    ) -> Option<&'static str> {
        let written = value.as_str()?;
        let names = || types.iter().map(|&(name, _)| name);

        let message = format!("{} is not a type of {what}", quoted(&written));
        let finding = Finding::new(&UNKNOWN_TYPE, message).at(value.span());
        self.report(match what == "field class" && self.session.validator.has_alias(&written) {
            true => finding
                .help("it is an alias: write its name alone, in place of this object")
                .fix_with(Safe, fixes::unwrap_alias),
            false => finding
                .help(format!("the types are {}", list(names(), "and")))
                .suggest_keyword(&written, names()),
        });
        nearest(&written, names())
    }

    /// Opens an object. A key that is unknown is reported, and taken for the one that was meant.
    pub(super) fn object<'a>(
        &mut self,
        node: Node<'a>,
        what: &'a str,
        keys: Keys,
    ) -> Option<Object<'a>> {
        let mut object = Object::read(node, what, keys, self.findings())?;
        self.judge_unknown(&mut object, &[]);
        Some(object)
    }

    /// Reports the unknown keys of `object` but those in `drafts`, which the caller will read.
    pub(super) fn judge_unknown(&mut self, object: &mut Object, drafts: &[&'static str]) {
        for property in object.take_unknown() {
            let key = property.key().unwrap_or_default();
            if let Some(draft) = drafts.iter().find(|draft| **draft == key) {
                object.adopt(draft, property);
            } else if !self.adopt_draft_key(object, property, &key) {
                self.unknown_property(object, property, &key);
            }
        }
    }

    fn unknown_property<'a>(&mut self, object: &mut Object<'a>, property: Node<'a>, key: &str) {
        const OFFSET: &str = "offset-from-origin";
        let misspelt = nearest(key, object.absent_keys());
        let is_akin = |known: &&str| SYNONYMS.contains(&(key, known)) || abbreviates(key, known);
        // Where the key fits two scopes, as `field-class` does, the payload is the likelier one.
        let is_rare = |known: &&str| *known == Scope::EventRecordSpecificContext.property();
        let meant = misspelt.or_else(|| object.absent_keys().filter(is_akin).min_by_key(is_rare));
        let is_shown = !self.findings().is_full();
        let advice = (meant.is_none() && is_shown).then(|| self.misplaced(object, key)).flatten();
        let message = format!("{} is not a property of this {}", quoted(key), object.what);
        let finding = Finding::new(&UNKNOWN_PROPERTY, message).label("unknown property");
        let finding = finding.at(property.key_span().unwrap_or(property.span()));
        // `offset-from-origin` may be absent, so `SHAPES` cannot find it as a neighbour.
        let is_of_offset = |key: &str| ClockOffset::KEYS.contains(&key);
        self.report(match (meant, advice) {
            (Some(meant), _) => finding.did_you_mean(key, meant),
            (_, Some(advice)) => SHAPES.offer_move(finding.help(advice), object.node, property),
            _ if is_of_offset(key) && object.keys().any(|it| it == OFFSET) => {
                let edit =
                    object.get(OFFSET).is_none().then(|| object.node.nest(OFFSET, is_of_offset));
                finding
                    .help("move it one level down, into `offset-from-origin`")
                    .fix(Unsafe, edit.flatten())
            }
            _ if key == "roles" => {
                finding.help("only an unsigned integer or a static-length BLOB can have roles")
            }
            _ => finding.help(format!("the properties are {}", list(object.keys(), "and"))),
        });
        match meant {
            // The key is another dialect's, so its value may have that dialect's form: skip it.
            Some(meant) if misspelt.is_none() => object.adopt(meant, property.excused()),
            Some(meant) => object.adopt(meant, property),
            None if key == "roles" => self.session.lose(Lost::Role),
            None => {}
        }
    }

    /// Says where `key` belongs, and keeps the shared rules quiet about its absence there.
    fn misplaced(&mut self, object: &Object, key: &str) -> Option<String> {
        for (home, key, _) in SHAPES.homes(object.node, key) {
            self.placeholder(home, key);
            if key == "member-classes" {
                self.session.lose(Lost::Role);
            }
            // Without its origin, a path leads nowhere or to the wrong field.
            let location = object.keys().find(|it| it.ends_with("field-location"));
            if let Some(location) = location.filter(|_| key == "origin") {
                self.placeholder(object.node, location);
                self.session.lose(Lost::Selector);
            }
        }
        SHAPES.advice(object.node, key)
    }

    /// The value of a property that may be absent. If it is wrong, the caller's default stands in.
    pub(super) fn optional<'a, T>(
        &mut self,
        object: &Object<'a>,
        key: &'static str,
        read: impl FnOnce(&mut Self, Node<'a>) -> Option<T>,
    ) -> Option<T> {
        let value = read(self, object.get(key)?);
        if value.is_none() {
            self.placeholder(object.node, key);
        }
        value
    }

    /// The value of a required property. If there is none to use, the caller's default stands in.
    pub(super) fn required<'a, T>(
        &mut self,
        object: &Object<'a>,
        key: &'static str,
        read: impl FnOnce(&mut Self, Node<'a>) -> Option<T>,
    ) -> Option<T> {
        if object.get(key).is_none() {
            self.missing(object, key);
        }
        self.optional(object, key, read)
    }

    fn missing(&mut self, object: &Object, key: &'static str) {
        // A misplaced property is one mistake, and is reported where it stands.
        if !SHAPES.is_held_nearby(object.node, key) {
            let finding = match key {
                "version" => object.missing(key).fix(Safe, object.node.add(key, "2")),
                "byte-order" => object
                    .missing(key)
                    .fix(Unsafe, object.node.add(key, likely_byte_order(object.node))),
                _ => object.missing(key),
            };
            self.report(match HINTS.iter().find(|(known, _)| *known == key) {
                Some((_, hint)) => finding.help(*hint),
                None => finding,
            });
        }
        self.placeholder(object.node, key);
    }

    /// Keeps the shared rules quiet about a property that the model has no true value for.
    pub(super) fn placeholder(&mut self, object: Node, key: &'static str) {
        // Finding a pointer takes a scan. If no finding will be shown, mute the fragment instead.
        if self.findings().is_full() || self.findings().is_muted() {
            self.has_hidden_placeholders = true;
            return;
        }
        let fragment = Pointer::default().then(self.session.next_fragment());
        let pointer = object.pointer_to(object.span(), fragment).then(key);
        self.findings().placeholder(&pointer);
    }

    /// Reads every element of an array, and gives them if all are right.
    pub(super) fn array<'a, T>(
        &mut self,
        node: Node<'a>,
        mut read: impl FnMut(&mut Self, Node<'a>) -> Option<T>,
    ) -> Option<Vec<T>> {
        let elements = node.read_kind(Kind::Array, self.findings())?.children();
        let mut values = Some(Vec::with_capacity(elements.clone().count()));
        for element in elements {
            match (read(self, element), &mut values) {
                (Some(value), Some(values)) => values.push(value),
                _ => values = None,
            }
        }
        values
    }
}

/// The byte order of a field class shortly before `node`, or else the usual one.
fn likely_byte_order(node: Node) -> &'static str {
    const NEAR: usize = 4096;
    let before = &node.source()[..node.span().start as usize];
    match before[before.floor_char_boundary(before.len().saturating_sub(NEAR))..]
        .rsplit_once("-endian\"")
    {
        Some((earlier, _)) if earlier.ends_with("big") => "\"big-endian\"",
        _ => "\"little-endian\"",
    }
}
