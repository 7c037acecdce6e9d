//! The values of numbers and of quoted text (§C.1.5, §C.1.6).

use std::borrow::Cow;

use ctf2_diagnostics::Applicability::{Safe, Unsafe};
use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, Span, rules};

use crate::example_templates;
use crate::reporter::Reporter;
use crate::syntax::edits::Mend;

rules! {
    /// Something starts with a digit but is not an integer.
    ///
    /// TSDL has the decimal, octal and hexadecimal integers of C, and no other numbers.
    MALFORMED_NUMBER = error("malformed-number", "CTF 1.8.3 §C.1.5")
        .example(example_templates::STATEMENTS, "clock { name = tick; freq = «1e6|1000000»; };");

    /// A number or a string is spelt in a way that TSDL does not define.
    ///
    /// Binary numbers, unknown escapes, NUL bytes and bytes that are not UTF-8 have an evident
    /// meaning here, but other readers refuse them or read them differently.
    pub(super) NONSTANDARD_LITERAL = warning("nonstandard-literal", "CTF 1.8.3 §C.1.5, §C.1.6")
        .example(example_templates::STATEMENTS, r#"env { folder = "C:«\|\\»pump"; };"#);
}

/// The value of an integer constant, or `None` if it is malformed. Saturates.
pub(crate) fn integer(text: &str) -> Option<i128> {
    if let [b'0'] | [b'1'..=b'9', ..] = text.as_bytes()
        && let Ok(decimal) = text.parse::<u64>()
    {
        return Some(decimal.into());
    }
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    if digits.len() < text.len() {
        let suffix = text[digits.len()..].to_ascii_lowercase();
        ["u", "l", "ll", "ul", "ull", "lu", "llu"].contains(&suffix.as_str()).then_some(())?;
    }
    let (radix, digits) = match digits.as_bytes() {
        [b'0', b'x' | b'X', rest @ ..] => (16, rest),
        [b'0', b'b' | b'B', rest @ ..] => (2, rest),
        all @ [b'0', ..] => (8, all),
        all => (10, all),
    };
    let mut value = 0_u128;
    for &digit in digits {
        let digit = char::from(digit).to_digit(radix)?;
        value = value.saturating_mul(radix.into()).saturating_add(digit.into());
    }
    (!digits.is_empty()).then(|| value.try_into().unwrap_or(i128::MAX))
}

/// The value of the number token `text`, with a finding if something is wrong with it.
pub(crate) fn number(text: &str, span: Span, reporter: Reporter) -> Option<i128> {
    let value = integer(text);
    match (value, text.as_bytes()) {
        (None, _) => reporter.report(malformed_number(text).at(span)),
        (Some(value), [b'0', b'b' | b'B', ..]) => reporter.report(
            Finding::new(&NONSTANDARD_LITERAL, "TSDL has no binary numbers")
                .at(span)
                .label("Babeltrace refuses this")
                .help(format!("write `{value:#x}`"))
                .replace(Safe, format!("{value:#x}")),
        ),
        _ => {}
    }
    value
}

fn malformed_number(text: &str) -> Finding {
    let help = if text.contains('.') {
        "TSDL has only whole numbers"
    } else if text.bytes().all(|byte| byte.is_ascii_digit()) {
        "a number that starts with `0` is octal: remove the leading zeros"
    } else {
        "write a number as `31`, `0x1f` or `037`, and put text in double quotes"
    };
    let finding = Finding::new(&MALFORMED_NUMBER, format!("{} is not an integer", quoted(text)));
    finding.help(help).rewrite(Unsafe, as_decimal)
}

/// The whole number that `08`, `1_000`, `1e6` or `2.0` stands for in other languages.
fn as_decimal(text: &str) -> Option<String> {
    const EXACT_UP_TO: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    let number: f64 = text.replace('_', "").parse().ok()?;
    (number.fract() == 0.0 && number < EXACT_UP_TO).then(|| number.to_string())
}

/// The text that the quoted token `token` stands for.
pub(crate) fn unquote<'a>(token: &'a str, span: Span, reporter: Reporter) -> Cow<'a, str> {
    let opening = if token.starts_with('L') { 2 } else { 1 };
    let inner = &token[opening..token.len() - 1];
    if memchr::memchr2(b'\\', 0, inner.as_bytes()).is_none() {
        return Cow::Borrowed(inner);
    }
    let mut bytes = Vec::with_capacity(inner.len());
    let mut rest = inner;
    while let Some(at) = rest.find(['\\', '\0']) {
        bytes.extend_from_slice(&rest.as_bytes()[..at]);
        rest = &rest[at..];
        let start = span.end - 1 - rest.len() as u32;
        let length = match escape(rest) {
            Some((Escaped::Byte(byte), length)) => {
                bytes.push(byte);
                length
            }
            Some((Escaped::Character(character), length)) => {
                bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
                length
            }
            None => {
                let (finding, kept, length) = bad_escape(rest);
                reporter.report(finding.at(Span { start, end: start + length as u32 }));
                bytes.extend_from_slice(kept.as_bytes());
                length
            }
        };
        rest = &rest[length..];
    }
    bytes.extend_from_slice(rest.as_bytes());
    bytes.truncate(memchr::memchr(0, &bytes).unwrap_or(bytes.len()));
    Cow::Owned(String::from_utf8(bytes).unwrap_or_else(|error| {
        reporter.report(
            Finding::new(&NONSTANDARD_LITERAL, "the escapes in this string do not spell UTF-8")
                .at(span)
                .label("each bad byte becomes U+FFFD")
                .help("write the characters themselves, or `\\u` and four hexadecimal digits"),
        );
        String::from_utf8_lossy(error.as_bytes()).into_owned()
    }))
}

enum Escaped {
    Byte(u8),
    Character(char),
}

/// The meaning and the length of the escape sequence that opens `text`.
fn escape(text: &str) -> Option<(Escaped, usize)> {
    let digits = |start: usize, radix: u32, most: usize| {
        let count = text[start..].chars().take(most).take_while(|c| c.is_digit(radix)).count();
        Some((u32::from_str_radix(&text[start..start + count], radix).ok()?, start + count))
    };
    // A value too large for a byte becomes 0xff, which is invalid UTF-8 and so gets reported.
    let byte = |(value, length)| (Escaped::Byte(u8::try_from(value).unwrap_or(0xff)), length);
    let universal = |count: usize| {
        let (code, length) = digits(2, 16, count).filter(|&(_, length)| length == count + 2)?;
        Some((Escaped::Character(char::from_u32(code)?), length))
    };
    let simple = match *text.strip_prefix('\\')?.as_bytes().first()? {
        b'0'..=b'7' => return digits(1, 8, 3).map(byte),
        b'x' | b'X' => return digits(2, 16, 3).map(byte),
        b'u' => return universal(4),
        b'U' => return universal(8),
        b'a' => 0x07,
        b'b' => 0x08,
        b'f' => 0x0c,
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'v' => 0x0b,
        itself @ (b'\\' | b'\'' | b'"' | b'?') => itself,
        _ => return None,
    };
    Some((Escaped::Byte(simple), 2))
}

/// The finding for the NUL or unknown escape that opens `text`, what it stands for, and its length.
fn bad_escape(text: &str) -> (Finding, &str, usize) {
    if text.starts_with('\0') {
        let finding = Finding::new(&NONSTANDARD_LITERAL, "this string holds a NUL byte");
        return (finding.label("the string ends here"), "\0", 1);
    }
    let written = &text[..text.ceil_char_boundary(2)];
    let finding = Finding::new(&NONSTANDARD_LITERAL, format!("unknown escape {}", quoted(written)))
        .label("kept as it is written")
        .help("write a backslash as `\\\\`")
        .replace(Safe, format!("\\{written}"));
    (finding, written, written.len())
}

#[cfg(test)]
mod tests {
    use super::integer;

    #[test]
    fn integers_come_in_every_base() {
        for text in ["31", "037", "0x1F", "0X1fu", "0b11111", "31ULL", "31lu"] {
            assert_eq!(integer(text), Some(31), "{text}");
        }
        assert_eq!(integer("0"), Some(0));
        assert_eq!(integer(&"9".repeat(80)), Some(i128::MAX));
    }

    #[test]
    fn malformed_integers_have_no_value() {
        for text in ["08", "0x", "1.5", "1uu", "12ab", "0b2"] {
            assert_eq!(integer(text), None, "{text}");
        }
    }
}
