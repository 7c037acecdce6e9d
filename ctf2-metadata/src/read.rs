//! Reads metadata in any dialect.

use ctf2_validate::internal::{Goal, Outcome, Policy, Session};
use ctf2_validate::{Dialect, Input};

/// Reads `input` in whichever dialect it is.
pub fn run(input: Input, goal: Goal, policy: Policy) -> Outcome {
    Session::run(input, goal, policy, |session| match session.dialect() {
        Dialect::Proposal => ctf2_convert::internal::read(session),
        _ => ctf2_tsdl::internal::read(session),
    })
}
