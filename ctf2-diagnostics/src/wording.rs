//! The parts from which messages are made.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};

use crate::edit_distance::{MOST_EDITS, edit_distance};

/// A name longer than this is clipped in messages, and gets no suggestion.
const LONGEST_NAME: usize = 80;
/// How many names are tried for a suggestion, and listed as what exists.
const MOST_TRIED: usize = 5_000;
const MOST_LISTED: usize = 12;
/// CI services obey a command that starts with one of these and a `[`, anywhere in a line of a log.
const LOG_COMMANDS: [&str; 2] = ["##", "##vso"];

/// A user's text in backticks, clipped, with control characters made visible.
pub fn quoted(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        let kept = &text[..text.char_indices().nth(LONGEST_NAME).map_or(text.len(), |it| it.0)];
        write!(f, "`{}{}`", visible(kept), if kept.len() < text.len() { "…" } else { "" })
    })
}

/// A user's text with control characters made visible, so that it stays text on one line.
pub fn visible(text: &str) -> impl Display {
    fmt::from_fn(move |f| text.chars().try_for_each(|c| f.write_char(visible_char(c))))
}

/// A [`visible`] line for a log, in which CI services can take nothing for a command.
///
/// It has one character for each of `text`, so underlines stay in place.
pub fn log_line(text: &str) -> String {
    let disarmed = |line: String, start| {
        line.replace(&format!("{start}["), &format!("#♯{}[", str::trim_start_matches(start, '#')))
    };
    LOG_COMMANDS.into_iter().fold(visible(text).to_string(), disarmed)
}

/// Whether a `[` after `text` would open a command in a log.
pub fn ends_in_log_command(text: &str) -> bool {
    LOG_COMMANDS.iter().any(|start| text.ends_with(start))
}

/// JSON text with the same value, in whose strings all that [`log_line`] would change is escaped.
pub fn inert_json(json: &str) -> Cow<'_, str> {
    // JSON itself has no room in a string for the controls below DEL.
    let acts = |c: char| c >= '\x7f' && visible_char(c) != c;
    let may_act = !json.is_ascii() || json.contains('\x7f');
    let needs_escapes = json.contains("##") || (may_act && json.contains(acts));
    if !needs_escapes {
        return json.into();
    }
    let mut inert = String::with_capacity(json.len());
    for c in json.chars() {
        if acts(c) || (c == '[' && ends_in_log_command(&inert)) {
            _ = write!(inert, "\\u{:04x}", u32::from(c));
        } else {
            inert.push(c);
        }
    }
    inert.into()
}

/// The character itself, or a picture of it if it would act on a terminal.
pub fn visible_char(c: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match c {
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + u32::from(c)).unwrap_or(c),
        '\x7f' => '␡',
        // C1 controls, line separators and the overrides and marks of text direction.
        '\u{61c}' | '\u{200e}' | '\u{200f}' => '�',
        '\u{80}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '�',
        _ => c,
    }
}

/// The candidate of which `name` is most likely a misspelling.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > LONGEST_NAME {
        return None;
    }
    let tolerance = name.len().div_ceil(3).min(MOST_EDITS);
    let most = tolerance.min(name.len().checked_sub(1)?);
    let is_plausible = |it: &&str| *it != name && it.len().abs_diff(name.len()) <= tolerance;
    let candidates = Vec::from_iter(candidates.into_iter().take(MOST_TRIED).filter(is_plausible));
    let within =
        |most| candidates.iter().filter_map(|&it| Some((edit_distance(name, it, most)?, it))).min();
    // Most slips are one edit, and a search for those is the quickest.
    within(most.min(1)).or_else(|| within(most)).map(|(_, candidate)| candidate)
}

/// Whether `short` is `full` with words cut or left out, as `align` is `minimum-alignment`.
pub fn abbreviates(short: &str, full: &str) -> bool {
    let mut words = full.split('-');
    (3..=LONGEST_NAME).contains(&short.len())
        && short.split(['-', '_']).all(|part| words.any(|word| word.starts_with(part)))
}

/// Suggests the keywords that `word` abbreviates, or else the one that it misspells.
pub fn did_you_mean<'a>(
    word: &str,
    keywords: impl Iterator<Item = &'a str> + Clone,
) -> Option<String> {
    let meant = likely_keywords(word, keywords);
    (!meant.is_empty()).then(|| format!("did you mean {}?", list(meant, "or")))
}

/// The keywords that `word` abbreviates, or else the one that it misspells.
pub(crate) fn likely_keywords<'a>(
    word: &str,
    keywords: impl Iterator<Item = &'a str> + Clone,
) -> Vec<&'a str> {
    let has_initials =
        |keyword: &str| keyword.split('-').filter_map(|it| it.chars().next()).eq(word.chars());
    let mut meant: Vec<_> =
        keywords.clone().filter(|it| abbreviates(word, it) || has_initials(it)).collect();
    if meant.is_empty() {
        meant.extend(nearest(word, keywords));
    }
    meant
}

/// Names in backticks, as in "`a`, `b` or `c`" with `or` as the conjunction. A long list is cut.
pub fn list<'a>(names: impl IntoIterator<Item = &'a str>, conjunction: &str) -> String {
    let mut names = names.into_iter();
    let mut items: Vec<_> =
        names.by_ref().take(MOST_LISTED).map(|it| quoted(it).to_string()).collect();
    if names.next().is_some() {
        items.push("others".to_owned());
    }
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {conjunction} {last}", items.join(", ")),
        only => only.unwrap_or_default(),
    }
}

/// A number and a noun that agrees with it: "1 class", "2 classes".
pub fn counted<N: Display + PartialEq + From<u8>>(count: N, noun: &str) -> String {
    let ending = if noun.ends_with('s') { "es" } else { "s" };
    format!("{count} {noun}{}", if count == N::from(1) { "" } else { ending })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_what_is_close() {
        assert_eq!(nearest("byte_Order", ["bit-order", "byte-order"]), Some("byte-order"));
        assert_eq!(nearest("lenght", ["length", "roles"]), Some("length"));
        assert_eq!(nearest("n", ["k"]), None);
        assert_eq!(nearest("colour", ["length", "roles"]), None);
    }

    #[test]
    fn json_escapes_only_what_acts() {
        assert_eq!(inert_json("[\"é#[\\\\##\",\n[]]"), "[\"é#[\\\\##\",\n[]]");
        assert_eq!(inert_json("\"###[\""), r####""###\u005b""####);
        assert_eq!(inert_json("\"\x7f\""), r#""\u007f""#);
        assert_eq!(inert_json("\"é\u{85}\u{61c}\""), r#""é\u0085\u061c""#);
    }

    #[test]
    fn user_text_stays_on_one_short_line() {
        assert_eq!(quoted("a\n\x1b[0m").to_string(), "`a␊␛[0m`");
        assert_eq!(quoted(&"é".repeat(99)).to_string().chars().count(), LONGEST_NAME + 3);
    }
}
