//! Tests of the models.

mod arbitrary;
mod packets;
mod proposal;
mod ratified;
