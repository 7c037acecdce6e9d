//! Recognises the CTF 1.6 draft, by its grammar and never by a version number alone.

use ctf2_diagnostics::{Finding, Span, rules};
use memchr::memmem;

use super::lexer::{Kind, Lexer, is_word_byte};
use crate::example_templates;

rules! {
    /// The metadata follows the CTF 1.6 draft.
    ///
    /// The draft has a grammar of its own, and its packets give their sizes in bytes. CTF 1.8 and
    /// CTF 2 count bits, so rewriting the metadata alone cannot make such a trace readable.
    CTF_1_6 = error("ctf-1-6-draft", "CTF 1.6 draft §5, §7").example(
        example_templates::FILE,
        "/* CTF 1.8 */\ntrace { major = 1; «minor = 6; word_size = 32|minor = 8; byte_order = le»; };\n",
    );
}

/// The total weight of clues at which a text is taken for the draft.
const CONCLUSIVE: u32 = 2;

/// The error to report if `text` is written in the 1.6 draft.
pub(crate) fn refusal(text: &str) -> Option<Finding> {
    let (span, construct) = first_construct(text)?;
    let message = "this is the CTF 1.6 draft, which counts packet sizes in bytes; CTF 2 counts \
                   them in bits, so no metadata can describe its data streams";
    Some(
        Finding::new(&CTF_1_6, message)
            .at(span)
            .label(format!("only the 1.6 draft has {construct}"))
            .help("port the tracer to CTF 1.8 or CTF 2, and record the trace again"),
    )
}

fn first_construct(text: &str) -> Option<(Span, &'static str)> {
    let mut clues: Vec<(Span, &str)> = Vec::new();
    let (mut evidence, mut depth) = (0, 0_usize);
    let (mut block, mut has_assignment) = ("", false);
    let mut before = [(Span::default(), ""); 2];
    for (token, word) in Lexer::new(text).tokens() {
        let [(_, first), (span, second)] = before;
        match token.kind {
            // The draft has no `:=`, so ordinary TSDL leaves this loop within a few lines.
            Kind::ColonEquals if !has_assignment => {
                mentions_scope_type(text).then_some(())?;
                (has_assignment, evidence) = (true, 0);
            }
            Kind::OpenBrace if depth == 0 => (block, depth) = (second, 1),
            Kind::OpenBrace => depth += 1,
            Kind::CloseBrace => depth = depth.saturating_sub(1),
            _ => {}
        }
        let found = match (block, first, second, word) {
            ("stream", "{" | ";", "header_type" | "context_type", "=") if depth > 1 => {
                Some((CONCLUSIVE, "`header_type` and `context_type`"))
            }
            _ if has_assignment => None,
            window => clue(window),
        };
        if let Some((weight, construct)) = found
            && clues.iter().all(|&(_, known)| known != construct)
        {
            clues.push((span, construct));
            evidence += weight;
        }
        if evidence >= CONCLUSIVE {
            return clues.last().copied();
        }
        before = [before[1], (token.span, word)];
    }
    None
}

/// Whether `header_type` or `context_type` occurs other than as the end of a longer name.
fn mentions_scope_type(text: &str) -> bool {
    memmem::find_iter(text.as_bytes(), "_type").any(|at| {
        let before = text[..at].strip_suffix("header").or(text[..at].strip_suffix("context"));
        before.is_some_and(|before| !before.bytes().next_back().is_some_and(is_word_byte))
    })
}

/// The weight and name of the draft construct in `window`: the block's keyword and three tokens.
fn clue(window: (&str, &str, &str, &str)) -> Option<(u32, &'static str)> {
    Some(match window {
        ("env", ..) => return None,
        ("trace", _, "word_size", "=") => (CONCLUSIVE, "`word_size`"),
        (_, _, "gcc_bitfield", "{") => (CONCLUSIVE, "`gcc_bitfield`"),
        (_, _, "elem_type" | "length_type", "=") => (CONCLUSIVE, "`array` and `sequence` types"),
        ("trace", "minor", "=", "6") => (1, "version 1.6"),
        ("event", _, "stream", "=") => (1, "`stream` in place of `stream_id`"),
        ("event", "fields", "=", "struct") => (1, "`=` before a type"),
        (_, _, "enum", "<") => (1, "`enum <type>`"),
        _ => return None,
    })
}
