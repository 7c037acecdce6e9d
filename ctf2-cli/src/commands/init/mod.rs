//! `ctf2 init`. The folders beside this file are the projects that it writes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use ctf2::project;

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
        if let Some(taken) = [&listing, &source].iter().find(|it| it.symlink_metadata().is_ok()) {
            return Err(cannot_write(taken, &io::ErrorKind::AlreadyExists.into()));
        }
        fs::create_dir_all(&self.folder).map_err(|error| cannot_write(&self.folder, &error))?;
        // The project file comes last, so that it never names a file that is missing.
        self.create(&source, metadata)?;
        self.create(&listing, project).inspect_err(|_| _ = fs::remove_file(&source))?;

        let source = source.display();
        let place = if is_here { String::new() } else { format!(" in {}", self.folder.display()) };
        terminal::note(format_args!("wrote {source} and {}", listing.display()));
        terminal::note(format_args!(
            "next: describe your events in {source}, and run `ctf2 check`{place}"
        ));
        Ok(Status::Fine)
    }

    /// The file appears whole, and only if its name is still free.
    fn create(&self, path: &Path, text: &str) -> io::Result<()> {
        let create = || {
            // Opened by hand, so that the file follows the umask.
            let open = |path: &Path| File::create_new(path);
            let mut staged = tempfile::Builder::new().make_in(&self.folder, open)?;
            staged.as_file_mut().write_all(text.as_bytes())?;
            staged.as_file().sync_all()?;
            staged.persist_noclobber(path)?;
            Ok(())
        };
        create().map_err(|error| cannot_write(path, &error))
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> io::Error {
    io::Error::other(match error.kind() {
        io::ErrorKind::AlreadyExists => {
            format!("{} exists already, and `init` overwrites nothing", path.display())
        }
        _ => format!("cannot write {}: {error}", path.display()),
    })
}
