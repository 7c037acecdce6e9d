//! `ctf2 completions`.

use std::io::{self, Write};

use clap::builder::PossibleValuesParser;
use clap::{Arg, Args, CommandFactory};
use clap_complete::Shell;
use ctf2::Rule;

use super::explain::Topic;
use crate::Arguments;
use crate::output::terminal;
use crate::status::Status;

#[derive(Args)]
pub(crate) struct Completions {
    /// The shell to write for
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(self) -> io::Result<Status> {
        let mut command = Arguments::command().mut_subcommands(|it| it.mut_args(with_codes));
        // Generate the script in memory, since clap_complete panics when it cannot write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "ctf2", &mut script);
        terminal::with_stdout(|out| out.write_all(&script))?;
        Ok(Status::Fine)
    }
}

/// The codes are too many for `--help`, but worth completing.
fn with_codes(argument: Arg) -> Arg {
    match argument.get_id().as_str() {
        "allow" => argument.value_parser(PossibleValuesParser::new(ctf2::rules().map(Rule::code))),
        "topic" => argument.value_parser(PossibleValuesParser::new(Topic::all().map(Topic::code))),
        _ => argument,
    }
}
