//! `ctf2 lsp`.

use std::io::{self, BufReader};

use clap::Args;

use crate::status::Status;

#[derive(Args)]
pub(crate) struct LanguageServer {
    /// Changes nothing: some editors always pass it
    #[arg(long)]
    stdio: bool,
}

impl LanguageServer {
    pub(crate) fn run(self) -> io::Result<Status> {
        let was_shut_down = ctf2_lsp::serve(BufReader::new(io::stdin()), io::stdout().lock())?;
        // The protocol asks for 1 if the editor left without saying `shutdown`.
        Ok(if was_shut_down { Status::Fine } else { Status::BadInput })
    }
}
