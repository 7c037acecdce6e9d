//! The files into which the quirk table's examples are inserted, at `□`.

pub(super) use ctf2_validate::example_templates::{FILE, PAYLOAD};

/// The example is the fields of an event, and may use the type `u8`.
pub(super) const FIELDS: &str = "/* CTF 1.8 */
typealias integer { size = 8; } := u8;
trace { major = 1; minor = 8; byte_order = le; };
event { name = sample; fields := struct { □ }; };
";

/// The example is the statements before an event of one byte, and may use the type `u8`.
pub(super) const STATEMENTS: &str = "/* CTF 1.8 */
typealias integer { size = 8; } := u8;
trace { major = 1; minor = 8; byte_order = le; };
□
event { name = sample; fields := struct { u8 x; }; };
";

/// The example is the last statements, and may use the type `u8`.
pub(super) const BLOCKS: &str = "/* CTF 1.8 */
typealias integer { size = 8; } := u8;
trace { major = 1; minor = 8; byte_order = le; };
□";

/// The example is the fragments before an event record class of one byte, and may use `u8`.
pub(super) const FRAGMENTS: &str = r#"␞{"type": "preamble", "version": 2}
␞{"type": "field-class-alias", "name": "u8", "field-class":
  {"type": "fixed-length-unsigned-integer", "length": 8, "byte-order": "little-endian"}}
□
␞{"type": "event-record-class", "name": "sample", "payload-field-class":
  {"type": "structure", "member-classes": [{"name": "x", "field-class": "u8"}]}}
"#;

/// The example is further properties of a clock class, which gives packets their beginning time.
pub(super) const CLOCK: &str = r#"␞{"type": "preamble", "version": 2}
␞{"type": "clock-class", "id": "tick", □}
␞{"type": "data-stream-class", "default-clock-class-id": "tick",
  "packet-context-field-class": {"type": "structure", "member-classes": [
  {"name": "begin", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8,
    "byte-order": "little-endian", "roles": ["default-clock-timestamp"]}}]}}
␞{"type": "event-record-class", "name": "sample", "payload-field-class": {"type": "structure",
  "member-classes": [{"name": "x", "field-class": {"type": "static-length-blob", "length": 1}}]}}
"#;

/// The example is further properties of the preamble.
pub(super) const PREAMBLE: &str = r#"␞{"type": "preamble", "version": 2, □}
␞{"type": "data-stream-class"}
"#;
