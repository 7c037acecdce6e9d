//! `--output`: where the result goes, and what it must never replace.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use ctf2::files::{is_backup_name, replace_with_backup, write_atomically};
use same_file::Handle;

use crate::output::terminal;
use crate::status::Status;
use crate::targets::Target;

/// Refuses an `output` that is one of the `inputs`, the backup of an original, or a data stream.
pub(super) fn refuse_loss(inputs: &[Target], output: &Path) -> io::Result<()> {
    let Ok(written) = output.canonicalize() else { return Ok(()) };
    let is_written = |input: &Target| match input {
        Target::File(path) => path.canonicalize().is_ok_and(|read| read == written),
        Target::StandardInput => is_open_as(output, Handle::stdin()),
    };
    let loss = if written.is_file() && inputs.iter().any(is_written) {
        "is the input, which would be lost; --in-place replaces it and keeps the original"
    } else if is_backup_name(&written) {
        "is the backup of an original, which would be lost"
    } else if is_data_stream(output, &written) {
        "is a data stream of the trace in its folder, and would be lost"
    } else {
        return Ok(());
    };
    Err(io::Error::other(format!("{} {loss}", output.display())))
}

/// Refuses an `output` that is one of the `captures`.
pub(super) fn refuse_capture(captures: &[PathBuf], output: &Path) -> io::Result<()> {
    let open = |path: &PathBuf| {
        if path == Path::new("-") { Handle::stdin() } else { Handle::from_path(path) }
    };
    // Opening a FIFO would wait for its writer.
    let mut files = captures.iter().filter(|path| path.is_file() || *path == Path::new("-"));
    match files.any(|path| is_open_as(output, open(path))) {
        true => {
            Err(io::Error::other(format!("{} is a capture, and would be lost", output.display())))
        }
        false => Ok(()),
    }
}

/// Writes `text` to `output`. `piped` is the metadata, if any input came through a pipe.
pub(super) fn write(output: &Path, text: &str, piped: Option<&[u8]>) -> io::Result<()> {
    // If standard output or error is redirected to this file, replacing it would lose what was
    // written there, so write through the stream.
    if is_open_as(output, Handle::stdout()) {
        return terminal::with_stdout(|out| out.write_all(text.as_bytes()));
    }
    if is_open_as(output, Handle::stderr()) {
        return io::stderr().write_all(text.as_bytes());
    }
    // Piped input may have been read from the output file, so back that up unless it is plainly an
    // earlier result.
    let original = piped.filter(|_| output.is_file()).and_then(|piped| {
        let found = fs::read(output).ok().filter(|it| !it.is_empty() && it != text.as_bytes())?;
        (found == piped || found.first() != text.as_bytes().first()).then_some(found)
    });
    if let Some(original) = original {
        let backup = replace_with_backup(output, &original, text.as_bytes())?;
        let (output, backup) = (output.display(), backup.display());
        terminal::note(format_args!(
            "note: {output} may have held the input; the original is {backup}"
        ));
        return Ok(());
    }
    write_atomically(output, text.as_bytes())?;
    if is_data_to_readers(output) {
        let output = output.display();
        terminal::note(format_args!(
            "note: {output} is in a trace folder, where readers take it for a data stream"
        ));
    }
    Ok(())
}

/// Whether `path` is the regular file that `stream` reads or writes.
fn is_open_as(path: &Path, stream: io::Result<Handle>) -> bool {
    path.is_file()
        && stream.is_ok_and(|stream| Handle::from_path(path).is_ok_and(|it| it == stream))
}

/// Whether `output` is a data stream. An earlier result in a trace folder is not: it starts as
/// metadata does.
fn is_data_stream(output: &Path, resolved: &Path) -> bool {
    const OPENINGS: [&[u8]; 4] = [b"\x1e{", b"[\"CTF 2\"", b"[\n", b"/* CTF"];
    if !is_data_to_readers(output) && !is_data_to_readers(resolved) {
        return false;
    }
    let mut start = Vec::new();
    let read = fs::File::open(output).and_then(|file| file.take(8).read_to_end(&mut start));
    !matches!(read, Ok(0)) && !OPENINGS.iter().any(|opening| start.starts_with(opening))
}

fn is_data_to_readers(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    let is_data_name = name != "metadata" && !name.as_encoded_bytes().starts_with(b".");
    is_data_name && path.is_file() && path.with_file_name("metadata").is_file()
}

pub(super) fn compare(output: &Path, text: &str) -> io::Result<Status> {
    let state = match fs::read(output) {
        Ok(found) if found == text.as_bytes() => return Ok(Status::Fine),
        Ok(_) => "is out of date",
        Err(error) if error.kind() == io::ErrorKind::NotFound => "does not exist",
        Err(error) => {
            return Err(io::Error::other(format!("cannot read {}: {error}", output.display())));
        }
    };
    let output = output.display();
    terminal::error(format_args!("{output} {state}; run the same command without --check"));
    Ok(Status::BadInput)
}
