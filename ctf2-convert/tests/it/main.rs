//! Tests of reading the proposal, and of the conversions from and to it.

mod babeltrace;
mod every_property;
mod limits;
mod support;
mod to_proposal;
mod to_ratified;
mod unions;
