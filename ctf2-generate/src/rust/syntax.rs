//! Types, expressions and statements in Rust. Every value is a `u64`.

use ctf2_model::{Bits, ByteOrder};

use crate::interface::{Definition, Definitions, Integer, Shape, Type};
use crate::names::camel_case;
use crate::plan::State;
use crate::syntax::Syntax;

pub(super) struct Rust<'a>(pub(super) &'a Definitions);

impl Rust<'_> {
    /// `lifetime` is that of what the type borrows. A parameter has none.
    pub(super) fn name(&self, ty: &Type, lifetime: Option<&str>) -> String {
        let (reference, name) =
            (lifetime.map_or("&".into(), |it| format!("&{it} ")), |ty| self.name(ty, lifetime));
        match ty {
            Type::Nothing => "()".to_owned(),
            Type::Boolean => "bool".to_owned(),
            &Type::Integer(it) => integer(it),
            Type::Float { bits } => format!("f{bits}"),
            Type::Text => format!("{reference}str"),
            Type::Array(element, count) => format!("{reference}[{}; {count}]", name(element)),
            Type::Slice(element) => format!("{reference}[{}]", name(element)),
            Type::Optional(content) => format!("Option<{}>", name(content)),
            &Type::Defined(index) => match &self.0.all[index] {
                &Definition { shape: Shape::Flags(it, _), .. } => integer(it),
                Definition { name, borrows: true, .. } => {
                    format!("{}<{}>", camel_case(name), lifetime.unwrap_or("'_"))
                }
                Definition { name, .. } => camel_case(name),
            },
        }
    }
}

pub(super) fn integer(Integer { bits, is_signed }: Integer) -> String {
    format!("{}{bits}", if is_signed { 'i' } else { 'u' })
}

fn widened(place: &str, integer: Integer) -> String {
    match integer {
        Integer { is_signed: true, .. } => format!("{place} as u64"),
        Integer { bits: 64, .. } => place.to_owned(),
        _ => format!("u64::from({place})"),
    }
}

/// The pattern for an option, which binds its value to `variable`.
fn pattern(choice: &Definition, index: usize, variable: &str) -> String {
    let Shape::Choice(options) = &choice.shape else { unreachable!("only a choice has options") };
    let (name, ty) = &options[index];
    let binding = if *ty == Type::Nothing { String::new() } else { format!("({variable})") };
    format!("{}::{}{binding}", camel_case(&choice.name), camel_case(name))
}

impl Syntax for Rust<'_> {
    fn literal(&self, value: u64) -> String {
        if value < 1 << 15 { value.to_string() } else { format!("{value:#x}") }
    }

    fn value(&self, place: &str, ty: &Type) -> String {
        match *ty {
            Type::Integer(it) => widened(place, it),
            Type::Float { bits } => {
                widened(&format!("{place}.to_bits()"), Integer { bits, is_signed: false })
            }
            Type::Defined(index) if let Shape::Labels(it, _) = self.0.all[index].shape => {
                widened(&format!("{place}.value()"), it)
            }
            Type::Defined(index) if let Shape::Flags(it, _) = self.0.all[index].shape => {
                widened(place, it)
            }
            _ => self.truth_as_value(place),
        }
    }

    fn wide(&self, value: &str) -> String {
        value.to_owned()
    }

    fn state(&self, state: State) -> String {
        String::from(match state {
            State::Now => "now",
            State::BeginTime => "self.begin_time",
            State::ContentLength => "self.at as u64",
            State::TotalLength => "align_to(self.at, 8) as u64",
            State::SequenceNumber => "self.sequence_number",
            State::Discarded => "self.discarded",
        })
    }

    fn packet(&self) -> &'static str {
        "self.packet"
    }

    fn time_since_last(&self) -> &'static str {
        "now.wrapping_sub(self.last_time)"
    }

    fn count(&self, place: &str, _: bool) -> String {
        format!("{place}.len()")
    }

    fn count_as_value(&self, count: &str) -> String {
        format!("{count} as u64")
    }

    fn count_as_bits(&self, count: &str, bits: u64) -> String {
        if bits == 1 { count.to_owned() } else { format!("{bits} * {count}") }
    }

    fn holds_zero(&self, text: &str) -> Option<String> {
        Some(format!("{text}.bytes().any(|byte| byte == 0)"))
    }

    fn is_present(&self, place: &str) -> String {
        format!("{place}.is_some()")
    }

    fn truth_as_value(&self, condition: &str) -> String {
        format!("u64::from({condition})")
    }

    fn by_option(&self, place: &str, choice: &Definition, values: &[String]) -> String {
        let arms = values
            .iter()
            .enumerate()
            .map(|(index, value)| format!("{} => {value}", pattern(choice, index, "_")));
        format!("match {place} {{ {} }}", Vec::from_iter(arms).join(", "))
    }

    fn keep(&self, variable: &str, value: &str) -> String {
        format!("let mut {variable}: u64 = {value};")
    }

    fn if_(&self, condition: &str) -> String {
        format!("if {condition} {{")
    }

    fn for_each(
        &self,
        place: &str,
        count: Option<u64>,
        variable: &str,
        is_used: bool,
    ) -> (String, String) {
        let line = match (is_used, count) {
            (true, _) => format!("for &{variable} in {place} {{"),
            (false, Some(count)) => format!("for _ in 0..{count} {{"),
            (false, None) => format!("for _ in {place} {{"),
        };
        (line, variable.to_owned())
    }

    fn if_present(&self, place: &str, variable: &str, is_used: bool) -> (String, String) {
        let condition = if is_used {
            format!("let Some({variable}) = {place}")
        } else {
            self.is_present(place)
        };
        (self.if_(&condition), variable.to_owned())
    }

    fn switch(&self, place: &str) -> String {
        format!("match {place} {{")
    }

    fn case(&self, _: &str, choice: &Definition, index: usize, variable: &str) -> (String, String) {
        (format!("{} => {{", pattern(choice, index, variable)), variable.to_owned())
    }

    fn end_of_case(&self) -> Option<&'static str> {
        None
    }

    fn other_case(&self, _: &str) -> Option<String> {
        None
    }

    fn ignore(&self, _: &str) -> Option<String> {
        None
    }

    fn window(&self, bytes: u64) -> Option<String> {
        Some(format!("if let Some(out) = out.get_mut(at / 8..at / 8 + {bytes}) {{"))
    }

    fn put_bytes(&self, byte: &str, bits: Bits, value: &str) -> String {
        let order = if bits.byte_order == ByteOrder::BigEndian { "be" } else { "le" };
        let function = if bits.length == 8 {
            "put_8".to_owned()
        } else {
            format!("put_{order}{}", bits.length)
        };
        format!("{function}(out, {byte}, {value});")
    }

    fn put_text(&self, byte: &str, place: &str, room: Option<u64>) -> String {
        match room {
            Some(room) => format!("put_bounded_text(out, {byte}, {place}, {room});"),
            None => format!("put(out, {byte}, {place}.as_bytes());"),
        }
    }

    fn put_leb128(&self, byte: &str, value: &str, is_signed: bool) -> String {
        format!("put_leb128(out, {byte}, {value}, {is_signed});")
    }
}
