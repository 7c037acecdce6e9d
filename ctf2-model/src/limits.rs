//! The ceilings on input. Each is far above what tracers write; past one, the refusal names it.
//!
//! The constants are no part of the API, so that a release is free to raise or replace one.

/// The size of a metadata stream, in bytes.
pub const MAX_METADATA_BYTES: usize = 1 << 30;

/// How many field classes may lie one inside another, aliases expanded.
pub const MAX_FIELD_CLASS_DEPTH: usize = 128;

/// How many JSON arrays and objects may lie one inside another. A structure takes three.
pub const MAX_JSON_DEPTH: usize = 512;

/// How many field classes the uses of aliases may add to a metadata stream, in all. The options
/// through which field locations lead, and the ranges of selectors, count too. In a class that holds
/// a location, each 16 KiB of a name or a media type counts as one.
pub const MAX_ALIAS_EXPANSION: usize = 2_000_000;

/// The bytes of names, labels and media types, counted at each use; an option counts as at least the
/// longest label before it. `--reader` and a conversion to TSDL or the proposal count the classes
/// that hold a location. `generate` counts all, and each name again for every field beneath it.
pub const MAX_REPEATED_NAME_BYTES: usize = 1 << 30;

/// The stack on which a user's JSON Schema is applied, in bytes. Its validator recurses.
pub const SCHEMA_STACK_BYTES: usize = 128 << 20;

/// How many of the fields or classes at which one change occurs are named. The rest are counted.
pub const MAX_CHANGE_SUBJECTS: usize = 12;

/// How many fields of one scope a layout lists, aliases expanded. The rest are counted.
pub const MAX_LAYOUT_FIELDS: usize = 250_000;

/// How much of a name, or of the path of a field, a layout or a change shows.
pub const MAX_SHOWN_CHARACTERS: usize = 256;

/// The size of one event record, of a packet's header and context, and of the padding that `pack`
/// writes after a packet, in bytes. A packet itself may have any size.
pub const MAX_RECORD_BYTES: usize = 1 << 28;

/// How many values one event record may hold when it is decoded. A string or a BLOB counts as two.
pub const MAX_RECORD_FIELDS: usize = 1 << 24;

/// How many fields one event record may hold in array elements that take no bits.
pub const MAX_EMPTY_FIELDS: usize = 100_000;

/// How many breaches of one rule are shown for one data stream file. The rest are counted.
pub const MAX_REPEATS_IN_FILE: usize = 3;

/// After how many errors in one data stream file the next magic number is no longer looked for.
pub const MAX_RESYNCHRONISATIONS: usize = 100;
