//! How each type of property is read.

use std::borrow::Cow;

use ctf2_diagnostics::Applicability::Unsafe;
use ctf2_model::limits::MAX_FIELD_CLASS_DEPTH;
use ctf2_model::proposal::*;
use ctf2_model::{DisplayBase, Role};

use super::objects::{
    FIELD_TYPES, FRAGMENTS, FromObject, ObjectKind, TAGS, fragment_noun, made_up_path, reported,
};
use super::{Read, Reader, unknown_kind};
use crate::json::{Kind, Node};
use crate::rules::{tag_and_name, too_deep};

impl Reader<'_> {
    /// Reports that `node` is not `expected`, and offers to put it in an array.
    fn wants_array<T>(&mut self, node: Node, expected: &str, help: &str) -> Option<T> {
        self.refuse(
            node.wrong_type_finding(expected)?.help(help).fix(Unsafe, [node.wrap_in_array()]),
        )
    }

    /// The property `key`, which tells of which kind a `what` is, and its text.
    fn kind<'a>(
        &mut self,
        node: Node<'a>,
        key: &str,
        what: &str,
    ) -> Option<(Node<'a>, Cow<'a, str>)> {
        match node.get(key) {
            Some(kind) => Some((kind, kind.read_string(self.findings)?)),
            None => self.refuse(node.missing_kind(what, key, &["type"])),
        }
    }
}

/// The properties of a stand-in for an element, which say that those with `keys` were reported.
fn all_reported(keys: &[&str]) -> UnknownProperties {
    keys.iter().copied().filter_map(reported).collect()
}

impl Read for Fragment {
    fn read(node: Node, reader: &mut Reader) -> Option<Self> {
        if node.kind() != Kind::Object {
            let help = r#"the array holds `"CTF 2"`, then one object for each fragment"#;
            return node.wrong_type_with_help("an object", help, reader.findings);
        }
        let (at, name) = reader.kind(node, "fragment", "fragment")?;
        match ObjectKind::find(&FRAGMENTS, &name) {
            Some(kind) => kind.read(node, fragment_noun(&name), reader),
            None => reader.refuse(unknown_kind(&name, "fragment", Self::KINDS).at(at.span())),
        }
    }
}

impl Read for FieldType {
    fn read(node: Node, reader: &mut Reader) -> Option<Self> {
        match node.kind() {
            Kind::String => return String::read(node, reader).map(Self::Alias),
            Kind::Object if reader.depth < MAX_FIELD_CLASS_DEPTH => {}
            Kind::Object => return reader.refuse(too_deep().at(node.highlight())),
            _ => return node.wrong_type("an object or the name of an alias", reader.findings),
        }
        let (_, name) = reader.kind(node, "field-type", "field type")?;
        let Some(kind) = ObjectKind::find(&FIELD_TYPES, &name) else {
            // Whether an unknown kind is an error depends on the union around it, so a rule tells.
            let mut properties = UserAttrs::read(node, reader)?;
            properties.remove("field-type");
            return Some(UnknownFieldType::new(name).unknown(properties).into());
        };
        reader.depth += 1;
        let read = kind.read(node, &["`", &name, "` field type"].concat(), reader);
        reader.depth -= 1;
        read
    }
}

impl Read for Vec<Field> {
    fn read(node: Node, reader: &mut Reader) -> Option<Self> {
        let what = if node.key().is_some_and(|key| key == "choices") { "choice" } else { "field" };
        let stand_in = || Field::new("", "").unknown(all_reported(Field::KEYS));
        let mut fields = Vec::new();
        for field in node.read_kind(Kind::Array, reader.findings)?.children() {
            fields.push(Field::read_as(what, field, reader).unwrap_or_else(stand_in));
        }
        Some(fields)
    }
}

impl Read for Members {
    fn read(node: Node, reader: &mut Reader) -> Option<Self> {
        let stand_in =
            || EnumMember::Range(EnumRange::new(0, 0).unknown(all_reported(EnumRange::KEYS)));
        let labels = node.read_kind(Kind::Object, reader.findings)?.children();
        let label = |label: Node| {
            let help = r#"a label has an array of values and ranges, such as `[1, {"lower": 4, "upper": 9}]`"#;
            let values: Vec<_> = match label.kind() {
                Kind::Array => label.children().map(|it| EnumMember::read(it, reader)).collect(),
                _ => vec![reader.wants_array(label, "an array", help)],
            };
            let values = values.into_iter().map(|it| it.unwrap_or_else(stand_in));
            Some((label.key()?.into_owned(), values.collect::<Vec<_>>()))
        };
        labels.map(label).collect()
    }
}

impl Read for EnumMember {
    fn read(node: Node, reader: &mut Reader) -> Option<Self> {
        match node.get("lower").or(node.get("upper")) {
            Some(_) => EnumRange::read_as("range", node, reader).map(Self::Range),
            None => Integer::read(node, reader).map(Self::Value),
        }
    }
}

impl Read for Vec<Tag> {
    fn read(node: Node, reader: &mut Reader) -> Option<Self> {
        // The lost tag may have selected classes, so its stand-in is one that does.
        let stand_in = || {
            Tag::EventRecordClassId(
                PlainTag::new(made_up_path()).unknown(all_reported(PlainTag::KEYS)),
            )
        };
        let tags = node.read_kind(Kind::Array, reader.findings)?.children();
        Some(tags.map(|it| Tag::read(it, reader).unwrap_or_else(stand_in)).collect())
    }
}

impl Read for Tag {
    fn read(node: Node, reader: &mut Reader) -> Option<Self> {
        node.read_kind(Kind::Object, reader.findings)?;
        let (at, name) = reader.kind(node, "tag", "field tag")?;
        if let Some(kind) = ObjectKind::find(&TAGS, &name) {
            return kind.read(node, &format!("`{name}` tag"), reader);
        }
        let finding = unknown_kind(&name, "field tag", Self::NAMES).at(at.span());
        reader.refuse(match Role::from_name(&name).map(tag_and_name) {
            Some((tag, _)) => finding
                .help(format!("that is a ratified role; the tag is `{tag}`"))
                .respell(Unsafe, &name, tag),
            None => finding,
        })
    }
}

impl Read for FieldPath {
    fn read(node: Node, reader: &mut Reader) -> Option<Self> {
        let help = r#"that is an array of names, such as `["count"]`, or an object with `scope` and `path`"#;
        match node.kind() {
            Kind::Object => AbsolutePath::read(node, reader).map(Self::Absolute),
            Kind::Array => Read::read(node, reader).map(Self::Relative),
            Kind::String => reader.wants_array(node, "a field path", help),
            _ => node.wrong_type_with_help("a field path", help, reader.findings),
        }
    }
}

impl Read for AbsolutePath {
    fn read(node: Node, reader: &mut Reader) -> Option<Self> {
        let help = r#"the path of a tag is absolute: `{"scope": …, "path": […]}`"#;
        match node.kind() {
            Kind::Object => Self::read_as("absolute field path", node, reader),
            _ => node.wrong_type_with_help("an object", help, reader.findings),
        }
    }
}

impl Read for Scope {
    fn read(node: Node, reader: &mut Reader) -> Option<Self> {
        let text = node.as_str().unwrap_or_default();
        match ctf2_model::Scope::from_name(&text).map(Self::from).filter(|it| it.name() != text) {
            Some(meant) => reader
                .refuse(node.invalid("a scope of the proposal").did_you_mean(&text, meant.name())),
            None => node.read_keyword(Self::ALL, Self::name, reader.findings),
        }
    }
}

impl Read for Integer {
    fn read(node: Node, reader: &mut Reader) -> Option<Self> {
        match node.kind() {
            // Only serde can give a number that is beyond 64 bits its spelling.
            Kind::Integer => match node.text().parse::<i64>() {
                Ok(small) => Some(small.into()),
                Err(_) => serde_json::from_str(node.text()).ok(),
            },
            Kind::Object => constant(node, reader),
            Kind::Array if node.key().is_some_and(|key| key == "length") => {
                let help = "only a `sequence` or a `textsequence` takes a path";
                node.wrong_type_with_help("an integer", help, reader.findings)
            }
            _ => node.wrong_type("an integer", reader.findings),
        }
    }
}

fn constant(node: Node, reader: &mut Reader) -> Option<Integer> {
    let constant = ConstantInteger::read_as("constant integer object", node, reader)?;
    if ConstantInteger::KEYS.iter().any(|key| constant.unknown.get(key).is_some()) {
        return None;
    }
    let (radix, digits) = (constant.base as u32, constant.value.to_lowercase());
    Integer::from_constant(constant).or_else(|| {
        let help = match digits.trim_start_matches('-').get(..2) {
            Some("0x" | "0b" | "0o") => "leave out the prefix: `base` gives the radix",
            _ => "write an optional `-`, then only digits of that base",
        };
        reader.refuse(node.get("value")?.invalid(&format!("digits of base {radix}")).help(help))
    })
}

impl Read for DisplayBase {
    fn read(node: Node, reader: &mut Reader) -> Option<Self> {
        let radix = node.read_kind(Kind::Integer, reader.findings)?.text().parse::<u64>().ok();
        let base = radix.and_then(|radix| radix.try_into().ok());
        base.or_else(|| reader.refuse(node.invalid("2, 8, 10 or 16")))
    }
}

/// Implements [`Read`] for the types that take one expression.
macro_rules! read_as {
    (|$node:ident, $reader:ident| $($type:ty $(where $parameter:ident)? => $read:expr,)+) => {$(
        impl$(<$parameter: Read>)? Read for $type {
            fn read($node: Node, $reader: &mut Reader) -> Option<Self> {
                $read
            }
        }
    )+};
}

read_as! {
    |node, reader|
    Option<T> where T => T::read(node, reader).map(Some),
    Box<T> where T => T::read(node, reader).map(Box::new),
    bool => node.read_boolean(reader.findings),
    String => node.read_string(reader.findings).map(Cow::into_owned),
    ByteOrder => node.read_keyword(Self::ALL, Self::name, reader.findings),
    DefaultByteOrder => node.read_keyword(Self::ALL, Self::name, reader.findings),
    DiscardReason => node.read_keyword(Self::ALL, Self::name, reader.findings),
    Vec<String> => {
        let names = node.read_kind(Kind::Array, reader.findings)?.children();
        names.map(|name| String::read(name, reader)).collect()
    },
    UserAttrs => {
        let entries = node.read_kind(Kind::Object, reader.findings)?.children();
        Some(entries.filter_map(|it| Some((it.key()?.into_owned(), it.to_value()?))).collect())
    },
}
