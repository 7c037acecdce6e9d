//! The rules about data streams: what a [`Reader`](crate::decode::Reader) says, and why.

mod cause;
mod console;
mod continuity;
mod culprit;
mod examples;
mod field;
mod notes;
mod packet;
mod record;
mod trial;

pub(crate) use self::continuity::Continuity;
pub(crate) use self::notes::{Notes, byte, event_title};

/// The rules, file by file.
pub(crate) fn rules() -> Vec<&'static ctf2_diagnostics::Rule> {
    [packet::RULES, field::RULES, record::RULES, continuity::RULES].concat()
}
