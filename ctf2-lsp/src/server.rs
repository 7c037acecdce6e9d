//! The life of the server, and the way from a message to its handler.

use std::io;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};

use ctf2::layout::clipped;
use lsp_server::{ErrorCode, Message, Notification, Request, Response, ResponseError};
use lsp_types::notification::{self as notified, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use lsp_types::{LogMessageParams, MessageType};
use serde_json::{Value, from_value, json};

use crate::diagnostics::Published;
use crate::workspace::Workspace;
use crate::{actions, requests};

pub(crate) type Answer<T> = Result<T, ResponseError>;

#[derive(Default)]
pub(crate) struct Server {
    /// The messages that are yet to be sent.
    pub(crate) outbox: Vec<Message>,
    stage: Stage,
    workspace: Workspace,
    published: Published,
    shows_markdown: bool,
    watches_files: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    New,
    Running,
    ShutDown,
}

impl Server {
    pub(crate) fn is_shut_down(&self) -> bool {
        self.stage == Stage::ShutDown
    }

    pub(crate) fn receive(&mut self, message: io::Result<Message>) -> ControlFlow<()> {
        match message {
            Ok(Message::Request(Request { id, method, params })) => {
                let response_result = self.guarded(|server| server.answer(&method, params));
                self.outbox.push(Response { id, response_result }.into());
            }
            Ok(Message::Notification(it)) if it.method == notified::Exit::METHOD => {
                return ControlFlow::Break(());
            }
            Ok(Message::Notification(Notification { method, params })) => {
                let taken = self.guarded(|server| server.take(&method, params).map_err(invalid));
                taken.unwrap_or_else(|error| self.log(&format!("{method}: {}", error.message)));
            }
            Ok(Message::Response(_)) => {}
            Err(error) => {
                self.workspace.mark_texts_stale();
                self.log(&error.to_string());
            }
        }
        ControlFlow::Continue(())
    }

    pub(crate) fn publish_diagnostics(&mut self) {
        match self.guarded(|server| Ok(server.published.update(&mut server.workspace))) {
            Ok(news) => {
                news.into_iter().for_each(|it| self.notify::<notified::PublishDiagnostics>(it))
            }
            Err(error) => self.log(&error.message),
        }
    }

    /// A bug in one answer must not cost the user all the others.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Answer<T>) -> Answer<T> {
        catch_unwind(AssertUnwindSafe(|| work(self)))
            .unwrap_or_else(|_| Err(error(ErrorCode::InternalError, "this is a bug in ctf2")))
    }

    fn answer(&mut self, method: &str, params: Value) -> Answer<Value> {
        let (workspace, markdown) = (&mut self.workspace, self.shows_markdown);
        match (self.stage, method) {
            (Stage::New, asked::Initialize::METHOD) => Ok(self.initialize(&params)),
            (Stage::New, _) => {
                Err(error(ErrorCode::ServerNotInitialized, "say `initialize` first"))
            }
            (Stage::ShutDown, _) | (_, asked::Initialize::METHOD) => {
                Err(error(ErrorCode::InvalidRequest, "it is too late for this request"))
            }
            (_, asked::Shutdown::METHOD) => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            (_, asked::CodeActionRequest::METHOD) => {
                Ok(json!(actions::actions(workspace, from_value(params).map_err(invalid)?)))
            }
            _ => requests::answer(workspace, method, params, markdown),
        }
    }

    /// Only two capabilities matter, so a client is not refused for a fault in the others.
    fn initialize(&mut self, params: &Value) -> Value {
        let client = &params["capabilities"];
        let formats = client["textDocument"]["hover"]["contentFormat"].as_array();
        self.shows_markdown = formats.is_some_and(|it| it.contains(&json!("markdown")));
        self.watches_files =
            client["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true;
        self.stage = Stage::Running;
        json!({
            "serverInfo": {"name": "ctf2", "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": "utf-16",
                // With whole texts, one lost message cannot put later edits in the wrong place.
                "textDocumentSync": {"openClose": true, "change": 1, "save": true},
                "codeActionProvider": {"codeActionKinds": ["quickfix", actions::FIX_ALL]},
                "completionProvider": {"triggerCharacters": ["\"", ".", "[", "<"]},
                "definitionProvider": true,
                "documentSymbolProvider": true,
                "hoverProvider": true,
                "referencesProvider": true,
                "renameProvider": {"prepareProvider": true},
            },
        })
    }

    fn take(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        match method {
            _ if self.stage != Stage::Running => {}
            notified::Initialized::METHOD if self.watches_files => self.watch_files(),
            notified::DidOpenTextDocument::METHOD => self.workspace.open(from_value(params)?),
            notified::DidChangeTextDocument::METHOD => self.workspace.change(from_value(params)?),
            notified::DidCloseTextDocument::METHOD => self.workspace.close(from_value(params)?),
            notified::DidSaveTextDocument::METHOD | notified::DidChangeWatchedFiles::METHOD => {
                self.workspace.forget_saved_files();
            }
            _ => {}
        }
        Ok(())
    }

    fn watch_files(&mut self) {
        let watchers = json!([{"globPattern": "**/{ctf2.toml,metadata,*.tsdl,*.ctf2,*.json}"}]);
        let params = json!({"registrations": [{
            "id": "files",
            "method": notified::DidChangeWatchedFiles::METHOD,
            "registerOptions": {"watchers": watchers},
        }]});
        let method = asked::RegisterCapability::METHOD.to_owned();
        self.outbox.push(Request::new(0.into(), method, params).into());
    }

    fn log(&mut self, problem: &str) {
        let message = format!("passed over: {}", clipped(problem));
        self.notify::<notified::LogMessage>(LogMessageParams { typ: MessageType::ERROR, message });
    }

    fn notify<N: notified::Notification>(&mut self, params: N::Params) {
        self.outbox.push(Notification::new(N::METHOD.to_owned(), params).into());
    }
}

pub(crate) fn error(code: ErrorCode, message: impl ToString) -> ResponseError {
    ResponseError { code: code as i32, message: message.to_string(), data: None }
}

pub(crate) fn invalid(params: serde_json::Error) -> ResponseError {
    error(ErrorCode::InvalidParams, params)
}
