//! Deserialization of the ratified objects in one pass.
//!
//! `type` may come last, so each property is read with the Rust type that the first kind of object
//! to declare it gives it. The object then takes the properties that it knows, and any left over
//! are refused. Nothing is buffered as untyped JSON, which would lose positions and large integers.

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::{DeserializeOwned, Error, IntoDeserializer, MapAccess, Visitor};

/// Reads the value of one property from the map `A`.
pub(crate) type ReadValue<A, E> = fn(&mut A) -> Result<Box<dyn Any>, E>;

/// The [`ReadValue`] of a property of type `T`.
pub(crate) fn read_value<'de, T: DeserializeOwned + Any, A: MapAccess<'de>>(
    map: &mut A,
) -> Result<Box<dyn Any>, A::Error> {
    Ok(Box::new(map.next_value::<T>()?))
}

/// An object that is built from its properties once all are read.
pub(crate) trait FromProperties: Sized {
    /// How to read the property `key`, if the object can have it.
    fn reader<'de, A: MapAccess<'de>>(key: &str) -> Option<ReadValue<A, A::Error>>;

    fn take<E: Error>(found: &mut Properties) -> Result<Self, E>;
}

/// The properties of an object that nothing has taken yet.
pub(crate) struct Properties(Vec<(String, Box<dyn Any>)>);

impl Properties {
    pub(crate) fn optional<T, E>(&mut self, key: &str) -> Result<Option<T>, E>
    where
        T: DeserializeOwned + Any,
        E: Error,
    {
        let Some(index) = self.0.iter().position(|(found, _)| found == key) else {
            return Ok(None);
        };
        let value: Result<T, E> = match self.0.remove(index).1.downcast() {
            Ok(value) => Ok(*value),
            Err(other) => match other.downcast_ref() {
                Some(Id::Number(number)) => T::deserialize(number.into_deserializer()),
                Some(Id::Text(text)) => T::deserialize(text.as_str().into_deserializer()),
                None => Err(E::custom("two kinds of object give the property different types")),
            },
        };
        value.map(Some).map_err(|_| E::custom(format_args!("invalid value for `{key}`")))
    }

    /// The `type` property.
    pub(crate) fn type_name<E: Error>(&mut self) -> Result<String, E> {
        self.optional("type")?.ok_or_else(|| E::missing_field("type"))
    }
}

/// The one property whose Rust type depends on `type`: the `id` of a clock class is a string, and
/// that of another class is a number.
#[derive(Deserialize)]
#[serde(untagged, expecting = "an ID")]
pub(crate) enum Id {
    Number(u64),
    Text(String),
}

pub(crate) struct ObjectVisitor<T>(pub(crate) PhantomData<T>);

impl<'de, T: FromProperties> Visitor<'de> for ObjectVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
        let unknown = |key: &str| A::Error::custom(format_args!("unknown property `{key}`"));
        let mut found = Properties(Vec::new());
        while let Some(key) = map.next_key::<String>()? {
            let value = T::reader::<A>(&key).ok_or_else(|| unknown(&key))?(&mut map)?;
            if found.0.iter().any(|(earlier, _)| *earlier == key) {
                return Err(A::Error::custom(format_args!("duplicate field `{key}`")));
            }
            found.0.push((key, value));
        }
        let object = T::take(&mut found)?;
        found.0.first().map_or(Ok(object), |(key, _)| Err(unknown(key)))
    }
}

/// Implements `Deserialize` for types that are [`FromProperties`].
macro_rules! deserialize_objects {
    ($($object:ident),+) => {$(
        impl<'de> serde::Deserialize<'de> for $object {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let visitor = $crate::deserialize::ObjectVisitor(std::marker::PhantomData);
                deserializer.deserialize_map(visitor)
            }
        }
    )+};
}

pub(crate) use deserialize_objects;
