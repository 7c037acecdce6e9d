//! The canonical spelling of JSON.
//!
//! It says what the models' `Serialize` says, several times faster: serde must look for
//! characters to escape in every key and keyword, and those are most of the text.

use crate::value::{split_at_string, string_literal};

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

/// A part of the model that is one JSON value.
pub(crate) trait ToJson {
    fn write_json(&self, out: &mut Writer<'_>);

    /// Whether it starts a line when it is an element of an array.
    fn starts_line(&self) -> bool {
        false
    }
}

/// A part of the model that is a JSON object, or some of the properties of one.
pub(crate) trait ToProperties {
    fn write_properties(&self, out: &mut Writer<'_>);
}

impl<T: ToProperties> ToJson for T {
    fn write_json(&self, out: &mut Writer<'_>) {
        out.object(|out| self.write_properties(out));
    }

    fn starts_line(&self) -> bool {
        true
    }
}

/// Appends JSON to a text.
pub(crate) struct Writer<'a> {
    text: &'a mut String,
    is_pretty: bool,
    indent: usize,
    /// Whether the innermost object has no property yet.
    is_empty: bool,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(text: &'a mut String, spacing: Spacing) -> Self {
        Self { text, is_pretty: spacing == Spacing::Pretty, indent: 0, is_empty: false }
    }

    pub(crate) fn object(&mut self, write_properties: impl FnOnce(&mut Self)) {
        self.text.push('{');
        (self.indent, self.is_empty) = (self.indent + 1, true);
        write_properties(self);
        self.indent -= 1;
        if !std::mem::take(&mut self.is_empty) {
            self.new_line();
        }
        self.text.push('}');
    }

    /// An object whose first property, `key`, says that it is of this `kind`.
    #[inline(always)]
    pub(crate) fn tagged_object(
        &mut self,
        key: &'static str,
        kind: &'static str,
        rest: &impl ToProperties,
    ) {
        self.object(|out| {
            out.property(key, &Keyword(kind));
            rest.write_properties(out);
        });
    }

    /// A property of the specification.
    #[inline(always)]
    pub(crate) fn property(&mut self, key: &'static str, value: &impl ToJson) {
        self.start_property();
        Keyword(key).write_json(self);
        self.punctuate(": ");
        value.write_json(self);
    }

    /// A property whose key is the user's.
    pub(crate) fn entry(&mut self, key: &str, value: &impl ToJson) {
        self.start_property();
        key.write_json(self);
        self.punctuate(": ");
        value.write_json(self);
    }

    pub(crate) fn array<'e, T>(&mut self, elements: impl IntoIterator<Item = &'e T>)
    where
        T: ToJson + ?Sized + 'e,
    {
        let outer = self.indent;
        self.text.push('[');
        for (index, element) in elements.into_iter().enumerate() {
            if element.starts_line() {
                self.text.extend((index > 0).then_some(','));
                self.indent = outer + 1;
                self.new_line();
            } else if index > 0 {
                self.punctuate(", ");
            }
            element.write_json(self);
        }
        if std::mem::replace(&mut self.indent, outer) != outer {
            self.new_line();
        }
        self.text.push(']');
    }

    /// Compact JSON text, which stays on its line.
    pub(crate) fn raw(&mut self, mut json: &str) {
        while self.is_pretty && !json.is_empty() {
            let (between, string, after) = split_at_string(json);
            for character in between.chars() {
                self.text.push(character);
                self.text.extend(matches!(character, ',' | ':').then_some(' '));
            }
            self.text.push_str(string);
            json = after;
        }
        self.text.push_str(json);
    }

    fn start_property(&mut self) {
        if !std::mem::take(&mut self.is_empty) {
            self.text.push(',');
        }
        self.new_line();
    }

    /// A mark and the space after it, which only pretty text has.
    #[inline(always)]
    fn punctuate(&mut self, spaced: &'static str) {
        if self.is_pretty { self.text.push_str(spaced) } else { self.text.push_str(&spaced[..1]) }
    }

    #[inline(always)]
    fn new_line(&mut self) {
        const LINE: &str = "\n                               ";
        if self.is_pretty {
            // Copying a fixed length and cutting it back is cheaper than copying the right one.
            let end = self.text.len() + 1 + 2 * self.indent;
            self.text.push_str(LINE);
            while self.text.len() < end {
                self.text.push_str(&LINE[1..]);
            }
            self.text.truncate(end);
        }
    }
}

/// A string of the specification, which has nothing to escape.
pub(crate) struct Keyword(pub(crate) &'static str);

impl ToJson for Keyword {
    #[inline(always)]
    fn write_json(&self, out: &mut Writer<'_>) {
        out.text.push('"');
        out.text.push_str(self.0);
        out.text.push('"');
    }
}

impl ToJson for str {
    fn write_json(&self, out: &mut Writer<'_>) {
        if self.bytes().any(|byte| matches!(byte, ..b' ' | b'"' | b'\\' | 0x7f)) {
            return out.text.push_str(&string_literal(self));
        }
        out.text.push('"');
        out.text.push_str(self);
        out.text.push('"');
    }
}

impl ToJson for String {
    fn write_json(&self, out: &mut Writer<'_>) {
        self.as_str().write_json(out);
    }
}

impl ToJson for bool {
    fn write_json(&self, out: &mut Writer<'_>) {
        out.text.push_str(if *self { "true" } else { "false" });
    }
}

impl<T: ToJson> ToJson for Vec<T> {
    fn write_json(&self, out: &mut Writer<'_>) {
        out.array(self);
    }
}

macro_rules! integers {
    ($($type:ty),+) => {$(
        impl ToJson for $type {
            fn write_json(&self, out: &mut Writer<'_>) {
                out.text.push_str(itoa::Buffer::new().format(*self));
            }
        }
    )+};
}

integers!(u8, u64, i64);

/// Implements [`ToJson`] for a type by a value that is spelled the same.
macro_rules! written_as {
    ($type:ty, |$it:ident| $value:expr) => {
        impl $crate::writer::ToJson for $type {
            fn write_json(&self, out: &mut $crate::writer::Writer<'_>) {
                let $it = self;
                $crate::writer::ToJson::write_json(&$value, out);
            }
        }
    };
}

pub(crate) use written_as;
