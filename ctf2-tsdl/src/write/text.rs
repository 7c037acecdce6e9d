//! Prints blocks and types.

use std::fmt::{self, Write};

use ctf2_model::limits::MAX_METADATA_BYTES;
use ctf2_model::{Alignment, DisplayBase};
use ctf2_validate::resolved::Name;

use super::block_text::{Block, literal};
use super::blocks::{Blocks, scope_key};
use super::labels::Labels;
use super::names::is_identifier;
use super::type_names::TypeNames;
use super::types::{Integer, Layout, Type, TypeId, Types};
use crate::conventions::{byte_order_name, exponent_digits};

const INDENT: &str = "    ";

/// The whole file, unless it is too large.
pub(super) fn print(blocks: &Blocks, types: &Types) -> Option<String> {
    let names = TypeNames::new(types, blocks.roots());
    let mut printer = Printer { text: String::new(), depth: 0, types, names: &names };
    printer.file(blocks).ok().map(|()| printer.text)
}

struct Printer<'a> {
    text: String,
    depth: usize,
    types: &'a Types,
    names: &'a TypeNames,
}

impl Write for Printer<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.text.push_str(text);
        if self.text.len() > MAX_METADATA_BYTES { Err(fmt::Error) } else { Ok(()) }
    }
}

impl Printer<'_> {
    /// Types come before their uses, and those with a `map` after the clocks.
    fn file(&mut self, blocks: &Blocks) -> fmt::Result {
        writeln!(self, "/* CTF 1.8 */")?;
        let has_clock = self.types.has_clock();
        self.declarations(|id| !has_clock[id.0])?;
        let byte_order = format!("byte_order = {}", byte_order_name(self.names.byte_order));
        self.block(&blocks.trace, Some(&byte_order))?;
        blocks.settings.iter().try_for_each(|block| self.block(block, None))?;
        self.declarations(|id| has_clock[id.0])?;
        blocks.classes.iter().try_for_each(|block| self.block(block, None))
    }

    fn declarations(&mut self, is_wanted: impl Fn(TypeId) -> bool) -> fmt::Result {
        let (types, wanted) = (self.types, self.names.declared().filter(|(id, _)| is_wanted(*id)));
        let (mut numbers, compounds): (Vec<_>, Vec<_>) =
            wanted.partition(|(id, _)| types.get(*id).layout().is_some());
        numbers.sort_by_key(|&(id, name)| {
            let it = types.get(id);
            (matches!(it, Type::Float(_)), it.layout().map(|it| it.size), name)
        });
        if !numbers.is_empty() {
            writeln!(self)?;
        }
        for (id, name) in numbers {
            write!(self, "typealias ")?;
            self.definition(id, None)?;
            writeln!(self, " := {name};")?;
        }
        for (id, name) in compounds {
            writeln!(self)?;
            self.definition(id, Some(name))?;
            writeln!(self, ";")?;
        }
        Ok(())
    }

    fn block(&mut self, block: &Block, last_attribute: Option<&String>) -> fmt::Result {
        write!(self, "\n{} ", block.keyword)?;
        self.braces(|this| {
            for attribute in block.attributes.iter().chain(last_attribute) {
                this.new_line()?;
                write!(this, "{attribute};")?;
            }
            block.scopes.iter().try_for_each(|&(scope, root)| {
                this.new_line()?;
                write!(this, "{} := ", scope_key(scope))?;
                this.specifier(root)?;
                write!(this, ";")
            })
        })?;
        writeln!(self, ";")
    }

    fn new_line(&mut self) -> fmt::Result {
        writeln!(self)?;
        (0..self.depth).try_for_each(|_| self.write_str(INDENT))
    }

    fn braces(&mut self, body: impl FnOnce(&mut Self) -> fmt::Result) -> fmt::Result {
        self.write_char('{')?;
        let start = self.text.len();
        self.depth += 1;
        body(self)?;
        self.depth -= 1;
        if self.text.len() > start {
            self.new_line()?;
        }
        self.write_char('}')
    }

    fn specifier(&mut self, id: TypeId) -> fmt::Result {
        match self.names.get(id) {
            Some(name) => self.write_str(name),
            None => self.definition(id, None),
        }
    }

    /// The type in full. A `name` includes its keyword.
    fn definition(&mut self, id: TypeId, name: Option<&str>) -> fmt::Result {
        match self.types.get(id) {
            Type::Integer(integer) => self.integer(integer),
            Type::Float(layout) => {
                let exponent = exponent_digits(layout.size).unwrap_or_default();
                let mantissa = layout.size - exponent;
                write!(self, "floating_point {{ exp_dig = {exponent}; mant_dig = {mantissa}; ")?;
                self.placement(*layout)?;
                self.write_char('}')
            }
            Type::String => self.write_str("string"),
            Type::Enum { container, labels } => {
                write!(self, "{} : ", name.unwrap_or("enum"))?;
                self.specifier(*container)?;
                self.write_char(' ')?;
                self.braces(|this| this.enumerators(labels))
            }
            Type::Struct { fields, alignment } => {
                write!(self, "{} ", name.unwrap_or("struct"))?;
                self.braces(|this| this.fields(fields))?;
                match *alignment {
                    Alignment::BIT => Ok(()),
                    _ => write!(self, " align({alignment})"),
                }
            }
            Type::Variant { tag, options } => {
                write!(self, "variant <{tag}> ")?;
                self.braces(|this| this.fields(options))
            }
            // Only the element type: `fields` prints the lengths after the field name.
            Type::Array { element, .. } => self.specifier(*element),
        }
    }

    fn fields(&mut self, fields: &[(Name, TypeId)]) -> fmt::Result {
        for (name, id) in fields {
            self.new_line()?;
            self.specifier(*id)?;
            write!(self, " {name}")?;
            let mut it = self.types.get(*id);
            while let Type::Array { element, length } = it {
                write!(self, "[{length}]")?;
                it = self.types.get(*element);
            }
            self.write_char(';')?;
        }
        Ok(())
    }

    fn enumerators(&mut self, labels: &Labels) -> fmt::Result {
        for (name, set) in labels.list() {
            for range in &set.0 {
                self.new_line()?;
                let label: &dyn fmt::Display =
                    if is_identifier(name) { name } else { &literal(name) };
                write!(self, "{label} = {}", range.lower)?;
                if range.upper != range.lower {
                    write!(self, " ... {}", range.upper)?;
                }
                self.write_char(',')?;
            }
        }
        Ok(())
    }

    fn integer(&mut self, integer: &Integer) -> fmt::Result {
        write!(self, "integer {{ size = {}; ", integer.layout.size)?;
        self.placement(integer.layout)?;
        write!(self, "signed = {}; ", integer.is_signed)?;
        if integer.base != DisplayBase::Decimal {
            write!(self, "base = {}; ", u64::from(integer.base))?;
        }
        if integer.is_character {
            write!(self, "encoding = UTF8; ")?;
        }
        if let Some(clock) = &integer.clock {
            write!(self, "map = clock.{clock}.value; ")?;
        }
        self.write_char('}')
    }

    fn placement(&mut self, layout: Layout) -> fmt::Result {
        write!(self, "align = {}; ", layout.alignment)?;
        match layout.byte_order.filter(|&order| order != self.names.byte_order) {
            Some(order) => write!(self, "byte_order = {}; ", byte_order_name(order)),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_escape_does_not_take_in_the_next_digit() {
        assert_eq!(literal("\x011\"é\\").to_string(), r#""\0011\"é\\""#);
    }
}
