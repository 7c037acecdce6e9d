//! Fields that do not decode, in a packet's header and context or in an event record.

use ctf2_diagnostics::wording::{counted, quoted};
use ctf2_diagnostics::{Finding, rules};
use ctf2_model::limits::{MAX_EMPTY_FIELDS, MAX_RECORD_BYTES, MAX_RECORD_FIELDS};
use ctf2_validate::front_end::LIMIT_EXCEEDED;
use ctf2_validate::resolved::{EventRecordClass, Kind};
use ctf2_validate::{Rule, example_templates};

use super::Reader;
use super::examples::{PACKET_CONTEXT, TOTAL_AND_CONTENT};
use super::faulty_field::FaultyField;
use super::file_findings::Draft;
use super::record_faults::{EVENT_WITHOUT_BITS, UNKNOWN_EVENT_ID};
use crate::decode::{Stop, Tape};
use crate::path::FieldPath;

rules! {
    /// A field, or the padding before it, runs past the content of its packet.
    ///
    /// An event record never continues in the next packet. Most often an earlier record is longer
    /// or shorter than the metadata says.
    FIELD_BEYOND_CONTENT = error("field-beyond-content", "CTF2-SPEC-2.0 §6.4")
        .reported_by("check --data")
        .example(PACKET_CONTEXT, TOTAL_AND_CONTENT)
        .data("‹18›«‹14›|‹18›»‹2a›");

    /// The file ends inside a field.
    ///
    /// The capture was cut short, or a length is wrong, or a string has no terminator.
    DATA_ENDS_IN_FIELD = error("data-ends-in-field", "CTF2-SPEC-2.0 §6.4")
        .reported_by("check --data")
        .example(example_templates::PAYLOAD, r#"{"name": "text", "field-class": {"type": "null-terminated-string"}}"#)
        .data("ready«|‹00›»");

    /// Two fields of different byte orders share a byte.
    ///
    /// They fill the byte from opposite ends, so their bits would overlap. Align the second to 8.
    BYTE_ORDER_CHANGES_IN_BYTE = error("byte-order-changes-in-byte", "CTF2-SPEC-2.0 §6.4.3")
        .reported_by("check --data")
        .example(
            example_templates::PAYLOAD,
            r#"{"name": "low", "field-class":
    {"type": "fixed-length-bit-array", "length": 4, "byte-order": "little-endian"}},
  {"name": "high", "field-class":
    {"type": "fixed-length-bit-array", "length": 4, "byte-order": "«big|little»-endian"}}"#,
        )
        .data("‹2a›");

    /// A string ends in the middle of a code unit.
    ///
    /// The length of a string counts bytes, and a code unit of UTF-16 or UTF-32 has two or four.
    STRING_ENDS_IN_CODE_UNIT = error("string-ends-in-code-unit", "CTF2-SPEC-2.0 §6.4.14")
        .reported_by("check --data")
        .example(
            example_templates::PAYLOAD,
            r#"{"name": "size", "field-class": "u8"},
  {"name": "text", "field-class": {"type": "dynamic-length-string", "encoding": "utf-16le",
    "length-field-location": {"path": ["size"]}}}"#,
        )
        .data("«‹01 41›|‹02 41 00›»");

    /// The selector of a variant has a value that no option is for.
    ///
    /// The length of the variant is then unknown, and so is the place of all that follows.
    NO_OPTION_SELECTED = error("no-option-selected", "CTF2-SPEC-2.0 §6.4.20")
        .reported_by("check --data")
        .example(
            example_templates::PAYLOAD,
            r#"{"name": "kind", "field-class": "u8"},
  {"name": "value", "field-class": {"type": "variant", "selector-field-location": {"path": ["kind"]},
    "options": [{"selector-field-ranges": [[0, 1]], "field-class": "s8"}]}}"#,
        )
        .data("«‹02›|‹01›»‹2a›");

    /// The field that gives a length or a selector is not in the data, or gives a negative length.
    ///
    /// It lies in an optional that is disabled, or in an option that was not selected.
    UNUSABLE_LENGTH_OR_SELECTOR = error("unusable-length-or-selector", "CTF2-SPEC-2.0 §6.4.2")
        .alongside("target-may-be-absent")
        .reported_by("check --data")
        .example(
            example_templates::PAYLOAD,
            r#"{"name": "has_size", "field-class": "u8"},
  {"name": "size", "field-class": «{"type": "optional", "field-class": "u8",
    "selector-field-location": {"path": ["has_size"]}, "selector-field-ranges": [[1, 1]]}|"u8"»},
  {"name": "data", "field-class":
    {"type": "dynamic-length-blob", "length-field-location": {"path": ["size"]}}}"#,
        )
        .data("‹00 00›");

    /// An integer needs more than 64 bits where this toolkit needs its value.
    ///
    /// The format sets no limit. Like other readers, this one takes a variable-length integer of up
    /// to ten bytes and 64 bits. A wider fixed-length one is fine, unless it gives a length, a
    /// selector or a role that 64 bits cannot hold.
    INTEGER_TOO_WIDE = error("integer-too-wide", "CTF2-SPEC-2.0 §6.4.9")
        .reported_by("check --data")
        .example(
            example_templates::PAYLOAD,
            r#"{"name": "count", "field-class": {"type": "variable-length-unsigned-integer"}}"#,
        )
        .data("⟦‹ff›×9⟧«‹02›|‹01›»");

    /// The fields of a union of the proposal end at different bits.
    ///
    /// Whichever of them a reader uses, the next field must start at the same bit. Where their sizes
    /// vary, only the data can tell. This toolkit goes on after the first field of a known kind. It does
    /// not try the unions that lie inside the other fields.
    UNION_ENDS_APART = warning("union-ends-apart", "CTF2-PROP-1.0, Union field type")
        .reported_by("check --data")
        .example(
            example_templates::FILE,
            r#"["CTF 2",
  {"fragment": "trace-class", "default-byte-order": "le"},
  {"fragment": "data-stream-class"},
  {"fragment": "event-record-class", "payload-field-type": {"field-type": "union", "fields": [
    {"name": "text", "field-type": {"field-type": "string"}},
    {"name": "raw", "field-type": {"field-type": "int", "size": 32}}]}}
]
"#,
        )
        .data("«on|off»‹00›");

    /// A string is not valid in its encoding.
    ///
    /// Readers differ in what they show for it. Bytes that are not text belong in a BLOB.
    ILL_FORMED_STRING = warning("ill-formed-string", "CTF2-SPEC-2.0 §5.3.11")
        .reported_by("check --data")
        .example(example_templates::PAYLOAD, r#"{"name": "text", "field-class": {"type": "null-terminated-string"}}"#)
        .data("caf«‹e9›|é»‹00›");
}

pub(crate) const CUT_SHORT: &str = "the capture was cut short; all that comes before this is whole";

impl<'t> Reader<'t> {
    /// The rule that `stop` breaks, in the current packet.
    pub(super) fn rule_of(&self, stop: Stop) -> &'static Rule {
        match stop {
            Stop::Short(needed) if self.excess(needed).is_some() => &FIELD_BEYOND_CONTENT,
            Stop::Short(_) => &DATA_ENDS_IN_FIELD,
            Stop::UnknownEventId(_) => &UNKNOWN_EVENT_ID,
            Stop::NoBits => &EVENT_WITHOUT_BITS,
            Stop::ByteOrderChange => &BYTE_ORDER_CHANGES_IN_BYTE,
            Stop::PartialCodeUnit => &STRING_ENDS_IN_CODE_UNIT,
            Stop::UnsignedSelector(_) | Stop::SignedSelector(_) => &NO_OPTION_SELECTED,
            Stop::AbsentTarget | Stop::NegativeLength(_) => &UNUSABLE_LENGTH_OR_SELECTOR,
            Stop::UnionEndsApart => &UNION_ENDS_APART,
            Stop::TooWide => &INTEGER_TOO_WIDE,
            Stop::IllFormed => &ILL_FORMED_STRING,
            Stop::TooManyEmptyFields | Stop::TooManyFields | Stop::TooManyBytes => &LIMIT_EXCEEDED,
        }
    }

    /// The finding for a plan that stopped at `culprit`.
    pub(super) fn field_fault(
        &self,
        draft: Draft,
        stop: Stop,
        event: Option<&EventRecordClass>,
        culprit: Option<FaultyField>,
    ) -> Finding {
        let class = culprit.as_ref().map(|it| it.class);
        let location = class.and_then(|class| class.location()).map(FieldPath::of);
        let source = quoted(&location.unwrap_or_default().to_string()).to_string();
        let past = |what, name, value| format!("{what}: the limit {name} is {value}");
        let what = match stop {
            Stop::Short(needed) => self.shortfall(needed, class.map(|class| &class.kind)),
            Stop::UnknownEventId(id) => format!("no event has the ID {id}"),
            Stop::NoBits => "the record takes no bits, so the packet would never end".into(),
            Stop::ByteOrderChange => {
                "the field starts inside a byte that holds bits of the other byte order".into()
            }
            Stop::PartialCodeUnit => "the string ends in the middle of a code unit".into(),
            Stop::UnsignedSelector(value) => {
                format!("{source} is {value}, which selects no option")
            }
            Stop::SignedSelector(value) => format!("{source} is {value}, which selects no option"),
            Stop::AbsentTarget => format!("the field depends on {source}, which is not there"),
            Stop::NegativeLength(value) => format!("its length {source} is {value}"),
            Stop::UnionEndsApart => {
                "this is in a union with another field, which does not end at the same bit".into()
            }
            Stop::TooWide => "the integer has more than 64 bits or 10 bytes".into(),
            Stop::IllFormed => match class.map(|class| &class.kind) {
                Some(Kind::String(text)) => format!("the string is not valid `{}`", text.encoding),
                _ => "the string is ill-formed".into(),
            },
            Stop::TooManyEmptyFields => {
                let what = "the array has too many elements of no bits";
                past(what, "MAX_EMPTY_FIELDS", MAX_EMPTY_FIELDS)
            }
            Stop::TooManyFields => {
                past("there are too many fields", "MAX_RECORD_FIELDS", MAX_RECORD_FIELDS)
            }
            Stop::TooManyBytes => {
                past("there are too many bytes", "MAX_RECORD_BYTES", MAX_RECORD_BYTES)
            }
        };
        draft.about(event, culprit, what)
    }

    /// Reports the first fault that did not stop the decoding of the current packet header or record.
    #[inline]
    pub(super) fn check_flaws(&mut self) {
        if let Some((flaw, words, position)) = self.machine.flaw {
            self.report_flaw(flaw, words, position);
        }
    }

    #[cold]
    fn report_flaw(&mut self, flaw: Stop, words: usize, position: u64) {
        if let Some(draft) = self.breach(self.rule_of(flaw), position) {
            let tape = Tape { words: &self.machine.tape[..words], ..self.tape() };
            let (event, culprit) = match self.record() {
                Some(record) => (Some(record.class), FaultyField::at_end_of(tape, record.scopes())),
                None => (None, FaultyField::at_end_of(tape, self.packet_scopes())),
            };
            let finding = self.field_fault(draft, flaw, event, culprit);
            self.note(finding.help(match flaw {
                Stop::IllFormed => "`dump` shows its bytes",
                _ => "a reader that uses the other field finds what follows at another place",
            }));
        }
    }

    /// By how many bits `needed` lies past the content of the packet, if it does.
    fn excess(&self, needed: u64) -> Option<u64> {
        needed.checked_sub(self.packet?.content_length?).filter(|&bits| bits > 0)
    }

    fn shortfall(&self, needed: u64, kind: Option<&Kind>) -> String {
        let (bits, end) = match self.excess(needed) {
            Some(bits) => (bits, "the packet's content"),
            None => (needed.saturating_sub(self.available()), "the file"),
        };
        let amount = match bits {
            _ if needed == u64::MAX => "far".into(),
            bits if bits.is_multiple_of(8) => counted(bits / 8, "byte"),
            bits => counted(bits, "bit"),
        };
        match kind {
            Some(Kind::String(text)) if text.length.is_none() => {
                format!("the string has no terminator before the end of {end}")
            }
            Some(Kind::Structure(_)) => format!("padding runs {amount} past the end of {end}"),
            Some(Kind::Array(_)) if needed < u64::MAX => {
                format!("the array runs {amount} or more past the end of {end}")
            }
            _ => format!("the field runs {amount} past the end of {end}"),
        }
    }
}
