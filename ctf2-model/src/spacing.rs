//! The one way in which the models are laid out as JSON text.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{CompactFormatter, Formatter, Serializer};

use crate::value::{escape_controls, split_at_string};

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

/// `prefix`, the JSON of `model`, and a line feed.
pub(crate) fn json_line(prefix: &[u8], model: &impl Serialize, spacing: Spacing) -> String {
    let mut text = Vec::with_capacity(4096);
    text.extend(prefix);
    let written = match spacing {
        Spacing::Compact => model.serialize(&mut Serializer::new(&mut text)),
        Spacing::Pretty => {
            model.serialize(&mut Serializer::with_formatter(&mut text, Pretty::default()))
        }
    };
    written.expect("the keys of the models are strings, and a vector takes any write");
    text.push(b'\n');
    escape_controls(String::from_utf8(text).expect("serde_json writes UTF-8"))
}

/// Starts a line for each property, and for each object in an array.
#[derive(Default)]
struct Pretty {
    /// For each open array or object, whether its content has started a line.
    is_multiline: Vec<bool>,
    indent: usize,
    /// Set at the start of an array element, which gets this separator unless it is an object.
    separator: Option<&'static [u8]>,
}

impl Pretty {
    /// Starts a line inside the innermost array or object.
    fn inner_line(&mut self, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
        if let Some(is_multiline @ false) = self.is_multiline.last_mut() {
            *is_multiline = true;
            self.indent += 2;
        }
        self.new_line(out)
    }

    fn new_line(&self, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
        const SPACES: [u8; 32] = [b' '; 32];
        out.write_all(b"\n")?;
        (0..self.indent / SPACES.len()).try_for_each(|_| out.write_all(&SPACES))?;
        out.write_all(&SPACES[..self.indent % SPACES.len()])
    }

    fn separate(&mut self, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
        self.separator.take().map_or(Ok(()), |separator| out.write_all(separator))
    }

    fn close(&mut self, out: &mut (impl Write + ?Sized), bracket: u8) -> io::Result<()> {
        if self.is_multiline.pop() == Some(true) {
            self.indent -= 2;
            self.new_line(out)?;
        }
        out.write_all(&[bracket])
    }
}

/// The methods that start the scalars which the arrays of the models and their schemas hold.
macro_rules! scalars {
    ($($method:ident($($value:ident: $type:ty)?)),+) => {$(
        fn $method<W: Write + ?Sized>(&mut self, out: &mut W $(, $value: $type)?) -> io::Result<()> {
            self.separate(out)?;
            CompactFormatter.$method(out $(, $value)?)
        }
    )+};
}

impl Formatter for Pretty {
    scalars!(begin_string(), write_null(), write_bool(b: bool));
    scalars!(write_u8(n: u8), write_u64(n: u64), write_i64(n: i64));

    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.separate(out)?;
        self.is_multiline.push(false);
        out.write_all(b"[")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.separator = Some(if first { b"" } else { b" " });
        CompactFormatter.begin_array_value(out, first)
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b']')
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        if self.separator.take().is_some() {
            self.inner_line(out)?;
        }
        self.is_multiline.push(false);
        out.write_all(b"{")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        CompactFormatter.begin_object_key(out, first)?;
        self.inner_line(out)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b'}')
    }

    /// A [`Value`](crate::Value) stays on its line, with a space after each comma and colon.
    fn write_raw_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        mut json: &str,
    ) -> io::Result<()> {
        self.separate(out)?;
        while !json.is_empty() {
            let (between, string, after) = split_at_string(json);
            for piece in between.split_inclusive([',', ':']) {
                out.write_all(piece.as_bytes())?;
                out.write_all(if piece.ends_with([',', ':']) { b" " } else { b"" })?;
            }
            out.write_all(string.as_bytes())?;
            json = after;
        }
        Ok(())
    }
}
