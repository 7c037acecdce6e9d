//! The field classes that hold others.

use ctf2_diagnostics::Applicability::Unsafe;
use ctf2_model::{
    Alignment, DynamicLengthArray, FieldClass, Member, Optional, RangeSet, StaticLengthArray,
    Structure, Variant, VariantOption,
};

use super::keys::Keys;
use super::reader::Reader;
use crate::json::{Kind, Node, Object};
use crate::rules::{
    BROKEN_NAME, LENGTH_LOCATION, SELECTOR_LOCATION, SELECTOR_RANGES, broken_class,
};

impl Reader<'_> {
    pub(super) fn structure(&mut self, object: &Object) -> Option<FieldClass> {
        let mut structure = Structure::new().minimum_alignment(self.minimum_alignment(object));
        if let Some(members) = object.get("member-classes") {
            let members = members.read_kind(Kind::Array, self.findings())?.children();
            structure.member_classes.reserve_exact(members.clone().count());
            for node in members {
                let known = node.cache_index().and_then(|index| self.cache.members.get(index));
                let member = known.cloned().or_else(|| self.member(node));
                let stand_in = || Member::new(BROKEN_NAME, broken_class());
                structure.member_classes.push(member.unwrap_or_else(stand_in));
            }
        }
        Some(structure.into())
    }

    fn member(&mut self, node: Node) -> Option<Member> {
        let object = self.holder(node, "member", &[Member::KEYS])?;
        let name =
            self.required(&object, "name", Self::string).unwrap_or_else(|| BROKEN_NAME.to_owned());
        let mut member = Member::new(name, self.inner_class(&object, "field-class"));
        (member.attributes, member.extensions) = self.annotations(&object);
        if self.is_faultless() {
            self.cache.remember_member(node.text(), &member);
        }
        Some(member)
    }

    /// Opens a member or an option, unless the properties of its field class stand right in it.
    fn holder<'a>(&mut self, node: Node<'a>, what: &'a str, keys: Keys) -> Option<Object<'a>> {
        let mut object = Object::read(node, what, keys, self.findings())?;
        if object.get("field-class").is_none() && node.get("type").is_some() {
            let help = r#"put `type` and what goes with it in `"field-class": {…}`"#;
            let edit = node.nest("field-class", |key| object.keys().all(|own| own != key));
            self.report(object.missing("field-class").help(help).fix(Unsafe, edit));
            return None;
        }
        self.judge_unknown(&mut object, &[]);
        Some(object)
    }

    pub(super) fn static_length_array(&mut self, object: &Object) -> FieldClass {
        let element = self.inner_class(object, "element-field-class");
        let array = StaticLengthArray::new(self.length(object), element);
        array.minimum_alignment(self.minimum_alignment(object)).into()
    }

    pub(super) fn dynamic_length_array(&mut self, object: &Object) -> FieldClass {
        let element = self.inner_class(object, "element-field-class");
        let array = DynamicLengthArray::new(self.location(object, LENGTH_LOCATION), element);
        array.minimum_alignment(self.minimum_alignment(object)).into()
    }

    fn minimum_alignment(&mut self, object: &Object) -> Alignment {
        self.optional(object, "minimum-alignment", Self::alignment).unwrap_or_default()
    }

    pub(super) fn optional_class(&mut self, object: &Object) -> FieldClass {
        let content = self.inner_class(object, "field-class");
        let mut optional = Optional::new(self.location(object, SELECTOR_LOCATION), content);
        let stand_in = object.get(SELECTOR_RANGES).map(|_| RangeSet::default());
        optional.selector_field_ranges =
            self.optional(object, SELECTOR_RANGES, Self::range_set).or(stand_in);
        optional.into()
    }

    pub(super) fn variant(&mut self, object: &Object) -> Option<FieldClass> {
        let selector = self.location(object, SELECTOR_LOCATION);
        let options = self.required(object, "options", |_, node| Some(node))?;
        Some(Variant::new(selector, self.array(options, Self::option)?).into())
    }

    fn option(&mut self, node: Node) -> Option<VariantOption> {
        let object = self.holder(node, "option", &[VariantOption::KEYS])?;
        let ranges = self.required(&object, SELECTOR_RANGES, Self::range_set).unwrap_or_default();
        let mut option = VariantOption::new(ranges, self.inner_class(&object, "field-class"));
        option.name = self.optional(&object, "name", Self::string);
        (option.attributes, option.extensions) = self.annotations(&object);
        Some(option)
    }
}
