//! The JSON text sequence (RFC 7464), and what editors and `jq` make of one.

use ctf2_diagnostics::Applicability::Unsafe;
use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, Findings, Span, rules};
use ctf2_model::RECORD_SEPARATOR;

use super::keys::fragment_keys;
use super::reader::Reader;
use super::recurring_faults::RecurringFaults;
use crate::dialect::{MARK, pictured_separator};
use crate::document::byte_order_mark;
use crate::example_templates;
use crate::json::edits::{Edit, delete, insert};
use crate::json::{ClassCache, JSON_SYNTAX, Tree, comment, lost_marks, trailing_comma};
use crate::session::Session;

rules! {
    /// A record separator is missing or misplaced.
    ///
    /// Each fragment follows the invisible byte 0x1E, the first at the very start of the file.
    /// Editors drop the byte, and `jq` does unless it is given `--seq`. Readers then take the file
    /// for TSDL.
    RECORD_SEPARATOR_FAULT = error("record-separator", "CTF2-SPEC-2.0 §5; RFC 7464 §2.2")
        .repairable()
        .example(example_templates::FRAGMENTS, r#"«|␞»{"type": "data-stream-class"}"#);

    /// A fragment does not end with a line feed.
    ///
    /// The format asks for one, so that a whole record can be told from one cut short. Readers do
    /// without it.
    MISSING_LINE_FEED = warning("missing-line-feed", "RFC 7464 §2.2").example(
        example_templates::FILE,
        "␞{\"type\": \"preamble\", \"version\": 2}«|\n»␞{\"type\": \"data-stream-class\"}\n",
    );
}

/// The one kind of recurring fault that all faults of separators count as.
const SEPARATOR: &str = "separator";

/// Reads the text of `session` as ratified CTF 2 or one of its drafts.
pub fn read(session: &mut Session) {
    read_with(session, ClassCache::default());
}

fn read_with(session: &mut Session, cache: ClassCache) {
    let source = session.source();
    let mut sequence = Sequence::new(source.text());
    let mut reader = Reader::new(session, cache);
    while sequence.advance(&reader.cache, reader.session.findings()) {
        reader.record(sequence.tree.root());
    }
    reader.finish();
    sequence.recurring.report(session.findings());
}

struct Sequence<'t> {
    text: &'t str,
    tree: Tree<'t>,
    recurring: RecurringFaults,
    at: usize,
    /// The next separator, or the end of the text.
    record_end: usize,
    /// The separator that waits for its fragment.
    separator: Option<usize>,
    /// Where the last fragment ends, if it has its own separator and no line feed has followed.
    wants_line_feed: Option<usize>,
    /// The `[` around the fragments, while it is open.
    array: Option<usize>,
    has_fragment: bool,
}

impl<'t> Sequence<'t> {
    fn new(text: &'t str) -> Self {
        Self {
            text,
            tree: Tree::new(text),
            recurring: RecurringFaults::default(),
            at: 0,
            record_end: next_separator(text, 0),
            separator: None,
            wants_line_feed: None,
            array: None,
            has_fragment: false,
        }
    }

    /// Parses the next fragment into the tree, which stays empty if the fragment is unreadable.
    fn advance(&mut self, cache: &ClassCache, findings: &mut Findings) -> bool {
        loop {
            let rest = &self.text.as_bytes()[self.at..self.record_end];
            match rest.first() {
                None if self.end_record(findings) => return false,
                None => {}
                Some(b'\n') => (self.at, self.wants_line_feed) = (self.at + 1, None),
                Some(b' ' | b'\t' | b'\r') => self.at += 1,
                Some(b'[') if self.opens_array(rest) => self.open_array(),
                Some(b']') if self.array.take().is_some() => self.close_array(),
                Some(b',') if self.has_fragment && self.separator.is_none() => {
                    self.comma(rest, findings)
                }
                Some(_) if rest.starts_with(MARK.as_bytes()) => self.skip_byte_order_mark(),
                Some(&first) => match comment(&self.text.as_bytes()[..self.record_end], self.at) {
                    Some((end, finding)) => {
                        findings.push(finding);
                        self.at = end;
                    }
                    None if first != b'{' && self.skip_picture() => {}
                    None if first == b'{' || self.separator.is_some() => {
                        self.fragment(cache, findings);
                        return true;
                    }
                    None => self.skip_stray_text(findings),
                },
            }
        }
    }

    fn fragment(&mut self, cache: &ClassCache, findings: &mut Findings) {
        let (start, has_separator) = (self.at, self.separator.take().is_some());
        if !has_separator && self.array.is_none() {
            let message = "this fragment does not follow a record separator (the byte 0x1E)";
            self.misplaced(Span::new(start, start + 1), message, None);
        }
        let is_object = self.text.as_bytes()[start] == b'{';
        self.at = self.tree.parse(Span::new(start, self.record_end), Some(cache), findings);
        if !has_separator {
            self.supply_separator(start);
        }
        if !is_object {
            self.at = self.record_end;
        }
        let is_whole = is_object && self.tree.root().is_some_and(|root| !root.is_damaged());
        self.array = self.array.filter(|_| is_whole || self.at < self.text.len());
        self.wants_line_feed = (has_separator && is_whole).then_some(self.at);
        self.has_fragment = true;
    }

    /// Adds to the fix the separator of the fragment that was just parsed from `start`.
    fn supply_separator(&mut self, start: usize) {
        let before = &self.text[..start];
        let line = before.trim_end_matches([' ', '\t']);
        let name = self.tree.root().and_then(|it| it.get("type")?.as_str());
        // After a closing bracket too many, a mere part of a fragment passes for the next one.
        if !before.ends_with('\n')
            && self.has_fragment
            && name.and_then(|it| fragment_keys(&it)).is_none()
        {
            return;
        }
        let separator = if before.trim_ascii().is_empty() {
            (Span::new(0, start), "\x1e".into())
        } else if !self.has_fragment || line.trim_end_matches(MARK).ends_with('\n') {
            insert(line.len(), "\x1e")
        } else {
            (Span::new(line.len(), start), "\n\x1e".into())
        };
        let comma =
            before.trim_ascii_end().strip_suffix("},").map(|it| delete(it.len() + 1, it.len() + 2));
        self.recurring.mend(SEPARATOR, comma.into_iter().chain([separator]));
    }

    /// Moves past a separator. Gives `true` at the end of the text.
    fn end_record(&mut self, findings: &mut Findings) -> bool {
        if let Some(end) = self.wants_line_feed.take() {
            self.recurring.count("line feed", || {
                Finding::new(&MISSING_LINE_FEED, "no line feed follows this fragment")
                    .at(Span::new(end - 1, end))
                    .help("end the line; `ctf2 upgrade` does")
            });
            self.recurring.mend("line feed", [insert(self.at, "\n")]);
        }
        let is_blank =
            |from: usize| from < self.at && self.text[from..self.at].trim_ascii().is_empty();
        match self.separator.take() {
            Some(at) if is_blank(at + 1) => {
                let edit = delete(at, if self.has_fragment { at + 1 } else { self.at });
                self.misplaced(
                    Span::new(at, at + 1),
                    "no fragment follows this record separator",
                    Some(edit),
                );
            }
            None if !self.has_fragment && is_blank(0) => {
                let message = "white space precedes the first record separator";
                self.misplaced(Span::new(0, self.at), message, Some(delete(0, self.at)));
            }
            _ => {}
        }
        if self.at == self.text.len() {
            if let Some(at) = self.array {
                let finding = Finding::new(&JSON_SYNTAX, "the text is cut short inside this array");
                findings.push(finding.at(Span::new(at, at + 1)).label("never closed"));
            }
            return true;
        }
        self.separator = Some(self.at);
        self.at += 1;
        self.record_end = next_separator(self.text, self.at);
        false
    }

    /// Takes a picture of a separator for the real one. Says whether there was one.
    fn skip_picture(&mut self) -> bool {
        let Some(picture) = pictured_separator(&self.text[self.at..]) else { return false };
        let message = "this is only a picture of a record separator (the byte 0x1E)";
        let span = Span::new(self.at, self.at + picture.len());
        self.misplaced(span, message, Some((span, "\x1e".into())));
        self.separator = Some(self.at);
        self.at += picture.len();
        true
    }

    fn skip_byte_order_mark(&mut self) {
        let span = Span::new(self.at, self.at + MARK.len());
        self.recurring.count("mark", || {
            byte_order_mark("the text between two fragments has")
                .at(span)
                .label("the invisible bytes EF BB BF")
        });
        self.recurring.mend("mark", [(span, String::new())]);
        self.at += MARK.len();
    }

    fn opens_array(&self, rest: &[u8]) -> bool {
        let first = rest[1..].trim_ascii_start().first();
        !self.has_fragment
            && self.array.is_none()
            && (first == Some(&b'{') || self.separator.is_none())
    }

    fn open_array(&mut self) {
        let message = "the fragments are in a JSON array, but each must follow a record separator (the byte 0x1E)";
        let start = self.text[..self.at].trim_end_matches([' ', '\t', '\r', '\n', '\x1e']).len();
        let rest = &self.text[self.at + 1..];
        let blank = &rest[..rest.len() - rest.trim_ascii_start().len()];
        let end = self.at + 1 + blank.rfind('\n').map_or(0, |it| it + 1);
        self.misplaced(Span::new(self.at, self.at + 1), message, Some(delete(start, end)));
        (self.array, self.separator) = (Some(self.at), None);
        self.at += 1;
    }

    fn close_array(&mut self) {
        let start = self.text[..self.at].trim_ascii_end().trim_end_matches(',').len();
        self.at += 1;
        let line_end = if self.at == self.text.len() { "\n" } else { "" };
        self.recurring.mend(SEPARATOR, [(Span::new(start, self.at), line_end.into())]);
    }

    fn comma(&mut self, rest: &[u8], findings: &mut Findings) {
        let next = rest[1..].trim_ascii_start().first();
        if next == Some(&b']') || (next.is_none() && self.array.is_none()) {
            findings.push(trailing_comma(self.at));
        }
        self.at += 1;
    }

    fn skip_stray_text(&mut self, findings: &mut Findings) {
        let rest = &self.text[self.at..self.record_end];
        let stray = rest.lines().next().unwrap_or_default().trim_ascii_end();
        if stray.starts_with('[') && self.array.is_some() && !self.has_fragment {
            // An array of arrays is not one of fragments, and dropping its `[` would mend nothing.
            self.recurring.withdraw(SEPARATOR);
        }
        let message = format!("{} is outside any fragment", quoted(stray));
        let mut finding =
            Finding::new(&JSON_SYNTAX, message).at(Span::new(self.at, self.at + stray.len()));
        if let Some(root) = self.tree.root() {
            let end = root.span().end;
            finding = finding.related(Span { start: end - 1, end }, "the fragment ends here");
            let extent = Span::new(root.span().start as usize, self.record_end);
            finding = finding.fix_with(Unsafe, move |text, _| {
                lost_marks::mend(text, extent, end as usize, None)
            });
        }
        if stray.trim_matches(['}', ']', ';']).is_empty() {
            let start = self.text[..self.at].trim_ascii_end().len();
            finding = finding.fix(Unsafe, [delete(start, self.at + stray.len())]);
        }
        findings
            .push(finding.help("remove it, or a closing bracket before it that is one too many"));
        self.at = rest.find("\n{").map_or(self.record_end, |next| self.at + next);
        (self.wants_line_feed, self.array) = (None, None);
    }

    fn misplaced(&mut self, span: Span, message: &'static str, edit: Option<Edit>) {
        self.recurring.count(SEPARATOR, || {
            let finding = Finding::new(&RECORD_SEPARATOR_FAULT, message).at(span);
            finding.help("readers refuse such a file; `ctf2 upgrade` repairs it")
        });
        self.recurring.mend(SEPARATOR, edit);
    }
}

fn next_separator(text: &str, from: usize) -> usize {
    memchr::memchr(RECORD_SEPARATOR, &text.as_bytes()[from..]).map_or(text.len(), |at| from + at)
}

#[cfg(test)]
mod tests {
    use ctf2_model::*;

    use super::{ClassCache, read_with};
    use crate::Input;
    use crate::document::Document;
    use crate::session::{Goal, Session};

    fn outcome(text: &str, goal: Goal, is_off: bool) -> (String, Metadata) {
        let document = Document::new(Input::new("metadata", text)).unwrap();
        let mut session = Session::new(&document, goal, Default::default(), Metadata::new());
        read_with(&mut session, ClassCache { is_off, ..ClassCache::default() });
        let outcome = session.finish();
        (format!("{:?}", outcome.report.diagnostics()), outcome.output)
    }

    #[test]
    fn a_payload_that_is_passed_over_gives_bits_to_its_own_record_alone() {
        let byte = FixedLengthUnsignedInteger::new(Bits::little_endian(8));
        let header = Structure::new().member("id", byte.clone().roles([Role::DataStreamClassId]));
        let trace = TraceClass::new().packet_header_field_class(header);
        let mut metadata = Metadata::new().with(Preamble::default()).with(trace);
        for id in 0..3 {
            let mut event = EventRecordClass::new(0).data_stream_class_id(id);
            event.payload_field_class =
                (id < 2).then(|| Structure::new().member("n", byte.clone()).into());
            metadata = metadata.with(DataStreamClass::new(id)).with(event);
        }
        let text = metadata.to_text(Spacing::Pretty).unwrap();
        let [cached, plain] = [false, true].map(|is_off| outcome(&text, Goal::Check, is_off).0);
        assert_eq!((cached.matches("occupies no bits").count(), cached), (1, plain));
    }

    #[test]
    fn the_class_cache_changes_no_result() {
        let byte = || FixedLengthUnsignedInteger::new(Bits::little_endian(8));
        let plain = Structure::new()
            .member("count", byte())
            .member("bytes", DynamicLengthArray::new(FieldLocation::relative(["count"]), byte()));
        let braced = plain.clone().member("state", byte().mappings([("on {", 1..=1)]));
        let payloads = [&plain, &braced, &plain];
        let event =
            |id: u64| EventRecordClass::new(id).payload_field_class(payloads[id as usize].clone());
        let header = Structure::new().member("id", byte().roles([Role::EventRecordClassId]));
        let stream = DataStreamClass::new(0).event_record_header_field_class(header);
        let start = Metadata::new().with(Preamble::default()).with(stream);
        let metadata = start.with(event(0)).with(event(1)).with(event(2));
        let text = metadata.to_text(Spacing::Pretty).unwrap();
        assert_ne!(outcome(&text, Goal::Check, false).1, metadata, "no payload is passed over");
        assert_eq!(outcome(&text, Goal::Resolve, false), ("[]".to_owned(), metadata));

        // Each mistake goes on each line, so it comes before, beside and inside cached classes.
        let lines = Vec::from_iter(text.lines());
        for at in 1..lines.len() {
            for mistake in [r#""length": 8,"#, r#""alignment": 8,"#, r#""name": "count","#, "}"] {
                for resume in [at, at + 1] {
                    let text =
                        [&lines[..at], &[mistake], &lines[resume..], &[""]].concat().join("\n");
                    let both = |goal| [false, true].map(|is_off| outcome(&text, goal, is_off));
                    let ([checked, plainly_checked], [loaded, plainly_loaded]) =
                        (both(Goal::Check), both(Goal::Resolve));
                    assert_eq!((checked.0, loaded), (plainly_checked.0, plainly_loaded), "{text}");
                }
            }
        }
    }
}
