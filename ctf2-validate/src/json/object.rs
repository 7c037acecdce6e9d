//! The properties of an object, sorted by whether its kind can have them.

use ctf2_diagnostics::{Finding, Findings};

use super::tree::{Kind, Node};
use super::typed_values::MISSING_PROPERTY;

/// An object, and the keys that its kind can have.
#[derive(Debug)]
pub(crate) struct Object<'a> {
    pub(crate) node: Node<'a>,
    /// What messages call the object.
    pub(crate) what: &'a str,
    keys: &'static [&'static [&'static str]],
    known: Vec<(&'static str, Node<'a>)>,
    unknown: Vec<Node<'a>>,
}

impl<'a> Object<'a> {
    /// Sorts the properties of `node` by whether they are in one of the groups of `keys`.
    /// Messages call the object "this `what`".
    pub(crate) fn read(
        node: Node<'a>,
        what: &'a str,
        keys: &'static [&'static [&'static str]],
        findings: &mut Findings,
    ) -> Option<Self> {
        node.read_kind(Kind::Object, findings)?;
        let mut object =
            Self { node, what, keys, known: Vec::with_capacity(8), unknown: Vec::new() };
        for property in node.children() {
            let written = property.key().unwrap_or_default();
            match keys.iter().find_map(|group| group.iter().find(|key| **key == written)) {
                Some(key) => object.adopt(key, property),
                None => object.unknown.push(property),
            }
        }
        Some(object)
    }

    /// Takes out the properties whose keys are unknown, for the dialect to judge.
    pub(crate) fn take_unknown(&mut self) -> Vec<Node<'a>> {
        std::mem::take(&mut self.unknown)
    }

    /// All the keys that the object can have.
    pub(crate) fn keys(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.keys.iter().flat_map(|group| group.iter().copied())
    }

    /// The keys that it can have and lacks: those that an unknown one may be a slip for.
    pub(crate) fn absent_keys(&self) -> impl Iterator<Item = &'static str> {
        self.keys().filter(|key| self.get(key).is_none())
    }

    /// Takes `node` as the value of `key`.
    pub(crate) fn adopt(&mut self, key: &'static str, node: Node<'a>) {
        self.known.push((key, node));
    }

    /// The value of `key`.
    #[inline]
    pub(crate) fn get(&self, key: &str) -> Option<Node<'a>> {
        self.known.iter().find(|(known, _)| *known == key).map(|&(_, node)| node)
    }

    /// The finding that `key` is absent.
    pub(crate) fn missing(&self, key: &str) -> Finding {
        Finding::new(&MISSING_PROPERTY, format!("this {} has no `{key}`", self.what))
            .at(self.node.highlight())
            .label(format!("`{key}` is required"))
    }
}
