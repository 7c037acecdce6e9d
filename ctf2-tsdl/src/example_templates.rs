//! The TSDL files into which the examples of this crate's rules are inserted, at `□`.

pub(crate) use ctf2_validate::example_templates::FILE;

/// The example is the statements after the trace block, and may use the type `u8`.
pub(crate) const STATEMENTS: &str = "/* CTF 1.8 */
trace { major = 1; minor = 8; byte_order = le; };
typealias integer { size = 8; } := u8;
□
";

/// The example is the fields of an event, and may use the type `u8`.
pub(crate) const FIELDS: &str = "/* CTF 1.8 */
trace { major = 1; minor = 8; byte_order = le; };
typealias integer { size = 8; } := u8;
event {
    name = sample;
    fields := struct {
        □
    };
};
";
