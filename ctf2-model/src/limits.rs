//! The ceilings on input. Each is far above what tracers write; past one, the refusal names it.

/// The size of a metadata stream, in bytes.
pub const MAX_METADATA_BYTES: usize = 1 << 30;

/// How many field classes may lie one inside another, aliases expanded.
pub const MAX_FIELD_CLASS_DEPTH: usize = 128;

/// How many JSON arrays and objects may lie one inside another. A structure takes three.
pub const MAX_JSON_DEPTH: usize = 512;

/// How many field classes the uses of aliases may add to a metadata stream, in all.
pub const MAX_ALIAS_EXPANSION: usize = 2_000_000;

/// How many diagnostics are kept for one trace, errors first. The rest are only counted.
pub const MAX_DIAGNOSTICS: usize = 250;

/// How many of the fields or classes at which one change occurs are named. The rest are counted.
pub const MAX_CHANGE_SUBJECTS: usize = 12;

/// How many fields of one scope a layout lists, aliases expanded. The rest are counted.
pub const MAX_LAYOUT_FIELDS: usize = 250_000;

/// How much of a name, or of the path of a field, a layout or a change shows.
pub const MAX_SHOWN_CHARACTERS: usize = 256;
