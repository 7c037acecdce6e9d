//! Turns the outline of JSON text into the typed model.
//!
//! An unknown property may have a known name and any value (a `length` on a union), so no value
//! can be typed before the kind of its object is known, and that may come last.

use std::collections::HashSet;
use std::fmt;

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::{
    AbsolutePath, ByteOrder, DefaultByteOrder, DiscardReason, EnumMember, Field, FieldPath,
    FieldType, Fragment, Integer, Metadata, Scope, Tag,
};
use crate::error::without_position;
use crate::outline::Node;
use crate::{Map, Value};

/// A part of the model, or why the JSON does not have its shape.
pub(super) type Shaped<T> = Result<T, Box<Fault>>;

/// A value of the wrong shape.
pub(super) struct Fault {
    /// Where the text of the value is in memory, which gives its offset in the whole text.
    pub(super) address: usize,
    pub(super) message: String,
}

pub(super) fn fault(node: &Node<'_>, message: impl fmt::Display) -> Box<Fault> {
    Box::new(Fault { address: node.text.as_ptr().addr(), message: message.to_string() })
}

/// A part of the model that one JSON value gives.
pub(super) trait Read: Sized {
    fn read(node: &Node<'_>) -> Shaped<Self>;
}

/// A part of the model that takes its properties out of an object.
pub(super) trait FromObject: Sized {
    fn take(object: &mut Object<'_>) -> Shaped<Self>;
}

impl<T: FromObject> Read for T {
    fn read(node: &Node<'_>) -> Shaped<Self> {
        T::take(&mut Object::new(node)?)
    }
}

/// The properties of an object that nothing has taken yet.
pub(super) struct Object<'a> {
    pub(super) node: &'a Node<'a>,
    properties: Vec<(String, &'a Node<'a>)>,
}

impl<'a> Object<'a> {
    pub(super) fn new(node: &'a Node<'a>) -> Shaped<Self> {
        if !node.text.starts_with('{') {
            return Err(fault(node, "expected an object"));
        }
        let (mut properties, mut seen) = (Vec::new(), HashSet::new());
        let mut children = node.children.iter();
        while let (Some(key), Some(value)) = (children.next(), children.next()) {
            let name = String::read(key)?;
            if !seen.insert(name.clone()) {
                return Err(fault(key, format_args!("duplicate key `{name}`")));
            }
            properties.push((name, value));
        }
        Ok(Self { node, properties })
    }

    fn position(&self, key: &str) -> Option<usize> {
        self.properties.iter().position(|(name, _)| name == key)
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.position(key).is_some()
    }

    pub(super) fn optional<T: Read>(&mut self, key: &str) -> Shaped<Option<T>> {
        match self.position(key) {
            Some(index) => T::read(self.properties.remove(index).1).map(Some),
            None => Ok(None),
        }
    }

    pub(super) fn required<T: Read>(&mut self, key: &str) -> Shaped<T> {
        match self.position(key) {
            Some(index) => T::read(self.properties.remove(index).1),
            None => Err(fault(self.node, format_args!("missing property `{key}`"))),
        }
    }

    pub(super) fn rest<T: Read>(&mut self) -> Shaped<Map<T>> {
        self.properties.drain(..).map(|(name, value)| Ok((name, T::read(value)?))).collect()
    }
}

impl<T: Read> FromObject for Map<T> {
    fn take(object: &mut Object<'_>) -> Shaped<Self> {
        object.rest()
    }
}

impl<T: Read> Read for Vec<T> {
    fn read(node: &Node<'_>) -> Shaped<Self> {
        if !node.text.starts_with('[') {
            return Err(fault(node, "expected an array"));
        }
        let mut elements = Vec::new();
        for child in &node.children {
            elements.push(T::read(child)?);
        }
        Ok(elements)
    }
}

/// For values that hold no field type and no integer of unbounded size.
macro_rules! read_through_serde {
    ($($type:ty),+) => {$(
        impl Read for $type {
            fn read(node: &Node<'_>) -> Shaped<Self> {
                serde_json::from_str(node.text).map_err(|it| fault(node, without_position(&it)))
            }
        }
    )+};
}

read_through_serde!(bool, String, Value, ByteOrder, DefaultByteOrder, DiscardReason, Scope);
read_through_serde!(crate::DisplayBase);

macro_rules! deserialize_through_outline {
    ($($type:ty),+) => {$(
        /// Needs a deserializer of `serde_json`, which alone can give numbers of any size.
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let json = Box::<RawValue>::deserialize(deserializer)?;
                let root = Node::parse(json.get()).map_err(|it| D::Error::custom(without_position(&it)))?;
                Self::read(&root).map_err(|fault| D::Error::custom(fault.message))
            }
        }
    )+};
}

deserialize_through_outline!(
    AbsolutePath,
    EnumMember,
    Field,
    FieldPath,
    FieldType,
    Fragment,
    Integer,
    Metadata,
    Tag
);
