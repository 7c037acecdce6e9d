//! Names every item that was released, with its exact signature. The test is that this compiles.
//!
//! Each module is one released crate or module, and imports its items by their released paths.
//! Lines are added when a release is made, and are never changed or removed.

#![allow(dead_code, clippy::type_complexity)]

#[macro_use]
mod macros;

mod analysis;
mod checking;
mod convert;
mod data;
mod data_recordings;
mod diagnostics;
mod facade;
mod generate;
mod model;
mod model_writing;
mod project;
mod proposal;
mod proposal_writing;
mod resolved;
mod resolved_origins;
mod showing;
mod upgrade;
mod validate;

/// What the modules need from outside the toolkit.
mod prelude {
    pub(crate) use std::fmt::{Debug, Display};
    pub(crate) use std::hash::Hash;
    pub(crate) use std::io;
    pub(crate) use std::path::PathBuf;
    pub(crate) use std::sync::Arc;

    pub(crate) use serde::{Deserialize, Serialize};

    pub(crate) use crate::macros::Generic;
}

fn main() {}
