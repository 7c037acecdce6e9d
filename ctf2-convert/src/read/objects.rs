//! The shape of objects, and the values that many of them have.

use ctf2_diagnostics::wording::{abbreviates, list, nearest, quoted};
use ctf2_diagnostics::{Finding, rules};
use ctf2_model::{Attributes, Uuid, Value};
use ctf2_validate::Rule;
use ctf2_validate::internal::json::{Kind, Node, Object, UNKNOWN_TYPE};

use super::Reader;
use super::document::ALIAS;
use super::shapes::SHAPES;
use crate::example_templates;
use crate::tree::Name;

rules! {
    /// An object of the proposal has a property that its kind does not list.
    ///
    /// Readers ignore it, so that they survive later revisions. A misspelt `alignment` thus moves
    /// fields without a word. Data of your own goes in `user-attrs`.
    IGNORED_PROPERTY = warning("ignored-property", "CTF2-PROP-1.0, design goal 6")
        .example(example_templates::FIELD_TYPE, r#"{"field-type": "int", "size": 8, "«align|alignment»": 8}"#);
}

/// The groups of keys that one kind of object can have.
pub(super) type Keys = &'static [&'static [&'static str]];

/// What the other dialects call things, and the proposal's word.
const SYNONYMS: &[(&str, &str)] = &[
    ("attributes", "user-attrs"),
    ("clock-class", "data-stream-clock-class"),
    ("data-stream-class-id", "parent-data-stream-class-id"),
    ("element-field-class", "element-field-type"),
    ("field-class", "field-type"),
    ("frequency", "freq"),
    ("length", "size"),
    ("mappings", "members"),
    ("member-classes", "fields"),
    ("options", "choices"),
    ("origin", "scope"),
    ("type", "field-type"),
    ("type", "fragment"),
];

/// The one of `known` that `written` is most likely a slip for.
pub(super) fn meant(
    written: &str,
    known: impl Iterator<Item = &'static str> + Clone,
) -> Option<&'static str> {
    let longer =
        known.clone().filter(|it| SYNONYMS.contains(&(written, it)) || abbreviates(written, it));
    let closest = longer.min_by_key(|it| it.len()).or_else(|| nearest(written, known.clone()));
    closest.or_else(|| known.clone().find(|it| abbreviates(it, written)))
}

impl Reader<'_> {
    /// Opens an object, and warns of its unknown keys.
    pub(super) fn object<'a>(
        &mut self,
        node: Node<'a>,
        what: &'a str,
        keys: Keys,
    ) -> Option<Object<'a>> {
        let mut object = Object::read(node, what, keys, self.findings())?;
        for property in object.take_unknown() {
            let key = property.key().unwrap_or_default();
            let help = match meant(&key, object.absent_keys().collect::<Vec<_>>().into_iter()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => SHAPES.advice(node, &key).unwrap_or_else(|| {
                    format!("the properties are {}", list(object.keys(), "and"))
                }),
            };
            let message =
                format!("{} is not a property of this {what}, so readers ignore it", quoted(&key));
            let finding =
                Finding::new(&IGNORED_PROPERTY, message).label("unknown property").help(help);
            self.report(finding.at(property.key_span().unwrap_or(property.span())));
        }
        Some(object)
    }

    /// The value of `key`, whose absence is reported.
    pub(super) fn required<'a>(&mut self, object: &Object<'a>, key: &str) -> Option<Node<'a>> {
        // A key that occurs twice has been reported, and was most likely meant to be this one.
        if object.node().repeats_key() {
            object.get(key)
        } else {
            object.required(key, self.findings())
        }
    }

    /// The property that says of which kind an object is, with its text.
    pub(super) fn kind_of(&mut self, node: Node, key: &'static str, what: &str) -> Option<Name> {
        match node.get(key) {
            Some(value) => self.name(value),
            None => self.refuse(node.missing_kind(what, key, &["type"])),
        }
    }

    pub(super) fn name(&mut self, node: Node) -> Option<Name> {
        Some(Name { text: node.read_string(self.findings())?.into_owned(), span: node.span() })
    }

    pub(super) fn flag(&mut self, object: &Object, key: &str) -> Option<bool> {
        object.get(key).map_or(Some(false), |node| node.read_boolean(self.findings()))
    }

    pub(super) fn uuid(&mut self, object: &Object) -> Option<Uuid> {
        let node = object.get("uuid")?;
        let help = "that is 32 hexadecimal digits, in groups of 8-4-4-4-12";
        Uuid::parse(&node.read_string(self.findings())?)
            .or_else(|| self.refuse(node.invalid("a UUID in canonical form").help(help)))
    }

    pub(super) fn user_attrs(&mut self, object: &Object) -> Attributes {
        // Fewer brackets than this cannot pass the limit on depth, wherever a conversion puts them.
        const FEW_BRACKETS: usize = 64;
        let Some(attrs) =
            object.get("user-attrs").and_then(|it| it.read_kind(Kind::Object, self.findings()))
        else {
            return Attributes::new();
        };
        self.has_deep_attributes |= attrs.text().matches(['[', '{']).nth(FEW_BRACKETS).is_some();
        let entry = |it: Node| -> Option<(String, Value)> {
            Some((it.key()?.into_owned(), it.to_value()?))
        };
        attrs.children().filter_map(entry).collect()
    }

    /// Reports, once, a name that no earlier fragment of that `kind` defines.
    pub(super) fn undefined(&mut self, rule: &'static Rule, kind: &'static str, name: &Name) {
        let key = (kind, name.text.clone());
        let definition = self.outline.definitions.get(&key).copied();
        if (definition.is_none() && self.outline.has_lost_fragment) || !self.missed.insert(key) {
            return;
        }
        let what = if kind == ALIAS { "field type alias" } else { "clock class" };
        let finding =
            Finding::new(rule, format!("no earlier {what} is named {}", quoted(&name.text)))
                .at(name.span);
        let finding = match definition {
            Some(span) if span > name.span => finding
                .related(span, "defined here")
                .help("it is defined later, at {line}: move it up"),
            Some(_) => finding.help("an alias cannot be used in its own definition"),
            None if kind == ALIAS
                && ctf2_model::proposal::FieldType::KINDS.contains(&&*name.text) =>
            {
                finding.help(format!(
                    r#"a string names an alias; write `{{"field-type": "{}", …}}`"#,
                    name.text
                ))
            }
            None if self.session.findings().is_full() => finding,
            None => {
                let names =
                    self.outline.definitions.keys().filter(|it| it.0 == kind).map(|it| &*it.1);
                finding
                    .help("nothing is predefined: define it in an earlier fragment")
                    .suggest(&name.text, names)
            }
        };
        self.report(finding);
    }
}

/// The finding that `kind` is none of `known`.
pub(super) fn unknown_kind(
    kind: &Name,
    what: &str,
    known: impl Iterator<Item = &'static str> + Clone,
) -> Finding {
    let help = match meant(&kind.text, known.clone()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!(
            "the kinds are {}",
            known.map(|it| format!("`{it}`")).collect::<Vec<_>>().join(", ")
        ),
    };
    Finding::new(&UNKNOWN_TYPE, format!("{} is not a kind of {what}", quoted(&kind.text)))
        .at(kind.span)
        .help(help)
}
