//! The text of every key and value of a JSON text, as serde_json finds them in one pass.
//!
//! It stands in for `serde_json::Value`, which rounds large numbers, drops duplicate keys, forgets
//! positions, and has a limit on depth that cannot be set.

use std::fmt;

use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::error::TooDeep;
use crate::limits::MAX_JSON_DEPTH;

/// One key or value.
pub(crate) struct Node<'a> {
    pub(crate) text: &'a str,
    /// The elements of an array, or the keys and values of an object in turn.
    pub(crate) children: Vec<Node<'a>>,
}

impl<'a> Node<'a> {
    /// Fails unless `json` is well formed and nests within [`MAX_JSON_DEPTH`].
    pub(crate) fn parse(json: &'a str) -> serde_json::Result<Self> {
        parse_unbounded(json, NodeSeed { rest: json.trim_ascii_start(), depth: 0 })
    }
}

/// Reads all of `json` without serde_json's limit on depth, which stops at 41 nested structures.
pub(crate) fn parse_unbounded<'a, S: DeserializeSeed<'a>>(
    json: &'a str,
    seed: S,
) -> serde_json::Result<S::Value> {
    let mut deserializer = serde_json::Deserializer::from_str(json);
    deserializer.disable_recursion_limit();
    let value = seed.deserialize(&mut deserializer)?;
    deserializer.end().map(|()| value)
}

/// Reads the value with which `rest` starts. Serde cannot peek, so the text tells whether to enter
/// the value or to take it raw.
struct NodeSeed<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> NodeSeed<'a> {
    /// An array or an object, given how to read the child that has a certain index.
    fn container<E>(
        self,
        mut read: impl FnMut(usize, Self) -> Result<Option<Node<'a>>, E>,
    ) -> Result<Node<'a>, E> {
        let (mut rest, mut children) = (&self.rest[1..], Vec::new());
        loop {
            rest = rest.trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
            let Some(child) = read(children.len(), Self { rest, depth: self.depth + 1 })? else {
                return Ok(Node { text: &self.rest[..=self.rest.len() - rest.len()], children });
            };
            rest = &rest[child.text.len()..];
            children.push(child);
        }
    }
}

impl<'a> DeserializeSeed<'a> for NodeSeed<'a> {
    type Value = Node<'a>;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Node<'a>, D::Error> {
        match self.rest.starts_with(['[', '{']) {
            true if self.depth == MAX_JSON_DEPTH => Err(D::Error::custom(TooDeep::Json)),
            true => deserializer.deserialize_any(self),
            false => {
                let text = <&RawValue>::deserialize(deserializer)?.get();
                Ok(Node { text, children: Vec::new() })
            }
        }
    }
}

impl<'a> Visitor<'a> for NodeSeed<'a> {
    type Value = Node<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut array: A) -> Result<Node<'a>, A::Error> {
        self.container(|_, seed| array.next_element_seed(seed))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Node<'a>, A::Error> {
        self.container(|index, seed| match index % 2 {
            0 => object.next_key_seed(seed),
            _ => object.next_value_seed(seed).map(Some),
        })
    }
}
