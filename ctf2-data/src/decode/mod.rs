//! The decoder.
//!
//! Classes are compiled to [`Plan`]s, which a [`Machine`] runs on a window of a file. A plan that
//! *keeps* records the value of each field on a [`Tape`], a flat list of numbers. A plan that *skims*
//! decodes only lengths, selectors and fields with roles, and skips the rest.

mod classes;
mod compile;
mod fields;
mod fixed_header;
mod flat_body;
mod machine;
mod packet;
mod plan;
mod record;
mod shortcut;
mod skimmed_body;
mod tape;

pub(crate) use self::classes::{Classes, Stream};
pub(crate) use self::machine::{Machine, Mark, Stop, View};
pub(crate) use self::packet::{PACKET_COUNT, Packet, PacketStop};
pub(crate) use self::record::{Recent, Record, class_key};
pub(crate) use self::tape::{Field, Tape, declared};
