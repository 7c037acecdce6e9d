//! Variants: each option gets the ranges of the tag's label of the same spelling (§4.2.2).

use ctf2_diagnostics::Applicability::Unsafe;
use ctf2_diagnostics::wording::{list, nearest, quoted};
use ctf2_diagnostics::{Span, rules};
use ctf2_model::{FieldClass, FieldLocation, RangeSet, Variant, VariantOption};
use ctf2_validate::front_end::SpanNode;

use super::place::Place;
use super::{Frame, Lowerer, weight};
use crate::example_templates;
use crate::syntax::lexer::is_name;
use crate::syntax::tree::Name;
use crate::types::{Fields, FieldsId, Integer, Labels, Ranges, ReferenceId, TypeId, TypeKind};

rules! {
    /// The tag of a variant is not an enumeration.
    ///
    /// Options are selected by label, so a plain integer selects none.
    TAG_NOT_ENUM = error("tag-not-enum", "CTF 1.8.3 §4.2.2").example(
        example_templates::FIELDS,
        "«u8|enum : u8 { code, text }» kind;\n        variant <kind> { u8 code; string text; } cause;",
    );

    /// No option of a variant has the name of a label of its tag.
    ///
    /// No record that holds the variant could be decoded.
    NO_SELECTABLE_OPTION = error("no-selectable-option", "CTF 1.8.3 §4.2.2").example(
        example_templates::FIELDS,
        "enum : u8 { «CODE, TEXT|code, text» } kind;\n        variant <kind> { u8 code; string text; } cause;",
    );

    /// An option of a variant has the name of no label of its tag.
    ///
    /// It can never be selected, and Babeltrace aborts on it. The upgrade drops the option, unless
    /// it matches a label once its leading underscore is removed.
    OPTION_WITHOUT_LABEL = warning("option-without-label", "CTF 1.8.3 §4.2.2").example(
        example_templates::FIELDS,
        "enum : u8 { code, text } kind;\n        variant <kind> { u8 code; string «txet|text»; } cause;",
    );
}

impl<'d> Lowerer<'d, '_> {
    pub(super) fn variant(
        &mut self,
        ty: TypeId,
        options: FieldsId,
        tag: Option<ReferenceId>,
        place: Place<'d>,
        node: SpanNode,
    ) -> FieldClass {
        let selector = tag.and_then(|tag| self.selector(ty, options, tag, node));
        let list = self.session.spans().add(node, "options", self.types[ty].span);
        let mut classes = Vec::new();
        for (current, (name, _)) in self.types[options].table.entries().iter().enumerate() {
            // Without a tag, the options are still lowered for the sake of their own errors.
            let ranges = match &selector {
                _ if !self.spend(1 + weight(&name.text), name.span) => return self.broken(),
                Some((_, labels)) => self.option_ranges(name, &self.types[options], labels),
                None => Some(RangeSet::default()),
            };
            if let Some(ranges) = ranges {
                let frame = Frame { fields: options, is_variant: true, current };
                let (name, class) = self.field(frame, place, list, classes.len());
                classes.push(VariantOption::new(ranges, class).name(name));
            }
        }
        self.reached_fields[options.index()] = true;
        match selector {
            Some((location, _)) => Variant::new(location, classes).into(),
            None => self.broken(),
        }
    }

    /// The location and the labels of the tag, if it selects some option.
    fn selector(
        &mut self,
        ty: TypeId,
        options: FieldsId,
        tag: ReferenceId,
        node: SpanNode,
    ) -> Option<(FieldLocation, &'d Labels<'d>)> {
        let (types, path) = (self.types, &self.types[tag].path);
        self.session.spans().add(node, "selector-field-location", path.span);
        let (location, fields) = self.locate(tag)?;
        let (labels, declared) = self.labels_of(&fields, path)?;
        let options = &types[options];
        if options.table.names().any(|option| label_for(option, options, labels).is_some()) {
            return Some((location, labels));
        }
        if options.is_complete && labels.is_complete {
            let tag = quoted(&path.text);
            let message = match options.table.entries() {
                [] => "this variant has no option".to_owned(),
                _ => format!("no option of this variant is named after a label of {tag}"),
            };
            self.report(&NO_SELECTABLE_OPTION, types[ty].span, message, |finding| {
                let names = list(labels.table.names(), "and");
                let help = format!("name the options after the labels: {names}");
                // Once one option is selected, each of the others gets a finding of its own.
                let renaming = options.table.entries().first().and_then(|(option, _)| {
                    Some((option.span, nearest(&option.text, option_names(labels))?))
                });
                finding
                    .related(declared, "the tag is declared here")
                    .help(help)
                    .fix(Unsafe, renaming)
            });
        }
        None
    }

    /// The labels of the tag `path`, which leads to `fields`, and the place of its declaration.
    fn labels_of(
        &mut self,
        fields: &[(TypeId, Span)],
        path: &Name,
    ) -> Option<(&'d Labels<'d>, Span)> {
        let (types, &(first, declared)) = (self.types, fields.first()?);
        let labels = |ty: TypeId| match types[ty].kind {
            TypeKind::Integer(Integer { labels: Some(labels), .. }) => Some(&types[labels]),
            _ => None,
        };
        let entries = |ty| {
            let entries = labels(ty).into_iter().flat_map(|it| it.table.entries());
            entries.map(|(name, ranges)| (&name.text, ranges))
        };
        let (found, declared) = match fields.iter().find(|&&(ty, _)| labels(ty).is_none()) {
            Some(&(ty, declared)) => (types.describe(ty), declared),
            None if fields[1..].iter().all(|&(ty, _)| {
                self.spend(entries(ty).count(), path.span) && entries(ty).eq(entries(first))
            }) =>
            {
                return Some((labels(first)?, declared));
            }
            None => ("a variant of different enumerations", declared),
        };
        let message = format!("the tag {} is {found}, not an enumeration", quoted(&path.text));
        self.report(&TAG_NOT_ENUM, path.span, message, |finding| {
            finding
                .related(declared, "declared here")
                .help("make it an `enum` with a label for each option")
        });
        None
    }

    /// The tag values that select `option`, or `None` if no label matches and it is dropped.
    fn option_ranges(
        &mut self,
        option: &Name,
        options: &Fields,
        labels: &Labels,
    ) -> Option<RangeSet> {
        let found = label_for(&option.text, options, labels);
        let is_exact = found.is_some_and(|(label, _)| label.text == option.text);
        if !is_exact && labels.is_complete {
            let message = format!("the tag has no label {}", quoted(&option.text));
            self.report(&OPTION_WITHOUT_LABEL, option.span, message, |finding| match found {
                Some((label, _)) => finding
                    .related(label.span, "the upgrade takes this label, but other readers do not")
                    .help("spell the label with the underscore too")
                    .fix(Unsafe, [(label.span, &*option.text)]),
                None => finding
                    .label("never selected")
                    .help("add the label, or remove the option")
                    .suggest(&option.text, option_names(labels)),
            });
        }
        let (_, ranges) = found?;
        self.spend(ranges.others.len(), option.span);
        Some(without_overlap(ranges))
    }
}

/// The labels that an option can be named after. One in quotes may be no name.
fn option_names<'l>(labels: &'l Labels) -> impl Iterator<Item = &'l str> {
    labels.table.names().filter(|it| is_name(it))
}

/// The label that selects `option`: spelt the same, or else without the leading underscore.
fn label_for<'l, 'a>(
    option: &str,
    options: &Fields,
    labels: &'l Labels<'a>,
) -> Option<&'l (Name<'a>, Ranges)> {
    let unescaped = || option.strip_prefix('_').filter(|name| options.table.get(name).is_none());
    labels.table.get(option).or_else(|| labels.table.get(unescaped()?))
}

/// Merges an option's ranges only if they overlap, which would make Babeltrace abort.
fn without_overlap(ranges: &Ranges) -> RangeSet {
    let set = ranges.to_set();
    if ranges.others.is_empty() {
        return set;
    }
    let mut sorted = set.0.clone();
    sorted.sort_unstable();
    if sorted.windows(2).any(|pair| pair[1].lower <= pair[0].upper) { set.merged() } else { set }
}
