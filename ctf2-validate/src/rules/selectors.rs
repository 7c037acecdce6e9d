//! What a length or a selector must be.

use ctf2_diagnostics::Applicability::Unsafe;
use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{At, Finding, Site, rules};
use ctf2_model::{RangeSet, Scope};

use super::properties::{SELECTOR_LOCATION, SELECTOR_RANGES, range_at};
use super::reporter::{Expense, Reporter};
use crate::conversion::integer_values;
use crate::json::fixes::in_ratified;
use crate::json::with_holder;
use crate::resolved::{Class, Kind, Name, Target};
use crate::{Dialect, example_templates};

rules! {
    /// A length is not an unsigned integer.
    ///
    /// A signed one could be negative.
    pub INVALID_LENGTH_FIELD = error("invalid-length-field", "CTF2-SPEC-2.0 §5.3.21").example(
        example_templates::PAYLOAD,
        r#"{"name": "size", "field-class": "«s8|u8»"},
  {"name": "note", "field-class": {"type": "dynamic-length-string", "length-field-location": {"path": ["size"]}}}"#,
    );

    /// A selector is of a kind that cannot select.
    ///
    /// A variant takes an integer, and an optional a boolean or an integer. If the selector lies in
    /// a variant, it is of one kind and one signedness in all the options.
    INVALID_SELECTOR_FIELD = error("invalid-selector-field", "CTF2-SPEC-2.0 §5.3.22, §5.3.23").example(
        example_templates::PAYLOAD,
        r#"{"name": "kind", "field-class": «{"type": "null-terminated-string"}|"u8"»},
  {"name": "value", "field-class": {"type": "variant", "selector-field-location": {"path": ["kind"]},
    "options": [{"selector-field-ranges": [[0, 0]], "field-class": "s8"}]}}"#,
    );

    /// An optional has an integer selector, but no ranges.
    ///
    /// They say for which values its content is there. Not even "other than 0" is implied.
    MISSING_SELECTOR_RANGES = error("missing-selector-ranges", "CTF2-SPEC-2.0 §5.3.22").example(
        example_templates::PAYLOAD,
        r#"{"name": "has_code", "field-class": "u8"},
  {"name": "code", "field-class": {"type": "optional", "field-class": "s8",
    "selector-field-location": {"path": ["has_code"]}«|, "selector-field-ranges": [[1, 255]]»}}"#,
    );

    /// An optional has a boolean selector, and ranges too.
    ///
    /// Decoding ignores them, and some readers refuse the file.
    UNUSED_SELECTOR_RANGES = warning("unused-selector-ranges", "CTF2-SPEC-2.0 §5.3.22").example(
        example_templates::PAYLOAD,
        r#"{"name": "has_code", "field-class": {"type": "fixed-length-boolean", "length": 8, "byte-order": "little-endian"}},
  {"name": "code", "field-class": {"type": "optional", "field-class": "s8",
    "selector-field-location": {"path": ["has_code"]}«, "selector-field-ranges": [[1, 1]]|»}}"#,
    );

    /// A selector range holds values that the selector cannot have.
    ///
    /// That is legal, but the selector may have the wrong length or signedness, and Babeltrace
    /// aborts on some such ranges.
    UNREACHABLE_SELECTOR_RANGE = warning("unreachable-selector-range", "CTF2-SPEC-2.0 §5.3.23").example(
        example_templates::PAYLOAD,
        r#"{"name": "status", "field-class": "«u8|s8»"},
  {"name": "code", "field-class": {"type": "optional", "field-class": "s8",
    "selector-field-location": {"path": ["status"]}, "selector-field-ranges": [[-1, -1]]}}"#,
    );
}

/// The fields that a location leads to: several, if the path goes through an earlier variant.
pub(super) struct Found<'a> {
    pub(super) scope: Scope,
    pub(super) path: Vec<Name>,
    pub(super) targets: Vec<&'a Class>,
    pub(super) may_be_absent: bool,
}

/// A class with a location, at one of its uses.
pub(super) struct Dependent<'a> {
    pub(super) reporter: &'a mut Reporter,
    pub(super) class: &'a Class,
    /// The property that holds the location.
    pub(super) key: &'static str,
    pub(super) used: Site,
}

impl Dependent<'_> {
    pub(super) fn report(&mut self, finding: Finding) {
        self.reporter.report(self.reporter.with_use(finding, self.class.site, self.used));
    }

    pub(super) fn spend(&mut self, classes: usize) -> Option<()> {
        self.reporter.spend(Expense::Locations, classes, self.used).then_some(())
    }

    /// A property of the location.
    pub(super) fn part(&self, key: &'static str) -> At {
        At::Site(self.class.site, vec![self.key.into(), key.into()])
    }

    /// An element of the location's path.
    pub(super) fn step(&self, index: usize) -> At {
        At::Site(self.class.site, vec![self.key.into(), "path".into(), index.into()])
    }

    pub(super) fn check_targets(&mut self, found: &Found) -> Option<Target> {
        let will_be_written = self.reporter.goal.converts() && !self.reporter.findings.has_errors();
        if self.reporter.dialect == Dialect::Proposal
            && !will_be_written
            && let Some(target) = lenient_target(found)
        {
            return Some(target);
        }
        let first = self.check_kind(found, found.targets.first()?)?;
        for other in &found.targets[1..] {
            if self.check_kind(found, other)? != first {
                let (name, word) = (quoted(found.path.last()?), self.reporter.words.option);
                let [one, another] = [found.targets[0], other].map(Class::described);
                let message = format!("{name} is {one} in one {word}, but {another} in another");
                let finding = Finding::new(&INVALID_SELECTOR_FIELD, message).at(self.part("path"));
                self.report(
                    finding.related(found.targets[0].site, one).related(other.site, another),
                );
                return None;
            }
        }
        self.check_ranges(first, found)?;
        Some(first)
    }

    fn check_kind(&mut self, found: &Found, target: &Class) -> Option<Target> {
        let (is_selector, is_optional) =
            (self.key == SELECTOR_LOCATION, matches!(self.class.kind, Kind::Optional(_)));
        match &target.kind {
            Kind::Integer(integer) if !integer.is_signed => return Some(Target::Unsigned),
            Kind::Integer(_) if is_selector => return Some(Target::Signed),
            Kind::Boolean(_) if is_optional => return Some(Target::Boolean),
            _ => {}
        }
        let selector = self.reporter.words.selector;
        let (rule, what, needed) = match (is_selector, is_optional) {
            (false, _) => (&INVALID_LENGTH_FIELD, "length", "an unsigned integer"),
            (_, true) => (&INVALID_SELECTOR_FIELD, selector, "a boolean or an integer"),
            (_, false) => (&INVALID_SELECTOR_FIELD, selector, "an integer"),
        };
        let message = format!(
            "the {what} {} must be {needed}, not {}",
            quoted(found.path.last()?),
            target.described()
        );
        let finding = Finding::new(rule, message).at(self.part("path"));
        self.report(finding.related(target.site, format!("this is {}", target.described())));
        None
    }

    fn check_ranges(&mut self, target: Target, found: &Found) -> Option<()> {
        let at = || self.class.site.property(SELECTOR_RANGES);
        match &self.class.kind {
            Kind::Variant(variant) => {
                variant
                    .options
                    .iter()
                    .try_for_each(|option| self.check_reach(&option.ranges, option.site, found))?;
            }
            Kind::Optional(optional) => match (&optional.ranges, target) {
                (None, Target::Boolean) => {}
                (None, _) => {
                    let message =
                        "an optional with an integer selector needs `selector-field-ranges`";
                    let help = "give the values for which its content is there, such as `[[1, 1]]`";
                    self.report(
                        Finding::new(&MISSING_SELECTOR_RANGES, message).at(at()).help(help),
                    );
                }
                (Some(_), Target::Boolean) => {
                    let message = "the selector is a boolean, so these ranges are ignored";
                    let finding = Finding::new(&UNUSED_SELECTOR_RANGES, message).at(at());
                    self.report(finding.help("remove them").fix_with(
                        Unsafe,
                        in_ratified(|text, spans| {
                            with_holder(text, *spans.first()?, |it| {
                                Some(vec![it.get(SELECTOR_RANGES)?.remove()])
                            })
                        }),
                    ));
                }
                (Some(ranges), _) => self.check_reach(ranges, self.class.site, found)?,
            },
            _ => {}
        }
        Some(())
    }

    fn check_reach(&mut self, ranges: &RangeSet, owner: Site, found: &Found) -> Option<()> {
        // In the other dialects the ranges are those of labels, which have rules of their own.
        if self.reporter.dialect != Dialect::Ctf2 {
            return Some(());
        }
        self.spend(ranges.0.len().saturating_sub(1) + found.targets.len() - 1)?;
        let (least, greatest) =
            found.targets.iter().map(|target| extent(target)).max_by_key(|it| it.1)?;
        if let Some(index) =
            ranges.0.iter().position(|it| it.lower.get() < least || it.upper.get() > greatest)
        {
            let message =
                format!("this range holds values that {} cannot have", quoted(found.path.last()?));
            let finding = Finding::new(&UNREACHABLE_SELECTOR_RANGE, message)
                .at(range_at(owner.property(SELECTOR_RANGES), index))
                .help(format!("the selector goes from {least} to {greatest}"));
            self.report(finding);
        }
        Some(())
    }
}

/// The target kind under the proposal, which allows a signed length, and a non-integer in some
/// choices. Those cannot be converted, but data that avoids them can still be decoded.
fn lenient_target(found: &Found) -> Option<Target> {
    let signs = found.targets.iter().filter_map(|target| match &target.kind {
        Kind::Integer(integer) => Some(integer.is_signed),
        _ => None,
    });
    signs.max().map(|is_signed| if is_signed { Target::Signed } else { Target::Unsigned })
}

/// The least and the greatest value of an integer class, capped at 65 bits to cover any range.
fn extent(class: &Class) -> (i128, i128) {
    let is_signed = matches!(&class.kind, Kind::Integer(integer) if integer.is_signed);
    integer_values(class.bits().map_or(64, |bits| bits.length), is_signed).into_inner()
}
