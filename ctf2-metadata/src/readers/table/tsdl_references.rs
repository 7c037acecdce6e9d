//! The lengths and the tags of TSDL.

use ctf2_tsdl::Spelling;

use super::{CRASHES, FINE, MISREADS, REFUSES, UNTRIED};
use crate::readers::example_templates::{BLOCKS, FIELDS, STATEMENTS};
use crate::readers::quirk::Trigger::{Spelt, Tsdl, Warning};
use crate::readers::quirk::{Construct, Quirk};

pub(super) static ROWS: &[Quirk] = &[
    Quirk::new(Spelt(Spelling::DottedTag), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("a variant tag with dots")
        .same_bits("name the tag without dots, or `ctf2 upgrade` it for Babeltrace 2.1")
        .example(
            FIELDS,
            "enum : u8 { A, B } tag; variant <«event.fields.|»tag> { u8 A; u8 B; } v;",
            "‹00 01›",
        ),
    Quirk::new(Spelt(Spelling::TagInDeclaration), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("a variant whose tag is not written at the field")
        .same_bits("declare `variant name { … };`, and write `variant name <tag>` at each field")
        .example(
            BLOCKS,
            "variant choice «<tag> |»{ u8 A; };
            event { name = sample; fields := struct { enum : u8 { A } tag; variant choice «|<tag> »v; }; };",
            "‹00 01›",
        ),
    Quirk::new(Spelt(Spelling::EscapedTargetInNamedType), [REFUSES, REFUSES, FINE, UNTRIED])
        .what("a length or a tag with a leading `_`, in a named type")
        .same_bits("remove the `_`, or write the type out at each use")
        .example(
            BLOCKS,
            "struct s { u8 «_|»n; u8 x[«_|»n]; };
            event { name = sample; fields := struct s; };",
            "‹01 05›",
        ),
    Quirk::new(Tsdl(Construct::PathSkipsOption), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("a length whose path enters a variant without naming an option")
        .same_bits("name the option in the path, or `ctf2 upgrade` it for Babeltrace 2.1")
        .example(
            FIELDS,
            "enum : u8 { A } tag; variant <tag> { struct { u8 n; } A; } v; u8 x[event.fields.v.«|A.»n];",
            "‹00 01 05›",
        ),
    Quirk::new(Tsdl(Construct::PathNamesOption), [MISREADS, FINE, MISREADS, UNTRIED])
        .what("a length in an earlier variant, whenever another option is chosen")
        .same_bits("use Babeltrace 2.1")
        .new_format("move the sequence into each option")
        .example(
            FIELDS,
            "enum : u8 { A, B } tag; variant <tag> { u8 A; u8 B; } v; «u8 x[event.fields.v.A]|u8 x[1]»;",
            "‹01 01 05›",
        ),
    Quirk::new(Tsdl(Construct::EnclosingNamesake), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("a length or a tag named like the field that uses it, or like one around that")
        .same_bits("rename one of the two fields")
        .example(FIELDS, "u8 n; struct { u8 «n[n]|x[event.fields.n]»; } inner;", "‹01 05›"),
    Quirk::new(Warning("shadowed-field"), [MISREADS, MISREADS, MISREADS, UNTRIED])
        .what("a length or a tag in a type that is used where a nearer field has its name")
        .same_bits("rename the nearer field")
        .example(
            FIELDS,
            "u8 n; typedef u8 list[«n|1»]; struct { u8 n; list l; } inner;",
            "‹01 00 05›",
        ),
    Quirk::new(Tsdl(Construct::DependentInSpecificContext), [CRASHES, CRASHES, FINE, UNTRIED])
        .what("a sequence or a variant in an event's own `context`")
        .same_bits("`ctf2 upgrade` it for Babeltrace 2.1")
        .new_format("move it to `fields`")
        .example(
            BLOCKS,
            "event { name = sample; «context|fields» := struct { u8 n; u8 x[n]; }; };",
            "‹01 05›",
        ),
    Quirk::new(Tsdl(Construct::DependentWithoutEvents), [CRASHES, FINE, FINE, UNTRIED])
        .what("a sequence or a variant in the `event.context` of a stream with no event")
        .same_bits("declare an event")
        .example(
            BLOCKS,
            "stream { event.context := struct { u8 n; u8 x[n]; }; };«| event { name = sample; };»",
            "",
        ),
    Quirk::new(Tsdl(Construct::SequenceInHeader), [CRASHES, FINE, FINE, UNTRIED])
        .what("a sequence in a packet header or an event header")
        .same_bits("use Babeltrace 2.1")
        .new_format("move it to the context that follows the header")
        .example(
            STATEMENTS,
            "stream { event.«header|context» := struct { u8 n; u8 x[n]; }; };",
            "‹01 02 03›",
        ),
    Quirk::new(Spelt(Spelling::DottedLengthInTypeName), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("a length with dots in a `typedef` or a `typealias` outside any structure")
        .same_bits("write the length at each field, or `ctf2 upgrade` it for Babeltrace 2.1")
        .example(
            BLOCKS,
            "«typedef u8 list[event.fields.n];|»
            event { name = sample; fields := struct { u8 n; «list x|u8 x[event.fields.n]»; }; };",
            "‹01 05›",
        ),
    Quirk::new(Tsdl(Construct::RelativeLength), [FINE, FINE, REFUSES, UNTRIED])
        .what("a relative length, unless the sequence and its length are members of one structure")
        .same_bits("write the whole path, as in `event.fields.n`")
        .example(FIELDS, "u8 n; struct { u8 x[«|event.fields.»n]; } inner;", "‹01 05›"),
    Quirk::new(Tsdl(Construct::PathThroughArray), [FINE, FINE, REFUSES, UNTRIED])
        .what("a length whose whole path leads through an array")
        .same_bits("name a length of the same structure with no dots, or use Babeltrace 2")
        .example(FIELDS, "struct { u8 n; u8 x[«event.fields.list.|»n]; } list[1];", "‹01 05›"),
    Quirk::new(Spelt(Spelling::LengthFromEnvironment), [FINE, FINE, REFUSES, UNTRIED])
        .what("a length from `env`")
        .same_bits("write the number")
        .example(
            BLOCKS,
            "env { n = 1; }; event { name = sample; fields := struct { u8 x[«env.n|1»]; }; };",
            "‹05›",
        ),
    Quirk::new(Tsdl(Construct::LengthWithLabels), [FINE, FINE, CRASHES, UNTRIED])
        .what("a length that is an enumeration")
        .same_bits("use its container")
        .example(FIELDS, "«enum : u8 { A, B }|u8» n; u8 x[n];", "‹01 05›"),
    Quirk::new(Tsdl(Construct::OuterTag), [FINE, FINE, REFUSES, UNTRIED])
        .what("a variant that is not a member of the same structure as its tag")
        .same_bits("use Babeltrace 2")
        .new_format("repeat the tag beside the variant")
        .example(
            FIELDS,
            "enum : u8 { A } tag; «struct { |»variant <tag> { u8 A; } v;« } inner;|»",
            "‹00 05›",
        ),
    Quirk::new(Tsdl(Construct::OverlapInTag), [FINE, FINE, CRASHES, UNTRIED])
        .what("a tag with a value that is in two ranges")
        .same_bits("remove the value from one of them")
        .example(
            FIELDS,
            "enum : u8 { A = 0 ... 1, B = «1|2» } tag; variant <tag> { u8 A; } v;",
            "‹01 05›",
        ),
    Quirk::new(Tsdl(Construct::NumberAfterSigned), [FINE, MISREADS, FINE, UNTRIED])
        .what("a signed tag whose next member is a number")
        .same_bits("make the tag unsigned, with the values that its bits then have")
        .example(
            FIELDS,
            "enum : integer { size = 8; signed = «true|false»; } { A, B } tag; u8 next;
            variant <tag> { struct { u8 a; } A; struct { u8 b; } B; } v;",
            "‹01 00 05›",
        ),
];
