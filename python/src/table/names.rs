//! Names for the columns of a table or a struct, each its own.

use foldhash::HashMap;

/// The names that are taken, each with the last number that was put after it.
#[derive(Default)]
pub(super) struct Names(HashMap<String, usize>);

impl Names {
    /// Takes `name`, unless it is taken.
    pub(super) fn try_claim(&mut self, name: &str) -> Option<String> {
        (!self.0.contains_key(name)).then(|| self.claim(name))
    }

    /// Takes `wanted`, or else the first of `wanted_2`, `wanted_3` and so on that is free.
    pub(super) fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.0.contains_key(&name) {
            let number = self.0.entry(wanted.into()).and_modify(|it| *it += 1).or_default();
            name = format!("{wanted}_{number}");
        }
        self.0.insert(name.clone(), 1);
        name
    }
}
