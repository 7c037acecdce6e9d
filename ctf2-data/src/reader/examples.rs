//! Surroundings for the examples of data rules.

/// A member of class `fixed-length-unsigned-integer`, with one role.
macro_rules! with_role {
    ($name:literal, $length:literal, $role:literal) => {
        concat!(
            r#"{"name": ""#,
            $name,
            r#"", "field-class": {"type": "fixed-length-unsigned-integer","#,
            "\n    \"length\": ",
            $length,
            r#", "byte-order": "little-endian", "roles": [""#,
            $role,
            r#""]}}"#
        )
    };
}

/// Metadata with a clock and records of one byte. The example is the members of the scope in `$scope`.
macro_rules! stream_with {
    ($scope:literal) => {
        concat!(
            r#"␞{"type": "preamble", "version": 2}
␞{"type": "clock-class", "id": "tick", "frequency": 1000}
␞{"type": "data-stream-class", "default-clock-class-id": "tick",
  ""#,
            $scope,
            r#"": {"type": "structure", "member-classes": [
  □
]}}
␞{"type": "event-record-class", "name": "sample", "payload-field-class": {"type": "structure",
  "member-classes": [{"name": "level", "field-class": {"type": "static-length-blob", "length": 1}}]}}
"#
        )
    };
}

pub(super) use with_role;

/// The example is the members of a packet context.
pub(super) const PACKET_CONTEXT: &str = stream_with!("packet-context-field-class");

/// The example is the members of an event record header.
pub(super) const EVENT_HEADER: &str = stream_with!("event-record-header-field-class");

/// The example is the members of a packet context, and a record is a timestamp of one byte.
pub(super) const TIMED_RECORDS: &str = concat!(
    r#"␞{"type": "preamble", "version": 2}
␞{"type": "clock-class", "id": "tick", "frequency": 1000}
␞{"type": "data-stream-class", "default-clock-class-id": "tick",
  "packet-context-field-class": {"type": "structure", "member-classes": [
  □
]}, "event-record-header-field-class": {"type": "structure", "member-classes": [
  "#,
    with_role!("time", 8, "default-clock-timestamp"),
    r#"
]}}
␞{"type": "event-record-class", "name": "beat"}
"#
);

pub(super) const TOTAL: &str = with_role!("total", 8, "packet-total-length");

pub(super) const TOTAL_AND_CONTENT: &str = concat!(
    with_role!("total", 8, "packet-total-length"),
    ",\n  ",
    with_role!("content", 8, "packet-content-length")
);
