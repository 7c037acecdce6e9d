//! Turns what findings are about into places in the user's files.

use std::sync::Arc;

use ctf2_diagnostics::{At, Findings, Locate, Place, Pointer, Site, Source, Span, Step};

use crate::json::Records;
use crate::proposal_sites::ProposalSites;
use crate::sites::Sites;
use crate::span_table::SpanTable;
use crate::{Dialect, Report};

/// Where everything in one metadata stream came from.
#[derive(Debug, Default)]
pub struct Origins {
    pub(crate) file: String,
    /// Absent for a model built in code.
    pub(crate) source: Option<Arc<Source>>,
    /// The bytes of the file, if the text is not exactly those.
    pub(crate) original: Option<Arc<[u8]>>,
    pub(crate) dialect: Option<Dialect>,
    pub(crate) is_packetized: bool,
    pub(crate) sites: Sites,
    /// For TSDL.
    pub(crate) spans: SpanTable,
    /// For the proposal.
    pub(crate) proposal: ProposalSites,
    /// For the JSON dialects.
    pub(crate) records: Records,
}

impl Origins {
    /// Unstable: the step from a field to the name of its type, where that is defined.
    pub const TYPE_NAME: &str = "type-name";
    /// Unstable: the step from a field to the definition of its type.
    pub const TYPE_DEFINITION: &str = "type-definition";
    /// Unstable: the step from the trace class to the byte order of the types that state none.
    pub const DEFAULT_BYTE_ORDER: &str = "default-byte-order";

    /// The name of the metadata file.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The text of the metadata, unless it was built in code.
    pub fn text(&self) -> Option<&str> {
        Some(self.source.as_ref()?.text())
    }

    /// Unstable: the text of all the files, which is empty if the metadata was built in code.
    pub fn source(&self) -> Arc<Source> {
        self.source.clone().unwrap_or_default()
    }

    /// Unstable: whether the text came in metadata packets.
    pub fn is_packetized(&self) -> bool {
        self.is_packetized
    }

    /// Unstable: the text as it was saved, with any byte order mark and any bytes that are not UTF-8.
    pub fn bytes(&self) -> Option<&[u8]> {
        let source = self.source.as_ref()?;
        Some(self.original.as_deref().unwrap_or(source.text().as_bytes()))
    }

    /// The place of `at`, such as the [`Site`] of a class. It may have to read a fragment again, so
    /// ask only for what is shown.
    pub fn place(&self, at: impl Into<At>) -> Place {
        Locate::place(self, at.into())
    }

    /// Unstable: the text that a part of `site` was lowered from, unless the dialect is not lowered.
    pub fn lowered_span(&self, site: Site, steps: &[Step]) -> Option<Span> {
        let dialect = self.dialect.filter(|&dialect| dialect != Dialect::Ctf2)?;
        let pointer = steps.iter().cloned().fold(self.sites.pointer(site), Pointer::then);
        match dialect {
            Dialect::Proposal => {
                self.proposal.span(self.text()?, self.proposal.lowered.origin(&pointer)?)
            }
            _ => self.spans.origin(&pointer),
        }
    }

    /// Unstable: the name of the type of the field at `site`, if lowering spelt that out and made no
    /// alias.
    pub fn type_name(&self, site: Site) -> Option<&str> {
        self.lowered_text(site, Self::TYPE_NAME)
    }

    /// Unstable: the text of one part of `site`, if lowering recorded that very part.
    pub fn lowered_text(&self, site: Site, key: &'static str) -> Option<&str> {
        let part = self.lowered_span(site, &[key.into()]);
        self.text()?.get(part.filter(|_| part != self.lowered_span(site, &[]))?.range())
    }

    /// Unstable: restates where `findings` are as pointers into the model, for other origins to
    /// place.
    pub fn turn_places_into_pointers(&self, findings: &mut Findings) {
        for at in findings.kept().iter_mut().flat_map(|finding| finding.places_mut()) {
            let pointer = match &*at {
                At::Span(span) => self.text().and_then(|text| self.records.pointer(text, *span)),
                other => self.sites.resolve(other),
            };
            *at = pointer.map_or(At::File, At::Pointer);
        }
    }

    /// Unstable: the report of `findings`, sorted by place.
    pub fn report(&self, findings: Findings) -> Report {
        let mut report = findings.into_report(self);
        self.dialect.into_iter().for_each(|dialect| report.set_dialect(dialect));
        report
    }

    fn place_pointer(&self, pointer: &Pointer) -> Option<Place> {
        match (&self.source, self.dialect) {
            (_, Some(Dialect::Proposal)) => {
                self.place_in_proposal(self.proposal.lowered.origin(pointer)?)
            }
            (None, _) => Some(Place::whole_file(&self.file).with_pointer(pointer)),
            (Some(source), Some(Dialect::Ctf2)) => {
                let (span, found) = self.records.find(source.text(), pointer)?;
                Some(Place::in_text(source.clone(), span).with_pointer(&found))
            }
            _ => self.place_span(self.spans.origin(pointer)?),
        }
    }

    fn place_in_proposal(&self, site: Site) -> Option<Place> {
        match self.text() {
            Some(text) => self.place_span(self.proposal.span(text, site)?),
            None => Some(Place::whole_file(&self.file).with_pointer(&self.proposal.pointer(site))),
        }
    }

    fn place_span(&self, span: Span) -> Option<Place> {
        let source = self.source.as_ref()?;
        let place = Place::in_text(source.clone(), span);
        Some(match self.records.pointer(source.text(), span) {
            Some(pointer) => place.with_pointer(&pointer),
            None => place,
        })
    }
}

impl Locate for Origins {
    fn place(&self, at: At) -> Place {
        let place = match at {
            At::Byte { file, offset } => Some(Place::at_byte(file, offset)),
            At::Span(span) => self.place_span(span),
            At::Site(site, _) if ProposalSites::holds(site) => self.place_in_proposal(site),
            other => self.sites.resolve(&other).and_then(|pointer| self.place_pointer(&pointer)),
        };
        place.unwrap_or_else(|| Place::whole_file(&self.file))
    }

    fn editable_source(&self) -> Option<&Arc<Source>> {
        self.source.as_ref().filter(|_| !self.is_packetized)
    }
}
