//! One block, such as `event { … }`, with its attributes already spelled.

use std::fmt::{self, Display, Write};

use ctf2_diagnostics::wording::{ends_in_log_command, visible_char};
use ctf2_model::Scope;

use super::types::TypeId;

pub(super) struct Block {
    pub(super) keyword: &'static str,
    /// Each as `key = value`.
    pub(super) attributes: Vec<String>,
    pub(super) scopes: Vec<(Scope, TypeId)>,
}

impl Block {
    pub(super) fn new(keyword: &'static str) -> Self {
        Self { keyword, attributes: Vec::new(), scopes: Vec::new() }
    }

    pub(super) fn value(&mut self, key: &str, value: impl Display) {
        self.attributes.push(format!("{key} = {value}"));
    }

    pub(super) fn text(&mut self, key: &str, text: &str) {
        self.value(key, literal(text));
    }
}

/// `text` as a string literal (§C.1.6), with nothing in it that acts on a terminal or a log.
pub(super) fn literal(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_char('"')?;
        for (at, c) in text.char_indices() {
            match c {
                '"' | '\\' => write!(f, "\\{c}")?,
                '\n' => f.write_str("\\n")?,
                '\t' => f.write_str("\\t")?,
                '[' if ends_in_log_command(&text[..at]) => f.write_str("\\133")?,
                // Always three octal digits, so that a following digit is not read as a fourth.
                _ if visible_char(c) != c => c
                    .encode_utf8(&mut [0; 4])
                    .bytes()
                    .try_for_each(|byte| write!(f, "\\{byte:03o}"))?,
                _ => f.write_char(c)?,
            }
        }
        f.write_char('"')
    })
}
