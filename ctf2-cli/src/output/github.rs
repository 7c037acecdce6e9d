//! Workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};

use ctf2::diagnostics::wording::log_line;
use ctf2::{Diagnostic, Place};

use super::terminal::Stdout;

pub(super) fn write(out: &mut Stdout, diagnostic: &Diagnostic) -> io::Result<()> {
    let place = diagnostic.place();
    let mut lines = vec![diagnostic.message().to_owned()];
    lines.extend(place.byte_offset().map(|offset| format!("at byte {offset}")));
    lines.extend(diagnostic.related().map(|(place, note)| format!("{place}: {note}")));
    lines.extend(diagnostic.help().map(|help| format!("help: {help}")));
    annotate(out, &diagnostic.severity().to_string(), place, diagnostic.code(), &lines)
}

/// Writes one annotation at the level `error`, `warning` or `notice`. No text can forge another.
pub(crate) fn annotate(
    out: &mut impl Write,
    level: &str,
    place: &Place,
    title: &str,
    lines: &[String],
) -> io::Result<()> {
    write!(out, "::{level} file={}", property(place.file()))?;
    if let (Some(line), Some(column), Some((end_line, end_column))) =
        (place.line(), place.column(), place.end())
    {
        write!(out, ",line={line},endLine={end_line}")?;
        // GitHub takes columns only within one line.
        if line == end_line {
            write!(out, ",col={column},endColumn={end_column}")?;
        }
    }
    let message: Vec<_> = lines.iter().map(|line| data(line)).collect();
    writeln!(out, ",title={}::{}", property(title), message.join("%0A"))
}

fn data(text: &str) -> String {
    log_line(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
