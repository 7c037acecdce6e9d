//! Standard output and standard error.

use std::env;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

use clap::builder::styling::{AnsiColor, Style};
use ctf2::diagnostics::wording::log_line;

use super::progress;

pub(crate) type Stdout = BufWriter<io::StdoutLock<'static>>;

/// Runs `write` on buffered standard output, and names standard output in any error.
pub(crate) fn with_stdout(write: impl FnOnce(&mut Stdout) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    progress::aside(|| write(&mut out).and_then(|()| out.flush())).map_err(cannot_write)
}

pub(crate) fn cannot_write(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write to standard output: {error}"))
}

/// Writes text that is safe for a terminal. If that fails, there is nowhere left to say so.
pub(crate) fn write_stderr(text: &str) {
    _ = progress::aside(|| io::stderr().write_all(text.as_bytes()));
}

/// One line on standard error, in which a user's text stays text.
pub(crate) fn note(message: impl Display) {
    write_stderr(&format!("{}\n", inert(message)));
}

pub(crate) fn error(message: impl Display) {
    let style =
        if has_color(&io::stderr()) { AnsiColor::Red.on_default().bold() } else { Style::new() };
    write_stderr(&format!("{style}error{style:#}: {}\n", inert(message)));
}

/// Makes a line safe for a log, where CI services obey one that opens with `::` or holds `##[`.
pub(crate) fn inert(message: impl Display) -> String {
    let text = log_line(&message.to_string());
    if text.trim_start().starts_with("::") { format!("./{text}") } else { text }
}

pub(crate) fn has_color(stream: &impl IsTerminal) -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_capable = stream.is_terminal() && env::var_os("TERM").is_none_or(|term| term != "dumb");
    !is_set("NO_COLOR") && (is_capable || is_set("CLICOLOR_FORCE"))
}
