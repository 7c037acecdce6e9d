//! Hands a document to the front end of its dialect.

use ctf2_diagnostics::Policy;
use ctf2_validate::Dialect;
use ctf2_validate::front_end::{
    Document, Goal, Outcome, Output, Session, read_proposal, read_ratified,
};

/// Reads and checks `document`, and gives its ratified fragments to `output`.
pub fn read<Fragments: Output + 'static>(
    document: &Document,
    goal: Goal,
    policy: Policy,
    output: Fragments,
) -> Outcome<Fragments> {
    let mut session = Session::new(document, goal, policy, output);
    match document.dialect() {
        Dialect::Tsdl => ctf2_tsdl::read(&mut session),
        Dialect::Proposal => _ = read_proposal(&mut session),
        _ => read_ratified(&mut session),
    }
    session.finish()
}
