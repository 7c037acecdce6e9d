//! Turns what findings are about into places in the user's files.

use std::sync::Arc;

use crate::finding::{At, Finding, Findings};
use crate::json::Records;
use crate::pointer::{Pointer, Site, Sites, Step};
use crate::report::Contents;
use crate::source::{Source, Span};
use crate::span_table::SpanTable;
use crate::{Diagnostic, Dialect, Place, Report, Severity};

/// Where everything in one metadata stream came from.
#[derive(Debug, Default)]
pub struct Origins {
    pub(crate) file: String,
    /// Absent for a model built in code.
    pub(crate) source: Option<Arc<Source>>,
    pub(crate) dialect: Option<Dialect>,
    pub(crate) is_packetized: bool,
    pub(crate) sites: Sites,
    /// For the dialects that are lowered.
    pub(crate) spans: SpanTable,
    /// For the JSON dialects.
    pub(crate) records: Records,
}

impl Origins {
    /// The step from a field to the name of its type, where that is defined.
    pub const TYPE_NAME: &str = "type-name";
    /// The step from a field to the definition of its type.
    pub const TYPE_DEFINITION: &str = "type-definition";
    /// The step from the trace class to the byte order of the types that state none.
    pub const DEFAULT_BYTE_ORDER: &str = "default-byte-order";

    /// The name of the metadata file.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The text of the metadata, unless it was built in code.
    pub fn text(&self) -> Option<&str> {
        Some(self.source.as_ref()?.text())
    }

    /// Whether the text came in metadata packets.
    pub fn is_packetized(&self) -> bool {
        self.is_packetized
    }

    /// The text as it was saved, with any byte order mark and any bytes that are not UTF-8.
    pub fn bytes(&self) -> Option<&[u8]> {
        let source = self.source.as_ref()?;
        Some(source.original.as_deref().unwrap_or(source.text().as_bytes()))
    }

    /// The place of `at`. It may have to read a fragment again, so ask only for what is shown.
    pub fn place(&self, at: impl Into<At>) -> Place {
        match at.into() {
            At::File => Place { file: self.file.clone(), ..Place::default() },
            At::Byte { file, offset } => {
                Place { file, byte_offset: Some(offset), ..Place::default() }
            }
            At::Span(span) => self.place_span(span),
            At::Pointer(pointer) => self.place_pointer(&pointer),
            At::Site(site, steps) => {
                self.place_pointer(&steps.into_iter().fold(self.sites.pointer(site), Pointer::then))
            }
        }
    }

    /// The text that a part of `site` was lowered from, unless the dialect is not lowered.
    pub fn lowered_span(&self, site: Site, steps: &[Step]) -> Option<Span> {
        self.dialect.filter(|&dialect| dialect != Dialect::Ctf2)?;
        self.spans.span(&steps.iter().cloned().fold(self.sites.pointer(site), Pointer::then))
    }

    /// The name of the type of the field at `site`, if lowering spelt that out and made no alias.
    pub fn type_name(&self, site: Site) -> Option<&str> {
        self.lowered_text(site, Self::TYPE_NAME)
    }

    /// The text of one part of `site`, if lowering recorded that very part.
    pub fn lowered_text(&self, site: Site, key: &'static str) -> Option<&str> {
        let part = self.lowered_span(site, &[key.into()]);
        self.text()?.get(part.filter(|_| part != self.lowered_span(site, &[]))?.range())
    }

    /// Restates where `findings` are as pointers into the model, for other origins to place.
    pub fn turn_places_into_pointers(&self, findings: &mut Findings) {
        for finding in &mut findings.kept {
            let pointer = match &finding.at {
                At::Pointer(_) => continue,
                At::Site(site, steps) => {
                    Some(steps.iter().cloned().fold(self.sites.pointer(*site), Pointer::then))
                }
                At::Span(span) => self.text().and_then(|text| self.records.pointer(text, *span)),
                At::File | At::Byte { .. } => None,
            };
            finding.at = pointer.map_or(At::File, At::Pointer);
        }
    }

    /// The report of `findings`, sorted by place.
    pub fn report(&self, findings: Findings) -> Report {
        let Findings { kept, mut errors, mut warnings, policy, .. } = findings;
        let mut diagnostics: Vec<_> = kept.into_iter().map(|it| self.diagnostic(it)).collect();
        diagnostics.sort_by(|a, b| sort_key(&a.place).cmp(&sort_key(&b.place)));
        let (file, dialect) = (self.file.clone(), self.dialect);
        if policy.deny_warnings {
            errors += std::mem::take(&mut warnings);
        }
        let contents =
            Contents { file, dialect, diagnostics, errors, warnings, ..Contents::default() };
        let mut report = Report(Box::new(contents));
        report.trim();
        if policy.deny_warnings {
            report.0.diagnostics.iter_mut().for_each(|it| it.severity = Severity::Error);
        }
        report
    }

    fn diagnostic(&self, finding: Finding) -> Diagnostic {
        let Finding { rule, severity, message, at, label, help, related } = finding;
        let related: Vec<_> =
            related.into_iter().map(|(at, note)| (self.place(at), note)).collect();
        let help = match (help, related.first()) {
            (Some(help), Some((place, _))) => Some(match place.line() {
                Some(line) => help.replace("{line}", &format!("line {line}")),
                None => help.replace("{line}", &place.to_string()),
            }),
            (help, _) => help,
        };
        Diagnostic { rule, severity, message, place: self.place(at), label, help, related }
    }

    fn place_pointer(&self, pointer: &Pointer) -> Place {
        let whole_file = || Place { file: self.file.clone(), ..Place::default() };
        match (&self.source, self.dialect) {
            (None, _) => Place { pointer: Some(pointer.to_string()), ..whole_file() },
            (Some(source), Some(Dialect::Ctf2)) => {
                match self.records.find(source.text(), pointer) {
                    Some((span, found)) => {
                        Place { pointer: Some(found.to_string()), ..self.text_place(span) }
                    }
                    None => whole_file(),
                }
            }
            _ => self.spans.span(pointer).map_or_else(whole_file, |span| self.place_span(span)),
        }
    }

    fn place_span(&self, span: Span) -> Place {
        let pointer = self.text().and_then(|text| self.records.pointer(text, span));
        Place { pointer: pointer.map(|it| it.to_string()), ..self.text_place(span) }
    }

    fn text_place(&self, span: Span) -> Place {
        let source = self.source.as_ref();
        let file = source.map_or(&*self.file, |source| source.file(span.start as usize).0);
        Place {
            file: file.to_owned(),
            text: source.map(|it| (it.clone(), span)),
            ..Place::default()
        }
    }
}

/// The metadata text first, then the metadata as a whole, then binary files.
fn sort_key(place: &Place) -> (u32, Option<(&str, u64)>) {
    let start = place.text.as_ref().map_or(u32::MAX, |(_, span)| span.start);
    (start, place.byte_offset.map(|offset| (place.file(), offset)))
}
