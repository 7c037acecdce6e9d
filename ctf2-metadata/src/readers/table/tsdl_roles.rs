//! The special fields and the clocks of TSDL.

use ctf2_tsdl::Spelling;

use super::{CRASHES, FINE, MISREADS, REFUSES, UNTRIED};
use crate::readers::example_templates::{BLOCKS, FILE, STATEMENTS};
use crate::readers::quirk::Trigger::{Spelt, Tsdl, Warning};
use crate::readers::quirk::{Construct, Quirk};

pub(super) static ROWS: &[Quirk] = &[
    Quirk::new(Tsdl(Construct::UnfitSpecialField), [REFUSES, REFUSES, FINE, UNTRIED])
        .what("a field with a special name but not the type or the place that goes with it")
        .same_bits("rename the field, or `ctf2 upgrade` it for Babeltrace 2.1")
        .example(
            STATEMENTS,
            "stream { packet.context := struct { string «packet_seq_num|label»; }; };",
            "‹00 01›",
        ),
    Quirk::new(Tsdl(Construct::UnreadablePacketField), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("a `magic`, `stream_id`, `packet_size` or `content_size` that is no integer, or a `uuid` that is not 16 bytes")
        .same_bits("rename the field, or `ctf2 upgrade` it for Babeltrace 2.1")
        .example(
            STATEMENTS,
            "stream { packet.context := struct { string «packet_size|label»; }; };",
            "‹00 01›",
        ),
    Quirk::new(Tsdl(Construct::LabelledPacketField), [FINE, FINE, REFUSES, UNTRIED])
        .what("a `magic`, `stream_id`, `packet_size` or `content_size` that is an enumeration")
        .same_bits("use its container")
        .example(
            STATEMENTS,
            "stream { packet.context := struct { «enum : u8 { SHORT = 16 }|u8» packet_size; }; };",
            "‹10 01›",
        ),
    Quirk::new(Tsdl(Construct::StreamIdWithoutField), [MISREADS, REFUSES, REFUSES, UNTRIED])
        .what("the `id` of a stream when packets have no `stream_id`")
        .same_bits("remove the `id`")
        .example(
            STATEMENTS,
            "stream { «id = 0; |»event.context := struct { u8 cpu; }; };",
            "‹01 02›",
        ),
    Quirk::new(Spelt(Spelling::StreamIdWithoutStream), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("the `stream_id` of an event when there is no `stream` block")
        .same_bits("remove the `stream_id`")
        .example(
            BLOCKS,
            "event { name = sample; «stream_id = 0; |»fields := struct { u8 x; }; };",
            "‹01›",
        ),
    Quirk::new(Tsdl(Construct::HugeId), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("an `id` of 2^63 or more")
        .same_bits("`ctf2 upgrade` it for Babeltrace 2.1")
        .new_format("choose a smaller one")
        .example(
            BLOCKS,
            "stream { event.header := struct { integer { size = 64; } id; }; };
            event { name = sample; id = «9223372036854775808|0»; };",
            "‹⟦00 ×7⟧ «80|00»›",
        ),
    Quirk::new(Tsdl(Construct::NestedClassId), [REFUSES, REFUSES, FINE, UNTRIED])
        .what("an event header whose own members include no `id`")
        .same_bits("`ctf2 upgrade` it for Babeltrace 2.1")
        .new_format("make `id` a member of the header's own structure")
        .example(
            BLOCKS,
            "stream { event.header := struct { 
            «enum : u8 { A } tag; variant <tag> { struct { u8 id; } A; } v|u8 tag; u8 id»; }; };
            event { name = first; id = 0; }; event { name = second; id = 1; };",
            "‹00 01›",
        ),
    Quirk::new(Tsdl(Construct::NoBeginTime), [FINE, CRASHES, FINE, UNTRIED])
        .what("a stream with a clock whose packets give no beginning time")
        .same_bits("run `ctf2 upgrade` on it: that adds a beginning time of no bits")
        .new_format("add `timestamp_begin` to the packet context")
        .example(
            STATEMENTS,
            "clock { name = tick; freq = 10; };
            typealias integer { size = 8; map = clock.tick.value; } := time;
            stream { «event.header := struct { time timestamp; }|packet.context := struct { time timestamp_begin; }»; };",
            "‹01 02›",
        ),
    Quirk::new(Tsdl(Construct::LossWithoutPacketTimes), [FINE, CRASHES, FINE, UNTRIED])
        .what("a loss in a stream with a clock whose packets lack a beginning or an end time")
        .same_bits("rename `events_discarded` and `packet_seq_num`, so that losses go unreported")
        .new_format("give the packet context both `timestamp_begin` and `timestamp_end`")
        .example(
            STATEMENTS,
            "clock { name = tick; freq = 10; };
            typealias integer { size = 8; map = clock.tick.value; } := time;
            stream { packet.context := struct { u8 packet_size; time timestamp_begin; u8 «events_discarded|lost»; }; };",
            "‹20 01 00 07 20 02 05 07›",
        ),
    Quirk::new(Tsdl(Construct::FilesWithoutClock), [FINE, CRASHES, FINE, UNTRIED])
        .what("several files of one stream that has no clock")
        .same_bits("join the files, or rename `stream_instance_id`")
        .example(
            FILE,
            "/* CTF 1.8 */ typealias integer { size = 8; } := u8;
            trace { major = 1; minor = 8; byte_order = le; packet.header := struct { u8 «stream_instance_id|cpu»; }; };
            event { name = sample; fields := struct { u8 x; }; };",
            "‹01 07 0c 01 08›",
        ),
    Quirk::new(Warning("clock-map-ignored"), [MISREADS, MISREADS, FINE, UNTRIED])
        .what("an integer that maps to a clock outside the packet context and the event header")
        .same_bits("remove the `map`: with it the field is hidden")
        .example(
            BLOCKS,
            "clock { name = tick; freq = 10; };
            typealias integer { size = 8; map = clock.tick.value; } := time;
            stream { packet.context := struct { time timestamp_begin; }; };
            event { name = sample; fields := struct { «time|u8» x; u8 y; }; };",
            "‹01 02 03›",
        ),
    Quirk::new(Tsdl(Construct::HugeFrequency), [REFUSES, REFUSES, FINE, UNTRIED])
        .what("a frequency of 2^64-1")
        .same_bits("lower it")
        .example(
            STATEMENTS,
            "clock { name = tick; freq = «18446744073709551615|10»; };
            typealias integer { size = 8; map = clock.tick.value; } := time;
            stream { packet.context := struct { time timestamp_begin; }; };",
            "‹01 02›",
        ),
    Quirk::new(Tsdl(Construct::DistantOffset), [REFUSES, REFUSES, MISREADS, UNTRIED])
        .what("a clock offset of more than 292 years")
        .same_bits("bring the offset nearer to 0")
        .example(
            STATEMENTS,
            "clock { name = tick; freq = 10; offset_s = «100000000000|1»; };
            typealias integer { size = 8; map = clock.tick.value; } := time;
            stream { packet.context := struct { time timestamp_begin; };
            event.header := struct { time timestamp; }; };",
            "‹01 02 03›",
        ),
    Quirk::new(Spelt(Spelling::SecondClock), [FINE, FINE, REFUSES, UNTRIED])
        .what("more than one clock")
        .same_bits("remove the clocks that no field maps to, or use Babeltrace 2")
        .example(
            STATEMENTS,
            "clock { name = tick; freq = 10; };« clock { name = tock; freq = 10; };|»",
            "‹01›",
        ),
    Quirk::new(Spelt(Spelling::NegativeSeconds), [FINE, FINE, REFUSES, UNTRIED])
        .what("a negative `offset_s`")
        .same_bits("remove it and give it to the reader as `--clock-offset`, or use Babeltrace 2")
        .example(STATEMENTS, "clock { name = tick; freq = 10; offset_s = «-|»1; };", "‹01›"),
    Quirk::new(Tsdl(Construct::EscapedSpecialField), [FINE, FINE, MISREADS, UNTRIED])
        .what("a special field with a leading `_`")
        .same_bits("remove the `_`")
        .example(
            BLOCKS,
            "stream { event.header := struct { u8 «_|»id; }; };
            event { name = first; id = 0; }; event { name = second; id = 1; };",
            "‹01›",
        ),
    Quirk::new(Tsdl(Construct::UnusualHeaderField), [FINE, FINE, MISREADS, UNTRIED])
        .what("an ID or a time that is not `id` or `timestamp`, in the event header itself or in the options of its variant `v`")
        .same_bits("rename the fields so, or use Babeltrace 2")
        .example(
            STATEMENTS,
            "clock { name = tick; freq = 10; };
            typealias integer { size = 8; map = clock.tick.value; } := time;
            stream { packet.context := struct { time timestamp_begin; };
            event.header := struct { time «now|timestamp»; }; };",
            "‹01 02 03›",
        ),
    Quirk::new(Tsdl(Construct::OnlyContentLength), [FINE, FINE, MISREADS, UNTRIED])
        .what("packets with a `content_size` and no `packet_size`, after the first")
        .same_bits("rename it `packet_size` if packets end on a byte, or use Babeltrace 2")
        .example(
            STATEMENTS,
            "stream { packet.context := struct { u8 «content|packet»_size; }; };",
            "‹10 05 10 06›",
        ),
    Quirk::new(Tsdl(Construct::EventIdWithoutField), [FINE, FINE, REFUSES, UNTRIED])
        .what("an event whose `id` is not 0 when event headers have no `id`")
        .same_bits("remove the `id`")
        .example(
            BLOCKS,
            "event { name = sample; «id = 1; |»fields := struct { u8 x; }; };",
            "‹01›",
        ),
    Quirk::new(Tsdl(Construct::LargeEventId), [FINE, FINE, CRASHES, UNTRIED])
        .what("an event whose `id` is 2^31 or more")
        .same_bits("use Babeltrace 2")
        .new_format("choose a smaller one")
        .example(
            BLOCKS,
            "stream { event.header := struct { integer { size = 32; } id; }; };
            event { name = sample; id = «2147483648|0»; };",
            "‹00 00 00 «80|00»›",
        ),
];
