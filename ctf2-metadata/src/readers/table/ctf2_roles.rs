//! The roles and the clocks of CTF 2.

use ctf2_diagnostics::Example;

use super::{CRASHES, FINE, MISREADS, REFUSES, UNTRIED};
use crate::readers::example_templates::{FRAGMENTS, PAYLOAD};
use crate::readers::quirk::Trigger::Ctf2;
use crate::readers::quirk::WayRound::{Either, NewFormat, SameBits};
use crate::readers::quirk::{Construct, Quirk};

pub(super) static ROWS: &[Quirk] = &[
    Quirk {
        trigger: Ctf2(Construct::VariableLengthContextRole),
        what: "a variable-length integer with a role in a packet context",
        way_round: Either(
            "remove the role, if the packets can be read without it",
            "use a fixed-length integer",
        ),
        effects: [FINE, CRASHES, FINE, UNTRIED],
        example: Example::new(
            FRAGMENTS,
            r#"␞{"type": "data-stream-class",
            "packet-context-field-class": {"type": "structure", "member-classes": [
            {"name": "number", "field-class": {"roles": ["packet-sequence-number"],
            "type": «"variable-length-unsigned-integer"|"fixed-length-unsigned-integer",
            "length": 8, "byte-order": "little-endian"»}}]}}"#,
            "‹00 01›",
        ),
    },
    Quirk {
        trigger: Ctf2(Construct::VariableLengthTimestamp),
        what: "a variable-length timestamp, once it wraps",
        way_round: NewFormat("use a fixed-length integer"),
        effects: [FINE, MISREADS, FINE, UNTRIED],
        example: Example::new(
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
    },
    Quirk {
        trigger: Ctf2(Construct::NoBeginTime),
        what: "a data stream class with a clock whose packets give no beginning time",
        way_round: Either(
            "run `ctf2 upgrade` on it: that adds a beginning time of no bits",
            "add a field with the role `default-clock-timestamp` to the packet context",
        ),
        effects: [FINE, CRASHES, FINE, FINE],
        example: Example::new(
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
    },
    Quirk {
        trigger: Ctf2(Construct::LossWithoutPacketTimes),
        what: "a loss in a data stream with a clock whose packets lack a beginning or an end time",
        way_round: Either(
            "stay with TSDL and Babeltrace 2.0, or take the roles off the discard count and the sequence number",
            "give the packet context both times",
        ),
        effects: [FINE, CRASHES, FINE, UNTRIED],
        example: Example::new(
            FRAGMENTS,
            r#"␞{"type": "clock-class", "id": "tick", "frequency": 10}
            ␞{"type": "data-stream-class", "default-clock-class-id": "tick",
            "packet-context-field-class": {"type": "structure", "member-classes": [
            {"name": "size", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8, "byte-order": "little-endian", "roles": ["packet-total-length"]}},
            {"name": "begin", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8, "byte-order": "little-endian", "roles": ["default-clock-timestamp"]}},
            {"name": "number", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8, "byte-order": "little-endian"«, "roles": ["packet-sequence-number"]|»}}]}}"#,
            "‹20 01 00 07 20 02 05 07›",
        ),
    },
    Quirk {
        trigger: Ctf2(Construct::FilesWithoutClock),
        what: "several files of one data stream that has no clock",
        way_round: SameBits("join the files, or remove the role `data-stream-id`"),
        effects: [FINE, CRASHES, FINE, UNTRIED],
        example: Example::new(
            FRAGMENTS,
            r#"␞{"type": "trace-class", "packet-header-field-class": {"type": "structure", "member-classes": [
            {"name": "cpu", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8, "byte-order": "little-endian"«, "roles": ["data-stream-id"]|»}}]}}
            ␞{"type": "data-stream-class"}"#,
            "‹01 07 0c 01 08›",
        ),
    },
    Quirk {
        trigger: Ctf2(Construct::FilesWithoutPacketTimes),
        what: "several files of one data stream whose packets have no times: it keeps only one",
        way_round: SameBits(
            "stay with TSDL and Babeltrace 2.0, or remove the role `data-stream-id`",
        ),
        effects: [FINE, MISREADS, FINE, UNTRIED],
        example: Example::new(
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
    },
    Quirk {
        trigger: Ctf2(Construct::HugeFrequency),
        what: "a frequency of 2^64-1",
        way_round: SameBits("lower it"),
        effects: [FINE, CRASHES, FINE, UNTRIED],
        example: Example::new(
            FRAGMENTS,
            r#"␞{"type": "clock-class", "id": "tick", "frequency": «18446744073709551615|10»}
            ␞{"type": "data-stream-class", "default-clock-class-id": "tick",
            "packet-context-field-class": {"type": "structure", "member-classes": [
            {"name": "begin", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8,
            "byte-order": "little-endian", "roles": ["default-clock-timestamp"]}}]}}"#,
            "‹01 02›",
        ),
    },
    Quirk {
        trigger: Ctf2(Construct::DistantOffset),
        what: "a clock offset of more than 292 years",
        way_round: SameBits("bring the offset nearer to 0"),
        effects: [FINE, REFUSES, FINE, UNTRIED],
        example: Example::new(
            FRAGMENTS,
            r#"␞{"type": "clock-class", "id": "tick", "frequency": 10,
            "offset-from-origin": {"seconds": «10000000000|1», "cycles": 0}}
            ␞{"type": "data-stream-class", "default-clock-class-id": "tick",
            "packet-context-field-class": {"type": "structure", "member-classes": [
            {"name": "begin", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8,
            "byte-order": "little-endian", "roles": ["default-clock-timestamp"]}}]}}"#,
            "‹01 02›",
        ),
    },
    Quirk {
        trigger: Ctf2(Construct::NoClassId),
        what: "several classes with no field that gives their ID",
        way_round: Either(
            "give the role of that ID to the field of the header that holds it, or keep one class",
            "add such a field",
        ),
        effects: [FINE, CRASHES, FINE, UNTRIED],
        example: Example::new(
            FRAGMENTS,
            r#"␞{"type": "data-stream-class"}«
            ␞{"type": "event-record-class", "id": 1, "name": "second"}|»"#,
            "‹01›",
        ),
    },
    Quirk {
        trigger: Ctf2(Construct::ClassIdMayBeAbsent),
        what: "an event record with no ID, which it gives the class of the one before",
        way_round: NewFormat("put the ID in every event record header"),
        effects: [FINE, MISREADS, FINE, UNTRIED],
        example: Example::new(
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
    },
    Quirk {
        trigger: Ctf2(Construct::PartialOffset),
        what: "a clock offset that lacks `seconds` or `cycles`: it ignores the other too",
        way_round: SameBits("write both keys, as `ctf2 upgrade` does"),
        effects: [FINE, FINE, FINE, MISREADS],
        example: Example::new(
            FRAGMENTS,
            r#"␞{"type": "clock-class", "id": "tick", "frequency": 10,
            "offset-from-origin": {"seconds": 1«|, "cycles": 0»}}
            ␞{"type": "data-stream-class", "default-clock-class-id": "tick",
            "packet-context-field-class": {"type": "structure", "member-classes": [
            {"name": "begin", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8,
            "byte-order": "little-endian", "roles": ["default-clock-timestamp"]}}]}}"#,
            "‹01 02›",
        ),
    },
    Quirk {
        trigger: Ctf2(Construct::EmptyHeader),
        what: "an event record header with no members",
        way_round: SameBits(
            "leave it out as `ctf2 upgrade` does, unless its alignment adds padding",
        ),
        effects: [FINE, FINE, FINE, CRASHES],
        example: Example::new(
            FRAGMENTS,
            r#"␞{"type": "data-stream-class"«,
            "event-record-header-field-class": {"type": "structure"}|»}"#,
            "‹01›",
        ),
    },
    Quirk {
        trigger: Ctf2(Construct::StreamWithoutIdText),
        what: "one of several data stream classes whose text lacks the characters `id:`",
        way_round: SameBits("put them in an attribute, as `ctf2 upgrade` does"),
        effects: [FINE, FINE, FINE, REFUSES],
        example: Example::new(
            FRAGMENTS,
            r#"␞{"type": "trace-class", "packet-header-field-class": {"type": "structure", "member-classes": [
            {"name": "class", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8,
            "byte-order": "little-endian", "roles": ["data-stream-class-id"]}}]}}
            ␞{"type": "data-stream-class", "attributes": {"example.org": "id: 0"}}
            ␞{"type": "data-stream-class", "id": 1«|, "attributes": {"example.org": "id: 1"}»}"#,
            "‹00 01›",
        ),
    },
    Quirk {
        trigger: Ctf2(Construct::NoPacketLength),
        what: "packets with a header and a context but no length",
        way_round: Either("stay with TSDL", "add a field with the role `packet-total-length`"),
        effects: [FINE, FINE, FINE, REFUSES],
        example: Example::new(
            FRAGMENTS,
            r#"␞{"type": "trace-class", "packet-header-field-class": {"type": "structure", "member-classes": [
            {"name": "class", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8,
            "byte-order": "little-endian", "roles": ["data-stream-class-id"]}}]}}
            ␞{"type": "data-stream-class", "packet-context-field-class": {"type": "structure", "member-classes": [
            {"name": "x", "field-class": «"u8"|{"type": "fixed-length-unsigned-integer", "length": 8,
            "byte-order": "little-endian", "roles": ["packet-total-length"]}»}]}}"#,
            "‹00 18 01›",
        ),
    },
    Quirk {
        trigger: Ctf2(Construct::TimestampInPayload),
        what: "a `timestamp` in a payload when the event record header has none: every time is 0",
        way_round: SameBits("stay with TSDL"),
        effects: [FINE, FINE, FINE, MISREADS],
        example: Example::new(
            PAYLOAD,
            r#"{"name": "«timestamp|count»", "field-class": "u8"}"#,
            "‹01›",
        ),
    },
];
