//! `ctf2 schema`.

use std::io::{self, Write};

use clap::{Args, ValueEnum};
use ctf2::model::schema;

use crate::output::terminal;
use crate::status::Status;

#[derive(Args)]
pub(crate) struct Schema {
    /// The dialect to describe
    #[arg(long, value_enum, default_value_t)]
    dialect: JsonDialect,

    /// Describe the project file, ctf2.toml
    #[arg(long, conflicts_with = "dialect")]
    project: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum JsonDialect {
    /// One fragment of ratified CTF 2
    #[default]
    Ctf2,
    /// A whole metadata array of the CTF 2 proposal
    Proposal,
}

impl Schema {
    pub(crate) fn run(self) -> io::Result<Status> {
        let text = match self.dialect {
            _ if self.project => ctf2::project::schema(),
            JsonDialect::Ctf2 => schema::fragment(),
            JsonDialect::Proposal => schema::proposal(),
        };
        terminal::with_stdout(|out| out.write_all(text.as_bytes()))?;
        Ok(Status::Fine)
    }
}
