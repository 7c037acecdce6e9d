//! The special fields and the clocks of TSDL.

use ctf2_diagnostics::Example;
use ctf2_tsdl::Spelling;

use super::{CRASHES, FINE, MISREADS, REFUSES, UNTRIED};
use crate::readers::example_templates::{BLOCKS, FILE, STATEMENTS};
use crate::readers::quirk::Trigger::{Spelt, Tsdl, Warning};
use crate::readers::quirk::WayRound::{Either, SameBits};
use crate::readers::quirk::{Construct, Quirk};

pub(super) static ROWS: &[Quirk] = &[
    Quirk {
        trigger: Tsdl(Construct::UnfitSpecialField),
        what: "a field with a special name but not the type or the place that goes with it",
        way_round: SameBits("rename the field, or `ctf2 upgrade` it for Babeltrace 2.1"),
        effects: [REFUSES, REFUSES, FINE, UNTRIED],
        example: Example::new(STATEMENTS, "stream { packet.context := struct { string «packet_seq_num|label»; }; };", "‹00 01›"),
    },
    Quirk {
        trigger: Tsdl(Construct::UnreadablePacketField),
        what: "a `magic`, `stream_id`, `packet_size` or `content_size` that is no integer, or a `uuid` that is not 16 bytes",
        way_round: SameBits("rename the field, or `ctf2 upgrade` it for Babeltrace 2.1"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(STATEMENTS, "stream { packet.context := struct { string «packet_size|label»; }; };", "‹00 01›"),
    },
    Quirk {
        trigger: Tsdl(Construct::LabelledPacketField),
        what: "a `magic`, `stream_id`, `packet_size` or `content_size` that is an enumeration",
        way_round: SameBits("use its container"),
        effects: [FINE, FINE, REFUSES, UNTRIED],
        example: Example::new(STATEMENTS, "stream { packet.context := struct { «enum : u8 { SHORT = 16 }|u8» packet_size; }; };", "‹10 01›"),
    },
    Quirk {
        trigger: Tsdl(Construct::StreamIdWithoutField),
        what: "the `id` of a stream when packets have no `stream_id`",
        way_round: SameBits("remove the `id`"),
        effects: [MISREADS, REFUSES, REFUSES, UNTRIED],
        example: Example::new(
            STATEMENTS,
            "stream { «id = 0; |»event.context := struct { u8 cpu; }; };",
            "‹01 02›",
        ),
    },
    Quirk {
        trigger: Spelt(Spelling::StreamIdWithoutStream),
        what: "the `stream_id` of an event when there is no `stream` block",
        way_round: SameBits("remove the `stream_id`"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(
            BLOCKS,
            "event { name = sample; «stream_id = 0; |»fields := struct { u8 x; }; };",
            "‹01›",
        ),
    },
    Quirk {
        trigger: Tsdl(Construct::HugeId),
        what: "an `id` of 2^63 or more",
        way_round: Either("`ctf2 upgrade` it for Babeltrace 2.1", "choose a smaller one"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(
            BLOCKS,
            "stream { event.header := struct { integer { size = 64; } id; }; };
            event { name = sample; id = «9223372036854775808|0»; };",
            "‹⟦00 ×7⟧ «80|00»›",
        ),
    },
    Quirk {
        trigger: Tsdl(Construct::NestedClassId),
        what: "an event header whose own members include no `id`",
        way_round: Either("`ctf2 upgrade` it for Babeltrace 2.1", "make `id` a member of the header's own structure"),
        effects: [REFUSES, REFUSES, FINE, UNTRIED],
        example: Example::new(
            BLOCKS,
            "stream { event.header := struct { 
            «enum : u8 { A } tag; variant <tag> { struct { u8 id; } A; } v|u8 tag; u8 id»; }; };
            event { name = first; id = 0; }; event { name = second; id = 1; };",
            "‹00 01›",
        ),
    },
    Quirk {
        trigger: Tsdl(Construct::NoBeginTime),
        what: "a stream with a clock whose packets give no beginning time",
        way_round: Either("run `ctf2 upgrade` on it: that adds a beginning time of no bits", "add `timestamp_begin` to the packet context"),
        effects: [FINE, CRASHES, FINE, UNTRIED],
        example: Example::new(
            STATEMENTS,
            "clock { name = tick; freq = 10; };
            typealias integer { size = 8; map = clock.tick.value; } := time;
            stream { «event.header := struct { time timestamp; }|packet.context := struct { time timestamp_begin; }»; };",
            "‹01 02›",
        ),
    },
    Quirk {
        trigger: Tsdl(Construct::LossWithoutPacketTimes),
        what: "a loss in a stream with a clock whose packets lack a beginning or an end time",
        way_round: Either(
            "rename `events_discarded` and `packet_seq_num`, so that losses go unreported",
            "give the packet context both `timestamp_begin` and `timestamp_end`",
        ),
        effects: [FINE, CRASHES, FINE, UNTRIED],
        example: Example::new(
            STATEMENTS,
            "clock { name = tick; freq = 10; };
            typealias integer { size = 8; map = clock.tick.value; } := time;
            stream { packet.context := struct { u8 packet_size; time timestamp_begin; u8 «events_discarded|lost»; }; };",
            "‹20 01 00 07 20 02 05 07›",
        ),
    },
    Quirk {
        trigger: Tsdl(Construct::FilesWithoutClock),
        what: "several files of one stream that has no clock",
        way_round: SameBits("join the files, or rename `stream_instance_id`"),
        effects: [FINE, CRASHES, FINE, UNTRIED],
        example: Example::new(
            FILE,
            "/* CTF 1.8 */ typealias integer { size = 8; } := u8;
            trace { major = 1; minor = 8; byte_order = le; packet.header := struct { u8 «stream_instance_id|cpu»; }; };
            event { name = sample; fields := struct { u8 x; }; };",
            "‹01 07 0c 01 08›",
        ),
    },
    Quirk {
        trigger: Warning("clock-map-ignored"),
        what: "an integer that maps to a clock outside the packet context and the event header",
        way_round: SameBits("remove the `map`: with it the field is hidden"),
        effects: [MISREADS, MISREADS, FINE, UNTRIED],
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
        trigger: Tsdl(Construct::HugeFrequency),
        what: "a frequency of 2^64-1",
        way_round: SameBits("lower it"),
        effects: [REFUSES, REFUSES, FINE, UNTRIED],
        example: Example::new(
            STATEMENTS,
            "clock { name = tick; freq = «18446744073709551615|10»; };
            typealias integer { size = 8; map = clock.tick.value; } := time;
            stream { packet.context := struct { time timestamp_begin; }; };",
            "‹01 02›",
        ),
    },
    Quirk {
        trigger: Tsdl(Construct::DistantOffset),
        what: "a clock offset of more than 292 years",
        way_round: SameBits("bring the offset nearer to 0"),
        effects: [REFUSES, REFUSES, MISREADS, UNTRIED],
        example: Example::new(
            STATEMENTS,
            "clock { name = tick; freq = 10; offset_s = «100000000000|1»; };
            typealias integer { size = 8; map = clock.tick.value; } := time;
            stream { packet.context := struct { time timestamp_begin; };
            event.header := struct { time timestamp; }; };",
            "‹01 02 03›",
        ),
    },
    Quirk {
        trigger: Spelt(Spelling::SecondClock),
        what: "more than one clock",
        way_round: SameBits("remove the clocks that no field maps to, or use Babeltrace 2"),
        effects: [FINE, FINE, REFUSES, UNTRIED],
        example: Example::new(STATEMENTS, "clock { name = tick; freq = 10; };« clock { name = tock; freq = 10; };|»", "‹01›"),
    },
    Quirk {
        trigger: Spelt(Spelling::NegativeSeconds),
        what: "a negative `offset_s`",
        way_round: SameBits("remove it and give it to the reader as `--clock-offset`, or use Babeltrace 2"),
        effects: [FINE, FINE, REFUSES, UNTRIED],
        example: Example::new(STATEMENTS, "clock { name = tick; freq = 10; offset_s = «-|»1; };", "‹01›"),
    },
    Quirk {
        trigger: Tsdl(Construct::EscapedSpecialField),
        what: "a special field with a leading `_`",
        way_round: SameBits("remove the `_`"),
        effects: [FINE, FINE, MISREADS, UNTRIED],
        example: Example::new(BLOCKS, "stream { event.header := struct { u8 «_|»id; }; };
            event { name = first; id = 0; }; event { name = second; id = 1; };", "‹01›"),
    },
    Quirk {
        trigger: Tsdl(Construct::UnusualHeaderField),
        what: "an ID or a time that is not `id` or `timestamp`, in the event header itself or in the options of its variant `v`",
        way_round: SameBits("rename the fields so, or use Babeltrace 2"),
        effects: [FINE, FINE, MISREADS, UNTRIED],
        example: Example::new(STATEMENTS, "clock { name = tick; freq = 10; };
            typealias integer { size = 8; map = clock.tick.value; } := time;
            stream { packet.context := struct { time timestamp_begin; };
            event.header := struct { time «now|timestamp»; }; };", "‹01 02 03›"),
    },
    Quirk {
        trigger: Tsdl(Construct::OnlyContentLength),
        what: "packets with a `content_size` and no `packet_size`, after the first",
        way_round: SameBits("rename it `packet_size` if packets end on a byte, or use Babeltrace 2"),
        effects: [FINE, FINE, MISREADS, UNTRIED],
        example: Example::new(STATEMENTS, "stream { packet.context := struct { u8 «content|packet»_size; }; };", "‹10 05 10 06›"),
    },
    Quirk {
        trigger: Tsdl(Construct::EventIdWithoutField),
        what: "an event whose `id` is not 0 when event headers have no `id`",
        way_round: SameBits("remove the `id`"),
        effects: [FINE, FINE, REFUSES, UNTRIED],
        example: Example::new(BLOCKS, "event { name = sample; «id = 1; |»fields := struct { u8 x; }; };", "‹01›"),
    },
    Quirk {
        trigger: Tsdl(Construct::LargeEventId),
        what: "an event whose `id` is 2^31 or more",
        way_round: Either("use Babeltrace 2", "choose a smaller one"),
        effects: [FINE, FINE, CRASHES, UNTRIED],
        example: Example::new(BLOCKS, "stream { event.header := struct { integer { size = 32; } id; }; };
            event { name = sample; id = «2147483648|0»; };", "‹00 00 00 «80|00»›"),
    },
];
