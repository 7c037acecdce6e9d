//! The pattern that every JSON object of the specification follows.

/// Declares a struct with public fields, a `new` that takes the `required` properties, and a
/// chaining setter for each other one.
///
/// - `inherits`: a group of properties that JSON writes in line.
/// - `required`: an argument of `new`. With `#[serde(default)]` it may be absent from JSON.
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
            $(defaulted { $($(#[doc = $defaulted_doc:literal])+ $defaulted:ident: $Defaulted:ident,)* })*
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
            $($(
                $(#[doc = $defaulted_doc])+
                #[serde(default, skip_serializing_if = "crate::object::is_default")]
                pub $defaulted: $Defaulted,
            )*)*
            $($(#[doc = $rest_doc])+ #[serde(flatten)] pub $rest: $Rest,)?
        }

        impl $name {
            /// Unstable: the JSON keys of the properties, less the one that tells the kind of the
            /// object.
            pub const KEYS: &[&str] = $crate::object::joined!($($Group::KEYS,)? &[
                $($($crate::object::key!($required),)*)?
                $($($crate::object::key!($stated),)*)?
                $($($crate::object::key!($optional),)*)?
                $($($crate::object::key!($defaulted),)*)*
            ]);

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
                    $($($defaulted: Default::default(),)*)*
                    $($rest: Default::default(),)?
                }
            }

            $($($crate::object::setter!($stated: $Stated);)*)?
            $($($crate::object::setter!($optional: $Optional in Some);)*)?
            $($($crate::object::setter!($defaulted: $Defaulted);)*)*
            $($crate::object::setter!($rest: $Rest);)?
        }

        #[cfg(feature = "schema")]
        $crate::schema::define!($name, |generator| {
            $crate::schema::Object::new(generator, concat!($($doc),+))
                $(.inherits::<$Group>())?
                $($(.required::<$Required>($crate::object::key!($required), concat!($($required_doc),+)))*)?
                $($(.optional::<$Optional>($crate::object::key!($optional), concat!($($optional_doc),+)))*)?
                $($(.defaulted::<$Stated>($crate::object::key!($stated), concat!($($stated_doc),+)))*)?
                $($(.defaulted::<$Defaulted>($crate::object::key!($defaulted), concat!($($defaulted_doc),+)))*)*
                $(.keeps_others_in(stringify!($rest)))?
                .finish()
        });

        $reader! {
            $name [$($group: $Group)?]
            [$($($required: $Required $($required_serde)?,)*)?]
            [$($($optional: $Optional,)*)?]
            [$($($stated: $Stated,)*)? $($($defaulted: $Defaulted,)*)*]
            $($rest)?
        }
    };
}

/// The chaining setter of a field.
macro_rules! setter {
    ($field:ident: $Type:ident $(in $wrapper:ident)?) => {
        #[doc = concat!("Sets the `", stringify!($field), "` field.")]
        #[must_use]
        pub fn $field(mut self, value: $crate::object::argument!($Type)) -> Self {
            self.$field = $($wrapper)?(value.into());
            self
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
        [$($required:ident: $Required:ident $(($default:ident))?,)*]
        [$($optional:ident: $Optional:ident,)*]
        [$($defaulted:ident: $Defaulted:ident,)*]
    ) => {
        const _: () = {
            use serde::de::{Error, MapAccess};
            use $crate::deserialize::{FromProperties, Properties, ReadValue, read_value};
            use $crate::object::key;

            impl FromProperties for $name {
                fn reader<'de, A: MapAccess<'de>>(key: &str) -> Option<ReadValue<A, A::Error>> {
                    match key {
                        $(_ if key == key!($required) => Some(read_value::<$Required, A>),)*
                        $(_ if key == key!($optional) => Some(read_value::<$Optional, A>),)*
                        $(_ if key == key!($defaulted) => Some(read_value::<$Defaulted, A>),)*
                        _ => None$(.or($Group::reader::<A>(key)))?,
                    }
                }

                fn take<E: Error>(found: &mut Properties) -> Result<Self, E> {
                    Ok(Self {
                        $($group: $Group::take(found)?,)?
                        $($required: found.optional(key!($required))?
                            $(.or(Some($Required::$default())))?
                            .ok_or_else(|| E::missing_field(key!($required)))?,)*
                        $($optional: found.optional(key!($optional))?,)*
                        $($defaulted: found.optional(key!($defaulted))?.unwrap_or_default(),)*
                    })
                }
            }
        };
    };
}

/// An [`object!`] that may carry attributes and extensions.
macro_rules! annotated_object {
    ($(#[$($meta:tt)+])* pub struct $name:ident { $($groups:tt)* }) => {
        $crate::object::object! {
            $(#[$($meta)+])*
            pub struct $name {
                $($groups)*
                defaulted {
                    /// Custom data by namespace. Decoding never depends on it.
                    attributes: Attributes,
                    /// Format extensions by namespace and name. The preamble must declare each.
                    extensions: Extensions,
                }
            }
        }
    };
}

/// Converts each source type into the variant of the enumeration that holds it.
macro_rules! variants_from {
    ($enum:ident: $($source:ty => $variant:ident),+ $(,)?) => {$(
        impl From<$source> for $enum {
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )+};
    // Arrays hold their element in a box, so their constructors take anything that gives one.
    (boxed too $enum:ident: $($source:ty => $variant:ident),+ $(,)?) => {
        $crate::object::variants_from!($enum: $($source => $variant),+);

        $(impl From<$source> for Box<$enum> {
            fn from(source: $source) -> Self {
                Box::new($enum::from(source))
            }
        })+
    };
}

/// The parameter type for a property. An integer literal does not infer through `Into<u64>`.
macro_rules! argument {
    (u64) => { u64 };
    (bool) => { bool };
    ($other:ident) => { impl Into<$other> };
}

/// Lists of keys as one constant list.
macro_rules! joined {
    ($($keys:expr),+) => {
        &$crate::object::concatenated::<{ 0 $(+ <[&str]>::len($keys))+ }>(&[$($keys),+])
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
pub(crate) use joined;
pub(crate) use key;
pub(crate) use object;
pub(crate) use setter;
pub(crate) use variants_from;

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
pub(crate) const fn concatenated<const COUNT: usize>(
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
