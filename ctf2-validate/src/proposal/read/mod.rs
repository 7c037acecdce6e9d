//! The front end for the proposal: from text to the model, reporting faults of syntax and shape.
//!
//! A property that is missing or has the wrong shape gets a made-up value. Its key is then listed
//! among the `unknown` properties of its object, which tells the rules to keep quiet about it. An
//! element of an array gets a stand-in, so that pointers into the model also fit the text.

mod neighbours;
mod objects;
mod values;

use ctf2_diagnostics::Applicability::{Safe, Unsafe};
use ctf2_diagnostics::wording::{abbreviates, nearest, quoted};
use ctf2_diagnostics::{Finding, Findings, Span, rules};
use ctf2_model::proposal::{Fragment, Metadata};

use super::example_templates;
use crate::json::{Kind, Node, Tree, UNKNOWN_TYPE, edits};

rules! {
    /// The metadata array does not have the string `"CTF 2"` first, and nowhere else.
    ///
    /// It is the version fragment, by which a reader knows the format.
    VERSION_STRING = error("version-string", "CTF2-PROP-1.0, Metadata m-array")
        .example(crate::example_templates::FILE, "[\"CTF «2.0|2»\", {\"fragment\": \"trace-class\"}]\n");

    /// An object of the proposal has a property that its kind does not list.
    ///
    /// Readers ignore it, so that they survive later revisions. A misspelt `alignment` thus moves
    /// fields without a word. Data of your own goes in `user-attrs`.
    IGNORED_PROPERTY = warning("ignored-property", "CTF2-PROP-1.0, design goal 6")
        .example(example_templates::FIELD_TYPE, r#"{"field-type": "int", "size": 8, "«align|alignment»": 8}"#);
}

/// What could be read of a metadata array.
#[derive(Default)]
pub(super) struct Document {
    pub(super) metadata: Metadata,
    /// The index of each fragment in the array.
    pub(super) indexes: Vec<usize>,
    /// Whether some fragment is unreadable, and so might define anything.
    pub(super) has_lost_fragment: bool,
}

struct Reader<'f> {
    findings: &'f mut Findings,
    /// How many field types are open.
    depth: usize,
}

/// A part of the model that one JSON value gives.
trait Read: Sized {
    /// Gives `None` if the value has a fault, which has then been reported.
    fn read(node: Node, reader: &mut Reader) -> Option<Self>;
}

/// Reads `text`, unless it holds no JSON value.
pub(super) fn document(text: &str, findings: &mut Findings) -> Option<Document> {
    let tree = Tree::document(text, findings);
    let (root, mut reader) = (tree.root()?, Reader { findings, depth: 0 });
    check_version(root, reader.findings);
    let mut document = Document { has_lost_fragment: root.is_damaged(), ..Document::default() };
    for (index, node) in root.children().enumerate().filter(|(_, it)| it.kind() != Kind::String) {
        let fragment = if node.is_damaged() { None } else { Fragment::read(node, &mut reader) };
        document.has_lost_fragment |= fragment.is_none();
        document.indexes.extend(fragment.is_some().then_some(index));
        document.metadata.fragments.extend(fragment);
    }
    Some(document)
}

impl Reader<'_> {
    /// Reports an error, and gives nothing.
    fn refuse<T>(&mut self, finding: Finding) -> Option<T> {
        self.findings.push(finding);
        None
    }
}

fn check_version(root: Node, findings: &mut Findings) {
    const VERSION: &str = Metadata::VERSION;
    let (source, written) = (root.source(), format!("\"{VERSION}\""));
    let opening = |node: Node| Span { end: node.span().start + 1, ..node.span() };
    let mut strings = root
        .children()
        .enumerate()
        .filter_map(|(index, it)| Some((index, it.as_str()?, it.span())));
    let finding = |message: &str, span| Finding::new(&VERSION_STRING, message).at(span);
    match (strings.next(), root.children().next()) {
        (Some((0, text, _)), _) if text == VERSION => {}
        (Some((0, text, span)), _) => {
            let message = format!("the version string must be `{VERSION}`, not {}", quoted(&text));
            findings.push(finding(&message, span).fix(Unsafe, [(span, written.clone())]));
        }
        (Some((_, text, span)), Some(first)) if text == VERSION => {
            let finding = finding("the version string must come first", opening(first));
            let finding = finding.related(span, "it is here").help("move it up from {line}");
            let edits =
                [edits::insert_before(source, first.span(), &written), edits::remove(source, span)];
            findings.push(finding.fix(Safe, edits));
        }
        (_, Some(first)) if first.kind() == Kind::Object => {
            let finding = finding("the metadata has no version string", opening(root));
            let edit = edits::insert_before(source, first.span(), &written);
            findings.push(finding.help(r#"start the array with `"CTF 2",`"#).fix(Safe, [edit]));
        }
        _ => {}
    }
    for (_, text, span) in strings {
        let message = match &*text {
            VERSION => "this is a second version string".to_owned(),
            _ => format!("the string {} is not a fragment", quoted(&text)),
        };
        let finding = finding(&message, span).help("every element but the first is an object");
        findings.push(finding.fix(Safe, (text == VERSION).then(|| edits::remove(source, span))));
    }
}

/// What the other dialects call things, and the proposal's word.
const SYNONYMS: &[(&str, &str)] = &[
    ("attributes", "user-attrs"),
    ("clock-class", "data-stream-clock-class"),
    ("data-stream-class-id", "parent-data-stream-class-id"),
    ("element-field-class", "element-field-type"),
    ("field-class", "field-type"),
    ("frequency", "freq"),
    ("length", "size"),
    ("mappings", "members"),
    ("member-classes", "fields"),
    ("options", "choices"),
    ("origin", "scope"),
    ("type", "field-type"),
    ("type", "fragment"),
];

/// The one of `known` that `written` is most likely a slip for.
fn likely_meant(written: &str, known: &[&'static str]) -> Option<&'static str> {
    let known = || known.iter().copied();
    let longer = known().filter(|it| SYNONYMS.contains(&(written, it)) || abbreviates(written, it));
    let closest = longer.min_by_key(|it| it.len()).or_else(|| nearest(written, known()));
    closest.or_else(|| known().find(|it| abbreviates(it, written)))
}

/// The finding, still with no place, that `kind` is none of the `known` kinds of `what`.
pub(super) fn unknown_kind(kind: &str, what: &str, known: &[&'static str]) -> Finding {
    let finding = Finding::new(&UNKNOWN_TYPE, format!("{} is not a kind of {what}", quoted(kind)));
    match likely_meant(kind, known) {
        Some(meant) => finding.did_you_mean(kind, meant),
        None => finding.help(format!("the kinds are `{}`", known.join("`, `"))),
    }
}

/// The finding, still with no place, that `key` is not a property of this `what`.
pub(super) fn ignored_property(key: &str, what: &str) -> Finding {
    let message = format!("{} is not a property of this {what}, so readers ignore it", quoted(key));
    Finding::new(&IGNORED_PROPERTY, message).label("unknown property")
}
