//! Names for choices. The proposal selects by label where the ratified form selects by range, so a
//! selector gains a label wherever none of its mappings has the ranges of an option.

use std::collections::BTreeMap;

use ctf2_model::RangeSet;
use ctf2_validate::conversion::without_overlap;
use ctf2_validate::resolved::{Class, Kind};
use foldhash::{HashMap, HashSet};

use super::targets::{Address, Target};

/// Labels, by name and by the ranges that they select.
#[derive(Default)]
struct Index {
    ranges: HashMap<String, RangeSet>,
    names: HashMap<RangeSet, String>,
    in_order: Vec<String>,
}

impl Index {
    fn insert(&mut self, name: &str, ranges: RangeSet) {
        self.names.entry(ranges.clone()).or_insert_with(|| name.to_owned());
        self.ranges.insert(name.to_owned(), ranges);
        self.in_order.push(name.to_owned());
    }
}

/// The labels of every selector.
#[derive(Default)]
pub(super) struct Labels {
    /// The mappings of a class, which all its uses share.
    own: HashMap<*const Class, Index>,
    added: BTreeMap<Address, Index>,
    /// Numbers made-up names, so that finding a free one takes few tries.
    serial: usize,
}

impl Labels {
    /// A name for each of `options`, which every one of `targets` then has as a label for exactly
    /// the option's ranges. An option comes with the name that it would like.
    pub(super) fn name_choices<'a>(
        &mut self,
        targets: &[Target<'_>],
        options: impl Iterator<Item = (Option<&'a str>, &'a RangeSet)>,
    ) -> Vec<String> {
        targets.iter().for_each(|target| self.index(target.class));
        let mut taken = HashSet::default();
        let name_choice = |(wish, ranges)| {
            let ranges = without_overlap(ranges);
            let name = self.choose(targets, wish, &ranges, &taken);
            for target in targets {
                if self.ranges_of(target, &name).is_none() {
                    let added = self.added.entry(target.address.clone()).or_default();
                    added.insert(&name, ranges.clone());
                }
            }
            taken.insert(name.clone());
            name
        };
        options.map(name_choice).collect()
    }

    /// The labels that the selector at `address` gains.
    pub(super) fn added(&self, address: &Address) -> impl Iterator<Item = (&str, &RangeSet)> {
        let index = self.added.get(address).into_iter();
        index.flat_map(|it| it.in_order.iter().map(|name| (name.as_str(), &it.ranges[name])))
    }

    /// Whether a selector at or below `address` gains a label.
    pub(super) fn changes(&self, address: &Address) -> bool {
        let mut later = self.added.range::<Address, _>(address..);
        later.next().is_some_and(|(other, _)| other.starts_with(address))
    }

    fn index(&mut self, class: &Class) {
        self.own.entry(class).or_insert_with(|| {
            let mut index = Index::default();
            if let Kind::Integer(integer) = &class.kind {
                for (name, ranges) in integer.mappings.iter() {
                    index.insert(name, without_overlap(ranges));
                }
            }
            index
        });
    }

    fn indexes(&self, target: &Target<'_>) -> impl Iterator<Item = &Index> + use<'_> {
        let own = self.own.get(&std::ptr::from_ref(target.class));
        own.into_iter().chain(self.added.get(&target.address))
    }

    fn ranges_of(&self, target: &Target<'_>, name: &str) -> Option<&RangeSet> {
        self.indexes(target).find_map(|index| index.ranges.get(name))
    }

    fn choose(
        &mut self,
        targets: &[Target<'_>],
        wish: Option<&str>,
        ranges: &RangeSet,
        taken: &HashSet<String>,
    ) -> String {
        let fits = |labels: &Self, name: &str| {
            let agrees = |target| labels.ranges_of(target, name).is_none_or(|it| it == ranges);
            !taken.contains(name) && targets.iter().all(agrees)
        };
        let first = targets.first();
        let wish_as_label =
            wish.filter(|name| first.is_some_and(|it| self.ranges_of(it, name).is_some()));
        let same_ranges = first.and_then(|it| self.indexes(it).find_map(|it| it.names.get(ranges)));
        let candidates = [wish_as_label, same_ranges.map(String::as_str), wish];
        if let Some(name) = candidates.into_iter().flatten().find(|name| fits(self, name)) {
            return name.to_owned();
        }
        loop {
            self.serial += 1;
            let name = format!("{}-{}", wish.unwrap_or("choice"), self.serial);
            if fits(self, &name) {
                return name;
            }
        }
    }
}
