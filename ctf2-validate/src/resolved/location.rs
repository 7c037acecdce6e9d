//! Field locations, bound to their targets.

use std::sync::Arc;

use ctf2_model::{FieldLocation, Scope};

use super::Name;

/// The field that gives a length or a selector, from the root of its scope.
///
/// Arrays, optionals and variants add nothing to a path. So the field meant is the one of this
/// scope and path that was decoded last: that of the current element, or of the selected option.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Location {
    /// The scope of the target.
    pub scope: Scope,
    /// The member names that lead from the root of the scope to the target.
    pub path: Vec<Name>,
    /// What kind of value the target has.
    pub target: Target,
    /// Whether data can leave the target out: it lies in an optional, or in only some options of
    /// a variant, that was decoded earlier.
    pub may_be_absent: bool,
    pub(crate) written: Arc<FieldLocation>,
}

impl Location {
    /// A location with only `written` set. The other fields are filled in at each use in a scope.
    pub(crate) fn unbound(written: &FieldLocation) -> Box<Self> {
        Box::new(Self {
            scope: Scope::PacketHeader,
            path: Vec::new(),
            target: Target::Unsigned,
            may_be_absent: false,
            written: Arc::new(written.clone()),
        })
    }

    /// The location as the ratified model has it.
    pub fn written(&self) -> &FieldLocation {
        &self.written
    }
}

/// The kind of value that a location leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// A boolean, which only an optional takes.
    Boolean,
    /// An unsigned integer.
    Unsigned,
    /// A signed integer.
    Signed,
}
