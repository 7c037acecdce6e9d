//! The words of TSDL, and what each means.

type Words = &'static [(&'static str, &'static str)];

pub(super) const BLOCKS: Words = &[
    ("trace", "What all streams share: the version, the byte order and the packet header (§7)."),
    ("env", "Facts about the place where the trace was made, as `name = value;`."),
    ("clock", "A clock, which timestamps name in their `map` (§8)."),
    ("stream", "A kind of data stream: its packet context, and the header of its events (§5)."),
    ("event", "A kind of event: its name, its ID and its fields (§6)."),
    ("callsite", "The place in the source code that writes an event (§7.4)."),
];

pub(super) const DECLARATIONS: Words = &[
    ("typealias", "Names a type: `typealias TYPE := NAME;` (§7.3.1)."),
    ("typedef", "Names a type as C does: `typedef TYPE NAME;` (§7.3.1)."),
];

pub(super) const TYPES: Words = &[
    ("integer", "An integer of any number of bits: `integer { size = 16; }` (§4.1.5)."),
    (
        "floating_point",
        "An IEEE 754 number: `floating_point { exp_dig = 8; mant_dig = 24; }` (§4.1.7).",
    ),
    ("string", "Text that ends with a zero byte (§4.2.5)."),
    ("enum", "An integer whose values have labels: `enum : TYPE { OFF, ON }` (§4.1.8)."),
    ("struct", "Fields, one after another. It is aligned as the most aligned of them (§4.2.1)."),
    (
        "variant",
        "One of several fields: that which is named as the label of the earlier enumeration in `<…>` (§4.2.2).",
    ),
];

pub(super) const ALIGN: Words =
    &[("align", "The least alignment of the structure, in bits: `align(32)` (§4.2.1).")];

pub(super) const ORIGINS: Words = &[
    ("trace.packet.header", "The header of the packet."),
    ("stream.packet.context", "The context of the packet."),
    ("stream.event.header", "The header of the event."),
    ("stream.event.context", "The context that all events of the stream have."),
    ("event.context", "The event's own context."),
    ("event.fields", "The payload of the event."),
    ("env", "An entry of the `env` block."),
];

/// The first two are those that a `trace` takes.
pub(super) const BYTE_ORDERS: Words = &[
    ("le", "Little-endian: the least significant byte comes first."),
    ("be", "Big-endian: the most significant byte comes first."),
    ("native", "The byte order of the `trace` block."),
    ("network", "Big-endian."),
];

const ALIGNMENT: (&str, &str) = (
    "align",
    "The alignment in bits from the start of the packet, a power of two. By default 8 if the size is whole bytes, and else 1.",
);
const BYTE_ORDER: (&str, &str) =
    ("byte_order", "The order of the bytes. By default that of the trace.");

/// What can open a statement in the braces of `owner`.
pub(super) fn attributes(owner: &str) -> Vec<(&'static str, &'static str)> {
    let own: Words = match owner {
        "integer" => &[
            ("size", "The number of bits."),
            ALIGNMENT,
            ("signed", "Whether it is in two's complement. By default `false`."),
            BYTE_ORDER,
            ("base", "The base in which readers print it. By default 10."),
            ("encoding", "Makes an array of these bytes text. By default `none`."),
            ("map", "Makes it a timestamp: `map = clock.NAME.value;`."),
        ],
        "floating_point" => &[
            ("exp_dig", "The bits of the exponent: 8 for a `float`, 11 for a `double`."),
            (
                "mant_dig",
                "The bits of the mantissa and the sign: 24 for a `float`, 53 for a `double`.",
            ),
            ALIGNMENT,
            BYTE_ORDER,
        ],
        "string" => &[("encoding", "The encoding of the text. By default `UTF8`.")],
        "trace" => &[
            ("major", "The major version of the format: 1."),
            ("minor", "The minor version of the format: 8."),
            ("byte_order", "The byte order of every type that states none."),
            ("uuid", "Identifies the trace. A `uuid` in the packet header must equal it."),
            (
                "packet.header",
                "The structure with which every packet starts: `packet.header := TYPE;`.",
            ),
        ],
        "clock" => &[
            ("name", "What `map = clock.NAME.value;` refers to."),
            ("freq", "Cycles a second. By default 1000000000."),
            (
                "offset_s",
                "Whole seconds from the Unix epoch to the moment at which the clock read 0.",
            ),
            ("offset", "Further cycles, after `offset_s`."),
            ("precision", "The uncertainty of a reading, in cycles."),
            ("absolute", "Whether its times can be compared with those of other clocks."),
            ("uuid", "Identifies the clock across traces."),
            ("description", "A description for people."),
        ],
        "stream" => &[
            ("id", "What `stream_id` gives, in the packet header and in events."),
            (
                "packet.context",
                "The structure that follows the packet header: `packet.context := TYPE;`.",
            ),
            (
                "event.header",
                "The structure with which every event starts: `event.header := TYPE;`.",
            ),
            (
                "event.context",
                "The structure that follows the header of every event: `event.context := TYPE;`.",
            ),
        ],
        "event" => &[
            ("name", "What readers call the event."),
            ("id", "What `id` in the event header gives. It is unique within the stream."),
            ("stream_id", "The `id` of its stream. It can be left out if there is only one."),
            ("fields", "The payload: `fields := struct { … };`."),
            ("context", "A structure that comes before the payload: `context := TYPE;`."),
            ("loglevel", "How grave it is, from 0 (emergency) to 14 (debug), as LTTng counts."),
            ("model.emf.uri", "The address of a model that describes it."),
        ],
        "callsite" => &[
            ("name", "The name of the event."),
            ("func", "The function that writes it."),
            ("file", "The source file."),
            ("line", "The line in that file."),
            ("ip", "The address of the instruction."),
        ],
        _ => &[],
    };
    let is_block = matches!(owner, "trace" | "stream" | "event");
    [own, if is_block { DECLARATIONS } else { &[] }].concat()
}

/// The words that the attribute `key` takes.
pub(super) fn values(key: &str) -> Words {
    match key {
        "byte_order" => BYTE_ORDERS,
        "signed" | "absolute" => &[("true", ""), ("false", "")],
        "base" => &[
            ("decimal", "Base 10."),
            ("hex", "Base 16."),
            ("octal", "Base 8."),
            ("binary", "Base 2."),
        ],
        "encoding" => {
            &[("UTF8", "Text in UTF-8."), ("ASCII", "Text in ASCII."), ("none", "No text.")]
        }
        _ => &[],
    }
}

/// The names that give a field of `scope` a role.
pub(super) fn special_fields(scope: &str) -> Words {
    match scope {
        "packet.header" => &[
            ("magic", "Always 0xC1FC1FC1, and the first field of a packet."),
            ("uuid", "16 bytes that equal the `uuid` of the trace."),
            ("stream_id", "Selects the `stream` block."),
            ("stream_instance_id", "Tells the data streams of one `stream` block apart."),
        ],
        "packet.context" => &[
            ("timestamp_begin", "The time at which the packet begins."),
            ("timestamp_end", "The time at which the packet ends."),
            ("packet_size", "The length of the packet in bits, padding included."),
            ("content_size", "The length of the packet in bits, padding excluded."),
            ("packet_seq_num", "The position of the packet in its data stream."),
            (
                "events_discarded",
                "How many events the stream had dropped by the end of the packet.",
            ),
        ],
        "event.header" => {
            &[("id", "Selects the `event` block."), ("timestamp", "The time of the event.")]
        }
        _ => &[],
    }
}

pub(super) fn terms(words: &[(&str, &str)]) -> Vec<(String, String)> {
    words.iter().map(|&(word, meaning)| (word.to_owned(), meaning.to_owned())).collect()
}
