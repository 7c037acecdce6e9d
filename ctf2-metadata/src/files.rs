//! Writes files so that a kill or a full disk leaves the old content or the new, never a part.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, PersistError};

/// Replaces the content of `path`, or creates it. An error names the file.
///
/// A symbolic link stays, and its target gets the content. An existing file keeps its permissions.
/// What is not a regular file, such as `/dev/null` or a pipe, is simply written to, and an open
/// descriptor, such as `/dev/fd/3`, is appended to.
pub fn write_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    let write = || match fs::metadata(path) {
        Ok(existing) if !existing.is_file() => fs::write(path, content),
        Ok(_) if links_from(path).any(|it| is_descriptor(&it)) => {
            File::options().append(true).open(path)?.write_all(content)
        }
        _ => Draft::stage(path, content)?.persist(NamedTempFile::persist),
    };
    write().map_err(|error| cannot_write(path, &error))
}

/// The new content of a regular file, on the disk but not yet under its name.
///
/// To write files that belong together, draft them all and then commit each. A full disk then
/// changes none. A draft that is dropped leaves nothing. Each error names the file.
#[derive(Debug)]
#[must_use]
pub struct Draft {
    path: PathBuf,
    /// Where the symbolic links from `path` end.
    target: PathBuf,
    staged: NamedTempFile,
}

impl Draft {
    /// Writes `content` to a hidden file, with the permissions of `path` if that exists.
    pub fn new(path: &Path, content: &[u8]) -> io::Result<Self> {
        Self::stage(path, content).map_err(|error| cannot_write(path, &error))
    }

    /// Replaces the file, or creates it. A symbolic link stays, and its target gets the content.
    pub fn commit(self) -> io::Result<()> {
        let path = self.path.clone();
        self.persist(NamedTempFile::persist).map_err(|error| cannot_write(&path, &error))
    }

    /// Creates the file, and fails if it exists.
    pub fn commit_new(self) -> io::Result<()> {
        let path = self.path.clone();
        self.persist(NamedTempFile::persist_noclobber).map_err(|error| cannot_write(&path, &error))
    }

    fn stage(path: &Path, content: &[u8]) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|it| !it.is_file()) {
            return Err(io::Error::other("it is no regular file"));
        }
        let target = follow_links(path)?;
        let staged = stage(&target, content, existing.as_ref())?;
        Ok(Self { path: path.to_owned(), target, staged })
    }

    fn persist(
        self,
        rename: fn(NamedTempFile, PathBuf) -> Result<File, PersistError>,
    ) -> io::Result<()> {
        rename(self.staged, self.target.clone())?;
        sync_folder(&self.target);
        Ok(())
    }
}

/// Replaces `original`, the content of `path`, with `content`, and returns the path of a backup
/// beside it, whose name starts with a dot. No earlier backup is overwritten.
///
/// The backup is a hard link where possible, so a tracer with the file open goes on writing there.
pub fn replace_with_backup(path: &Path, original: &[u8], content: &[u8]) -> io::Result<PathBuf> {
    let replace = || {
        let target = follow_links(path)?;
        let existing = fs::metadata(&target)?;
        // Stage the new content first, so that a full disk does not leave a needless backup.
        let staged = stage(&target, content, Some(&existing))?;
        let (backup, is_new) = back_up(&target, original, &existing)?;
        let current = fs::read(&target)?;
        if current != original {
            if is_new && !is_copy(&backup, original) {
                fs::remove_file(&backup)?;
            }
            // Another run may have done the same work in the meantime.
            let mut backups = backup_names(&target).take_while(|it| it.symlink_metadata().is_ok());
            let kept = backups.find(|it| current == content && is_copy(it, original));
            return kept.ok_or_else(|| io::Error::other("it changed while it was being converted"));
        }
        sync_folder(&target);
        staged.persist(&target)?;
        sync_folder(&target);
        Ok(backup)
    };
    replace().map_err(|error| cannot_write(path, &error))
}

/// Gives the name of the backup, and whether this call made it.
fn back_up(target: &Path, original: &[u8], like: &fs::Metadata) -> io::Result<(PathBuf, bool)> {
    for backup in backup_names(target) {
        let made = fs::hard_link(target, &backup).or_else(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => Err(error),
            // Some file systems, such as FAT, have no hard links.
            _ => Ok(_ = stage(target, original, Some(like))?.persist_noclobber(&backup)?),
        });
        match made {
            Ok(()) => return Ok((backup, true)),
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
            // Reuse the backup of an interrupted or concurrent run, if it is this same file.
            Err(_) if is_copy(&backup, original) && same_file::is_same_file(&backup, target)? => {
                return Ok((backup, false));
            }
            Err(_) => {}
        }
    }
    Err(io::Error::other("every name for a backup is taken"))
}

/// `.metadata.orig`, `.metadata.orig.2` and so on.
fn backup_names(target: &Path) -> impl Iterator<Item = PathBuf> {
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    (1..=u32::MAX).map(move |number| match number {
        1 => target.with_file_name(format!(".{name}.orig")),
        _ => target.with_file_name(format!(".{name}.orig.{number}")),
    })
}

/// Whether [`replace_with_backup`] gives backups names like that of `path`.
pub fn is_backup_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let unnumbered = match name.rsplit_once('.') {
        Some((before, number)) if number.parse::<u32>().is_ok() => before,
        _ => &name,
    };
    unnumbered.starts_with('.') && unnumbered.ends_with(".orig")
}

/// Whether `path` is a regular file with `content`. A symlink may point at the file being replaced.
fn is_copy(path: &Path, content: &[u8]) -> bool {
    fs::symlink_metadata(path).is_ok_and(|it| it.is_file() && it.len() == content.len() as u64)
        && fs::read(path).is_ok_and(|found| found == content)
}

/// Writes `content` to a temporary file beside `target`. Its name starts with a dot, or readers
/// would take it for a data stream.
fn stage(target: &Path, content: &[u8], like: Option<&fs::Metadata>) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".ctf2-").suffix(".tmp");
    // Opened by hand, so that an error is the system's own and a new file follows the umask.
    let create = |path: &Path| File::options().write(true).create_new(true).open(path);
    let mut staged = builder.make_in(folder_of(target), create)?;
    if let Some(like) = like {
        keep_owner(staged.as_file(), like);
        // Set permissions only if they differ, since some file systems refuse to set any.
        if staged.as_file().metadata()?.permissions() != like.permissions() {
            staged.as_file().set_permissions(like.permissions())?;
        }
    }
    staged.as_file_mut().write_all(content)?;
    staged.as_file().sync_all()?;
    Ok(staged)
}

/// Copies the owner and group of `like`, as far as allowed: only root can give a file away.
fn keep_owner(file: &File, like: &fs::Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        _ = fchown(file, Some(like.uid()), Some(like.gid()))
            .or_else(|_| fchown(file, None, Some(like.gid())));
    }
    #[cfg(not(unix))]
    let _ = (file, like);
}

/// Unlike `canonicalize`, this also follows a link to a file that is yet to be created.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let last = links_from(path).last().filter(|it| !it.is_symlink());
    last.ok_or_else(|| io::Error::other("too many levels of symbolic links"))
}

/// `path`, and what each symbolic link on the way from it leads to.
fn links_from(path: &Path) -> impl Iterator<Item = PathBuf> {
    const MOST_LINKS: usize = 40;
    let next = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS)
}

fn is_descriptor(path: &Path) -> bool {
    folder_of(path).canonicalize().is_ok_and(|folder| {
        folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
    })
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes a rename last through a power cut, on the systems that can.
fn sync_folder(path: &Path) {
    _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

fn cannot_write(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}
