//! The paths of the field locations that lead into one scope.

use ctf2_model::Scope;
use ctf2_validate::resolved::Class;
use foldhash::HashMap;

/// A path of member names with which some location starts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Prefix(usize);

const EMPTY: Prefix = Prefix(0);

#[derive(Default)]
pub(super) struct LocationPaths<'a>(HashMap<(Prefix, &'a str), Prefix>);

impl<'a> LocationPaths<'a> {
    /// Adds the locations in `class` that lead into `scope`.
    pub(super) fn gather(&mut self, class: &'a Class, scope: Scope) {
        if let Some(location) = class.location().filter(|it| it.scope == scope) {
            location.path.iter().fold(EMPTY, |prefix, name| {
                let unused = Prefix(self.0.len() + 1);
                *self.0.entry((prefix, name)).or_insert(unused)
            });
        }
        class.children().filter(|it| it.has_location()).for_each(|it| self.gather(it, scope));
    }

    /// The empty path, if there is any location.
    pub(super) fn start(&self) -> Option<Prefix> {
        (!self.0.is_empty()).then_some(EMPTY)
    }

    /// The path that is longer by `name`, if some location goes on that way.
    pub(super) fn step(&self, prefix: Prefix, name: &'a str) -> Option<Prefix> {
        self.0.get(&(prefix, name)).copied()
    }
}
