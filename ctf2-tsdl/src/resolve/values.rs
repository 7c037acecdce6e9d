//! What the value of each kind of attribute may be.

use std::borrow::Cow;

use ctf2_diagnostics::Applicability::{Safe, Unsafe};
use ctf2_diagnostics::wording::{list, quoted};
use ctf2_diagnostics::{Finding, rules};
use ctf2_model::{Alignment, ByteOrder, DisplayBase, Uuid};

use super::Resolver;
use super::slot::Slot;
use crate::description::Setting;
use crate::example_templates;
use crate::syntax::edits::Mend;
use crate::syntax::literal;
use crate::syntax::tree::{Value, ValueKind};

rules! {
    /// A value on which layout, ids or time depend is not one that its attribute takes.
    ///
    /// Guessing at a size, an alignment, a byte order or an id would decode the data wrongly.
    pub(super) BAD_ATTRIBUTE_VALUE = error("bad-attribute-value", "CTF 1.8.3 §4.1, §7.4, §8")
        .example(example_templates::FIELDS, "integer { size = 24; align = «24|8»; } offset;");

    /// A value that decoding does not need is not one that its attribute takes.
    ///
    /// The attribute is left out of the upgraded metadata. Some readers refuse the file.
    pub(super) IGNORED_ATTRIBUTE_VALUE = warning("ignored-attribute-value", "CTF 1.8.3 §4.1, §7.4, §8")
        .example(example_templates::FIELDS, "integer { size = 32; base = «address|hex»; } caller;");

    /// A keyword or a number is in quotes, or is spelt as only some readers take it.
    ///
    /// The meaning is plain, but the specification has one spelling that all readers know.
    NONSTANDARD_VALUE = warning("nonstandard-value", "CTF 1.8.3 §4.1, §7.1")
        .example(example_templates::FIELDS, r#"integer { size = 8; signed = «"true"|true»; } offset;"#);
}

/// Whether decoding depends on an attribute.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    Essential,
    Cosmetic,
}

/// The values that an attribute takes.
pub(super) struct Domain<T: 'static> {
    /// The text after "expected" in an error. If it is empty, `words` are listed instead.
    expected: &'static str,
    words: &'static [(&'static str, T)],
    /// Words that some tracers write, with the standard word for each.
    nonstandard_words: &'static [(&'static str, &'static str)],
    number: fn(i128) -> Option<T>,
}

impl<T> Domain<T> {
    const fn numbers(expected: &'static str, number: fn(i128) -> Option<T>) -> Self {
        Self { expected, words: &[], nonstandard_words: &[], number }
    }
}

pub(super) const UNSIGNED: Domain<u64> =
    Domain::numbers("an integer from 0 to 2^64-1", |it| it.try_into().ok());
pub(super) const POSITIVE: Domain<u64> =
    Domain::numbers("an integer from 1 to 2^64-1", |it| it.try_into().ok().filter(|&it| it > 0));
pub(super) const SIGNED: Domain<i64> =
    Domain::numbers("an integer from -2^63 to 2^63-1", |it| it.try_into().ok());
pub(super) const EITHER_SIGN: Domain<ctf2_model::Integer> =
    Domain::numbers("an integer from -2^63 to 2^64-1", ctf2_model::Integer::new);
pub(super) const ALIGNMENT: Domain<Alignment> =
    Domain::numbers("a number of bits that is a power of two", |it| {
        Alignment::new(it.try_into().ok()?)
    });

pub(super) const BOOLEAN: Domain<bool> = Domain {
    expected: "`true` or `false`",
    words: &[("false", false), ("true", true), ("FALSE", false), ("TRUE", true)],
    nonstandard_words: &[],
    number: |it| (0..=1).contains(&it).then_some(it == 1),
};

/// The byte order of a type. `native` gives `None`, which means the trace's byte order.
pub(super) const BYTE_ORDER: Domain<Option<ByteOrder>> = Domain {
    expected: "",
    words: &[
        ("le", Some(ByteOrder::LittleEndian)),
        ("be", Some(ByteOrder::BigEndian)),
        ("network", Some(ByteOrder::BigEndian)),
        ("native", None),
    ],
    nonstandard_words: &[],
    number: |_| None,
};

pub(super) const TRACE_BYTE_ORDER: Domain<ByteOrder> = Domain {
    expected: "",
    words: &[("le", ByteOrder::LittleEndian), ("be", ByteOrder::BigEndian)],
    nonstandard_words: &[("network", "be")],
    number: |_| None,
};

/// Whether a type has an encoding. ASCII and UTF-8 are not told apart, as both become UTF-8.
pub(super) const ENCODING: Domain<bool> = Domain {
    expected: "`UTF8`, `ASCII` or `none`",
    words: &[("UTF8", true), ("none", false), ("ASCII", true), ("utf8", true), ("ascii", true)],
    nonstandard_words: &[("UTF-8", "UTF8"), ("utf-8", "UTF8")],
    number: |_| None,
};

pub(super) const BASE: Domain<DisplayBase> = Domain {
    expected: "2, 8, 10, 16, `binary`, `octal`, `decimal` or `hex`",
    words: &[
        ("decimal", DisplayBase::Decimal),
        ("dec", DisplayBase::Decimal),
        ("d", DisplayBase::Decimal),
        ("i", DisplayBase::Decimal),
        ("u", DisplayBase::Decimal),
        ("hexadecimal", DisplayBase::Hexadecimal),
        ("hex", DisplayBase::Hexadecimal),
        ("x", DisplayBase::Hexadecimal),
        ("X", DisplayBase::Hexadecimal),
        ("p", DisplayBase::Hexadecimal),
        ("octal", DisplayBase::Octal),
        ("oct", DisplayBase::Octal),
        ("o", DisplayBase::Octal),
        ("binary", DisplayBase::Binary),
        ("b", DisplayBase::Binary),
    ],
    nonstandard_words: &[("bin", "binary")],
    number: |it| u64::try_from(it).ok()?.try_into().ok(),
};

/// The starts of words that users may write by mistake, each with the TSDL word to suggest.
const SYNONYMS: [(&str, &str); 4] =
    [("little", "le"), ("big", "be"), ("yes", "true"), ("no", "false")];

impl<T: Copy> Domain<T> {
    fn word(&self, text: &str) -> Option<T> {
        self.words.iter().find(|&&(word, _)| word == text).map(|&(_, value)| value)
    }

    /// Reads `text` leniently (quoted number, other case, slang): its value and standard spelling.
    fn respelt<'t>(&self, text: &'t str) -> Option<(T, &'t str)> {
        let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
        if let Some(number) = literal::integer(digits) {
            return Some(((self.number)(sign * number)?, text));
        }
        let words = self.words.iter().map(|&(word, _)| (word, word));
        let mut words = words.chain(self.nonstandard_words.iter().copied());
        let (_, standard) = words.find(|(word, _)| word.eq_ignore_ascii_case(text))?;
        Some((self.word(standard)?, standard))
    }
}

impl<'a> Resolver<'a, '_> {
    pub(super) fn read<T: Copy>(&self, slot: Slot, need: Need, domain: &Domain<T>) -> Setting<T> {
        let Some(value) = slot.value else { return absent(slot) };
        let standard = match &value.kind {
            ValueKind::Number(number) => (domain.number)(*number),
            ValueKind::Path(word) => domain.word(word),
            _ => None,
        };
        match standard {
            Some(meaning) => Setting::Given(meaning, value.span),
            None => self.read_unusual(slot.key, value, need, domain),
        }
    }

    /// Reads a value outside any attribute, such as an array length. `what` names it in messages.
    pub(super) fn read_value<T: Copy>(
        &self,
        what: &'static str,
        value: &Value,
        domain: &Domain<T>,
    ) -> Option<T> {
        let slot = Slot { key: what, value: Some(value), is_in_doubt: false };
        self.read(slot, Need::Essential, domain).value()
    }

    fn read_unusual<T: Copy>(
        &self,
        key: &str,
        value: &Value,
        need: Need,
        domain: &Domain<T>,
    ) -> Setting<T> {
        let text = match &value.kind {
            ValueKind::Character(text) if text.len() == 1 => {
                let code = (domain.number)(text.as_bytes()[0].into());
                if let Some(meaning) = code {
                    return Setting::Given(meaning, value.span);
                }
                text
            }
            ValueKind::Path(text) | ValueKind::String(text) | ValueKind::Character(text) => text,
            ValueKind::Number(_) | ValueKind::Broken => "",
        };
        if let Some((meaning, standard)) = domain.respelt(text) {
            let written = quoted(&self.text[value.span.range()]);
            let message =
                format!("{written} is not how TSDL spells this value of {}", subject(key));
            let finding = Finding::new(&NONSTANDARD_VALUE, message).at(value.span);
            let finding = finding.help(format!("write {}", quoted(standard)));
            self.reporter.report(finding.replace(Safe, standard));
            return Setting::Given(meaning, value.span);
        }
        let words = || domain.words.iter().map(|&(word, _)| word);
        let expected =
            if domain.expected.is_empty() { &list(words(), "or") } else { domain.expected };
        self.refuse(key, value, need, expected, |finding| {
            // Of `true` and `TRUE`, suggest the one that is listed first.
            let is_usual =
                |word: &str| words().find(|it| it.eq_ignore_ascii_case(word)) == Some(word);
            let lower_case = text.to_ascii_lowercase();
            let is_meant =
                |it: &&(&str, &str)| lower_case.starts_with(it.0) && domain.word(it.1).is_some();
            match SYNONYMS.iter().find(is_meant) {
                Some(&(_, meant)) => {
                    finding.help(format!("did you mean `{meant}`?")).replace(Unsafe, meant)
                }
                None => finding.suggest(text, words().filter(|it| is_usual(it))),
            }
        })
    }

    /// Reports that `value` is not what `key` takes.
    pub(super) fn refuse<T>(
        &self,
        key: &str,
        value: &Value,
        need: Need,
        expected: &str,
        advise: impl FnOnce(Finding) -> Finding,
    ) -> Setting<T> {
        if value.kind == ValueKind::Broken {
            return Setting::Broken;
        }
        let found = quoted(&self.text[value.span.range()]);
        let message = format!("expected {expected} for {}, found {found}", subject(key));
        let finding = match need {
            Need::Essential => Finding::new(&BAD_ATTRIBUTE_VALUE, message),
            Need::Cosmetic => Finding::new(&IGNORED_ATTRIBUTE_VALUE, message).label("ignored"),
        };
        self.reporter.report(advise(finding.at(value.span)));
        Setting::Broken
    }

    /// Reads a name or a description. A bare word counts as text.
    pub(super) fn read_text(&self, slot: Slot<'_, 'a>, need: Need) -> Setting<Cow<'a, str>> {
        let Some(value) = slot.value else { return absent(slot) };
        match &value.kind {
            ValueKind::Path(text) | ValueKind::String(text) | ValueKind::Character(text) => {
                Setting::Given(text.clone(), value.span)
            }
            _ => self.refuse(slot.key, value, need, "text", |it| {
                it.help("put it in double quotes").quote(Unsafe)
            }),
        }
    }

    pub(super) fn read_uuid(&self, slot: Slot) -> Setting<Uuid> {
        let Some(value) = slot.value else { return absent(slot) };
        if let ValueKind::String(text) = &value.kind
            && let Some(uuid) = Uuid::parse(text)
        {
            return Setting::Given(uuid, value.span);
        }
        let help =
            "write 32 hexadecimal digits in groups of 8, 4, 4, 4 and 12, with dashes, in quotes";
        self.refuse(slot.key, value, Need::Cosmetic, "a UUID", |it| it.help(help))
    }
}

fn absent<T>(slot: Slot) -> Setting<T> {
    if slot.is_in_doubt { Setting::Broken } else { Setting::Absent }
}

/// Formats `key` for a message: in backticks, unless it is a phrase such as "a length".
fn subject(key: &str) -> String {
    if key.contains(' ') { key.to_owned() } else { format!("`{key}`") }
}
