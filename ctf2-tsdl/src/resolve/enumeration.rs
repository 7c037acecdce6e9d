//! Enumerations (§4.1.8).

use ctf2_diagnostics::Applicability::{Safe, Unsafe};
use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, Span, rules};
use ctf2_model::IntegerRange;

use super::Resolver;
use super::values::EITHER_SIGN;
use crate::example_templates;
use crate::syntax::edits::Mend;
use crate::syntax::tree::{Enumeration, Enumerator, Name};
use crate::table::Table;
use crate::types::{Integer, Labels, Ranges, TypeId, TypeKind};

rules! {
    /// The container of an enumeration is not an integer.
    ///
    /// It follows the `:`. Without one it is the type named `int`, which must be declared first.
    BAD_ENUM_CONTAINER = error("bad-enum-container", "CTF 1.8.3 §4.1.8")
        .example(example_templates::FIELDS, "enum «|: u8 »{ OFF, ON } state;");

    /// The values of a label run backwards, or are negative in an unsigned enumeration.
    ///
    /// Such a label names no value, and readers refuse it.
    BAD_LABEL_VALUE = error("bad-label-value", "CTF 1.8.3 §4.1.8")
        .example(example_templates::FIELDS, "enum : u8 { IDLE = 0, BUSY = «9 ... 1|1 ... 9» } state;");

    /// A range of an unsigned enumeration ends at -1.
    ///
    /// LTTng has written the greatest unsigned value so. Babeltrace 2 reads it as 2^64-1, and so
    /// does every conversion; Babeltrace 1.5 refuses it. In a container of 64 bits, any negative
    /// end counts back from 2^64 in the same way.
    RANGE_TO_MINUS_ONE = warning("range-to-minus-one", "CTF 1.8.3 §4.1.8")
        .example(example_templates::FIELDS, "enum : u8 { IDLE = 0, BUSY = 1 ... «-1|255» } state;");

    /// A label or an id is too large for the field that holds it.
    ///
    /// No record can have that value, and a tracer that writes it will write another.
    pub(crate) VALUE_DOES_NOT_FIT = warning("value-does-not-fit", "CTF 1.8.3 §4.1.8, §6.1")
        .example(example_templates::FIELDS, "enum : u8 { IDLE = 0, FAULT = «256|255» } state;");

    /// An enumeration has no label.
    ///
    /// The specification forbids it. It is read as its container.
    EMPTY_ENUM = warning("empty-enum", "CTF 1.8.3 §4.1.8")
        .example(example_templates::FIELDS, "enum : u8 { «|IDLE »} state;");

    /// A label is the empty string.
    ///
    /// Babeltrace refuses CTF 2 that has such a label, so every conversion leaves it out. Its
    /// values then have no label, and decode as before.
    EMPTY_LABEL = warning("empty-label", "CTF 1.8.3 §4.1.8")
        .example(example_templates::FIELDS, r#"enum : u8 { «""|NONE» = 0, BUSY = 1 } state;"#);
}

impl<'a> Resolver<'a, '_> {
    pub(super) fn enumeration(&mut self, head: Span, syntax: &Enumeration<'a>) -> Option<TypeKind> {
        let container = self.container(head, syntax);
        let table = Table::with_capacity(syntax.enumerators.len());
        let mut labels = Labels { table, is_complete: syntax.is_complete };
        let mut next = Some(0);
        for enumerator in &syntax.enumerators {
            let written = self.range(enumerator, next);
            let unsigned =
                written.and_then(|it| self.as_unsigned(&enumerator.label, it, container?));
            let range = unsigned.or(written);
            next = range.map(|(range, _)| range.upper.get() + 1);
            let label = &enumerator.label;
            if label.text.is_empty() {
                let message = "this label is empty, so conversions leave it out";
                let finding = Finding::new(&EMPTY_LABEL, message).at(label.span);
                self.reporter.report(finding.help("give it a name"));
            }
            let is_possible = |&(range, span): &_| self.is_possible(label, range, span, container);
            match unsigned.or_else(|| written.filter(is_possible)) {
                Some((range, _)) => add_range(&mut labels.table, label, range),
                None => labels.is_complete = false,
            }
        }
        if syntax.is_complete && syntax.enumerators.is_empty() {
            let finding = Finding::new(&EMPTY_ENUM, "this enumeration has no label").at(head);
            self.reporter.report(finding.help("add a label, or use a plain integer"));
        }
        let labels = Some(self.out.types.add_labels(labels));
        Some(TypeKind::Integer(Integer { labels, ..container? }))
    }

    fn container(&mut self, head: Span, syntax: &Enumeration<'a>) -> Option<Integer> {
        let (ty, span, subject) = match (&syntax.container, self.names.find("int")) {
            (Some(specifier), _) => (self.specifier(specifier), specifier.head, "this is"),
            (None, Some(int)) => (int, head, "the default, `int`, is"),
            (None, None) if self.is_doubtful("int") => (TypeId::BROKEN, head, ""),
            (None, None) => {
                let message =
                    "this enumeration names no container, and the default, `int`, is not declared";
                let help =
                    "name an integer type, as in `enum : uint8_t { … }`, or declare `int` above";
                self.reporter
                    .report(Finding::new(&BAD_ENUM_CONTAINER, message).at(head).help(help));
                return None;
            }
        };
        match self.out.types[ty].kind {
            TypeKind::Integer(integer @ Integer { labels: None, .. }) => return Some(integer),
            TypeKind::Broken => return None,
            _ => {}
        }
        let found = self.out.types.describe(ty);
        let message =
            format!("the container of an enumeration is an integer, but {subject} {found}");
        self.reporter.report(Finding::new(&BAD_ENUM_CONTAINER, message).at(span));
        None
    }

    /// The range of a label, and its span. `next` is the value for a label with no `=`.
    fn range(&self, enumerator: &Enumerator, next: Option<i128>) -> Option<(IntegerRange, Span)> {
        let Enumerator { label, lower, upper } = enumerator;
        let Some(lower) = lower else {
            let value = ctf2_model::Integer::new(next?);
            if value.is_none() {
                let message = format!("the value of {} would be 2^64", quoted(&label.text));
                let finding = Finding::new(&BAD_LABEL_VALUE, message).at(label.span);
                self.reporter.report(finding.help("give it a value of its own"));
            }
            return Some((IntegerRange::new(value?, value?), label.span));
        };
        let read = |value| self.read_value("the value of a label", value, &EITHER_SIGN);
        let first = read(lower);
        let last = upper.as_ref().map_or(first, read);
        let span = lower.span.to(upper.as_ref().unwrap_or(lower).span);
        Some((IntegerRange::new(first?, last?), span))
    }

    /// Reads a negative upper bound in an unsigned enumeration as wrapped around, with a warning.
    fn as_unsigned(
        &self,
        label: &Name,
        (range, span): (IntegerRange, Span),
        container: Integer,
    ) -> Option<(IntegerRange, Span)> {
        let (lower, upper) = (range.lower.get(), range.upper.get());
        // Below 64 bits only -1 is clear: -2 could wrap at the container's size or at 2^64.
        let has_one_meaning = container.size == 64 || (container.size < 64 && upper == -1);
        if container.is_signed || upper >= 0 || !has_one_meaning {
            return None;
        }
        let meant = container.bounds().1 + 1 + upper;
        if !(0..=meant).contains(&lower) {
            return None;
        }
        let message = format!(
            "the range of {} ends at {upper}, but the enumeration is unsigned",
            quoted(&label.text)
        );
        let finding = Finding::new(&RANGE_TO_MINUS_ONE, message).at(span);
        let finding = finding.label(format!("read as {}", upper as u64));
        // In a narrower container the advice is another number than conversions write.
        let applicability = if container.size == 64 { Safe } else { Unsafe };
        let finding = finding.respell(applicability, &upper.to_string(), &meant.to_string());
        self.reporter.report(finding.help(format!("write `{lower} ... {meant}`")));
        Some((IntegerRange::new(range.lower, upper as u64), span))
    }

    /// Reports what is wrong with the range of `label`, and says whether to keep it.
    fn is_possible(
        &self,
        label: &Name,
        range: IntegerRange,
        span: Span,
        container: Option<Integer>,
    ) -> bool {
        let (lower, upper, label) = (range.lower.get(), range.upper.get(), quoted(&label.text));
        let error = |message: String, help: &str| {
            self.reporter.report(Finding::new(&BAD_LABEL_VALUE, message).at(span).help(help));
            false
        };
        // Checked first: advising to swap these bounds would only lead to a negative lower bound.
        if let Some(container) = container.filter(|it| !it.is_signed && lower > upper && upper < 0)
        {
            let message =
                format!("the range of {label} ends at {upper}, but the enumeration is unsigned");
            let (_, greatest) = container.bounds();
            let help = format!("write both bounds from 0 to {greatest}, the lower one first");
            return error(message, &help);
        }
        if lower > upper {
            let help = format!("write `{upper} ... {lower}`");
            let finding =
                Finding::new(&BAD_LABEL_VALUE, format!("the range of {label} runs backwards"));
            self.reporter.report(finding.at(span).help(help).rewrite(Unsafe, swap_bounds));
            return false;
        }
        let Some(container) = container else { return true };
        if lower < 0 && !container.is_signed {
            let message = format!("{label} is negative, but the enumeration is unsigned");
            return error(message, "give the container `signed = true;`");
        }
        let (least, greatest) = container.bounds();
        if lower < least || upper > greatest {
            let (value, size) = (if lower < least { lower } else { upper }, container.size);
            let message = format!("the value {value} of {label} does not fit in {size} bits");
            let help = format!("the container holds {least} to {greatest}");
            self.reporter.report(Finding::new(&VALUE_DOES_NOT_FIT, message).at(span).help(help));
        }
        true
    }
}

fn swap_bounds(range: &str) -> Option<String> {
    let (first, last) = range.split_once("...")?;
    let (first, last) = (first.trim_end(), last.trim_start());
    Some([last, &range[first.len()..range.len() - last.len()], first].concat())
}

fn add_range<'a>(labels: &mut Table<'a, Ranges>, label: &Name<'a>, range: IntegerRange) {
    match labels.position(&label.text) {
        Some(position) => labels.value_mut(position).others.push(range),
        None => labels.push(label.clone(), Ranges { first: range, others: Vec::new() }),
    }
}
