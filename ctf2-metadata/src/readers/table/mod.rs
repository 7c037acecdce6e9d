//! The table: a row for each quirk, and a column of effects for each reader.
//!
//! A new reader is a value of [`Reader`](super::Reader) and one more effect in each row. The tests
//! run every example against every Babeltrace, and hold the manual's tables against this one.

mod ctf2_classes;
mod ctf2_roles;
mod ctf2_text;
mod dialects;
mod tsdl_references;
mod tsdl_roles;
mod tsdl_text;
mod tsdl_types;

use super::quirk::{Cell, Effect, Quirk};

const REFUSES: Cell = Cell::Fails(Effect::Refuses);
const CRASHES: Cell = Cell::Fails(Effect::Crashes);
const MISREADS: Cell = Cell::Fails(Effect::Misreads);
const FINE: Cell = Cell::Fine;
const UNTRIED: Cell = Cell::Untried;

/// Every row, topic by topic. The effects are on Babeltrace 2.0, 2.1 and 1.5, then Trace Compass.
pub(super) fn quirks() -> impl Iterator<Item = &'static Quirk> {
    let topics = [
        dialects::ROWS,
        tsdl_text::ROWS,
        tsdl_types::ROWS,
        tsdl_references::ROWS,
        tsdl_roles::ROWS,
        ctf2_text::ROWS,
        ctf2_classes::ROWS,
        ctf2_roles::ROWS,
    ];
    topics.into_iter().flatten()
}
