//! Stand-ins for what was in error, so that one mistake gives one diagnostic.

use std::sync::Arc;

use ctf2_diagnostics::Site;
use ctf2_model::{Alignment, FieldClass, FieldLocation};

use crate::resolved::{Class, Facts, Kind, Structure};

/// Stands in for the name of a member, an alias or a clock. Like the other stand-ins, it is special
/// only once an error has been reported.
pub const BROKEN_NAME: &str = "\0broken";

/// Stands in for a field class. It satisfies every rule, wherever it is used.
pub fn broken_class() -> FieldClass {
    FieldClass::Alias(BROKEN_NAME.to_owned())
}

/// Stands in for a field location.
pub(crate) fn broken_location() -> FieldLocation {
    FieldLocation::relative([BROKEN_NAME])
}

/// What an error may have hidden from the validator. Rules that would miss it then stay silent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lost {
    /// A whole fragment, which implies every other kind of loss.
    Fragment,
    /// The definition of an alias.
    Alias,
    /// The definition of a clock class.
    ClockClass,
    /// The definition of a data stream class.
    DataStreamClass,
    /// A role.
    Role,
    /// The use of a field as a selector.
    Selector,
}

impl Class {
    pub(super) fn broken(site: Site) -> Arc<Self> {
        let empty = Self::new(Kind::Structure(Structure::new(Vec::new(), Alignment::BIT)), site);
        let facts = Facts { can_hold_bits: true, is_broken: true, has_broken: true, ..empty.facts };
        Arc::new(Self { facts, ..empty })
    }
}
