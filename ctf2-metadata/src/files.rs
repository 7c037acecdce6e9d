//! Writes files so that a kill or a full disk leaves the old content or the new, never a part.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// Replaces the content of `path`, or creates it. An error names the file.
///
/// A symbolic link stays, and its target gets the content. An existing file keeps its permissions.
/// What is not a regular file, such as `/dev/null` or a pipe, is simply written to.
pub fn write_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    let write = || match fs::metadata(path) {
        Ok(existing) if !existing.is_file() => fs::write(path, content),
        existing => {
            let target = follow_links(path)?;
            stage(&target, content, existing.ok().as_ref())?.persist(&target)?;
            sync_folder(&target);
            Ok(())
        }
    };
    write().map_err(|error| cannot_write(path, &error))
}

/// Replaces `original`, the content of `path`, after keeping it beside the file under a name that
/// starts with a dot. Gives that name. No earlier backup is overwritten.
pub fn replace_with_backup(path: &Path, original: &[u8], content: &[u8]) -> io::Result<PathBuf> {
    let replace = || {
        let target = follow_links(path)?;
        let existing = fs::metadata(&target)?;
        // Staged first, so that a full disk leaves no backup of a file that stays as it is.
        let staged = stage(&target, content, Some(&existing))?;
        let backup = back_up(&target, original, &existing)?;
        let current = fs::read(&target)?;
        if current != original && current != content {
            return Err(io::Error::other("it changed while it was being upgraded"));
        }
        staged.persist(&target)?;
        sync_folder(&target);
        Ok(backup)
    };
    replace().map_err(|error| cannot_write(path, &error))
}

fn back_up(target: &Path, original: &[u8], existing: &fs::Metadata) -> io::Result<PathBuf> {
    let mut staged = stage(target, original, Some(existing))?;
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    let mut backup = target.with_file_name(format!(".{name}.orig"));
    for number in 2.. {
        match staged.persist_noclobber(&backup) {
            Ok(_) => break,
            Err(refusal) if refusal.error.kind() != io::ErrorKind::AlreadyExists => {
                return Err(refusal.error);
            }
            // An earlier run got this far, or another is under way.
            Err(_) if is_copy(&backup, original) => break,
            Err(refusal) => staged = refusal.file,
        }
        backup = target.with_file_name(format!(".{name}.orig.{number}"));
    }
    sync_folder(target);
    Ok(backup)
}

/// A link does not count: it may lead to the very file that is about to change.
fn is_copy(path: &Path, content: &[u8]) -> bool {
    fs::symlink_metadata(path).is_ok_and(|it| it.is_file() && it.len() == content.len() as u64)
        && fs::read(path).is_ok_and(|found| found == content)
}

/// A complete temporary file beside `target`. Readers take any file without a leading dot for a
/// data stream.
fn stage(target: &Path, content: &[u8], like: Option<&fs::Metadata>) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".ctf2-").suffix(".tmp");
    // Opened by hand, so that an error is the system's own and a new file follows the umask.
    let create = |path: &Path| File::options().write(true).create_new(true).open(path);
    let mut staged = builder.make_in(folder_of(target), create)?;
    if let Some(like) = like {
        keep_owner(staged.as_file(), like);
        keep_permissions(staged.as_file(), like.permissions())?;
    }
    staged.as_file_mut().write_all(content)?;
    staged.as_file().sync_all()?;
    Ok(staged)
}

/// Some file systems have no permissions to set, and then there is nothing to keep.
fn keep_permissions(file: &File, permissions: Permissions) -> io::Result<()> {
    if file.metadata()?.permissions() == permissions {
        Ok(())
    } else {
        file.set_permissions(permissions)
    }
}

/// Only root can give a file away. For anyone else the file becomes theirs, as with any editor.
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
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path = folder_of(&path).join(target);
    }
    Err(io::Error::other("too many levels of symbolic links"))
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
