//! Writes resolved classes as TSDL that describes the same data streams.
//!
//! Each scope is expanded into a tree of [`fields`], since names, tags and references depend on
//! where a class is used. The trees are then folded into deduplicated [`types`] and printed.
//! Wherever there is a choice, the output is what both Babeltrace 2.0 and 2.1 can parse.

mod attributes;
mod block_text;
mod blocks;
mod callsites;
mod clocks;
mod fields;
mod fold;
mod labels;
mod location_paths;
mod names;
mod notes;
mod references;
mod roles;
mod scalars;
mod structures;
mod text;
mod type_names;
mod types;
mod variants;

use ctf2_diagnostics::Findings;
use ctf2_model::Metadata;
use ctf2_model::limits::MAX_METADATA_BYTES;
use ctf2_validate::conversion::{Reread, refusal_of_long_names};
use ctf2_validate::front_end::limit_exceeded;
use ctf2_validate::resolved::TraceClass;

use self::blocks::Blocks;
use self::notes::Notes;
pub(crate) use self::notes::RULES;

/// The TSDL for `metadata`, whose resolved classes are `trace_class`, unless it has something that
/// TSDL cannot say.
pub fn write(
    metadata: &Metadata,
    trace_class: &TraceClass,
    findings: &mut Findings,
) -> Option<String> {
    if let Some(refusal) = refusal_of_long_names(trace_class, Reread::ClassesWithLocations) {
        findings.push(refusal);
        return None;
    }
    let mut notes = Notes::new(findings);
    let (blocks, types) = Blocks::new(trace_class, &mut notes);
    notes.lose_alias_attributes(metadata);
    notes.finish();
    if findings.has_errors() {
        return None;
    }
    let text = text::print(&blocks, &types);
    if text.is_none() {
        let what = "the TSDL would be too large";
        findings.push(limit_exceeded(what, "MAX_METADATA_BYTES", MAX_METADATA_BYTES));
    }
    text
}
