//! The table: a row for each quirk, and a column of effects for each reader.
//!
//! A new reader is a value of [`Reader`](super::Reader) and one more effect in each row. The tests
//! run every example against every reader, and hold the manual's tables against this one.

use ctf2_validate::Dialect;
use ctf2_validate::internal::Example;
use tsdl2json::internal::Spelling;

use super::frames::{BLOCKS, FIELDS, FILE, FRAGMENTS, PAYLOAD, PREAMBLE, STATEMENTS};
use super::quirk::Trigger::{Ctf2, Spelt, Tsdl, Warning, Written};
use super::quirk::{Effect, Quirk, Trait};

const REFUSES: Option<Effect> = Some(Effect::Refuses);
const CRASHES: Option<Effect> = Some(Effect::Crashes);
const MISREADS: Option<Effect> = Some(Effect::Misreads);
/// The reader has no trouble with this, or else takes nothing in its dialect.
const FINE: Option<Effect> = None;

/// The effects are on Babeltrace 2.0, then on Babeltrace 2.1.
pub(super) static QUIRKS: &[Quirk] = &[
    // Dialects. A reader that takes none of a dialect has no other entry for it.
    Quirk {
        trigger: Written(Dialect::Ctf2),
        what: "CTF 2 metadata",
        way_round: "give it the output of `ctf2 convert --to tsdl`",
        effects: [REFUSES, FINE],
        example: Example::new(
            FILE,
            r#"«␞{"type": "preamble", "version": 2}
␞{"type": "data-stream-class"}
|/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };»"#,
            "",
        ),
    },
    Quirk {
        trigger: Written(Dialect::Proposal),
        what: "metadata in the CTF 2 proposal",
        way_round: "give it the output of `ctf2 convert --to tsdl`, or Babeltrace 2.1 that of \
                    `ctf2 upgrade`",
        effects: [REFUSES, REFUSES],
        example: Example::new(
            FILE,
            r#"«["CTF 2", {"fragment": "trace-class"}, {"fragment": "data-stream-class"}]|/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };»"#,
            "",
        ),
    },
    Quirk {
        trigger: Ctf2(Trait::Packetized),
        what: "CTF 2 metadata in packets",
        way_round: "`ctf2 upgrade` writes it as plain text",
        effects: [FINE, REFUSES],
        example: Example::new(
            FILE,
            r#"«‹57 1d d1 75 ⟦00 ×20⟧ 78 03 00 00 78 03 00 00 00 00 00 02 00 00 00 00 60 01 00 00›|»␞{"type": "preamble", "version": 2}
␞{"type": "data-stream-class"}
"#,
            "",
        ),
    },
    // The text of TSDL.
    Quirk {
        trigger: Warning("missing-signature"),
        what: "TSDL that does not open with `/* CTF 1.8`",
        way_round: "make `/* CTF 1.8 */` the first line",
        effects: [REFUSES, FINE],
        example: Example::new(
            FILE,
            "«|/* CTF 1.8 */» trace { major = 1; minor = 8; byte_order = le; };",
            "",
        ),
    },
    Quirk {
        trigger: Warning("odd-trace-version"),
        what: "a `trace` block that does not give version 1.8",
        way_round: "write `major = 1; minor = 8;`",
        effects: [REFUSES, REFUSES],
        example: Example::new(
            FILE,
            "/* CTF 1.8 */ trace { major = 1; minor = «3|8»; byte_order = le; };",
            "",
        ),
    },
    Quirk {
        trigger: Warning("trailing-nul"),
        what: "NUL bytes after the text",
        way_round: "remove them",
        effects: [REFUSES, REFUSES],
        example: Example::new(BLOCKS, "«‹00›|»", ""),
    },
    Quirk {
        trigger: Spelt(Spelling::UnendedComment),
        what: "a `//` comment at the very end of the file",
        way_round: "end the file with a line feed",
        effects: [REFUSES, REFUSES],
        example: Example::new(
            BLOCKS,
            "// the end«|
»",
            "",
        ),
    },
    Quirk {
        trigger: Warning("stray-semicolon"),
        what: "a `;` that ends no statement",
        way_round: "remove it",
        effects: [REFUSES, REFUSES],
        example: Example::new(FIELDS, "u8 x;«;|»", "‹01›"),
    },
    Quirk {
        trigger: Spelt(Spelling::BinaryNumber),
        what: "a binary number",
        way_round: "write it in decimal or hexadecimal",
        effects: [REFUSES, REFUSES],
        example: Example::new(FIELDS, "u8 x[«0b1|1»];", "‹01›"),
    },
    Quirk {
        trigger: Spelt(Spelling::LongSuffix),
        what: "a number that ends in `L` with no `U`",
        way_round: "remove the suffix",
        effects: [REFUSES, REFUSES],
        example: Example::new(FIELDS, "u8 x[1«L|»];", "‹01›"),
    },
    Quirk {
        trigger: Spelt(Spelling::UnusualEscape),
        what: r#"a `\u` escape, or an escape that C does not have"#,
        way_round: r#"write the character itself, and `\\` for a backslash"#,
        effects: [REFUSES, REFUSES],
        example: Example::new(STATEMENTS, r#"env { place = "caf«\u00e9|é»"; };"#, "‹01›"),
    },
    Quirk {
        trigger: Spelt(Spelling::WideString),
        what: "a wide string literal",
        way_round: "remove the `L`",
        effects: [CRASHES, REFUSES],
        example: Example::new(STATEMENTS, r#"env { place = «L|»"lab"; };"#, "‹01›"),
    },
    Quirk {
        trigger: Spelt(Spelling::NonAsciiName),
        what: "a name with a letter outside ASCII",
        way_round: "keep to ASCII letters, digits and `_`",
        effects: [REFUSES, REFUSES],
        example: Example::new(FIELDS, "u8 «größe|size»;", "‹01›"),
    },
    Quirk {
        trigger: Warning("keyword-as-name"),
        what: "a keyword as a name",
        way_round: "put `_` before the name of a field: readers remove it",
        effects: [REFUSES, REFUSES],
        example: Example::new(FIELDS, "u8 «|_»event;", "‹01›"),
    },
    Quirk {
        trigger: Spelt(Spelling::TypeNameAsField),
        what: "a field with the name of a type",
        way_round: "put `_` before the name of the field: readers remove it",
        effects: [REFUSES, REFUSES],
        example: Example::new(FIELDS, "u8 «|_»u8;", "‹01›"),
    },
    Quirk {
        trigger: Warning("underscore-clash"),
        what: "two fields that differ only in a leading `_`",
        way_round: "rename one of them",
        effects: [CRASHES, CRASHES],
        example: Example::new(FIELDS, "u8 x; u8 «_x|y»;", "‹01 02›"),
    },
    Quirk {
        trigger: Spelt(Spelling::UnusualValue),
        what: "a number in quotes, or a value that the specification spells otherwise",
        way_round: "use the specification's spelling, such as `base = binary` or `size = 8`",
        effects: [REFUSES, REFUSES],
        example: Example::new(FIELDS, "integer { size = 8; base = «bin|binary»; } x;", "‹01›"),
    },
    Quirk {
        trigger: Warning("ignored-attribute-value"),
        what: "a value that its attribute does not take",
        way_round: "mend the value, or remove the attribute",
        effects: [REFUSES, REFUSES],
        example: Example::new(FIELDS, "integer { size = 8; base = «9|8»; } x;", "‹01›"),
    },
    Quirk {
        trigger: Spelt(Spelling::NegativeValue),
        what: "a negative `offset` or `loglevel`",
        way_round: "put the negative part of an offset in `offset_s`, and leave out such a log \
                    level",
        effects: [REFUSES, REFUSES],
        example: Example::new(
            STATEMENTS,
            "clock { name = tick; freq = 10; «offset = -5|offset_s = -1; offset = 5»; };",
            "‹01›",
        ),
    },
    Quirk {
        trigger: Spelt(Spelling::Repetition),
        what: "an attribute, a type or a `trace` block that is defined twice",
        way_round: "remove the repeat",
        effects: [REFUSES, REFUSES],
        example: Example::new(FIELDS, "integer { size = 8;« size = 8;|» } x;", "‹01›"),
    },
    Quirk {
        trigger: Spelt(Spelling::InnerDeclaration),
        what: "a `struct`, `enum` or `variant` declared inside braces with no field",
        way_round: "move the declaration to the top level",
        effects: [REFUSES, REFUSES],
        example: Example::new(
            BLOCKS,
            "«|struct s { u8 x; };» event { name = sample; «struct s { u8 x; };|» fields := struct s; };",
            "‹01›",
        ),
    },
    Quirk {
        trigger: Spelt(Spelling::AlignedReference),
        what: "`align` on a structure that is declared elsewhere",
        way_round: "put `align` on the declaration",
        effects: [REFUSES, REFUSES],
        example: Example::new(
            BLOCKS,
            "struct s { u8 x; }«| align(8)»;
            event { name = sample; fields := struct { struct s« align(8)|» inner; }; };",
            "‹01›",
        ),
    },
    Quirk {
        trigger: Spelt(Spelling::LengthOnAlias),
        what: "a length after the new name in a `typealias`",
        way_round: "use `typedef`",
        effects: [REFUSES, REFUSES],
        example: Example::new(STATEMENTS, "«typealias u8 := pair[2]|typedef u8 pair[2]»;", "‹01›"),
    },
    Quirk {
        trigger: Spelt(Spelling::BitField),
        what: "a C bit field",
        way_round: "use an `integer` of that size with `align = 1`",
        effects: [REFUSES, REFUSES],
        example: Example::new(FIELDS, "«u8 x:4; u8 y:4|integer { size = 4; } x, y»;", "‹01›"),
    },
    Quirk {
        trigger: Spelt(Spelling::NamelessEvent),
        what: "an event with no `name`",
        way_round: "give it one",
        effects: [REFUSES, REFUSES],
        example: Example::new(
            BLOCKS,
            "event { «|name = sample; »fields := struct { u8 x; }; };",
            "‹01›",
        ),
    },
    Quirk {
        trigger: Spelt(Spelling::ClockWithoutFrequency),
        what: "a clock with no `freq`",
        way_round: "write `freq = 1000000000;`",
        effects: [CRASHES, FINE],
        example: Example::new(STATEMENTS, "clock { name = tick;«| freq = 1000000000;» };", "‹01›"),
    },
    // The types of TSDL.
    Quirk {
        trigger: Warning("unreadable-size"),
        what: "an integer of more than 64 bits, or a floating point number of other than 32 or 64",
        way_round: "describe it as an array of bytes, or as several integers",
        effects: [REFUSES, REFUSES],
        example: Example::new(FIELDS, "«integer { size = 72; } x|u8 x[9]»;", "‹⟦00 ×9⟧›"),
    },
    Quirk {
        trigger: Tsdl(Trait::HugeAlignment),
        what: "a number aligned to 2^32 bits or more",
        way_round: "lower the alignment",
        effects: [FINE, CRASHES],
        example: Example::new(FIELDS, "integer { size = 8; align = «4294967296|8»; } x;", "‹01›"),
    },
    Quirk {
        trigger: Warning("empty-enum"),
        what: "an enumeration with no label",
        way_round: "use its container",
        effects: [REFUSES, REFUSES],
        example: Example::new(FIELDS, "«enum : u8 {}|u8» x;", "‹01›"),
    },
    Quirk {
        trigger: Warning("option-without-label"),
        what: "an option that no label of its tag names",
        way_round: "add a label of the same spelling, or remove the option",
        effects: [CRASHES, CRASHES],
        example: Example::new(
            FIELDS,
            "enum : u8 { A«|, B» } tag; variant <tag> { u8 A; u8 B; } v;",
            "‹00 01›",
        ),
    },
    Quirk {
        trigger: Spelt(Spelling::DottedTag),
        what: "a variant tag with dots",
        way_round: "name a tag in a structure around the variant, or `ctf2 upgrade` it for \
                    Babeltrace 2.1",
        effects: [REFUSES, REFUSES],
        example: Example::new(
            FIELDS,
            "enum : u8 { A, B } tag; variant <«event.fields.|»tag> { u8 A; u8 B; } v;",
            "‹00 01›",
        ),
    },
    Quirk {
        trigger: Spelt(Spelling::TagInDeclaration),
        what: "a variant whose tag is not written at the field",
        way_round: "declare `variant name { … };`, and write `variant name <tag>` at each field",
        effects: [REFUSES, REFUSES],
        example: Example::new(
            BLOCKS,
            "variant choice «<tag> |»{ u8 A; };
            event { name = sample; fields := struct { enum : u8 { A } tag; variant choice «|<tag> »v; }; };",
            "‹00 01›",
        ),
    },
    Quirk {
        trigger: Spelt(Spelling::EscapedTargetInNamedType),
        what: "a length or a tag with a leading `_`, in a named type",
        way_round: "remove the `_`, or write the type out at each use",
        effects: [REFUSES, REFUSES],
        example: Example::new(
            BLOCKS,
            "struct s { u8 «_|»n; u8 x[«_|»n]; };
            event { name = sample; fields := struct s; };",
            "‹01 05›",
        ),
    },
    Quirk {
        trigger: Spelt(Spelling::EscapedOptionInNamedType),
        what: "an option with a leading `_`, in a named type",
        way_round: "remove the `_`, or write the type out at each use",
        effects: [CRASHES, CRASHES],
        example: Example::new(
            BLOCKS,
            "struct s { enum : u8 { «_|»A } tag; variant <tag> { u8 «_|»A; } v; };
            event { name = sample; fields := struct s; };",
            "‹00 05›",
        ),
    },
    Quirk {
        trigger: Spelt(Spelling::DoubleEscapeInNamedType),
        what: "a name with two leading `_` in a named type: it removes both",
        way_round: "write the type out at each use",
        effects: [MISREADS, MISREADS],
        example: Example::new(
            BLOCKS,
            "«struct s { u8 __x; };|»
            event { name = sample; fields := «struct s|struct { u8 __x; }»; };",
            "‹05›",
        ),
    },
    Quirk {
        trigger: Tsdl(Trait::PathSkipsOption),
        what: "a length whose path enters a variant without naming an option",
        way_round: "name the option in the path, or `ctf2 upgrade` it for Babeltrace 2.1",
        effects: [REFUSES, REFUSES],
        example: Example::new(
            FIELDS,
            "enum : u8 { A } tag; variant <tag> { struct { u8 n; } A; } v; u8 x[v.«|A.»n];",
            "‹00 01 05›",
        ),
    },
    Quirk {
        trigger: Tsdl(Trait::PathNamesOption),
        what: "a length in an earlier variant, whenever another option is chosen",
        way_round: "move the sequence into each option",
        effects: [MISREADS, FINE],
        example: Example::new(
            FIELDS,
            "enum : u8 { A, B } tag; variant <tag> { u8 A; u8 B; } v; «u8 x[v.A]|u8 x[1]»;",
            "‹01 01 05›",
        ),
    },
    Quirk {
        trigger: Tsdl(Trait::EnclosingNamesake),
        what: "a length or a tag with the name of a field around its user",
        way_round: "rename one of the two fields",
        effects: [REFUSES, REFUSES],
        example: Example::new(FIELDS, "u8 n; struct { u8 «n|x»[n]; } inner;", "‹01 05›"),
    },
    Quirk {
        trigger: Warning("shadowed-field"),
        what: "a length or a tag in a type that is used where a nearer field has its name",
        way_round: "rename the nearer field",
        effects: [MISREADS, MISREADS],
        example: Example::new(
            FIELDS,
            "u8 n; typedef struct { u8 x[n]; } list; struct { u8 «n|_n»; list l; } inner;",
            "‹01 00 05›",
        ),
    },
    Quirk {
        trigger: Tsdl(Trait::DependentInSpecificContext),
        what: "a sequence or a variant in an event's own `context`",
        way_round: "move it to `fields`, or `ctf2 upgrade` it for Babeltrace 2.1",
        effects: [CRASHES, CRASHES],
        example: Example::new(
            BLOCKS,
            "event { name = sample; «context|fields» := struct { u8 n; u8 x[n]; }; };",
            "‹01 05›",
        ),
    },
    Quirk {
        trigger: Tsdl(Trait::DependentWithoutEvents),
        what: "a sequence or a variant in the `event.context` of a stream with no event",
        way_round: "declare an event",
        effects: [CRASHES, FINE],
        example: Example::new(
            BLOCKS,
            "stream { event.context := struct { u8 n; u8 x[n]; }; };«| event { name = sample; };»",
            "",
        ),
    },
    Quirk {
        trigger: Tsdl(Trait::SequenceInHeader),
        what: "a sequence in a packet header or an event header",
        way_round: "move it to the context that follows the header",
        effects: [CRASHES, FINE],
        example: Example::new(
            STATEMENTS,
            "stream { event.«header|context» := struct { u8 n; u8 x[n]; }; };",
            "‹01 02 03›",
        ),
    },
    // The special fields and the clocks of TSDL.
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
    // The text of CTF 2.
    Quirk {
        trigger: Ctf2(Trait::SurrogateEscape),
        what: "an escaped surrogate pair",
        way_round: "write the character itself, as `ctf2 upgrade` does",
        effects: [FINE, REFUSES],
        example: Example::new(PREAMBLE, r#""attributes": {"example.org": "«\ud83d\ude00|😀»"}"#, ""),
    },
    Quirk {
        trigger: Ctf2(Trait::RawDelete),
        what: "the byte 0x7F in a string",
        way_round: r#"write `\u007f`, as `ctf2 upgrade` does"#,
        effects: [FINE, REFUSES],
        example: Example::new(PREAMBLE, r#""attributes": {"example.org": "«‹7f›|\u007f»"}"#, ""),
    },
    Quirk {
        trigger: Ctf2(Trait::HugeNumber),
        what: "an integer that does not fit in 64 bits",
        way_round: "write it as a string",
        effects: [FINE, REFUSES],
        example: Example::new(
            PREAMBLE,
            r#""attributes": {"example.org": «18446744073709551616|"18446744073709551616"»}"#,
            "",
        ),
    },
    Quirk {
        trigger: Ctf2(Trait::Extensions),
        what: "`extensions` with any namespace, even an empty one",
        way_round: "remove the namespace",
        effects: [FINE, REFUSES],
        example: Example::new(PREAMBLE, r#""extensions": {«"example.org": {}|»}"#, ""),
    },
    // The classes of CTF 2.
    Quirk {
        trigger: Ctf2(Trait::WideField),
        what: "a fixed-length field of more than 64 bits",
        way_round: "describe it as a BLOB, or as several fields",
        effects: [FINE, REFUSES],
        example: Example::new(
            PAYLOAD,
            r#"{"name": "x", "field-class": {"type": "fixed-length-unsigned-integer", "length": «72|8»,
            "byte-order": "little-endian"}}"#,
            "‹01›",
        ),
    },
    Quirk {
        trigger: Ctf2(Trait::HalfFloat),
        what: "a floating point number of 16 bits",
        way_round: "describe it as an integer",
        effects: [FINE, CRASHES],
        example: Example::new(
            PAYLOAD,
            r#"{"name": "x", "field-class": {"type": "fixed-length-«floating-point-number|unsigned-integer»", "length": 16,
            "byte-order": "little-endian"}}"#,
            "‹00 00›",
        ),
    },
    Quirk {
        trigger: Ctf2(Trait::HugeAlignment),
        what: "a fixed-length field aligned to 2^32 bits or more",
        way_round: "lower the alignment",
        effects: [FINE, CRASHES],
        example: Example::new(
            PAYLOAD,
            r#"{"name": "x", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8,
            "byte-order": "little-endian", "alignment": «4294967296|8»}}"#,
            "‹01›",
        ),
    },
    Quirk {
        trigger: Ctf2(Trait::MappingBeyondSign),
        what: "a mapping below 0 on an unsigned integer, or from 2^63 on a signed one",
        way_round: "keep to the values that the field can have",
        effects: [FINE, REFUSES],
        example: Example::new(
            PAYLOAD,
            r#"{"name": "x", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8,
            "byte-order": "little-endian", "mappings": {"low": [[«-1|0», 1]]}}}"#,
            "‹01›",
        ),
    },
    Quirk {
        trigger: Ctf2(Trait::FlagBeyondLength),
        what: "a flag on a bit that its bit map does not have",
        way_round: "keep to the bits that the field has",
        effects: [FINE, REFUSES],
        example: Example::new(
            PAYLOAD,
            r#"{"name": "x", "field-class": {"type": "fixed-length-bit-map", "length": 8,
            "byte-order": "little-endian", "flags": {"high": [[7, «8|7»]]}}}"#,
            "‹01›",
        ),
    },
    Quirk {
        trigger: Ctf2(Trait::NullInName),
        what: "a member name with a null character",
        way_round: "rename the member",
        effects: [FINE, MISREADS],
        example: Example::new(PAYLOAD, r#"{"name": "a«\u0000|_»b", "field-class": "u8"}"#, "‹01›"),
    },
    Quirk {
        trigger: Ctf2(Trait::OverlapInOption),
        what: "an option whose own ranges overlap",
        way_round: "merge the ranges",
        effects: [FINE, CRASHES],
        example: Example::new(
            PAYLOAD,
            r#"{"name": "tag", "field-class": "u8"},
            {"name": "v", "field-class": {"type": "variant",
            "selector-field-location": {"path": ["tag"]}, "options": [
            {"selector-field-ranges": [[0, «2], [1, |»3]], "field-class": "u8"}]}}"#,
            "‹00 01›",
        ),
    },
    Quirk {
        trigger: Ctf2(Trait::RangeAcrossSign),
        what: "a selector range across 0 for an unsigned selector, or across 2^63 for a signed one",
        way_round: "keep to the values that the selector can have",
        effects: [FINE, CRASHES],
        example: Example::new(
            PAYLOAD,
            r#"{"name": "tag", "field-class": "u8"},
            {"name": "v", "field-class": {"type": "variant",
            "selector-field-location": {"path": ["tag"]}, "options": [
            {"selector-field-ranges": [[«-1|0», 1]], "field-class": "u8"}]}}"#,
            "‹00 01›",
        ),
    },
    Quirk {
        trigger: Ctf2(Trait::BooleanWithRanges),
        what: "an optional with a boolean selector and ranges",
        way_round: "remove `selector-field-ranges`",
        effects: [FINE, CRASHES],
        example: Example::new(
            PAYLOAD,
            r#"{"name": "on", "field-class": {"type": "fixed-length-boolean", "length": 8,
            "byte-order": "little-endian"}},
            {"name": "x", "field-class": {"type": "optional",
            "selector-field-location": {"path": ["on"]},
            «"selector-field-ranges": [[1, 1]],|» "field-class": "u8"}}"#,
            "‹01 01›",
        ),
    },
    Quirk {
        trigger: Ctf2(Trait::RepeatedNull),
        what: "a field location with two `null`s in a row, or else refuses it",
        way_round: "give the location an `origin`",
        effects: [FINE, MISREADS],
        example: Example::new(
            PAYLOAD,
            r#"{"name": "n", "field-class": "u8"},
            {"name": "outer", "field-class": {"type": "structure", "member-classes": [
            {"name": "inner", "field-class": {"type": "structure", "member-classes": [
            {"name": "n", "field-class": "u8"},
            {"name": "text", "field-class": {"type": "dynamic-length-string",
            "length-field-location": {«"path": [null, null, "n"]|"origin": "event-record-payload", "path": ["n"]»}}}]}}]}}"#,
            "‹01 00 41›",
        ),
    },
    Quirk {
        trigger: Ctf2(Trait::NullWithOrigin),
        what: "a field location with an `origin` and a `null`",
        way_round: "remove each `null` with the name before it",
        effects: [FINE, CRASHES],
        example: Example::new(
            PAYLOAD,
            r#"{"name": "n", "field-class": "u8"},
            {"name": "inner", "field-class": {"type": "structure"}},
            {"name": "text", "field-class": {"type": "dynamic-length-string",
            "length-field-location": {"origin": "event-record-payload", "path": [«"inner", null, |»"n"]}}}"#,
            "‹01 41›",
        ),
    },
    Quirk {
        trigger: Ctf2(Trait::TargetMayBeAbsent),
        what: "a field location that leads into an earlier optional, or into only some options of \
               a variant",
        way_round: "put the dependent field in the optional, or the target in every option",
        effects: [FINE, REFUSES],
        example: Example::new(
            PAYLOAD,
            r#"{"name": "tag", "field-class": "u8"},
            {"name": "n", "field-class": {"type": "variant",
            "selector-field-location": {"path": ["tag"]}, "options": [
            {"selector-field-ranges": [[0, 0]], "field-class": {"type": "structure", "member-classes": [
            {"name": "size", "field-class": "u8"}]}},
            {"selector-field-ranges": [[1, 1]], "field-class": {"type": "structure", "member-classes": [
            {"name": "«other|size»", "field-class": "u8"}]}}]}},
            {"name": "text", "field-class": {"type": "dynamic-length-string",
            "length-field-location": {"path": ["n", "size"]}}}"#,
            "‹00 01 41›",
        ),
    },
    // The roles and the clocks of CTF 2.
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
