//! Attributes and identities. TSDL has a place for a few, and the others are lost.

use std::collections::BTreeMap;
use std::fmt::Display;

use ctf2_model::{Attributes, Uuid};
use ctf2_validate::internal::{Site, list};
use ctf2_validate::resolved::{EventRecordClass, TraceClass};
use serde_json::Value;

use super::notes::{Notes, Topic};
use crate::conventions::{BABELTRACE_NAMESPACE, LOG_LEVELS, LTTNG_NAMESPACE};

/// Where a conversion from the proposal notes what it changed.
const TOOLKIT: &str = "ctf2-toolkit,2026";

/// What goes missing with the attributes of a field.
pub(super) enum Loss {
    Attributes,
    /// The other fields of one of the proposal's unions.
    Union,
}

/// A note of the field type that a class stands in for is not the user's, and so is no loss.
pub(super) fn loss(attributes: &Attributes) -> Option<Loss> {
    if attributes.iter().any(|(namespace, _)| namespace != TOOLKIT) {
        return Some(Loss::Attributes);
    }
    match attributes.get(TOOLKIT)?.parse::<BTreeMap<String, Value>>() {
        Ok(notes) if notes.contains_key("unions") => Some(Loss::Union),
        Ok(notes) if notes.keys().eq(["field-type"]) => None,
        _ => Some(Loss::Attributes),
    }
}

/// The attributes of an event record class that TSDL has.
#[derive(Default)]
pub(super) struct EventAttributes {
    pub(super) log_level: Option<usize>,
    pub(super) emf_uri: Option<String>,
}

impl EventAttributes {
    pub(super) fn new(event: &EventRecordClass, notes: &mut Notes) -> Self {
        let mut kept = Self::default();
        let mut keeps_all = true;
        for (namespace, value) in event.attributes.iter() {
            let entries = [LTTNG_NAMESPACE, BABELTRACE_NAMESPACE]
                .contains(&namespace)
                .then(|| value.parse().ok());
            let entries: Option<BTreeMap<String, Value>> = entries.flatten();
            keeps_all &= entries.is_some();
            for (key, value) in entries.iter().flatten() {
                keeps_all &= kept.keep(key, value).is_some();
            }
        }
        if !keeps_all {
            notes.lose_attributes("an event record class", event.site, &event.attributes);
        }
        kept
    }

    fn keep(&mut self, key: &str, value: &Value) -> Option<()> {
        let text = value.as_str()?;
        match key {
            "log-level" => self.log_level = Some(LOG_LEVELS.iter().position(|it| *it == text)?),
            "emf-uri" => self.emf_uri = Some(text.to_owned()),
            _ => return None,
        }
        Some(())
    }
}

/// The one UUID that TSDL has for both the metadata stream and the trace.
pub(super) fn trace_uuid(trace: &TraceClass, notes: &mut Notes) -> Option<Uuid> {
    let identity = &trace.identity;
    let uid = identity.uid.as_deref().and_then(Uuid::parse);
    let uuid = trace.uuid.or(uid);
    let lost = [
        ("namespace", identity.namespace.as_deref().is_some_and(|it| it != LTTNG_NAMESPACE)),
        ("name", identity.name.as_deref().is_some_and(|it| !it.is_empty())),
        ("uid", identity.uid.is_some() && (uid.is_none() || uid != uuid)),
    ];
    notes.lose_properties(Topic::Identity, "the trace class", trace.site, lost);
    uuid
}

impl Notes<'_> {
    pub(super) fn lose_attributes(
        &mut self,
        owner: &str,
        site: impl Into<Option<Site>>,
        attributes: &Attributes,
    ) {
        if !attributes.is_empty() {
            let message =
                || format!("attributes of {owner} are left out: TSDL has no place for them");
            self.warn(Topic::Attributes, site, message);
        }
    }

    /// Warns of the properties that are marked as lost.
    pub(super) fn lose_properties<const N: usize>(
        &mut self,
        topic: Topic,
        owner: impl Display,
        site: impl Into<Option<Site>>,
        properties: [(&str, bool); N],
    ) {
        let lost: Vec<_> = properties.iter().filter(|it| it.1).map(|it| it.0).collect();
        if !lost.is_empty() {
            let lost = list(lost, "and");
            self.warn(topic, site, || format!("{owner} loses its {lost}, which TSDL cannot say"));
        }
    }
}
