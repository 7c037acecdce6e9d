//! Keeps the editor's diagnostics current.

use std::collections::BTreeMap;
use std::path::Path;

use ctf2::{Place, Severity};
use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString,
    PublishDiagnosticsParams, Range, Uri,
};

use crate::files::{Text, uri_of};
use crate::workspace::Workspace;

/// What the editor was last told of each file, by the text of its URI.
#[derive(Default)]
pub(crate) struct Published(BTreeMap<String, PublishDiagnosticsParams>);

impl Published {
    /// What the editor must be told now.
    pub(crate) fn update(&mut self, workspace: &mut Workspace) -> Vec<PublishDiagnosticsParams> {
        let Some(all) = workspace.take_all() else { return Vec::new() };
        let mut current = BTreeMap::new();
        let mut add = |uri: &Uri, diagnostic: Option<Diagnostic>| {
            let empty =
                || PublishDiagnosticsParams::new(uri.clone(), Vec::new(), workspace.version(uri));
            let known = &mut current.entry(uri.to_string()).or_insert_with(empty).diagnostics;
            // A file can be a part of several metadata.
            let new = diagnostic.filter(|it| !known.contains(it));
            known.extend(new);
        };
        for metadata in all {
            metadata.files.iter().for_each(|file| add(&file.uri, None));
            let Some(faults) = &metadata.project_faults else {
                for found in metadata.report().diagnostics() {
                    add(
                        &metadata.file_of(found.place()).uri,
                        Some(convert(found, |it| metadata.locate(it))),
                    );
                }
                continue;
            };
            // The file may be a part of an entry, and would then give false errors alone.
            for found in faults.diagnostics() {
                let Some(uri) = uri_of(Path::new(found.place().file())) else { continue };
                let fault = convert(found, |place| locate_alone(&uri, place));
                let message = format!("not checked, since {}: {}", found.place(), found.message());
                add(
                    &metadata.files[0].uri,
                    Some(Diagnostic { range: Range::default(), message, ..fault.clone() }),
                );
                add(&uri, Some(fault));
            }
        }
        let old = std::mem::replace(&mut self.0, current);
        let changed = self.0.iter().filter(|&(uri, new)| old.get(uri) != Some(new));
        let gone = old.iter().filter(|&(uri, _)| !self.0.contains_key(uri));
        let cleared =
            gone.map(|(_, it)| PublishDiagnosticsParams::new(it.uri.clone(), Vec::new(), None));
        changed.map(|(_, it)| it.clone()).chain(cleared).collect()
    }
}

fn locate_alone(uri: &Uri, place: &Place) -> Location {
    let (text, bytes) = place.source().unwrap_or_default();
    Location::new(uri.clone(), Text::new(text.to_owned()).range(bytes))
}

pub(crate) fn convert(found: &ctf2::Diagnostic, locate: impl Fn(&Place) -> Location) -> Diagnostic {
    let related = found.related().map(|(place, note)| DiagnosticRelatedInformation {
        location: locate(place),
        message: note.to_owned(),
    });
    let help = found.help().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
    Diagnostic {
        range: locate(found.place()).range,
        severity: Some(match found.severity() {
            Severity::Error => DiagnosticSeverity::ERROR,
            _ => DiagnosticSeverity::WARNING,
        }),
        code: Some(NumberOrString::String(found.code().to_owned())),
        source: Some("ctf2".to_owned()),
        message: format!("{}{help}", found.message()),
        related_information: Some(related.collect()).filter(|it: &Vec<_>| !it.is_empty()),
        ..Diagnostic::default()
    }
}
