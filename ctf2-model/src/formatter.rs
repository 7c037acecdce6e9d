//! The canonical spelling of JSON.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;

use crate::value::split_at_string;

/// How much white space written JSON has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spacing {
    /// One property a line; arrays of scalars, such as ranges and paths, stay on their line.
    #[default]
    Pretty,
    /// No white space.
    Compact,
}

/// Appends `value` as one JSON text.
pub fn write_json(text: &mut Vec<u8>, value: &impl Serialize, spacing: Spacing) -> io::Result<()> {
    const DELETE: u8 = 0x7f;
    let start = text.len();
    let formatter = Canonical { pretty: spacing == Spacing::Pretty, ..Canonical::default() };
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *text, formatter))?;
    // Babeltrace refuses this character raw. It can only be in a string.
    if memchr::memchr(DELETE, &text[start..]).is_some() {
        let written = text.split_off(start);
        let pieces: Vec<_> = written.split(|&byte| byte == DELETE).collect();
        text.extend(pieces.join(&b"\\u007f"[..]));
    }
    Ok(())
}

#[derive(Default)]
struct Canonical {
    pretty: bool,
    indent: usize,
    /// For each open array or object, whether its items have lines of their own.
    has_lines: Vec<bool>,
    /// An array element has begun. What it is decides whether it gets a line.
    pending: Option<Element>,
}

#[derive(Clone, Copy, PartialEq)]
enum Element {
    First,
    Later,
}

impl Canonical {
    fn new_line<W: Write + ?Sized>(&self, out: &mut W) -> io::Result<()> {
        const LINE: &[u8] = b"\n                                ";
        let width = self.indent * 2;
        out.write_all(&LINE[..LINE.len().min(1 + width)])?;
        (LINE.len() - 1..width).try_for_each(|_| out.write_all(b" "))
    }

    /// Starts a line for an item of the innermost array or object.
    fn item_line<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        if let Some(has_lines @ false) = self.has_lines.last_mut() {
            *has_lines = true;
            self.indent += 1;
        }
        self.new_line(out)
    }

    /// Starts a value that shares its line.
    fn inline<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        if self.pending.take() == Some(Element::Later) { out.write_all(b" ") } else { Ok(()) }
    }

    fn close<W: Write + ?Sized>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        if self.has_lines.pop() == Some(true) {
            self.indent -= 1;
            self.new_line(out)?;
        }
        out.write_all(bracket)
    }
}

macro_rules! inline_scalars {
    ($($method:ident($($value:ident: $type:ty)?),)+) => {$(
        fn $method<W: Write + ?Sized>(&mut self, out: &mut W $(, $value: $type)?) -> io::Result<()> {
            self.inline(out)?;
            serde_json::ser::CompactFormatter.$method(out $(, $value)?)
        }
    )+};
}

impl Formatter for Canonical {
    inline_scalars! {
        write_null(),
        write_bool(value: bool),
        write_u8(value: u8),
        write_u32(value: u32),
        write_u64(value: u64),
        write_i64(value: i64),
        write_i128(value: i128),
        write_f64(value: f64),
        begin_string(),
    }

    fn write_raw_fragment<W: Write + ?Sized>(&mut self, out: &mut W, json: &str) -> io::Result<()> {
        self.inline(out)?;
        let mut rest = json;
        while self.pretty && !rest.is_empty() {
            let (between, string, after) = split_at_string(rest);
            out.write_all(between.replace(',', ", ").replace(':', ": ").as_bytes())?;
            out.write_all(string.as_bytes())?;
            rest = after;
        }
        out.write_all(rest.as_bytes())
    }

    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.inline(out)?;
        self.has_lines.push(false);
        out.write_all(b"[")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.pending = self.pretty.then_some(if first { Element::First } else { Element::Later });
        if first { Ok(()) } else { out.write_all(b",") }
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"]")
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        if self.pending.take().is_some() {
            self.item_line(out)?;
        }
        self.has_lines.push(false);
        out.write_all(b"{")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        if !first {
            out.write_all(b",")?;
        }
        if self.pretty { self.item_line(out) } else { Ok(()) }
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        if self.pretty { out.write_all(b": ") } else { out.write_all(b":") }
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"}")
    }
}
