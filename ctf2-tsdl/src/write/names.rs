//! Identifiers, and the underscore that escapes the name of a field (§4.2.1).

use std::borrow::Cow;

use foldhash::HashMap;

use crate::syntax::tree::is_keyword;

fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// With no early exit, the compiler tests many bytes at once.
fn is_word(text: &str) -> bool {
    text.bytes().fold(true, |so_far, byte| so_far & is_word_character(byte.into()))
}

/// Whether `text` is a valid TSDL identifier and not a keyword.
pub(super) fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && is_word(text) && !is_keyword(text)
}

/// `text` with an underscore for each character that no identifier has.
pub(super) fn word(text: &str) -> Cow<'_, str> {
    if is_word(text) {
        return text.into();
    }
    let trimmed = text.trim_matches(|c| !is_word_character(c));
    trimmed.chars().map(|c| if is_word_character(c) { c } else { '_' }).collect()
}

/// An identifier close to `text`, for names that readers do not unescape, such as those of clocks.
pub(super) fn identifier(text: &str) -> String {
    let word = word(text);
    if is_identifier(&word) { word.into_owned() } else { format!("_{word}") }
}

/// Spells the field `name` for TSDL, with a leading underscore if needed. Readers remove it.
pub(super) fn escaped(name: &str) -> Cow<'_, str> {
    if is_identifier(name) && !name.starts_with('_') {
        name.into()
    } else {
        format!("_{name}").into()
    }
}

/// The name that readers show for a field of this spelling.
pub(super) fn unescaped(spelling: &str) -> &str {
    spelling.strip_prefix('_').unwrap_or(spelling)
}

/// The whole words with which both names start: `sched` for `sched_wakeup` and `sched_waking`.
pub(super) fn shared_words<'a>(one: &'a str, other: &str) -> &'a str {
    let shared = one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    let ends_word = |name: &str, at: usize| {
        name.as_bytes().get(at).is_none_or(|it| it.is_ascii() && !it.is_ascii_alphanumeric())
    };
    let end = (0..=shared).rev().find(|&at| ends_word(one, at) && ends_word(other, at));
    &one[..end.unwrap_or(0)]
}

/// Hands out `name`, `name_2`, `name_3`, and never tries one twice.
#[derive(Clone, Debug, Default)]
pub(super) struct Suffixes(HashMap<String, usize>);

impl Suffixes {
    pub(super) fn first_free(&mut self, name: &str, is_free: impl Fn(&str) -> bool) -> String {
        let tried = self.0.entry(name.to_owned()).or_default();
        loop {
            *tried += 1;
            let candidate = if *tried == 1 { name.to_owned() } else { format!("{name}_{tried}") };
            if is_free(&candidate) {
                return candidate;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaping_keeps_the_name_that_readers_show() {
        for (name, spelling) in [("a", "a"), ("_a", "__a"), ("int", "_int"), ("1", "_1"), ("", "_")]
        {
            assert_eq!(escaped(name), spelling);
            assert_eq!(unescaped(spelling), name);
        }
    }

    #[test]
    fn names_share_only_whole_words() {
        assert_eq!(shared_words("sched_wakeup", "sched_waking"), "sched");
        assert_eq!(shared_words("irq", "irq:exit"), "irq");
        assert_eq!(shared_words("é", "è"), "");
    }

    #[test]
    fn other_characters_become_underscores() {
        assert_eq!(word("$app.fan:größe"), "app_fan_gr__e");
        assert_eq!(identifier("32 kHz"), "_32_kHz");
    }
}
