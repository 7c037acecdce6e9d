//! What an editor asks about metadata: definitions, references, hovers, completions and an outline.
//!
//! An analysis survives errors. A position is the name of a file, and a byte offset in its text as
//! [`Place::source`] has that.
//!
//! ```
//! use ctf2::{Checker, Input};
//!
//! let text = "/* CTF 1.8 */
//!     typealias integer { size = 8; } := u8;
//!     trace { major = 1; minor = 8; byte_order = le; };
//!     event { name = tick; fields := struct { u8 count; u8 samples[count] }; };";
//! let analysis = Checker::new().analyze(Input::new("metadata", text));
//! assert!(analysis.report().has_errors());
//!
//! let offset = text.rfind("u8").unwrap();
//! assert_eq!(analysis.definitions("metadata", offset)[0].line(), Some(2));
//! assert_eq!(analysis.references("metadata", offset).len(), 2);
//! ```

mod bindings;
mod completion;
mod fields;
mod hover;
mod outline;
mod rename;

use std::sync::Arc;

use ctf2_diagnostics::{Source, Span};
use ctf2_metadata::read;
pub use ctf2_validate::editing::SymbolKind;
use ctf2_validate::editing::{Context, Index, Symbol, json_context, json_index};
use ctf2_validate::front_end::{Document, Goal};

use self::bindings::Bindings;
pub use self::completion::{Completion, Completions};
pub use self::hover::Hover;
pub use self::outline::OutlineItem;
pub use self::rename::{Rename, RenameError};
use crate::resolved::TraceClass;
use crate::{Checker, Dialect, Input, Place, Report, Severity};

/// All that could be understood of some metadata.
#[derive(Debug)]
pub struct Analysis {
    report: Report,
    /// Absent if the input holds no metadata at all.
    understood: Option<Understood>,
}

#[derive(Debug)]
struct Understood {
    source: Arc<Source>,
    trace: TraceClass,
    bindings: Bindings,
    /// Where each error starts.
    errors: Vec<u32>,
    checker: Checker,
}

impl Checker {
    /// Analyzes metadata for an editor. It takes several times as long as [`check`](Self::check).
    pub fn analyze(&self, input: Input) -> Analysis {
        let document = match Document::new(input) {
            Ok(document) => document,
            Err(report) => return Analysis { report, understood: None },
        };
        let outcome = read(&document, Goal::Resolve, self.policy.clone(), ());
        let (text, trace) = (document.text(), outcome.trace_class);
        let index: Index = match document.dialect() {
            Dialect::Tsdl => ctf2_tsdl::editing::index(text),
            dialect => json_index(text, dialect),
        };
        let bindings = Bindings::new(index, &trace);
        let source = trace.origins.source();
        let errors = outcome
            .report
            .diagnostics()
            .iter()
            .filter(|it| it.rule().severity() == Severity::Error);
        let errors = errors.filter_map(|it| Some(it.place().span()?.start)).collect();
        Analysis {
            report: outcome.report,
            understood: Some(Understood { source, trace, bindings, errors, checker: self.clone() }),
        }
    }
}

impl Analysis {
    /// The faults of the metadata itself. Neither readers nor a schema are asked.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The classes so far. After an error some are missing, and stand-ins take the place of others.
    pub fn trace_class(&self) -> Option<&TraceClass> {
        self.understood.as_ref().map(|it| &it.trace)
    }

    /// Where the name at a position is defined. A path through a variant can mean several fields.
    pub fn definitions(&self, file: &str, offset: usize) -> Vec<Place> {
        let Some((known, offset)) = self.at(file, offset) else { return Vec::new() };
        let symbols = known.bindings.meant_at(offset).map(|(_, symbol)| known.symbol(symbol));
        symbols.map(|symbol| known.place(symbol.name.span)).collect()
    }

    /// Where the name at a position is used.
    pub fn references(&self, file: &str, offset: usize) -> Vec<Place> {
        let Some((known, offset)) = self.at(file, offset) else { return Vec::new() };
        known.bindings.family_at(offset).uses.into_iter().map(|span| known.place(span)).collect()
    }

    /// A position as an offset in the text of all the files.
    fn at(&self, file: &str, offset: usize) -> Option<(&Understood, u32)> {
        let understood = self.understood.as_ref()?;
        let mut start = 0;
        for (name, text) in understood.source.files() {
            if name == file {
                return Some((understood, (start + text.floor_char_boundary(offset)) as u32));
            }
            start += text.len();
        }
        None
    }
}

impl Understood {
    fn place(&self, span: Span) -> Place {
        Place::in_text(self.source.clone(), span)
    }

    fn symbol(&self, index: usize) -> &Symbol {
        &self.bindings.symbols[index]
    }

    fn text(&self, span: Span) -> &str {
        self.source.text().get(span.range()).unwrap_or_default()
    }

    fn context(&self, offset: u32) -> Context {
        match self.trace.dialect {
            Dialect::Tsdl => ctf2_tsdl::editing::context(self.source.text(), offset as usize),
            dialect => json_context(self.source.text(), dialect, offset as usize),
        }
    }
}

/// Whether a cursor at `offset` is in `span`, or at its edge.
fn touches(span: Span, offset: u32) -> bool {
    (span.start..=span.end).contains(&offset)
}
