//! Guesses the bracket or the quote that a damaged fragment lacks, or has too many, by trial.

use ctf2_diagnostics::{Findings, Replacements, Span};

use super::edits::{Edit, delete, insert};
use super::indentation::{indentation_at, misaligned_container};
use super::tree::Tree;

/// How far before a sign of damage the slip is looked for.
const REACH: usize = 120;
/// How much the trials for one fragment may parse in all.
const MOST_BYTES_TRIED: usize = 1 << 21;

/// The one edit after which the fragment in `extent` parses best. Parsing stopped at `fault`, and
/// the indentation speaks against the container `misaligned`.
pub(crate) fn mend(
    text: &str,
    extent: Span,
    fault: usize,
    misaligned: Option<Span>,
) -> Option<Replacements> {
    let (start, text) = (extent.start as usize, text.get(..extent.end as usize)?);
    let signs = misaligned.map(|it| it.end as usize).into_iter().chain([fault]);
    let candidates = closing_by_indentation(text, start)
        .into_iter()
        .chain(signs.flat_map(|at| edits_before(text, at)));
    let trials = candidates.take(MOST_BYTES_TRIED / extent.range().len().max(1)).filter_map(
        |(span, new)| {
            let before = text.get(start..span.start as usize)?;
            let mended =
                [indentation_at(text, start), before, &new, text.get(span.end as usize..)?]
                    .concat();
            Some((flaws(&mended)?, (span, new)))
        },
    );
    trials.min_by_key(|(flaws, _)| *flaws).map(|(_, edit)| vec![edit])
}

/// Whether the fragment at the start of `text` is misaligned, and how many lesser faults it has,
/// unless it is damaged.
fn flaws(text: &str) -> Option<(bool, usize)> {
    let (mut tree, mut findings) = (Tree::new(text), Findings::default());
    let end = tree.parse(Span::new(0, text.len()), None, &mut findings);
    let rest = text.get(end..)?.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
    let ends_well = matches!(rest.trim_end(), "" | "]") || rest.starts_with('{');
    (ends_well && !tree.root()?.is_damaged())
        .then(|| (misaligned_container(text.as_bytes(), &tree.items).is_some(), findings.count()))
}

/// The edits of one mark that are worth a trial, the likelier ones first.
fn edits_before(text: &str, end: usize) -> Vec<Edit> {
    let (mut quotes, mut others) = (Vec::new(), Vec::new());
    for at in (end.saturating_sub(REACH)..=end).rev() {
        let Some((before, after)) = text.split_at_checked(at) else { continue };
        let ends_item = after.is_empty() || after.starts_with([',', '}', ']', '\r', '\n']);
        if (ends_item || after.starts_with(':')) && before.ends_with(char::is_alphanumeric) {
            quotes.push(insert(at, '"'));
        }
        if ends_item && !before.ends_with(|c: char| c.is_whitespace() || c == ',') {
            others.extend(['}', ']'].map(|it| insert(at, it)));
        }
        match after.chars().next() {
            Some(curly @ ('“' | '”')) => {
                quotes.push((Span::new(at, at + curly.len_utf8()), '"'.into()))
            }
            Some(mark @ ('"' | '}' | ']')) if before.ends_with(mark) => {
                others.insert(0, delete(at, at + 1))
            }
            Some('}' | ']') => others.push(delete(at, at + 1)),
            _ => {}
        }
    }
    [quotes, others].concat()
}

/// Closes the first bracket that ends a line, and has no closing one at the same indentation.
fn closing_by_indentation(text: &str, start: usize) -> Option<Edit> {
    let (mut open, mut at) = (Vec::<(&str, char)>::new(), start);
    for line in text[start..].split_inclusive('\n') {
        let content = line.trim_ascii();
        let blanks = line.len() - line.trim_start_matches([' ', '\t']).len();
        let margin = if at == start { indentation_at(text, at) } else { &line[..blanks] };
        if let Some((outer, closing)) =
            open.pop_if(|it| margin.len() <= it.0.len() && (margin == it.0 || !content.is_empty()))
        {
            if margin == outer && matches!(content, "" | ",") {
                return Some(insert(at + blanks, closing));
            } else if margin != outer || !content.starts_with(closing) {
                return Some(insert(at, format!("{outer}{closing}\n")));
            }
        }
        match content.chars().next_back() {
            Some('{') => open.push((margin, '}')),
            Some('[') => open.push((margin, ']')),
            _ => {}
        }
        at += line.len();
    }
    open.pop().map(|(outer, closing)| insert(at, format!("{outer}{closing}\n")))
}
