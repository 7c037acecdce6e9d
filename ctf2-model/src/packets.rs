//! Packetized metadata: CTF 1.8.3 §7.1 and CTF2-PMETA-1.0.

use std::borrow::Cow;
use std::fmt;

use crate::{ByteOrder, ReadError, Uuid};

const MAGIC: u32 = 0x75D1_1D57;
const SHORT_HEADER_BYTES: usize = 37;
/// CTF2-PMETA-1.0 adds three reserved bytes and the header's own size.
const LONG_HEADER_BYTES: usize = 44;

/// The text inside metadata packets.
///
/// ```
/// assert!(ctf2_model::Packetized::read(b"/* CTF 1.8 */").is_none());
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Packetized {
    /// The contents of the packets, joined.
    pub text: Vec<u8>,
    /// The byte order of the packet headers.
    pub byte_order: ByteOrder,
    /// The UUID that every packet carries.
    pub uuid: Uuid,
    /// Where the last packet starts, if the file ends in its padding. No text is missing.
    pub short_padding: Option<usize>,
}

impl Packetized {
    /// Joins the contents of metadata packets. Gives `None` if `file` does not start with one.
    pub fn read(file: &[u8]) -> Option<Result<Self, PacketError>> {
        let byte_order = match *file.first_chunk::<4>()? {
            magic if magic == MAGIC.to_le_bytes() => ByteOrder::LittleEndian,
            magic if magic == MAGIC.to_be_bytes() => ByteOrder::BigEndian,
            _ => return None,
        };
        Some(join(file, byte_order))
    }
}

/// Why metadata packets could not be read.
#[derive(Clone, Debug)]
pub struct PacketError {
    /// Where the packet starts in the file.
    pub offset: usize,
    /// Whether the file ends inside the packet, which is otherwise sound.
    pub is_cut_short: bool,
    /// What is wrong, as the end of a sentence about the packet.
    complaint: String,
}

impl PacketError {
    fn new(offset: usize, complaint: String) -> Self {
        Self { offset, is_cut_short: false, complaint }
    }
}

impl fmt::Display for PacketError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the metadata packet at byte {} {}", self.offset, self.complaint)
    }
}

impl std::error::Error for PacketError {}

/// The text of a `metadata` file, plain or in packets.
pub(crate) fn text_of(file: &[u8]) -> Result<Cow<'_, str>, ReadError> {
    let text = match Packetized::read(file).transpose().map_err(ReadError::new)? {
        Some(packets) => {
            String::from_utf8(packets.text).map(Cow::from).map_err(|it| it.utf8_error())
        }
        None => str::from_utf8(file).map(Cow::from),
    };
    text.map_err(ReadError::new)
}

fn join(file: &[u8], byte_order: ByteOrder) -> Result<Packetized, PacketError> {
    let uuid = Packet::read(file, 0, byte_order)?.uuid;
    let mut joined = Packetized { text: Vec::new(), byte_order, uuid, short_padding: None };
    let mut offset = 0;
    while offset < file.len() {
        let packet = Packet::read(file, offset, byte_order)?;
        if packet.uuid != uuid {
            let complaint =
                format!("has the UUID {}, but the first packet has {uuid}", packet.uuid);
            return Err(PacketError::new(offset, complaint));
        }
        joined.text.extend_from_slice(packet.content);
        joined.short_padding = (packet.total_bytes > file.len() - offset).then_some(offset);
        offset = offset.saturating_add(packet.total_bytes);
    }
    Ok(joined)
}

struct Packet<'a> {
    uuid: Uuid,
    content: &'a [u8],
    total_bytes: usize,
}

impl<'a> Packet<'a> {
    fn read(file: &'a [u8], offset: usize, byte_order: ByteOrder) -> Result<Self, PacketError> {
        let bytes = &file[offset..];
        let fail = |complaint| Err(PacketError::new(offset, complaint));
        let truncated = |needed| PacketError {
            offset,
            is_cut_short: true,
            complaint: format!(
                "is cut short: the file holds {} of its {needed} bytes",
                bytes.len()
            ),
        };
        let word = |offset: usize| {
            let word = *bytes.get(offset..)?.first_chunk()?;
            Some(match byte_order {
                ByteOrder::LittleEndian => u32::from_le_bytes(word),
                ByteOrder::BigEndian => u32::from_be_bytes(word),
            })
        };
        if let Some(found) = word(0).filter(|&found| found != MAGIC) {
            return fail(format!("starts with {found:#010x}, not the magic number {MAGIC:#010x}"));
        }
        let (Some(fixed), Some(content), Some(total)) =
            (bytes.first_chunk::<SHORT_HEADER_BYTES>(), word(24), word(28))
        else {
            return Err(truncated(SHORT_HEADER_BYTES));
        };
        let [.., compression, encryption, checksum, major, minor] = *fixed;
        if !matches!((major, minor), (1, 8) | (2, 0)) {
            return fail(format!("has version {major}.{minor}, which is neither 1.8 nor 2.0"));
        }
        let schemes =
            [("compression", compression), ("encryption", encryption), ("checksum", checksum)];
        if let Some((name, found)) = schemes.into_iter().find(|&(_, scheme)| scheme != 0) {
            return fail(format!("uses {name} scheme {found}, and only 0 (none) can be read"));
        }

        // Version 2.0 occurs with both headers. Bytes 40 to 43 tell them apart: in the long header
        // they are its size, which has NUL bytes, and after the short one they are text.
        let long = LONG_HEADER_BYTES as u32 * 8;
        let is_long = major == 2 && content >= long && word(40) == Some(long);
        let header = if is_long { long } else { SHORT_HEADER_BYTES as u32 * 8 };
        if content % 8 != 0 || total % 8 != 0 || header > content || content > total {
            return fail(format!(
                "has impossible sizes: {header} bits of header, {content} of content, {total} in all"
            ));
        }
        let [header, content, total] = [header, content, total].map(|bits| bits as usize / 8);
        Ok(Self {
            uuid: Uuid(std::array::from_fn(|index| fixed[4 + index])),
            content: bytes.get(header..content).ok_or_else(|| truncated(content))?,
            total_bytes: total,
        })
    }
}
