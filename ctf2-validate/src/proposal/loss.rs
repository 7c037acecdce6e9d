//! What a conversion from the proposal cannot carry to ratified CTF 2.

use ctf2_diagnostics::{At, Finding, rules};

use crate::proposal::example_templates;
use crate::session::Goal;

rules! {
    /// Valid metadata of the proposal uses something that ratified CTF 2 cannot say.
    ///
    /// That is a signed length, a path to a union field other than the first known one, a path
    /// that some choice of a variant ends on a field of the wrong kind, an integer beyond 64 bits,
    /// or a second clock in one data stream. `check` accepts all of them.
    ///
    /// `show`, `diff`, `dump` and `check --data` take most of them too, but not a size, length,
    /// alignment, ID, frequency or offset beyond 64 bits, nor paths to two fields of one union.
    NO_RATIFIED_EQUIVALENT = error("no-ratified-equivalent", "CTF2-SPEC-2.0 §5.3.1, §5.8")
        .reported_by("upgrade")
        .example(
            example_templates::PAYLOAD,
            r#"{"name": "count", "field-type": {"field-type": "int", "size": 8«, "signed": true|»}},
    {"name": "note", "field-type": {"field-type": "textsequence", "length": ["count"]}}"#,
        );

    /// A tag is in a scope where ratified CTF 2 allows no such role, so its field becomes plain.
    ///
    /// The proposal lets any scope update a clock, and lets the packet header count discarded
    /// event records. After the conversion the field has its value, but not that meaning.
    pub(crate) TAG_WITHOUT_ROLE = warning("tag-without-role", "CTF2-SPEC-2.0 §5.6.1, §5.8.1")
        .reported_by("upgrade")
        .example(
            example_templates::AFTER_TRACE_CLASS,
            r#"{"fragment": "data-stream-clock-class", "name": "tick", "freq": 1000},
  {"fragment": "data-stream-class", "event-record-«context|header»-field-type": "u8", "tags": [
    {"tag": "update-data-stream-clock-now", "data-stream-clock-class-name": "tick",
      "path": {"scope": "data-stream-event-record-«context|header»", "path": []}}]}"#,
        );

    /// Packets have a content size but no total size, which the two dialects read differently.
    ///
    /// In the proposal the data stream is then one packet, and what follows its content is
    /// padding. In ratified CTF 2 the next packet starts there.
    CONTENT_SIZE_ALONE = warning("content-size-alone", "CTF2-PROP-1.0, table 32; CTF2-SPEC-2.0 §6.1")
        .reported_by("upgrade")
        .example(
            example_templates::STREAM_TAGS,
            r#"{"tag": "packet-«content|total»-size", "path": {"scope": "data-stream-packet-context", "path": []}}"#,
        );
}

/// The finding that ratified CTF 2 cannot say `what`. Someone who only reads a trace has not asked
/// for that form, so for them the message speaks of decoding.
pub(crate) fn not_in_ratified(goal: Goal, what: impl std::fmt::Display, why: &str) -> Finding {
    let message = match goal {
        Goal::Resolve => {
            format!("the proposal allows {what}, but layouts and decoding do not: {why}")
        }
        _ => format!("ratified CTF 2 cannot say {what}: {why}"),
    };
    Finding::new(&NO_RATIFIED_EQUIVALENT, message)
}

/// The warning for a data stream class whose content size, at `at`, has no total size beside it.
pub fn content_size_alone(at: impl Into<At>) -> Finding {
    let message = "packets have a content size but no total size: the proposal reads one padded packet, and ratified CTF 2 many without padding";
    let help = "if packets have no padding, mark this field as the total size too";
    Finding::new(&CONTENT_SIZE_ALONE, message).at(at).help(help)
}
