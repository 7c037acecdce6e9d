//! Dialects. A reader that takes none of a dialect has no other entry for it.

use ctf2_validate::Dialect;

use super::{FINE, REFUSES, UNTRIED};
use crate::readers::example_templates::FILE;
use crate::readers::quirk::Trigger::{Ctf2, Written};
use crate::readers::quirk::{Construct, Quirk};

pub(super) static ROWS: &[Quirk] = &[
    Quirk::new(Written(Dialect::Ctf2), [REFUSES, FINE, REFUSES, FINE])
        .what("CTF 2 metadata")
        .same_bits("give it the output of `ctf2 convert --to tsdl`")
        .example(
            FILE,
            r#"«␞{"type": "preamble", "version": 2}
␞{"type": "data-stream-class"}
|/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };»"#,
            "",
        ),
    Quirk::new(Written(Dialect::Proposal), [REFUSES, REFUSES, REFUSES, REFUSES])
        .what("metadata in the CTF 2 proposal")
        .same_bits("give it the output of `ctf2 convert --to tsdl`, or Babeltrace 2.1 that of \
                    `ctf2 upgrade`")
        .example(
            FILE,
            r#"«["CTF 2", {"fragment": "trace-class"}, {"fragment": "data-stream-class"}]|/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };»"#,
            "",
        ),
    Quirk::new(Ctf2(Construct::Packetized), [FINE, REFUSES, FINE, UNTRIED])
        .what("CTF 2 metadata in packets")
        .same_bits("`ctf2 upgrade` writes it as plain text")
        .example(
            FILE,
            r#"«‹57 1d d1 75 ⟦00 ×20⟧ 78 03 00 00 78 03 00 00 00 00 00 02 00 00 00 00 60 01 00 00›|»␞{"type": "preamble", "version": 2}
␞{"type": "data-stream-class"}
"#,
            "",
        ),
];
