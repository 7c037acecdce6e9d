//! Damage to a file, as a crash or a bad copy leaves it. It is looked for before any front end
//! reads the text, since a front end would report only the syntax errors that follow from it.

pub(crate) mod archives;
mod stray_bytes;

use std::ops::Range;

use ctf2_diagnostics::wording::counted;
use ctf2_diagnostics::{Finding, rules};
use ctf2_model::PacketError;
use memchr::memmem;

use self::stray_bytes::{SHORTEST_FILL, Stray, count_binary, fill_length};
use crate::{Dialect, example_templates};

rules! {
    /// A part of the file is zeros or other bytes that are not text.
    ///
    /// A crash, a full disk or a file that was truncated under a running tracer leaves zeros where
    /// text was; erased flash reads as 0xFF; a copy of too many bytes leaves stray ones at the end.
    /// Nothing else is reported, since the text that is left cannot be judged alone.
    DAMAGED_METADATA = error("damaged-metadata", "CTF2-SPEC-2.0 §5; CTF 1.8.3 §7.1").example(
        example_templates::FILE,
        "«⟦‹00›×36⟧|␞{\"type\": \"preamble\", \"version\": 2}\n»␞{\"type\": \"data-stream-class\"}\n",
    );
}

const PACKET_MAGICS: [[u8; 4]; 2] = [[0x57, 0x1d, 0xd1, 0x75], [0x75, 0xd1, 0x1d, 0x57]];

/// Bytes that are not metadata, and what they cost.
pub(crate) struct Damage {
    pub(crate) range: Range<usize>,
    loss: Loss,
}

#[derive(Clone, Copy, PartialEq)]
enum Loss {
    Start,
    Middle,
    End,
    /// The metadata is whole, and the bytes come before or after it.
    Nothing,
}

impl Damage {
    /// The first damage to `text`. `looks_binary` says that the file may be no metadata at all.
    pub(crate) fn in_text(text: &[u8], looks_binary: impl Fn(&[u8]) -> bool) -> Option<Self> {
        let stray = stray_bytes::first_stray(text)?;
        let (start, end) = (stray.start, stray_bytes::end_of_binary(text, stray.start));
        let fill = fill_length(&text[start..]);
        if start == 0 && fill >= SHORTEST_FILL && has_packet(text) {
            return Some(Self::before(text, fill));
        }
        let before = &text[..start];
        let follows_metadata = before.contains(&b'{') || memmem::find(before, b"CTF").is_some();
        let is_fill = start + fill == end;
        if !resumes(&text[end..], is_fill) {
            return (follows_metadata || !looks_binary(text))
                .then(|| Self::at_end(text, &stray))?;
        }
        // A few odd bytes, or words in another encoding, are slips that the front ends can place.
        let is_damage = match is_fill {
            true => fill >= SHORTEST_FILL || start == 0,
            false => {
                count_binary(&text[start..end]) >= 8 && stray_bytes::has_control(&text[start..end])
            }
        };
        let is_metadata = follows_metadata || !looks_binary(&text[end..]);
        (is_damage && is_metadata).then(|| match start {
            0 => Self::before(text, end),
            _ => Self { range: start..end, loss: Loss::Middle },
        })
    }

    /// The damage behind the fault of a metadata packet, unless its header is merely wrong.
    pub(crate) fn in_packets(file: &[u8], fault: &PacketError) -> Option<Self> {
        const UUID: Range<usize> = 4..20;
        const VERSION: usize = 35;
        let rest = &file[fault.offset..];
        let has_magic = rest.iter().zip(&file[..4]).all(|(found, magic)| found == magic);
        let within = match rest.get(VERSION..) {
            _ if !has_magic => fault.offset,
            Some([0, 0, ..]) => fault.offset + VERSION,
            _ => return None,
        };
        let end = within + fill_length(&file[within..]);
        let start =
            within - file[fault.offset..within].iter().rev().take_while(|it| **it == 0).count();
        // The checksum, the schemes and the high bytes of the sizes are zeros in a sound header too.
        let is_hole = end - within >= SHORTEST_FILL && (!has_magic || end - start >= 16);
        match is_hole {
            // Zeros at the end of the file may have been packets too, so text may be lost.
            true => Some(Self { range: start..end, loss: Loss::Middle }),
            _ if has_magic || rest.get(UUID) == file.get(UUID) || has_packet(rest) => None,
            _ => Some(Self { range: fault.offset..file.len(), loss: Loss::Nothing }),
        }
    }

    /// Damage to the first `length` bytes of `file`.
    fn before(file: &[u8], length: usize) -> Self {
        let rest = &file[length..];
        let first_record = || rest[1..].split(|&it| it == 0x1e).next().unwrap_or_default();
        let is_whole = match rest.first() {
            Some(0x1e) => memmem::find(first_record(), b"\"preamble\"").is_some(),
            Some(b'[') => rest[1..].trim_ascii_start().starts_with(b"\"CTF 2\""),
            _ => rest.starts_with(b"/* CTF 1.8"),
        };
        Self { range: 0..length, loss: if is_whole { Loss::Nothing } else { Loss::Start } }
    }

    /// Damage to the bytes from `stray` on, where no more metadata follows.
    fn at_end(text: &[u8], stray: &Stray) -> Option<Self> {
        /// So many random bytes in a row may happen to be text.
        const CHANCE_TEXT: usize = 8;
        let (before, tail) = text.split_at(stray.start);
        if before.is_empty() || count_binary(tail) * 8 < tail.len() {
            return None;
        }
        let is_fill = fill_length(tail) == tail.trim_ascii_end().len();
        let unfinished = stray.start - stray.end_of_whole;
        let is_whole = unfinished == 0 || (!is_fill && unfinished <= CHANCE_TEXT);
        // Writers of TSDL pad it with NUL bytes, which its front end warns of.
        let opening = String::from_utf8_lossy(before);
        let is_padding = tail.iter().all(|it| *it == 0 || it.is_ascii_whitespace())
            && Dialect::detect(opening.trim_start_matches(crate::dialect::MARK)) == Dialect::Tsdl
            && (is_whole || opening.ends_with(['\n', ';', '}', '/']));
        match is_whole {
            _ if is_padding => None,
            true => Some(Self { range: stray.end_of_whole..text.len(), loss: Loss::Nothing }),
            false => (tail.len() >= SHORTEST_FILL)
                .then_some(Self { range: stray.start..text.len(), loss: Loss::End }),
        }
    }

    /// The finding, with no place yet. `bytes` are those that were searched.
    pub(crate) fn finding(&self, bytes: &[u8], is_text: bool) -> Finding {
        let Range { start, end } = self.range;
        let is_fill = fill_length(&bytes[start..]) >= end - start;
        let (kind, adjective) = match bytes[start] {
            0 if is_fill => ("zeros", "zero byte"),
            0xff if is_fill => ("0xFF, as in erased flash", "stray 0xFF byte"),
            _ => ("not text", "stray byte"),
        };
        let (length, extra) = (end - start, counted(end - start, adjective));
        let line = memchr::memchr_iter(b'\n', &bytes[..start]).count() + 1;
        let place = if is_text { format!("line {line}") } else { format!("byte {start}") };
        let message = match self.loss {
            Loss::Start if length == 1 => {
                format!("the file opens with {extra} in place of its start")
            }
            Loss::Start => {
                format!("the first {length} bytes are {kind}: the start of the file is lost")
            }
            Loss::Middle => format!(
                "{length} bytes from {place} on are {kind}: any text that was there is lost"
            ),
            Loss::End => format!(
                "the metadata breaks off at {place}, and the last {length} bytes are {kind}"
            ),
            Loss::Nothing if start == 0 => {
                format!("the file has {extra} before the start of the metadata")
            }
            Loss::Nothing => format!("the file has {extra} after the end of the metadata"),
        };
        let help = match self.loss {
            Loss::Nothing => "cut that off, and check again: readers refuse such a file",
            _ => {
                "this is damage to the file, as after a crash or a bad copy: restore it, or have the tracer write it again"
            }
        };
        Finding::new(&DAMAGED_METADATA, message).help(help)
    }
}

fn has_packet(bytes: &[u8]) -> bool {
    PACKET_MAGICS.iter().any(|magic| memmem::find(bytes, magic).is_some())
}

/// Whether `rest`, which follows bytes that are not text, is more metadata.
fn resumes(rest: &[u8], follows_fill: bool) -> bool {
    let length = rest
        .iter()
        .rposition(|it| *it != 0 && !it.is_ascii_whitespace())
        .map_or(0, |last| last + 1);
    let rest = &rest[..length];
    match rest {
        // Random bytes may end in one of these too, but hardly after so much text.
        [.., b';' | b'}' | b']'] | [.., b'*', b'/'] => follows_fill || length >= 8,
        _ => length >= stray_bytes::SHORTEST_TEXT && count_binary(rest) == 0,
    }
}
