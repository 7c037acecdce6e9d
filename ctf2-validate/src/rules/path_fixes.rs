//! The fixes of a wrong step in a ratified path. The finding's place is that step.

use ctf2_diagnostics::{Replacements, Span};

use crate::json::{edits, with_holder};

/// Puts `null` before the step, so many times.
pub(super) fn step_out(levels: usize) -> impl Fn(&str, &[Span]) -> Option<Replacements> {
    move |text, spans| {
        let (at, null) = edits::insert_before(text, *spans.first()?, "null");
        Some(vec![(at, null.repeat(levels))])
    }
}

pub(super) fn split_at_dots(text: &str, spans: &[Span]) -> Option<Replacements> {
    let step = *spans.first()?;
    Some(vec![(step, text[step.range()].replace('.', &edits::spaced(text, "\", \"")))])
}

pub(super) fn turn_into_origin(text: &str, spans: &[Span]) -> Option<Replacements> {
    let step = *spans.first()?;
    with_holder(text, with_holder(text, step, |path| Some(path.span()))?, |location| {
        let origin = location.get("path")?.precede_with("origin", &text[step.range()]);
        let added = location.get("origin").is_none().then_some(origin);
        Some(added.into_iter().chain([edits::remove(text, step)]).collect())
    })
}
