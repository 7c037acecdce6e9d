//! `ctf2 show`.

mod html;
mod json;
mod selection;
mod text;
mod words;

use std::io;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use ctf2::Checker;
use ctf2::diagnostics::wording::counted;

use self::selection::Selection;
use crate::options::Append;
use crate::output::{human, terminal};
use crate::status::Status;
use crate::targets::Target;

#[derive(Args)]
pub(crate) struct Show {
    /// A metadata file, a trace folder, or `-`
    path: PathBuf,

    /// Lay out the records of the event that has this name or ID
    #[arg(long, value_name = "NAME")]
    event: Option<String>,

    /// Keep to this stream class; without --event, lay out its packet header and context
    #[arg(long, value_name = "ID")]
    stream: Option<u64>,

    /// List every class, not only a screenful
    #[arg(long)]
    all: bool,

    /// What to write
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    appended: Append,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    /// Tables
    #[default]
    Text,
    /// One JSON document
    Json,
    /// One self-contained page, with bit diagrams and a search box
    Html,
}

impl Show {
    pub(crate) fn run(self) -> io::Result<Status> {
        let input = self.appended.read()?.after(Target::one(&self.path)?.read()?);
        let trace = match Checker::new().load(input) {
            Ok(valid) => valid.trace_class,
            Err(report) => {
                human::print_with_summary(&report);
                return Ok(Status::BadInput);
            }
        };
        let selection =
            Selection::new(&trace, self.stream, self.event.as_deref()).map_err(io::Error::other)?;
        terminal::with_stdout(|out| match self.format {
            Format::Text => text::write(out, &selection, self.all),
            Format::Json => json::write(out, &selection),
            Format::Html => html::write(out, &selection),
        })?;
        if selection.omitted > 0 {
            let others = counted(selection.omitted, "more matching event class");
            terminal::note(format_args!("left out {others}; choose by --stream and ID"));
        }
        Ok(Status::Fine)
    }
}
