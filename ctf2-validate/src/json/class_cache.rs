//! Tracers spell out the same field classes and members thousands of times. Each is read once,
//! and later found by its text. A plain check also passes over a whole payload that it has passed before.

use ctf2_model::{FieldClass, FieldLocation, Member, Scope};
use foldhash::HashMap;

const LONGEST_TEXT: usize = 4096;
const MOST_OF_A_KIND: usize = 4096;
/// Looking for payloads costs more than it saves unless some repeat, so it is given up if so many
/// different ones come with so few repeats among them.
const PAYLOADS_ON_TRIAL: usize = 256;
const FEWEST_REPEATS: usize = 16;
/// A payload, a member, an array, its element, and the mappings of that.
const MOST_NESTED_OBJECTS: usize = 5;

/// The small field classes and members that were read without a fault.
#[derive(Default)]
pub(crate) struct ClassCache {
    pub(crate) classes: Known<FieldClass>,
    pub(crate) members: Known<Member>,
    /// The payloads that passed every rule, and would in any other event record class too.
    pub(crate) payloads: Known<()>,
    /// How many payloads were passed over.
    pub(crate) payload_repeats: usize,
    pub(crate) has_given_up_payloads: bool,
    /// Keeps the cache empty, so that a test can compare the results.
    pub(crate) is_off: bool,
}

impl ClassCache {
    pub(crate) fn remember_class(&mut self, text: &str, class: &FieldClass) {
        if !self.is_off && is_shallow(class) {
            self.classes.insert(text, class);
        }
    }

    pub(crate) fn remember_member(&mut self, text: &str, member: &Member) {
        if !self.is_off && is_shallow(&member.field_class) && member.attributes.is_empty() {
            self.members.insert(text, member);
        }
    }

    pub(crate) fn wants_payloads(&self) -> bool {
        !self.is_off && !self.has_given_up_payloads
    }

    pub(crate) fn remember_payload(&mut self, text: &str) {
        self.payloads.insert(text, &());
        if self.payloads.values.len() == PAYLOADS_ON_TRIAL && self.payload_repeats < FEWEST_REPEATS
        {
            (self.payloads, self.has_given_up_payloads) = (Known::default(), true);
        }
    }
}

/// Values by their exact text.
pub(crate) struct Known<T> {
    indexes: HashMap<Box<[u8]>, u16>,
    values: Vec<T>,
}

impl<T> Default for Known<T> {
    fn default() -> Self {
        Self { indexes: HashMap::default(), values: Vec::new() }
    }
}

impl<T: Clone> Known<T> {
    fn insert(&mut self, text: &str, value: &T) {
        if self.values.len() < MOST_OF_A_KIND
            && text.len() <= LONGEST_TEXT
            && !self.indexes.contains_key(text.as_bytes())
        {
            self.indexes.insert(text.as_bytes().into(), self.values.len() as u16);
            self.values.push(value.clone());
        }
    }

    /// The index and the length of the known object with which `text` starts.
    pub(super) fn find_at_start(&self, text: &[u8]) -> Option<(u16, usize)> {
        let object = (!self.values.is_empty()).then(|| small_object(text))??;
        Some((*self.indexes.get(object)?, object.len()))
    }

    pub(crate) fn get(&self, index: u16) -> Option<&T> {
        self.values.get(usize::from(index))
    }
}

/// The object at the start of `text`. A brace in a string gives a wrong end, which is harmless:
/// that text is not in the cache, so the object is parsed.
fn small_object(text: &[u8]) -> Option<&[u8]> {
    let mut depth = 1;
    for at in memchr::memchr2_iter(b'{', b'}', &text[1..text.len().min(LONGEST_TEXT)]) {
        depth = if text[at + 1] == b'{' { depth + 1 } else { depth - 1 };
        match depth {
            0 => return Some(&text[..at + 2]),
            1..=MOST_NESTED_OBJECTS => {}
            _ => break,
        }
    }
    None
}

/// Whether the rules find the same in this `payload` wherever it stands, and it surely holds bits.
pub(crate) fn stands_alone(payload: &FieldClass) -> bool {
    fn is_closed(class: &FieldClass) -> bool {
        let location = match class {
            FieldClass::DynamicLengthArray(it) => Some(&it.length_field_location),
            FieldClass::DynamicLengthString(it) => Some(&it.length_field_location),
            FieldClass::DynamicLengthBlob(it) => Some(&it.length_field_location),
            FieldClass::Alias(_) | FieldClass::Optional(_) | FieldClass::Variant(_) => {
                return false;
            }
            _ => None,
        };
        // A longer path can count towards a limit at each use.
        let is_near = |it: &FieldLocation| {
            it.path.len() == 1 && it.origin.is_none_or(|it| it == Scope::EventRecordPayload)
        };
        location.is_none_or(is_near) && class.children().all(is_closed)
    }
    let is_integer = |class: &FieldClass| {
        matches!(
            class,
            FieldClass::FixedLengthUnsignedInteger(_) | FieldClass::FixedLengthSignedInteger(_)
        )
    };
    payload.children().any(is_integer) && is_closed(payload)
}

/// The limits on nesting are not checked inside a cached class, so it must hold nothing that nests.
fn is_shallow(class: &FieldClass) -> bool {
    let is_plain = |class: &FieldClass| {
        !matches!(class, FieldClass::Structure(_) | FieldClass::Variant(_))
            && class.annotations().is_none_or(|(attributes, _)| attributes.is_empty())
    };
    is_plain(class)
        && class.children().all(|child| is_plain(child) && child.children().next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn payloads_are_given_up_only_if_few_repeat() {
        for (payload_repeats, is_kept) in [(FEWEST_REPEATS - 1, false), (FEWEST_REPEATS, true)] {
            let mut cache = ClassCache { payload_repeats, ..ClassCache::default() };
            (0..PAYLOADS_ON_TRIAL).for_each(|it| cache.remember_payload(&format!("{{{it}}}")));
            assert_eq!(cache.wants_payloads(), is_kept);
            assert_eq!(cache.payloads.find_at_start(b"{7}").is_some(), is_kept);
        }
    }
}
