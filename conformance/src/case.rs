//! Cases, as their paths describe them.

use std::io;
use std::path::PathBuf;

use ctf2::{Dialect, Rule};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::suite;

const LAYOUT: &str = "a case is cases/<dialect>/valid/<what>.<json|tsdl> or \
    cases/<dialect>/<invalid|warning>/<codes joined by +>.<what>.<json|tsdl>, \
    or a folder of such a name with no extension";

/// What `ctf2 check` says about a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Nothing.
    Valid,
    /// Warnings only.
    Warning,
    /// At least one error.
    Invalid,
}

/// A metadata file, or a trace folder.
#[derive(Debug)]
pub struct Case {
    /// The path beneath `cases`, with `/` between its three parts.
    pub name: String,
    /// The dialect of the metadata.
    pub dialect: Dialect,
    /// What `check` says.
    pub verdict: Verdict,
    /// The rules that it breaks.
    pub rules: Vec<&'static Rule>,
    /// The part of the name that says what the case shows.
    pub what: String,
    /// Whether it is a folder, with data streams.
    pub has_data: bool,
}

impl Case {
    /// Every case, in the order of their names.
    pub fn all() -> io::Result<Vec<Self>> {
        let cases = suite().join("cases");
        let entries = WalkDir::new(&cases).min_depth(3).max_depth(3).sort_by_file_name();
        let read = |entry: walkdir::DirEntry| {
            let parts = entry.path().iter().skip(cases.iter().count());
            let name = parts.map(|it| it.to_string_lossy()).collect::<Vec<_>>().join("/");
            Self::named(&name, entry.path().is_dir())
                .map_err(|fault| io::Error::other(format!("cases/{name}: {fault}")))
        };
        entries.into_iter().map(|entry| read(entry?)).collect()
    }

    fn named(name: &str, has_data: bool) -> Result<Self, String> {
        let [dialect, verdict, file] = name.split('/').collect::<Vec<_>>()[..] else {
            return Err(LAYOUT.into());
        };
        let dialects = [Dialect::Ctf2, Dialect::Proposal, Dialect::Tsdl];
        let dialect = dialects.into_iter().find(|it| it.name() == dialect).ok_or(LAYOUT)?;
        let verdict = serde_json::from_value(verdict.into()).map_err(|_| LAYOUT)?;
        let extension = if has_data { "" } else { Self::extension(dialect) };
        let stem = file.strip_suffix(extension).ok_or(LAYOUT)?;
        let (codes, what) = match verdict {
            Verdict::Valid => ("", stem),
            _ => stem.split_once('.').ok_or(LAYOUT)?,
        };
        let rule = |code| ctf2::rule(code).ok_or(format!("no rule has the code `{code}`"));
        let rules = codes.split_terminator('+').map(rule).collect::<Result<_, _>>()?;
        Ok(Self { name: name.into(), dialect, verdict, rules, what: what.into(), has_data })
    }

    /// How the name of a file case ends.
    pub fn extension(dialect: Dialect) -> &'static str {
        if dialect == Dialect::Tsdl { ".tsdl" } else { ".json" }
    }

    /// The file or the folder.
    pub fn path(&self) -> PathBuf {
        suite().join("cases").join(&self.name)
    }

    /// The metadata file.
    pub fn metadata(&self) -> PathBuf {
        if self.has_data { self.path().join("metadata") } else { self.path() }
    }
}

/// The rules that the bad example of `rule` breaks, that one first.
pub fn broken_by_example(rule: &'static Rule) -> Vec<&'static Rule> {
    std::iter::once(rule).chain(rule.example().alongside.and_then(ctf2::rule)).collect()
}

/// Whether a trace alone can break the rule. The other rules need a conversion, a reader or a
/// user's schema, so only their own examples test them.
pub fn has_case(rule: &Rule) -> bool {
    matches!(rule.command(), "check" | "check --data")
}
