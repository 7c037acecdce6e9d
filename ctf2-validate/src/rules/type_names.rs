//! Names of integer types that state a size and a sign, as `uint32_t` does.

use ctf2_diagnostics::wording::{counted, quoted};
use ctf2_diagnostics::{Finding, Site, rules};

use super::Validator;
use crate::resolved::{Class, Kind};
use crate::{Dialect, example_templates};

rules! {
    /// The name of an integer type states another size or sign than the type has.
    ///
    /// No name is built in, so readers go by the definition: a `uint32_t` of 4 bits takes 4 bits,
    /// and an `int16_t` is unsigned unless it says otherwise. The rule knows names such as
    /// `uint32_t`, `int16`, `u8`, `s32` and `i64`.
    MISLEADING_TYPE_NAME = warning("misleading-type-name", "CTF 1.8.3 §4.1.5; CTF2-SPEC-2.0 §5.5").example(
        example_templates::FILE,
        "/* CTF 1.8 */
trace { major = 1; minor = 8; byte_order = le; };
typealias integer { size = 16; «|signed = true; »} := int16_t;
",
    );
}

/// The size that `name` states, and whether it states a signed integer.
fn stated(name: &str) -> Option<(u64, bool)> {
    let name = name.trim_start_matches('_');
    let stem = name.strip_suffix("_t").unwrap_or(name);
    let (prefix, digits) = stem.split_at(stem.find(|c: char| c.is_ascii_digit())?);
    let size = digits.parse().ok()?;
    // Accept only usual sizes: the digit in `s1` or `int2` may just be a serial number.
    let is_size = matches!(size, 8 | 16 | 32 | 64);
    match prefix {
        "uint" | "int" | "sint" if is_size || name.ends_with("_t") => {
            Some((size, prefix != "uint"))
        }
        "u" | "s" | "i" if is_size => Some((size, prefix != "u")),
        _ => None,
    }
}

/// A finding, for the caller to place, if `name` implies another size or sign than the type has.
pub fn misleading_type_name(name: &str, size: u64, is_signed: bool) -> Option<Finding> {
    let (stated_size, states_signed) = stated(name)?;
    let sign = |is_signed| if is_signed { "signed" } else { "unsigned" };
    let bits = |size| counted(size, "bit");
    let (found, meant) = match (stated_size == size, states_signed == is_signed) {
        (true, true) => return None,
        (false, true) => (format!("has {}", bits(size)), format!("give it {}", bits(stated_size))),
        (true, false) => {
            (format!("is {}", sign(is_signed)), format!("make it {}", sign(states_signed)))
        }
        (false, false) => (
            format!("is {} and has {}", sign(is_signed), bits(size)),
            format!("make it {} with {}", sign(states_signed), bits(stated_size)),
        ),
    };
    let message = format!("the type {} {found}, which is not what its name says", quoted(name));
    let help = format!(
        "{meant} if the tracer writes that, which changes how data is read; otherwise rename it"
    );
    Some(Finding::new(&MISLEADING_TYPE_NAME, message).help(help))
}

impl Validator {
    pub(super) fn check_alias_name(&mut self, name: &str, class: &Class, site: Site) {
        // Skip TSDL: its front end checks all type names, even those that become no alias.
        if self.dialect() != Dialect::Tsdl
            && let (Kind::Integer(integer), Some(bits)) = (&class.kind, class.bits())
            // After an error, the length may be a stand-in.
            && !self.reporter.findings.has_stand_ins()
            && let Some(finding) = misleading_type_name(name, bits.length, integer.is_signed)
        {
            self.report(finding.at(site.property("name")));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_names_state_a_size() {
        let names = ["uint27_t", "int16", "__u8", "s32", "i64_t"];
        let expected = [(27, false), (16, true), (8, false), (32, true), (64, true)];
        assert_eq!(names.map(stated), expected.map(Some));
        for name in ["s1", "int2", "uint8_2_t", "uint_least8_t", "u8le", "utf8_t", "int", "é8"] {
            assert_eq!(stated(name), None, "{name}");
        }
    }
}
