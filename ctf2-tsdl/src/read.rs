//! The front end: the stages from TSDL text to ratified fragments.

use ctf2_validate::front_end::Session;

use crate::reporter::Reporter;
use crate::syntax::parser::{Parser, braces};
use crate::syntax::{draft, envelope};
use crate::{lower, resolve};

/// Reads the session's text as TSDL: reports its faults, and pushes its ratified form.
pub fn read(session: &mut Session) {
    let source = session.source();
    if let Some(refusal) = draft::refusal(source.text()) {
        session.report(refusal);
        return session.abandon();
    }
    let text = envelope::open(&source, session);
    let converts = session.goal().converts();
    let description = Reporter::lend(session.findings(), |reporter| {
        let repairs = braces::repair(text, reporter);
        resolve::resolve(text, Parser::new(text, &repairs, reporter), reporter, converts)
    });
    match description {
        Some(description) => lower::lower(&description, session),
        None => session.abandon(),
    }
}
