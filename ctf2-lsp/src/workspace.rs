//! The open documents, and the metadata that each is a part of.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ctf2::project::{Entry, Project};
use ctf2::{Checker, Input};
use lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, Uri,
};

use crate::files::{Text, path_of, uri_of};
use crate::metadata::{File, Metadata};

/// A JSON document with none of these is some other program's.
const SIGNS_OF_CTF: [&str; 4] = ["\x1e", "\"preamble\"", "\"CTF 2\"", "\"event-record-class\""];

#[derive(Default)]
pub(crate) struct Workspace {
    /// By the text of the URI.
    documents: BTreeMap<String, Document>,
    /// Whether diagnostics may have changed since [`take_all`](Self::take_all).
    has_changed: bool,
}

struct Document {
    uri: Uri,
    path: Option<PathBuf>,
    version: i32,
    is_json: bool,
    /// Whether a message that could not be read may have changed it.
    may_be_stale: bool,
    text: Rc<Text>,
    /// Made when it is first asked for, and dropped when any of its files changes.
    metadata: Option<Rc<Metadata>>,
}

impl Workspace {
    pub(crate) fn open(&mut self, params: DidOpenTextDocumentParams) {
        let opened = params.text_document;
        let document = Document {
            path: path_of(&opened.uri),
            uri: opened.uri,
            version: opened.version,
            is_json: opened.language_id.starts_with("json"),
            may_be_stale: false,
            text: Rc::new(Text::new(opened.text)),
            metadata: None,
        };
        self.documents.insert(document.uri.to_string(), document);
        self.forget_saved_files();
    }

    pub(crate) fn change(&mut self, params: DidChangeTextDocumentParams) {
        let uri = params.text_document.uri;
        let Some(document) = self.documents.get_mut(uri.as_str()) else { return };
        document.version = params.text_document.version;
        document.may_be_stale = false;
        for change in params.content_changes {
            document.text = Rc::new(match change.range {
                Some(range) => document.text.replace(range, &change.text),
                None => Text::new(change.text),
            });
        }
        for document in self.documents.values_mut() {
            document.metadata.take_if(|it| it.file(&uri).is_some());
        }
        self.has_changed = true;
    }

    pub(crate) fn close(&mut self, params: DidCloseTextDocumentParams) {
        self.documents.remove(params.text_document.uri.as_str());
        self.forget_saved_files();
    }

    /// Drops what was read from disk, so that the project file and closed files are read again.
    pub(crate) fn forget_saved_files(&mut self) {
        self.documents.values_mut().for_each(|it| it.metadata = None);
        self.has_changed = true;
    }

    pub(crate) fn mark_texts_stale(&mut self) {
        self.documents.values_mut().for_each(|it| it.may_be_stale = true);
    }

    /// The metadata of an open document, unless its text may be stale or its project file has a fault.
    pub(crate) fn editable(&mut self, uri: &Uri) -> Option<Rc<Metadata>> {
        self.documents.get(uri.as_str()).filter(|it| !it.may_be_stale)?;
        self.metadata(uri).filter(|it| it.project_faults.is_none())
    }

    /// Every metadata of the project that an open document lies in.
    pub(crate) fn project_of(&self, uri: &Uri) -> Vec<Rc<Metadata>> {
        let project = path_of(uri).and_then(|path| Project::find(path.parent()?).ok()?);
        project.iter().flat_map(Project::entries).filter_map(|entry| self.join(entry)).collect()
    }

    pub(crate) fn version(&self, uri: &Uri) -> Option<i32> {
        self.documents.get(uri.as_str()).map(|it| it.version)
    }

    /// The metadata of every open document, if anything has changed since the last call.
    pub(crate) fn take_all(&mut self) -> Option<Vec<Rc<Metadata>>> {
        std::mem::take(&mut self.has_changed).then_some(())?;
        let uris: Vec<_> = self.documents.values().map(|it| it.uri.clone()).collect();
        Some(uris.iter().filter_map(|uri| self.metadata(uri)).collect())
    }

    /// The metadata that an open document is a part of.
    pub(crate) fn metadata(&mut self, uri: &Uri) -> Option<Rc<Metadata>> {
        let document = self.documents.get(uri.as_str())?;
        let metadata = document.metadata.clone().or_else(|| self.assemble(document))?;
        self.documents.get_mut(uri.as_str())?.metadata = Some(metadata.clone());
        Some(metadata)
    }

    fn assemble(&self, document: &Document) -> Option<Rc<Metadata>> {
        let path = document.path.as_deref();
        let project = path.and_then(Path::parent).map_or(Ok(None), Project::find);
        if let (Ok(Some(project)), Some(path)) = (&project, path)
            && let Some(entry) = project.entry_of(path)
            && let Some(joined) = self.join(entry)
        {
            return Some(joined);
        }
        let text = document.text.whole();
        if document.is_json && !SIGNS_OF_CTF.iter().any(|sign| text.contains(sign)) {
            return None;
        }
        let mut alone = Metadata::new(Checker::new(), vec![document.part()])?;
        alone.project_faults = project.err();
        Some(Rc::new(alone))
    }

    /// The files of `entry`: as the editor has them if they are open, and else as they are saved.
    fn join(&self, entry: &Entry) -> Option<Rc<Metadata>> {
        let part = |(position, path): (usize, &PathBuf)| {
            let is_it = |it: &&Document| {
                it.path.as_ref().and_then(|it| entry.position(it)) == Some(position)
            };
            self.documents.values().find(is_it).map(Document::part).or_else(|| saved_part(path))
        };
        let parts: Vec<_> = entry.files().iter().enumerate().map(part).collect::<Option<_>>()?;
        let has_these_files = |it: &&Rc<Metadata>| {
            it.files.iter().map(|it| &it.uri).eq(parts.iter().map(|it| &it.0.uri))
        };
        let known =
            self.documents.values().filter_map(|it| it.metadata.as_ref()).find(has_these_files);
        known.cloned().or_else(|| Metadata::new(entry.checker(), parts).map(Rc::new))
    }
}

impl Document {
    fn part(&self) -> (File, Input) {
        let name = self.path.as_ref().map_or(self.uri.to_string(), |it| it.display().to_string());
        let input = Input::new(&name, self.text.whole());
        (File { uri: self.uri.clone(), name, text: self.text.clone(), is_open: true }, input)
    }
}

fn saved_part(path: &Path) -> Option<(File, Input)> {
    let input = Input::read(path).ok()?;
    let (name, text) = (input.name().to_owned(), Rc::new(Text::of_saved(input.bytes())));
    Some((File { uri: uri_of(path)?, name, text, is_open: false }, input))
}
