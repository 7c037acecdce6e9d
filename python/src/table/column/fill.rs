//! Fills a column straight from the decoder's fields.

use std::sync::Arc;

use ctf2::data::{Field, Fields, Labels};
use ctf2::resolved::Class;
use foldhash::HashMap;

use super::{Column, Values, declared};

/// No batch grows past this size, so all its offsets fit the 32 bits that Arrow gives them.
pub(in crate::table) const MAX_BATCH_BYTES: usize = 1 << 30;

/// What the columns of a table share while they are filled.
#[derive(Clone, Default)]
pub(in crate::table) struct Filling {
    /// About the size of the batch so far.
    pub(in crate::table) bytes: usize,
    /// By the address of their class.
    labels: HashMap<usize, Option<Arc<Labels>>>,
}

impl Column {
    /// Adds the next of `fields`, which is of `class`: its labels, if this is a column of those.
    pub(in crate::table) fn push(
        &mut self,
        fields: &mut Fields,
        class: &Class,
        filling: &mut Filling,
    ) {
        match (fields.read(class), &mut self.values) {
            (Field::Unsigned(number), Values::Integers { words, .. }) => words.push(number),
            (Field::Signed(number), Values::Integers { words, .. }) => words.push(number as u64),
            (Field::Unsigned(number), _) => return self.push_labels(number.into(), class, filling),
            (Field::Signed(number), _) => return self.push_labels(number.into(), class, filling),
            (Field::String(text), _) => return self.push_bytes(text.as_bytes(), filling),
            (Field::Bytes(bytes), _) => return self.push_bytes(&bytes, filling),
            (Field::IllFormed(bytes), _) => {
                return self.push_bytes(escaped(bytes).as_bytes(), filling);
            }
            (Field::Content(content), _) => return self.push(fields, content, filling),
            (Field::Float(number), Values::Floats { numbers, .. }) => numbers.push(number),
            (Field::Boolean(truth), Values::Booleans(truths)) => truths.push(truth),
            (Field::Structure(_), Values::Booleans(truths)) => truths.push(true),
            (Field::Structure(classes), Values::Structs(members)) => {
                for (member, declared) in members.iter_mut().zip(declared(classes)) {
                    member.push(fields, &declared.class, filling);
                }
            }
            (Field::Variant(chosen, option), Values::Structs(members)) => {
                for (index, member) in members.iter_mut().enumerate() {
                    match index == chosen {
                        true => member.push(fields, &option.class, filling),
                        false => member.push_null(filling),
                    }
                }
            }
            (Field::Array(length, element), Values::Lists { ends, elements }) => {
                for index in 0..length {
                    if filling.bytes > MAX_BATCH_BYTES {
                        (index..length).for_each(|_| fields.skip(element));
                        break;
                    }
                    elements.push(fields, element, filling);
                }
                ends.push(elements.length as i32);
            }
            _ => return self.push_null(filling),
        }
        self.count(filling);
    }

    /// Adds to a column of integers.
    pub(in crate::table) fn push_word(&mut self, word: u64, filling: &mut Filling) {
        if let Values::Integers { words, .. } = &mut self.values {
            words.push(word);
            self.count(filling);
        }
    }

    /// Adds to a column of text or bytes.
    pub(in crate::table) fn push_bytes(&mut self, value: &[u8], filling: &mut Filling) {
        if let Values::Bytes { ends, bytes, .. } = &mut self.values {
            bytes.extend_from_slice(value);
            ends.push(bytes.len() as i32);
            filling.bytes += value.len();
            self.count(filling);
        }
    }

    fn push_labels(&mut self, number: i128, class: &Class, filling: &mut Filling) {
        let key = std::ptr::from_ref(class).addr();
        let labels = filling.labels.entry(key).or_insert_with(|| Labels::of(class).map(Arc::new));
        let Some(labels) = labels.clone() else { return self.push_null(filling) };
        let mut found = labels.of_value(number).map(str::as_bytes);
        if let Values::Lists { ends, elements } = &mut self.values {
            found.for_each(|label| elements.push_bytes(label, filling));
            ends.push(elements.length as i32);
            return self.count(filling);
        }
        match found.next() {
            Some(label) => self.push_bytes(label, filling),
            None => self.push_null(filling),
        }
    }

    pub(in crate::table) fn push_null(&mut self, filling: &mut Filling) {
        match &mut self.values {
            Values::Booleans(truths) => truths.push(false),
            Values::Integers { words, .. } => words.push(0),
            Values::Floats { numbers, .. } => numbers.push(0.0),
            Values::Bytes { ends, .. } | Values::Lists { ends, .. } => {
                ends.push(ends.last().copied().unwrap_or(0));
            }
            Values::Structs(members) => members.iter_mut().for_each(|it| it.push_null(filling)),
        }
        self.nulls.push(self.length);
        self.count(filling);
    }

    fn count(&mut self, filling: &mut Filling) {
        self.length += 1;
        filling.bytes += size_of::<u64>();
    }
}

/// `bytes` as text, with `\xNN` for each that is no part of a UTF-8 character.
fn escaped(bytes: &[u8]) -> String {
    bytes.utf8_chunks().map(|it| format!("{}{}", it.valid(), it.invalid().escape_ascii())).collect()
}
