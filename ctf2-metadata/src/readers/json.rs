//! Finds the [`Construct`]s of JSON text that parsing hides, such as escapes and huge numbers.

use ctf2_diagnostics::Span;

use super::occurrences::Occurrences;
use super::quirk::Construct;

pub(super) fn scan(text: &str, occurrences: &mut Occurrences) {
    let bytes = text.as_bytes();
    let (mut at, mut depth) = (0, 0_usize);
    // The depth of the open `attributes` object, in which keys are the user's own.
    let mut attributes = None;
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += 1;
        match byte {
            b'{' => depth += 1,
            b'}' => {
                attributes = attributes.filter(|&it| it != depth);
                depth = depth.saturating_sub(1);
            }
            b'-' | b'0'..=b'9' => {
                at += bytes[at..].iter().take_while(|it| b"0123456789+-.eE".contains(it)).count();
                let is_huge = is_huge(&text[start..at]);
                occurrences.note_if(is_huge, Construct::HugeNumber, Span::new(start, at));
            }
            b'"' => {
                at = scan_string(bytes, at, occurrences);
                match (&bytes[start..at], attributes) {
                    (br#""""#, _) => {
                        let is_key = text[at..].trim_ascii_start().starts_with(':');
                        occurrences.note_if(is_key, Construct::EmptyKey, Span::new(start, at));
                    }
                    (br#""attributes""#, None) => {
                        attributes = object_after(text, at).map(|_| depth + 1)
                    }
                    (br#""extensions""#, None) => {
                        let has_any = object_after(text, at).is_some_and(|it| it.starts_with('"'));
                        occurrences.note_if(has_any, Construct::Extensions, Span::new(start, at));
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
}

/// Returns the position after the closing quote.
fn scan_string(bytes: &[u8], mut at: usize, occurrences: &mut Occurrences) -> usize {
    loop {
        match bytes[at..] {
            [] => return at,
            [b'"', ..] => return at + 1,
            [b'\\', b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', _, _, ..] => {
                occurrences.note(Construct::SurrogateEscape, Span::new(at, at + 6));
            }
            [b'\\', _, ..] => at += 1,
            [0x7f, ..] => occurrences.note(Construct::RawDelete, Span::new(at, at + 1)),
            _ => {}
        }
        at += 1;
    }
}

/// If the key that ends at `at` has an object as its value, the text after that object's `{`.
fn object_after(text: &str, at: usize) -> Option<&str> {
    let value = text[at..].trim_ascii_start().strip_prefix(':')?.trim_ascii_start();
    Some(value.strip_prefix('{')?.trim_ascii_start())
}

fn is_huge(number: &str) -> bool {
    !number.contains(['.', 'e', 'E'])
        && number.parse::<i64>().is_err()
        && number.parse::<u64>().is_err()
}
