//! The metadata in a tree of folders.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// The file `metadata` of each trace in `folder` or beneath it, in the order of names. If there is
/// none, that is an error of the kind `NotFound`.
///
/// Hidden folders are left out. Links to folders are not followed, so the walk ends and stays
/// within its tree.
pub fn metadata_files(folder: &Path) -> Vec<io::Result<PathBuf>> {
    // A dangling link is kept, to be reported. A pipe is not: opening it would block.
    let is_metadata = |it: &DirEntry| {
        it.file_name() == "metadata" && (it.path().is_file() || !it.path().exists())
    };
    let found = walk(folder).filter_map(|entry| match entry {
        Ok(entry) => is_metadata(&entry).then(|| Ok(path_of(&entry))),
        Err(error) => {
            let path = error.path().unwrap_or(folder).display().to_string();
            let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
            Some(Err(io::Error::other(format!("cannot read {path}: {cause}"))))
        }
    });
    let mut found: Vec<_> = found.collect();
    if found.is_empty() {
        let folder = folder.display();
        let message =
            format!("no trace in {folder}: there is no file named `metadata` in it or beneath it");
        found.push(Err(io::Error::new(io::ErrorKind::NotFound, message)));
    }
    found
}

/// The one metadata file that `path` stands for: itself unless it is a folder, or else the file
/// `metadata` in it, or else that of the only trace beneath it.
///
/// Several traces are an error of the kind `InvalidInput`, and none is as in [`metadata_files`].
pub fn metadata_file(path: &Path) -> io::Result<PathBuf> {
    let mut files = match path.join("metadata") {
        _ if !path.is_dir() => return Ok(path.into()),
        own if own.is_file() => return Ok(own),
        _ => metadata_files(path),
    };
    let (count, first) = (files.len(), files.swap_remove(0)?);
    if count > 1 {
        let (path, first) = (path.display(), first.parent().unwrap_or(path).display());
        let message = format!("{path} holds {count} traces: name one of them, such as {first}");
        return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
    }
    Ok(first)
}

/// The files that end in `.tsdl`, on the same walk as that of [`metadata_files`]. A folder that
/// cannot be read is left out.
pub fn tsdl_files(folder: &Path) -> Vec<PathBuf> {
    let paths = walk(folder).flatten().map(|it| path_of(&it));
    paths.filter(|it| it.extension().is_some_and(|it| it == "tsdl") && it.is_file()).collect()
}

fn walk(folder: &Path) -> impl Iterator<Item = walkdir::Result<DirEntry>> {
    WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    })
}

fn path_of(entry: &DirEntry) -> PathBuf {
    entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned()
}
