//! Variants: the labels of a tag name the choices, and give the options their ranges.

use ctf2_diagnostics::wording::{list, quoted};
use ctf2_diagnostics::{Finding, rules};
use ctf2_model::{self as ratified, FieldClass, FieldLocation, Optional, RangeSet, VariantOption};
use ctf2_validate::front_end::SpanNode;

use super::Lowerer;
use super::paths::{Binding, Need, shown};
use super::search::Frame;
use super::tags::Marks;
use crate::example_templates;
use crate::loss::not_in_ratified;
use crate::notes::{Notes, RatifiedNotes, StandIn};
use crate::ranges::{capacity, complement, overlap, without_overlap};
use crate::tree::{Labels, Name, Path, Type, Variant};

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

const TAG: Need<'_> = Need {
    user: "the tag of a variant",
    wanted: "an `enum` or a `varenum`",
    fits: |it| labels(it).is_some(),
    is_vital: true,
};

fn labels(field_type: &Type) -> Option<&Labels> {
    field_type.as_integer()?.labels.as_ref()
}

/// How a variant selects, in the ratified form.
struct Selection {
    location: FieldLocation,
    /// The ranges of each choice. A label may have none.
    ranges: Vec<RangeSet>,
    is_boolean: bool,
}

impl<'t> Lowerer<'_, 't> {
    pub(super) fn variant(
        &mut self,
        holder: &'t Type,
        variant: &'t Variant,
        marks: Marks<'_>,
        node: SpanNode,
    ) -> Option<Box<FieldClass>> {
        let Some(selection) =
            variant.tag.as_ref().and_then(|tag| self.selection(holder, variant, tag, node))
        else {
            for (index, choice) in variant.choices.types().enumerate() {
                self.check_only(Frame { holder, index }, choice, node);
            }
            return None;
        };
        if holder.stand_in() == Some(StandIn::Optional) {
            return self.optional(holder, variant, selection, marks, node);
        }
        // The shared rule refuses overlapping labels, and one use of an alias is enough for that.
        let all_ranges = selection.ranges.iter().flat_map(|it| it.0.iter().copied());
        if !self.is_dropped
            && self.scope.is_some()
            && overlap(all_ranges)
            && !self.context.reported.insert((holder.span, true))
        {
            self.silence(node, "options");
        }
        let list = self.node(node, "options", holder.span);
        let mut options = Vec::with_capacity(selection.ranges.len());
        for (index, ((name, choice), ranges)) in
            variant.choices.entries.iter().zip(selection.ranges).enumerate()
        {
            let frame = Frame { holder, index };
            if ranges.0.is_empty() {
                self.check_only(frame, &choice.field_type, node);
                continue;
            }
            let option = self.node(list, options.len(), name.span);
            let class = self.choice(frame, variant, marks, option);
            options.push(named(VariantOption::new(ranges, class), name, choice.attributes.clone()));
        }
        Some(ratified::Variant::new(selection.location, options).into())
    }

    fn optional(
        &mut self,
        holder: &'t Type,
        variant: &'t Variant,
        selection: Selection,
        marks: Marks<'_>,
        node: SpanNode,
    ) -> Option<Box<FieldClass>> {
        for (index, (name, choice)) in variant.choices.entries.iter().enumerate() {
            let is_annotated_null = index > 0 && !choice.field_type.attributes.is_empty();
            if is_annotated_null || !choice.attributes.is_empty() {
                self.lose_attributes(name.span, "an optional has no choices");
            }
        }
        let class = self.choice(Frame { holder, index: 0 }, variant, marks, node);
        let mut optional = Optional::new(selection.location, Box::new(class));
        optional.selector_field_ranges =
            selection.ranges.into_iter().next().filter(|_| !selection.is_boolean);
        Some(optional.into())
    }

    fn choice(
        &mut self,
        frame: Frame<'t>,
        variant: &'t Variant,
        marks: Marks<'_>,
        parent: SpanNode,
    ) -> FieldClass {
        let choice = variant.choices.type_at(frame.index);
        let node = self.node(parent, "field-class", choice.span);
        self.frames.push(frame);
        let class = self.wrapped_if(variant.wraps(choice), choice, marks, node);
        self.frames.pop();
        class
    }

    fn selection(
        &mut self,
        holder: &Type,
        variant: &Variant,
        tag: &'t Path,
        node: SpanNode,
    ) -> Option<Selection> {
        let binding = self.bind(tag, TAG)?;
        self.spend((binding.targets.len() - 1) * variant.choices.entries.len(), tag.span)
            .then_some(())?;
        let ranges: Vec<_> = variant
            .choices
            .entries
            .iter()
            .map(|(name, _)| self.ranges(name, tag, &binding))
            .collect();
        let ranges: Vec<_> = ranges.into_iter().collect::<Option<_>>()?;
        if variant.choices.is_partial || ranges.is_empty() {
            return None;
        }
        self.warn_of_labels_without_choice(holder, variant, &binding);
        if let Some(why) = obstacle(holder, &ranges, &binding) {
            let what = format!("a variant with the tag {}", shown(tag));
            return self.cannot_resolve(
                tag.span,
                not_in_ratified(self.session.goal(), what, why).at(tag.span),
            );
        }
        let is_boolean = holder.stand_in().is_some()
            && binding.targets.iter().all(|it| is_true(it.field_type, &ranges[0]));
        if !is_boolean {
            self.refuse_booleans(tag, &binding)?;
        }
        let (location, was_reported) = self.locate(tag, &binding)?;
        self.node(node, "selector-field-location", tag.span);
        if was_reported {
            self.silence(node, "selector-field-location");
        }
        Some(Selection { location, ranges, is_boolean })
    }

    /// The values for which some target of the tag has the label `choice`.
    fn ranges(&mut self, choice: &Name, tag: &Path, binding: &Binding<'_>) -> Option<RangeSet> {
        let all_labels = || binding.targets.iter().filter_map(|it| labels(it.field_type));
        let mut found: Vec<_> = all_labels().filter_map(|it| it.get(&choice.text)).collect();
        found.dedup();
        if !found.is_empty() {
            let ranges: RangeSet = found.into_iter().flat_map(|it| it.0.iter().copied()).collect();
            return self
                .spend(ranges.0.len().saturating_sub(1), choice.span)
                .then(|| without_overlap(&ranges));
        }
        if all_labels().any(|it| it.is_partial) {
            return None;
        }
        let message =
            format!("the choice {} is not a label of the tag {}", quoted(&choice.text), shown(tag));
        let mut finding =
            Finding::new(&CHOICE_WITHOUT_LABEL, message).at(choice.span).label("no such label");
        let names = all_labels().next()?.names();
        if self.would_show(choice.span) && names.clone().next().is_some() {
            finding = finding
                .help(format!("its labels are {}", list(names.clone(), "and")))
                .suggest(&choice.text, names);
        }
        self.refuse(
            choice.span,
            finding.related(binding.targets[0].field_type.span, "the type of the tag"),
        )
    }

    fn warn_of_labels_without_choice(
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
                .filter(|it| variant.choices.position(&it.text).is_none())
                .peekable();
            let Some(first) = lone.peek().map(|name| name.span) else { continue };
            let message =
                format!("this variant has no choice for {}", list(lone.map(|it| &*it.text), "or"));
            let at = variant.tag.as_ref().map_or(holder.span, |tag| tag.span);
            let finding = Finding::new(&LABEL_WITHOUT_CHOICE, message)
                .at(at)
                .related(first, "the label is here");
            return self.report(holder.span, finding.help("data with that label cannot be decoded; if nothing follows, add a choice of type `null`"));
        }
    }
}

/// Why no ratified class selects as these labels do.
fn obstacle(holder: &Type, ranges: &[RangeSet], binding: &Binding<'_>) -> Option<&'static str> {
    let signs =
        || binding.targets.iter().filter_map(|it| Some(it.field_type.as_integer()?.is_signed));
    let kept = if holder.stand_in().is_some() { &ranges[..1] } else { ranges };
    if kept.iter().all(|it| it.0.is_empty()) {
        Some("no value selects a choice")
    } else if signs().any(|it| it) && signs().any(|it| !it) {
        Some("that field is signed in some choices and unsigned in others")
    } else if binding.targets.len() > 1
        && overlap(ranges.iter().flat_map(|it| it.0.iter().copied()))
    {
        Some("one value of that field has different labels in different choices")
    } else {
        None
    }
}

/// Whether `selector` stands in for a boolean, and `ranges` are its true values.
fn is_true(selector: &Type, ranges: &RangeSet) -> bool {
    let size = selector.as_integer().and_then(|it| it.bits).map(|bits| bits.length);
    selector.stand_in() == Some(StandIn::Boolean)
        && complement(ranges, capacity(size, false)) == (0..=0).into()
}

/// Gives an option the name of its choice, or the one that the choice's notes restore.
fn named(
    mut option: VariantOption,
    choice: &Name,
    mut attributes: ratified::Attributes,
) -> VariantOption {
    let notes = RatifiedNotes::take(&mut attributes);
    option.name = (!notes.unnamed).then(|| notes.name.unwrap_or_else(|| choice.text.clone()));
    option.attributes(attributes)
}
