//! How far apart two names are, when only a few edits matter.
//!
//! A full table of distances costs the product of the lengths, for each of thousands of candidates.
//! This follows only the diagonals of that table that few edits can reach (Ukkonen's method).

/// The most edits that can be asked for.
pub(crate) const MOST_EDITS: usize = 4;

/// The fewest insertions, deletions, replacements and swaps of neighbours that turn `one` into
/// `other`, if `most` are enough. Case does not count, and `_`, `-` and a space are alike.
pub(crate) fn edit_distance(one: &str, other: &str, most: usize) -> Option<usize> {
    if one.is_ascii() && other.is_ascii() {
        let is_same = |a: u8, b: u8| a == b || folded(a.into()) == folded(b.into());
        return distance(one.as_bytes(), other.as_bytes(), most, is_same);
    }
    let [one, other] = [one, other].map(|it| Vec::from_iter(it.to_lowercase().chars().map(folded)));
    distance(&one, &other, most, |a, b| a == b)
}

fn folded(c: char) -> char {
    if matches!(c, '_' | ' ') { '-' } else { c.to_ascii_lowercase() }
}

fn distance<T: Copy>(
    one: &[T],
    other: &[T],
    most: usize,
    is_same: impl Fn(T, T) -> bool,
) -> Option<usize> {
    const MIDDLE: usize = MOST_EDITS + 1;
    // On diagonal `d`, index `i` of `one` meets index `i + d - MIDDLE` of `other`.
    let last = (MIDDLE + other.len()).checked_sub(one.len())?;
    let is_swap = |i: usize, j: usize| match (one.get(i..i + 2), other.get(j..j + 2)) {
        (Some(a), Some(b)) => is_same(a[0], b[1]) && is_same(a[1], b[0]),
        _ => false,
    };
    // For each diagonal, how much of `one` the edits so far can account for.
    let mut reached = [None::<usize>; 2 * MIDDLE + 1];
    for edits in 0..=most.min(MOST_EDITS) {
        let before = reached;
        for d in (MIDDLE - edits..=MIDDLE + edits).filter(|d| d.abs_diff(last) <= most - edits) {
            let replaced = before[d].map(|i| i + 1 + usize::from(is_swap(i, i + d - MIDDLE)));
            let (inserted, deleted) = (before[d - 1], before[d + 1].map(|i| i + 1));
            let Some(end) = (other.len() + MIDDLE).checked_sub(d) else { continue };
            let i = replaced.max(inserted).max(deleted).unwrap_or(0).min(one.len()).min(end);
            let Some(j) = (i + d).checked_sub(MIDDLE) else { continue };
            let pairs = one[i..].iter().zip(&other[j..]);
            let i = i + pairs.take_while(|&(&a, &b)| is_same(a, b)).count();
            if d == last && i == one.len() {
                return Some(edits);
            }
            reached[d] = Some(i);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_full_table_on_all_short_words() {
        let word = |length: u32, number: usize| -> String {
            (0..length).map(|place| ['a', 'b', 'c'][number / 3_usize.pow(place) % 3]).collect()
        };
        let words: Vec<_> = (0..=5)
            .flat_map(|length| (0..3_usize.pow(length)).map(move |number| word(length, number)))
            .collect();
        // The letters play the same part, so one word may as well start with `a`.
        for one in words.iter().filter(|it| !it.starts_with(['b', 'c'])) {
            for other in &words {
                let full = strsim::osa_distance(one, other);
                for most in 0..=MOST_EDITS {
                    let wanted = (full <= most).then_some(full);
                    assert_eq!(edit_distance(one, other, most), wanted, "{one} {other} {most}");
                }
            }
        }
    }

    #[test]
    fn counts_characters_of_any_case() {
        assert_eq!(edit_distance("Byte_order", "byte ORDER", 0), Some(0));
        assert_eq!(edit_distance("Étage–1", "étage_1", 1), Some(1));
    }
}
