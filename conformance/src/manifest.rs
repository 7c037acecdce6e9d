//! `manifest.json`: the cases, for programs in any language.

use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::{Case, Verdict, area};

/// Rules that state a limit of this toolkit, which another reader need not share.
const OWN_LIMITS: &[&str] = &["integer-out-of-range", "integer-too-wide", "limit-exceeded"];

/// What a conforming reader does with a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Expected {
    /// It reads it.
    Accept,
    /// It ends with an error.
    Refuse,
    /// It does one or the other, and neither crashes nor hangs.
    Either,
}

/// One case. The README describes the keys.
#[derive(Debug, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct Entry {
    pub case: String,
    pub dialect: String,
    pub data: bool,
    pub verdict: Verdict,
    pub expected: Expected,
    pub area: String,
    pub rules: Vec<String>,
    pub specification: Vec<String>,
}

impl From<&Case> for Entry {
    fn from(case: &Case) -> Self {
        let binding = case.rules.iter().find(|rule| {
            rule.severity() == ctf2::Severity::Error && !OWN_LIMITS.contains(&rule.code())
        });
        let expected = match (case.verdict, binding) {
            (Verdict::Valid, _) => Expected::Accept,
            (Verdict::Invalid, Some(_)) => Expected::Refuse,
            _ => Expected::Either,
        };
        let valid_area = if case.has_data { "valid data" } else { "valid metadata" };
        Self {
            case: format!("cases/{}", case.name),
            dialect: case.dialect.name().into(),
            data: case.has_data,
            verdict: case.verdict,
            expected,
            area: binding.or(case.rules.first()).map_or(valid_area, |rule| area::of(rule)).into(),
            rules: case.rules.iter().map(|rule| rule.code().into()).collect(),
            specification: case.rules.iter().map(|rule| rule.reference().into()).collect(),
        }
    }
}

/// The text of the manifest: a JSON array, with a line for each case.
pub fn manifest(cases: &[Case]) -> serde_json::Result<String> {
    let lines = cases.iter().map(|case| serde_json::to_string(&Entry::from(case)));
    Ok(format!("[\n{}\n]\n", lines.collect::<Result<Vec<_>, _>>()?.join(",\n")))
}

/// The entries of the manifest in the folder `suite`.
pub fn read_manifest(suite: &Path) -> io::Result<Vec<Entry>> {
    let path = suite.join("manifest.json");
    let entries = fs::read(&path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
    entries.map_err(|error| io::Error::other(format!("cannot read {}: {error}", path.display())))
}
