//! What surrounds the statements: the signature, padding, and bytes that are not UTF-8 (§7.1).

use ctf2_diagnostics::Applicability::Safe;
use ctf2_diagnostics::{Finding, Replacements, Source, Span, rules};
use ctf2_validate::front_end::Session;

use super::lexer::{Kind, Lexer};
use super::literal::NONSTANDARD_LITERAL;
use crate::example_templates;

rules! {
    /// Plain TSDL does not open with `/* CTF 1.8`.
    ///
    /// Readers recognise the file by these very first bytes. Only metadata in packets may do
    /// without them.
    MISSING_SIGNATURE = warning("missing-signature", "CTF 1.8.3 §7.1")
        .example(example_templates::FILE, "«|/* CTF 1.8 */\n»trace { major = 1; minor = 8; byte_order = le; };\n");

    /// NUL bytes follow the text.
    ///
    /// The tracer wrote a whole buffer, or the terminator of a C string. Babeltrace refuses the
    /// file.
    TRAILING_NUL = warning("trailing-nul", "CTF 1.8.3 §7.1").example(example_templates::STATEMENTS, "«‹00 00›|»");
}

pub(super) const SIGNATURE: &str = "/* CTF 1.8";

/// Checks the text as a whole, and returns it without its padding.
pub(crate) fn open<'a>(source: &'a Source, session: &mut Session) -> &'a str {
    let whole = source.text();
    if session.packets().is_none() && !has_signature(whole) {
        let first_line = whole.lines().next().unwrap_or_default();
        let message = format!("the file does not open with `{SIGNATURE}`");
        let help = format!("make `{SIGNATURE} */` the first line: readers recognise TSDL by it");
        let finding = Finding::new(&MISSING_SIGNATURE, message).at(Span::new(0, first_line.len()));
        session.report(finding.help(help).fix_with(Safe, |text, _| Some(signing(text))));
    }
    let end = whole.trim_end_matches(|c: char| c == '\0' || c.is_ascii_whitespace()).len();
    if let Some(distance) = whole[end..].find('\0') {
        session.report(
            Finding::new(&TRAILING_NUL, "NUL bytes follow the text")
                .at(Span::new(end + distance, end + distance + 1))
                .help("write the text without its terminator or the rest of its buffer")
                .fix(Safe, [(Span::new(end, whole.len()), whole[end..].replace('\0', ""))]),
        );
    }
    let text = &whole[..end];
    report_replacements(text, source.replacements(), session);
    text
}

fn has_signature(text: &str) -> bool {
    text.strip_prefix(SIGNATURE).is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// Adds the signature, in place of one that differs only in spacing or case.
fn signing(text: &str) -> Replacements {
    let is_signature = |comment: &str| {
        comment.split_whitespace().collect::<String>().eq_ignore_ascii_case("/*CTF1.8")
    };
    vec![match text.split_once("*/").filter(|(comment, _)| is_signature(comment)) {
        Some((comment, _)) => (Span::new(0, comment.len()), format!("{SIGNATURE} ")),
        None => (Span::default(), format!("{SIGNATURE} */\n")),
    }]
}

/// Warns of invalid UTF-8 in strings. It is harmless in comments, and a syntax error elsewhere.
fn report_replacements(text: &str, replacements: &[Span], session: &mut Session) {
    if replacements.is_empty() {
        return;
    }
    for (token, _) in Lexer::new(text).tokens().filter(|(token, _)| token.kind == Kind::Quoted) {
        let next = replacements.partition_point(|span| span.start < token.span.start);
        if let Some(&span) = replacements.get(next).filter(|span| span.start < token.span.end) {
            session.report(
                Finding::new(&NONSTANDARD_LITERAL, "this string has bytes that are not UTF-8")
                    .at(span)
                    .label("each becomes U+FFFD")
                    .help("save the file as UTF-8"),
            );
        }
    }
}
