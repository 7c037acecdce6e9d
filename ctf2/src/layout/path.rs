//! Paths of fields: as text for people, and as keys by which locations find their targets.

use std::borrow::Cow;

use ctf2_model::Scope;
use ctf2_model::limits::MAX_SHOWN_CHARACTERS;
use ctf2_validate::resolved::Name;
use foldhash::HashMap;

/// One step from a field to one that lies in it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step<'a> {
    Member(&'a str),
    Element,
    Option(usize, Option<&'a str>),
    Content,
}

/// A name, cut short if it is so long that repeating it would swell the output.
pub fn clipped(name: &str) -> Cow<'_, str> {
    match name.char_indices().nth(MAX_SHOWN_CHARACTERS) {
        Some((end, _)) => format!("{}…", &name[..end]).into(),
        None => name.into(),
    }
}

/// The first word of a path.
pub fn scope_label(scope: Scope) -> &'static str {
    scope.name().trim_start_matches("event-record-")
}

/// A path such as `payload.rows[].value<text>`, from its steps, the last first. A long path loses
/// its middle.
pub(crate) fn path_text<'a>(scope: Scope, steps_back: impl Iterator<Item = Step<'a>>) -> String {
    let mut pieces = Vec::new();
    let mut length = 0;
    for step in steps_back {
        if length > MAX_SHOWN_CHARACTERS {
            pieces.push(".…".to_owned());
            break;
        }
        let piece = match step {
            Step::Member(name) => format!(".{}", clipped(name)),
            Step::Element => "[]".to_owned(),
            Step::Option(_, Some(name)) => format!("<{}>", clipped(name)),
            Step::Option(index, None) => format!("<{index}>"),
            Step::Content => "?".to_owned(),
        };
        length += piece.len();
        pieces.push(piece);
    }
    std::iter::once(scope_label(scope)).chain(pieces.iter().rev().map(String::as_str)).collect()
}

/// A path of member names within one scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PathNode(usize);

impl PathNode {
    pub(crate) const ROOT: Self = Self(0);
}

/// Holds a value for each path of member names in one scope.
#[derive(Debug, Default)]
pub(crate) struct PathTable<T> {
    nodes: HashMap<(PathNode, Key), PathNode>,
    values: Vec<T>,
    /// An alias can repeat a long name very often, so each is read once and then known by its
    /// address. The classes that hold it outlive the table.
    long_names: HashMap<Name, usize>,
    long_addresses: HashMap<usize, usize>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
enum Key {
    Short(Name),
    Long(usize),
}

pub(crate) fn is_long(name: &str) -> bool {
    name.len() > MAX_SHOWN_CHARACTERS
}

impl<T: Default> PathTable<T> {
    /// The path that continues `parent` with `name`.
    pub(crate) fn enter(&mut self, parent: PathNode, name: &Name) -> PathNode {
        let key = if is_long(name) {
            let fresh = self.long_names.len();
            let number = || *self.long_names.entry(name.clone()).or_insert(fresh);
            Key::Long(*self.long_addresses.entry(name.as_ptr().addr()).or_insert_with(number))
        } else {
            Key::Short(name.clone())
        };
        let fresh = PathNode(self.nodes.len() + 1);
        *self.nodes.entry((parent, key)).or_insert(fresh)
    }

    pub(crate) fn value_mut(&mut self, node: PathNode) -> &mut T {
        if self.values.len() <= node.0 {
            self.values.resize_with(node.0 + 1, T::default);
        }
        &mut self.values[node.0]
    }

    pub(crate) fn get(&self, path: &[Name]) -> Option<&T> {
        let step = |node, name| self.nodes.get(&(node, self.key(name)?)).copied();
        self.values.get(path.iter().try_fold(PathNode::ROOT, step)?.0)
    }

    fn key(&self, name: &Name) -> Option<Key> {
        if !is_long(name) {
            return Some(Key::Short(name.clone()));
        }
        let known = self.long_addresses.get(&name.as_ptr().addr());
        known.or_else(|| self.long_names.get(name)).copied().map(Key::Long)
    }
}
