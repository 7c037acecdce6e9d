//! Tracers spell out the same few field classes thousands of times. Each is read only once.

use ctf2_model::FieldClass;
use foldhash::HashMap;

const LONGEST_TEXT: usize = 512;
const MOST_CLASSES: usize = 4096;

/// Faultless field classes that hold no other object, by their exact text.
#[derive(Default)]
pub(crate) struct Repeats(HashMap<Box<[u8]>, FieldClass>);

impl Repeats {
    pub(crate) fn remember(&mut self, text: &str, class: &FieldClass) {
        if self.0.len() < MOST_CLASSES && flat_object(text.as_bytes()) == Some(text.as_bytes()) {
            self.0.insert(text.as_bytes().into(), class.clone());
        }
    }

    pub(crate) fn get(&self, text: &str) -> Option<&FieldClass> {
        self.0.get(text.as_bytes())
    }

    /// The length of the known class with which `text` starts.
    pub(super) fn length_at_start(&self, text: &[u8]) -> Option<usize> {
        flat_object(text).filter(|object| self.0.contains_key(*object)).map(<[u8]>::len)
    }
}

/// The object with which `text` starts, if it is short and holds no brace.
fn flat_object(text: &[u8]) -> Option<&[u8]> {
    let end = 1 + memchr::memchr2(b'{', b'}', text.get(1..text.len().min(LONGEST_TEXT))?)?;
    (text[end] == b'}').then(|| &text[..=end])
}
