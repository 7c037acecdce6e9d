//! Reads JSON a value at a time, into an arena.
//!
//! serde_json cannot pause inside an array, and may be one bit off in a floating point number, so
//! it gets only the strings with escapes.

use std::borrow::Cow;
use std::io::Read;

use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;
use ctf2_diagnostics::wording::quoted;
use ctf2_model::limits::MAX_JSON_DEPTH;

use super::input::Input;
use super::scan;
use crate::Error;
use crate::encode::{InputValue, ValueError};

pub(super) struct Json<'a> {
    input: Input<'a>,
    depth: usize,
}

/// An array or an object that is being read.
pub(super) struct List {
    close: u8,
    /// How many of its items have been started.
    count: u64,
}

impl List {
    /// Puts the index of the current element in front of the path of `error`.
    pub(super) fn blame(&self, error: Error) -> Error {
        error.under(|path| path.in_element(self.count - 1))
    }
}

impl<'a> Json<'a> {
    /// Passes over a byte order mark, which some editors add.
    pub(super) fn new(source: impl Read + 'a) -> Result<Self, Error> {
        const MARK: &[u8] = "\u{feff}".as_bytes();
        let mut json = Self { input: Input::new(source), depth: 0 };
        if json.peek()?.is_some() && json.input.rest().starts_with(MARK) {
            json.input.consume(MARK.len());
        }
        Ok(json)
    }

    pub(super) fn fault(&self, error: Box<ValueError>) -> Error {
        self.input.fault(error)
    }

    pub(super) fn end(&mut self) -> Result<(), Error> {
        self.peek()?.map_or(Ok(()), |_| Err(self.unexpected("the end of the input")))
    }

    /// Reads an object that has each of `keys` at most once, and the first `required` of them
    /// surely. `member` must read the value of each.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn object(
        &mut self,
        keys: &[&'static str],
        required: usize,
        mut member: impl FnMut(&mut Self, &'static str) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (mut list, mut seen) = (self.open(*b"{}", "an object")?, 0_u32);
        while self.next(&mut list)? {
            let key = self.string()?;
            let Some(index) = keys.iter().position(|known| *known == key) else {
                let error = ValueError::unknown("key", &key, keys.iter().copied()).in_member(&key);
                return Err(self.fault(error));
            };
            let key = keys[index];
            if seen >> index & 1 == 1 {
                return Err(self.fault(ValueError::new("the key is given twice").in_member(key)));
            }
            seen |= 1 << index;
            self.expect(b':', "`:`")?;
            member(self, key).map_err(|error| error.under(|path| path.in_member(key)))?;
        }
        match keys[..required].get(seen.trailing_ones() as usize) {
            Some(key) => Err(self.fault(ValueError::new("the value is missing").in_member(key))),
            None => Ok(()),
        }
    }

    /// Reads an array. `element` must read each value.
    pub(super) fn array(
        &mut self,
        mut element: impl FnMut(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut list = self.open_array()?;
        while self.next(&mut list)? {
            element(self).map_err(|error| list.blame(error))?;
        }
        Ok(())
    }

    pub(super) fn open_array(&mut self) -> Result<List, Error> {
        self.open(*b"[]", "an array")
    }

    /// Goes to the next item of `list`, or past its end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn next(&mut self, list: &mut List) -> Result<bool, Error> {
        match self.peek()? {
            Some(b',') if list.count > 0 => self.input.consume(1),
            Some(byte) if byte == list.close => {
                self.depth -= 1;
                self.input.consume(1);
                return Ok(false);
            }
            _ if list.count == 0 => {}
            _ if list.close == b'}' => return Err(self.unexpected("`,` or `}`")),
            _ => return Err(self.unexpected("`,` or `]`")),
        }
        list.count += 1;
        Ok(true)
    }

    /// Keeps the text of an array that comes before what it depends on. Its faults show when it is
    /// read, so only brackets and quotes count here.
    pub(super) fn put_aside(&mut self) -> Result<Json<'static>, Error> {
        if self.peek()? != Some(b'[') {
            return Err(self.unexpected("an array"));
        }
        let (mut length, mut open) = (1, 1_u64);
        while open > 0 {
            length = match self.input.find(length, |byte| matches!(byte, b'[' | b']' | b'"'))? {
                Some((index, b'"')) => self.string_end(index)?,
                Some((index, bracket)) => {
                    open = if bracket == b'[' { open + 1 } else { open - 1 };
                    index + 1
                }
                None => return Err(self.cut_short("the end of the array")),
            };
        }
        Ok(Json { input: self.input.split(length), depth: self.depth })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn value<'v>(&mut self, arena: &'v Bump) -> Result<InputValue<'v>, Error> {
        match self.peek()? {
            Some(b'-' | b'0'..=b'9') => self.integer().map_or_else(|| self.word(), Ok),
            Some(b'"') => Ok(InputValue::String(arena.alloc_str(&self.string()?))),
            Some(b'{') => self.members(arena).map(InputValue::Object),
            Some(b'[') => self.elements(arena).map(InputValue::Array),
            Some(b'a'..=b'z' | b'A'..=b'Z') => self.word(),
            _ => Err(self.unexpected("a value")),
        }
    }

    fn members<'v>(&mut self, arena: &'v Bump) -> Result<&'v [(&'v str, InputValue<'v>)], Error> {
        let mut list = self.open(*b"{}", "an object")?;
        let mut members = ArenaVec::with_capacity_in(16, arena);
        while self.next(&mut list)? {
            let key = &*arena.alloc_str(&self.string()?);
            self.expect(b':', "`:`")?;
            let value = self.value(arena).map_err(|it| it.under(|path| path.in_member(key)))?;
            members.push((key, value));
        }
        Ok(members.into_bump_slice())
    }

    fn elements<'v>(&mut self, arena: &'v Bump) -> Result<&'v [InputValue<'v>], Error> {
        let mut elements = ArenaVec::with_capacity_in(4, arena);
        self.array(|json| json.value(arena).map(|value| elements.push(value)))?;
        Ok(elements.into_bump_slice())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn string(&mut self) -> Result<Cow<'_, str>, Error> {
        self.peek()?;
        match self.input.rest().strip_prefix(b"\"").and_then(scan::plain_string) {
            Some(length) => Ok(self.input.take(length + 2)[1..=length].into()),
            None => self.any_string(),
        }
    }

    #[inline(never)]
    fn any_string(&mut self) -> Result<Cow<'_, str>, Error> {
        if !self.input.rest().starts_with(b"\"") {
            return Err(self.unexpected("a string"));
        }
        let length = self.string_end(0)?;
        let bad = "the string has a bad escape or a raw control character";
        let text = serde_json::from_str(self.input.take(length));
        text.map(Cow::Owned).map_err(|_| self.fault(ValueError::new(bad)))
    }

    /// Where the string ends that opens at `start`.
    fn string_end(&mut self, start: usize) -> Result<usize, Error> {
        let mut from = start + 1;
        loop {
            match self.input.find(from, |byte| matches!(byte, b'"' | b'\\'))? {
                Some((index, b'"')) => return Ok(index + 1),
                Some((backslash, _)) => from = backslash + 2,
                None => return Err(self.cut_short("the end of the string")),
            }
        }
    }

    /// Most numbers. It leaves the others to [`Self::word`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn integer(&mut self) -> Option<InputValue<'static>> {
        let rest = self.input.rest();
        let sign = usize::from(rest[0] == b'-');
        let (magnitude, digits) = scan::digits(&rest[sign..])?;
        if is_in_word(rest[sign + digits]) || magnitude < sign as u64 {
            return None;
        }
        self.input.consume(sign + digits);
        Some(InputValue::Integer(i128::from(magnitude) * (1 - 2 * sign as i128)))
    }

    /// A number, `true`, `false` or `null`.
    fn word(&mut self) -> Result<InputValue<'static>, Error> {
        let end = self.input.find(0, |byte| !is_in_word(byte))?;
        let word = self.input.take(end.map_or(self.input.rest().len(), |(index, _)| index));
        let error = match (word, word.parse(), word.parse::<f64>()) {
            ("null", ..) => return Ok(InputValue::Null),
            ("true" | "false", ..) => return Ok(InputValue::Boolean(word == "true")),
            (_, Ok(number), _) if word != "-0" => return Ok(InputValue::Integer(number)),
            (_, _, Ok(number)) if number.is_finite() => return Ok(InputValue::Float(number)),
            _ => ValueError::new(format!("expected a value, found {}", quoted(word))),
        };
        Err(self.fault(error))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open(&mut self, [open, close]: [u8; 2], what: &str) -> Result<List, Error> {
        self.expect(open, what)?;
        self.depth += 1;
        if self.depth > MAX_JSON_DEPTH {
            return Err(self.too_deep());
        }
        Ok(List { close, count: 0 })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn expect(&mut self, byte: u8, what: &str) -> Result<(), Error> {
        if self.peek()? != Some(byte) {
            return Err(self.unexpected(what));
        }
        self.input.consume(1);
        Ok(())
    }

    /// The next byte that is not white space.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn peek(&mut self) -> Result<Option<u8>, Error> {
        match self.input.rest().first() {
            Some(&byte) if byte > b' ' => Ok(Some(byte)),
            _ => self.skip_space(),
        }
    }

    #[inline(never)]
    fn skip_space(&mut self) -> Result<Option<u8>, Error> {
        let found = self.input.find(0, |byte| !matches!(byte, b' ' | b'\n' | b'\r' | b'\t'))?;
        self.input.consume(found.map_or(self.input.rest().len(), |(index, _)| index));
        Ok(found.map(|(_, byte)| byte))
    }

    #[cold]
    fn unexpected(&self, what: &str) -> Error {
        let found = match self.input.rest().first() {
            Some(&byte) if byte.is_ascii_graphic() => format!("`{}`", char::from(byte)),
            Some(byte) => format!("the byte {byte:#04x}"),
            None => "the end of the input".into(),
        };
        self.fault(ValueError::new(format!("expected {what}, found {found}")))
    }

    #[cold]
    fn too_deep(&self) -> Error {
        let limit = format!("the limit MAX_JSON_DEPTH is {MAX_JSON_DEPTH}");
        self.fault(ValueError::new(format!("the JSON nests too deep: {limit}")))
    }

    #[cold]
    fn cut_short(&mut self, what: &str) -> Error {
        self.input.consume(self.input.rest().len());
        self.unexpected(what)
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.')
}
