//! The roles and the clocks of CTF 2.

use super::{CRASHES, FINE, MISREADS, REFUSES, UNTRIED};
use crate::readers::example_templates::{CLOCK, FRAGMENTS, PAYLOAD};
use crate::readers::quirk::Trigger::Ctf2;
use crate::readers::quirk::{Construct, Quirk};

pub(super) static ROWS: &[Quirk] = &[
    Quirk::new(Ctf2(Construct::VariableLengthContextRole), [FINE, CRASHES, FINE, UNTRIED])
        .what("a variable-length integer with a role in a packet context")
        .same_bits("remove the role, if the packets can be read without it")
        .new_format("use a fixed-length integer")
        .example(
            FRAGMENTS,
            r#"␞{"type": "data-stream-class",
            "packet-context-field-class": {"type": "structure", "member-classes": [
            {"name": "number", "field-class": {"roles": ["packet-sequence-number"],
            "type": «"variable-length-unsigned-integer"|"fixed-length-unsigned-integer",
            "length": 8, "byte-order": "little-endian"»}}]}}"#,
            "‹00 01›",
        ),
    Quirk::new(Ctf2(Construct::VariableLengthTimestamp), [FINE, MISREADS, FINE, UNTRIED])
        .what("a variable-length timestamp, once it wraps")
        .new_format("use a fixed-length integer")
        .example(
            FRAGMENTS,
            r#"␞{"type": "clock-class", "id": "tick", "frequency": 10}
            ␞{"type": "data-stream-class", "default-clock-class-id": "tick",
            "packet-context-field-class": {"type": "structure", "member-classes": [
            {"name": "begin", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8,
            "byte-order": "little-endian", "roles": ["default-clock-timestamp"]}}]},
            "event-record-header-field-class": {"type": "structure", "member-classes": [
            {"name": "time", "field-class": {"roles": ["default-clock-timestamp"], "type":
            «"variable-length-unsigned-integer"}|"fixed-length-unsigned-integer",
            "length": 7, "byte-order": "little-endian"}},
            {"name": "pad", "field-class": {"type": "structure", "minimum-alignment": 8}»}]}}"#,
            "‹f0 03 00›",
        ),
    Quirk::new(Ctf2(Construct::NoBeginTime), [FINE, CRASHES, FINE, FINE])
        .what("a data stream class with a clock whose packets give no beginning time")
        .same_bits("run `ctf2 upgrade` on it: that adds a beginning time of no bits")
        .new_format("add a field with the role `default-clock-timestamp` to the packet context")
        .example(
            FRAGMENTS,
            r#"␞{"type": "clock-class", "id": "tick", "frequency": 10}
            ␞{"type": "data-stream-class", "default-clock-class-id": "tick",
            «|"packet-context-field-class": {"type": "structure", "member-classes": [
            {"name": "begin", "field-class": {"type": "static-length-array", "length": 0,
            "element-field-class": {"type": "fixed-length-unsigned-integer", "length": 64,
            "byte-order": "little-endian", "roles": ["default-clock-timestamp"]}}}]},»
            "event-record-header-field-class": {"type": "structure", "member-classes": [
            {"name": "time", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8,
            "byte-order": "little-endian", "roles": ["default-clock-timestamp"]}}]}}"#,
            "‹01 02›",
        ),
    Quirk::new(Ctf2(Construct::LossWithoutPacketTimes), [FINE, CRASHES, FINE, UNTRIED])
        .what("a loss in a data stream with a clock whose packets lack a beginning or an end time")
        .same_bits("stay with TSDL and Babeltrace 2.0, or take the roles off the discard count and the sequence number")
        .new_format("give the packet context both times")
        .example(
            FRAGMENTS,
            r#"␞{"type": "clock-class", "id": "tick", "frequency": 10}
            ␞{"type": "data-stream-class", "default-clock-class-id": "tick",
            "packet-context-field-class": {"type": "structure", "member-classes": [
            {"name": "size", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8, "byte-order": "little-endian", "roles": ["packet-total-length"]}},
            {"name": "begin", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8, "byte-order": "little-endian", "roles": ["default-clock-timestamp"]}},
            {"name": "number", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8, "byte-order": "little-endian"«, "roles": ["packet-sequence-number"]|»}}]}}"#,
            "‹20 01 00 07 20 02 05 07›",
        ),
    Quirk::new(Ctf2(Construct::FilesWithoutClock), [FINE, CRASHES, FINE, UNTRIED])
        .what("several files of one data stream that has no clock")
        .same_bits("join the files, or remove the role `data-stream-id`")
        .example(
            FRAGMENTS,
            r#"␞{"type": "trace-class", "packet-header-field-class": {"type": "structure", "member-classes": [
            {"name": "cpu", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8, "byte-order": "little-endian"«, "roles": ["data-stream-id"]|»}}]}}
            ␞{"type": "data-stream-class"}"#,
            "‹01 07 0c 01 08›",
        ),
    Quirk::new(Ctf2(Construct::FilesWithoutPacketTimes), [FINE, MISREADS, FINE, UNTRIED])
        .what("several files of one data stream whose packets have no times: it keeps only one")
        .same_bits("stay with TSDL and Babeltrace 2.0, or remove the role `data-stream-id`")
        .example(
            FRAGMENTS,
            r#"␞{"type": "trace-class", "packet-header-field-class": {"type": "structure", "member-classes": [
            {"name": "cpu", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8, "byte-order": "little-endian"«, "roles": ["data-stream-id"]|»}}]}}
            ␞{"type": "clock-class", "id": "tick", "frequency": 10}
            ␞{"type": "data-stream-class", "default-clock-class-id": "tick",
            "packet-context-field-class": {"type": "structure", "member-classes": [
            {"name": "size", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8,
            "byte-order": "little-endian", "roles": ["packet-total-length"]}},
            {"name": "begin", "field-class": {"type": "static-length-array", "length": 0,
            "element-field-class": {"type": "fixed-length-unsigned-integer", "length": 8, "byte-order": "little-endian", "roles": ["default-clock-timestamp"]}}}]}}"#,
            "‹01 18 07 0c 01 18 08›",
        ),
    Quirk::new(Ctf2(Construct::HugeFrequency), [FINE, CRASHES, FINE, UNTRIED])
        .what("a frequency of 2^64-1")
        .same_bits("lower it")
        .example(CLOCK, r#""frequency": «18446744073709551615|10»"#, "‹01 02›"),
    Quirk::new(Ctf2(Construct::DistantOffset), [FINE, REFUSES, FINE, UNTRIED])
        .what("a clock offset of more than 292 years")
        .same_bits("bring the offset nearer to 0")
        .example(
            CLOCK,
            r#""frequency": 10, "offset-from-origin": {"seconds": «10000000000|1», "cycles": 0}"#,
            "‹01 02›",
        ),
    Quirk::new(Ctf2(Construct::NoClassId), [FINE, CRASHES, FINE, UNTRIED])
        .what("several classes with no field that gives their ID")
        .same_bits("give the role of that ID to the field of the header that holds it, or keep one class")
        .new_format("add such a field")
        .example(
            FRAGMENTS,
            r#"␞{"type": "data-stream-class"}«
            ␞{"type": "event-record-class", "id": 1, "name": "second"}|»"#,
            "‹01›",
        ),
    Quirk::new(Ctf2(Construct::ClassIdMayBeAbsent), [FINE, MISREADS, FINE, UNTRIED])
        .what("an event record with no ID, which it gives the class of the one before")
        .new_format("put the ID in every event record header")
        .example(
            FRAGMENTS,
            r#"␞{"type": "data-stream-class",
            "event-record-header-field-class": {"type": "structure", "member-classes": [
            {"name": "on", "field-class": {"type": "fixed-length-boolean", "length": 8,
            "byte-order": "little-endian"}},
            {"name": "id", "field-class": «{"type": "optional",
            "selector-field-location": {"path": ["on"]}, "field-class": |»{"type": "fixed-length-unsigned-integer", "length": 8,
            "byte-order": "little-endian", "roles": ["event-record-class-id"]}«}|»}]}}
            ␞{"type": "event-record-class", "id": 1, "name": "second"}"#,
            "‹01 01 00›«|‹00›»‹00›",
        ),
    Quirk::new(Ctf2(Construct::PartialOffset), [FINE, FINE, FINE, MISREADS])
        .what("a clock offset that lacks `seconds` or `cycles`: it ignores the other too")
        .same_bits("write both keys, as `ctf2 upgrade` does")
        .example(
            CLOCK,
            r#""frequency": 10, "offset-from-origin": {"seconds": 1«|, "cycles": 0»}"#,
            "‹01 02›",
        ),
    Quirk::new(Ctf2(Construct::EmptyHeader), [FINE, FINE, FINE, CRASHES])
        .what("an event record header with no members")
        .same_bits("leave it out as `ctf2 upgrade` does, unless its alignment adds padding")
        .example(
            FRAGMENTS,
            r#"␞{"type": "data-stream-class"«,
            "event-record-header-field-class": {"type": "structure"}|»}"#,
            "‹01›",
        ),
    Quirk::new(Ctf2(Construct::StreamWithoutIdText), [FINE, FINE, FINE, REFUSES])
        .what("one of several data stream classes whose text lacks the characters `id:`, without which it forgets the ID")
        .same_bits("put them in an attribute, as `ctf2 upgrade` does")
        .example(
            FRAGMENTS,
            r#"␞{"type": "trace-class", "packet-header-field-class": {"type": "structure", "member-classes": [
            {"name": "class", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8,
            "byte-order": "little-endian", "roles": ["data-stream-class-id"]}}]}}
            ␞{"type": "data-stream-class", "attributes": {"example.org": "id: 0"}}
            ␞{"type": "data-stream-class", "id": 1«|, "attributes": {"example.org": "id: 1"}»}"#,
            "‹00 01›",
        ),
    Quirk::new(Ctf2(Construct::NoPacketLength), [FINE, FINE, FINE, REFUSES])
        .what("packets with a header and a context but no length")
        .same_bits("stay with TSDL")
        .new_format("add a field with the role `packet-total-length`")
        .example(
            FRAGMENTS,
            r#"␞{"type": "trace-class", "packet-header-field-class": {"type": "structure", "member-classes": [
            {"name": "class", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8,
            "byte-order": "little-endian", "roles": ["data-stream-class-id"]}}]}}
            ␞{"type": "data-stream-class", "packet-context-field-class": {"type": "structure", "member-classes": [
            {"name": "x", "field-class": «"u8"|{"type": "fixed-length-unsigned-integer", "length": 8,
            "byte-order": "little-endian", "roles": ["packet-total-length"]}»}]}}"#,
            "‹00 18 01›",
        ),
    Quirk::new(Ctf2(Construct::TimestampInPayload), [FINE, FINE, FINE, MISREADS])
        .what("a `timestamp` in a payload when the event record header has none: every time is 0")
        .same_bits("stay with TSDL")
        .example(PAYLOAD, r#"{"name": "«timestamp|count»", "field-class": "u8"}"#, "‹01›"),
];
