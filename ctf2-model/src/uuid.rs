//! UUIDs.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The 16 bytes of a UUID, in order. It displays in canonical form, in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Uuid(pub [u8; 16]);

impl Uuid {
    /// Reads the canonical 8-4-4-4-12 form, in either case.
    pub fn parse(text: &str) -> Option<Self> {
        let uuid: ::uuid::fmt::Hyphenated = text.parse().ok()?;
        Some(Self(uuid.into_uuid().into_bytes()))
    }
}

impl From<[u8; 16]> for Uuid {
    fn from(bytes: [u8; 16]) -> Self {
        Self(bytes)
    }
}

impl fmt::Display for Uuid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        ::uuid::Uuid::from_bytes(self.0).fmt(f)
    }
}
