//! Tracers spell out the same few field classes thousands of times. Each is read only once.

use ctf2_model::FieldClass;
use foldhash::HashMap;

const LONGEST_TEXT: usize = 4096;
const MOST_CLASSES: usize = 4096;

/// Small, faultless field classes and their exact text.
#[derive(Default)]
pub(crate) struct Repeats {
    /// By the text up to its first closing brace, which can be found without parsing.
    indexes: HashMap<Box<[u8]>, u16>,
    classes: Vec<(Box<[u8]>, FieldClass)>,
}

impl Repeats {
    pub(crate) fn remember(&mut self, text: &str, class: &FieldClass) {
        if self.classes.len() < MOST_CLASSES
            && text.len() <= LONGEST_TEXT
            && is_shallow(class)
            && let Some(opening) = opening(text.as_bytes())
            && !self.indexes.contains_key(opening)
        {
            self.indexes.insert(opening.into(), self.classes.len() as u16);
            self.classes.push((text.as_bytes().into(), class.clone()));
        }
    }

    /// The index and the length of the known class with which `text` starts.
    pub(super) fn find_at_start(&self, text: &[u8]) -> Option<(u16, usize)> {
        let opening = opening(text)?;
        let index = *self.indexes.get(opening)?;
        let (known, _) = &self.classes[usize::from(index)];
        text[opening.len()..].starts_with(&known[opening.len()..]).then_some((index, known.len()))
    }

    pub(crate) fn get(&self, index: u16) -> Option<&FieldClass> {
        self.classes.get(usize::from(index)).map(|(_, class)| class)
    }
}

fn opening(text: &[u8]) -> Option<&[u8]> {
    memchr::memchr(b'}', &text[..text.len().min(LONGEST_TEXT)]).map(|end| &text[..=end])
}

/// A repeat escapes the limit on nesting, so it must hold nothing that can nest.
fn is_shallow(class: &FieldClass) -> bool {
    let is_plain = |class: &FieldClass| {
        !matches!(class, FieldClass::Structure(_) | FieldClass::Variant(_))
            && class.annotations().is_none_or(|(attributes, _)| attributes.is_empty())
    };
    is_plain(class)
        && class.children().all(|child| is_plain(child) && child.children().next().is_none())
}
