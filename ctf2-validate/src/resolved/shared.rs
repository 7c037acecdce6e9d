//! Maps that copies of a class share.

use std::ops::Deref;
use std::sync::Arc;

use ctf2_model::Map;

/// A [`Map`] that is cheap to clone, and one word when empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SharedMap<V>(Option<Arc<Map<V>>>);

impl<V> Default for SharedMap<V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<V: Clone> From<&Map<V>> for SharedMap<V> {
    fn from(map: &Map<V>) -> Self {
        Self((!map.is_empty()).then(|| Arc::new(map.clone())))
    }
}

impl<V: 'static> Deref for SharedMap<V> {
    type Target = Map<V>;

    fn deref(&self) -> &Map<V> {
        self.0.as_deref().unwrap_or(const { &Map::new() })
    }
}
