//! A whole metadata stream: one JSON array that opens with `"CTF 2"`.

use std::io::{self, Write};

use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::Fragment;
use super::read::{Read, Shaped, fault};
use crate::error::TooDeep;
use crate::nesting::Nested;
use crate::outline::Node;
use crate::packets::text_of;
use crate::spacing::json_line;
use crate::{ReadError, Spacing};

/// A metadata stream: the version string, then fragments in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Metadata {
    /// The fragments that follow the version string.
    pub fragments: Vec<Fragment>,
}

impl Metadata {
    /// The first element of the metadata array.
    pub const VERSION: &str = "CTF 2";

    /// A stream with no fragment yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Appends a fragment.
    #[must_use]
    pub fn with(mut self, fragment: impl Into<Fragment>) -> Self {
        self.fragments.push(fragment.into());
        self
    }

    /// Reads a `metadata` file of the proposal, plain or in packets.
    ///
    /// It stops at the first fault of syntax or shape. `ctf2-validate` reports them all, and the
    /// faults of meaning too.
    pub fn from_bytes(file: &[u8]) -> Result<Self, ReadError> {
        let text = text_of(file)?;
        Self::read(&Node::parse(&text).map_err(ReadError::new)?).map_err(|fault| {
            let before = &text.as_bytes()[..fault.address - text.as_ptr().addr()];
            ReadError::at_line(1 + memchr::memchr_iter(b'\n', before).count(), fault.message)
        })
    }

    /// Writes the JSON array. The same model always gives the same bytes.
    ///
    /// Fails before writing if field types nest beyond the limit `MAX_FIELD_CLASS_DEPTH`.
    pub fn write(&self, mut out: impl Write, spacing: Spacing) -> io::Result<()> {
        out.write_all(self.to_text(spacing)?.as_bytes())
    }

    /// What [`write`](Self::write) writes, as a string.
    pub fn to_text(&self, spacing: Spacing) -> io::Result<String> {
        if self.fragments.iter().any(is_too_deep) {
            return Err(TooDeep::Fields.into());
        }
        Ok(json_line(b"", self, spacing))
    }
}

fn is_too_deep(fragment: &Fragment) -> bool {
    match fragment {
        Fragment::FieldTypeAlias(alias) => alias.field_type.is_too_deep(),
        other => other.scopes().any(|(_, field_type)| field_type.is_too_deep()),
    }
}

impl FromIterator<Fragment> for Metadata {
    fn from_iter<I: IntoIterator<Item = Fragment>>(fragments: I) -> Self {
        Self { fragments: Vec::from_iter(fragments) }
    }
}

impl Serialize for Metadata {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut array = serializer.serialize_seq(Some(1 + self.fragments.len()))?;
        array.serialize_element(Self::VERSION)?;
        self.fragments.iter().try_for_each(|fragment| array.serialize_element(fragment))?;
        array.end()
    }
}

impl Read for Metadata {
    fn read(node: &Node<'_>) -> Shaped<Self> {
        let mut elements = node.children.iter();
        let version = elements.next().and_then(|first| String::read(first).ok());
        if !node.text.starts_with('[') || version.as_deref() != Some(Self::VERSION) {
            return Err(fault(node, "expected an array that opens with \"CTF 2\""));
        }
        let fragment = |node| match Fragment::read(node)? {
            fragment if is_too_deep(&fragment) => Err(fault(node, TooDeep::Fields)),
            fragment => Ok(fragment),
        };
        elements.map(fragment).collect()
    }
}
