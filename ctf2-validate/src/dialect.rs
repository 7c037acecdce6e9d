//! The dialects of metadata, and how to tell them apart.

use std::fmt;

use memchr::memmem;

/// The byte order mark.
pub(crate) const MARK: &str = "\u{feff}";

/// How terminals, editors and manuals show a record separator. Text copied from there has these.
const PICTURES: &[&str] = &["␞", "^^", "\\x1e", "\\x1E", "\\u001e", "\\u001E", "\\036", "<RS>"];

/// The picture of a record separator that opens `text`, if a fragment follows it directly.
pub(crate) fn pictured_separator(text: &str) -> Option<&'static str> {
    let opens = |it: &&str| text.strip_prefix(it).is_some_and(|rest| rest.starts_with('{'));
    PICTURES.iter().copied().find(opens)
}

/// The diagnostics about one trace, in the order of its files and lines.
pub type Report = ctf2_diagnostics::Report<Dialect>;

/// A syntax in which metadata is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Dialect {
    /// Ratified CTF 2 (CTF2-SPEC-2.0). Its release-candidate drafts are read as this.
    Ctf2,
    /// The CTF 2 proposal (CTF2-PROP-1.0).
    Proposal,
    /// The Trace Stream Description Language of CTF 1.8.
    Tsdl,
}

impl Dialect {
    /// The name in flags: `ctf2`, `proposal` or `tsdl`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Ctf2 => "ctf2",
            Self::Proposal => "proposal",
            Self::Tsdl => "tsdl",
        }
    }

    /// The dialect of a whole text. JSON that opens with a mistake, such as a comment, still counts
    /// as JSON, so that the diagnostic speaks of JSON.
    pub(crate) fn detect(text: &str) -> Self {
        let opening = skip_comments(text);
        let position = |needle: &str| memmem::find(opening.as_bytes(), needle.as_bytes());
        match opening.as_bytes().first() {
            Some(0x1e | b'{') => Self::Ctf2,
            Some(b'[') if skip_comments(&opening[1..]).starts_with(['"', '\'']) => Self::Proposal,
            Some(b'[') => match (position("\"fragment\""), position("\"type\"")) {
                (Some(proposal), ratified) if ratified.is_none_or(|it| proposal < it) => {
                    Self::Proposal
                }
                _ => Self::Ctf2,
            },
            _ if pictured_separator(opening).is_some() => Self::Ctf2,
            _ if !text.starts_with("/* CTF") && position("\x1e{").is_some() => Self::Ctf2,
            _ => Self::Tsdl,
        }
    }

    /// The dialect of a part of some metadata, if it opens with a whole statement or fragment.
    pub(crate) fn of_statements(text: &str) -> Option<Self> {
        const KEYWORDS: [&str; 11] = [
            "callsite",
            "clock",
            "enum",
            "env",
            "event",
            "stream",
            "struct",
            "trace",
            "typealias",
            "typedef",
            "variant",
        ];
        let opening = skip_comments(text);
        match opening.split(|c: char| !c.is_ascii_alphanumeric()).next() {
            _ if opening.starts_with('\x1e') => Some(Self::Ctf2),
            word => word.filter(|it| KEYWORDS.contains(it)).map(|_| Self::Tsdl),
        }
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ctf2 => "CTF 2",
            Self::Proposal => "the CTF 2 proposal",
            Self::Tsdl => "TSDL (CTF 1.8)",
        })
    }
}

fn skip_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_ascii_start();
        let end = match text.as_bytes() {
            [b'/', b'/', ..] => "\n",
            [b'/', b'*', ..] => "*/",
            _ => return text,
        };
        text = text[2..].split_once(end).map_or("", |(_, rest)| rest);
    }
}
