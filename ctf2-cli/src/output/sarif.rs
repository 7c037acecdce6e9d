//! SARIF 2.1.0, the format of code scanning services.

use std::io::{self, Write};
use std::path::Path;

use ctf2::{Diagnostic, Place, Rule};
use serde_json::{Value, json};

/// The results of one run, and the rules that they break.
#[derive(Default)]
pub(super) struct Log {
    rules: Vec<&'static Rule>,
    results: Vec<Value>,
    failures: Vec<Value>,
}

impl Log {
    pub(super) fn add(&mut self, diagnostic: &Diagnostic) {
        let rule_index =
            self.rules.iter().position(|rule| rule.code() == diagnostic.code()).unwrap_or_else(
                || {
                    self.rules.push(diagnostic.rule());
                    self.rules.len() - 1
                },
            );
        let help = diagnostic.help().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
        let related = diagnostic.related().enumerate().map(|(id, (place, note))| {
            json!({"id": id, "physicalLocation": location(place), "message": message(note)})
        });
        self.results.push(json!({
            "ruleId": diagnostic.code(),
            "ruleIndex": rule_index,
            "level": diagnostic.severity().to_string(),
            "message": message(&format!("{}{help}", diagnostic.message())),
            "locations": [{"physicalLocation": location(diagnostic.place())}],
            "relatedLocations": related.collect::<Vec<_>>(),
        }));
    }

    /// Without this, the log of a run that could read nothing would say that all is well.
    pub(super) fn add_failure(&mut self, error: &io::Error) {
        self.failures.push(json!({"level": "error", "message": message(&error.to_string())}));
    }

    pub(super) fn write(self, out: &mut impl Write) -> io::Result<()> {
        let rules = self.rules.iter().map(|rule| {
            json!({
                "id": rule.code(),
                "shortDescription": message(rule.summary()),
                "fullDescription": message(&rule.explanation()),
                "help": {"text": format!("See {}, or run `ctf2 explain {}`.", rule.reference(), rule.code())},
                "defaultConfiguration": {"level": rule.severity().to_string()},
            })
        });
        let log = json!({
            "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": {"driver": {
                    "name": "ctf2",
                    "version": env!("CARGO_PKG_VERSION"),
                    "rules": rules.collect::<Vec<_>>(),
                }},
                "invocations": [{
                    "executionSuccessful": self.failures.is_empty(),
                    "toolExecutionNotifications": self.failures,
                }],
                "columnKind": "unicodeCodePoints",
                "results": self.results,
            }],
        });
        super::json::write_line(out, &serde_json::to_string_pretty(&log)?)
    }
}

/// In a SARIF message, `[text](target)` is a link and `{0}` a placeholder.
fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    if !text.contains("](") {
        return json!({"text": text});
    }
    json!({"text": text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]")})
}

fn location(place: &Place) -> Value {
    let mut location = json!({"artifactLocation": {"uri": uri(place.file())}});
    if let (Some(line), Some(column), Some((end_line, end_column))) =
        (place.line(), place.column(), place.end())
    {
        location["region"] = json!({"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column});
    } else if let Some(offset) = place.byte_offset() {
        location["region"] = json!({"byteOffset": offset});
    }
    location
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
