//! Variants and optionals. TSDL selects an option by the label of its name (§4.2.2).

use std::mem::take;
use std::rc::Rc;

use ctf2_diagnostics::Site;
use ctf2_diagnostics::wording::quoted;
use ctf2_model::limits::MAX_ALIAS_EXPANSION;
use ctf2_model::{Alignment, IntegerRange, RangeSet};
use ctf2_validate::conversion::{capacity, complement, within};
use ctf2_validate::front_end::limit_exceeded;
use ctf2_validate::resolved::{Class, Location, Name, Optional, Target, Variant};

use super::fields::{Fields, NodeId, Shape, Slot};
use super::labels::Labels;
use super::names::{escaped, unescaped, word};
use super::notes::Topic;
use super::structures::{Siblings, admits};

/// A variant whose options are being added.
struct Selection {
    variant: NodeId,
    /// The fields that can be its tag: several when they lie in an earlier variant.
    tags: Vec<NodeId>,
    values: IntegerRange,
    siblings: Siblings,
}

/// An option for which the tag needs a label.
struct LabelRequest<'a> {
    name: Option<&'a str>,
    /// The name for a new label, when the option has none.
    fallback: &'static str,
    values: RangeSet,
    class: &'a Class,
    site: Site,
}

impl<'a> Fields<'a, '_> {
    pub(super) fn fill_variant(&mut self, id: NodeId, variant: &'a Variant) {
        let Some(mut selection) = self.select(id, &variant.selector) else { return };
        for option in &variant.options {
            let values = within(&option.ranges, selection.values).merged();
            if values.0.is_empty() {
                self.warn(Topic::Unreachable, id, "loses an option that no value can select");
                continue;
            }
            let (name, class, site) = (option.name.as_deref(), &*option.class, option.site);
            let request = LabelRequest { name, fallback: "option", values, class, site };
            let spelling = Some(self.label(&mut selection, request));
            let child =
                self.add(class, Slot { parent: Some(id), spelling, name, ..Slot::default() });
            self.note_attributes(child, site, &option.attributes);
        }
        if self.nodes[id].children.is_empty() {
            let help = "give an option values that the selector can have";
            self.refuse(id, "has no option that can be selected, and TSDL needs one", help);
        }
    }

    pub(super) fn fill_optional(&mut self, id: NodeId, optional: &'a Optional) {
        let Some(mut selection) = self.select(id, &optional.selector) else { return };
        let predicate = "becomes a variant with an empty option: TSDL has no optionals";
        self.warn(Topic::Optional, id, predicate);
        let present = match (&optional.ranges, optional.selector.target) {
            (Some(ranges), Target::Signed | Target::Unsigned) => within(ranges, selection.values),
            _ => complement(&RangeSet::from(0..=0), selection.values),
        };
        let absent = complement(&present, selection.values);
        let (class, site) = (self.nodes[id].class, self.nodes[id].class.site);
        if !absent.0.is_empty() {
            let request =
                LabelRequest { name: None, fallback: "absent", values: absent, class, site };
            let spelling = self.label(&mut selection, request);
            self.add_part(id, Some(spelling), Shape::Wrapper(Alignment::BIT));
        }
        if !present.0.is_empty() {
            let (values, class) = (present.merged(), &*optional.content);
            let request = LabelRequest { name: None, fallback: "present", values, class, site };
            let spelling = Some(self.label(&mut selection, request));
            self.add(class, Slot { parent: Some(id), spelling, ..Slot::default() });
        }
    }

    fn select(&mut self, variant: NodeId, selector: &Location) -> Option<Selection> {
        let tags = self.targets(variant, selector);
        let widest =
            tags.iter().filter_map(|&tag| self.nodes[tag].class.bits()).map(|it| it.length);
        let values = capacity(Some(widest.max()?), selector.target == Target::Signed);
        self.nodes[variant].shape = Shape::Variant(tags[0]);
        self.bring_tag_into_view(variant, tags[0]);
        Some(Selection { variant, tags, values, siblings: Siblings::default() })
    }

    /// Finds or adds the tag's label for an option. In TSDL that label is the option's name too.
    fn label(&mut self, selection: &mut Selection, request: LabelRequest) -> Name {
        let existing = self.existing_label(selection, &request);
        let label = existing.unwrap_or_else(|| self.new_label(selection, &request));
        if let Some(name) = request.name.filter(|&name| name != unescaped(&label)) {
            self.notes.warn(Topic::Option, request.site, || {
                let (name, shown) = (quoted(name), quoted(unescaped(&label)));
                format!("the option {name} becomes {shown}: in TSDL it has the name of its label")
            });
        }
        selection.siblings.insert(&label);
        label
    }

    fn existing_label(&self, selection: &Selection, request: &LabelRequest) -> Option<Name> {
        let (first, others) = selection.tags.split_first()?;
        let all_have = |label: &Name| {
            others.iter().all(|&tag| self.labels_at(tag).of(&request.values).any(|it| it == label))
        };
        let mut usable = self.labels_at(*first).of(&request.values).filter(|label| {
            selection.siblings.admit(label)
                && !self.is_special(selection.variant, unescaped(label), request.class)
                && all_have(label)
        });
        let namesake = usable.clone().find(|label| request.name == Some(unescaped(label)));
        namesake.or_else(|| usable.next()).cloned()
    }

    fn new_label(&mut self, selection: &mut Selection, request: &LabelRequest) -> Name {
        let stem =
            request.name.map(word).filter(|it| !it.is_empty()).unwrap_or(request.fallback.into());
        let Selection { variant, tags, siblings, values } = selection;
        let mut suffixes =
            self.labels_mut(tags[0]).map(|it| take(&mut it.suffixes)).unwrap_or_default();
        let is_free = |name: &str| {
            let spelling = escaped(name);
            admits(&siblings.shown, &spelling)
                && !self.is_special(*variant, name, request.class)
                && tags.iter().all(|&tag| !self.labels_at(tag).contains(&spelling))
        };
        let name =
            if is_free(&stem) { stem.into_owned() } else { suffixes.first_free(&stem, is_free) };
        if let Some(labels) = self.labels_mut(tags[0]) {
            labels.suffixes = suffixes;
        }
        let label = Name::from(escaped(&name));
        for &tag in tags.iter() {
            // Rename a matching label that is not an identifier: no other variant can be using it.
            let unusable =
                |it: &&Name| request.name == Some(it) && !admits(&Default::default(), it);
            let replaced = self.labels_at(tag).of(&request.values).find(unusable).cloned();
            let Some(labels) = self.labels_mut(tag) else { continue };
            match &replaced {
                Some(old) => labels.rename(old, label.clone()),
                None => labels.push(label.clone(), request.values.clone(), *values),
            }
            let (new, why) = (quoted(&label), "TSDL selects an option by the label of its name");
            let change = match replaced {
                Some(old) => format!("has {new} for its label {}", quoted(&old)),
                None => format!("gains the label {new}"),
            };
            self.warn(Topic::Label, tag, format_args!("{change}: {why}"));
        }
        label
    }

    fn labels_at(&self, tag: NodeId) -> &Labels {
        match &self.nodes[tag].shape {
            Shape::Integer(_, labels) => labels,
            _ => &self.no_labels,
        }
    }

    /// The labels of `tag` for editing, copied first if other uses of the class share them.
    fn labels_mut(&mut self, tag: NodeId) -> Option<&mut Labels> {
        let Shape::Integer(_, labels) = &mut self.nodes[tag].shape else { return None };
        if self.copied_labels > MAX_ALIAS_EXPANSION {
            return None;
        }
        if Rc::strong_count(labels) > 1 {
            self.copied_labels += labels.list().len();
            if self.copied_labels > MAX_ALIAS_EXPANSION {
                let what = "the tags of variants need too many copies of their labels";
                self.notes.report(limit_exceeded(what, "MAX_ALIAS_EXPANSION", MAX_ALIAS_EXPANSION));
            }
        }
        Some(Rc::make_mut(labels))
    }
}
