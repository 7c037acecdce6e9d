//! The decoder.
//!
//! Classes are compiled to [`Plan`]s, which a [`Machine`] runs on a window of a file. A plan that
//! *keeps* records the value of each field on a [`Tape`], a flat list of numbers. A plan that *skims*
//! decodes only lengths, selectors and fields with roles, and skips the rest.
//!
//! A [`Reader`] takes a file through its packets and records. When it only checks, it skims, by
//! a [`Shortcut`] where it can, and goes over anything unusual again with the plan that keeps.

mod compile;
mod fields;
mod machine;
mod packet;
mod plan;
mod reader;
mod record;
mod shortcut;
mod tape;

pub(crate) use self::compile::skimmable_bits;
pub(crate) use self::machine::{Machine, Mark, Stop, View};
pub(crate) use self::packet::{Packet, PacketStop};
pub(crate) use self::plan::{Plan, Plans};
pub(crate) use self::reader::{Item, Reader};
pub(crate) use self::record::Record;
pub(crate) use self::shortcut::Shortcut;
pub(crate) use self::tape::{Field, Tape};
