//! Finds the damaged places among event records, and where they go on after each.
//!
//! Records carry no length and no checksum, so a [`Scout`] judges by their IDs and their times.

mod pace;
mod scout;
mod search;
mod walk;

pub(crate) use self::pace::Pace;
pub(crate) use self::scout::{Decoded, Horizon, Scout};
pub(crate) use self::search::Search;
pub(crate) use self::walk::Outlook;
