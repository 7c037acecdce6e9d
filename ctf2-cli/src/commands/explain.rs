//! `ctf2 explain`.

use std::io::{self, Write};

use clap::Args;
use ctf2::Rule;
use ctf2::internal::{differing_lines, visible};

use crate::options::rule_by_code;
use crate::output::terminal;
use crate::status::Status;

/// What stands for bytes that cannot be shown.
const NOTATION: &[(char, &str)] = &[
    ('␞', "␞ is the record separator, byte 0x1E."),
    ('‹', "‹1f› is raw bytes, in hexadecimal."),
    ('⟦', "⟦text×3⟧ is the text, so many times."),
];

#[derive(Args)]
pub(crate) struct Explain {
    /// The code of a diagnostic, such as `unknown-alias`
    #[arg(value_name = "CODE", value_parser = rule_by_code)]
    rule: Option<&'static Rule>,
}

impl Explain {
    pub(crate) fn run(self) -> io::Result<Status> {
        terminal::with_stdout(|out| match self.rule {
            Some(rule) => explain(out, rule),
            None => list(out),
        })?;
        Ok(Status::Fine)
    }
}

fn list(out: &mut impl Write) -> io::Result<()> {
    let mut rules: Vec<_> = ctf2::rules().collect();
    rules.sort_by_key(|rule| rule.code());
    let width = rules.iter().map(|rule| rule.code().len()).max().unwrap_or_default();
    rules.iter().try_for_each(|rule| {
        writeln!(out, "{:width$}  {:7}  {}", rule.code(), rule.severity(), rule.summary())
    })
}

fn explain(out: &mut impl Write, rule: &Rule) -> io::Result<()> {
    writeln!(out, "{}[{}]: {}\n", rule.severity(), rule.code(), rule.explanation())?;
    writeln!(out, "Specification: {}\nReported by: ctf2 {}", rule.reference(), rule.command())?;
    if rule.is_repairable() {
        writeln!(out, "Repaired by: ctf2 upgrade")?;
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
    match used.map(|(_, meaning)| *meaning).collect::<Vec<_>>() {
        legend if legend.is_empty() => Ok(()),
        legend => writeln!(out, "\n{}", legend.join("\n")),
    }
}

/// Marks the lines that the twin does not have.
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
