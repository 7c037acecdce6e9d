//! The types of TSDL.

use ctf2_tsdl::internal::Spelling;
use ctf2_validate::internal::Example;

use super::{CRASHES, FINE, MISREADS, REFUSES};
use crate::readers::frames::{BLOCKS, FIELDS, STATEMENTS};
use crate::readers::quirk::Trigger::{Spelt, Tsdl, Warning};
use crate::readers::quirk::{Quirk, Trait};

pub(super) static ROWS: &[Quirk] = &[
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
];
