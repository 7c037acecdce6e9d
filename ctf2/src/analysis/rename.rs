//! Gives a type, a clock or a field another name, if that changes nothing else.

use std::collections::BTreeSet;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};

use ctf2_diagnostics::Span;
use ctf2_diagnostics::wording::quoted;
use ctf2_validate::conversion::is_identifier;
use ctf2_validate::editing::{Spelling, SymbolKind};
use foldhash::HashMap;
use foldhash::fast::RandomState;

use super::{Analysis, Understood};
use crate::resolved::{Class, Kind};
use crate::{Dialect, Input, Place};

/// The edits that rename something.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rename {
    /// The old name, in its definitions and all its uses.
    pub places: Vec<Place>,
    /// What to write in each place.
    pub text: String,
}

/// Why something cannot be given some name.
#[derive(Clone, Debug)]
pub struct RenameError(String);

impl fmt::Display for RenameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for RenameError {}

impl Analysis {
    /// The name at a position, if it is of a kind that can be renamed.
    pub fn renameable(&self, file: &str, offset: usize) -> Option<Place> {
        let (known, offset) = self.at(file, offset)?;
        let (span, symbol) = known.bindings.meant_at(offset).next()?;
        let symbol = known.symbol(symbol);
        let is_named = symbol.kind != SymbolKind::Clock || symbol.name.span != symbol.keyword;
        let is_block =
            matches!(symbol.kind, SymbolKind::Trace | SymbolKind::Stream | SymbolKind::Event);
        (is_named && !is_block).then(|| known.place(span))
    }

    /// Renames the type, clock or field at a position. It refuses a name that would bring a new
    /// fault, capture the use of another, or change a role or a layout.
    pub fn rename(&self, file: &str, offset: usize, name: &str) -> Result<Rename, RenameError> {
        let refuse = |reason: String| Err(RenameError(reason));
        let Some((known, offset)) = self.renameable(file, offset).and(self.at(file, offset)) else {
            return refuse("only a type, an alias, a clock or a field can be renamed".to_owned());
        };
        let text = match known.trace.dialect {
            Dialect::Tsdl if is_identifier(name) => name.to_owned(),
            Dialect::Tsdl => return refuse(format!("{} is not an identifier", quoted(name))),
            _ => Spelling::Escaped.spell(name),
        };
        let spans = known.occurrences(offset);
        if let Some(line) = spans
            .first()
            .and_then(|&old| known.doubtful_use(known.text(old)))
            .and_then(|it| it.line())
        {
            return refuse(format!(
                "an error at line {line} hides what the name means there: mend that first"
            ));
        }
        let after = known.rewritten(&spans, &text);
        let mut counts = HashMap::<_, isize>::default();
        self.report.diagnostics().iter().for_each(|it| *counts.entry(it.code()).or_default() += 1);
        let is_new = |it: &&crate::Diagnostic| {
            let left = counts.entry(it.code()).or_default();
            *left -= 1;
            *left < 0
        };
        if let Some(fault) = after.report.diagnostics().iter().find(is_new) {
            return refuse(format!("with that name, {}", fault.message()));
        }
        let (Some(after), Some(first)) = (&after.understood, spans.first()) else {
            return refuse("with that name, the metadata cannot be read".to_owned());
        };
        if after.occurrences(first.start).len() != spans.len() {
            return refuse(format!("{} already means something else there", quoted(name)));
        }
        let hasher = RandomState::default();
        if after.meaning(&hasher) != known.meaning(&hasher) {
            return refuse(
                "with that name, the role or the layout of a field would change".to_owned(),
            );
        }
        Ok(Rename { places: spans.into_iter().map(|span| known.place(span)).collect(), text })
    }
}

impl Understood {
    fn occurrences(&self, offset: u32) -> BTreeSet<Span> {
        let family = self.bindings.family_at(offset);
        family.symbols.iter().map(|&it| self.symbol(it).name.span).chain(family.uses).collect()
    }

    /// The analysis of the text with `new` in place of each of `spans`.
    fn rewritten(&self, spans: &BTreeSet<Span>, new: &str) -> Analysis {
        let (mut text, mut from) = (String::new(), 0);
        for span in spans {
            text.extend([self.text(Span { start: from, end: span.start }), new]);
            from = span.end;
        }
        text.push_str(&self.source.text()[from as usize..]);
        self.checker.analyze(Input::new("", text))
    }

    /// Text that could not be understood, and has `name` in it.
    fn doubtful_use(&self, name: &str) -> Option<Place> {
        let is_inner = |c: char| c == '_' || c.is_alphanumeric();
        let has_name = |text: &str| {
            let mut places =
                text.match_indices(name).map(|(at, _)| (&text[..at], &text[at + name.len()..]));
            places
                .any(|(before, after)| !before.ends_with(is_inner) && !after.starts_with(is_inner))
        };
        self.bindings.doubtful.iter().find(|&&it| has_name(self.text(it))).map(|&it| self.place(it))
    }

    /// A hash of all in the classes that a name can bear on.
    fn meaning(&self, hasher: &RandomState) -> u64 {
        fn add(class: &Class, state: &mut impl Hasher) {
            (class.roles(), class.bits(), class.alignment, class.children().count()).hash(state);
            if let Kind::Variant(variant) = &class.kind {
                variant.options.iter().for_each(|option| option.ranges.hash(state));
            }
            class.children().for_each(|child| add(child, state));
        }
        let roots = self.trace.data_stream_classes.iter().flat_map(|stream| {
            let events = stream.event_record_classes.iter();
            let own = [
                &stream.packet_context,
                &stream.event_record_header,
                &stream.event_record_common_context,
            ];
            events.flat_map(|it| [&it.specific_context, &it.payload]).chain(own)
        });
        let mut state = hasher.build_hasher();
        roots.chain([&self.trace.packet_header]).flatten().for_each(|root| add(root, &mut state));
        state.finish()
    }
}
