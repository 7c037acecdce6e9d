//! Paths to fields, as `jq` writes them and with the keys of `dump`.

use std::fmt::{self, Display};

use ctf2_model::Scope;
use ctf2_validate::conversion::is_identifier;
use ctf2_validate::resolved::{Location, Name};

/// The key of a scope in the JSON forms of a packet or an event.
pub(crate) const fn scope_key(scope: Scope) -> &'static str {
    match scope {
        Scope::PacketHeader | Scope::EventRecordHeader => "header",
        Scope::PacketContext => "context",
        Scope::EventRecordCommonContext => "streamContext",
        Scope::EventRecordSpecificContext => "eventContext",
        Scope::EventRecordPayload => "payload",
    }
}

/// A path that is built from its end, as a walk returns.
#[derive(Clone, Debug, Default)]
pub(crate) struct FieldPath(Vec<Step>);

#[derive(Clone, Debug)]
enum Step {
    Member(Name),
    Index(u64),
    /// Cancels the step before it.
    Parent,
}

impl FieldPath {
    pub(crate) fn in_member(self, name: impl Into<Name>) -> Self {
        self.after(Step::Member(name.into()))
    }

    /// Says that the path starts beside the member or element that is being read, not in it.
    pub(crate) fn in_parent(mut self) -> Self {
        self.0.push(Step::Parent);
        self
    }

    pub(crate) fn in_element(self, index: u64) -> Self {
        self.after(Step::Index(index))
    }

    fn after(mut self, step: Step) -> Self {
        if self.0.pop_if(|step| matches!(step, Step::Parent)).is_none() {
            self.0.push(step);
        }
        self
    }

    pub(crate) fn in_scope(self, scope: Scope) -> Self {
        self.in_member(scope_key(scope))
    }

    pub(crate) fn of(location: &Location) -> Self {
        Self(location.path.iter().rev().cloned().map(Step::Member).collect())
            .in_scope(location.scope)
    }
}

impl Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !matches!(self.0.last(), Some(Step::Member(name)) if is_identifier(name)) {
            f.write_str(".")?;
        }
        self.0.iter().rev().try_for_each(|step| match step {
            Step::Member(name) if is_identifier(name) => write!(f, ".{name}"),
            Step::Member(name) => write!(f, "[{}]", serde_json::Value::from(&**name)),
            Step::Index(index) => write!(f, "[{index}]"),
            Step::Parent => Ok(()),
        })
    }
}
