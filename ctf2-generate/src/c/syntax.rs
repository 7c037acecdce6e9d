//! Types, expressions and statements in C.

use ctf2_model::{Bits, ByteOrder};

use crate::interface::{Definition, Definitions, Integer, Named, Shape, Type};
use crate::plan::State;
use crate::syntax::Syntax;

pub(super) struct C<'a> {
    pub(super) prefix: &'a str,
    pub(super) definitions: &'a Definitions,
    /// The constant for each option, by `choice.option`.
    pub(super) options: foldhash::HashMap<String, String>,
}

impl C<'_> {
    /// The declaration of a parameter or a member. A slice has two.
    pub(super) fn declare(&self, (name, ty): &Named) -> impl Iterator<Item = String> {
        let length = matches!(ty, Type::Slice(_)).then(|| format!("size_t {name}_length"));
        [self.declaration(ty, name)].into_iter().chain(length)
    }

    fn declaration(&self, ty: &Type, declarator: &str) -> String {
        let pointer_to = |target: &Type| match self.declaration(target, "").strip_suffix(' ') {
            Some(plain) => format!("const {plain} *{declarator}"),
            None => self.declaration(target, &format!("const *{declarator}")),
        };
        let specifier = match ty {
            Type::Nothing => "void".to_owned(),
            Type::Boolean => "bool".to_owned(),
            &Type::Integer(it) => integer(it),
            Type::Float { bits: 32 } => "float".to_owned(),
            Type::Float { .. } => "double".to_owned(),
            Type::Text => return format!("const char *{declarator}"),
            Type::Array(target, _) | Type::Slice(target) | Type::Optional(target) => {
                return pointer_to(target);
            }
            &Type::Defined(index) => match &self.definitions.all[index] {
                &Definition { shape: Shape::Labels(it, _) | Shape::Flags(it, _), .. } => {
                    integer(it)
                }
                Definition { name, .. } => format!("struct {}_{name}", self.prefix),
            },
        };
        format!("{specifier} {declarator}")
    }

    fn option<'d>(&self, choice: &'d Definition, index: usize) -> (&'d str, &str) {
        let Shape::Choice(options) = &choice.shape else {
            unreachable!("only a choice has options")
        };
        (&options[index].0, self.constant_of(&choice.name, &options[index].0))
    }

    pub(super) fn constant_of(&self, choice: &str, option: &str) -> &str {
        &self.options[&format!("{choice}.{option}")]
    }
}

fn integer(Integer { bits, is_signed }: Integer) -> String {
    format!("{}int{bits}_t", if is_signed { "" } else { "u" })
}

impl Syntax for C<'_> {
    fn literal(&self, value: u64) -> String {
        if value < 1 << 15 { value.to_string() } else { format!("UINT64_C({value:#x})") }
    }

    fn value(&self, place: &str, ty: &Type) -> String {
        match ty {
            Type::Float { bits: 32 } => format!("float_bits({place})"),
            Type::Float { .. } => format!("double_bits({place})"),
            _ => place.to_owned(),
        }
    }

    fn wide(&self, value: &str) -> String {
        cast(64, value)
    }

    fn state(&self, state: State) -> String {
        String::from(match state {
            State::Now => "now",
            State::BeginTime => "tracer->begin_time",
            State::ContentLength => "tracer->at",
            State::TotalLength => "align_to(tracer->at, 8)",
            State::SequenceNumber => "tracer->sequence_number",
            State::Discarded => "tracer->discarded",
        })
    }

    fn packet(&self) -> &'static str {
        "tracer->setup.packet"
    }

    fn time_since_last(&self) -> &'static str {
        "now - tracer->last_time"
    }

    fn count(&self, place: &str, is_text: bool) -> String {
        // The length of a parameter is taken once, so that it holds even if the text changes.
        if is_text && !is_variable(place) {
            format!("c_string_length({place})")
        } else {
            format!("{place}_length")
        }
    }

    fn count_as_value(&self, count: &str) -> String {
        cast(64, count)
    }

    fn count_as_bits(&self, count: &str, bits: u64) -> String {
        format!("{bits} * (uint32_t){count}")
    }

    fn holds_zero(&self, _: &str) -> Option<String> {
        None
    }

    fn is_present(&self, place: &str) -> String {
        format!("{place} != NULL")
    }

    fn truth_as_value(&self, condition: &str) -> String {
        format!("({condition})")
    }

    fn by_option(&self, place: &str, choice: &Definition, values: &[String]) -> String {
        let each = values.iter().enumerate().map(|(index, value)| match index + 1 < values.len() {
            true => format!("{place}.option == {} ? {value} : ", self.option(choice, index).1),
            false => value.clone(),
        });
        format!("({})", each.collect::<String>())
    }

    fn keep(&self, variable: &str, value: &str) -> String {
        format!("uint64_t {variable} = {value};")
    }

    fn if_(&self, condition: &str) -> String {
        format!("if ({condition}) {{")
    }

    fn for_each(
        &self,
        place: &str,
        count: Option<u64>,
        variable: &str,
        _: bool,
    ) -> (String, String) {
        let count = count.map_or_else(|| self.count(place, false), |it| it.to_string());
        (
            format!("for (size_t {variable} = 0; {variable} < {count}; {variable}++) {{"),
            format!("{place}[{variable}]"),
        )
    }

    fn if_present(&self, place: &str, _: &str, _: bool) -> (String, String) {
        (self.if_(&self.is_present(place)), format!("(*{place})"))
    }

    fn switch(&self, place: &str) -> String {
        format!("switch ({place}.option) {{")
    }

    fn case(&self, place: &str, choice: &Definition, index: usize, _: &str) -> (String, String) {
        let (name, constant) = self.option(choice, index);
        (format!("case {constant}: {{"), format!("{place}.value.{name}"))
    }

    fn end_of_case(&self) -> Option<&'static str> {
        Some("break;")
    }

    fn other_case(&self, action: &str) -> Option<String> {
        Some(format!("default: {action}"))
    }

    fn ignore(&self, place: &str) -> Option<String> {
        Some(format!("(void){place};"))
    }

    fn pin_text(&self, place: &str, variable: &str) -> Option<[String; 2]> {
        (!is_variable(place)).then(|| {
            [
                format!("const char *const {variable} = {place};"),
                format!("const size_t {variable}_length = c_string_length({variable});"),
            ]
        })
    }

    fn check_room(&self, root: &str, end: &str) -> Option<String> {
        Some(match root == self.packet() {
            true => format!("if ({end} > tracer->capacity) return UINT32_MAX;"),
            false => format!("if ({end} > tracer->limit) return take_back(tracer);"),
        })
    }

    fn window(&self, _: u64) -> Option<String> {
        None
    }

    fn put_bytes(&self, byte: &str, bits: Bits, value: &str) -> String {
        let order = match (bits.length, bits.byte_order) {
            (8, _) => "",
            (_, ByteOrder::BigEndian) => "be",
            (_, ByteOrder::LittleEndian) => "le",
        };
        format!("put_{order}{}(out + {byte}, {});", bits.length, cast(bits.length, value))
    }

    fn put_text(&self, byte: &str, place: &str, room: Option<u64>) -> String {
        match room {
            Some(room) => format!("put_bounded_text(out + {byte}, {place}, {room});"),
            None => format!("put_text(out + {byte}, {place}, {});", self.count(place, true)),
        }
    }

    fn put_leb128(&self, byte: &str, value: &str, is_signed: bool) -> String {
        format!("put_leb128(out + {byte}, {value}, {is_signed});")
    }
}

fn is_variable(place: &str) -> bool {
    !place.contains(['.', '[', '*'])
}

fn cast(bits: u64, value: &str) -> String {
    let is_plain = value.parse::<u8>().is_ok() || (bits == 64 && value.starts_with("(uint64_t)"));
    match value.trim_start_matches("(uint64_t)") {
        _ if is_plain => value.to_owned(),
        product if product.contains(" * ") => format!("(uint{bits}_t)({product})"),
        operand => format!("(uint{bits}_t){operand}"),
    }
}
