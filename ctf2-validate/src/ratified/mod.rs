//! The front end for ratified CTF 2 and its drafts: from text to the model, fault by fault.

mod clock;
mod compound;
mod drafts;
mod field_class;
mod fragment;
mod keys;
mod reader;
mod recurring_faults;
mod sequence;
mod values;

pub use self::sequence::read;
pub(crate) use self::values::{INVALID_ALIGNMENT, alignment_help};

pub(crate) fn rules() -> Vec<&'static ctf2_diagnostics::Rule> {
    [sequence::RULES, reader::RULES, values::RULES, drafts::RULES].concat()
}
