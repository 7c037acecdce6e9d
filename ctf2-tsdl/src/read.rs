//! The front end: the stages from TSDL text to ratified fragments.

use ctf2_diagnostics::{Findings, Span};
use ctf2_validate::front_end::Session;

use crate::reporter::Reporter;
use crate::syntax::parser::{Parser, braces};
use crate::syntax::tree::{BlockKind, Statement};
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

/// The `env` blocks of valid TSDL, each without the semicolon after it.
pub fn environment_blocks(text: &str) -> Vec<Span> {
    let span = |statement| match statement {
        Statement::Block(block) if block.kind == BlockKind::Env => Some(block.span),
        _ => None,
    };
    let blocks = Reporter::lend(&mut Findings::default(), |reporter| {
        Parser::new(text, &braces::repair(text, reporter), reporter).filter_map(span).collect()
    });
    blocks.unwrap_or_default()
}
