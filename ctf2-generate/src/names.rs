//! From any name in the metadata to a distinct identifier, or to text that is safe in a comment.

use foldhash::{HashMap, HashSet};

const LONGEST: usize = 60;

/// The keywords and common macros of C, C++ and Rust.
const KEYWORDS: &str = "abstract alignas alignof and and_eq as asm assert async auto await become \
    bitand bitor bool box break case catch char class compl complex concept const const_cast \
    consteval constexpr constinit continue co_await co_return co_yield crate decltype default delete \
    do double dyn dynamic_cast else enum errno explicit export extern false final float fn for friend \
    gen goto i386 if impl in inline int let linux long loop macro match mips mod move mut mutable \
    namespace new noexcept not not_eq nullptr operator or or_eq override powerpc priv private \
    protected pub public ref register reinterpret_cast requires restrict return self short signed \
    sizeof static static_assert static_cast stderr stdin stdout struct super switch template this \
    thread_local throw trait true try type typedef typeid typename typeof typeof_unqual union unix \
    unsafe unsigned unsized use using virtual void volatile where while xor xor_eq yield";

/// What the body of a generated function refers to, and the starts of further such names.
const IN_BODIES: &str = "align_to at double_bits drop_event end_event enter float_bits is_within \
    leb128_bits make_room mirrored now out put c_string_length take_back tracer writes";
const NUMBERED_IN_BODIES: [&str; 3] = ["put_", "kept_", "item_"];

/// The identifiers of one name space, in snake case.
#[derive(Default)]
pub(crate) struct Names {
    /// Without their underscores, so that they differ in any case.
    taken: HashSet<String>,
    last_numbers: HashMap<String, usize>,
}

impl Names {
    /// A name space in which the words of `reserved` are taken.
    pub(crate) fn without(reserved: &str) -> Self {
        Self {
            taken: reserved.split(' ').map(|it| it.replace('_', "")).collect(),
            ..Self::default()
        }
    }

    /// An identifier for `name` that is to follow a prefix, or to be put in another case.
    pub(crate) fn unique(&mut self, name: &str) -> String {
        self.unique_whole(&snake_case(name, "unnamed"))
    }

    /// As [`unique`](Self::unique), for a name that is made of identifiers and must not be cut.
    pub(crate) fn unique_whole(&mut self, name: &str) -> String {
        let base = name.replace("__", "_").trim_end_matches('_').to_owned();
        let mut candidate = base.clone();
        while !self.taken.insert(candidate.replace('_', "")) {
            let number = self.last_numbers.entry(base.clone()).or_insert(1);
            *number += 1;
            candidate = format!("{base}_{number}");
        }
        candidate
    }

    /// An identifier for a parameter or a member. C may add `_length` to it.
    pub(crate) fn variable(&mut self, name: &str, has_length: bool) -> String {
        let mut name = self.unique(name);
        while has_length && !self.taken.insert(format!("{name}length").replace('_', "")) {
            name = self.unique_whole(&name);
        }
        let is_numbered = |start: &str| {
            name.strip_prefix(start)
                .is_some_and(|it| start == "put_" || it.parse::<usize>().is_ok())
        };
        let is_reserved =
            [KEYWORDS, IN_BODIES].iter().flat_map(|it| it.split(' ')).any(|it| it == name)
                || NUMBERED_IN_BODIES.into_iter().any(is_numbered)
                || name.ends_with("_t")
                || (has_length && name == "c_string");
        match (is_reserved, has_length) {
            (false, _) => name,
            (true, false) => name + "_",
            (true, true) => self.variable(&format!("given_{name}_value"), true),
        }
    }
}

/// `name` as lower-case ASCII words with one `_` between, the first starting with a letter.
pub(crate) fn snake_case(name: &str, fallback: &str) -> String {
    let (mut result, mut previous) = (String::new(), ' ');
    for character in name.chars().take(LONGEST) {
        let starts_word = !previous.is_ascii_alphanumeric()
            || (previous.is_ascii_lowercase() && character.is_ascii_uppercase());
        if character.is_ascii_alphanumeric() {
            match result.is_empty() {
                true => result.extend(character.is_ascii_digit().then_some('n')),
                false => result.extend(starts_word.then_some('_')),
            }
            result.push(character.to_ascii_lowercase());
        }
        previous = character;
    }
    if result.is_empty() { fallback.to_owned() } else { result }
}

pub(crate) fn camel_case(snake: &str) -> String {
    snake
        .split_terminator('_')
        .flat_map(|word| [word[..1].to_ascii_uppercase(), word[1..].to_owned()])
        .collect()
}

/// `name` with every character escaped that could mean something in a comment of C or Rust.
pub(crate) fn for_comment(name: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || " _-.:,#".contains(c);
    let shown = name.chars().take(2 * LONGEST);
    shown
        .map(|c| if is_plain(c) { c.to_string() } else { c.escape_unicode().to_string() })
        .collect()
}
