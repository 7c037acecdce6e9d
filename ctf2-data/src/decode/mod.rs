//! The decoder.
//!
//! Classes are compiled to [`Plan`]s, which a [`Machine`] runs on a window of a file. A plan that
//! *keeps* writes a word or two for each field to a [`Tape`], from which values are read beside
//! their classes. A plan that *skims* passes over whatever no other field depends on.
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
