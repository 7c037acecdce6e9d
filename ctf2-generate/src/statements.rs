//! The body of a function that writes a record. It goes over the fields twice: once to check the
//! arguments and measure them, and, if there is room, once to write.
//!
//! The code has the position in the variable `at`. Offsets from that are worked out here, so `at`
//! moves only where the size of a field depends on the arguments.

use ctf2_model::{Bits, ByteOrder, Integer, IntegerRange};
use ctf2_validate::conversion::capacity;
use foldhash::HashSet;

use crate::interface::{Definitions, Shape, Type};
use crate::plan::{Content, Decision, Extent, Kept, Node, Number, Record, Selector, Source};
use crate::syntax::Syntax;

/// The bits that dynamic fields may take in all. The runtime has the same number as `MOST_BITS`.
const MOST_BITS: u64 = 1 << 30;

/// The position is `at` plus `offset`, and `at` is a multiple of `known`.
#[derive(Clone, Copy)]
struct Cursor {
    known: u64,
    offset: u64,
    /// An upper bound of the bits from the start of the record to `at`.
    most: Option<u64>,
}

/// One pass over a record.
pub(crate) struct Pass {
    /// The statements, each on a line, indented relative to the first.
    pub(crate) lines: Vec<String>,
    /// An expression for the position after the record.
    pub(crate) end: String,
    pub(crate) most_bits: Option<u64>,
    /// Whether a statement writes to `out`.
    pub(crate) uses_out: bool,
    /// The places of the texts whose lengths the statements use.
    pub(crate) counted_texts: HashSet<String>,
}

/// The statements that measure `record`, and those that write it. `give_up` is the statement for
/// arguments that do not fit their fields.
pub(crate) fn passes(
    syntax: &dyn Syntax,
    definitions: &Definitions,
    record: &Record,
    place: &str,
    grain: u64,
    give_up: &str,
) -> [Pass; 2] {
    let mut may_grow = false;
    [Some(give_up), None].map(|give_up| {
        let cursor = Cursor { known: grain, offset: 0, most: Some(0) };
        let mut writer = Writer {
            syntax,
            definitions,
            record,
            give_up,
            root: place,
            may_grow,
            cursor,
            lines: Vec::new(),
            run: Vec::new(),
            depth: 0,
            uses_out: false,
            counted_texts: HashSet::default(),
        };
        for &kept in record.kept.iter().filter(|_| give_up.is_some()) {
            let given = record.kept_from_packet.iter().find(|it| it.0 == kept);
            let given = given.map(|(_, name, ty)| syntax.value(&member(syntax.packet(), name), ty));
            writer.line(
                syntax.keep(&variable(kept), &given.map_or("0".into(), |it| syntax.wide(&it))),
            );
        }
        writer.node(&record.node, place);
        writer.check_room(&sum("at", writer.cursor.offset));
        may_grow = writer.may_grow;
        writer.end_run();
        let Cursor { offset, most, .. } = writer.cursor;
        let Writer { lines, uses_out, counted_texts, .. } = writer;
        let (end, most_bits) = (sum("at", offset), most.map(|it| it + offset));
        Pass { lines, end, most_bits, uses_out, counted_texts }
    })
}

struct Writer<'a> {
    syntax: &'a dyn Syntax,
    definitions: &'a Definitions,
    record: &'a Record,
    /// Present in the pass that measures.
    give_up: Option<&'a str>,
    /// The place of the whole record.
    root: &'a str,
    /// Whether a text can be longer than it was measured, so that each write must check its room.
    may_grow: bool,
    cursor: Cursor,
    lines: Vec<String>,
    /// The latest numbers of whole bytes, which have no lines yet: offset in bytes, layout and value.
    run: Vec<(u64, Bits, String)>,
    depth: usize,
    uses_out: bool,
    counted_texts: HashSet<String>,
}

impl Writer<'_> {
    fn node(&mut self, node: &Node, place: &str) {
        self.align(node.alignment);
        match &node.content {
            Content::Number(number) => self.number(number, place),
            &Content::Text(extent) => self.text(extent, place),
            // A member with no name gets the place of its structure, in which its siblings are.
            Content::Structure(members) => members.iter().for_each(|(name, it)| {
                self.node(
                    it,
                    &name.as_ref().map_or_else(|| place.to_owned(), |name| member(place, name)),
                );
            }),
            Content::Array { element, extent, has_values } => {
                self.array(element, *extent, *has_values, place)
            }
            Content::Optional { content, selector, has_value } => {
                self.optional(content, selector.as_ref(), *has_value, place)
            }
            Content::Variant { definition, options } => self.variant(*definition, options, place),
            Content::Forms(forms) => self.forms(forms, place),
        }
    }

    fn number(&mut self, number: &Number, place: &str) {
        let (syntax, value) = (self.syntax, self.value(&number.source, place));
        let wide = syntax.wide(&value);
        if self.give_up.is_some() {
            if let Some(bits) =
                number.bits.filter(|it| self.may_overflow(&number.source, it.length))
            {
                self.refuse_if(
                    &self.is_outside(&wide, &[capacity(Some(bits.length), number.is_signed)]),
                );
            }
            if let Some(kept) = number.kept.filter(|it| self.record.kept.contains(it)) {
                self.line(format!("{} = {wide};", variable(kept)));
            }
        }
        let Some(bits) = number.bits else {
            let size = format!("leb128_bits({wide}, {})", number.is_signed);
            self.check_room(&sum(&format!("at + {size}"), self.cursor.offset));
            self.write(syntax.put_leb128(&self.byte(), &wide, number.is_signed));
            let most = self.cursor.most.map(|it| it + self.cursor.offset + 80);
            self.advance_by(&size, 8);
            return self.cursor.most = most;
        };
        let value =
            if bits.is_reversed() { format!("mirrored({wide}, {})", bits.length) } else { value };
        let is_whole = self.cursor.known >= 8
            && self.cursor.offset.is_multiple_of(8)
            && matches!(bits.length, 8 | 16 | 32 | 64);
        if is_whole {
            self.run.extend(self.give_up.is_none().then_some((
                self.cursor.offset / 8,
                bits,
                value,
            )));
        } else {
            let order = if bits.byte_order == ByteOrder::BigEndian { "be" } else { "le" };
            self.check_room(&sum("at", self.cursor.offset + bits.length));
            self.write(format!(
                "put_{order}_bits(out, {}, {}, {});",
                sum("at", self.cursor.offset),
                bits.length,
                syntax.wide(&value)
            ));
        }
        self.cursor.offset += bits.length;
    }

    fn value(&self, source: &Source, place: &str) -> String {
        let syntax = self.syntax;
        match source {
            Source::Argument(ty) => syntax.value(place, ty),
            &Source::Constant(value) => syntax.literal(value as u64),
            &Source::State(state) => syntax.state(state),
            Source::Sibling(name, decision) => {
                let place = member(place, name);
                match decision {
                    Decision::TextLength => syntax.count_as_value(&syntax.count(&place, true)),
                    &Decision::Length(scale) => {
                        product(&syntax.count_as_value(&syntax.count(&place, false)), scale)
                    }
                    Decision::Presence => syntax.truth_as_value(&syntax.is_present(&place)),
                    Decision::Choice(choice, values) => {
                        let values =
                            Vec::from_iter(values.iter().map(|&it| syntax.literal(it as u64)));
                        syntax.by_option(&place, &self.definitions.all[*choice], &values)
                    }
                }
            }
        }
    }

    /// Whether a value from `source` can be too large for a field of `length` bits.
    fn may_overflow(&self, source: &Source, length: u64) -> bool {
        match source {
            Source::Argument(Type::Integer(integer)) => length < integer.bits,
            &Source::Argument(Type::Defined(index)) => {
                matches!(self.definitions.all[index].shape, Shape::Labels(it, _) | Shape::Flags(it, _) if length < it.bits)
            }
            // A longer slice is refused for its size.
            Source::Sibling(_, Decision::TextLength | Decision::Length(_)) => length < 32,
            _ => false,
        }
    }

    fn text(&mut self, extent: Extent, place: &str) {
        let syntax = self.syntax;
        if let Extent::Static(bytes) = extent {
            self.check_room(&sum("at", self.cursor.offset + 8 * bytes));
            self.write(syntax.put_text(&self.byte(), place, Some(bytes)));
            return self.cursor.offset += 8 * bytes;
        }
        let item = format!("item_{}", self.depth);
        if let Some(pinning) = syntax.pin_text(place, &item) {
            self.may_grow = true;
            if self.give_up.is_none() {
                self.open("{".to_owned());
                pinning.into_iter().for_each(|it| self.line(it));
                self.text(extent, &item);
                return self.close();
            }
        }
        self.counted_texts.insert(place.to_owned());
        let (count, is_terminated) =
            (syntax.count(place, true), matches!(extent, Extent::Terminated));
        if let Some(holds_zero) = syntax.holds_zero(place) {
            self.refuse_if(&holds_zero);
        }
        self.check_count(&count, extent, 8);
        let size = product(&syntax.count_as_value(&count), 8);
        self.check_room(&sum(&format!("at + {size}"), self.cursor.offset));
        self.write(syntax.put_text(&self.byte(), place, None));
        self.advance_by(&syntax.count_as_bits(&count, 8), 8);
        self.cursor.offset += if is_terminated { 8 } else { 0 };
    }

    fn array(&mut self, element: &Node, extent: Extent, has_values: bool, place: &str) {
        let (syntax, item) = (self.syntax, format!("item_{}", self.depth));
        let (count, fixed) = (
            syntax.count(place, false),
            if let Extent::Static(it) = extent { Some(it) } else { None },
        );
        let is_terminated = matches!(extent, Extent::Terminated);
        self.settle();
        let (outer, first_line) = (self.cursor, self.lines.len());
        let known = outer.known.min(element.grain());
        let (opening, inner) = syntax.for_each(place, fixed, &item, has_values);
        self.cursor = Cursor { known, offset: 0, most: Some(0) };
        self.open(opening);
        if is_terminated && let Content::Number(unit) = &element.content {
            self.refuse_if(&format!("{} == 0", self.value(&unit.source, &inner)));
        }
        self.node(element, &inner);
        self.end_run();
        let (each, is_plain) = (self.cursor.offset, self.lines.len() == first_line + 1);
        self.settle();
        let most = self
            .cursor
            .most
            .zip(fixed)
            .zip(outer.most)
            .map(|((each, count), before)| before + each * count);
        if is_plain {
            // Every element has the same size, and nothing to check.
            self.depth -= 1;
            self.lines.truncate(first_line);
        } else {
            self.refuse_if("at > MOST_BITS");
            self.close();
        }
        let body = self.lines.split_off(first_line);
        if fixed.is_none() {
            self.check_count(&count, extent, if is_plain { each } else { 1 });
            let ignored = syntax.ignore(place).filter(|_| !has_values && self.give_up.is_some());
            ignored.into_iter().for_each(|it| self.line(it));
        }
        self.lines.extend(body);
        match fixed.filter(|_| is_plain) {
            Some(count) => self.cursor = Cursor { offset: each * count, ..outer },
            None => {
                if is_plain && each > 0 {
                    self.advance_by(&syntax.count_as_bits(&count, each), known);
                }
                self.cursor = Cursor { known, offset: 0, most };
            }
        }
        self.cursor.offset += if is_terminated { each } else { 0 };
    }

    /// Checks a number of elements of at least `bits` each.
    fn check_count(&mut self, count: &str, extent: Extent, bits: u64) {
        let value = self.syntax.count_as_value(count);
        self.refuse_if(&format!("{count} > {}", MOST_BITS / bits.max(1)));
        if let Extent::Agreed(kept, scale) = extent {
            self.refuse_if(&format!("{} != {}", variable(kept), product(&value, scale)));
        }
    }

    fn optional(
        &mut self,
        content: &Node,
        selector: Option<&Selector>,
        has_value: bool,
        place: &str,
    ) {
        if let Some(Selector { kept, ranges }) = selector {
            let is_absent = self.is_outside(&variable(*kept), &ranges.0);
            self.refuse_if(&format!("({is_absent}) == ({})", self.syntax.is_present(place)));
        }
        self.settle();
        let (start, mut ends) = (self.cursor, vec![self.cursor]);
        let (opening, inner) =
            self.syntax.if_present(place, &format!("item_{}", self.depth), has_value);
        self.open(opening);
        ends.push(self.branch(start, content, &inner));
        self.close();
        self.join(&ends);
    }

    fn variant(&mut self, definition: usize, options: &[(Option<Selector>, Node)], place: &str) {
        let (syntax, choice) = (self.syntax, &self.definitions.all[definition]);
        self.settle();
        let (start, mut ends) = (self.cursor, Vec::new());
        self.open(syntax.switch(place));
        for (index, (selector, node)) in options.iter().enumerate() {
            let (opening, inner) =
                syntax.case(place, choice, index, &format!("item_{}", self.depth));
            self.open(opening);
            if let Some(Selector { kept, ranges }) = selector {
                self.refuse_if(&self.is_outside(&variable(*kept), &ranges.0));
            }
            ends.push(self.branch(start, node, &inner));
            syntax.end_of_case().into_iter().for_each(|it| self.line(it.to_owned()));
            self.close();
        }
        self.give_up.and_then(|it| syntax.other_case(it)).into_iter().for_each(|it| self.line(it));
        self.close();
        self.join(&ends);
    }

    fn forms(&mut self, forms: &[(u64, Node)], place: &str) {
        if let [(_, only)] = forms {
            return self.node(only, place);
        }
        self.settle();
        let (start, mut ends) = (self.cursor, Vec::new());
        for (index, (time_bits, node)) in forms.iter().enumerate() {
            let fits = || {
                self.syntax.if_(&format!(
                    "{} < {}",
                    self.syntax.time_since_last(),
                    self.syntax.literal(1 << time_bits)
                ))
            };
            let opening = if index + 1 < forms.len() { fits() } else { "{".to_owned() };
            self.depth -= usize::from(index > 0);
            self.open(if index == 0 { opening } else { format!("}} else {opening}") });
            ends.push(self.branch(start, node, place));
        }
        self.close();
        self.join(&ends);
    }

    fn branch(&mut self, start: Cursor, node: &Node, place: &str) -> Cursor {
        self.cursor = start;
        self.node(node, place);
        self.settle();
        self.cursor
    }

    fn join(&mut self, ends: &[Cursor]) {
        let known = ends.iter().map(|it| it.known).min().unwrap_or(1);
        let most = ends.iter().try_fold(0, |most, it| Some(it.most?.max(most)));
        self.cursor = Cursor { known, offset: 0, most };
    }

    fn align(&mut self, alignment: u64) {
        let Cursor { known, offset, most } = self.cursor;
        if alignment <= known {
            return self.cursor.offset = offset.next_multiple_of(alignment);
        }
        self.line(format!("at = align_to({}, {alignment});", sum("at", offset)));
        let most = most.map(|it| it + offset.next_multiple_of(known) + alignment - known);
        self.cursor = Cursor { known: alignment, offset: 0, most };
    }

    /// Moves `at` to the position.
    fn settle(&mut self) {
        let Cursor { known, offset, most } = self.cursor;
        if offset > 0 {
            self.line(format!("at += {offset};"));
            let known = known.min(1 << offset.trailing_zeros());
            self.cursor = Cursor { known, offset: 0, most: most.map(|it| it + offset) };
        }
    }

    /// Moves `at` past a field whose size is `bits`, a multiple of `grain`.
    fn advance_by(&mut self, bits: &str, grain: u64) {
        let offset = self.cursor.offset;
        self.line(format!("at += {};", sum(bits, offset)));
        self.refuse_if("at > MOST_BITS");
        let known = self.cursor.known.min(grain).min(1 << offset.trailing_zeros().min(63));
        self.cursor = Cursor { known, offset: 0, most: None };
    }

    fn is_outside(&self, value: &str, ranges: &[IntegerRange]) -> String {
        let literal = |it: Integer| self.syntax.literal(it.get() as u64);
        let each = ranges.iter().map(|&IntegerRange { lower, upper }| match lower == upper {
            true => format!("{value} != {}", literal(lower)),
            false => format!("!is_within({value}, {}, {})", literal(lower), literal(upper)),
        });
        each.reduce(|all, next| all + " && " + &next)
            .unwrap_or_else(|| format!("is_within({value}, {value}, {value})"))
    }

    fn byte(&self) -> String {
        sum("at / 8", self.cursor.offset / 8)
    }

    fn refuse_if(&mut self, condition: &str) {
        let Some(give_up) = self.give_up else { return };
        self.open(self.syntax.if_(condition));
        self.line(give_up.to_owned());
        self.close();
    }

    fn check_room(&mut self, end: &str) {
        if self.may_grow && self.give_up.is_none() {
            self.syntax.check_room(self.root, end).into_iter().for_each(|it| self.line(it));
        }
    }

    fn write(&mut self, statement: String) {
        if self.give_up.is_none() {
            self.uses_out = true;
            self.line(statement);
        }
    }

    fn open(&mut self, line: String) {
        self.line(line);
        self.depth += 1;
    }

    fn close(&mut self) {
        self.depth -= 1;
        self.line("}".to_owned());
    }

    /// Writes the numbers of the run, behind one check of bounds if the language has such.
    fn end_run(&mut self) {
        let run = std::mem::take(&mut self.run);
        if let Some((offset, bits, _)) = run.last() {
            self.check_room(&sum("at", 8 * offset + bits.length));
        }
        let window = match &run[..] {
            [_, .., (offset, bits, _)] => self.syntax.window(offset + bits.length / 8),
            _ => None,
        };
        let is_relative = window.is_some();
        window.into_iter().for_each(|opening| self.open(opening));
        for (offset, bits, value) in run {
            let byte = if is_relative { offset.to_string() } else { sum("at / 8", offset) };
            self.write(self.syntax.put_bytes(&byte, bits, &value));
        }
        if is_relative {
            self.close();
        }
    }

    fn line(&mut self, text: String) {
        if !self.run.is_empty() {
            self.end_run();
        }
        self.lines.push(format!("{}{text}", "    ".repeat(self.depth)));
    }
}

/// `lines`, each indented by `levels` and ended.
pub(crate) fn indented<T: AsRef<str>>(levels: usize, lines: impl IntoIterator<Item = T>) -> String {
    let line = |it: T| match it.as_ref() {
        "" => "\n".to_owned(),
        text => format!("{}{text}\n", "    ".repeat(levels)),
    };
    lines.into_iter().map(line).collect()
}

fn member(place: &str, name: &str) -> String {
    if place.is_empty() { name.to_owned() } else { format!("{place}.{name}") }
}

fn variable(kept: Kept) -> String {
    format!("kept_{kept}")
}

fn sum(expression: &str, constant: u64) -> String {
    if constant == 0 { expression.to_owned() } else { format!("{expression} + {constant}") }
}

fn product(expression: &str, constant: u64) -> String {
    if constant == 1 { expression.to_owned() } else { format!("{expression} * {constant}") }
}
