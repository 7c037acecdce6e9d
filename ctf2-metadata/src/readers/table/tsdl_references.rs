//! The lengths and the tags of TSDL.

use ctf2_diagnostics::Example;
use ctf2_tsdl::Spelling;

use super::{CRASHES, FINE, MISREADS, REFUSES, UNTRIED};
use crate::readers::example_templates::{BLOCKS, FIELDS, STATEMENTS};
use crate::readers::quirk::Trigger::{Spelt, Tsdl, Warning};
use crate::readers::quirk::WayRound::{Either, SameBits};
use crate::readers::quirk::{Construct, Quirk};

pub(super) static ROWS: &[Quirk] = &[
    Quirk {
        trigger: Spelt(Spelling::DottedTag),
        what: "a variant tag with dots",
        way_round: SameBits("name the tag without dots, or `ctf2 upgrade` it for Babeltrace 2.1"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(
            FIELDS,
            "enum : u8 { A, B } tag; variant <«event.fields.|»tag> { u8 A; u8 B; } v;",
            "‹00 01›",
        ),
    },
    Quirk {
        trigger: Spelt(Spelling::TagInDeclaration),
        what: "a variant whose tag is not written at the field",
        way_round: SameBits("declare `variant name { … };`, and write `variant name <tag>` at each field"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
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
        way_round: SameBits("remove the `_`, or write the type out at each use"),
        effects: [REFUSES, REFUSES, FINE, UNTRIED],
        example: Example::new(
            BLOCKS,
            "struct s { u8 «_|»n; u8 x[«_|»n]; };
            event { name = sample; fields := struct s; };",
            "‹01 05›",
        ),
    },
    Quirk {
        trigger: Tsdl(Construct::PathSkipsOption),
        what: "a length whose path enters a variant without naming an option",
        way_round: SameBits("name the option in the path, or `ctf2 upgrade` it for Babeltrace 2.1"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(
            FIELDS,
            "enum : u8 { A } tag; variant <tag> { struct { u8 n; } A; } v; u8 x[event.fields.v.«|A.»n];",
            "‹00 01 05›",
        ),
    },
    Quirk {
        trigger: Tsdl(Construct::PathNamesOption),
        what: "a length in an earlier variant, whenever another option is chosen",
        way_round: Either("use Babeltrace 2.1", "move the sequence into each option"),
        effects: [MISREADS, FINE, MISREADS, UNTRIED],
        example: Example::new(
            FIELDS,
            "enum : u8 { A, B } tag; variant <tag> { u8 A; u8 B; } v; «u8 x[event.fields.v.A]|u8 x[1]»;",
            "‹01 01 05›",
        ),
    },
    Quirk {
        trigger: Tsdl(Construct::EnclosingNamesake),
        what: "a length or a tag with the name of a field around its user",
        way_round: SameBits("rename one of the two fields"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(FIELDS, "u8 n; struct { u8 «n[n]|x[event.fields.n]»; } inner;", "‹01 05›"),
    },
    Quirk {
        trigger: Warning("shadowed-field"),
        what: "a length or a tag in a type that is used where a nearer field has its name",
        way_round: SameBits("rename the nearer field"),
        effects: [MISREADS, MISREADS, MISREADS, UNTRIED],
        example: Example::new(
            FIELDS,
            "u8 n; typedef u8 list[«n|1»]; struct { u8 n; list l; } inner;",
            "‹01 00 05›",
        ),
    },
    Quirk {
        trigger: Tsdl(Construct::DependentInSpecificContext),
        what: "a sequence or a variant in an event's own `context`",
        way_round: Either("`ctf2 upgrade` it for Babeltrace 2.1", "move it to `fields`"),
        effects: [CRASHES, CRASHES, FINE, UNTRIED],
        example: Example::new(
            BLOCKS,
            "event { name = sample; «context|fields» := struct { u8 n; u8 x[n]; }; };",
            "‹01 05›",
        ),
    },
    Quirk {
        trigger: Tsdl(Construct::DependentWithoutEvents),
        what: "a sequence or a variant in the `event.context` of a stream with no event",
        way_round: SameBits("declare an event"),
        effects: [CRASHES, FINE, FINE, UNTRIED],
        example: Example::new(
            BLOCKS,
            "stream { event.context := struct { u8 n; u8 x[n]; }; };«| event { name = sample; };»",
            "",
        ),
    },
    Quirk {
        trigger: Tsdl(Construct::SequenceInHeader),
        what: "a sequence in a packet header or an event header",
        way_round: Either("use Babeltrace 2.1", "move it to the context that follows the header"),
        effects: [CRASHES, FINE, FINE, UNTRIED],
        example: Example::new(
            STATEMENTS,
            "stream { event.«header|context» := struct { u8 n; u8 x[n]; }; };",
            "‹01 02 03›",
        ),
    },
    Quirk {
        trigger: Spelt(Spelling::DottedLengthInTypeName),
        what: "a length with dots in a `typedef` or a `typealias` outside any structure",
        way_round: SameBits("write the length at each field, or `ctf2 upgrade` it for Babeltrace 2.1"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(BLOCKS, "«typedef u8 list[event.fields.n];|»
            event { name = sample; fields := struct { u8 n; «list x|u8 x[event.fields.n]»; }; };", "‹01 05›"),
    },
    Quirk {
        trigger: Tsdl(Construct::RelativeLength),
        what: "a relative length, unless the sequence and its length are members of one structure",
        way_round: SameBits("write the whole path, as in `event.fields.n`"),
        effects: [FINE, FINE, REFUSES, UNTRIED],
        example: Example::new(FIELDS, "u8 n; struct { u8 x[«|event.fields.»n]; } inner;", "‹01 05›"),
    },
    Quirk {
        trigger: Tsdl(Construct::PathThroughArray),
        what: "a length whose whole path leads through an array",
        way_round: SameBits("name a length of the same structure with no dots, or use Babeltrace 2"),
        effects: [FINE, FINE, REFUSES, UNTRIED],
        example: Example::new(FIELDS, "struct { u8 n; u8 x[«event.fields.list.|»n]; } list[1];", "‹01 05›"),
    },
    Quirk {
        trigger: Spelt(Spelling::LengthFromEnvironment),
        what: "a length from `env`",
        way_round: SameBits("write the number"),
        effects: [FINE, FINE, REFUSES, UNTRIED],
        example: Example::new(BLOCKS, "env { n = 1; }; event { name = sample; fields := struct { u8 x[«env.n|1»]; }; };", "‹05›"),
    },
    Quirk {
        trigger: Tsdl(Construct::LengthWithLabels),
        what: "a length that is an enumeration",
        way_round: SameBits("use its container"),
        effects: [FINE, FINE, CRASHES, UNTRIED],
        example: Example::new(FIELDS, "«enum : u8 { A, B }|u8» n; u8 x[n];", "‹01 05›"),
    },
    Quirk {
        trigger: Tsdl(Construct::OuterTag),
        what: "a variant that is not a member of the same structure as its tag",
        way_round: Either("use Babeltrace 2", "repeat the tag beside the variant"),
        effects: [FINE, FINE, REFUSES, UNTRIED],
        example: Example::new(FIELDS, "enum : u8 { A } tag; «struct { |»variant <tag> { u8 A; } v;« } inner;|»", "‹00 05›"),
    },
    Quirk {
        trigger: Tsdl(Construct::OverlapInTag),
        what: "a tag with a value that is in two ranges",
        way_round: SameBits("remove the value from one of them"),
        effects: [FINE, FINE, CRASHES, UNTRIED],
        example: Example::new(FIELDS, "enum : u8 { A = 0 ... 1, B = «1|2» } tag; variant <tag> { u8 A; } v;", "‹01 05›"),
    },
    Quirk {
        trigger: Tsdl(Construct::NumberAfterSigned),
        what: "a signed tag whose next member is a number",
        way_round: SameBits("make the tag unsigned, with the values that its bits then have"),
        effects: [FINE, MISREADS, FINE, UNTRIED],
        example: Example::new(FIELDS, "enum : integer { size = 8; signed = «true|false»; } { A, B } tag; u8 next;
            variant <tag> { struct { u8 a; } A; struct { u8 b; } B; } v;", "‹01 00 05›"),
    },
];
