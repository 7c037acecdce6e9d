//! The special fields and the clocks of TSDL.

use ctf2_tsdl::internal::Spelling;
use ctf2_validate::internal::Example;

use super::{CRASHES, FINE, MISREADS, REFUSES};
use crate::readers::frames::{BLOCKS, STATEMENTS};
use crate::readers::quirk::Trigger::{Spelt, Tsdl, Warning};
use crate::readers::quirk::{Quirk, Trait};

pub(super) static ROWS: &[Quirk] = &[
    Quirk {
        trigger: Tsdl(Trait::UnfitSpecialField),
        what: "a field with a special name but not the type or the place that goes with it",
        way_round: "rename the field, or `ctf2 upgrade` it for Babeltrace 2.1",
        effects: [REFUSES, REFUSES],
        example: Example::new(
            STATEMENTS,
            "stream { packet.context := struct { string «packet_size|label»; }; };",
            "‹00 01›",
        ),
    },
    Quirk {
        trigger: Tsdl(Trait::StreamIdWithoutField),
        what: "the `id` of a stream when packets have no `stream_id`",
        way_round: "remove the `id`",
        effects: [MISREADS, REFUSES],
        example: Example::new(
            STATEMENTS,
            "stream { «id = 0; |»event.context := struct { u8 cpu; }; };",
            "‹01 02›",
        ),
    },
    Quirk {
        trigger: Spelt(Spelling::StreamIdWithoutStream),
        what: "the `stream_id` of an event when there is no `stream` block",
        way_round: "remove the `stream_id`",
        effects: [REFUSES, REFUSES],
        example: Example::new(
            BLOCKS,
            "event { name = sample; «stream_id = 0; |»fields := struct { u8 x; }; };",
            "‹01›",
        ),
    },
    Quirk {
        trigger: Tsdl(Trait::HugeId),
        what: "an `id` of 2^63 or more",
        way_round: "choose a smaller one, or `ctf2 upgrade` it for Babeltrace 2.1",
        effects: [REFUSES, REFUSES],
        example: Example::new(
            BLOCKS,
            "event { name = sample; id = «9223372036854775808|1»; fields := struct { u8 x; }; };",
            "‹01›",
        ),
    },
    Quirk {
        trigger: Tsdl(Trait::NestedClassId),
        what: "an event header whose own members include no `id`",
        way_round: "make `id` a member of the header's own structure, or `ctf2 upgrade` it for \
                    Babeltrace 2.1",
        effects: [REFUSES, REFUSES],
        example: Example::new(
            BLOCKS,
            "stream { event.header := struct { «struct { u8 id; } inner|u8 id»; }; };
            event { name = first; id = 0; }; event { name = second; id = 1; };",
            "‹01›",
        ),
    },
    Quirk {
        trigger: Tsdl(Trait::NoBeginTime),
        what: "a stream with a clock whose packets give no beginning time",
        way_round: "add `timestamp_begin` to the packet context",
        effects: [FINE, CRASHES],
        example: Example::new(
            STATEMENTS,
            "clock { name = tick; freq = 10; };
            typealias integer { size = 8; map = clock.tick.value; } := time;
            stream { «event.header := struct { time timestamp; }|packet.context := struct { time timestamp_begin; }»; };",
            "‹01 02›",
        ),
    },
    Quirk {
        trigger: Warning("clock-map-ignored"),
        what: "an integer that maps to a clock outside the packet context and the event header",
        way_round: "remove the `map`: with it the field is hidden",
        effects: [MISREADS, MISREADS],
        example: Example::new(
            BLOCKS,
            "clock { name = tick; freq = 10; };
            typealias integer { size = 8; map = clock.tick.value; } := time;
            stream { packet.context := struct { time timestamp_begin; }; };
            event { name = sample; fields := struct { «time|u8» x; u8 y; }; };",
            "‹01 02 03›",
        ),
    },
    Quirk {
        trigger: Tsdl(Trait::HugeFrequency),
        what: "a frequency of 2^64-1",
        way_round: "lower it",
        effects: [REFUSES, REFUSES],
        example: Example::new(
            STATEMENTS,
            "clock { name = tick; freq = «18446744073709551615|10»; };
            typealias integer { size = 8; map = clock.tick.value; } := time;
            stream { packet.context := struct { time timestamp_begin; }; };",
            "‹01 02›",
        ),
    },
    Quirk {
        trigger: Tsdl(Trait::DistantOffset),
        what: "a clock offset of more than 292 years",
        way_round: "bring the offset nearer to 0",
        effects: [REFUSES, REFUSES],
        example: Example::new(
            STATEMENTS,
            "clock { name = tick; freq = 10; offset_s = «10000000000|1»; };
            typealias integer { size = 8; map = clock.tick.value; } := time;
            stream { packet.context := struct { time timestamp_begin; }; };",
            "‹01 02›",
        ),
    },
];
