//! The choices of a variant and the labels of its tag must match.

use ctf2_diagnostics::wording::{list, quoted};
use ctf2_diagnostics::{Finding, rules};
use ctf2_model::RangeSet;

use super::Lowerer;
use super::path_rules::{Binding, Need, shown};
use crate::proposal::bound::{Labels, Name, Path, Type, Variant};
use crate::proposal::example_templates;
use crate::proposal::ranges::without_overlap;

rules! {
    /// The name of a variant's choice is not a label of its tag.
    ///
    /// The label of the tag's value names the choice, so nothing could select this one.
    CHOICE_WITHOUT_LABEL = error("choice-without-label", "CTF2-PROP-1.0, table 24").example(
        example_templates::PAYLOAD,
        r#"{"name": "state", "field-type": "state"},
    {"name": "detail", "field-type": {"field-type": "variant", "tag": ["state"], "choices": [
      {"name": "idle", "field-type": {"field-type": "null"}},
      {"name": "«bussy|busy»", "field-type": "u8"}]}}"#,
    );

    /// A label of a variant's tag has no choice.
    ///
    /// Data in which the tag has that label cannot be decoded. A choice of type `null` says that
    /// nothing follows.
    LABEL_WITHOUT_CHOICE = warning("label-without-choice", "CTF2-PROP-1.0, table 24").example(
        example_templates::PAYLOAD,
        r#"{"name": "state", "field-type": "state"},
    {"name": "detail", "field-type": {"field-type": "variant", "tag": ["state"], "choices": [«|
      {"name": "idle", "field-type": {"field-type": "null"}},»
      {"name": "busy", "field-type": "u8"}]}}"#,
    );
}

pub(super) const TAG: Need<'_> = Need {
    user: "the tag of a variant",
    wanted: "an `enum` or a `varenum`",
    fits: |it| labels(it).is_some(),
    is_vital: true,
};

fn labels<'t>(field_type: &'t Type) -> Option<&'t Labels<'t>> {
    field_type.as_integer()?.labels.as_ref()
}

impl Lowerer<'_, '_> {
    /// The values for which some target of the tag has the label `choice`.
    pub(super) fn ranges(
        &mut self,
        choice: &Name,
        tag: &Path,
        binding: &Binding<'_>,
    ) -> Option<RangeSet> {
        let all_labels = || binding.targets.iter().filter_map(|it| labels(it.field_type));
        let mut found: Vec<_> = all_labels().filter_map(|it| it.get(choice.text)).collect();
        found.dedup();
        if !found.is_empty() {
            let ranges: RangeSet = found.into_iter().flat_map(|it| it.0.iter().copied()).collect();
            self.spend(ranges.0.len().saturating_sub(1), choice.site)?;
            return Some(without_overlap(&ranges));
        }
        if all_labels().any(|it| it.is_partial) {
            return None;
        }
        let message =
            format!("the choice {} is not a label of the tag {}", quoted(choice.text), shown(tag));
        let mut finding =
            Finding::new(&CHOICE_WITHOUT_LABEL, message).at(choice.site).label("no such label");
        let names = all_labels().next()?.names();
        if self.would_show(choice.site) && names.clone().next().is_some() {
            finding = finding
                .help(format!("its labels are {}", list(names.clone(), "and")))
                .suggest(choice.text, names);
        }
        let tag_type = binding.targets[0].field_type.site;
        self.refuse(choice.site, finding.related(tag_type, "the type of the tag"))
    }

    pub(super) fn warn_of_labels_without_choice(
        &mut self,
        holder: &Type,
        variant: &Variant,
        binding: &Binding<'_>,
    ) {
        for target in &binding.targets {
            // A label that a conversion added for one variant says nothing about the others.
            if target.field_type.notes.as_ref().is_some_and(|it| !it.added_labels.is_empty()) {
                continue;
            }
            let labels = labels(target.field_type).into_iter().flat_map(|it| &it.entries);
            let mut lone = labels
                .map(|(name, _)| name)
                .filter(|it| variant.choices.position(it.text).is_none())
                .peekable();
            let Some(first) = lone.peek().map(|name| name.site) else { continue };
            let message =
                format!("this variant has no choice for {}", list(lone.map(|it| it.text), "or"));
            let at = variant.tag.as_ref().map_or(holder.site, |tag| tag.site);
            let finding = Finding::new(&LABEL_WITHOUT_CHOICE, message)
                .at(at)
                .related(first, "the label is here");
            return self.report(holder.site, finding.help("data with that label cannot be decoded; if nothing follows, add a choice of type `null`"));
        }
    }
}
