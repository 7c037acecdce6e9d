//! The text of TSDL.

use ctf2_tsdl::Spelling;

use super::{CRASHES, FINE, REFUSES, UNTRIED};
use crate::readers::example_templates::{BLOCKS, FIELDS, FILE, STATEMENTS};
use crate::readers::quirk::Quirk;
use crate::readers::quirk::Trigger::{Spelt, Warning};

pub(super) static ROWS: &[Quirk] = &[
    Quirk::new(Warning("missing-signature"), [REFUSES, FINE, FINE, UNTRIED])
        .what("TSDL that does not open with `/* CTF 1.8`")
        .same_bits("make `/* CTF 1.8 */` the first line")
        .example(FILE, "«|/* CTF 1.8 */» trace { major = 1; minor = 8; byte_order = le; };", ""),
    Quirk::new(Spelt(Spelling::OtherVersion), [REFUSES, REFUSES, FINE, UNTRIED])
        .what("a `trace` block that gives another version than 1.8")
        .same_bits("write `major = 1; minor = 8;`")
        .example(FILE, "/* CTF 1.8 */ trace { major = 1; minor = «3|8»; byte_order = le; };", ""),
    Quirk::new(Spelt(Spelling::MissingVersion), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("a `trace` block that lacks `major` or `minor`")
        .same_bits("write `major = 1; minor = 8;`")
        .example(FILE, "/* CTF 1.8 */ trace { major = 1; «|minor = 8; »byte_order = le; };", ""),
    Quirk::new(Warning("trailing-nul"), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("NUL bytes after the text")
        .same_bits("remove them")
        .example(BLOCKS, "«‹00›|»", ""),
    Quirk::new(Spelt(Spelling::UnendedComment), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("a `//` comment at the very end of the file")
        .same_bits("end the file with a line feed")
        .example(
            BLOCKS,
            "// the end«|
»",
            "",
        ),
    Quirk::new(Warning("stray-semicolon"), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("a `;` that ends no statement")
        .same_bits("remove it")
        .example(FIELDS, "u8 x;«;|»", "‹01›"),
    Quirk::new(Spelt(Spelling::BinaryNumber), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("a binary number")
        .same_bits("write it in decimal or hexadecimal")
        .example(FIELDS, "u8 x[«0b1|1»];", "‹01›"),
    Quirk::new(Spelt(Spelling::LongSuffix), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("a number that ends in `L` with no `U`")
        .same_bits("remove the suffix")
        .example(FIELDS, "u8 x[1«L|»];", "‹01›"),
    Quirk::new(Spelt(Spelling::UnusualEscape), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what(r#"a `\u` escape, or an escape that C does not have"#)
        .same_bits(r#"write the character itself, and `\\` for a backslash"#)
        .example(STATEMENTS, r#"env { place = "caf«\u00e9|é»"; };"#, "‹01›"),
    Quirk::new(Spelt(Spelling::WideString), [CRASHES, REFUSES, CRASHES, UNTRIED])
        .what("a wide string literal")
        .same_bits("remove the `L`")
        .example(STATEMENTS, r#"env { place = «L|»"lab"; };"#, "‹01›"),
    Quirk::new(Spelt(Spelling::NonAsciiName), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("a name with a letter outside ASCII")
        .same_bits("keep to ASCII letters, digits and `_`")
        .example(FIELDS, "u8 «größe|size»;", "‹01›"),
    Quirk::new(Warning("keyword-as-name"), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("a keyword as a name")
        .same_bits("put `_` before the name of a field: readers remove it")
        .example(FIELDS, "u8 «|_»event;", "‹01›"),
    Quirk::new(Spelt(Spelling::TypeNameAsField), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("a field with the name of a type")
        .same_bits("put `_` before the name of the field: readers remove it")
        .example(FIELDS, "u8 «|_»u8;", "‹01›"),
    Quirk::new(Warning("underscore-clash"), [CRASHES, CRASHES, FINE, UNTRIED])
        .what("two fields that differ only in a leading `_`")
        .same_bits("rename one of them")
        .example(FIELDS, "u8 x; u8 «_x|y»;", "‹01 02›"),
    Quirk::new(Spelt(Spelling::UnusualValue), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("a number in quotes, or a value that the specification spells otherwise")
        .same_bits("use the specification's spelling, such as `base = binary` or `size = 8`")
        .example(FIELDS, "integer { size = 8; base = «bin|binary»; } x;", "‹01›"),
    Quirk::new(Warning("ignored-attribute-value"), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("a value that its attribute does not take")
        .same_bits("mend the value, or remove the attribute")
        .example(FIELDS, "integer { size = 8; base = «9|8»; } x;", "‹01›"),
    Quirk::new(Spelt(Spelling::NegativeValue), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("a negative `offset` or `loglevel`")
        .same_bits("put the negative part of an offset in `offset_s`, and leave out such a log level")
        .example(STATEMENTS, "clock { name = tick; freq = 10; offset = «-|»5; };", "‹01›"),
    Quirk::new(Spelt(Spelling::Repetition), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("a repeated type name, `trace` block or attribute of a block")
        .same_bits("remove the repeat")
        .example(STATEMENTS, "clock { name = tick; freq = 10;« freq = 10;|» };", "‹01›"),
    Quirk::new(Spelt(Spelling::RepetitionInType), [REFUSES, REFUSES, FINE, UNTRIED])
        .what("an attribute that a type has twice")
        .same_bits("remove the repeat")
        .example(FIELDS, "integer { size = 8;« size = 8;|» } x;", "‹01›"),
    Quirk::new(Spelt(Spelling::InnerDeclaration), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("a `struct`, `enum` or `variant` declared inside braces with no field")
        .same_bits("move the declaration to the top level")
        .example(
            BLOCKS,
            "«|struct s { u8 x; };» event { name = sample; «struct s { u8 x; };|» fields := struct s; };",
            "‹01›",
        ),
    Quirk::new(Spelt(Spelling::AlignedReference), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("`align` on a structure that is declared elsewhere")
        .same_bits("declare a second structure that has the `align`")
        .example(
            BLOCKS,
            "struct s { u8 x; }«| align(8)»;
            event { name = sample; fields := struct { struct s« align(8)|» inner; }; };",
            "‹01›",
        ),
    Quirk::new(Spelt(Spelling::LengthOnAlias), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("a length after the new name in a `typealias`")
        .same_bits("use `typedef`")
        .example(STATEMENTS, "«typealias u8 := pair[2]|typedef u8 pair[2]»;", "‹01›"),
    Quirk::new(Spelt(Spelling::BitField), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("a C bit field")
        .same_bits("use an `integer` of that size with `align = 1`")
        .example(FIELDS, "«u8 x:4; u8 y:4|integer { size = 4; } x, y»;", "‹01›"),
    Quirk::new(Spelt(Spelling::NamelessEvent), [REFUSES, REFUSES, REFUSES, UNTRIED])
        .what("an event with no `name`")
        .same_bits("give it one")
        .example(BLOCKS, "event { «|name = sample; »fields := struct { u8 x; }; };", "‹01›"),
    Quirk::new(Spelt(Spelling::ClockWithoutFrequency), [CRASHES, FINE, FINE, UNTRIED])
        .what("a clock with no `freq`")
        .same_bits("write `freq = 1000000000;`")
        .example(STATEMENTS, "clock { name = tick;«| freq = 1000000000;» };", "‹01›"),
    Quirk::new(Warning("packet-byte-order"), [FINE, FINE, REFUSES, UNTRIED])
        .what("metadata packets in another byte order than the trace")
        .same_bits("give it the output of `ctf2 convert --to tsdl`, which is plain text")
        .example(
            FILE,
            "«‹75 d1 1d 57 ⟦00 ×20⟧ 00 00 02 b0 00 00 02 b0 00 00 00 01 08›|/* CTF 1.8 */ »trace { major = 1; minor = 8; byte_order = le; };",
            "",
        ),
];
