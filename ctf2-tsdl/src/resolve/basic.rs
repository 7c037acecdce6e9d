//! Integers, floating point numbers and strings (§4.1.5, §4.1.7, §4.2.5).

use ctf2_diagnostics::Applicability::Unsafe;
use ctf2_diagnostics::{Finding, Span, rules};
use ctf2_model::Alignment;

use super::Resolver;
use super::slot::Slot;
use super::values::Need::{Cosmetic, Essential};
use super::values::{ALIGNMENT, BASE, BOOLEAN, BYTE_ORDER, ENCODING, POSITIVE};
use crate::conventions::{default_alignment, exponent_digits};
use crate::description::Setting;
use crate::example_templates;
use crate::syntax::edits::Mend;
use crate::syntax::tree::{Name, Statement, ValueKind};
use crate::types::{ClockMapId, FloatingPoint, Integer, TypeKind};

rules! {
    /// The digits of a floating point number are not those of an IEEE 754 interchange format.
    ///
    /// CTF 2 gives only the length, from which the digits follow. `float` has 8 and 24, `double`
    /// 11 and 53: `mant_dig` counts the implied leading digit.
    NOT_INTERCHANGE_FORMAT = error("not-interchange-format", "CTF 1.8.3 §4.1.7")
        .example(example_templates::FIELDS, "floating_point { exp_dig = 8; mant_dig = «23|24»; } load;");

    /// A number has a size that no known reader decodes.
    ///
    /// Integers of more than 64 bits, and floating point numbers of other than 32 or 64, are valid
    /// in both formats. The upgrade keeps them, but readers refuse the trace before and after.
    UNREADABLE_SIZE = warning("unreadable-size", "CTF 1.8.3 §4.1.5, §4.1.7")
        .example(example_templates::FIELDS, "«integer { size = 128; } address|u8 address[16]»;");
}

impl<'a> Resolver<'a, '_> {
    #[inline(never)]
    pub(super) fn integer(&mut self, head: Span, body: &[Statement<'a>]) -> Option<TypeKind> {
        let keys = ["size", "align", "signed", "base", "encoding", "byte_order", "map"];
        let ([size, align, signed, base, encoding, byte_order, map], []) =
            self.attributes("integer", body, keys, []);
        let size = self.read(size, Essential, &POSITIVE);
        if let Setting::Given(bits @ 65.., span) = size {
            let what = format!("an integer of {bits} bits");
            self.report_unreadable(&what, span, "use an array of smaller ones");
        }
        let size = self.require(size, "integer", head, "size = 32");
        let alignment = self
            .read(align, Essential, &ALIGNMENT)
            .or(size.map(default_alignment).unwrap_or_default());
        let is_signed = self.read(signed, Essential, &BOOLEAN).or(false);
        let byte_order = self.read(byte_order, Essential, &BYTE_ORDER).or(None);
        let base = self.read(base, Cosmetic, &BASE).value().unwrap_or_default();
        let has_encoding = self.read(encoding, Cosmetic, &ENCODING).value().unwrap_or_default();
        let clock = self.clock_map(map)?;
        Some(TypeKind::Integer(Integer {
            size: size?,
            alignment: alignment?,
            byte_order: byte_order?,
            is_signed: is_signed?,
            base,
            has_encoding,
            clock,
            labels: None,
        }))
    }

    /// Reads `map = clock.NAME.value`. Gives `None` after an error.
    fn clock_map(&mut self, slot: Slot<'_, 'a>) -> Option<Option<ClockMapId>> {
        let Some(value) = slot.value else { return (!slot.is_in_doubt).then_some(None) };
        let path = match &value.kind {
            ValueKind::Path(path) | ValueKind::String(path) => path,
            _ => "",
        };
        let clock = path.strip_prefix("clock.").and_then(|rest| rest.strip_suffix(".value"));
        let Some(clock) = clock else {
            let advise = |finding: Finding| {
                let finding = finding.help("NAME is the `name` of a `clock` block");
                match path.split('.').find(|it| self.out.clocks.get(it).is_some()) {
                    Some(clock) => finding.replace(Unsafe, format!("clock.{clock}.value")),
                    None => finding,
                }
            };
            return self.refuse(slot.key, value, Essential, "`clock.NAME.value`", advise).value();
        };
        let name = Name { text: clock.to_owned().into(), span: value.span };
        Some(Some(self.out.types.add_clock_map(name)))
    }

    #[inline(never)]
    pub(super) fn floating_point(
        &mut self,
        head: Span,
        body: &[Statement<'a>],
    ) -> Option<TypeKind> {
        const OWNER: &str = "floating_point";
        let keys = ["exp_dig", "mant_dig", "align", "byte_order"];
        let ([exponent, mantissa, align, byte_order], []) = self.attributes(OWNER, body, keys, []);
        let mantissa_span = mantissa.span();
        let exponent =
            self.require(self.read(exponent, Essential, &POSITIVE), OWNER, head, "exp_dig = 8");
        let mantissa =
            self.require(self.read(mantissa, Essential, &POSITIVE), OWNER, head, "mant_dig = 24");
        let alignment = self.read(align, Essential, &ALIGNMENT).or(Alignment::BYTE);
        let byte_order = self.read(byte_order, Essential, &BYTE_ORDER).or(None);
        let size = self.interchange_size(exponent?, (mantissa?, mantissa_span?), head)?;
        let (alignment, byte_order) = (alignment?, byte_order?);
        Some(TypeKind::FloatingPoint(FloatingPoint { size, alignment, byte_order }))
    }

    fn interchange_size(
        &self,
        exponent: u64,
        (mantissa, span): (u64, Span),
        head: Span,
    ) -> Option<u64> {
        let size = exponent.saturating_add(mantissa);
        if exponent_digits(size) != Some(exponent) {
            let message = format!(
                "no IEEE 754 interchange format has `exp_dig = {exponent}` and `mant_dig = {mantissa}`"
            );
            let help = "a `float` has 8 and 24, and a `double` 11 and 53";
            let finding = Finding::new(&NOT_INTERCHANGE_FORMAT, message).at(head).help(help);
            // The usual slip is to leave out the implied digit.
            let is_one_short = exponent_digits(size.saturating_add(1)) == Some(exponent);
            let edit = is_one_short.then(|| (span, (mantissa + 1).to_string()));
            self.reporter.report(finding.fix(Unsafe, edit));
            return None;
        }
        if !matches!(size, 32 | 64) {
            let what = format!("a floating point number of {size} bits");
            let help = "trace a `float` or a `double`, or the bits as an integer";
            self.report_unreadable(&what, head, help);
        }
        Some(size)
    }

    fn report_unreadable(&self, what: &str, span: Span, help: &str) {
        let finding = Finding::new(&UNREADABLE_SIZE, format!("no known reader decodes {what}"));
        self.reporter.report(finding.at(span).help(help));
    }

    pub(super) fn string(&mut self, body: &[Statement<'a>]) -> TypeKind {
        let ([encoding], []) = self.attributes("string", body, ["encoding"], []);
        self.read(encoding, Cosmetic, &ENCODING);
        TypeKind::String
    }
}
