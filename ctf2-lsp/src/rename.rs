//! A rename, across all the entries that share a file.

use std::collections::BTreeMap;
use std::rc::Rc;

use lsp_server::ErrorCode;
use lsp_types::{RenameParams, TextDocumentPositionParams, TextEdit, WorkspaceEdit};

use crate::actions::workspace_edit;
use crate::server::{Answer, error};
use crate::workspace::Workspace;

pub(crate) fn rename(workspace: &mut Workspace, params: RenameParams) -> Answer<WorkspaceEdit> {
    let TextDocumentPositionParams { text_document, position } = params.text_document_position;
    let own = workspace.editable(&text_document.uri).ok_or_else(|| {
        error(
            ErrorCode::RequestFailed,
            "the project file has a fault, or the last edit did not arrive",
        )
    })?;
    let mut untried = workspace.project_of(&text_document.uri);
    untried.retain(|it| !Rc::ptr_eq(it, &own));
    // By file and position, so that the edits of a shared file come once.
    let mut edits = BTreeMap::new();
    let mut next = Some((own, text_document.uri, position));
    while let Some((metadata, uri, position)) = next {
        if let Some(file) = metadata.file(&uri) {
            let renamed = metadata.analysis().rename(
                &file.name,
                file.text.offset(position),
                &params.new_name,
            );
            let renamed = renamed.map_err(|refusal| error(ErrorCode::RequestFailed, refusal))?;
            for found in renamed.places.iter().map(|place| metadata.locate(place)) {
                let edit = TextEdit::new(found.range, renamed.text.clone());
                edits.insert((found.uri.to_string(), found.range.start), (found.uri, edit));
            }
        }
        // An entry that shares no edited file stays, since a later edit may be in one of its files.
        let shared = untried.iter().enumerate().find_map(|(index, other)| {
            Some((index, edits.values().find(|(uri, _)| other.file(uri).is_some())?))
        });
        next = shared.map(|(index, (uri, edit))| {
            (untried.swap_remove(index), uri.clone(), edit.range.start)
        });
    }
    Ok(workspace_edit(edits.into_values()))
}
