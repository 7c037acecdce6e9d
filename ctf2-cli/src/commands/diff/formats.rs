//! The ways to print a change.

use std::io::{self, Write};

use clap::builder::styling::AnsiColor;
use ctf2::diagnostics::MAX_DIAGNOSTICS;
use ctf2::diagnostics::wording::counted;
use ctf2::diff::{Change, ChangeKind, Diff, Impact, Subject};

use crate::output::github::annotate;
use crate::output::human::Card;
use crate::output::sarif;
use crate::output::terminal::inert;

pub(super) fn human(out: &mut impl Write, change: &Change, has_color: bool) -> io::Result<()> {
    let color = match change.impact() {
        _ if change.is_accepted() => AnsiColor::Cyan,
        Impact::Breaking => AnsiColor::Red,
        Impact::Rename => AnsiColor::Yellow,
        Impact::Compatible => AnsiColor::Green,
        _ => AnsiColor::Cyan,
    };
    let sides = [(change.old_place(), "old"), (change.new_place(), "new")];
    let places = sides.into_iter().filter_map(|(place, side)| Some((place?, Some(side)))).collect();
    let card =
        Card { heading: &heading(change), color, message: &change.headline(), places, help: None };
    writeln!(out, "{}", card.render(has_color).trim_end())?;
    notes(change).try_for_each(|note| writeln!(out, "  = {}", inert(note)))?;
    writeln!(out)
}

pub(super) fn short(out: &mut impl Write, change: &Change) -> io::Result<()> {
    // Prefer the place in the new metadata, since that is the file the user can change.
    let place = change.new_place().or(change.old_place()).cloned().unwrap_or_default();
    let old = change.new_place().and(change.old_place()).map(|place| format!(" (was {place})"));
    let line = format!("{place}: {}: {change}{}", heading(change), old.unwrap_or_default());
    writeln!(out, "{}", inert(line))
}

pub(super) fn github(out: &mut impl Write, change: &Change, fails: bool) -> io::Result<()> {
    let old = change.old_place().map(|place| format!("was {place}"));
    let lines = Vec::from_iter([change.headline()].into_iter().chain(notes(change)).chain(old));
    annotate(
        out,
        level(change, fails).unwrap_or("notice"),
        change.annotation_place(),
        &heading(change),
        &lines,
    )
}

pub(super) fn sarif(log: &mut sarif::Log, change: &Change, fails: bool) {
    let code = change.code();
    let (usual, meaning) = ChangeKind::from_code(code)
        .map_or((change.impact(), code), |kind| (kind.impact, kind.summary));
    let rule = sarif::Rule {
        code,
        level: match usual {
            Impact::Breaking => "error",
            Impact::Rename => "warning",
            _ => "note",
        },
        summary: meaning,
        explanation: meaning,
        help: &format!("If the change is meant, accept it with `ctf2 diff --allow {code}`."),
    };
    let headline = format!("{}: {}", heading_word(change), change.headline());
    let entry = sarif::Entry {
        level: level(change, fails).unwrap_or("note"),
        lines: [headline].into_iter().chain(notes(change)).collect(),
        file: change.annotation_place().file(),
        place: Some(change.annotation_place()),
        related: Vec::from_iter(change.old_place().map(|place| (place, format!("was {place}")))),
        is_suppressed: change.is_accepted(),
    };
    log.add(&rule, &entry);
}

/// The level of an annotation, or `None` for the lowest, which each format names in its own way.
fn level(change: &Change, fails: bool) -> Option<&'static str> {
    match change.impact() {
        _ if change.is_accepted() => None,
        _ if fails => Some("error"),
        Impact::Rename => Some("warning"),
        _ => None,
    }
}

pub(super) fn summary(diff: &Diff) -> String {
    let counts = Impact::ALL.iter().copied().filter(|&it| diff.count(it) > 0).map(|it| match it {
        Impact::Rename => counted(diff.count(it), "rename"),
        _ => counted(diff.count(it), &format!("{it} change")),
    });
    let accepted = (diff.accepted() > 0).then(|| counted(diff.accepted(), "accepted change"));
    let mut counts = Vec::from_iter(counts.chain(accepted)).join(", ");
    if diff.omitted() > 0 {
        counts += &format!(" ({} not shown: MAX_DIAGNOSTICS is {MAX_DIAGNOSTICS})", diff.omitted());
    }
    let verdict = if diff.is_breaking() { "do not mean" } else { "mean" };
    let proviso =
        if diff.accepted() > 0 && !diff.is_breaking() { ", but for what is accepted" } else { "" };
    let counts = if counts.is_empty() { "no change" } else { &counts };
    format!("{counts}: old traces {verdict} the same{proviso}")
}

fn heading(change: &Change) -> String {
    format!("{}[{}]", heading_word(change), change.code())
}

fn heading_word(change: &Change) -> &'static str {
    if change.is_accepted() { "accepted" } else { change.impact().name() }
}

/// What follows from a change, and where else it occurs.
fn notes(change: &Change) -> impl Iterator<Item = String> {
    const MOST_NAMED: usize = 3;
    let mut others =
        Vec::from_iter(change.subjects().iter().skip(1).take(MOST_NAMED).map(Subject::to_string));
    let unnamed = change.occurrences() - 1 - others.len();
    others.extend((unnamed > 0).then(|| format!("and {unnamed} more")));
    let also =
        if others.is_empty() { String::new() } else { format!(": also {}", others.join(", ")) };
    let reach = change.reach().map(|reach| format!("it {reach}{also}"));
    change.consequence().map(str::to_owned).into_iter().chain(reach)
}
