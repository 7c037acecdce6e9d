//! Tests of reading the proposal, and of the conversions from and to it.

mod babeltrace;
mod limits;
mod lowering;
mod raising;
mod support;
