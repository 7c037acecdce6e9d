//! `ctf2 init`. The folders beside this file are the projects that it writes.

use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::{Args, ValueEnum};
use ctf2::files::Draft;
use ctf2::project;

use crate::folder_lock::FolderLock;
use crate::output::terminal;
use crate::status::Status;

#[derive(Args)]
pub(crate) struct Init {
    /// The folder to write in; it is made if need be
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,

    /// The dialect of the metadata
    #[arg(long, value_enum, default_value_t)]
    dialect: Template,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Template {
    /// TSDL (CTF 1.8), which every reader takes
    #[default]
    Tsdl,
    /// Ratified CTF 2, typed without record separators
    Ctf2,
}

impl Init {
    pub(crate) fn run(self) -> io::Result<Status> {
        let (name, metadata, project) = match self.dialect {
            Template::Tsdl => (
                "metadata.tsdl",
                include_str!("tsdl/metadata.tsdl"),
                include_str!("tsdl/ctf2.toml"),
            ),
            Template::Ctf2 => (
                "metadata.ctf2",
                include_str!("ctf2/metadata.ctf2"),
                include_str!("ctf2/ctf2.toml"),
            ),
        };
        let is_here = self.folder == Path::new(".");
        let [source, listing] = [name, project::FILE_NAME]
            .map(|name| if is_here { name.into() } else { self.folder.join(name) });
        let _lock = FolderLock::new(&self.folder)?;
        // The project file comes last, so that it never names a file that is missing. So a run
        // that was killed may have left the metadata alone.
        let has_source =
            source.is_file() && fs::read(&source).is_ok_and(|it| it == metadata.as_bytes());
        let missing = &[(&source, metadata), (&listing, project)][usize::from(has_source)..];
        if let Some((taken, _)) = missing.iter().rfind(|it| it.0.symlink_metadata().is_ok()) {
            let taken = taken.display();
            return Err(io::Error::other(format!(
                "{taken} exists already, and `init` overwrites nothing"
            )));
        }
        let drafts = missing.iter().map(|(path, text)| Draft::new(path, text.as_bytes()));
        drafts.collect::<io::Result<Vec<_>>>()?.into_iter().try_for_each(Draft::commit_new)?;

        let source = source.display();
        let place = if is_here { String::new() } else { format!(" in {}", self.folder.display()) };
        terminal::note(format_args!("wrote {source} and {}", listing.display()));
        terminal::note(format_args!(
            "next: describe your events in {source}, and run `ctf2 check`{place}"
        ));
        Ok(Status::Fine)
    }
}
