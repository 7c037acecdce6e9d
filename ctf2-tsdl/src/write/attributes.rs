//! Attributes and identities. TSDL has a place for a few, and the others are lost.

use std::collections::BTreeMap;
use std::fmt::Display;

use ctf2_diagnostics::wording::{list, quoted};
use ctf2_diagnostics::{Finding, Pointer, Site};
use ctf2_model::{Attributes, Fragment, Metadata, Uuid, namespaces};
use ctf2_validate::resolved::{EventRecordClass, TraceClass};
use serde_json::Value;

use super::notes::{LOST_IN_TSDL, Notes, Topic};
use crate::conventions::{BABELTRACE_NAMESPACE, LOG_LEVELS, LTTNG_NAMESPACE, is_lttng};

/// What goes missing with the attributes of a field.
pub(super) enum Loss {
    Attributes,
    /// The other fields of one of the proposal's unions.
    Union,
}

/// What dropping `attributes` loses. Our own `field-type` note is not the user's, so it is no loss.
pub(super) fn loss(attributes: &Attributes) -> Option<Loss> {
    if attributes.iter().any(|(namespace, _)| namespace != namespaces::TOOLKIT) {
        return Some(Loss::Attributes);
    }
    match attributes.get(namespaces::TOOLKIT)?.parse::<BTreeMap<String, Value>>() {
        Ok(notes) if notes.contains_key("unions") => Some(Loss::Union),
        Ok(notes) if notes.keys().eq(["field-type"]) => None,
        _ => Some(Loss::Attributes),
    }
}

/// The attributes of an event record class that TSDL can express.
#[derive(Default)]
pub(super) struct EventAttributes {
    pub(super) log_level: Option<i64>,
    pub(super) emf_uri: Option<String>,
}

impl EventAttributes {
    pub(super) fn new(event: &EventRecordClass, notes: &mut Notes) -> Self {
        let mut kept = Self::default();
        let mut keeps_all = true;
        for (namespace, value) in event.attributes.iter() {
            let is_known = [LTTNG_NAMESPACE, BABELTRACE_NAMESPACE].contains(&namespace);
            let entries =
                if is_known { value.parse::<BTreeMap<String, Value>>().ok() } else { None };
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
        // The two namespaces may disagree, and then the last one wins.
        let agrees = match key {
            "log-level" => {
                let level = LOG_LEVELS.iter().position(|it| *it == text)? as i64;
                self.log_level.replace(level).is_none_or(|earlier| earlier == level)
            }
            "emf-uri" => {
                self.emf_uri.replace(text.to_owned()).is_none_or(|earlier| earlier == text)
            }
            _ => false,
        };
        agrees.then_some(())
    }
}

/// The one UUID that TSDL has for both the metadata stream and the trace.
pub(super) fn trace_uuid(trace: &TraceClass, notes: &mut Notes) -> Option<Uuid> {
    let identity = &trace.identity;
    let uid = identity.uid.as_deref().and_then(Uuid::parse);
    let uuid = trace.uuid.or(uid);
    let implied = is_lttng(trace.environment.get("tracer_name")).then_some(LTTNG_NAMESPACE);
    let lost = [
        ("namespace", identity.namespace.as_deref().is_some_and(|it| Some(it) != implied)),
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

    /// Resolved classes do not have the attributes of aliases, so these come from the model.
    pub(super) fn lose_alias_attributes(&mut self, metadata: &Metadata) {
        let mut aliases = metadata.fragments.iter().enumerate().filter_map(|it| match it {
            (index, Fragment::FieldClassAlias(alias)) if !alias.attributes.is_empty() => {
                Some((index, alias))
            }
            _ => None,
        });
        if let Some((index, alias)) = aliases.next().filter(|_| !self.has_errors()) {
            let name = quoted(&alias.name);
            let message =
                format!("attributes of the alias {name} are left out: TSDL has no place for them");
            let mut finding = Finding::new(&LOST_IN_TSDL, message);
            finding.mention_other_places(aliases.count());
            self.report(finding.at(Pointer::default().then(index).then("attributes")));
        }
    }

    /// Warns of the `properties` whose flag is true, as lost in the conversion.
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
