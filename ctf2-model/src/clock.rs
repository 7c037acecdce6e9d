//! Clock classes (§5.7).

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::deserialize::deserialize_objects;
use crate::object::{annotated_object, object, variants_from};
use crate::{Attributes, Extensions, Integer};

annotated_object! {
    /// Describes the default clocks of data streams (§5.7).
    pub struct ClockClass {
        required {
            /// What `default-clock-class-id` refers to. Unique among the clock classes.
            id: String,
            /// Cycles a second, at least 1.
            frequency: u64,
        }
        optional {
            /// The namespace of `name` and `uid`.
            namespace: String,
            /// The name of the class.
            name: String,
            /// Tells this class from others of the same namespace and name.
            uid: String,
            /// A description for people.
            description: String,
            /// The point from which time counts. Unknown when absent.
            origin: ClockOrigin,
            /// The random error, in cycles. Unknown when absent.
            precision: u64,
            /// The systematic error, in cycles. Unknown when absent.
            accuracy: u64,
        }
        defaulted {
            /// The time from the origin to the moment at which the clock read 0.
            offset_from_origin: ClockOffset,
        }
    }
}

object! {
    /// The time from a clock's origin to its value 0 (§5.7.2).
    #[derive(Copy, Default, Hash)]
    pub struct ClockOffset {
        // Trace Compass ignores an offset that lacks either key.
        stated {
            /// Whole seconds, of either sign.
            seconds: Integer,
            /// Further cycles, fewer than the frequency.
            cycles: u64,
        }
    }
}

/// The point from which a clock counts (§5.7.1).
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub enum ClockOrigin {
    /// 1970-01-01T00:00:00Z.
    #[serde(rename = "unix-epoch")]
    UnixEpoch,
    /// An origin that clocks can share without saying when it was.
    #[serde(untagged)]
    Custom(CustomClockOrigin),
}

impl ClockOrigin {
    pub(crate) const UNIX_EPOCH: &str = "unix-epoch";
}

variants_from!(ClockOrigin: CustomClockOrigin => Custom);

impl<'de> Deserialize<'de> for ClockOrigin {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "\"unix-epoch\" or a clock origin object")]
        enum Written {
            Name(String),
            Custom(CustomClockOrigin),
        }

        match Written::deserialize(deserializer)? {
            Written::Name(name) if name == Self::UNIX_EPOCH => Ok(Self::UnixEpoch),
            Written::Name(_) => Err(D::Error::custom("invalid value for `origin`")),
            Written::Custom(origin) => Ok(origin.into()),
        }
    }
}

deserialize_objects!(ClockOffset, CustomClockOrigin);

object! {
    /// A named clock origin (§5.7.1).
    #[derive(Hash)]
    pub struct CustomClockOrigin {
        required {
            /// The name of the origin.
            name: String,
            /// Tells this origin from others of the same namespace and name.
            uid: String,
        }
        optional {
            /// The namespace of `name` and `uid`.
            namespace: String,
        }
    }
}
