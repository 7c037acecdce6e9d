//! The parts of the proposal that resolved classes have no kind for.

use ctf2_model::namespaces::TOOLKIT;
use ctf2_model::{Attributes, Map, Value};

use super::{Class, Integer, Kind};

/// What a class stands for in a proposal, where that differs from its [`Kind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Substitute {
    /// An empty structure for a `null`.
    Null,
    /// A variable-length unsigned integer for a `varbitarray`.
    VarBitArray,
    /// A variable-length unsigned integer for a `varbool`.
    VarBool,
    /// An empty structure that only aligns the next member. The proposal has no such field.
    Padding,
    /// A structure that only aligns its one member, or makes a scope of it. The proposal has that
    /// member in its place.
    Wrapper,
}

impl Substitute {
    /// Reads the note that lowering left in the `attributes` of a class of this `kind`.
    pub(crate) fn noted(attributes: &Attributes, kind: &Kind) -> Option<Self> {
        let notes: Map<Value> = attributes.get(TOOLKIT)?.parse().ok()?;
        let is_leb128 = matches!(kind, Kind::Integer(Integer { bits: None, is_signed: false, .. }));
        let members = if let Kind::Structure(it) = kind { Some(it.members.len()) } else { None };
        match (&*notes.get("field-type")?.parse::<String>().ok()?, members) {
            ("null", Some(0)) => Some(Self::Null),
            ("varbitarray", _) if is_leb128 => Some(Self::VarBitArray),
            ("varbool", _) if is_leb128 => Some(Self::VarBool),
            ("padding", Some(0)) => Some(Self::Padding),
            ("wrapper", Some(1)) => Some(Self::Wrapper),
            _ => None,
        }
    }
}

impl Class {
    /// What this class stands for, if it comes from a proposal and was not declared as it is here.
    pub fn substitute(&self) -> Option<Substitute> {
        self.facts.substitute
    }

    /// Whether this is [padding](Substitute::Padding), which people should not be shown.
    pub fn is_padding(&self) -> bool {
        self.substitute() == Some(Substitute::Padding)
    }
}
