//! The commands, one to a module.

mod check;
mod completions;
mod convert;
mod diff;
mod dump;
mod explain;
mod extract;
mod generate;
mod generated_files;
mod init;
mod lsp;
mod man;
mod pack;
mod schema;
mod show;
mod stats;

use std::io;

use clap::Subcommand;
use ctf2::Dialect;

use crate::options::TargetDialect;
use crate::status::Status;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Report everything that is wrong with metadata, in any dialect
    Check(check::Check),
    /// Rewrite metadata as ratified CTF 2; the data streams stay as they are
    Upgrade(convert::Conversion),
    /// Rewrite metadata in any dialect; the data streams stay as they are
    Convert {
        /// The dialect to write
        #[arg(long, value_enum, value_name = "DIALECT")]
        to: TargetDialect,
        #[command(flatten)]
        conversion: convert::Conversion,
    },
    /// Summarize metadata, or lay out the bits of an event record
    Show(show::Show),
    /// Tell whether traces written for OLD mean the same under NEW
    Diff(diff::Comparison),
    /// Print the events of traces or captures, as text, JSON or a timeline
    Dump(dump::Dump),
    /// Count events, their bytes and their losses, by event, stream and trace
    Stats(stats::Statistics),
    /// Write the chosen events as a clean trace that other readers open
    Extract(extract::Extract),
    /// Write a trace folder from the JSON that `dump --format json` prints
    Pack(pack::Pack),
    /// Generate the tracer from its metadata, in C or Rust
    Generate(generate::Generation),
    /// Start a project: write a ctf2.toml and a first metadata file
    Init(init::Init),
    /// Print the JSON Schema of a dialect or of ctf2.toml, for editors and other validators
    Schema(schema::Schema),
    /// Say what the code of a diagnostic or a change means; or list the codes
    Explain(explain::Explain),
    /// Run the language server, for an editor, on standard input and output
    Lsp(lsp::LanguageServer),
    /// Print a script that completes ctf2's arguments in a shell
    Completions(completions::Completions),
    /// Print the man page, for `man -l -`
    Man,
}

impl Command {
    /// An error is a fault of the call or the file system, and names the file.
    pub(crate) fn run(self) -> io::Result<Status> {
        match self {
            Self::Check(check) => check.run(),
            Self::Upgrade(conversion) => conversion.run(Dialect::Ctf2),
            Self::Convert { to, conversion } => conversion.run(to.into()),
            Self::Show(show) => show.run(),
            Self::Diff(comparison) => comparison.run(),
            Self::Dump(dump) => dump.run(),
            Self::Stats(stats) => stats.run(),
            Self::Extract(extract) => extract.run(),
            Self::Pack(pack) => pack.run(),
            Self::Generate(generation) => generation.run(),
            Self::Init(init) => init.run(),
            Self::Schema(schema) => schema.run(),
            Self::Explain(explain) => explain.run(),
            Self::Lsp(server) => server.run(),
            Self::Completions(completions) => completions.run(),
            Self::Man => man::run(),
        }
    }
}
