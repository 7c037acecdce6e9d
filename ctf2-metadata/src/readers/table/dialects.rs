//! Dialects. A reader that takes none of a dialect has no other entry for it.

use ctf2_diagnostics::Example;
use ctf2_validate::Dialect;

use super::{FINE, REFUSES, UNTRIED};
use crate::readers::example_templates::FILE;
use crate::readers::quirk::Trigger::{Ctf2, Written};
use crate::readers::quirk::WayRound::SameBits;
use crate::readers::quirk::{Construct, Quirk};

pub(super) static ROWS: &[Quirk] = &[
    Quirk {
        trigger: Written(Dialect::Ctf2),
        what: "CTF 2 metadata",
        way_round: SameBits("give it the output of `ctf2 convert --to tsdl`"),
        effects: [REFUSES, FINE, REFUSES, FINE],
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
        way_round: SameBits(
            "give it the output of `ctf2 convert --to tsdl`, or Babeltrace 2.1 that of \
                    `ctf2 upgrade`",
        ),
        effects: [REFUSES, REFUSES, REFUSES, REFUSES],
        example: Example::new(
            FILE,
            r#"«["CTF 2", {"fragment": "trace-class"}, {"fragment": "data-stream-class"}]|/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };»"#,
            "",
        ),
    },
    Quirk {
        trigger: Ctf2(Construct::Packetized),
        what: "CTF 2 metadata in packets",
        way_round: SameBits("`ctf2 upgrade` writes it as plain text"),
        effects: [FINE, REFUSES, FINE, UNTRIED],
        example: Example::new(
            FILE,
            r#"«‹57 1d d1 75 ⟦00 ×20⟧ 78 03 00 00 78 03 00 00 00 00 00 02 00 00 00 00 60 01 00 00›|»␞{"type": "preamble", "version": 2}
␞{"type": "data-stream-class"}
"#,
            "",
        ),
    },
];
