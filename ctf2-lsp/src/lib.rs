//! The language server of `ctf2 lsp`, for TSDL and both JSON dialects.
//!
//! Unstable: this crate is an inner part of the `ctf2` toolkit, and may change in any release.
//!
//! It only speaks the protocol. All that it knows of metadata comes from [`ctf2::analysis`].

mod actions;
mod diagnostics;
mod files;
mod metadata;
mod rename;
mod requests;
mod server;
mod workspace;

use std::io::{self, BufRead, ErrorKind, Write};
use std::ops::ControlFlow;
use std::sync::mpsc;

use lsp_server::Message;

use crate::server::Server;

/// Serves one editor until it says `exit` or closes `input`. Returns whether it said `shutdown` first.
pub fn serve(mut input: impl BufRead + Send + 'static, mut output: impl Write) -> io::Result<bool> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        while let Some(message) = Message::read(&mut input).transpose() {
            let is_last = message.as_ref().is_err_and(|it| it.kind() != ErrorKind::InvalidData);
            if sender.send(message).is_err() || is_last {
                break;
            }
        }
    });
    let mut server = Server::default();
    while let Ok(first) = receiver.recv() {
        // Diagnostics wait until no message does, so that a burst of typing costs one check.
        for message in std::iter::once(first).chain(receiver.try_iter()) {
            let flow = server.receive(message);
            server.outbox.drain(..).try_for_each(|it| it.write(&mut output))?;
            if flow == ControlFlow::Break(()) {
                return Ok(server.is_shut_down());
            }
        }
        server.publish_diagnostics();
        server.outbox.drain(..).try_for_each(|it| it.write(&mut output))?;
    }
    Ok(server.is_shut_down())
}
