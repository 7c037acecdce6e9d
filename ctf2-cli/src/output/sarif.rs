//! SARIF 2.1.0, the format of code scanning services.

use std::io::{self, Write};
use std::path::Path;

use ctf2::diagnostics::wording::inert_json;
use ctf2::diagnostics::{Edit, Fix};
use ctf2::{Diagnostic, Place, Report};
use serde_json::{Value, json};

/// The results of one run, and the rules that they break.
#[derive(Default)]
pub(crate) struct Log {
    rules: Vec<Value>,
    results: Vec<Value>,
    failures: Vec<Value>,
}

/// What results of one code have in common.
pub(crate) struct Rule<'a> {
    pub(crate) code: &'a str,
    pub(crate) level: &'a str,
    pub(crate) summary: &'a str,
    pub(crate) explanation: &'a str,
    pub(crate) help: &'a str,
}

/// One result.
pub(crate) struct Entry<'a> {
    /// `error`, `warning` or `note`.
    pub(crate) level: &'a str,
    pub(crate) lines: Vec<String>,
    pub(crate) file: &'a str,
    /// The text in `file`, if there is any to point at.
    pub(crate) place: Option<&'a Place>,
    /// Other places, each with the words that link to it.
    pub(crate) related: Vec<(&'a Place, String)>,
    pub(crate) is_suppressed: bool,
}

impl Log {
    pub(super) fn add_report(&mut self, report: &Report) {
        report.diagnostics().iter().for_each(|it| self.add_diagnostic(it, report));
    }

    fn add_diagnostic(&mut self, diagnostic: &Diagnostic, report: &Report) {
        let (rule, own) = (diagnostic.rule(), diagnostic.place());
        // A data stream has no lines, so its fault goes on the line that describes the data.
        let mut places = std::iter::once(own).chain(diagnostic.related().map(|it| it.0));
        let place = places.find(|it| it.line().is_some());
        let metadata = if report.dialect().is_some() { report.file() } else { own.file() };
        let byte =
            own.byte_offset().map(|offset| (own, format!("at byte {offset} of {}", own.file())));
        let related = diagnostic.related().map(|(place, note)| (place, note.to_owned()));
        let help = diagnostic.help().map(|help| format!("help: {help}"));
        let entry = Entry {
            level: &diagnostic.severity().to_string(),
            lines: std::iter::once(diagnostic.message().to_owned()).chain(help).collect(),
            file: place.map_or(metadata, Place::file),
            place,
            related: byte.into_iter().chain(related).collect(),
            is_suppressed: false,
        };
        let rule = Rule {
            code: rule.code(),
            level: &rule.severity().to_string(),
            summary: rule.summary(),
            explanation: &rule.explanation(),
            help: &format!("See {}, or run `ctf2 explain {}`.", rule.reference(), rule.code()),
        };
        self.add(&rule, &entry);
        if let Some((fix, result)) = diagnostic.fix().zip(self.results.last_mut()) {
            result["fixes"] =
                json!([fix_object(fix, diagnostic.help().unwrap_or(diagnostic.message()))]);
        }
    }

    pub(crate) fn add(&mut self, rule: &Rule, entry: &Entry) {
        // GitHub drops a result that has no line.
        let region = entry.place.and_then(text_region).unwrap_or_else(|| json!({"startLine": 1}));
        let related = (1..).zip(&entry.related).map(|(id, (place, words))| {
            json!({"id": id, "physicalLocation": location(place), "message": message(words)})
        });
        let mut result = json!({
            "ruleId": rule.code,
            "ruleIndex": self.index_of(rule),
            "level": entry.level,
            "message": linked_message(entry),
            "locations": [{"physicalLocation": {
                "artifactLocation": {"uri": uri(entry.file)},
                "region": region,
            }}],
            "relatedLocations": related.collect::<Vec<_>>(),
        });
        if entry.is_suppressed {
            result["suppressions"] = json!([{"kind": "external", "status": "accepted"}]);
        }
        self.results.push(result);
    }

    fn index_of(&mut self, rule: &Rule) -> usize {
        self.rules.iter().position(|it| it["id"] == rule.code).unwrap_or_else(|| {
            self.rules.push(json!({
                "id": rule.code,
                "shortDescription": message(rule.summary),
                "fullDescription": message(rule.explanation),
                "help": {"text": rule.help},
                "defaultConfiguration": {"level": rule.level},
            }));
            self.rules.len() - 1
        })
    }

    /// Records a trace that could not be read, so that the log does not claim success.
    pub(super) fn add_failure(&mut self, error: &io::Error) {
        self.failures.push(json!({"level": "error", "message": message(&error.to_string())}));
    }

    pub(crate) fn write(self, out: &mut impl Write) -> io::Result<()> {
        let log = json!({
            "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": {"driver": {
                    "name": "ctf2",
                    "version": env!("CARGO_PKG_VERSION"),
                    "rules": self.rules,
                }},
                "invocations": [{
                    "executionSuccessful": self.failures.is_empty(),
                    "toolExecutionNotifications": self.failures,
                }],
                "columnKind": "unicodeCodePoints",
                "results": self.results,
            }],
        });
        writeln!(out, "{}", inert_json(&serde_json::to_string_pretty(&log)?))
    }
}

fn fix_object(fix: &Fix, description: &str) -> Value {
    let replacement = |edit: &Edit| {
        let mut region = text_region(edit.place()).unwrap_or_default();
        (region["byteOffset"], region["byteLength"]) =
            (edit.bytes().start.into(), edit.bytes().len().into());
        json!({"deletedRegion": region, "insertedContent": {"text": edit.text()}})
    };
    let changes = fix.edits().chunk_by(|a, b| a.place().file() == b.place().file()).map(|edits| {
        json!({
            "artifactLocation": {"uri": uri(edits[0].place().file())},
            "replacements": Vec::from_iter(edits.iter().map(replacement)),
        })
    });
    json!({
        "description": message(description),
        "artifactChanges": Vec::from_iter(changes),
        "properties": {"applicability": fix.applicability()},
    })
}

/// Viewers show a related location only if the message links to it.
fn linked_message(entry: &Entry) -> Value {
    let text = entry.lines.join("\n");
    if entry.related.is_empty() {
        return message(&text);
    }
    let links = (1..).zip(&entry.related).map(|(id, it)| format!("\n[{}]({id})", escaped(&it.1)));
    json!({"text": escaped(&text) + &links.collect::<String>()})
}

/// A message with no link. Some viewers show backslashes, so brackets get them only if they must.
fn message(text: &str) -> Value {
    json!({"text": if text.contains("](") { escaped(text) } else { without_placeholders(text) }})
}

/// In a SARIF message, `[text](target)` is a link.
fn escaped(text: &str) -> String {
    without_placeholders(text).replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]")
}

/// In a SARIF message, `{0}` is a placeholder.
fn without_placeholders(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

fn location(place: &Place) -> Value {
    let region = text_region(place).unwrap_or_else(|| match place.byte_offset() {
        Some(offset) => json!({"byteOffset": offset}),
        None => json!({"startLine": 1}),
    });
    json!({"artifactLocation": {"uri": uri(place.file())}, "region": region})
}

fn text_region(place: &Place) -> Option<Value> {
    let (line, column, (end_line, end_column)) = (place.line()?, place.column()?, place.end()?);
    Some(
        json!({"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column}),
    )
}

fn uri(file: &str) -> String {
    let scheme = if Path::new(file).has_root() { "file://" } else { "" };
    let encoded = file.bytes().map(|byte| match byte {
        _ if std::path::is_separator(byte.into()) => "/".to_owned(),
        _ if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) => {
            char::from(byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    });
    std::iter::once(scheme.to_owned()).chain(encoded).collect()
}
