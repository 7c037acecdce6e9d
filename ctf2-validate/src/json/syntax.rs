//! The rules of JSON syntax.

use ctf2_diagnostics::Applicability::Safe;
use ctf2_diagnostics::{Finding, Span, rules};

use crate::example_templates;

rules! {
    /// The text is not JSON.
    ///
    /// Readers take strict JSON: no comments, strings and keys in double quotes, decimal numbers,
    /// and one value to a fragment.
    pub(crate) JSON_SYNTAX = error("json-syntax", "RFC 8259 §2").example(
        example_templates::BEFORE_STREAM,
        r#"␞{"type": "clock-class", "id": "tick"«|,» "frequency": 1000}"#,
    );

    /// A comma follows the last item of an array or an object.
    ///
    /// Many languages allow it, but JSON does not, and readers refuse the file.
    TRAILING_COMMA = error("trailing-comma", "RFC 8259 §4").repairable().example(
        example_templates::BEFORE_STREAM,
        r#"␞{"type": "clock-class", "id": "tick", "frequency": 1000«,|»}"#,
    );

    /// One key occurs twice in an object.
    ///
    /// Some readers refuse the file, and others silently keep one of the two values.
    pub(super) DUPLICATE_KEY = error("duplicate-key", "RFC 8259 §4").example(
        example_templates::BEFORE_STREAM,
        r#"␞{"type": "clock-class", "id": "tick", "frequency": 1000, "«id|name»": "SysTick"}"#,
    );
}

pub(crate) fn trailing_comma(at: usize) -> Finding {
    Finding::new(&TRAILING_COMMA, "JSON allows no comma after the last item")
        .at(Span::new(at, at + 1))
        .label("trailing comma")
        .help("remove it; `ctf2 upgrade` repairs this")
        .fix(Safe, [(Span::new(at, at + 1), "")])
}

/// The end of the comment that starts at `start`, if one does, and the finding about it.
pub(crate) fn comment(bytes: &[u8], start: usize) -> Option<(usize, Finding)> {
    let rest = &bytes[start..];
    let length = match rest {
        [b'/', b'/', ..] | [b'#', ..] => memchr::memchr2(b'\r', b'\n', rest),
        [b'/', b'*', inside @ ..] => memchr::memmem::find(inside, b"*/").map(|at| at + 4),
        _ => return None,
    };
    let end = length.map_or(bytes.len(), |length| start + length);
    let finding = Finding::new(&JSON_SYNTAX, "JSON has no comments")
        .at(Span::new(start, end))
        .help("remove the comment, or keep its text in an attribute");
    Some((end, finding))
}
