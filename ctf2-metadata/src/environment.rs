//! Metadata without its environment, which names hosts, users and sessions.

use ctf2_diagnostics::Policy;
use ctf2_model::{Fragment, Metadata, Spacing, proposal};
use ctf2_validate::conversion::{Notes, RatifiedNotes};
use ctf2_validate::front_end::{Document, Goal, Outcome, Session, read_proposal};
use ctf2_validate::{Dialect, Input, Report};

use crate::read::read;

/// The same metadata in the same dialect, with no environment. TSDL keeps all its other text.
///
/// It fails if the metadata is not valid, before or after: a length in TSDL can be `env.size`.
pub fn without_environment(metadata: &[u8]) -> Result<Vec<u8>, Report> {
    let document = Document::new(Input::new("metadata", metadata))?;
    let mut policy = Policy::default();
    policy.repairs = true;
    let text = match document.dialect() {
        Dialect::Tsdl => Ok(ctf2_tsdl::without_environment(document.text())),
        Dialect::Proposal => {
            let mut session = Session::new(&document, Goal::Check, policy.clone(), ());
            let model = read_proposal(&mut session);
            let Outcome { report, .. } = session.finish();
            let mut model = model.filter(|_| !report.has_errors()).ok_or(report)?;
            model.fragments.iter_mut().for_each(clear_notes);
            model.to_text(Spacing::Pretty)
        }
        _ => {
            let Outcome { report, mut output, .. } =
                read(&document, Goal::Convert, policy.clone(), Metadata::new());
            if report.has_errors() {
                return Err(report);
            }
            for fragment in &mut output.fragments {
                if let Fragment::TraceClass(class) = fragment {
                    class.environment = Default::default();
                }
            }
            output.to_text(Spacing::Pretty)
        }
    };
    // A model that cannot be written gives no text, which the last check refuses.
    let text = text.unwrap_or_default();
    let result = Document::new(Input::new("<the metadata without its environment>", &*text))?;
    let report = read(&result, Goal::Check, policy, ()).report;
    if report.has_errors() { Err(report) } else { Ok(text.into_bytes()) }
}

/// The proposal has no environment of its own. A conversion keeps one in this toolkit's notes.
fn clear_notes(fragment: &mut proposal::Fragment) {
    if let proposal::Fragment::TraceClass(class) = fragment {
        let mut notes = RatifiedNotes::take(&mut class.user_attrs);
        notes.environment = Default::default();
        class.user_attrs = notes.put(std::mem::take(&mut class.user_attrs));
    }
}
