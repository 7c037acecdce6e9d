//! `ctf2 stats`.

use std::io::{self, Write};

use clap::{Args, ValueEnum};
use ctf2::data::{Figures, Stats};
use ctf2::diagnostics::wording::{counted, log_line};

use crate::output::{json, progress, terminal};
use crate::recording::Sources;
use crate::status::{Status, cannot_read};

#[derive(Args)]
pub(crate) struct Statistics {
    /// What to write
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    sources: Sources,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    /// Tables for people
    #[default]
    Text,
    /// One JSON object
    Json,
}

impl Statistics {
    pub(crate) fn run(self) -> io::Result<Status> {
        self.sources.read(|recording, selection| {
            let (stats, summary) =
                progress::of_recording(recording).stats(&selection).map_err(cannot_read)?;
            terminal::with_stdout(|out| match self.format {
                Format::Text => tables(out, &stats),
                Format::Json => json::write(out, &stats),
            })?;
            Ok(summary)
        })
    }
}

/// The names come last, so that no name can put the columns out of line.
fn tables(out: &mut impl Write, stats: &Stats) -> io::Result<()> {
    let traces = if stats.traces.len() > 1 { &stats.traces[..] } else { &[] };
    let width = stats.total.bytes.to_string().len().max("Events/s".len());
    for (heading, rows) in
        [("Event", &stats.events[..]), ("Stream", &stats.streams), ("Trace", traces)]
    {
        if rows.is_empty() {
            continue;
        }
        writeln!(out, "{:>width$}  {:>width$}  {:>12}  {heading}", "Count", "Bytes", "Events/s")?;
        for row in rows {
            let rate = row.rate.map_or_else(|| "-".into(), |rate| format!("{rate:.1}"));
            let name = log_line(row.name.as_deref().unwrap_or("(no name)"));
            writeln!(
                out,
                "{:>width$}  {:>width$}  {rate:>12}  {name}{}",
                row.count,
                row.bytes,
                losses(row)
            )?;
        }
        writeln!(out)?;
    }
    let Figures { count, bytes, seconds, .. } = stats.total;
    let time = seconds.map(|seconds| format!(", over {seconds:.9} s")).unwrap_or_default();
    writeln!(
        out,
        "{} in {}{time}{}",
        counted(count, "event"),
        counted(bytes, "byte"),
        losses(&stats.total)
    )
}

fn losses(row: &Figures) -> String {
    let all = [
        (row.discarded_events, "discarded event"),
        (row.lost_packets, "lost packet"),
        (row.unread_bytes, "unread byte"),
    ];
    let words: Vec<_> =
        all.into_iter().filter(|it| it.0 > 0).map(|(count, noun)| counted(count, noun)).collect();
    if words.is_empty() { String::new() } else { format!(" ({})", words.join(", ")) }
}
