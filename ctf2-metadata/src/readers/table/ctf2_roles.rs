//! The roles and the clocks of CTF 2.

use ctf2_validate::internal::Example;

use super::{CRASHES, FINE, MISREADS, REFUSES};
use crate::readers::frames::FRAGMENTS;
use crate::readers::quirk::Trigger::Ctf2;
use crate::readers::quirk::{Quirk, Trait};

pub(super) static ROWS: &[Quirk] = &[
    Quirk {
        trigger: Ctf2(Trait::VariableLengthContextRole),
        what: "a variable-length integer with a role in a packet context",
        way_round: "use a fixed-length integer",
        effects: [FINE, CRASHES],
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
        trigger: Ctf2(Trait::VariableLengthTimestamp),
        what: "a variable-length timestamp, once it wraps",
        way_round: "use a fixed-length integer",
        effects: [FINE, MISREADS],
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
        trigger: Ctf2(Trait::NoBeginTime),
        what: "a data stream class with a clock whose packets give no beginning time",
        way_round: "give a field of the packet context the role `default-clock-timestamp`",
        effects: [FINE, CRASHES],
        example: Example::new(
            FRAGMENTS,
            r#"␞{"type": "clock-class", "id": "tick", "frequency": 10}
            ␞{"type": "data-stream-class", "default-clock-class-id": "tick",
            "«event-record-header|packet-context»-field-class": {"type": "structure", "member-classes": [
            {"name": "begin", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8,
            "byte-order": "little-endian", "roles": ["default-clock-timestamp"]}}]}}"#,
            "‹01 02›",
        ),
    },
    Quirk {
        trigger: Ctf2(Trait::HugeFrequency),
        what: "a frequency of 2^64-1",
        way_round: "lower it",
        effects: [FINE, CRASHES],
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
        trigger: Ctf2(Trait::DistantOffset),
        what: "a clock offset of more than 292 years",
        way_round: "bring the offset nearer to 0",
        effects: [FINE, REFUSES],
        example: Example::new(
            FRAGMENTS,
            r#"␞{"type": "clock-class", "id": "tick", "frequency": 10,
            "offset-from-origin": {"seconds": «10000000000|1»}}
            ␞{"type": "data-stream-class", "default-clock-class-id": "tick",
            "packet-context-field-class": {"type": "structure", "member-classes": [
            {"name": "begin", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8,
            "byte-order": "little-endian", "roles": ["default-clock-timestamp"]}}]}}"#,
            "‹01 02›",
        ),
    },
    Quirk {
        trigger: Ctf2(Trait::NoClassId),
        what: "several classes with no field that gives their ID",
        way_round: "give a field of the header the role of that ID, or keep one class",
        effects: [FINE, CRASHES],
        example: Example::new(
            FRAGMENTS,
            r#"␞{"type": "data-stream-class"}«
            ␞{"type": "event-record-class", "id": 1, "name": "second"}|»"#,
            "‹01›",
        ),
    },
    Quirk {
        trigger: Ctf2(Trait::ClassIdMayBeAbsent),
        what: "an event record with no ID, which it gives the class of the one before",
        way_round: "put the ID in every event record header",
        effects: [FINE, MISREADS],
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
];
