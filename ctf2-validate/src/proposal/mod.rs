//! The CTF 2 proposal. Its front end, [`read`], turns text into the typed model. The rules then
//! [`check`] that model and [`lower`] it to ratified fragments, for the shared rules to resolve.

mod bound;
mod check;
mod example_templates;
pub(crate) mod loss;
mod lower;
pub(crate) mod notes;
pub(crate) mod ranges;
mod read;

use ctf2_model::proposal::Metadata;

use self::check::Input;
use crate::session::Session;

pub(crate) fn rules() -> Vec<&'static crate::Rule> {
    [read::RULES.to_vec(), check::rules(), lower::rules(), [loss::RULES, notes::RULES].concat()]
        .concat()
}

/// Reads and checks the session's text as metadata of the proposal. Gives its model, with what the
/// session repairs mended, unless there has been an error.
pub fn read_proposal(session: &mut Session) -> Option<Metadata> {
    let Some(read) = read::document(session.source().text(), session.findings()) else {
        session.abandon();
        return None;
    };
    let fragments = read.indexes.iter().copied().zip(&read.metadata.fragments).collect();
    let has_lost_fragment = read.has_lost_fragment;
    check::run(session, &Input { fragments, has_lost_fragment, is_from_text: true });
    (!session.findings().has_errors()).then_some(read.metadata)
}

/// Checks a model of the proposal. If the session has a text, that must be the model's JSON, and it
/// serves only to give diagnostics their lines.
pub fn check_proposal(session: &mut Session, metadata: &Metadata) {
    let fragments = (1..).zip(&metadata.fragments).collect();
    check::run(session, &Input { fragments, has_lost_fragment: false, is_from_text: false });
}
