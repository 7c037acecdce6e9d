//! Names every item that was released, with its exact signature. The test is that this compiles.
//!
//! Each module is one released crate or module, and imports its items by their released paths.
//! Lines are added when a release is made, and are never changed or removed.

#![allow(dead_code, clippy::type_complexity)]

#[macro_use]
mod macros;

mod convert;
mod data;
mod facade;
mod model;
mod proposal;
mod resolved;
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
