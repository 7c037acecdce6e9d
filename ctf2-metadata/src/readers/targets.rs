//! The traits of the labels of lengths and selectors.

use ctf2_model::IntegerRange;
use ctf2_validate::resolved::{Class, Integer, Kind, Name, Variant};
use foldhash::{HashMap, HashSet};

use super::locations::Surroundings;
use super::quirk::Trait;
use super::sightings::Sightings;

/// What has been worked out for each selector, since many variants may share one.
#[derive(Default)]
pub(super) struct Labels(HashMap<*const Integer, Selector>);

struct Selector {
    labels: HashSet<String>,
    has_overlap: bool,
}

impl Labels {
    pub(super) fn scan(&mut self, class: &Class, around: &Surroundings, sightings: &mut Sightings) {
        let Some(location) = class.location() else { return };
        let target = around.root(location.scope).and_then(|root| integer_at(root, &location.path));
        let Some(target) = target.filter(|it| !it.mappings.is_empty()) else { return };
        match &class.kind {
            Kind::Variant(variant) => {
                let selector = self.0.entry(target).or_insert_with(|| Selector::new(target));
                let at = class.site.property("selector-field-location");
                sightings.note_if(selector.has_overlap, Trait::OverlapInTag, at);
                selector.scan_options(variant, sightings);
            }
            Kind::Optional(_) => {}
            _ => sightings
                .note(Trait::LengthWithLabels, class.site.property("length-field-location")),
        }
    }
}

impl Selector {
    fn new(integer: &Integer) -> Self {
        let mut ranges: Vec<&IntegerRange> =
            integer.mappings.iter().flat_map(|(_, set)| &set.0).collect();
        ranges.sort_unstable();
        Self {
            labels: integer.mappings.iter().map(|(label, _)| label.to_string()).collect(),
            has_overlap: ranges.windows(2).any(|pair| pair[1].lower <= pair[0].upper),
        }
    }

    fn scan_options(&self, variant: &Variant, sightings: &mut Sightings) {
        for option in &variant.options {
            let Some(name) = &option.name else { continue };
            let is_escaped =
                !self.labels.contains(&**name) && self.labels.contains(&format!("_{name}"));
            sightings.note_if(is_escaped, Trait::EscapedLabel, option.site.property("name"));
        }
    }
}

/// The first integer class to which `path` leads from `class`.
fn integer_at<'a>(class: &'a Class, path: &[Name]) -> Option<&'a Integer> {
    match (&class.kind, path) {
        (Kind::Integer(integer), []) => Some(integer),
        (Kind::Structure(structure), _) => {
            let (name, rest) = path.split_first()?;
            integer_at(&structure.members[structure.position(name)?].class, rest)
        }
        _ => class.children().find_map(|child| integer_at(child, path)),
    }
}
