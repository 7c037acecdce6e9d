//! The pattern that every m-map of the proposal follows.

use crate::{Map, Value};

/// Custom data, by namespace.
pub type UserAttrs = Map<Value>;

/// The properties of an object that the proposal does not list for it, in their source order.
pub type UnknownProperties = Map<Value>;

/// Declares an object that keeps the properties that it does not know.
macro_rules! m_map {
    (
        $(#[$($meta:tt)+])*
        pub struct $name:ident {
            $(required { $($required:tt)* })?
            $(optional { $($optional:tt)* })?
            $(defaulted { $($defaulted:tt)* })?
        }
    ) => {
        $crate::object::declare_object! {
            read by $crate::proposal::m_map::from_object;
            $(#[$($meta)+])*
            pub struct $name {
                $(required { $($required)* })?
                $(optional { $($optional)* })?
                defaulted { $($($defaulted)*)? }
                rest {
                    /// Properties that the proposal does not list here. They are written in line.
                    unknown: UnknownProperties,
                }
            }
        }
    };
}

/// An [`m_map!`] that may carry user attributes.
macro_rules! annotated_m_map {
    (
        $(#[$($meta:tt)+])*
        pub struct $name:ident {
            $(required { $($required:tt)* })?
            $(optional { $($optional:tt)* })?
            $(defaulted { $($defaulted:tt)* })?
        }
    ) => {
        $crate::proposal::m_map::m_map! {
            $(#[$($meta)+])*
            pub struct $name {
                $(required { $($required)* })?
                $(optional { $($optional)* })?
                defaulted {
                    $($($defaulted)*)?
                    /// Custom data by namespace. Decoding never depends on it.
                    user_attrs: UserAttrs,
                }
            }
        }
    };
}

macro_rules! from_object {
    ($name:ident [] [$($required:ident)*] [$($optional:ident)*] [$($defaulted:ident)*]) => {
        impl $crate::proposal::read::FromObject for $name {
            fn take(object: &mut $crate::proposal::read::Object<'_>) -> $crate::proposal::read::Shaped<Self> {
                Ok(Self {
                    $($required: object.required($crate::object::key!($required))?,)*
                    $($optional: object.optional($crate::object::key!($optional))?,)*
                    $($defaulted: $crate::proposal::m_map::defaulted!(object, $defaulted),)*
                })
            }
        }
    };
}

/// `unknown` is an object's last field, so it gets what the others leave.
macro_rules! defaulted {
    ($object:ident, unknown) => {
        $object.rest()?
    };
    ($object:ident, $field:ident) => {
        $object.optional($crate::object::key!($field))?.unwrap_or_default()
    };
}

pub(super) use annotated_m_map;
pub(super) use defaulted;
pub(super) use from_object;
pub(super) use m_map;
