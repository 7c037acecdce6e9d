//! Surroundings for the examples of rules.

/// The example is the fragments after the version string.
pub(crate) const FRAGMENTS: &str = "[\"CTF 2\",\n  □\n]\n";

/// The example is the fragments after the trace class, and may use the alias `u8`.
pub(crate) const AFTER_TRACE_CLASS: &str = r#"["CTF 2",
  {"fragment": "field-type-alias", "name": "u8", "field-type": {"field-type": "int", "size": 8}},
  {"fragment": "trace-class", "default-byte-order": "le"},
  □
]
"#;

/// The example is the field type of an alias.
pub(crate) const FIELD_TYPE: &str = r#"["CTF 2",
  {"fragment": "trace-class", "default-byte-order": "le"},
  {"fragment": "field-type-alias", "name": "sample", "field-type":
    □}
]
"#;

/// The example is the fields of a payload, and may use the aliases `u8` and `state`.
pub(crate) const PAYLOAD: &str = r#"["CTF 2",
  {"fragment": "field-type-alias", "name": "u8", "field-type": {"field-type": "int", "size": 8}},
  {"fragment": "field-type-alias", "name": "state", "field-type":
    {"field-type": "enum", "size": 8, "members": {"idle": [0], "busy": [1]}}},
  {"fragment": "trace-class", "default-byte-order": "le"},
  {"fragment": "data-stream-class"},
  {"fragment": "event-record-class", "payload-field-type": {"field-type": "struct", "fields": [
    □
  ]}}
]
"#;

/// The example is the tags of a data stream class whose packet context is one 32-bit integer.
pub(crate) const STREAM_TAGS: &str = r#"["CTF 2",
  {"fragment": "trace-class", "default-byte-order": "le"},
  {"fragment": "data-stream-class",
    "packet-context-field-type": {"field-type": "int", "size": 32},
    "tags": [
      □
    ]}
]
"#;
