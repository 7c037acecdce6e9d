//! Variants: the labels of a tag name the choices, and give the options their ranges.

use ctf2_model::{self as ratified, FieldClass, FieldLocation, Optional, RangeSet, VariantOption};

use super::Lowerer;
use super::path_lookup::Frame;
use super::path_rules::{Binding, shown};
use super::roles::Marks;
use super::variant_rules::TAG;
use crate::proposal::bound::{Name, Path, Type, Variant};
use crate::proposal::notes::{Notes, RatifiedNotes, StandIn};
use crate::proposal::ranges::{capacity, complement, overlap};
use crate::span_table::SpanNode;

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
        holder: &'t Type<'t>,
        variant: &'t Variant<'t>,
        marks: Marks<'_>,
        node: SpanNode,
    ) -> Option<Box<FieldClass>> {
        let Some(selection) =
            variant.tag.as_ref().and_then(|tag| self.selection(holder, variant, tag, node))
        else {
            for index in 0..variant.choices.entries.len() {
                self.check_only(Frame { holder, index }, node);
            }
            return None;
        };
        if holder.stand_in() == Some(StandIn::Optional) {
            return self.optional(holder, variant, selection, marks, node);
        }
        // The shared rule refuses overlapping labels, and one use of an alias is enough for that.
        let overlaps = overlap(&selection.ranges);
        if overlaps
            && !self.is_dropped
            && self.scope.is_some()
            && !self.context.reported.insert((holder.site, true))
        {
            self.silence(node, "options");
        }
        let list = self.node(node, "options", holder.site);
        let mut options = Vec::with_capacity(selection.ranges.len());
        for (index, ((name, choice), ranges)) in
            variant.choices.entries.iter().zip(selection.ranges).enumerate()
        {
            let frame = Frame { holder, index };
            if ranges.0.is_empty() {
                self.check_only(frame, node);
                continue;
            }
            let option = self.node(list, options.len(), name.site);
            let class = self.choice(frame, marks, option);
            let attributes = &choice.model.user_attrs;
            self.measure(attributes, option);
            options.push(named(
                VariantOption::new(ranges, class).attributes(attributes.clone()),
                name,
            ));
        }
        // No rule refuses overlapping labels in a dropped field, but it cannot be decoded.
        (!(overlaps && self.is_dropped))
            .then(|| ratified::Variant::new(selection.location, options).into())
    }

    fn optional(
        &mut self,
        holder: &'t Type<'t>,
        variant: &'t Variant<'t>,
        selection: Selection,
        marks: Marks<'_>,
        node: SpanNode,
    ) -> Option<Box<FieldClass>> {
        for (index, (name, choice)) in variant.choices.entries.iter().enumerate() {
            let is_annotated_null = index > 0 && !choice.field_type.attributes.is_empty();
            if is_annotated_null || !choice.model.user_attrs.is_empty() {
                self.lose_attributes(name.site, "an optional has no choices");
            }
        }
        let class = self.choice(Frame { holder, index: 0 }, marks, node);
        let mut optional = Optional::new(selection.location, Box::new(class));
        optional.selector_field_ranges =
            selection.ranges.into_iter().next().filter(|_| !selection.is_boolean);
        Some(optional.into())
    }

    fn choice(&mut self, frame: Frame<'t>, marks: Marks<'_>, parent: SpanNode) -> FieldClass {
        let choice = frame.child();
        let node = self.node(parent, "field-class", choice.site);
        self.frames.push(frame);
        let class = self.wrapped_if(frame.member().is_some(), choice, marks, node);
        self.frames.pop();
        class
    }

    fn selection(
        &mut self,
        holder: &Type,
        variant: &Variant,
        tag: &'t Path<'t>,
        node: SpanNode,
    ) -> Option<Selection> {
        let binding = self.bind(tag, TAG)?;
        let choices = &variant.choices.entries;
        self.spend((binding.targets.len() - 1) * choices.len(), tag.site)?;
        // Every choice is checked, even after one that has an error.
        let ranges = Vec::from_iter(choices.iter().map(|(it, _)| self.ranges(it, tag, &binding)));
        let ranges: Vec<_> = ranges.into_iter().collect::<Option<_>>()?;
        if variant.choices.is_partial || ranges.is_empty() {
            return None;
        }
        self.warn_of_labels_without_choice(holder, variant, &binding);
        if let Some(why) = obstacle(holder, &ranges, &binding) {
            let what = format!("a variant with the tag {}", shown(tag));
            return self.has_no_class(tag.site, &what, why);
        }
        let is_boolean = holder.stand_in().is_some()
            && binding.targets.iter().all(|it| is_true(it.field_type, &ranges[0]));
        if !is_boolean {
            self.refuse_booleans(tag, &binding)?;
        }
        let location = self.locate(tag, &binding, node, "selector-field-location")?;
        Some(Selection { location, ranges, is_boolean })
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
    } else if binding.targets.len() > 1 && overlap(ranges) {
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
fn named(mut option: VariantOption, choice: &Name) -> VariantOption {
    let notes = RatifiedNotes::take(&mut option.attributes);
    option.name = (!notes.unnamed).then(|| notes.name.unwrap_or_else(|| choice.text.to_owned()));
    option
}
