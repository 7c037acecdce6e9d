//! The table: a row for each quirk, and a column of effects for each reader.
//!
//! A new reader is a value of [`Reader`](super::Reader) and one more effect in each row. The tests
//! run every example against every reader, and hold the manual's tables against this one.

mod ctf2_classes;
mod ctf2_roles;
mod ctf2_text;
mod dialects;
mod tsdl_roles;
mod tsdl_text;
mod tsdl_types;

use super::quirk::{Effect, Quirk};

const REFUSES: Option<Effect> = Some(Effect::Refuses);
const CRASHES: Option<Effect> = Some(Effect::Crashes);
const MISREADS: Option<Effect> = Some(Effect::Misreads);
/// The reader has no trouble with this, or else takes nothing in its dialect.
const FINE: Option<Effect> = None;

/// Every row, topic by topic. The effects are on Babeltrace 2.0, then on Babeltrace 2.1.
pub(super) fn quirks() -> impl Iterator<Item = &'static Quirk> {
    let topics = [
        dialects::ROWS,
        tsdl_text::ROWS,
        tsdl_types::ROWS,
        tsdl_roles::ROWS,
        ctf2_text::ROWS,
        ctf2_classes::ROWS,
        ctf2_roles::ROWS,
    ];
    topics.into_iter().flatten()
}
