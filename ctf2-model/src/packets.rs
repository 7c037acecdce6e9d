//! Packetized metadata: CTF 1.8.3 §7.1 and CTF2-PMETA-1.0.

use std::borrow::Cow;
use std::fmt;

use crate::{ByteOrder, ReadError, Uuid};

const MAGIC: u32 = 0x75D1_1D57;
const SHORT_HEADER_BYTES: usize = 37;
/// CTF2-PMETA-1.0 adds three reserved bytes and the header's own size.
const LONG_HEADER_BYTES: usize = 44;

/// The text inside metadata packets.
#[derive(Debug)]
pub struct Unwrapped {
    /// The contents of the packets, joined.
    pub text: Vec<u8>,
    /// The byte order of the packet headers.
    pub byte_order: ByteOrder,
    /// The UUID that every packet carries.
    pub uuid: Uuid,
    /// Where the last packet starts, if the file ends in its padding. No text is missing.
    pub short_padding: Option<usize>,
}

/// Why metadata packets could not be read.
#[derive(Debug)]
pub struct PacketFault {
    /// Where the packet starts in the file.
    pub offset: usize,
    /// What is wrong with it.
    pub kind: PacketFaultKind,
}

/// What is wrong with a metadata packet.
#[derive(Debug)]
#[expect(missing_docs, reason = "the messages below describe them")]
pub enum PacketFaultKind {
    Magic { found: u32 },
    Sizes { header: u32, content: u32, total: u32 },
    Scheme { name: &'static str, found: u8 },
    Uuid { found: Uuid, first: Uuid },
    Version { major: u8, minor: u8 },
    Truncated { present: usize, needed: usize },
}

impl fmt::Display for PacketFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the metadata packet at byte {} ", self.offset)?;
        match self.kind {
            PacketFaultKind::Magic { found } => {
                write!(f, "starts with {found:#010x}, not the magic number {MAGIC:#010x}")
            }
            PacketFaultKind::Sizes { header, content, total } => write!(
                f,
                "has impossible sizes: {header} bits of header, {content} of content, {total} in all"
            ),
            PacketFaultKind::Scheme { name, found } => {
                write!(f, "uses {name} scheme {found}, and only 0 (none) can be read")
            }
            PacketFaultKind::Uuid { found, first } => {
                write!(f, "has the UUID {found}, but the first packet has {first}")
            }
            PacketFaultKind::Version { major, minor } => {
                write!(f, "has version {major}.{minor}, which is neither 1.8 nor 2.0")
            }
            PacketFaultKind::Truncated { present, needed } => {
                write!(f, "is cut short: the file holds {present} of its {needed} bytes")
            }
        }
    }
}

/// Joins the contents of metadata packets. Gives `None` if `file` does not start with one.
pub fn unwrap_packets(file: &[u8]) -> Option<Result<Unwrapped, PacketFault>> {
    let byte_order = match *file.first_chunk::<4>()? {
        magic if magic == MAGIC.to_le_bytes() => ByteOrder::LittleEndian,
        magic if magic == MAGIC.to_be_bytes() => ByteOrder::BigEndian,
        _ => return None,
    };
    Some(join(file, byte_order))
}

/// The text of a `metadata` file, plain or in packets.
pub(crate) fn text_of(file: &[u8]) -> Result<Cow<'_, str>, ReadError> {
    let text = match unwrap_packets(file).transpose().map_err(ReadError::new)? {
        Some(packets) => {
            String::from_utf8(packets.text).map(Cow::from).map_err(|it| it.utf8_error())
        }
        None => str::from_utf8(file).map(Cow::from),
    };
    text.map_err(ReadError::new)
}

fn join(file: &[u8], byte_order: ByteOrder) -> Result<Unwrapped, PacketFault> {
    let packet_at = |offset: usize| {
        Packet::read(&file[offset..], byte_order).map_err(|kind| PacketFault { offset, kind })
    };
    let uuid = packet_at(0)?.uuid;
    let mut unwrapped = Unwrapped { text: Vec::new(), byte_order, uuid, short_padding: None };
    let mut offset = 0;
    while offset < file.len() {
        let packet = packet_at(offset)?;
        if packet.uuid != uuid {
            let kind = PacketFaultKind::Uuid { found: packet.uuid, first: uuid };
            return Err(PacketFault { offset, kind });
        }
        unwrapped.text.extend_from_slice(packet.content);
        unwrapped.short_padding = (packet.total_bytes > file.len() - offset).then_some(offset);
        offset = offset.saturating_add(packet.total_bytes);
    }
    Ok(unwrapped)
}

struct Packet<'a> {
    uuid: Uuid,
    content: &'a [u8],
    total_bytes: usize,
}

impl<'a> Packet<'a> {
    fn read(bytes: &'a [u8], byte_order: ByteOrder) -> Result<Self, PacketFaultKind> {
        let truncated = |needed| PacketFaultKind::Truncated { present: bytes.len(), needed };
        let word = |offset: usize| {
            let word = *bytes.get(offset..)?.first_chunk()?;
            Some(match byte_order {
                ByteOrder::LittleEndian => u32::from_le_bytes(word),
                ByteOrder::BigEndian => u32::from_be_bytes(word),
            })
        };
        if let Some(found) = word(0).filter(|&found| found != MAGIC) {
            return Err(PacketFaultKind::Magic { found });
        }
        let (Some(fixed), Some(content), Some(total)) =
            (bytes.first_chunk::<SHORT_HEADER_BYTES>(), word(24), word(28))
        else {
            return Err(truncated(SHORT_HEADER_BYTES));
        };
        let [.., compression, encryption, checksum, major, minor] = *fixed;
        if !matches!((major, minor), (1, 8) | (2, 0)) {
            return Err(PacketFaultKind::Version { major, minor });
        }
        let schemes =
            [("compression", compression), ("encryption", encryption), ("checksum", checksum)];
        if let Some((name, found)) = schemes.into_iter().find(|&(_, scheme)| scheme != 0) {
            return Err(PacketFaultKind::Scheme { name, found });
        }

        // Version 2.0 occurs with both headers. The long one's size holds NULs, which text cannot.
        let long = LONG_HEADER_BYTES as u32 * 8;
        let is_long = major == 2 && content >= long && word(40) == Some(long);
        let header = if is_long { long } else { SHORT_HEADER_BYTES as u32 * 8 };
        if content % 8 != 0 || total % 8 != 0 || header > content || content > total {
            return Err(PacketFaultKind::Sizes { header, content, total });
        }
        let [header, content, total] = [header, content, total].map(|bits| bits as usize / 8);
        Ok(Self {
            uuid: Uuid(std::array::from_fn(|index| fixed[4 + index])),
            content: bytes.get(header..content).ok_or(truncated(content))?,
            total_bytes: total,
        })
    }
}
