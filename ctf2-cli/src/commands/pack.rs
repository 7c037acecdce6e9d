//! `ctf2 pack`.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use ctf2::Checker;
use ctf2::data::Error;

use crate::output::{human, progress, terminal};
use crate::status::Status;

#[derive(Args)]
pub(crate) struct Pack {
    /// What `ctf2 dump --format json` writes, or a document of the JSON CTF guide, or `-`
    file: PathBuf,

    /// The trace folder to create
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

impl Pack {
    pub(crate) fn run(self) -> io::Result<Status> {
        let is_piped = self.file == Path::new("-");
        let name = if is_piped { "<stdin>".into() } else { self.file.display().to_string() };
        let cannot_read = |error| io::Error::other(format!("cannot read {name}: {error}"));
        let (input, size): (Box<dyn Read>, _) = if is_piped {
            (Box::new(io::stdin().lock()), None)
        } else {
            let file = File::open(&self.file).map_err(cannot_read)?;
            let size = file.metadata().ok().filter(|it| it.is_file()).map(|it| it.len());
            (Box::new(file), size)
        };
        let input = Counted { input, advance: progress::bytes(size) };
        match Checker::new().pack_beside(
            input,
            self.file.parent().filter(|_| size.is_some()),
            &self.output,
        ) {
            Ok(counts) => {
                terminal::note(format_args!("{}: {counts}", self.output.display()));
                return Ok(Status::Fine);
            }
            Err(Error::Invalid(report)) => human::print_with_summary(&report),
            Err(Error::Pack(error)) => {
                let offset = error.byte_offset();
                let line = size.and_then(|_| line_at(&self.file, offset).ok());
                let line = line.map(|line| format!(":{line}")).unwrap_or_default();
                terminal::error(format_args!("{name}{line}, before byte {offset}: {error}"));
                error.help().inspect(|help| terminal::note(format_args!("  help: {help}")));
            }
            Err(Error::Io(error)) => return Err(cannot_read(error)),
            Err(error) => return Err(io::Error::other(format!("cannot create {error}"))),
        }
        terminal::error("nothing was written");
        Ok(Status::BadInput)
    }
}

/// The line, from 1, up to which `offset` bytes of the file reach.
fn line_at(path: &Path, offset: u64) -> io::Result<u64> {
    let mut bytes = BufReader::new(File::open(path)?.take(offset)).bytes();
    bytes.try_fold(1, |line, byte| Ok(line + u64::from(byte? == b'\n')))
}

/// A reader that tells how much it has read.
struct Counted<F> {
    input: Box<dyn Read>,
    advance: F,
}

impl<F: Fn(u64)> Read for Counted<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.input.read(buffer).inspect(|&count| (self.advance)(count as u64))
    }
}
