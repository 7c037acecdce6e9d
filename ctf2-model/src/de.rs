//! Deserialization of objects in one pass.
//!
//! `type` may come last, so every property is first read into its slot, whose type does not depend
//! on the object. The object then takes the properties that it knows, and any left over are
//! refused. Nothing is buffered as untyped JSON, which would lose positions and large integers.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::{
    Alignment, Attributes, BitOrder, ByteOrder, ClockOffset, ClockOrigin, CustomClockOrigin,
    DataStreamClassId, DisplayBase, Encoding, Environment, EventRecordClassId, Extensions,
    FieldClass, FieldLocation, Fragment, Integer, Mappings, Member, PathElement, RangeSet, Roles,
    Scope, Uuid, VariantOption, Version,
};

/// An object that can take its properties out of those found.
pub(crate) trait FromProperties: Sized {
    fn take<E: Error>(found: &mut Properties) -> Result<Self, E>;
}

/// The value found for one property, if any.
pub(crate) struct Slot<T> {
    key: &'static str,
    value: Option<T>,
}

impl<T> Slot<T> {
    fn fill<'de, A: MapAccess<'de>>(&mut self, map: &mut A) -> Result<(), A::Error>
    where
        T: Deserialize<'de>,
    {
        match self.value.replace(map.next_value()?) {
            Some(_) => Err(A::Error::duplicate_field(self.key)),
            None => Ok(()),
        }
    }

    pub(crate) fn optional<U: FromSlot<T>, E: Error>(&mut self) -> Result<Option<U>, E> {
        let wrong = || E::custom(format_args!("invalid value for `{}`", self.key));
        self.value.take().map(|value| U::from_slot(value).ok_or_else(wrong)).transpose()
    }

    pub(crate) fn required<U: FromSlot<T>, E: Error>(&mut self) -> Result<U, E> {
        self.optional()?.or_else(U::implied).ok_or_else(|| E::missing_field(self.key))
    }
}

/// Narrows the content of a slot to what one object wants of that property.
pub(crate) trait FromSlot<T>: Sized {
    fn from_slot(value: T) -> Option<Self>;

    /// The value of a property that is always written, yet may be absent.
    fn implied() -> Option<Self> {
        None
    }
}

impl<T> FromSlot<T> for T {
    fn from_slot(value: T) -> Option<T> {
        Some(value)
    }
}

impl FromSlot<FieldClass> for Box<FieldClass> {
    fn from_slot(class: FieldClass) -> Option<Self> {
        Some(Box::new(class))
    }
}

macro_rules! properties {
    ($($field:ident = $key:literal: $type:ty,)+) => {
        /// A slot for every property of every object.
        pub(crate) struct Properties {
            $(pub(crate) $field: Slot<$type>,)+
        }

        impl Properties {
            /// Boxed, so that nested objects take little stack.
            fn empty() -> Box<Self> {
                Box::new(Self { $($field: Slot { key: $key, value: None },)+ })
            }

            fn fill<'de, A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<(), A::Error> {
                match key {
                    $($key => self.$field.fill(map),)+
                    _ => Err(unknown_property(key)),
                }
            }

            fn left_over(&self) -> Option<&'static str> {
                [$(self.$field.value.as_ref().map(|_| $key)),+].into_iter().flatten().next()
            }
        }
    };
}

properties! {
    kind = "type": String,
    accuracy = "accuracy": u64,
    alignment = "alignment": Alignment,
    attributes = "attributes": Attributes,
    bit_order = "bit-order": BitOrder,
    byte_order = "byte-order": ByteOrder,
    cycles = "cycles": u64,
    data_stream_class_id = "data-stream-class-id": DataStreamClassId,
    default_clock_class_id = "default-clock-class-id": String,
    description = "description": String,
    element_field_class = "element-field-class": FieldClass,
    encoding = "encoding": Encoding,
    environment = "environment": Environment,
    event_record_common_context_field_class = "event-record-common-context-field-class": FieldClass,
    event_record_header_field_class = "event-record-header-field-class": FieldClass,
    extensions = "extensions": Extensions,
    field_class = "field-class": FieldClass,
    flags = "flags": Mappings,
    frequency = "frequency": u64,
    id = "id": Id,
    length = "length": u64,
    length_field_location = "length-field-location": FieldLocation,
    mappings = "mappings": Mappings,
    media_type = "media-type": String,
    member_classes = "member-classes": Vec<Member>,
    minimum_alignment = "minimum-alignment": Alignment,
    name = "name": String,
    namespace = "namespace": String,
    offset_from_origin = "offset-from-origin": ClockOffset,
    options = "options": Vec<VariantOption>,
    origin = "origin": Origin,
    packet_context_field_class = "packet-context-field-class": FieldClass,
    packet_header_field_class = "packet-header-field-class": FieldClass,
    path = "path": Vec<PathElement>,
    payload_field_class = "payload-field-class": FieldClass,
    precision = "precision": u64,
    preferred_display_base = "preferred-display-base": DisplayBase,
    roles = "roles": Roles,
    seconds = "seconds": Integer,
    selector_field_location = "selector-field-location": FieldLocation,
    selector_field_ranges = "selector-field-ranges": RangeSet,
    specific_context_field_class = "specific-context-field-class": FieldClass,
    uid = "uid": String,
    uuid = "uuid": Uuid,
    version = "version": Version,
}

fn unknown_property<E: Error>(key: &str) -> E {
    E::custom(format_args!("unknown property `{key}`"))
}

/// A clock class has a string for its `id`; the other classes have a number.
#[derive(Deserialize)]
#[serde(untagged, expecting = "an ID")]
pub(crate) enum Id {
    Number(u64),
    Text(String),
}

impl FromSlot<Id> for String {
    fn from_slot(id: Id) -> Option<Self> {
        if let Id::Text(text) = id { Some(text) } else { None }
    }
}

macro_rules! numeric_ids {
    ($($id:ident),+) => {$(
        impl FromSlot<Id> for $id {
            fn from_slot(id: Id) -> Option<Self> {
                if let Id::Number(number) = id { Some(Self(number)) } else { None }
            }

            fn implied() -> Option<Self> {
                Some(Self(0))
            }
        }
    )+};
}

numeric_ids!(DataStreamClassId, EventRecordClassId);

/// The `origin` of a field location or of a clock class.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a scope, \"unix-epoch\" or a clock origin object")]
pub(crate) enum Origin {
    Name(String),
    Object(CustomClockOrigin),
}

impl FromSlot<Origin> for Scope {
    fn from_slot(origin: Origin) -> Option<Self> {
        if let Origin::Name(name) = origin { Self::from_name(&name) } else { None }
    }
}

impl FromSlot<Origin> for ClockOrigin {
    fn from_slot(origin: Origin) -> Option<Self> {
        match origin {
            Origin::Name(name) => (name == Self::UNIX_EPOCH).then_some(Self::UnixEpoch),
            Origin::Object(custom) => Some(Self::Custom(custom)),
        }
    }
}

struct ObjectVisitor<T>(PhantomData<T>);

impl<'de, T: FromProperties> Visitor<'de> for ObjectVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
        let mut found = Properties::empty();
        while let Some(key) = map.next_key::<String>()? {
            found.fill(&key, &mut map)?;
        }
        let object = T::take(&mut found)?;
        found.left_over().map_or(Ok(object), |key| Err(unknown_property(key)))
    }
}

macro_rules! deserialize_objects {
    ($($object:ident),+) => {$(
        impl<'de> Deserialize<'de> for $object {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_map(ObjectVisitor(PhantomData))
            }
        }
    )+};
}

deserialize_objects!(
    Fragment,
    Member,
    VariantOption,
    FieldLocation,
    ClockOffset,
    CustomClockOrigin
);

impl<'de> Deserialize<'de> for FieldClass {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(FieldClassVisitor)
    }
}

struct FieldClassVisitor;

impl<'de> Visitor<'de> for FieldClassVisitor {
    type Value = FieldClass;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a field class or the name of an alias")
    }

    fn visit_str<E>(self, alias: &str) -> Result<FieldClass, E> {
        Ok(alias.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<FieldClass, A::Error> {
        ObjectVisitor(PhantomData).visit_map(map)
    }
}
