//! From the text of a project file to its entries, or to its faults.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ctf2_diagnostics::wording::{did_you_mean, list, nearest, quoted, visible};
use ctf2_diagnostics::{Finding, Findings, Source, Span, rules};
use serde::Deserialize;
use toml::Spanned;

use super::{Entry, SEPARATOR_CODE, without_dots};
use crate::diff::ChangeKind;
use crate::{Input, Reader, Report, Rule, Schema, Severity};

rules! {
    /// The project file has a fault.
    ///
    /// `ctf2.toml` says which files make up each metadata, and how it is checked. A key, a name or
    /// a path that means nothing would leave something unchecked, so the file is not used until it
    /// is mended.
    INVALID_PROJECT = error("invalid-project", "docs/project.md")
        .reported_by("check ctf2.toml")
        .example("□", "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };\n")
        .file("ctf2.toml", "[[metadata]]\n«file|files» = [\"trace/metadata\"]\n");
}

const HOW_TO_LIST: &str = "write a line `[[metadata]]`, and under it `files = [\"metadata.tsdl\"]`";
const USE_SLASHES: &str = "write `/` between folders, on Windows too";

type Word = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenProject {
    #[serde(default)]
    metadata: Vec<WrittenEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", expecting = "a `[[metadata]]` table")]
struct WrittenEntry {
    files: Spanned<Vec<Word>>,
    #[serde(default)]
    readers: Vec<Word>,
    #[serde(default)]
    allow: Vec<Word>,
    schema: Option<Word>,
    #[serde(default)]
    allow_changes: Vec<Word>,
    #[serde(default)]
    upgraded: bool,
}

pub(super) fn entries(path: &Path) -> Result<Vec<Entry>, Report> {
    let input = read_file(path);
    let bytes = input.as_ref().map_or(&[][..], Input::bytes);
    let mut source = Source::default();
    let unmarked = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    source.append(path.display().to_string(), unmarked.to_vec());

    let folder = path.parent().unwrap_or(path);
    let mut resolver = Resolver { folder, findings: Findings::default() };
    let readable = input.map_err(|error| Box::new(Finding::new(&INVALID_PROJECT, error)));
    let entries = match readable.and_then(|_| parse(&source)) {
        Ok(written) => written.iter().map(|it| resolver.entry(it)).collect(),
        Err(fault) => {
            resolver.findings.push(*fault);
            Vec::new()
        }
    };
    match resolver.findings.has_errors() {
        true => Err(resolver.findings.into_report(&Arc::new(source))),
        false => Ok(entries),
    }
}

fn read_file(path: &Path) -> Result<Input, String> {
    // Opening a pipe would block.
    match path.exists() && !path.is_file() {
        true => Err(format!("{} is not a file", path.display())),
        false => Input::read(path).map_err(|error| error.to_string()),
    }
}

fn parse(source: &Source) -> Result<Vec<WrittenEntry>, Box<Finding>> {
    let fault = match (source.replacements().first(), toml::from_str(source.text())) {
        (Some(span), _) => fault(span.range(), "this is not UTF-8").help("save the file as UTF-8"),
        (None, Err(error)) => explain(&error, source.text()),
        (None, Ok(WrittenProject { metadata })) if !metadata.is_empty() => return Ok(metadata),
        (None, Ok(_)) => fault(0..0, "the project lists no metadata").help(HOW_TO_LIST),
    };
    Err(Box::new(fault))
}

/// Puts the errors that people meet most in the words of TOML, where serde has those of Rust.
fn explain(error: &toml::de::Error, text: &str) -> Finding {
    let (span, message) = (error.span().unwrap_or_default(), error.message());
    let unknown = message.strip_prefix("unknown field `");
    if let Some((key, expected)) = unknown.and_then(|it| it.rsplit_once("`, expected")) {
        let keys = expected.split('`').skip(1).step_by(2);
        let help = did_you_mean(key, keys.clone()).unwrap_or_else(|| match expected {
            " `metadata`" => HOW_TO_LIST.to_owned(),
            _ => format!("an entry has {}", list(keys, "and")),
        });
        return fault(span, format!("there is no key {} here", quoted(key))).help(help);
    }
    let written = text.get(span.clone()).unwrap_or_default();
    match message {
        "missing field `files`" => fault(span, "this entry has no `files`").help(HOW_TO_LIST),
        "invalid type: map, expected a sequence" if written.contains("metadata") => {
            fault(span, "an entry opens with double brackets").help("write `[[metadata]]`")
        }
        _ if message.ends_with("expected a sequence") => {
            fault(span, "this must be a list").help("write it as `[\"one\", \"two\"]`")
        }
        _ if message.starts_with("missing escaped value") => {
            fault(span, "a backslash opens an escape here").help(USE_SLASHES)
        }
        _ => fault(span, visible(message).to_string()),
    }
}

fn fault(span: Range<usize>, message: impl Into<String>) -> Finding {
    Finding::new(&INVALID_PROJECT, message).at(Span::new(span.start, span.end))
}

/// Looks up the paths and the names of entries.
struct Resolver<'a> {
    folder: &'a Path,
    findings: Findings,
}

impl Resolver<'_> {
    fn entry(&mut self, written: &WrittenEntry) -> Entry {
        if written.files.get_ref().is_empty() {
            let finding = fault(written.files.span(), "this entry lists no file");
            self.findings.push(finding.help("name at least one, or remove the entry"));
        }
        let (mut files, mut identities, mut seen) =
            (Vec::new(), Vec::new(), foldhash::HashSet::default());
        for word in written.files.get_ref() {
            let Some((file, identity)) = self.file(word) else { continue };
            if !seen.insert(identity.clone()) {
                let message = format!("{} is in this entry already", quoted(word.get_ref()));
                self.findings.push(fault(word.span(), message).help("list each file once"));
            }
            files.push(file);
            identities.push(identity);
        }
        Entry {
            files,
            identities,
            readers: self.each(&written.readers, reader),
            allowed: self.each(&written.allow, warning),
            schema: written.schema.as_ref().and_then(|it| self.schema(it)),
            allowed_changes: self.each(&written.allow_changes, change),
            is_upgraded: written.upgraded,
        }
    }

    fn each<T>(&mut self, words: &[Word], look_up: fn(&str) -> Result<T, Unknown>) -> Vec<T> {
        let found = words.iter().map(|word| {
            look_up(word.get_ref()).map_err(|(message, help)| {
                let message = format!("{} {message}", quoted(word.get_ref()));
                self.findings.push(fault(word.span(), message).help(help));
            })
        });
        found.flatten().collect()
    }

    /// The path that `word` names, and its canonical form.
    fn file(&mut self, word: &Word) -> Option<(PathBuf, PathBuf)> {
        let (name, path) = (word.get_ref(), without_dots(&self.folder.join(word.get_ref())));
        let message = match path.canonicalize() {
            Ok(identity) if identity.is_file() => return Some((path, identity)),
            Ok(_) => format!("{} is not a file", quoted(name)),
            Err(error) => format!("cannot find {}: {error}", quoted(name)),
        };
        let help = match similar_file(&path) {
            _ if name.contains(['*', '?']) => "list each file: patterns are not expanded".into(),
            _ if name.contains(|it: char| it == '\\' || it.is_control()) => USE_SLASHES.into(),
            Some(meant) => format!("did you mean {}?", quoted(&meant)),
            None => "a path is relative to the folder of the project file".into(),
        };
        self.findings.push(fault(word.span(), message).help(help));
        None
    }

    fn schema(&mut self, word: &Word) -> Option<Schema> {
        let text = fs::read_to_string(self.file(word)?.0).map_err(|error| error.to_string());
        let schema = text.and_then(|it| Schema::new(&it).map_err(|error| error.to_string()));
        let report = |error: String| {
            let message = format!("cannot use this schema: {}", visible(&error));
            self.findings.push(fault(word.span(), message));
        };
        schema.map_err(report).ok()
    }
}

/// The name of the file that `path` most likely means: in it if it is a trace, or else beside it.
fn similar_file(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_str()?;
    if path.join("metadata").is_file() {
        return Some(format!("{name}/metadata"));
    }
    let siblings = fs::read_dir(Path::new(".").join(path.parent()?)).ok()?;
    let names: Vec<_> = siblings.filter_map(|it| it.ok()?.file_name().into_string().ok()).collect();
    nearest(name, names.iter().map(String::as_str)).map(str::to_owned)
}

/// What is wrong with a name, and the help.
type Unknown = (&'static str, String);

pub(super) fn reader_names() -> impl Iterator<Item = &'static str> + Clone {
    Reader::ALL.iter().map(|it| it.name())
}

pub(super) fn warning_codes() -> impl Iterator<Item = &'static str> {
    crate::rules().filter(|it| it.severity() == Severity::Warning).map(Rule::code)
}

pub(super) fn change_codes() -> impl Iterator<Item = &'static str> {
    ChangeKind::ALL.iter().map(|it| it.code)
}

fn reader(name: &str) -> Result<Reader, Unknown> {
    Reader::from_name(name).ok_or_else(|| {
        let all = || format!("the readers are {}", list(reader_names(), "and"));
        ("is not a known reader", did_you_mean(name, reader_names()).unwrap_or_else(all))
    })
}

fn warning(code: &str) -> Result<&'static str, Unknown> {
    const IS_ERROR: &str = "is an error, and `allow` takes only warnings";
    warning_codes().find(|it| *it == code).ok_or_else(|| match crate::rule(code) {
        Some(_) if code == SEPARATOR_CODE => {
            (IS_ERROR, "if the build upgrades these files, write `upgraded = true`".into())
        }
        Some(_) => (IS_ERROR, format!("`ctf2 explain {code}` says how to mend it")),
        None if change_codes().any(|it| it == code) => {
            ("is the code of a change", "list it in `allow-changes`".into())
        }
        None => ("is not the code of a warning", similar_code(code, warning_codes())),
    })
}

fn change(code: &str) -> Result<&'static str, Unknown> {
    change_codes().find(|it| *it == code).ok_or_else(|| {
        match warning_codes().any(|it| it == code) {
            true => ("is the code of a warning", "list it in `allow`".into()),
            false => ("is not the code of a change", similar_code(code, change_codes())),
        }
    })
}

fn similar_code(code: &str, known: impl Iterator<Item = &'static str>) -> String {
    match nearest(code, known) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "`ctf2 explain` lists the codes".into(),
    }
}
