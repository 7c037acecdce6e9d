//! Bytes that can be read only once: a pipe, a serial device or standard input.
//!
//! A thread does the reading, so that the decoder can tell a pause from the end.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Instant;

use crate::file::{POLL, read_at};

/// How far back the decoder can look. The search for a cause needs much less.
const HISTORY: u64 = 4 << 20;
const CHUNK_BYTES: usize = 64 << 10;
const CHUNKS_AHEAD: usize = 16;

pub(crate) struct Pipe {
    chunks: Receiver<io::Result<Vec<u8>>>,
    /// The latest bytes, and the offset of the first of them.
    kept: Vec<u8>,
    start: u64,
    /// All the bytes, once they are saved.
    spooled: Option<File>,
}

impl Pipe {
    /// Opening a FIFO waits for its writer, so the thread does that too.
    pub(crate) fn open(path: PathBuf) -> Self {
        Self::new(move || {
            let file = open_device(&path)?;
            Ok((make_raw(&file)?, file))
        })
    }

    pub(crate) fn standard_input() -> Self {
        Self::new(|| Ok((make_raw(&io::stdin())?, io::stdin())))
    }

    /// `open` gives the source, and whether that is a terminal.
    fn new<R: Read>(open: impl FnOnce() -> io::Result<(bool, R)> + Send + 'static) -> Self {
        let (sender, chunks) = mpsc::sync_channel(CHUNKS_AHEAD);
        thread::spawn(move || {
            let forward = |(is_terminal, source)| {
                let mut source = BufReader::with_capacity(CHUNK_BYTES, source);
                loop {
                    let chunk = match source.fill_buf() {
                        Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                        // A terminal tells by an error that it was unplugged.
                        Err(_) if is_terminal => return Ok(()),
                        chunk => chunk?.to_vec(),
                    };
                    source.consume(chunk.len());
                    if chunk.is_empty() || sender.send(Ok(chunk)).is_err() {
                        return Ok(());
                    }
                }
            };
            if let Err(error) = open().and_then(forward) {
                _ = sender.send(Err(error));
            }
        });
        Self { chunks, kept: Vec::new(), start: 0, spooled: None }
    }

    /// The number of bytes that have come.
    pub(crate) fn end(&self) -> u64 {
        self.start + self.kept.len() as u64
    }

    /// Takes in bytes until the `wanted` ones or the `deadline` have come. Returns true at the end.
    pub(crate) fn receive(&mut self, wanted: Range<u64>, deadline: Instant) -> io::Result<bool> {
        while self.end() < wanted.end {
            let passed = wanted.start.min(self.end()).saturating_sub(self.start);
            if passed > 2 * HISTORY {
                self.kept.drain(..(passed - HISTORY) as usize);
                self.start += passed - HISTORY;
                if Instant::now() >= deadline {
                    break;
                }
            }
            match self.chunks.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(chunk) => self.kept.extend(chunk?),
                Err(why) => return Ok(why == RecvTimeoutError::Disconnected),
            }
        }
        Ok(false)
    }

    /// Saves all the bytes in a temporary file, and returns their number.
    pub(crate) fn spool(&mut self, is_stopped: impl Fn() -> bool) -> io::Result<u64> {
        if self.start > 0 {
            return Err(gone());
        }
        let mut file = tempfile::tempfile()?;
        file.write_all(&std::mem::take(&mut self.kept))?;
        while !is_stopped() {
            match self.chunks.recv_timeout(POLL) {
                Ok(chunk) => file.write_all(&chunk?)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Ok(self.spooled.insert(file).metadata()?.len())
    }

    pub(crate) fn read(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        if let Some(file) = &self.spooled {
            return read_at(file, offset, buffer);
        }
        let index = offset.checked_sub(self.start).ok_or_else(gone)?;
        (&self.kept[index as usize..]).read_exact(buffer)
    }
}

fn gone() -> io::Error {
    io::Error::other("a pipe cannot be read twice: save it to a file first")
}

#[cfg(unix)]
fn open_device(path: &Path) -> io::Result<File> {
    use rustix::fs::{Mode, OFlags};
    Ok(rustix::fs::open(path, OFlags::RDONLY | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())?
        .into())
}

/// Stops a serial device from changing bytes and holding back lines, and says whether `source` is a
/// terminal. The user's own terminal, which has a foreground process, is left as it is.
#[cfg(unix)]
fn make_raw(source: &(impl std::os::fd::AsFd + IsTerminal)) -> io::Result<bool> {
    use rustix::termios::{OptionalActions, tcgetattr, tcgetpgrp, tcsetattr};
    if source.is_terminal() && tcgetpgrp(source).is_err() {
        let mut settings = tcgetattr(source)?;
        settings.make_raw();
        tcsetattr(source, OptionalActions::Now, &settings)?;
    }
    Ok(source.is_terminal())
}

#[cfg(not(unix))]
fn open_device(path: &Path) -> io::Result<File> {
    File::open(path)
}

#[cfg(not(unix))]
fn make_raw(source: &impl IsTerminal) -> io::Result<bool> {
    Ok(source.is_terminal())
}
