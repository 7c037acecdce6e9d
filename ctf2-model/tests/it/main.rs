//! Tests of the models.

mod proposal;
