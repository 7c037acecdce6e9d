//! The text of CTF 2.

use super::{FINE, REFUSES, UNTRIED};
use crate::readers::example_templates::PREAMBLE;
use crate::readers::quirk::Trigger::Ctf2;
use crate::readers::quirk::{Construct, Quirk};

pub(super) static ROWS: &[Quirk] = &[
    Quirk::new(Ctf2(Construct::SurrogateEscape), [FINE, REFUSES, FINE, UNTRIED])
        .what("an escaped surrogate pair")
        .same_bits("write the character itself, as `ctf2 upgrade` does")
        .example(PREAMBLE, r#""attributes": {"example.org": "«\ud83d\ude00|😀»"}"#, ""),
    Quirk::new(Ctf2(Construct::EmptyKey), [FINE, REFUSES, FINE, UNTRIED])
        .what("an empty key, such as a label or a namespace")
        .same_bits("give it a name")
        .example(PREAMBLE, r#""attributes": {"«|example.org»": 1}"#, ""),
    Quirk::new(Ctf2(Construct::RawDelete), [FINE, REFUSES, FINE, UNTRIED])
        .what("the byte 0x7F in a string")
        .same_bits(r#"write `\u007f`, as `ctf2 upgrade` does"#)
        .example(PREAMBLE, r#""attributes": {"example.org": "«‹7f›|\u007f»"}"#, ""),
    Quirk::new(Ctf2(Construct::HugeNumber), [FINE, REFUSES, FINE, UNTRIED])
        .what("an integer that does not fit in 64 bits")
        .same_bits("write it as a string")
        .example(
            PREAMBLE,
            r#""attributes": {"example.org": «18446744073709551616|"18446744073709551616"»}"#,
            "",
        ),
    Quirk::new(Ctf2(Construct::Extensions), [FINE, REFUSES, FINE, UNTRIED])
        .what("`extensions` with any namespace, even an empty one")
        .same_bits("remove the namespace")
        .example(PREAMBLE, r#""extensions": {«"example.org": {}|»}"#, ""),
];
