//! The pattern that every JSON object of the specification follows.

/// Declares a struct with public fields, a `new` that takes the `required` properties, and a
/// chaining setter for each other one.
///
/// - `inherits`: a group of properties that JSON writes in line.
/// - `stated`: the type's `Default` when absent, but always written.
/// - `optional`: held in an `Option`.
/// - `defaulted`: the type's `Default` when absent, and not written when it is that.
/// - `rest`: a map that keeps the properties that are not declared.
///
/// `$reader` is the macro that implements reading, given the names of the fields in each group.
macro_rules! declare_object {
    (
        read by $reader:path;
        $(#[doc = $doc:literal])+
        $(#[derive $derive:tt])?
        pub struct $name:ident {
            $(inherits { $(#[$group_meta:meta])* $group:ident: $Group:ident, })?
            $(required {$(
                $(#[doc = $required_doc:literal])+ $(#[serde $required_serde:tt])?
                $required:ident: $Required:ident,
            )*})?
            $(stated { $($(#[doc = $stated_doc:literal])+ $stated:ident: $Stated:ident,)* })?
            $(optional { $($(#[doc = $optional_doc:literal])+ $optional:ident: $Optional:ident,)* })?
            defaulted {$(
                $(#[doc = $defaulted_doc:literal])+
                $defaulted:ident: $Defaulted:ident,
            )*}
            $(rest { $(#[doc = $rest_doc:literal])+ $rest:ident: $Rest:ident, })?
        }
    ) => {
        $(#[doc = $doc])+
        $(#[derive $derive])?
        #[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
        #[serde(rename_all = "kebab-case")]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$group_meta])* #[serde(flatten)] pub $group: $Group,)?
            $($(
                $(#[doc = $required_doc])+
                $(#[serde $required_serde])?
                pub $required: $Required,
            )*)?
            $($($(#[doc = $stated_doc])+ pub $stated: $Stated,)*)?
            $($(
                $(#[doc = $optional_doc])+
                #[serde(default, skip_serializing_if = "Option::is_none")]
                pub $optional: Option<$Optional>,
            )*)?
            $(
                $(#[doc = $defaulted_doc])+
                #[serde(default, skip_serializing_if = "crate::object::is_default")]
                pub $defaulted: $Defaulted,
            )*
            $($(#[doc = $rest_doc])+ #[serde(flatten)] pub $rest: $Rest,)?
        }

        impl $name {
            /// The JSON keys of the properties, less the one that tells the kind of the object.
            pub const KEYS: &[&str] = {
                const OWN: &[&str] = &[
                    $($($crate::object::key!($required),)*)?
                    $($($crate::object::key!($stated),)*)?
                    $($($crate::object::key!($optional),)*)?
                    $($crate::object::key!($defaulted),)*
                ];
                &$crate::object::joined::<{ $($Group::KEYS.len() +)? OWN.len() }>(&[$($Group::KEYS,)? OWN])
            };

            /// Takes the required properties; the others have their defaults.
            pub fn new(
                $($group: $Group,)?
                $($($required: $crate::object::argument!($Required),)*)?
            ) -> Self {
                Self {
                    $($group,)?
                    $($($required: $required.into(),)*)?
                    $($($stated: Default::default(),)*)?
                    $($($optional: None,)*)?
                    $($defaulted: Default::default(),)*
                    $($rest: Default::default(),)?
                }
            }

            $($(
                #[doc = concat!("Sets the `", stringify!($stated), "` field.")]
                #[must_use]
                pub fn $stated(mut self, value: $crate::object::argument!($Stated)) -> Self {
                    self.$stated = value.into();
                    self
                }
            )*)?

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

            $(
                #[doc = concat!("Sets the `", stringify!($rest), "` field.")]
                #[must_use]
                pub fn $rest(mut self, value: impl Into<$Rest>) -> Self {
                    self.$rest = value.into();
                    self
                }
            )?
        }

        impl $crate::writer::ToProperties for $name {
            fn write_properties(&self, out: &mut $crate::writer::Writer<'_>) {
                $(self.$group.write_properties(out);)?
                $($(out.property($crate::object::key!($required), &self.$required);)*)?
                $($(out.property($crate::object::key!($stated), &self.$stated);)*)?
                $($(if let Some(value) = &self.$optional {
                    out.property($crate::object::key!($optional), value);
                })*)?
                $($crate::object::write_defaulted!(out, $defaulted, &self.$defaulted);)*
                $(self.$rest.write_properties(out);)?
            }
        }

        #[cfg(feature = "schema")]
        $crate::schema::define!($name, |generator| {
            $crate::schema::Object::new(generator, concat!($($doc),+))
                $(.inherits::<$Group>())?
                $($(.required::<$Required>($crate::object::key!($required), concat!($($required_doc),+)))*)?
                $($(.optional::<$Optional>($crate::object::key!($optional), concat!($($optional_doc),+)))*)?
                $($(.defaulted::<$Stated>($crate::object::key!($stated), concat!($($stated_doc),+)))*)?
                $(.defaulted::<$Defaulted>($crate::object::key!($defaulted), concat!($($defaulted_doc),+)))*
                $(.keeps::<$Rest>())?
                .finish()
        });

        $reader! {
            $name [$($group: $Group)?] [$($($required)*)?] [$($($optional)*)?] [$($($stated)*)? $($defaulted)* $($rest)?]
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
        $(#[$($meta:tt)+])*
        pub struct $name:ident {
            $(inherits { $($inherits:tt)* })?
            $(required { $($required:tt)* })?
            $(optional { $($optional:tt)* })?
            $(defaulted { $($defaulted:tt)* })?
        }
    ) => {
        $crate::object::object! {
            $(#[$($meta)+])*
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

/// The proposal's `unknown` is no property, but holds some.
macro_rules! write_defaulted {
    ($out:ident, unknown, $value:expr) => {
        $value.write_properties($out)
    };
    ($out:ident, $field:ident, $value:expr) => {
        if !$crate::object::is_default($value) {
            $out.property($crate::object::key!($field), $value);
        }
    };
}

/// The key of a field in JSON, as a constant.
macro_rules! key {
    ($field:ident) => {{
        const FIELD: &str = stringify!($field);
        const BYTES: &[u8; FIELD.len()] = &$crate::object::kebab_case(FIELD);
        const KEY: &str = match str::from_utf8(BYTES) {
            Ok(key) => key,
            Err(_) => unreachable!(),
        };
        KEY
    }};
}

pub(crate) use annotated_object;
pub(crate) use argument;
pub(crate) use declare_object;
pub(crate) use from_properties;
pub(crate) use key;
pub(crate) use object;
pub(crate) use write_defaulted;

pub(crate) const fn kebab_case<const LENGTH: usize>(snake_case: &str) -> [u8; LENGTH] {
    let (mut key, mut index) = ([b'-'; LENGTH], 0);
    while index < LENGTH {
        if snake_case.as_bytes()[index] != b'_' {
            key[index] = snake_case.as_bytes()[index];
        }
        index += 1;
    }
    key
}

/// The keys of `groups`, one group after another.
pub(crate) const fn joined<const COUNT: usize>(
    groups: &[&[&'static str]],
) -> [&'static str; COUNT] {
    let (mut keys, mut filled, mut group) = ([""; COUNT], 0, 0);
    while group < groups.len() {
        let length = groups[group].len();
        keys.split_at_mut(filled).1.split_at_mut(length).0.copy_from_slice(groups[group]);
        (filled, group) = (filled + length, group + 1);
    }
    keys
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
