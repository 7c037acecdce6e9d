//! Unstable: the text around the examples of rules, in ratified CTF 2. An example replaces `□`.

/// The example is the whole file.
pub const FILE: &str = "□";

/// The example is the fragments after the preamble.
pub const FRAGMENTS: &str = "␞{\"type\": \"preamble\", \"version\": 2}\n□\n";

/// The example is the fragments before a plain data stream class.
pub const BEFORE_STREAM: &str = r#"␞{"type": "preamble", "version": 2}
□
␞{"type": "data-stream-class"}
"#;

/// The example is the members of a payload, and may use the aliases `u8` and `s8`.
pub const PAYLOAD: &str = r#"␞{"type": "preamble", "version": 2}
␞{"type": "field-class-alias", "name": "u8", "field-class":
  {"type": "fixed-length-unsigned-integer", "length": 8, "byte-order": "little-endian"}}
␞{"type": "field-class-alias", "name": "s8", "field-class":
  {"type": "fixed-length-signed-integer", "length": 8, "byte-order": "little-endian"}}
␞{"type": "data-stream-class"}
␞{"type": "event-record-class", "payload-field-class": {"type": "structure", "member-classes": [
  □
]}}
"#;

/// The example is the field class of an alias.
pub const FIELD_CLASS: &str = r#"␞{"type": "preamble", "version": 2}
␞{"type": "field-class-alias", "name": "sample", "field-class":
  □}
␞{"type": "data-stream-class"}
"#;

/// The example is the members of a packet header.
pub const PACKET_HEADER: &str = r#"␞{"type": "preamble", "version": 2}
␞{"type": "trace-class", "packet-header-field-class": {"type": "structure", "member-classes": [
  □
]}}
␞{"type": "data-stream-class"}
"#;
