//! Removes, adds and moves items and fragments in JSON text, laid out as their neighbours are.
//!
//! An *item* is an element of an array, or a property with its key. New text is given as if it
//! started in the first column.

use ctf2_diagnostics::{Replacements, Span};

use super::indentation::indentation_at;

/// New text for a span.
pub(crate) type Edit = (Span, String);

pub(crate) fn insert(at: usize, new: impl Into<String>) -> Edit {
    (Span::new(at, at), new.into())
}

pub(crate) fn delete(start: usize, end: usize) -> Edit {
    (Span::new(start, end), String::new())
}

/// `new` without its spaces after colons and commas, if `text` has none after its first key.
pub(crate) fn spaced(text: &str, new: &str) -> String {
    let opening = &text[..text.floor_char_boundary(1024)];
    match opening.split_once("\":") {
        Some((_, rest)) if !rest.starts_with(char::is_whitespace) => {
            new.replace("\": ", "\":").replace(", ", ",")
        }
        _ => new.to_owned(),
    }
}

/// The property `key` with the JSON text `value`.
pub(crate) fn property(text: &str, key: &str, value: &str) -> String {
    spaced(text, &format!("\"{key}\": ")) + value
}

/// An object of `items`, which has a line for each if the object `like` does.
pub(crate) fn object(text: &str, like: Span, items: &[String]) -> String {
    let separator = separator(text, first_item(text, like));
    let Some(inner) = separator.strip_prefix('\n') else {
        return format!("{{{}}}", items.join(&format!(",{separator}")));
    };
    let step = inner.strip_prefix(indentation_at(text, like.start as usize)).unwrap_or(inner);
    format!("{{\n{step}{}\n}}", indented(&items.join(",\n"), step))
}

/// The text of `item`, to be put elsewhere.
pub(crate) fn copy(text: &str, item: Span) -> String {
    let margin = format!("\n{}", indentation_at(text, item.start as usize));
    text[item.range()].replace(&margin, "\n")
}

pub(crate) fn replace(text: &str, item: Span, new: &str) -> Edit {
    (item, indented(new, indentation_at(text, item.start as usize)))
}

/// Removes `item` with the comma and the space that set it apart.
pub(crate) fn remove(text: &str, item: Span) -> Edit {
    let before = text[..item.start as usize].trim_ascii_end();
    let after = text[item.end as usize..].trim_ascii_start();
    let start_of = |rest: &str| text.len() - rest.len();
    match (before.strip_suffix(','), after.strip_prefix(',')) {
        (_, Some(next)) => delete(item.start as usize, start_of(next.trim_ascii_start())),
        (Some(previous), None) => delete(previous.len(), item.end as usize),
        (None, None) => delete(before.len(), start_of(after)),
    }
}

pub(crate) fn insert_before(text: &str, item: Span, new: &str) -> Edit {
    let at = item.start as usize;
    insert(at, format!("{},{}", indented(new, indentation_at(text, at)), separator(text, at)))
}

/// Adds `new` as the last item of an array or an object.
pub(crate) fn append(text: &str, container: Span, new: &str) -> Option<Edit> {
    let content = text[container.range()].strip_suffix(['}', ']'])?.trim_ascii_end();
    let (first, end) = (first_item(text, container), container.start as usize + content.len());
    let new = indented(new, indentation_at(text, first));
    Some(match content.chars().next_back()? {
        '{' | '[' => insert(end, new),
        ',' => insert(end, format!("{}{new}", separator(text, first))),
        _ => insert(end, format!(",{}{new}", separator(text, first))),
    })
}

/// Puts `new` before `fragment`, with a record separator if that has one.
pub(crate) fn insert_fragment_before(text: &str, fragment: Span, new: &str) -> Edit {
    match record(text, fragment) {
        Some(record) => {
            let opening = &text[record.start as usize..fragment.start as usize];
            insert(record.start as usize, format!("{opening}{new}\n"))
        }
        None => insert_before(text, fragment, new),
    }
}

pub(crate) fn insert_fragment_after(text: &str, fragment: Span, new: &str) -> Option<Edit> {
    let opening = &text[record(text, fragment)?.start as usize..fragment.start as usize];
    Some(insert(fragment.end as usize, format!("\n{opening}{new}")))
}

pub(crate) fn remove_fragment(text: &str, fragment: Span) -> Edit {
    record(text, fragment).map_or_else(|| remove(text, fragment), |it| (it, String::new()))
}

/// Moves a fragment, or an element of an array, before the earlier `other`.
pub(crate) fn move_before(text: &str, moved: Span, other: Span) -> Option<Replacements> {
    (other.end <= moved.start).then(|| {
        vec![insert_fragment_before(text, other, &copy(text, moved)), remove_fragment(text, moved)]
    })
}

/// `fragment` with its record separator and its line end, unless it is in an array.
fn record(text: &str, fragment: Span) -> Option<Span> {
    let before = text[..fragment.start as usize].trim_ascii_end();
    let start = before.strip_suffix('\x1e').map_or(fragment.start as usize, str::len);
    let after = text[fragment.end as usize..].trim_start_matches([' ', '\t', '\r']);
    let end = text.len() - after.strip_prefix('\n').unwrap_or(after).len();
    (!before.ends_with([',', '['])).then_some(Span::new(start, end))
}

fn first_item(text: &str, container: Span) -> usize {
    let rest = text.get(container.start as usize + 1..).unwrap_or_default();
    text.len() - rest.trim_ascii_start().len()
}

/// What follows a comma among the neighbours of the item at `offset`.
fn separator(text: &str, offset: usize) -> String {
    match text[..offset].trim_end_matches([' ', '\t']).ends_with('\n') {
        true => format!("\n{}", indentation_at(text, offset)),
        false => spaced(text, ", ")[1..].to_owned(),
    }
}

fn indented(new: &str, margin: &str) -> String {
    new.replace('\n', &format!("\n{margin}"))
}
