//! The types of TSDL.

use ctf2_diagnostics::Example;
use ctf2_tsdl::Spelling;

use super::{CRASHES, FINE, MISREADS, REFUSES, UNTRIED};
use crate::readers::example_templates::{BLOCKS, FIELDS};
use crate::readers::quirk::Trigger::{Spelt, Tsdl, Warning};
use crate::readers::quirk::WayRound::{NewFormat, SameBits};
use crate::readers::quirk::{Construct, Quirk};

pub(super) static ROWS: &[Quirk] = &[
    Quirk {
        trigger: Warning("unreadable-size"),
        what: "an integer of more than 64 bits, or a floating point number of other than 32 or 64",
        way_round: SameBits("describe it as an array of bytes, or as several integers"),
        effects: [REFUSES, REFUSES, CRASHES, UNTRIED],
        example: Example::new(FIELDS, "«integer { size = 72; } x|u8 x[9]»;", "‹⟦00 ×9⟧›"),
    },
    Quirk {
        trigger: Tsdl(Construct::HugeAlignment),
        what: "a number aligned to 2^32 bits or more",
        way_round: NewFormat("lower the alignment"),
        effects: [FINE, CRASHES, FINE, UNTRIED],
        example: Example::new(FIELDS, "integer { size = 8; align = «4294967296|8»; } x;", "‹01›"),
    },
    Quirk {
        trigger: Warning("empty-enum"),
        what: "an enumeration with no label",
        way_round: SameBits("use its container"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(FIELDS, "«enum : u8 {}|u8» x;", "‹01›"),
    },
    Quirk {
        trigger: Warning("option-without-label"),
        what: "an option that no label of its tag names",
        way_round: SameBits("add a label of the same spelling, or remove the option"),
        effects: [CRASHES, CRASHES, FINE, UNTRIED],
        example: Example::new(
            FIELDS,
            "enum : u8 { A«|, B» } tag; variant <tag> { u8 A; u8 B; } v;",
            "‹00 01›",
        ),
    },
    Quirk {
        trigger: Spelt(Spelling::EscapedOptionInNamedType),
        what: "an option with a leading `_`, in a named type",
        way_round: SameBits("remove the `_`, or write the type out at each use"),
        effects: [CRASHES, CRASHES, FINE, UNTRIED],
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
        way_round: SameBits("write the type out at each use"),
        effects: [MISREADS, MISREADS, FINE, UNTRIED],
        example: Example::new(
            BLOCKS,
            "«struct s { u8 __x; };|»
            event { name = sample; fields := «struct s|struct { u8 __x; }»; };",
            "‹05›",
        ),
    },
    Quirk {
        trigger: Tsdl(Construct::OddByteCount),
        what: "an integer of 24, 40, 48 or 56 bits that is aligned to bytes",
        way_round: SameBits(
            "write `align = 1`, after a `struct {} align(…)` with the old alignment if padding may come before it",
        ),
        effects: [FINE, FINE, CRASHES, UNTRIED],
        example: Example::new(FIELDS, "integer { size = 24;«| align = 1;» } x;", "‹01 00 00›"),
    },
    Quirk {
        trigger: Spelt(Spelling::ArrayOfOddCharacters),
        what: "an array of integers with an `encoding` whose size or alignment is not 8",
        way_round: SameBits("remove the `encoding`"),
        effects: [FINE, FINE, CRASHES, UNTRIED],
        example: Example::new(
            FIELDS,
            "integer { size = 16;« encoding = UTF8;|» } x[1];",
            "‹41 00›",
        ),
    },
    Quirk {
        trigger: Tsdl(Construct::PaddedEmptyArray),
        what: "an array or a sequence that needs padding, whenever it is empty",
        way_round: SameBits(
            "put a `struct {} align(…)` with the alignment of its elements before it",
        ),
        effects: [FINE, FINE, MISREADS, UNTRIED],
        example: Example::new(
            FIELDS,
            "u8 n; «|struct {} align(16) pad; »integer { size = 16; align = 16; } x[n]; u8 y;",
            "‹00 00 05›",
        ),
    },
    Quirk {
        trigger: Warning("range-to-minus-one"),
        what: "a range up to -1 in an unsigned enumeration",
        way_round: SameBits("write the greatest value of the container"),
        effects: [FINE, FINE, REFUSES, UNTRIED],
        example: Example::new(FIELDS, "enum : u8 { A, B = 1 ... «-1|255» } x;", "‹01›"),
    },
];
