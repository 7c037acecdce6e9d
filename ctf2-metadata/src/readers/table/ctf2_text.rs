//! The text of CTF 2.

use ctf2_diagnostics::Example;

use super::{FINE, REFUSES, UNTRIED};
use crate::readers::example_templates::PREAMBLE;
use crate::readers::quirk::Trigger::Ctf2;
use crate::readers::quirk::WayRound::SameBits;
use crate::readers::quirk::{Construct, Quirk};

pub(super) static ROWS: &[Quirk] = &[
    Quirk {
        trigger: Ctf2(Construct::SurrogateEscape),
        what: "an escaped surrogate pair",
        way_round: SameBits("write the character itself, as `ctf2 upgrade` does"),
        effects: [FINE, REFUSES, FINE, UNTRIED],
        example: Example::new(
            PREAMBLE,
            r#""attributes": {"example.org": "«\ud83d\ude00|😀»"}"#,
            "",
        ),
    },
    Quirk {
        trigger: Ctf2(Construct::EmptyKey),
        what: "an empty key, such as a label or a namespace",
        way_round: SameBits("give it a name"),
        effects: [FINE, REFUSES, FINE, UNTRIED],
        example: Example::new(PREAMBLE, r#""attributes": {"«|example.org»": 1}"#, ""),
    },
    Quirk {
        trigger: Ctf2(Construct::RawDelete),
        what: "the byte 0x7F in a string",
        way_round: SameBits(r#"write `\u007f`, as `ctf2 upgrade` does"#),
        effects: [FINE, REFUSES, FINE, UNTRIED],
        example: Example::new(PREAMBLE, r#""attributes": {"example.org": "«‹7f›|\u007f»"}"#, ""),
    },
    Quirk {
        trigger: Ctf2(Construct::HugeNumber),
        what: "an integer that does not fit in 64 bits",
        way_round: SameBits("write it as a string"),
        effects: [FINE, REFUSES, FINE, UNTRIED],
        example: Example::new(
            PREAMBLE,
            r#""attributes": {"example.org": «18446744073709551616|"18446744073709551616"»}"#,
            "",
        ),
    },
    Quirk {
        trigger: Ctf2(Construct::Extensions),
        what: "`extensions` with any namespace, even an empty one",
        way_round: SameBits("remove the namespace"),
        effects: [FINE, REFUSES, FINE, UNTRIED],
        example: Example::new(PREAMBLE, r#""extensions": {«"example.org": {}|»}"#, ""),
    },
];
