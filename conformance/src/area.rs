//! The areas by which a reader is scored. A rule's place in its specification decides its area.

use ctf2::Rule;

/// Prefixes of references, with their areas. The first one that matches a rule applies.
const AREAS: &[(&str, &str)] = &[
    ("RFC 7464", "framing"),
    ("RFC 8259", "syntax"),
    ("CTF2-PMETA", "framing"),
    ("CTF2-SPEC-2.0 §5; RFC 7464", "framing"),
    ("CTF2-SPEC-2.0 §5.3.1", "field locations"),
    ("CTF2-SPEC-2.0 §5.3.3", "roles"),
    ("CTF2-SPEC-2.0 §5.3", "field classes"),
    ("CTF2-SPEC-2.0 §5.6.1", "roles"),
    ("CTF2-SPEC-2.0 §5.7", "clocks"),
    ("CTF2-SPEC-2.0 §5.8.1", "roles"),
    ("CTF2-SPEC-2.0 §6.4.2", "field locations"),
    ("CTF2-SPEC-2.0 §6.4", "field classes"),
    ("CTF2-SPEC-2.0 §6", "roles"),
    ("CTF2-PROP-1.0, Field lookup", "field locations"),
    ("CTF2-PROP-1.0, Field path", "field locations"),
    ("CTF2-PROP-1.0, tables 22", "field locations"),
    ("CTF2-PROP-1.0, tables 30", "roles"),
    ("CTF2-PROP-1.0, tables 12", "field classes"),
    ("CTF2-PROP-1.0, table 24", "field classes"),
    ("CTF2-PROP-1.0, table 25", "field classes"),
    ("CTF2-PROP-1.0, Union", "field classes"),
    ("CTF 1.6", "syntax"),
    ("CTF 1.8.3 §4", "field classes"),
    ("CTF 1.8.3 §5", "roles"),
    ("CTF 1.8.3 §7.1", "framing"),
    ("CTF 1.8.3 §7.3.2", "field locations"),
    ("CTF 1.8.3 §8", "clocks"),
    ("CTF 1.8.3 §C", "syntax"),
];

pub(crate) fn of(rule: &Rule) -> &'static str {
    if rule.command() == "check --data" {
        return "data streams";
    }
    let cites = |place: &str| {
        let rest = rule.reference().strip_prefix(place);
        rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    AREAS.iter().find(|(place, _)| cites(place)).map_or("structure", |(_, area)| area)
}
