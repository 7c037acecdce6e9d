//! The fixes that several rules, or both JSON dialects, offer.

use ctf2_diagnostics::{Applicability, Finding, Replacements, Span};

use super::edits::{self, Edit};
use super::surroundings::{fragment_at, with_holder, with_value};
use super::tree::Node;
use crate::Dialect;

/// Makes the `mend` of a shared rule offer nothing in the other dialects.
pub(crate) fn in_ratified(
    mend: impl Fn(&str, &[Span]) -> Option<Replacements>,
) -> impl Fn(&str, &[Span]) -> Option<Replacements> {
    move |text, spans| (Dialect::detect(text) == Dialect::Ctf2).then(|| mend(text, spans))?
}

/// The finding's place and its first related one, if they are in JSON.
fn use_and_definition(text: &str, spans: &[Span]) -> Option<[Span; 2]> {
    spans.first_chunk().copied().filter(|_| Dialect::detect(text) != Dialect::Tsdl)
}

/// Points to a `definition` in a later fragment, and offers to move that fragment up.
pub(crate) fn defined_later(
    finding: Finding,
    definition: impl Into<ctf2_diagnostics::At>,
) -> Finding {
    let finding = finding.related(definition, "defined here");
    finding
        .help("it is defined later, at {line}: move it up")
        .fix_with(Applicability::Safe, move_fragment_up)
}

/// Moves the later of the fragments at the first two places before the other.
pub(crate) fn move_fragment_up(text: &str, spans: &[Span]) -> Option<Replacements> {
    let [one, other] = use_and_definition(text, spans)?;
    edits::move_before(text, fragment_at(text, one.max(other))?, fragment_at(text, one.min(other))?)
}

/// Moves the member whose name is the related place before the one that holds the finding.
pub(crate) fn move_member_up(text: &str, spans: &[Span]) -> Option<Replacements> {
    let [used, name] = use_and_definition(text, spans)?;
    let member = with_holder(text, name, |it| Some(it.span()))?;
    let user =
        with_holder(text, member, |it| Some(it.children().find(|it| it.holds(used))?.span()));
    edits::move_before(text, member, user?)
}

/// Swaps the bounds of the range at the finding.
pub(crate) fn swap_bounds(text: &str, spans: &[Span]) -> Option<Replacements> {
    with_value(text, *spans.first()?, |range| {
        let [one, other] = Vec::from_iter(range.children()).try_into().ok()?;
        Some(vec![(one.span(), other.text().into()), (other.span(), one.text().into())])
    })
}

/// Writes the name of an alias in place of the object whose only property is at the finding.
pub(crate) fn unwrap_alias(text: &str, spans: &[Span]) -> Option<Replacements> {
    with_holder(text, *spans.first()?, |object| {
        let [name] = Vec::from_iter(object.children()).try_into().ok()?;
        Some(vec![(object.span(), name.text().into())])
    })
}

/// Writes an object in place of the string at the finding, which becomes its `key`.
pub(crate) fn wrap_in_object(key: &'static str) -> impl Fn(&str, &[Span]) -> Option<Replacements> {
    move |text, spans| {
        let span = *spans.first()?;
        Some(vec![(span, format!("{{{}}}", edits::property(text, key, &text[span.range()])))])
    }
}

impl Node<'_> {
    /// Gives this property another key.
    pub(crate) fn rename(self, key: &str) -> Option<Edit> {
        Some((self.key_span()?, format!("\"{key}\"")))
    }

    pub(crate) fn remove(self) -> Edit {
        edits::remove(self.source(), self.item_span())
    }

    pub(crate) fn wrap_in_array(self) -> Edit {
        (self.span(), format!("[{}]", self.text()))
    }

    /// Puts a property before this one.
    pub(crate) fn precede_with(self, key: &str, value: &str) -> Edit {
        let text = self.source();
        edits::insert_before(text, self.item_span(), &edits::property(text, key, value))
    }

    /// Writes another property in place of this one.
    pub(crate) fn replace_with(self, key: &str, value: &str) -> Edit {
        (self.item_span(), edits::property(self.source(), key, value))
    }

    /// Gives this object a further property.
    pub(crate) fn add(self, key: &str, value: &str) -> Option<Edit> {
        edits::append(self.source(), self.span(), &edits::property(self.source(), key, value))
    }

    /// Moves the properties of this object that `belong` there into a new object under `key`, if
    /// they stand together.
    pub(crate) fn nest(self, key: &str, belong: impl Fn(&str) -> bool) -> Option<Edit> {
        let (text, belongs) = (self.source(), |it: &Self| it.key().is_some_and(|it| belong(&it)));
        let mut rest = self.first_children().skip_while(|it| !belongs(it));
        let moved = Vec::from_iter(rest.by_ref().take_while(belongs).map(Self::item_span));
        let span = moved.first()?.to(*moved.last()?);
        let items = Vec::from_iter(moved.iter().map(|&it| edits::copy(text, it)));
        let nested = edits::property(text, key, &edits::object(text, self.span(), &items));
        (!rest.any(|it| belongs(&it))).then(|| edits::replace(text, span, &nested))
    }
}
