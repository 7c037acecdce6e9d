//! Gives a type, a clock or a field another name, if that changes nothing else.

use std::collections::BTreeSet;
use std::fmt;

use ctf2_diagnostics::Span;
use ctf2_diagnostics::wording::quoted;
use ctf2_model::Role;
use ctf2_validate::editing::{Spelling, SymbolKind};
use foldhash::HashMap;

use super::{Analysis, Understood};
use crate::resolved::Class;
use crate::{Checker, Dialect, Input, Place};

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
        let (it, offset) = self.at(file, offset)?;
        let (span, symbol) = it.bindings.meant_at(offset).next()?;
        let symbol = it.symbol(symbol);
        let is_named = symbol.kind != SymbolKind::Clock || symbol.name.span != symbol.keyword;
        let is_block =
            matches!(symbol.kind, SymbolKind::Trace | SymbolKind::Stream | SymbolKind::Event);
        (is_named && !is_block).then(|| it.place(span))
    }

    /// Renames the type, clock or field at a position. It refuses a name that would bring a new
    /// fault, capture the use of another, or give or take a role.
    pub fn rename(&self, file: &str, offset: usize, name: &str) -> Result<Rename, RenameError> {
        let refuse = |reason: String| Err(RenameError(reason));
        let Some((it, offset)) = self.renameable(file, offset).and(self.at(file, offset)) else {
            return refuse("only a type, an alias, a clock or a field can be renamed".to_owned());
        };
        let text = match it.trace.dialect {
            Dialect::Tsdl if is_identifier(name) => name.to_owned(),
            Dialect::Tsdl => return refuse(format!("{} is not an identifier", quoted(name))),
            _ => Spelling::Escaped.spell(name),
        };
        let spans = it.occurrences(offset);
        let (before, after) = (it.rewritten(&BTreeSet::new(), ""), it.rewritten(&spans, &text));
        let mut known = HashMap::<_, isize>::default();
        before.report.diagnostics().iter().for_each(|it| *known.entry(it.code()).or_default() += 1);
        let is_new = |it: &&crate::Diagnostic| {
            let left = known.entry(it.code()).or_default();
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
        if after.roles() != it.roles() {
            return refuse(
                "readers know this field by its name, so its role would change".to_owned(),
            );
        }
        Ok(Rename { places: spans.into_iter().map(|span| it.place(span)).collect(), text })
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
        Checker::new().analyze(Input::new("", text))
    }

    /// The roles of every field that could have any, in order.
    fn roles(&self) -> Vec<&[Role]> {
        fn add<'c>(class: &'c Class, roles: &mut Vec<&'c [Role]>) {
            roles.push(class.roles());
            class.children().for_each(|child| add(child, roles));
        }
        let streams = self.trace.data_stream_classes.iter();
        let roots = streams.flat_map(|it| [&it.packet_context, &it.event_record_header]);
        let mut roles = Vec::new();
        roots.chain([&self.trace.packet_header]).flatten().for_each(|root| add(root, &mut roles));
        roles
    }
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c == '_' || c.is_ascii_alphabetic())
        && name.chars().all(|c| c == '_' || c.is_ascii_alphanumeric())
}
