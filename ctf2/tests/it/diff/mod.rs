//! What `diff` calls breaking, and what not.

mod edits;
mod fields;
mod property;
mod scale;

use ctf2::diff::{ChangeKind, Diff, Impact};

/// The impact and the code of each change, as in "breaking size-changed, rename field-renamed".
/// It also checks what holds for every change.
fn verdict(diff: &Diff) -> String {
    let changes = diff.changes().iter().map(|change| {
        let is_breaking = change.impact() == Impact::Breaking;
        assert_eq!(change.consequence().is_some(), is_breaking, "{change}");
        assert!(change.old_place().or(change.new_place()).unwrap().line().is_some(), "{change}");
        let usual = ChangeKind::from_code(change.code()).unwrap().impact;
        assert!([usual, Impact::Cosmetic].contains(&change.impact()), "{change}");
        format!("{} {}", change.impact(), change.code())
    });
    Vec::from_iter(changes).join(", ")
}
