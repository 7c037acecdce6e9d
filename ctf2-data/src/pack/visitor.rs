//! A serde visitor that hands each value of an array or an object to a closure as it comes, so that
//! a document need not fit in memory.

use std::fmt::{self, Display};
use std::io::Read;

use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;
use ctf2_model::limits::MAX_JSON_DEPTH;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess};
use serde_json::value::RawValue;

use super::input::{Input, Progress};
use crate::Error;
use crate::encode::{ArrayBuilder, Elements, InputValue, ValueError};

/// Reads the one JSON value of `source` with `read`.
pub(super) fn read_document(
    source: &mut dyn Read,
    read: impl FnOnce(Unread) -> Result<(), Error>,
) -> Result<(), Error> {
    read_at(source, Place { progress: &Progress::default(), depth: 0 }, read)
}

fn read_at(
    source: &mut dyn Read,
    place: Place,
    read: impl FnOnce(Unread) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut parser = serde_json::Deserializer::from_reader(Input::new(source, place.progress));
    parser.disable_recursion_limit();
    read(Unread { place, source: &mut Some(&mut parser) })?;
    parser.end().map_err(|_| place.recover("expected the end of the input"))
}

/// A place in the input.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    progress: &'a Progress,
    depth: usize,
}

impl Place<'_> {
    /// An error at the offset that has been reached.
    pub(super) fn fault(self, error: Box<ValueError>) -> Error {
        self.progress.fault(error, false)
    }

    /// Stores `error` for [`Self::recover`], and returns one that stops serde_json.
    fn raise<E: de::Error>(self, error: Error) -> E {
        self.progress.error.set(Some(error));
        E::custom("")
    }

    /// The stored error that stopped serde_json, or else its own `syntax` error.
    fn recover(self, syntax: impl Display) -> Error {
        self.progress.error.take().unwrap_or_else(|| {
            let text = syntax.to_string();
            let message = text.split(" at line ").next().unwrap_or_default();
            self.progress.fault(ValueError::new(format!("invalid JSON: {message}")), true)
        })
    }

    /// Stores a syntax error now, since serde_json reads on while it unwinds.
    fn pin<E: de::Error>(self, error: E) -> E {
        self.raise(self.recover(error))
    }
}

/// The next value of the input. One of its methods must read it.
pub(super) struct Unread<'a> {
    pub(super) place: Place<'a>,
    source: &'a mut dyn Source,
}

/// Reads a member, which has a key, or an element, which has none.
type ReadItem<'a, 'v> = &'a mut dyn FnMut(Option<&'v str>, Unread) -> Result<(), Error>;

impl Unread<'_> {
    /// Reads the whole value into `arena`.
    pub(super) fn value<'v>(self, arena: &'v Bump) -> Result<InputValue<'v>, Error> {
        let (mut members, mut elements) = (ArenaVec::new_in(arena), ArrayBuilder::new(arena));
        let found = self.visit(arena, &mut |key, item| {
            item.value(arena).map(|value| match key {
                Some(key) => members.push((key, value)),
                None => elements.push(value),
            })
        })?;
        Ok(match found {
            InputValue::Object(_) => InputValue::Object(members.into_bump_slice()),
            InputValue::Array(_) => elements.finish(),
            scalar => scalar,
        })
    }

    /// Reads the whole value, and returns what `convert` makes of it.
    pub(super) fn convert<'v, T>(
        self,
        arena: &'v Bump,
        convert: impl FnOnce(InputValue<'v>) -> Result<T, Box<ValueError>>,
    ) -> Result<T, Error> {
        let (progress, value) = (self.place.progress, self.value(arena)?);
        let is_number = matches!(value, InputValue::Integer(_) | InputValue::Float(_));
        convert(value).map_err(|error| progress.fault(error, is_number))
    }

    /// Reads an object that has each of `keys` at most once, and always the first `required`.
    pub(super) fn object(
        self,
        keys: &[&'static str],
        required: usize,
        mut member: impl FnMut(Unread, &'static str) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (place, mut seen) = (self.place, 0_u32);
        self.items(true, |key, value| {
            let error = match keys.iter().position(|known| *known == key) {
                None => ValueError::unknown("key", key, keys.iter().copied()),
                Some(index) if seen >> index & 1 == 1 => ValueError::new("the key is given twice"),
                Some(index) => {
                    seen |= 1 << index;
                    return member(value, keys[index]);
                }
            };
            Err(place.progress.fault(error, true))
        })?;
        match keys[..required].get(seen.trailing_ones() as usize) {
            Some(key) => Err(place.fault(ValueError::new("the value is missing").in_member(key))),
            None => Ok(()),
        }
    }

    pub(super) fn array(
        self,
        mut element: impl FnMut(Unread) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.items(false, |_, value| element(value))
    }

    /// Keeps the text of a value that comes before what it depends on.
    pub(super) fn defer(self) -> Result<Deferred, Error> {
        let text = self.source.text(self.place)?;
        let offset = self.place.progress.offset.get() - text.get().len() as u64;
        Ok(Deferred { text, offset, depth: self.place.depth })
    }

    fn items(
        self,
        is_object: bool,
        mut item: impl FnMut(&str, Unread) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (place, arena) = (self.place, Bump::new());
        let [wanted, other] =
            if is_object { ["an object", "an array"] } else { ["an array", "an object"] };
        let found = self.visit(&arena, &mut |key, value| {
            if key.is_some() == is_object {
                return item(key.unwrap_or_default(), value);
            }
            let error = ValueError::new(format!("expected {wanted}, found {other}"));
            Err(place.fault(error).under(|path| path.in_parent()))
        })?;
        match (found, is_object) {
            (InputValue::Object(_), true) | (InputValue::Array(_), false) => Ok(()),
            _ => Err(place.fault(ValueError::expected(wanted, &found))),
        }
    }

    /// Returns a scalar. An array or an object is returned empty, after `item` has read its items.
    fn visit<'v>(self, arena: &'v Bump, item: ReadItem<'_, 'v>) -> Result<InputValue<'v>, Error> {
        self.source.visit(Visitor { place: self.place, arena, item })
    }
}

/// The text of a value that is read later.
pub(super) struct Deferred {
    text: Box<RawValue>,
    offset: u64,
    depth: usize,
}

impl Deferred {
    pub(super) fn read(self, read: impl FnOnce(Unread) -> Result<(), Error>) -> Result<(), Error> {
        let progress = &Progress::default();
        progress.offset.set(self.offset);
        read_at(&mut self.text.get().as_bytes(), Place { progress, depth: self.depth }, read)
    }
}

/// Reads the value of `key`, if it was deferred.
pub(super) fn later(
    deferred: Option<Deferred>,
    key: &str,
    read: impl FnOnce(Unread) -> Result<(), Error>,
) -> Result<(), Error> {
    let outcome = deferred.map_or(Ok(()), |json| json.read(read));
    outcome.map_err(|error| error.under(|path| path.in_member(key)))
}

/// A deserializer of any type, which a closure can take.
trait Source {
    fn visit<'v>(&mut self, visitor: Visitor<'_, 'v>) -> Result<InputValue<'v>, Error>;
    fn text(&mut self, place: Place) -> Result<Box<RawValue>, Error>;
}

impl<'de, D: Deserializer<'de>> Source for Option<D> {
    fn visit<'v>(&mut self, visitor: Visitor<'_, 'v>) -> Result<InputValue<'v>, Error> {
        let (place, source) = (visitor.place, self.take().expect("`Unread` is read once"));
        source.deserialize_any(visitor).map_err(|error| place.recover(error))
    }

    fn text(&mut self, place: Place) -> Result<Box<RawValue>, Error> {
        let source = self.take().expect("`Unread` is read once");
        Box::deserialize(source).map_err(|error| place.recover(error))
    }
}

/// Hands the next value to a closure.
struct Seed<'a, F>(Place<'a>, F);

impl<'de, T, F: FnOnce(Unread) -> Result<T, Error>> DeserializeSeed<'de> for Seed<'_, F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<T, D::Error> {
        let Self(place, read) = self;
        read(Unread { place, source: &mut Some(source) }).map_err(|error| place.raise(error))
    }
}

struct Visitor<'a, 'v> {
    place: Place<'a>,
    arena: &'v Bump,
    item: ReadItem<'a, 'v>,
}

impl<'a> Visitor<'a, '_> {
    fn inside<E: de::Error>(&self) -> Result<Place<'a>, E> {
        if self.place.depth < MAX_JSON_DEPTH {
            return Ok(Place { depth: self.place.depth + 1, ..self.place });
        }
        let text = format!("the JSON nests too deep: the limit MAX_JSON_DEPTH is {MAX_JSON_DEPTH}");
        Err(self.place.raise(self.place.fault(ValueError::new(text))))
    }
}

impl<'de, 'v> de::Visitor<'de> for Visitor<'_, 'v> {
    type Value = InputValue<'v>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(InputValue::Null)
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Self::Value, E> {
        Ok(InputValue::Boolean(truth))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        Ok(InputValue::Integer(number.into()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(InputValue::Integer(number.into()))
    }

    /// serde_json rounds integers of over 64 bits, and can be off in the last bit of a fraction.
    /// Its features that mend this would change it for every crate of a user, so parse the text.
    fn visit_f64<E>(self, rounded: f64) -> Result<Self::Value, E> {
        let text = self.place.progress.number.borrow();
        let integer = text.parse().ok().filter(|_| *text != "-0").map(InputValue::Integer);
        let exact = || text.parse().ok().filter(|it: &f64| it.is_finite());
        Ok(integer.unwrap_or_else(|| InputValue::Float(exact().unwrap_or(rounded))))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(InputValue::String(self.arena.alloc_str(text)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<Self::Value, A::Error> {
        let place = self.inside()?;
        for index in 0.. {
            let seed = Seed(place, |value: Unread| {
                (self.item)(None, value).map_err(|it| it.under(|path| path.in_element(index)))
            });
            if elements.next_element_seed(seed).map_err(|it| place.pin(it))?.is_none() {
                break;
            }
        }
        Ok(InputValue::Array(Elements::Any(&[])))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Self::Value, A::Error> {
        let (place, arena) = (self.inside()?, self.arena);
        let key = || Seed(place, |key: Unread| key.value(arena));
        while let Some(InputValue::String(key)) =
            members.next_key_seed(key()).map_err(|it| place.pin(it))?
        {
            let seed = Seed(place, |value: Unread| {
                (self.item)(Some(key), value).map_err(|it| it.under(|path| path.in_member(key)))
            });
            members.next_value_seed(seed).map_err(|it| place.pin(it))?;
        }
        Ok(InputValue::Object(&[]))
    }
}
