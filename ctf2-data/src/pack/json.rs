//! Reads JSON a value at a time.
//!
//! serde_json cannot pause inside an array, and may be one bit off in a floating point number, so
//! it gets only the strings with escapes and the values that are put aside.

use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};

use ctf2_model::limits::MAX_JSON_DEPTH;
use ctf2_validate::internal::quoted;
use ctf2_validate::resolved::Name;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::PackError;
use crate::encode::Misfit;
use crate::path::FieldPath;
use crate::{Error, Value};

pub(super) struct Json<'a> {
    input: BufReader<Box<dyn Read + 'a>>,
    offset: u64,
    depth: usize,
    /// The string or the number being read.
    token: Vec<u8>,
}

impl Error {
    /// Puts a step in front of the path of a fault in the input.
    pub(super) fn under(self, step: impl FnOnce(FieldPath) -> FieldPath) -> Self {
        match self {
            Self::Pack(error) => {
                Self::Pack(PackError { misfit: error.misfit.under(step), ..error })
            }
            other => other,
        }
    }
}

impl<'a> Json<'a> {
    pub(super) fn new(input: impl Read + 'a) -> Self {
        let input = BufReader::with_capacity(64 << 10, Box::new(input) as _);
        Self { input, offset: 0, depth: 0, token: Vec::new() }
    }

    pub(super) fn fault(&self, misfit: Box<Misfit>) -> Error {
        Error::Pack(PackError { misfit, byte_offset: self.offset })
    }

    /// Passes over a byte order mark, which some editors add.
    pub(super) fn start(&mut self) -> Result<(), Error> {
        self.take_while(|byte| "\u{feff}".as_bytes().contains(&byte)).map(drop)
    }

    pub(super) fn end(&mut self) -> Result<(), Error> {
        self.peek()?
            .map_or(Ok(()), |found| Err(self.unexpected("the end of the input", Some(found))))
    }

    /// Reads an object. `member` must read the value of each key.
    pub(super) fn object(
        &mut self,
        mut member: impl FnMut(&mut Self, &Name) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.list(*b"{}", "an object", |json| {
            let key = json.string()?.into();
            json.expect(b':', "`:`")?;
            member(json, &key).map_err(|error| error.under(|path| path.in_member(key)))
        })
    }

    /// Reads an array. `element` must read each value.
    pub(super) fn array(
        &mut self,
        mut element: impl FnMut(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut count = 0;
        self.list(*b"[]", "an array", |json| {
            element(json).map_err(|error| error.under(|path| path.in_element(count)))?;
            count += 1;
            Ok(())
        })
    }

    /// Keeps the text of an array that comes before what it depends on, to read it later.
    pub(super) fn put_aside(&mut self) -> Result<Json<'static>, Error> {
        match self.peek()? {
            Some(b'[') => {}
            found => return Err(self.unexpected("an array", found)),
        }
        let raw = Box::<RawValue>::deserialize(&mut serde_json::Deserializer::from_reader(
            &mut self.input,
        ));
        let text: Box<str> = match raw {
            Ok(raw) => raw.into(),
            Err(error) if error.is_io() => return Err(Error::Io(error.into())),
            Err(error) => return Err(self.fault(Misfit::new(format!("{error} of this array")))),
        };
        let (offset, length) = (self.offset, text.len());
        self.offset += length as u64;
        let input = BufReader::with_capacity(
            length.min(64 << 10),
            Box::new(Cursor::new(text.into_boxed_bytes())) as _,
        );
        Ok(Json { input, offset, depth: self.depth, token: Vec::new() })
    }

    pub(super) fn value(&mut self) -> Result<Value, Error> {
        match self.peek()? {
            Some(b'"') => self.string().map(|text| Value::String(text.into_owned())),
            Some(b'{') => {
                let mut members = Vec::new();
                self.object(|json, key| {
                    json.value().map(|value| members.push((key.clone(), value)))
                })?;
                Ok(Value::Structure(members))
            }
            Some(b'[') => {
                let mut elements = Vec::new();
                self.array(|json| json.value().map(|value| elements.push(value)))?;
                Ok(Value::Array(elements))
            }
            Some(b'-' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z') => self.word(),
            found => Err(self.unexpected("a value", found)),
        }
    }

    pub(super) fn string(&mut self) -> Result<std::borrow::Cow<'_, str>, Error> {
        self.expect(b'"', "a string")?;
        let (mut is_escaped, mut is_plain) = (false, true);
        self.take_while(|byte| {
            let goes_on = is_escaped || byte != b'"';
            is_escaped = !is_escaped && byte == b'\\';
            is_plain &= !is_escaped && byte >= b' ';
            goes_on
        })?;
        self.expect(b'"', "the end of the string")?;
        let text = match is_plain {
            true => str::from_utf8(&self.token).ok().map(Into::into),
            false => serde_json::from_slice::<String>(&[b"\"", &self.token[..], b"\""].concat())
                .ok()
                .map(Into::into),
        };
        let bad =
            "the string has a bad escape, a raw control character or bytes that are not UTF-8";
        text.ok_or_else(|| self.fault(Misfit::new(bad)))
    }

    /// A number, `true`, `false` or `null`.
    fn word(&mut self) -> Result<Value, Error> {
        self.take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))?;
        let word = str::from_utf8(&self.token).unwrap_or_default();
        let value = match word {
            "null" => Some(Value::Nil),
            "true" => Some(Value::Boolean(true)),
            "false" => Some(Value::Boolean(false)),
            "-0" => Some(Value::Float(-0.0)),
            _ => (word.parse().map(Value::Unsigned).ok())
                .or_else(|| word.parse().map(Value::Signed).ok())
                .or_else(|| word.parse().ok().filter(|it: &f64| it.is_finite()).map(Value::Float)),
        };
        value.ok_or_else(|| {
            self.fault(Misfit::new(format!("expected a value, found {}", quoted(word))))
        })
    }

    fn list(
        &mut self,
        [open, close]: [u8; 2],
        what: &str,
        mut item: impl FnMut(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.expect(open, what)?;
        self.depth += 1;
        if self.depth > MAX_JSON_DEPTH {
            let message =
                format!("the JSON nests too deep: the limit MAX_JSON_DEPTH is {MAX_JSON_DEPTH}");
            return Err(self.fault(Misfit::new(message)));
        }
        if self.peek()? != Some(close) {
            item(self)?;
            while self.peek()? != Some(close) {
                self.expect(b',', if close == b'}' { "`,` or `}`" } else { "`,` or `]`" })?;
                item(self)?;
            }
        }
        self.depth -= 1;
        self.consume(1);
        Ok(())
    }

    fn expect(&mut self, byte: u8, what: &str) -> Result<(), Error> {
        match self.peek()? {
            Some(found) if found == byte => self.consume(1),
            found => return Err(self.unexpected(what, found)),
        }
        Ok(())
    }

    fn unexpected(&self, what: &str, found: Option<u8>) -> Error {
        let found = match found {
            Some(byte) if byte.is_ascii_graphic() => format!("`{}`", char::from(byte)),
            Some(byte) => format!("the byte {byte:#04x}"),
            None => "the end of the input".into(),
        };
        self.fault(Misfit::new(format!("expected {what}, found {found}")))
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> Result<Option<u8>, Error> {
        loop {
            match fill(&mut self.input)?.first() {
                Some(b' ' | b'\n' | b'\r' | b'\t') => self.consume(1),
                other => return Ok(other.copied()),
            }
        }
    }

    /// Reads the token up to the first byte that is not `wanted`.
    fn take_while(&mut self, mut wanted: impl FnMut(u8) -> bool) -> Result<(), Error> {
        self.token.clear();
        loop {
            let bytes = fill(&mut self.input)?;
            let count = bytes.iter().take_while(|&&byte| wanted(byte)).count();
            let is_over = count < bytes.len() || bytes.is_empty();
            self.token.extend_from_slice(&bytes[..count]);
            self.consume(count);
            if is_over {
                return Ok(());
            }
        }
    }

    fn consume(&mut self, count: usize) {
        self.input.consume(count);
        self.offset += count as u64;
    }
}

#[inline]
fn fill(input: &mut BufReader<impl Read>) -> Result<&[u8], Error> {
    let is_interrupted = |error: &io::Error| error.kind() == ErrorKind::Interrupted;
    while input.buffer().is_empty() {
        match input.fill_buf() {
            Err(error) if is_interrupted(&error) => {}
            Err(error) => return Err(Error::Io(error)),
            Ok(_) => break,
        }
    }
    Ok(input.buffer())
}
