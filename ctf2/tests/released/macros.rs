//! The notation of the lists.

use std::io::{Read, Write};
use std::path::Path;

use crate::prelude::*;

/// Stands for the type parameters of a signature: `Impl::Into<String>` is `impl Into<String>`.
/// Nothing else is known of these types, so a bound that gets stricter fails to compile.
pub(crate) trait Generic {
    type Any: 'static;
    type AsPath: AsRef<Path>;
    type Clone: Clone + 'static;
    type Debug: Debug;
    type Deserialize<'de>: Deserialize<'de>;
    type DeserializeOwned: serde::de::DeserializeOwned;
    type Eq: Eq;
    type Hash: Hash;
    type Into<T>: Into<T>;
    type IntoIterator<T>: IntoIterator<Item = T>;
    type Load: FnOnce(&[u8]) -> Result<ctf2::resolved::TraceClass, ctf2::Report>;
    type MapTrace: FnMut(ctf2::data::Trace) -> ctf2::data::Trace;
    type OnOpen: Fn(ctf2::data::Trace) -> ctf2::data::Trace + Send + Sync + 'static;
    type PartialEq: PartialEq;
    type Prepare: Fn(ctf2::data::Recording) -> ctf2::data::Recording + Sync;
    type Progress: Fn(u64) + Send + Sync + 'static;
    type Read: Read;
    type Send: Send;
    type SendSync: Send + Sync;
    type Serialize: Serialize;
    type Sync: Sync;
    type Unbounded;
    type UnsizedSerialize: Serialize + ?Sized;
    type Write: Write;
}

/// An argument for a call that is compiled and never made.
pub(crate) const fn argument<T>() -> T {
    unreachable!()
}

/// Lists types, each with its traits and its members.
///
/// `all variants` lists those of an enumeration that cannot grow. The setter `name(T)` is short for
/// `fn name(Self, Impl::Into<T>) -> Self`.
macro_rules! types {
    ($(
        $type:ty: $($trait:path),* {
            $(fields $($field:tt: $field_type:ty),+;)?
            $(variants $($variant:ident $(($($content:ty),+))?),+;)?
            $(all variants $($closed:ident $(($($closed_content:ty),+))?),+;)?
            $(constants $($constant:ident: $constant_type:ty),+;)?
            $(setters $($setter:ident($setter_type:ty)),+;)?
            $(const fn $const_fn:ident($($const_input:ty),*) -> $const_output:ty;)*
            $(fn $fn:ident($($input:ty),*) -> $output:ty;)*
        }
    )+) => {$(
        const _: () = {
            trait Released<'a, Impl: Generic>: $($trait +)* Sized {
                fn members() where Self: 'a;
            }
            impl<'a, Impl: Generic> Released<'a, Impl> for $type {
                fn members() where Self: 'a {
                    $($(let _: fn(&Self) -> *const $field_type = |it| &raw const it.$field;)+)?
                    $($(let _: $(fn($($content),+) ->)? Self = Self::$variant;)+)?
                    $(
                        $(let _: $(fn($($closed_content),+) ->)? Self = Self::$closed;)+
                        let _ = |it: &Self| match it { $(Self::$closed { .. })|+ => {} };
                    )?
                    $($(let _: $constant_type = const { Self::$constant };)+)?
                    $($(let _: fn(Self, Impl::Into<$setter_type>) -> Self = Self::$setter;)+)?
                    $(
                        let _: fn($($const_input),*) -> $const_output = Self::$const_fn;
                        const {
                            if false {
                                let _ = std::mem::ManuallyDrop::new(Self::$const_fn(
                                    $($crate::macros::argument::<$const_input>()),*
                                ));
                            }
                        }
                    )*
                    $(let _: fn($($input),*) -> $output = Self::$fn;)*
                }
            }
        };
    )+};
}

/// Lists functions that are not methods, and the constructors of tuple structures.
macro_rules! functions {
    ($($function:path: $signature:ty;)+) => {
        const _: () = {
            fn functions<Impl: Generic>() {
                $(let _: $signature = $function;)+
            }
        };
    };
}

/// Lists aliases and re-exports, each with the type that it stands for.
macro_rules! same_types {
    ($($name:ty = $type:ty;)+) => {
        $(const _: fn(*mut $name) -> *mut $type = |it| it;)+
    };
}

/// Imports names from a module and from its re-export. A name that is not the same item in both is
/// ambiguous, and so fails to compile where it is used.
macro_rules! use_both {
    ($($home:ident)::+, $($reexport:ident)::+, $names:tt) => {
        #[allow(unused_imports)]
        mod home {
            pub(crate) use $($home)::+::$names;
        }
        #[allow(unused_imports)]
        mod reexport {
            pub(crate) use $($reexport)::+::$names;
        }
        #[allow(unused_imports)]
        use {home::*, reexport::*};
    };
}
