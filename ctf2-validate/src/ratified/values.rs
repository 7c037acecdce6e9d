//! The values that properties have, field classes aside.

use ctf2_diagnostics::Applicability::{Safe, Unsafe};
use ctf2_diagnostics::wording::{counted, list, quoted};
use ctf2_diagnostics::{Finding, rules};
use ctf2_model::{
    Alignment, Attributes, DisplayBase, Extensions, FieldLocation, Integer, IntegerRange, Map,
    PathElement, RangeSet, Role, Roles, Scope, Uuid,
};

use super::reader::Reader;
use crate::example_templates;
use crate::json::{Kind, Node, Object, edits};
use crate::rules::{Lost, broken_location};

rules! {
    /// An alignment is not a power of two.
    ///
    /// It counts bits, not bytes: 1 packs fields tightly, and 8 starts a field on a byte.
    pub(crate) INVALID_ALIGNMENT = error("invalid-alignment", "CTF2-SPEC-2.0 §5.3.4").example(
        example_templates::FIELD_CLASS,
        r#"{"type": "structure", "minimum-alignment": «24|32»}"#,
    );

    /// A role is not one of the eleven.
    ///
    /// Roles are how a reader finds IDs, sizes and times. There are no custom ones.
    UNKNOWN_ROLE = error("unknown-role", "CTF2-SPEC-2.0 §5.3.3").example(
        example_templates::PACKET_HEADER,
        r#"{"name": "cpu", "field-class":
    {"type": "variable-length-unsigned-integer", "roles": ["«data-steam-id|data-stream-id»"]}}"#,
    );
}

impl Reader<'_> {
    pub(super) fn string(&mut self, node: Node) -> Option<String> {
        Some(node.read_string(self.findings())?.into_owned())
    }

    pub(super) fn unsigned(&mut self, node: Node) -> Option<u64> {
        node.read_unsigned(self.findings())
    }

    pub(super) fn integer(&mut self, node: Node) -> Option<Integer> {
        node.read_integer(self.findings())
    }

    pub(super) fn alignment(&mut self, node: Node) -> Option<Alignment> {
        let bits = u64::try_from(self.integer(node)?.get()).unwrap_or(0);
        let alignment = Alignment::new(bits);
        if alignment.is_none() {
            let message = format!("{} must be a power of two, not {}", node.subject(), node.text());
            let help = alignment_help(Some(bits), Alignment::BIT);
            self.report(Finding::new(&INVALID_ALIGNMENT, message).at(node.span()).help(help));
        }
        alignment
    }

    pub(super) fn display_base(&mut self, node: Node) -> Option<DisplayBase> {
        let radix = u64::try_from(self.integer(node)?.get()).unwrap_or(0);
        DisplayBase::try_from(radix).map_err(|_| self.report(node.invalid("2, 8, 10 or 16"))).ok()
    }

    pub(super) fn uuid(&mut self, node: Node) -> Option<Uuid> {
        if let Some(uuid) = node.as_str().and_then(|text| Uuid::parse(&text)) {
            let bytes = format!("{:?}", uuid.0);
            let finding =
                node.wrong_type_finding("an array of 16 bytes")?.help(format!("write `{bytes}`"));
            self.report(finding.fix(Safe, [(node.span(), edits::spaced(node.source(), &bytes))]));
            return None;
        }
        // One UUID is one mistake, however many of its bytes are wrong.
        let bytes = node.read_kind(Kind::Array, self.findings())?.children().map(|byte| {
            let value = u8::try_from(self.integer(byte)?.get());
            value.map_err(|_| self.report(byte.invalid("a byte, from 0 to 255"))).ok()
        });
        let bytes: Vec<_> = bytes.collect::<Option<_>>()?;
        let found = counted(bytes.len(), "byte");
        let uuid = bytes.try_into().map(Uuid);
        uuid.map_err(|_| self.report(node.invalid(&format!("16 bytes, not {found}")))).ok()
    }

    /// Reads every property of an object whose keys are free, and gives them if all are right.
    pub(super) fn map<'a, T>(
        &mut self,
        node: Node<'a>,
        mut read: impl FnMut(&mut Self, Node<'a>) -> Option<T>,
    ) -> Option<Map<T>> {
        let properties = node.read_kind(Kind::Object, self.findings())?.children();
        let entries: Vec<_> = properties.map(|it| Some((it.key()?, read(self, it)?))).collect();
        entries.into_iter().collect()
    }

    pub(super) fn annotations(&mut self, object: &Object) -> (Attributes, Extensions) {
        let values = |this: &mut Self, node: Node| this.map(node, |_, value| value.to_value());
        let attributes = self.optional(object, "attributes", values);
        let extensions = self.optional(object, "extensions", |this, node| this.map(node, values));
        (attributes.unwrap_or_default(), extensions.unwrap_or_default())
    }

    pub(super) fn range_set(&mut self, node: Node) -> Option<RangeSet> {
        if node.kind() == Kind::Array
            && let Some(bare) = node.children().find(|it| it.kind() == Kind::Integer)
        {
            let help = "a range set is an array of pairs, such as `[[1, 5], [9, 9]]`";
            let edit =
                node.children().all(|it| it.kind() == Kind::Integer).then(|| node.wrap_in_array());
            self.report(bare.wrong_type_finding("a range")?.help(help).fix(Unsafe, edit));
            return None;
        }
        self.array(node, Self::range).map(RangeSet)
    }

    fn range(&mut self, node: Node) -> Option<IntegerRange> {
        match self.array(node, Self::integer)?[..] {
            [lower, upper] => Some(IntegerRange { lower, upper }),
            ref bounds => {
                let finding = node.invalid(&format!("a range of 2 bounds, not {}", bounds.len()));
                let finding =
                    finding.help("a range is `[lower, upper]`; repeat the value for just one");
                let repeat =
                    |only: &Integer| edits::append(node.source(), node.span(), &only.to_string());
                self.report(
                    finding
                        .fix(Unsafe, bounds.first().filter(|_| bounds.len() == 1).and_then(repeat)),
                );
                None
            }
        }
    }

    pub(super) fn roles(&mut self, object: &Object) -> Roles {
        let roles = self.optional(object, "roles", |this, node| this.array(node, Self::role));
        if roles.is_none() && object.get("roles").is_some() {
            self.session.lose(Lost::Role);
        }
        roles.unwrap_or_default()
    }

    fn role(&mut self, node: Node) -> Option<Role> {
        let name = node.read_string(self.findings())?;
        let role = Role::from_name(&name).or_else(|| self.draft_role(node, &name));
        if role.is_none() {
            let names = || Role::ALL.iter().map(|role| role.name());
            let help = format!("the roles are {}", list(names(), "and"));
            let finding = Finding::new(&UNKNOWN_ROLE, format!("{} is not a role", quoted(&name)));
            self.report(finding.at(node.span()).help(help).suggest_keyword(&name, names()));
        }
        role
    }

    /// The location that `object` must have under `key`.
    pub(super) fn location(&mut self, object: &Object, key: &'static str) -> FieldLocation {
        self.required(object, key, Self::location_value).unwrap_or_else(broken_location)
    }

    fn location_value(&mut self, node: Node) -> Option<FieldLocation> {
        if matches!(node.kind(), Kind::Array | Kind::String) {
            return self.draft_location(node).or_else(|| {
                let help = r#"a location is an object, such as `{"path": ["count"]}`"#;
                let path = if node.kind() == Kind::String {
                    node.wrap_in_array().1
                } else {
                    node.text().into()
                };
                let location = format!("{{{}}}", edits::property(node.source(), "path", &path));
                self.report(
                    node.wrong_type_finding("an object")?
                        .help(help)
                        .fix(Unsafe, [(node.span(), location)]),
                );
                None
            });
        }
        let object = self.object(node, "field location", &[FieldLocation::KEYS])?;
        let origin = object
            .get("origin")
            .map(|it| it.read_keyword(Scope::ALL, Scope::name, self.findings()));
        let path =
            self.required(&object, "path", |this, node| this.array(node, Self::path_element));
        let location = FieldLocation::new(path?);
        Some(match origin {
            Some(origin) => location.origin(origin?),
            None => location,
        })
    }

    fn path_element(&mut self, node: Node) -> Option<PathElement> {
        match node.kind() {
            Kind::Null => Some(PathElement::Parent),
            Kind::String => self.string(node).map(PathElement::Member),
            _ => {
                let help = "a path has no indexes: in an array it means the current element";
                node.wrong_type_with_help("a member name or `null`", help, self.findings())
            }
        }
    }
}

/// The advice on a wrong alignment, which is `bits` if that fits, for a field that needs `least`.
pub(crate) fn alignment_help(bits: Option<u64>, least: Alignment) -> String {
    let rest = match bits.and_then(u64::checked_next_power_of_two) {
        Some(above) if above > least.get() => {
            return format!("it counts bits; the nearest are {} and {above}", above / 2);
        }
        _ if least > Alignment::BIT => "a field of this kind starts on a byte",
        _ => "1 means no padding",
    };
    format!("it counts bits, and {rest}")
}
