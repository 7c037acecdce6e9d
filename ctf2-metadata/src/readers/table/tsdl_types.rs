//! The types of TSDL.

use ctf2_tsdl::Spelling;

use super::{CRASHES, FINE, MISREADS, REFUSES, UNTRIED};
use crate::readers::example_templates::{BLOCKS, FIELDS};
use crate::readers::quirk::Trigger::{Spelt, Tsdl, Warning};
use crate::readers::quirk::{Construct, Quirk};

pub(super) static ROWS: &[Quirk] = &[
    Quirk::new(Warning("unreadable-size"), [REFUSES, REFUSES, CRASHES, UNTRIED])
        .what("an integer of more than 64 bits, or a floating point number of other than 32 or 64")
        .same_bits("describe it as an array of bytes, or as several integers")
        .example(FIELDS, "«integer { size = 72; } x|u8 x[9]»;", "‹⟦00 ×9⟧›"),
    Quirk::new(Tsdl(Construct::HugeAlignment), [FINE, CRASHES, FINE, UNTRIED])
        .what("a number aligned to 2^32 bits or more")
        .new_format("lower the alignment")
        .example(FIELDS, "integer { size = 8; align = «4294967296|8»; } x;", "‹01›"),
    Quirk::new(Warning("empty-enum"), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("an enumeration with no label")
        .same_bits("use its container")
        .example(FIELDS, "«enum : u8 {}|u8» x;", "‹01›"),
    Quirk::new(Warning("option-without-label"), [CRASHES, CRASHES, FINE, UNTRIED])
        .what("an option that no label of its tag names")
        .same_bits("add a label of the same spelling, or remove the option")
        .example(FIELDS, "enum : u8 { A«|, B» } tag; variant <tag> { u8 A; u8 B; } v;", "‹00 01›"),
    Quirk::new(Spelt(Spelling::EscapedOptionInNamedType), [CRASHES, CRASHES, FINE, UNTRIED])
        .what("an option with a leading `_`, in a named type")
        .same_bits("remove the `_`, or write the type out at each use")
        .example(
            BLOCKS,
            "struct s { enum : u8 { «_|»A } tag; variant <tag> { u8 «_|»A; } v; };
            event { name = sample; fields := struct s; };",
            "‹00 05›",
        ),
    Quirk::new(Spelt(Spelling::DoubleEscapeInNamedType), [MISREADS, MISREADS, FINE, UNTRIED])
        .what("a name with two leading `_` in a named type: it removes both")
        .same_bits("write the type out at each use")
        .example(
            BLOCKS,
            "«struct s { u8 __x; };|»
            event { name = sample; fields := «struct s|struct { u8 __x; }»; };",
            "‹05›",
        ),
    Quirk::new(Tsdl(Construct::OddByteCount), [FINE, FINE, CRASHES, UNTRIED])
        .what("an integer of 24, 40, 48 or 56 bits that is aligned to bytes")
        .same_bits("write `align = 1`, after a `struct {} align(…)` with the old alignment if padding may come before it")
        .example(FIELDS, "integer { size = 24;«| align = 1;» } x;", "‹01 00 00›"),
    Quirk::new(Spelt(Spelling::ArrayOfOddCharacters), [FINE, FINE, CRASHES, UNTRIED])
        .what("an array of integers with an `encoding` whose size or alignment is not 8")
        .same_bits("remove the `encoding`")
        .example(FIELDS, "integer { size = 16;« encoding = UTF8;|» } x[1];", "‹41 00›"),
    Quirk::new(Tsdl(Construct::PaddedEmptyArray), [FINE, FINE, MISREADS, UNTRIED])
        .what("an array or a sequence that needs padding, whenever it is empty")
        .same_bits("put a `struct {} align(…)` with the alignment of its elements before it")
        .example(
            FIELDS,
            "u8 n; «|struct {} align(16) pad; »integer { size = 16; align = 16; } x[n]; u8 y;",
            "‹00 00 05›",
        ),
    Quirk::new(Warning("range-to-minus-one"), [FINE, FINE, REFUSES, UNTRIED])
        .what("a range up to -1 in an unsigned enumeration")
        .same_bits("write the greatest value of the container")
        .example(FIELDS, "enum : u8 { A, B = 1 ... «-1|255» } x;", "‹01›"),
];
