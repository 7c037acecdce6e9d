//! The rules about data streams: the faults that a reader reports, and their likely causes.

mod cause;
mod console;
mod continuity;
mod examples;
mod faulty_field;
mod field;
mod file_findings;
mod guess;
mod packet;
mod record;

pub(crate) use self::continuity::Continuity;
pub(crate) use self::file_findings::{FileFindings, byte, event_title};

/// The rules, file by file.
pub(crate) fn rules() -> Vec<&'static ctf2_diagnostics::Rule> {
    [packet::RULES, field::RULES, record::RULES, continuity::RULES].concat()
}
