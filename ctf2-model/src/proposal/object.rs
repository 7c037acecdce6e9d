//! The pattern that every object of the proposal (an "m-map") follows.

use crate::{Map, Value};

/// Custom data, by namespace.
pub type UserAttrs = Map<Value>;

/// The properties of an object that the proposal does not list for it, in their source order.
pub type UnknownProperties = Map<Value>;

/// Declares an object that keeps the properties that it does not know.
macro_rules! open_object {
    ($(#[$($meta:tt)+])* pub struct $name:ident { $($groups:tt)* }) => {
        $crate::object::declare_object! {
            read by $crate::proposal::object::from_object;
            $(#[$($meta)+])*
            pub struct $name {
                $($groups)*
                rest {
                    /// Properties that the proposal does not list here. They are written in line.
                    unknown: UnknownProperties,
                }
            }
        }
    };
}

/// An [`open_object!`] that may carry user attributes.
macro_rules! annotated_object {
    ($(#[$($meta:tt)+])* pub struct $name:ident { $($groups:tt)* }) => {
        $crate::proposal::object::open_object! {
            $(#[$($meta)+])*
            pub struct $name {
                $($groups)*
                defaulted {
                    /// Custom data by namespace. Decoding never depends on it.
                    user_attrs: UserAttrs,
                }
            }
        }
    };
}

macro_rules! from_object {
    (
        $name:ident []
        [$($required:ident: $Required:ident,)*]
        [$($optional:ident: $Optional:ident,)*]
        [$($defaulted:ident: $Defaulted:ident,)*]
        $rest:ident
    ) => {
        impl $crate::proposal::read::FromObject for $name {
            fn take(object: &mut $crate::proposal::read::Object<'_>) -> $crate::proposal::read::Shaped<Self> {
                Ok(Self {
                    $($required: object.required($crate::object::key!($required))?,)*
                    $($optional: object.optional($crate::object::key!($optional))?,)*
                    $($defaulted: object.optional($crate::object::key!($defaulted))?.unwrap_or_default(),)*
                    $rest: object.rest()?,
                })
            }
        }
    };
}

pub(super) use annotated_object;
pub(super) use from_object;
pub(super) use open_object;
