//! The requests that an analysis answers.

use ctf2::analysis::{Analysis, OutlineItem, SymbolKind};
use ctf2::diagnostics::wording::visible;
use lsp_server::ErrorCode;
use lsp_types::request::{self as asked, Request};
use lsp_types::{
    CompletionItem, CompletionItemKind, DocumentSymbolParams, Hover, HoverContents, Location,
    MarkupContent, MarkupKind, TextDocumentPositionParams, TextEdit,
};
use serde_json::{Value, from_value, json};

use crate::metadata::Metadata;
use crate::rename::rename;
use crate::server::{Answer, error, invalid};
use crate::workspace::Workspace;

/// A position in some metadata.
struct Cursor<'a> {
    metadata: &'a Metadata,
    analysis: &'a Analysis,
    file: &'a str,
    offset: usize,
}

pub(crate) fn answer(
    workspace: &mut Workspace,
    method: &str,
    params: Value,
    shows_markdown: bool,
) -> Answer<Value> {
    let mut at_cursor = |ask: &dyn Fn(Cursor) -> Answer<Value>| {
        let TextDocumentPositionParams { text_document, position } =
            from_value(params.clone()).map_err(invalid)?;
        let Some(metadata) = workspace.metadata(&text_document.uri) else { return Ok(Value::Null) };
        let Some(file) = metadata.file(&text_document.uri) else { return Ok(Value::Null) };
        let (analysis, offset) = (metadata.analysis(), file.text.offset(position));
        ask(Cursor { metadata: &metadata, analysis, file: &file.name, offset })
    };
    match method {
        asked::Completion::METHOD => at_cursor(&|it| Ok(json!(it.completions()))),
        asked::GotoDefinition::METHOD => at_cursor(&|it| Ok(json!(it.definitions()))),
        asked::HoverRequest::METHOD => at_cursor(&|it| Ok(json!(it.hover(shows_markdown)))),
        asked::References::METHOD => at_cursor(&|it| {
            Ok(json!(it.references(params["context"]["includeDeclaration"] == true)))
        }),
        asked::PrepareRenameRequest::METHOD => at_cursor(&|it| {
            let name = it.analysis.renameable(it.file, it.offset);
            Ok(json!(name.map(|place| it.metadata.locate(&place).range)))
        }),
        asked::Rename::METHOD => {
            Ok(json!(rename(workspace, from_value(params).map_err(invalid)?)?))
        }
        asked::DocumentSymbolRequest::METHOD => {
            Ok(json!(outline(workspace, from_value(params).map_err(invalid)?)))
        }
        _ => Err(error(ErrorCode::MethodNotFound, format!("ctf2 does not answer {method}"))),
    }
}

impl Cursor<'_> {
    fn definitions(&self) -> Vec<Location> {
        let places = self.analysis.definitions(self.file, self.offset);
        places.iter().map(|place| self.metadata.locate(place)).collect()
    }

    fn references(&self, with_definitions: bool) -> Vec<Location> {
        let mut locations = if with_definitions { self.definitions() } else { Vec::new() };
        let uses = self.analysis.references(self.file, self.offset);
        locations.extend(uses.iter().map(|place| self.metadata.locate(place)));
        locations
    }

    fn hover(&self, shows_markdown: bool) -> Option<Hover> {
        let hover = self.analysis.hover(self.file, self.offset)?;
        let (kind, facts) = match shows_markdown {
            true if !hover.facts.is_empty() => (MarkupKind::Markdown, fenced(&hover.facts)),
            true => (MarkupKind::Markdown, hover.facts),
            false => (MarkupKind::PlainText, hover.facts),
        };
        let value = format!("{facts}\n\n{}", hover.meaning).trim().to_owned();
        let range = Some(self.metadata.locate(&hover.place).range);
        Some(Hover { contents: HoverContents::Markup(MarkupContent { kind, value }), range })
    }

    fn completions(&self) -> Option<Vec<CompletionItem>> {
        let found = self.analysis.completions(self.file, self.offset)?;
        let range = self.metadata.locate(&found.place).range;
        let items = found.items.into_iter().enumerate().map(|(rank, it)| CompletionItem {
            label: visible(&it.text).to_string(),
            kind: Some(match it.kind {
                Some(SymbolKind::Type) => CompletionItemKind::STRUCT,
                Some(SymbolKind::Field) => CompletionItemKind::FIELD,
                Some(_) => CompletionItemKind::CONSTANT,
                None => CompletionItemKind::KEYWORD,
            }),
            detail: Some(it.detail).filter(|it| !it.is_empty()),
            sort_text: Some(format!("{rank:08}")),
            text_edit: Some(TextEdit::new(range, it.text.clone()).into()),
            ..CompletionItem::default()
        });
        Some(items.collect())
    }
}

/// `text` as a block of code, which nothing in it can close.
fn fenced(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}text\n{text}\n{fence}")
}

fn outline(workspace: &mut Workspace, params: DocumentSymbolParams) -> Option<Vec<Value>> {
    let uri = params.text_document.uri;
    let metadata = workspace.metadata(&uri)?;
    let items = metadata.analysis().outline(&metadata.file(&uri)?.name);
    Some(items.iter().map(|item| symbol(&metadata, item)).collect())
}

fn symbol(metadata: &Metadata, item: &OutlineItem) -> Value {
    use lsp_types::SymbolKind as Shown;
    json!({
        // The protocol allows no blank name.
        "name": if item.name.trim().is_empty() { format!("{:?}", item.name) } else { visible(&item.name).to_string() },
        "detail": item.detail,
        "kind": match item.kind {
            SymbolKind::Trace => Shown::MODULE,
            SymbolKind::Stream => Shown::NAMESPACE,
            SymbolKind::Event => Shown::EVENT,
            SymbolKind::Type => Shown::STRUCT,
            SymbolKind::Field => Shown::FIELD,
            _ => Shown::CONSTANT,
        },
        "range": metadata.locate(&item.extent).range,
        "selectionRange": metadata.locate(&item.place).range,
        "children": Vec::from_iter(item.children.iter().map(|it| symbol(metadata, it))),
    })
}
