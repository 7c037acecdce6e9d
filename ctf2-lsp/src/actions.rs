//! Quick fixes, and "fix all".

use ctf2::diagnostics::wording::quoted;
use ctf2::diagnostics::{Applicability, Edit, Fix};
use lsp_types::{CodeAction, CodeActionKind, CodeActionParams, TextEdit, Uri, WorkspaceEdit};

use crate::diagnostics::convert;
use crate::files::Text;
use crate::metadata::Metadata;
use crate::workspace::Workspace;

pub(crate) const FIX_ALL: &str = "source.fixAll.ctf2";

/// A longer edit is described by the help of its diagnostic.
const LONGEST_QUOTED: usize = 60;

pub(crate) fn actions(workspace: &mut Workspace, params: CodeActionParams) -> Vec<CodeAction> {
    let (uri, asked, only) = (params.text_document.uri, params.range, params.context.only);
    let Some(metadata) = workspace.editable(&uri) else { return Vec::new() };
    let is_named = |kind: &str| only.iter().flatten().any(|it| kind.starts_with(it.as_str()));
    let mut actions = Vec::new();
    if only.is_none() || is_named(CodeActionKind::QUICKFIX.as_str()) {
        let near = metadata.report().diagnostics().iter().filter(|it| {
            let found = metadata.locate(it.place());
            found.uri == uri
                && found.range.start.line <= asked.end.line
                && asked.start.line <= found.range.end.line
        });
        actions.extend(near.filter_map(|it| Some(quick_fix(&metadata, it, it.fix()?))));
        // Few editors have a command for a source action, so a safe fix brings this one along.
        if actions.iter().any(|it| it.is_preferred == Some(true)) && metadata.fixed().count > 1 {
            actions.extend(fix_all(&metadata, CodeActionKind::QUICKFIX));
        }
    }
    if is_named(FIX_ALL) {
        actions.extend(fix_all(&metadata, FIX_ALL.into()));
    }
    actions
}

fn quick_fix(metadata: &Metadata, found: &ctf2::Diagnostic, fix: &Fix) -> CodeAction {
    let edits = fix.edits().iter().map(|edit| {
        let file = metadata.file_of(edit.place());
        let range = match file.is_open {
            true => file.text.range_in_whole(edit.bytes()),
            false => metadata.locate(edit.place()).range,
        };
        (file.uri.clone(), TextEdit::new(range, edit.text().to_owned()))
    });
    let general = || format!("Fix: {}", found.help().unwrap_or(found.message()));
    CodeAction {
        title: short_title(fix.edits()).unwrap_or_else(general),
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![convert(found, |place| metadata.locate(place))]),
        edit: Some(workspace_edit(edits)),
        is_preferred: Some(fix.applicability() == Applicability::Safe),
        ..CodeAction::default()
    }
}

fn short_title(edits: &[Edit]) -> Option<String> {
    let [edit] = edits else { return None };
    let (text, bytes) = edit.place().source()?;
    let (old, new) = (text[bytes].trim(), edit.text().trim());
    let is_short = |it: &str| it.len() <= LONGEST_QUOTED && !it.contains(char::is_control);
    match (old, new) {
        ("", "") => None,
        _ if !is_short(old) || !is_short(new) => None,
        ("", _) => Some(format!("Insert {}", quoted(new))),
        (_, "") => Some(format!("Remove {}", quoted(old))),
        _ => Some(format!("Replace {} with {}", quoted(old), quoted(new))),
    }
}

fn fix_all(metadata: &Metadata, kind: CodeActionKind) -> Option<CodeAction> {
    let fixed = Some(metadata.fixed()).filter(|it| it.count > 0)?;
    let edits = metadata.files.iter().zip(fixed.input.files()).filter_map(|(file, (_, new))| {
        // A file that is not open may be another project's, and the user would not see it change.
        let new =
            str::from_utf8(new).ok().filter(|&new| file.is_open && new != file.text.whole())?;
        Some((file.uri.clone(), difference(&file.text, new)))
    });
    let edits = Some(Vec::from_iter(edits)).filter(|it| !it.is_empty())?;
    Some(CodeAction {
        title: "Make all safe fixes".to_owned(),
        kind: Some(kind),
        edit: Some(workspace_edit(edits)),
        ..CodeAction::default()
    })
}

/// One edit that replaces whole lines, from the first that differs to the last.
fn difference(old: &Text, new: &str) -> TextEdit {
    fn common<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> usize {
        pairs.take_while(|(a, b)| a == b).map(|(line, _)| line.len()).sum()
    }
    let lines = |text| str::split_inclusive(text, '\n');
    let start = common(lines(old.whole()).zip(lines(new)));
    let kept = common(lines(&old.whole()[start..]).rev().zip(lines(&new[start..]).rev()));
    let range = old.range_in_whole(start..old.whole().len() - kept);
    TextEdit::new(range, new[start..new.len() - kept].to_owned())
}

pub(crate) fn workspace_edit(edits: impl IntoIterator<Item = (Uri, TextEdit)>) -> WorkspaceEdit {
    let mut all = WorkspaceEdit::default();
    for (uri, edit) in edits {
        all.changes.get_or_insert_default().entry(uri).or_default().push(edit);
    }
    all
}
