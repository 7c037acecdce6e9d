//! The pattern that every JSON object of the specification follows.

/// Declares a struct with public fields, a `new` that takes the `required` properties, and a
/// chaining setter for each other one.
///
/// - `inherits`: a group of properties that JSON writes in line.
/// - `optional`: held in an `Option`.
/// - `defaulted`: the type's `Default` when absent, and not written when it is that.
///
/// `$reader` is the macro that implements reading, given the names of the fields in each group.
macro_rules! declare_object {
    (
        read by $reader:path;
        $(#[$meta:meta])*
        pub struct $name:ident {
            $(inherits { $(#[$group_meta:meta])* $group:ident: $Group:ident, })?
            $(required { $($(#[$required_meta:meta])* $required:ident: $Required:ident,)* })?
            $(optional { $($(#[$optional_meta:meta])* $optional:ident: $Optional:ident,)* })?
            defaulted { $($(#[$defaulted_meta:meta])* $defaulted:ident: $Defaulted:ident,)* }
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
        #[serde(rename_all = "kebab-case")]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$group_meta])* #[serde(flatten)] pub $group: $Group,)?
            $($($(#[$required_meta])* pub $required: $Required,)*)?
            $($(
                $(#[$optional_meta])*
                #[serde(default, skip_serializing_if = "Option::is_none")]
                pub $optional: Option<$Optional>,
            )*)?
            $(
                $(#[$defaulted_meta])*
                #[serde(default, skip_serializing_if = "crate::object::is_default")]
                pub $defaulted: $Defaulted,
            )*
        }

        impl $name {
            /// Takes the required properties; the others have their defaults.
            pub fn new(
                $($group: $Group,)?
                $($($required: $crate::object::argument!($Required),)*)?
            ) -> Self {
                Self {
                    $($group,)?
                    $($($required: $required.into(),)*)?
                    $($($optional: None,)*)?
                    $($defaulted: Default::default(),)*
                }
            }

            $($(
                #[doc = concat!("Sets the `", stringify!($optional), "` field.")]
                #[must_use]
                pub fn $optional(mut self, value: $crate::object::argument!($Optional)) -> Self {
                    self.$optional = Some(value.into());
                    self
                }
            )*)?

            $(
                #[doc = concat!("Sets the `", stringify!($defaulted), "` field.")]
                #[must_use]
                pub fn $defaulted(mut self, value: $crate::object::argument!($Defaulted)) -> Self {
                    self.$defaulted = value.into();
                    self
                }
            )*
        }

        $reader! {
            $name [$($group: $Group)?] [$($($required)*)?] [$($($optional)*)?] [$($defaulted)*]
        }
    };
}

/// An object of the ratified specification.
macro_rules! object {
    ($($declaration:tt)*) => {
        $crate::object::declare_object! { read by $crate::object::from_properties; $($declaration)* }
    };
}

macro_rules! from_properties {
    (
        $name:ident [$($group:ident: $Group:ident)?]
        [$($required:ident)*] [$($optional:ident)*] [$($defaulted:ident)*]
    ) => {
        impl $crate::de::FromProperties for $name {
            fn take<E: serde::de::Error>(found: &mut $crate::de::Properties) -> Result<Self, E> {
                Ok(Self {
                    $($group: $Group::take(found)?,)?
                    $($required: found.$required.required()?,)*
                    $($optional: found.$optional.optional()?,)*
                    $($defaulted: found.$defaulted.optional()?.unwrap_or_default(),)*
                })
            }
        }
    };
}

/// An [`object!`] that may carry attributes and extensions.
macro_rules! annotated_object {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            $(inherits { $($inherits:tt)* })?
            $(required { $($required:tt)* })?
            $(optional { $($optional:tt)* })?
            $(defaulted { $($defaulted:tt)* })?
        }
    ) => {
        $crate::object::object! {
            $(#[$meta])*
            pub struct $name {
                $(inherits { $($inherits)* })?
                $(required { $($required)* })?
                $(optional { $($optional)* })?
                defaulted {
                    $($($defaulted)*)?
                    /// Custom data by namespace. Decoding never depends on it.
                    attributes: Attributes,
                    /// Format extensions by namespace and name. The preamble must declare each.
                    extensions: Extensions,
                }
            }
        }
    };
}

/// The parameter type for a property. An integer literal does not infer through `Into<u64>`.
macro_rules! argument {
    (u64) => { u64 };
    (bool) => { bool };
    ($other:ident) => { impl Into<$other> };
}

pub(crate) use {annotated_object, argument, declare_object, from_properties, object};

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
