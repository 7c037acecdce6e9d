//! `ctf2 explain`.

use std::fmt::Display;
use std::io::{self, Write};

use clap::Args;
use ctf2::diagnostics::wording::visible;
use ctf2::diagnostics::{Applicability, Twin, differing_lines};
use ctf2::diff::ChangeKind;
use ctf2::{Checker, Input, Rule};

use crate::options::unknown_code;
use crate::output::terminal;
use crate::status::Status;

/// What stands for bytes that cannot be shown.
const NOTATION: &[(char, &str)] = &[
    ('␞', "␞ is the record separator, byte 0x1E."),
    ('‹', "‹1f› is raw bytes, in hexadecimal."),
    ('⟦', "⟦text×3⟧ is the text, so many times."),
];

/// What a code stands for.
#[derive(Clone, Copy)]
pub(super) enum Topic {
    Rule(&'static Rule),
    Change(&'static ChangeKind),
}

impl Topic {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        ctf2::rules().map(Self::Rule).chain(ChangeKind::ALL.iter().map(Self::Change))
    }

    pub(super) fn code(self) -> &'static str {
        match self {
            Self::Rule(rule) => rule.code(),
            Self::Change(kind) => kind.code,
        }
    }

    fn by_code(code: &str) -> Result<Self, String> {
        let topic = Self::all().find(|it| it.code() == code);
        topic.ok_or_else(|| unknown_code("rule or change", code, Self::all().map(Self::code)))
    }
}

#[derive(Args)]
pub(crate) struct Explain {
    /// The code of a diagnostic or a change, such as `unknown-alias`
    #[arg(value_name = "CODE", value_parser = Topic::by_code)]
    topic: Option<Topic>,
}

impl Explain {
    pub(crate) fn run(self) -> io::Result<Status> {
        terminal::with_stdout(|out| match self.topic {
            Some(Topic::Rule(rule)) => explain(out, rule),
            Some(Topic::Change(ChangeKind { code, impact, summary, .. })) => {
                writeln!(out, "{impact}[{code}]: {summary}\n\nReported by: ctf2 diff")
            }
            None => list(out),
        })?;
        Ok(Status::Fine)
    }
}

/// The rules and then the changes, each in the order of their codes.
fn list(out: &mut impl Write) -> io::Result<()> {
    let mut topics = Vec::from_iter(Topic::all());
    topics.sort_by_key(|topic| (matches!(topic, Topic::Change(_)), topic.code()));
    let width = topics.iter().map(|topic| topic.code().len()).max().unwrap_or_default();
    topics.into_iter().try_for_each(|topic| {
        let (level, summary): (&dyn Display, _) = match topic {
            Topic::Rule(rule) => (&rule.severity(), rule.summary()),
            Topic::Change(kind) => (&kind.impact, kind.summary),
        };
        writeln!(out, "{:width$}  {level:10}  {summary}", topic.code())
    })
}

fn explain(out: &mut impl Write, rule: &Rule) -> io::Result<()> {
    writeln!(out, "{}[{}]: {}\n", rule.severity(), rule.code(), rule.explanation())?;
    writeln!(out, "Specification: {}\nReported by: ctf2 {}", rule.reference(), rule.command())?;
    if rule.is_repairable() {
        writeln!(out, "Repaired by: ctf2 upgrade")?;
    }
    match example_fix(rule) {
        Some(Applicability::Safe) => writeln!(out, "Example fixed by: ctf2 check --fix")?,
        Some(Applicability::Unsafe) => {
            writeln!(out, "Example fixed by: ctf2 check --fix --unsafe-fixes")?
        }
        _ => {}
    }
    let mut shown = String::new();
    for (file, [bad, mended]) in rule.example().shown_files() {
        if bad == mended {
            write_file(out, &format!("With this {file}"), &bad, &mended)?;
        } else {
            write_file(out, &format!("Bad {file}"), &bad, &mended)?;
            write_file(out, &format!("Mended {file}"), &mended, &bad)?;
        }
        shown.extend([bad, mended]);
    }
    let used = NOTATION.iter().filter(|(sign, _)| shown.contains(*sign));
    let legend = Vec::from_iter(used.map(|(_, meaning)| *meaning)).join("\n");
    if legend.is_empty() { Ok(()) } else { writeln!(out, "\n{legend}") }
}

/// How safe the fix of the rule's bad example is, if it has one.
fn example_fix(rule: &Rule) -> Option<Applicability> {
    let report = Checker::new().check(Input::new("metadata", rule.example().metadata(Twin::Bad)));
    Some(report.diagnostics().iter().find(|it| it.code() == rule.code())?.fix()?.applicability())
}

/// Writes one file of an example, and marks the lines in which it differs from `twin`.
fn write_file(out: &mut impl Write, heading: &str, text: &str, twin: &str) -> io::Result<()> {
    writeln!(out, "\n{heading}:\n")?;
    if text.is_empty() {
        return writeln!(out, "    (empty)");
    }
    let differing = differing_lines(text, twin);
    text.lines().enumerate().try_for_each(|(index, line)| {
        let mark = if differing.contains(&index) { '>' } else { ' ' };
        writeln!(out, "{}", format!("  {mark} {}", visible(line)).trim_end())
    })
}
