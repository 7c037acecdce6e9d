//! The field classes that hold others.

use std::sync::Arc;

use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{At, Finding, Site, rules};
use ctf2_model::{FieldClass, FieldLocation, PathElement};

use super::field_classes::Context;
use super::properties::{LENGTH_LOCATION, SELECTOR_LOCATION, SELECTOR_RANGES};
use super::{Validator, broken_location};
use crate::resolved::{
    Array, Class, Kind, Length, Location, Member, Name, Optional, Structure, Variant, VariantOption,
};
use crate::sites::Edge;
use crate::{Rule, example_templates};

rules! {
    /// Two members of a structure have the same name.
    ///
    /// Field locations and the users of a trace find a field by its name.
    pub(crate) DUPLICATE_MEMBER = error("duplicate-member", "CTF2-SPEC-2.0 §5.3.18").example(
        example_templates::PAYLOAD,
        r#"{"name": "x", "field-class": "s8"},
  {"name": "«x|y»", "field-class": "s8"}"#,
    );

    /// Two options of a variant have the same name.
    ///
    /// An option needs no name, but one that it has is its own.
    pub(crate) DUPLICATE_OPTION = error("duplicate-option", "CTF2-SPEC-2.0 §5.3.23").example(
        example_templates::FIELD_CLASS,
        r#"{"type": "variant", "selector-field-location": {"path": ["kind"]}, "options": [
    {"name": "idle", "selector-field-ranges": [[0, 0]], "field-class": {"type": "structure"}},
    {"name": "«idle|busy»", "selector-field-ranges": [[1, 1]], "field-class": {"type": "structure"}}]}"#,
    );

    /// A variant has no options.
    ///
    /// No data could ever be decoded as it.
    pub(crate) NO_OPTIONS = error("no-options", "CTF2-SPEC-2.0 §5.3.23").example(
        example_templates::FIELD_CLASS,
        r#"{"type": "variant", "selector-field-location": {"path": ["kind"]}, "options": [«|
    {"selector-field-ranges": [[0, 0]], "field-class": {"type": "structure"}}»]}"#,
    );

    /// The path of a field location is empty, or ends with `null`.
    ///
    /// Such a path leads to a structure, which can be neither a length nor a selector.
    pub(crate) INCOMPLETE_PATH = error("incomplete-path", "CTF2-SPEC-2.0 §5.3.1").example(
        example_templates::FIELD_CLASS,
        r#"{"type": "dynamic-length-string", "length-field-location": {"path": [null«|, "size"»]}}"#,
    );
}

/// The finding that two members or options, each a `what`, have the same name.
pub(crate) fn duplicate_name(
    rule: &'static Rule,
    what: &str,
    name: &str,
    [first, again]: [At; 2],
) -> Finding {
    let finding = Finding::new(rule, format!("two {what}s are named {}", quoted(name))).at(again);
    finding.related(first, "the first is here").label("the second").help("rename one of them")
}

impl Validator {
    #[inline(never)]
    pub(super) fn compound(
        &mut self,
        model: &FieldClass,
        site: Site,
        inside: Context,
    ) -> Arc<Class> {
        let kind = match model {
            FieldClass::Structure(it) => self.structure(it, site, inside),
            FieldClass::StaticLengthArray(it) => Kind::Array(Array {
                length: Length::Static(it.length),
                element: self.inner(&it.element_field_class, site, Edge::Element, inside),
                minimum_alignment: it.minimum_alignment,
            }),
            FieldClass::DynamicLengthArray(it) => Kind::Array(Array {
                length: self.dynamic_length(&it.length_field_location, site),
                element: self.inner(&it.element_field_class, site, Edge::Element, inside),
                minimum_alignment: it.minimum_alignment,
            }),
            FieldClass::Optional(it) => self.optional(it, site, inside),
            FieldClass::Variant(it) => self.variant(it, site, inside),
            _ => return Class::broken(site),
        };
        self.class(model, kind, site)
    }

    fn inner(
        &mut self,
        model: &FieldClass,
        parent: Site,
        edge: Edge,
        inside: Context,
    ) -> Arc<Class> {
        let site = self.reporter.sites.add(parent, edge);
        self.resolve(model, site, inside)
    }

    fn structure(&mut self, model: &ctf2_model::Structure, parent: Site, inside: Context) -> Kind {
        let mut members = Vec::with_capacity(model.member_classes.len());
        for (index, member) in (0..).zip(&model.member_classes) {
            let site = self.reporter.sites.add(parent, Edge::Member(index));
            self.check_extensions(&member.extensions, site);
            let class = self.inner(&member.field_class, site, Edge::FieldClass, inside);
            members.push(Member {
                name: member.name.as_str().into(),
                class,
                attributes: (&member.attributes).into(),
                site,
            });
        }
        let structure = Structure::new(members, model.minimum_alignment);
        for (index, Member { name, site, .. }) in structure.members.iter().enumerate() {
            if let Some(first) = structure.position(name).filter(|&first| first != index) {
                let sites = [structure.members[first].site, *site];
                self.duplicate_name(&DUPLICATE_MEMBER, self.words().member, name, sites);
            }
        }
        Kind::Structure(structure)
    }

    fn duplicate_name(
        &mut self,
        rule: &'static Rule,
        what: &str,
        name: &str,
        [first, again]: [Site; 2],
    ) {
        if !self.reporter.is_broken(name) {
            let places = [first, again].map(|site| site.property("name"));
            self.report(duplicate_name(rule, what, name, places));
        }
    }

    fn optional(&mut self, model: &ctf2_model::Optional, site: Site, inside: Context) -> Kind {
        if let Some(ranges) = &model.selector_field_ranges {
            self.check_range_set(ranges, || site.property(SELECTOR_RANGES));
        }
        Kind::Optional(Optional {
            selector: self.location(&model.selector_field_location, site, SELECTOR_LOCATION),
            ranges: model.selector_field_ranges.clone().map(Arc::new),
            content: self.inner(&model.field_class, site, Edge::FieldClass, inside),
        })
    }

    fn variant(&mut self, model: &ctf2_model::Variant, parent: Site, inside: Context) -> Kind {
        let mut options = Vec::with_capacity(model.options.len());
        for (index, option) in (0..).zip(&model.options) {
            let site = self.reporter.sites.add(parent, Edge::Option(index));
            self.check_extensions(&option.extensions, site);
            self.check_range_set(&option.selector_field_ranges, || site.property(SELECTOR_RANGES));
            options.push(VariantOption {
                name: option.name.as_deref().map(Name::from),
                ranges: Arc::new(option.selector_field_ranges.clone()),
                class: self.inner(&option.field_class, site, Edge::FieldClass, inside),
                attributes: (&option.attributes).into(),
                site,
            });
        }
        self.check_options(&options, parent);
        let selector = self.location(&model.selector_field_location, parent, SELECTOR_LOCATION);
        Kind::Variant(Variant { selector, options })
    }

    fn check_options(&mut self, options: &[VariantOption], variant: Site) {
        let word = self.words().option;
        if options.is_empty() {
            let finding = Finding::new(&NO_OPTIONS, format!("this variant has no {word}s"));
            self.report(finding.at(variant.property("options")).help("it needs at least one"));
        }
        let mut names = foldhash::HashMap::default();
        for (name, site) in
            options.iter().filter_map(|option| Some((option.name.as_deref()?, option.site)))
        {
            let first = *names.entry(name).or_insert(site);
            if first != site {
                self.duplicate_name(&DUPLICATE_OPTION, word, name, [first, site]);
            }
        }
        self.check_overlaps(options);
    }

    pub(super) fn dynamic_length(&mut self, written: &FieldLocation, site: Site) -> Length {
        Length::Dynamic(self.location(written, site, LENGTH_LOCATION))
    }

    fn location(
        &mut self,
        written: &FieldLocation,
        site: Site,
        key: &'static str,
    ) -> Box<Location> {
        if let Some(PathElement::Member(_)) = written.path.last() {
            return Location::unbound(written);
        }
        let message = if written.path.is_empty() {
            "this path is empty"
        } else {
            "this path ends with `null`"
        };
        let finding = Finding::new(&INCOMPLETE_PATH, message)
            .at(At::Site(site, vec![key.into(), "path".into()]));
        self.report(finding.help(format!("end it with the name of a {}", self.words().member)));
        Location::unbound(&broken_location())
    }
}
