//! Decodes, checks, merges, dumps, extracts and packs the data streams of Common Trace Format traces.
//!
//! It works on resolved classes, so one decoder serves every dialect of metadata. The `ctf2` crate
//! gives those for a `metadata` file, and has this crate as `ctf2::data`.
//!
//! ```
//! use ctf2_data::Trace;
//! use ctf2_model::*;
//!
//! let rpm = FixedLengthUnsignedInteger::new(Bits::little_endian(16));
//! let payload = Structure::new().member("rpm", rpm);
//! let metadata = Metadata::new()
//!     .with(Preamble::default())
//!     .with(DataStreamClass::new(0))
//!     .with(EventRecordClass::new(0).name("pump").payload_field_class(payload));
//! # let folder = tempfile::tempdir()?;
//! # std::fs::write(folder.path().join("stream"), [0x84, 0x03, 0xe8, 0x03])?;
//!
//! let trace = Trace::open(ctf2_validate::validate(&metadata)?.trace_class, &folder)?;
//! let mut speeds = Vec::new();
//! for event in trace.events() {
//!     let event = event?;
//!     assert_eq!(event.name(), Some("pump"));
//!     speeds.extend(event.payload.and_then(|it| it.get("rpm")?.as_integer()));
//! }
//! assert_eq!(speeds, [900, 1000]);
//! assert_eq!(trace.check()?.counts.to_string(), "1 stream, 1 packet, 2 events");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! An item whose description starts with "Unstable" is public only for the toolkit's own crates, and
//! may change in any release.

mod bits;
mod check;
mod clock;
mod counts;
mod data_streams;
mod decode;
mod decoder;
mod destination;
mod diagnosis;
mod dump;
mod encode;
mod error;
mod events;
mod extract;
mod fields;
mod file;
mod float;
mod labels;
mod location_targets;
mod loss;
mod merge;
mod pack;
mod path;
mod pipe;
mod range_index;
mod reader;
mod recording;
mod resync;
mod roles;
mod selection;
mod stats;
mod string;
mod summary;
mod time_range;
mod timelines;
mod trace;
mod value;
mod verify;
mod window;

pub use crate::counts::Counts;
pub use crate::decoder::{Decoder, Record, Step};
pub use crate::dump::{DumpFormat, DumpOptions};
pub use crate::error::{Error, PackError};
pub use crate::events::{Entries, Entry, Event, Events};
pub use crate::extract::ExtractOptions;
pub use crate::fields::{Field, Fields};
pub use crate::labels::Labels;
pub use crate::loss::Loss;
pub use crate::pack::{pack, pack_beside, pack_in_memory};
pub use crate::recording::Recording;
pub use crate::selection::Selection;
pub use crate::stats::{Figures, Stats};
pub use crate::summary::Summary;
pub use crate::time_range::{Moment, ParseMomentError};
pub use crate::trace::Trace;
pub use crate::value::Value;

/// The rules of this crate.
pub fn rules() -> Vec<&'static ctf2_diagnostics::Rule> {
    [reader::rules(), verify::RULES.to_vec()].concat()
}
