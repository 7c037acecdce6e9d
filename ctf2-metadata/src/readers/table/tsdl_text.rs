//! The text of TSDL.

use ctf2_diagnostics::Example;
use ctf2_tsdl::Spelling;

use super::{CRASHES, FINE, REFUSES, UNTRIED};
use crate::readers::example_templates::{BLOCKS, FIELDS, FILE, STATEMENTS};
use crate::readers::quirk::Quirk;
use crate::readers::quirk::Trigger::{Spelt, Warning};
use crate::readers::quirk::WayRound::SameBits;

pub(super) static ROWS: &[Quirk] = &[
    Quirk {
        trigger: Warning("missing-signature"),
        what: "TSDL that does not open with `/* CTF 1.8`",
        way_round: SameBits("make `/* CTF 1.8 */` the first line"),
        effects: [REFUSES, FINE, FINE, UNTRIED],
        example: Example::new(
            FILE,
            "«|/* CTF 1.8 */» trace { major = 1; minor = 8; byte_order = le; };",
            "",
        ),
    },
    Quirk {
        trigger: Spelt(Spelling::OtherVersion),
        what: "a `trace` block that gives another version than 1.8",
        way_round: SameBits("write `major = 1; minor = 8;`"),
        effects: [REFUSES, REFUSES, FINE, UNTRIED],
        example: Example::new(
            FILE,
            "/* CTF 1.8 */ trace { major = 1; minor = «3|8»; byte_order = le; };",
            "",
        ),
    },
    Quirk {
        trigger: Spelt(Spelling::MissingVersion),
        what: "a `trace` block that lacks `major` or `minor`",
        way_round: SameBits("write `major = 1; minor = 8;`"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(
            FILE,
            "/* CTF 1.8 */ trace { major = 1; «|minor = 8; »byte_order = le; };",
            "",
        ),
    },
    Quirk {
        trigger: Warning("trailing-nul"),
        what: "NUL bytes after the text",
        way_round: SameBits("remove them"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(BLOCKS, "«‹00›|»", ""),
    },
    Quirk {
        trigger: Spelt(Spelling::UnendedComment),
        what: "a `//` comment at the very end of the file",
        way_round: SameBits("end the file with a line feed"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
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
        way_round: SameBits("remove it"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(FIELDS, "u8 x;«;|»", "‹01›"),
    },
    Quirk {
        trigger: Spelt(Spelling::BinaryNumber),
        what: "a binary number",
        way_round: SameBits("write it in decimal or hexadecimal"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(FIELDS, "u8 x[«0b1|1»];", "‹01›"),
    },
    Quirk {
        trigger: Spelt(Spelling::LongSuffix),
        what: "a number that ends in `L` with no `U`",
        way_round: SameBits("remove the suffix"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(FIELDS, "u8 x[1«L|»];", "‹01›"),
    },
    Quirk {
        trigger: Spelt(Spelling::UnusualEscape),
        what: r#"a `\u` escape, or an escape that C does not have"#,
        way_round: SameBits(r#"write the character itself, and `\\` for a backslash"#),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(STATEMENTS, r#"env { place = "caf«\u00e9|é»"; };"#, "‹01›"),
    },
    Quirk {
        trigger: Spelt(Spelling::WideString),
        what: "a wide string literal",
        way_round: SameBits("remove the `L`"),
        effects: [CRASHES, REFUSES, CRASHES, UNTRIED],
        example: Example::new(STATEMENTS, r#"env { place = «L|»"lab"; };"#, "‹01›"),
    },
    Quirk {
        trigger: Spelt(Spelling::NonAsciiName),
        what: "a name with a letter outside ASCII",
        way_round: SameBits("keep to ASCII letters, digits and `_`"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(FIELDS, "u8 «größe|size»;", "‹01›"),
    },
    Quirk {
        trigger: Warning("keyword-as-name"),
        what: "a keyword as a name",
        way_round: SameBits("put `_` before the name of a field: readers remove it"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(FIELDS, "u8 «|_»event;", "‹01›"),
    },
    Quirk {
        trigger: Spelt(Spelling::TypeNameAsField),
        what: "a field with the name of a type",
        way_round: SameBits("put `_` before the name of the field: readers remove it"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(FIELDS, "u8 «|_»u8;", "‹01›"),
    },
    Quirk {
        trigger: Warning("underscore-clash"),
        what: "two fields that differ only in a leading `_`",
        way_round: SameBits("rename one of them"),
        effects: [CRASHES, CRASHES, FINE, UNTRIED],
        example: Example::new(FIELDS, "u8 x; u8 «_x|y»;", "‹01 02›"),
    },
    Quirk {
        trigger: Spelt(Spelling::UnusualValue),
        what: "a number in quotes, or a value that the specification spells otherwise",
        way_round: SameBits(
            "use the specification's spelling, such as `base = binary` or `size = 8`",
        ),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(FIELDS, "integer { size = 8; base = «bin|binary»; } x;", "‹01›"),
    },
    Quirk {
        trigger: Warning("ignored-attribute-value"),
        what: "a value that its attribute does not take",
        way_round: SameBits("mend the value, or remove the attribute"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(FIELDS, "integer { size = 8; base = «9|8»; } x;", "‹01›"),
    },
    Quirk {
        trigger: Spelt(Spelling::NegativeValue),
        what: "a negative `offset` or `loglevel`",
        way_round: SameBits(
            "put the negative part of an offset in `offset_s`, and leave out such a log level",
        ),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(
            STATEMENTS,
            "clock { name = tick; freq = 10; offset = «-|»5; };",
            "‹01›",
        ),
    },
    Quirk {
        trigger: Spelt(Spelling::Repetition),
        what: "an attribute of a block, a type or a `trace` block that is defined twice",
        way_round: SameBits("remove the repeat"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(
            STATEMENTS,
            "clock { name = tick; freq = 10;« freq = 10;|» };",
            "‹01›",
        ),
    },
    Quirk {
        trigger: Spelt(Spelling::RepetitionInType),
        what: "an attribute that a type has twice",
        way_round: SameBits("remove the repeat"),
        effects: [REFUSES, REFUSES, FINE, UNTRIED],
        example: Example::new(FIELDS, "integer { size = 8;« size = 8;|» } x;", "‹01›"),
    },
    Quirk {
        trigger: Spelt(Spelling::InnerDeclaration),
        what: "a `struct`, `enum` or `variant` declared inside braces with no field",
        way_round: SameBits("move the declaration to the top level"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(
            BLOCKS,
            "«|struct s { u8 x; };» event { name = sample; «struct s { u8 x; };|» fields := struct s; };",
            "‹01›",
        ),
    },
    Quirk {
        trigger: Spelt(Spelling::AlignedReference),
        what: "`align` on a structure that is declared elsewhere",
        way_round: SameBits("declare a second structure that has the `align`"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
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
        way_round: SameBits("use `typedef`"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(STATEMENTS, "«typealias u8 := pair[2]|typedef u8 pair[2]»;", "‹01›"),
    },
    Quirk {
        trigger: Spelt(Spelling::BitField),
        what: "a C bit field",
        way_round: SameBits("use an `integer` of that size with `align = 1`"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(FIELDS, "«u8 x:4; u8 y:4|integer { size = 4; } x, y»;", "‹01›"),
    },
    Quirk {
        trigger: Spelt(Spelling::NamelessEvent),
        what: "an event with no `name`",
        way_round: SameBits("give it one"),
        effects: [REFUSES, REFUSES, REFUSES, UNTRIED],
        example: Example::new(
            BLOCKS,
            "event { «|name = sample; »fields := struct { u8 x; }; };",
            "‹01›",
        ),
    },
    Quirk {
        trigger: Spelt(Spelling::ClockWithoutFrequency),
        what: "a clock with no `freq`",
        way_round: SameBits("write `freq = 1000000000;`"),
        effects: [CRASHES, FINE, FINE, UNTRIED],
        example: Example::new(STATEMENTS, "clock { name = tick;«| freq = 1000000000;» };", "‹01›"),
    },
    Quirk {
        trigger: Warning("packet-byte-order"),
        what: "metadata packets in another byte order than the trace",
        way_round: SameBits("give it the output of `ctf2 convert --to tsdl`, which is plain text"),
        effects: [FINE, FINE, REFUSES, UNTRIED],
        example: Example::new(
            FILE,
            "«‹75 d1 1d 57 ⟦00 ×20⟧ 00 00 02 b0 00 00 02 b0 00 00 00 01 08›|/* CTF 1.8 */ »trace { major = 1; minor = 8; byte_order = le; };",
            "",
        ),
    },
];
