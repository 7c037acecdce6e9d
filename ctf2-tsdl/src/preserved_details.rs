//! TSDL details that CTF 2 has no property for, kept in attributes so that converting back restores
//! them. They go on the preamble, as Babeltrace shows other fragments' attributes.
//!
//! Upgraded files hold this format, so a key never changes its meaning.

use std::borrow::Cow;

use ctf2_model::{Attributes, Map, Value, namespaces};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct PreservedDetails<'a> {
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub(crate) callsites: Cow<'a, [Callsite<'a>]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) log_levels: Vec<LogLevel>,
}

/// A `callsite` block. The JSON keys are the same as in TSDL.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Callsite<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) name: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) func: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) file: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) ip: Option<u64>,
}

/// The `loglevel` of an event, where Babeltrace has no name for it.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct LogLevel {
    pub(crate) data_stream_class_id: u64,
    pub(crate) event_record_class_id: u64,
    pub(crate) level: i64,
}

impl PreservedDetails<'_> {
    pub(crate) fn to_attributes(&self) -> Attributes {
        if self.callsites.is_empty() && self.log_levels.is_empty() {
            return Attributes::new();
        }
        Value::new(self).map(|value| (namespaces::TOOLKIT, value)).into_iter().collect()
    }

    /// Reads the details from a preamble's attributes. The flag is true if nothing else is there.
    pub(crate) fn from_attributes(attributes: &Attributes) -> (Self, bool) {
        fn take<T: DeserializeOwned>(entries: &mut Map<Value>, key: &str) -> Vec<T> {
            let list = entries.get(key).and_then(|value| value.parse().ok());
            list.inspect(|_| drop(entries.remove(key))).unwrap_or_default()
        }
        let Some(Ok(mut entries)) = attributes.get(namespaces::TOOLKIT).map(Value::parse) else {
            return (Self::default(), attributes.is_empty());
        };
        let preserved_details = Self {
            callsites: take(&mut entries, "callsites").into(),
            log_levels: take(&mut entries, "log-levels"),
        };
        (preserved_details, entries.is_empty() && attributes.len() == 1)
    }
}
