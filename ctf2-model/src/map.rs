//! JSON objects whose keys are user data.

use std::collections::HashSet;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A map from names to values that keeps its source order. Look-ups scan it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Map<V>(Vec<(String, V)>);

impl<V> Map<V> {
    /// An empty map.
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there is no entry.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The value of `key`.
    pub fn get(&self, key: &str) -> Option<&V> {
        self.iter().find_map(|(name, value)| (name == key).then_some(value))
    }

    /// Sets the value of `key` and returns the earlier one, whose place it keeps.
    pub fn insert(&mut self, key: impl Into<String>, value: V) -> Option<V> {
        let key = key.into();
        match self.0.iter_mut().find(|(name, _)| *name == key) {
            Some((_, earlier)) => Some(std::mem::replace(earlier, value)),
            None => {
                self.0.push((key, value));
                None
            }
        }
    }

    /// Takes the entry for `key` out.
    pub fn remove(&mut self, key: &str) -> Option<V> {
        let index = self.0.iter().position(|(name, _)| name == key)?;
        Some(self.0.remove(index).1)
    }

    /// The entries, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &V)> + Clone {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }
}

impl<V> Default for Map<V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<V: fmt::Debug> fmt::Debug for Map<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

/// As with [`Map::insert`], a repeated key keeps its first place and its last value.
impl<K: Into<String>, V> FromIterator<(K, V)> for Map<V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let entries: Vec<_> = entries.into_iter().map(|(key, value)| (key.into(), value)).collect();
        if repeated_key(&entries).is_none() {
            return Self(entries);
        }
        let mut places = std::collections::HashMap::new();
        let mut merged: Vec<(String, V)> = Vec::new();
        for (key, value) in entries {
            let place = *places.entry(key.clone()).or_insert(merged.len());
            match merged.get_mut(place) {
                Some(entry) => entry.1 = value,
                None => merged.push((key, value)),
            }
        }
        Self(merged)
    }
}

impl<K: Into<String>, W: Into<V>, V, const N: usize> From<[(K, W); N]> for Map<V> {
    fn from(entries: [(K, W); N]) -> Self {
        entries.into_iter().map(|(key, value)| (key, value.into())).collect()
    }
}

impl<V> IntoIterator for Map<V> {
    type Item = (String, V);
    type IntoIter = std::vec::IntoIter<(String, V)>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

fn repeated_key<V>(entries: &[(String, V)]) -> Option<&str> {
    const CHEAPER_TO_SCAN: usize = 16;
    let mut keys = entries.iter().map(|(key, _)| key.as_str()).enumerate();
    if entries.len() <= CHEAPER_TO_SCAN {
        let earlier = |index: usize| entries[..index].iter().map(|(key, _)| key);
        return keys.find(|&(index, key)| earlier(index).any(|other| other == key)).map(|it| it.1);
    }
    let mut seen = HashSet::with_capacity(entries.len());
    keys.map(|(_, key)| key).find(|key| !seen.insert(*key))
}

impl<V: Serialize> Serialize for Map<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de, V: Deserialize<'de>> Deserialize<'de> for Map<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(MapVisitor(PhantomData))
    }
}

struct MapVisitor<V>(PhantomData<V>);

impl<'de, V: Deserialize<'de>> Visitor<'de> for MapVisitor<V> {
    type Value = Map<V>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Map<V>, A::Error> {
        let mut entries = Vec::new();
        while let Some(entry) = map.next_entry()? {
            entries.push(entry);
        }
        match repeated_key(&entries) {
            Some(key) => Err(A::Error::custom(format_args!("duplicate key `{key}`"))),
            None => Ok(Map(entries)),
        }
    }
}
