//! Reads JSON values as strings, integers and keywords, and reports those that are not.

use std::borrow::Cow;

use ctf2_diagnostics::Applicability::{Safe, Unsafe};
use ctf2_diagnostics::wording::{list, nearest, quoted};
use ctf2_diagnostics::{Finding, Findings, rules};
use ctf2_model::Integer;

use super::tree::{Kind, Node};
use crate::example_templates;

rules! {
    /// A value has another JSON type than its property takes.
    ///
    /// `null` does not stand for an absent property, and neither `"8"` nor `8.0` is an integer.
    pub(crate) WRONG_JSON_TYPE = error("wrong-json-type", "CTF2-SPEC-2.0 §5").example(
        example_templates::FIELD_CLASS,
        r#"{"type": "static-length-string", "length": «"16"|16»}"#,
    );

    /// An object lacks a required property.
    ///
    /// Few properties have a default. Notably, CTF 2 has no byte order for the whole trace: each
    /// fixed-length field class states its own.
    pub(crate) MISSING_PROPERTY = error("missing-property", "CTF2-SPEC-2.0 §5").example(
        example_templates::FIELD_CLASS,
        r#"{"type": "fixed-length-boolean", "length": 8«|, "byte-order": "big-endian"»}"#,
    );

    /// A property has a value that is not among those it can have.
    ///
    /// Byte orders, encodings, origins and the like are spelt in one way each; lengths and IDs are
    /// not negative; a range has two bounds and a UUID 16 bytes.
    pub(crate) INVALID_VALUE = error("invalid-value", "CTF2-SPEC-2.0 §5").example(
        example_templates::FIELD_CLASS,
        r#"{"type": "null-terminated-string", "encoding": "«UTF8|utf-8»"}"#,
    );

    /// An object is of a kind that the specification does not have.
    ///
    /// A reader cannot skip a fragment or a field that it does not know.
    pub(crate) UNKNOWN_TYPE = error("unknown-type", "CTF2-SPEC-2.0 §5.3").example(
        example_templates::FIELD_CLASS,
        r#"{"type": "«null-terminated|null-terminated-string»"}"#,
    );

    /// An integer needs more than 64 bits, which this toolkit does not support.
    ///
    /// The specification bounds no integer, but readers stop at -2^63 and 2^64-1 as well.
    pub(crate) INTEGER_OUT_OF_RANGE = error("integer-out-of-range", "RFC 8259 §6").example(
        example_templates::BEFORE_STREAM,
        r#"␞{"type": "trace-class", "environment": {"serial": «18446744073709551616|"18446744073709551616"»}}"#,
    );

    /// Zero is written `-0`.
    ///
    /// JSON allows it, and it is read as 0. But Babeltrace 2.1 refuses it where an integer must be
    /// unsigned, and serde_json takes it for a number with a fraction.
    NEGATIVE_ZERO = warning("negative-zero", "RFC 8259 §6").example(
        example_templates::FIELD_CLASS,
        r#"{"type": "static-length-string", "length": «-0|0»}"#,
    );
}

/// Each `read_` method gives `None` after reporting why, or if the value was reported already.
impl<'a> Node<'a> {
    /// What a message calls the value: its key, or "this element".
    pub(crate) fn subject(self) -> String {
        self.key().map_or("this element".to_owned(), |key| quoted(&key).to_string())
    }

    /// Reports that the value is not `expected`, such as "a string or an integer".
    pub(crate) fn wrong_type<T>(self, expected: &str, findings: &mut Findings) -> Option<T> {
        findings.push(self.wrong_type_finding(expected)?);
        None
    }

    /// As [`wrong_type`](Self::wrong_type), with `help` in place of the usual advice.
    pub(crate) fn wrong_type_with_help<T>(
        self,
        expected: &str,
        help: &str,
        findings: &mut Findings,
    ) -> Option<T> {
        findings.push(self.wrong_type_finding(expected)?.help(help));
        None
    }

    /// The finding that the value is not `expected`, unless it was reported already.
    pub(crate) fn wrong_type_finding(self, expected: &str) -> Option<Finding> {
        let (subject, found) = (self.subject(), self.kind().described());
        let finding =
            Finding::new(&WRONG_JSON_TYPE, format!("{subject} must be {expected}, not {found}"))
                .at(self.highlight())
                .label(format!("expected {expected}"));
        let wants = |kind: Kind| expected.contains(kind.described());
        let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() < 1e15;
        let whole = self.text().parse().ok().filter(is_whole).map(|it| it as i64);
        let unquoted = self.text().trim_matches('"');
        let write = |new: String| [(self.span(), new)];
        Some(match (self.kind(), whole) {
            (Kind::Invalid, _) => return None,
            (Kind::Null, _) if self.key().is_some() => finding
                .help("`null` does not mean absent: give a value, or leave the property out")
                .fix(Unsafe, [self.remove()]),
            (Kind::Float, Some(whole)) if wants(Kind::Integer) => {
                finding.help(format!("write `{whole}`")).fix(Safe, write(whole.to_string()))
            }
            (Kind::String, _)
                if wants(Kind::Integer)
                    && let Ok(number) = unquoted.parse::<i128>() =>
            {
                let applicability = if number.to_string() == unquoted { Safe } else { Unsafe };
                finding.help("remove the quotes").fix(applicability, write(number.to_string()))
            }
            (Kind::String, _) if wants(Kind::Boolean) && matches!(unquoted, "true" | "false") => {
                finding.help("remove the quotes").fix(Safe, write(unquoted.into()))
            }
            (Kind::Integer | Kind::Boolean, _) if expected == Kind::String.described() => {
                finding.help("put it in double quotes").fix(Safe, write(format!("\"{unquoted}\"")))
            }
            (Kind::String, _) if expected == Kind::Array.described() => {
                finding.help("put it in `[` and `]`").fix(Unsafe, [self.wrap_in_array()])
            }
            _ => finding,
        })
    }

    /// The value itself, if it is of `kind`.
    pub(crate) fn read_kind(self, kind: Kind, findings: &mut Findings) -> Option<Self> {
        if self.kind() == kind { Some(self) } else { self.wrong_type(kind.described(), findings) }
    }

    /// A string.
    pub(crate) fn read_string(self, findings: &mut Findings) -> Option<Cow<'a, str>> {
        self.read_kind(Kind::String, findings)?.as_str()
    }

    /// A boolean.
    pub(crate) fn read_boolean(self, findings: &mut Findings) -> Option<bool> {
        Some(self.read_kind(Kind::Boolean, findings)?.text() == "true")
    }

    /// An integer of either sign.
    pub(crate) fn read_integer(self, findings: &mut Findings) -> Option<Integer> {
        let text = self.read_kind(Kind::Integer, findings)?.text();
        let integer = text.parse().ok().and_then(Integer::new);
        if integer.is_none() {
            let message = format!("{} is beyond 64 bits, which is not supported", quoted(text));
            let help = format!("integers go from {} to {}", Integer::MIN, Integer::MAX);
            findings.push(Finding::new(&INTEGER_OUT_OF_RANGE, message).at(self.span()).help(help));
        } else if text == "-0" {
            let finding = Finding::new(&NEGATIVE_ZERO, "some readers do not take `-0` for 0");
            let finding = finding.at(self.span()).help("write `0`");
            findings.push(finding.fix(Safe, [(self.span(), "0".to_owned())]));
        }
        integer
    }

    /// An integer that is not negative.
    pub(crate) fn read_unsigned(self, findings: &mut Findings) -> Option<u64> {
        let unsigned = u64::try_from(self.read_integer(findings)?.get()).ok();
        if unsigned.is_none() {
            findings.push(self.invalid("0 or more"));
        }
        unsigned
    }

    /// The one of `values` whose `name` the string is.
    pub(crate) fn read_keyword<T: Copy>(
        self,
        values: &[T],
        name: impl Fn(T) -> &'static str,
        findings: &mut Findings,
    ) -> Option<T> {
        let text = self.read_string(findings)?;
        let found = values.iter().copied().find(|&value| name(value) == text);
        if found.is_none() {
            let names = || values.iter().map(|&value| name(value));
            findings.push(self.invalid(&list(names(), "or")).suggest_keyword(&text, names()));
        }
        found
    }

    /// The finding that this `what` lacks the `key` that tells its kind. `others` are keys that
    /// people write in its place.
    pub(crate) fn missing_kind(self, what: &str, key: &str, others: &[&str]) -> Finding {
        let finding = Finding::new(&MISSING_PROPERTY, format!("this {what} has no `{key}`"));
        let mut keys = self.children().filter_map(|it| it.key().zip(it.key_span()));
        match keys.find(|(it, _)| others.contains(&&**it) || nearest(it, [key]).is_some()) {
            Some((slip, span)) => finding.at(span).did_you_mean(&slip, key),
            None => finding.at(self.highlight()).label(format!("`{key}` is required")),
        }
    }

    /// The finding that a value of the right JSON type is not `expected`.
    pub(crate) fn invalid(self, expected: &str) -> Finding {
        let found = match self.kind() {
            Kind::Array | Kind::Object => String::new(),
            _ => format!(", not {}", quoted(&self.as_str().unwrap_or(self.text().into()))),
        };
        let message = format!("{} must be {expected}{found}", self.subject());
        Finding::new(&INVALID_VALUE, message).at(self.highlight())
    }
}
