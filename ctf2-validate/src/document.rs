//! From the bytes of a file to text of a known dialect.

use std::sync::Arc;

use ctf2_diagnostics::wording::counted;
use ctf2_diagnostics::{At, Finding, Findings, Source, Span, rules};
use ctf2_model::limits::MAX_METADATA_BYTES;
use ctf2_model::{ByteOrder, Packetized, Uuid};

use crate::damage::{Damage, archives};
use crate::dialect::MARK;
use crate::limit::limit_exceeded;
use crate::{Dialect, Input, Report, example_templates};

rules! {
    /// The metadata file is empty.
    ///
    /// A tracer that is killed early, or a copy that failed, leaves such a file. Without metadata
    /// no data stream can be read.
    EMPTY_METADATA = error("empty-metadata", "CTF2-SPEC-2.0 §5").example(
        example_templates::FILE,
        "«|␞{\"type\": \"preamble\", \"version\": 2}\n␞{\"type\": \"data-stream-class\"}\n»",
    );

    /// The file is binary data or an archive, not metadata.
    ///
    /// Metadata is text, plain or in metadata packets. In a trace folder it is the file named
    /// `metadata`; the other files are data streams. An archive or a compressed file must be
    /// unpacked first.
    NOT_METADATA = error("not-metadata", "CTF2-SPEC-2.0 §5").example(
        example_templates::FILE,
        "«‹c1 1f fc c1 00 00 00 00›|␞{\"type\": \"preamble\", \"version\": 2}\n␞{\"type\": \"data-stream-class\"}\n»",
    );

    /// Files in different dialects are joined.
    ///
    /// `--append` reads its files as one text with the metadata, so they must all be in one dialect.
    MIXED_DIALECTS = error("mixed-dialects", "CTF2-SPEC-2.0 §5; CTF 1.8.3 §7.1")
        .reported_by("check --append events.tsdl")
        .example(
            example_templates::FILE,
            "«␞{\"type\": \"preamble\", \"version\": 2}|/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };»\n",
        )
        .file("events.tsdl", "event { name = door; fields := struct { string state; }; };\n");

    /// The text is not UTF-8.
    ///
    /// Readers take no other encoding. Some editors, and the `>` of Windows PowerShell, save
    /// UTF-16 or Latin-1.
    NOT_UTF8 = error("not-utf8", "RFC 7464 §2.1").example(
        example_templates::BEFORE_STREAM,
        r#"␞{"type": "trace-class", "name": "caf«‹e9›|é»"}"#,
    );

    /// The file has a byte order mark.
    ///
    /// Readers tell the dialect from the first byte, and refuse a file with this invisible mark.
    /// Joining two files can leave one between fragments.
    BYTE_ORDER_MARK = error("byte-order-mark", "RFC 8259 §8.1").repairable().example(
        example_templates::FILE,
        "«‹ef bb bf›|»␞{\"type\": \"preamble\", \"version\": 2}\n␞{\"type\": \"data-stream-class\"}\n",
    );

    /// The header of a metadata packet is wrong, or the file ends inside a packet.
    ///
    /// Each packet has the magic number, the same UUID, version 1.8 or 2.0, sizes in whole bytes
    /// that fit one another, and no compression, encryption or checksum.
    BAD_METADATA_PACKET = error("bad-metadata-packet", "CTF 1.8.3 §7.1; CTF2-PMETA-1.0").example(
        PACKET,
        "‹40 03 00 00 40 03 00 00›«‹01›|‹00›»",
    );

    /// The file ends in the padding of its last metadata packet.
    ///
    /// No text of that packet is missing, but some readers refuse the file, and packets that came
    /// after it may have been lost.
    SHORT_METADATA_PADDING = warning("short-metadata-padding", "CTF 1.8.3 §7.1; CTF2-PMETA-1.0")
        .example(PACKET, "‹40 03 00 00›«‹00 80 00 00›|‹40 03 00 00›»‹00›");
}

/// One metadata packet. The example fills `□` with its two sizes and its compression scheme.
const PACKET: &str = "‹57 1d d1 75›⟦‹00›×20⟧□‹00 00 02 00›␞{\"type\": \"preamble\", \"version\": 2}
␞{\"type\": \"data-stream-class\"}
";

/// The headers of packetized metadata.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Packets {
    /// Their byte order.
    pub byte_order: ByteOrder,
    /// The UUID that they carry.
    pub uuid: Uuid,
}

/// Metadata as text of a known dialect: packets unwrapped, and files joined.
#[derive(Clone, Debug)]
pub struct Document {
    pub(crate) source: Arc<Source>,
    pub(crate) dialect: Dialect,
    pub(crate) packets: Option<Packets>,
    /// The bytes of a sole file, if the text is not exactly those.
    pub(crate) original: Option<Arc<[u8]>>,
    /// The faults of the encoding and the packets, which every run on it reports.
    pub(crate) faults: Vec<Finding>,
}

/// Decodes files and joins them into the text of a [`Document`].
#[derive(Default)]
struct Joiner {
    source: Source,
    packets: Option<Packets>,
    original: Option<Arc<[u8]>>,
    faults: Vec<Finding>,
}

impl Document {
    /// Decodes `input` and tells its dialect, or reports that it holds no metadata.
    pub fn new(mut input: Input) -> Result<Self, Report> {
        let (name, appended) = (input.name.clone(), std::mem::take(&mut input.appended));
        let count = 1 + appended.len();
        let mut joiner = Joiner::default();
        let mut files = std::iter::once(input).chain(appended).zip(1..);
        let joined = files.try_for_each(|(file, number)| {
            let at = At::Byte { file: file.name.clone(), offset: 0 };
            joiner.append(file, number == count).map_err(|fault| match fault.place() {
                At::File if count > 1 => Box::new(fault.at(at)),
                _ => fault,
            })
        });
        let Joiner { source, packets, original, mut faults } = joiner;
        let dialect = joined.and_then(|()| dialect_of(&source)).map_err(|fault| {
            let mut findings = Findings::default();
            findings.push(*fault);
            findings.into_report(&named(name))
        })?;
        faults.extend(not_utf8(&source).filter(|_| dialect != Dialect::Tsdl));
        let original = original.filter(|_| count == 1);
        Ok(Self { source: Arc::new(source), dialect, packets, original, faults })
    }

    /// The dialect, which the content tells.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Whether any of its files is in metadata packets.
    pub fn is_packetized(&self) -> bool {
        self.packets.is_some()
    }

    /// The name of the first file.
    pub fn name(&self) -> &str {
        self.source.files().next().map_or("", |(name, _)| name)
    }

    /// The text.
    pub fn text(&self) -> &str {
        self.source.text()
    }
}

/// A source with no text, to place what is said about a whole file.
fn named(name: String) -> Arc<Source> {
    let mut source = Source::default();
    source.append(name, Vec::new());
    Arc::new(source)
}

fn dialect_of(source: &Source) -> Result<Dialect, Box<Finding>> {
    let text = source.text();
    if text.trim_matches(|c: char| c.is_whitespace() || c == '\0').is_empty() {
        let message = match text.bytes().filter(|&byte| byte == 0).count() {
            0 => "the metadata is empty".to_owned(),
            zeros => format!("the metadata is empty but for {}", counted(zeros, "zero byte")),
        };
        let help = "the tracer may have stopped before writing it, or a copy failed";
        return Err(Finding::new(&EMPTY_METADATA, message).help(help).into());
    }
    let dialect = Dialect::detect(text);
    file_in_another_dialect(source, dialect).map_or(Ok(dialect), |fault| Err(fault.into()))
}

/// The finding about the first appended file that plainly is not in `dialect`.
fn file_in_another_dialect(source: &Source, dialect: Dialect) -> Option<Finding> {
    source.files().skip(1).find_map(|(file, text)| {
        let other = Dialect::of_statements(text).filter(|&it| it != dialect)?;
        let message = format!("this file is {other}, but it is appended to {dialect}");
        let help =
            "join the files in one dialect: append to the original, and not to its conversion";
        Some(
            Finding::new(&MIXED_DIALECTS, message)
                .at(At::Byte { file: file.to_owned(), offset: 0 })
                .help(help),
        )
    })
}

impl Joiner {
    fn append(&mut self, file: Input, is_last: bool) -> Result<(), Box<Finding>> {
        let Input { name, mut bytes, is_too_large, .. } = file;
        if let Some((what, help)) = archives::identify(&bytes) {
            let message = format!("this file is {what}, not metadata");
            return Err(Finding::new(&NOT_METADATA, message).help(help).into());
        }
        if is_too_large || self.source.text().len() + bytes.len() > MAX_METADATA_BYTES {
            let what = "the metadata has too many bytes";
            return Err(limit_exceeded(what, "MAX_METADATA_BYTES", MAX_METADATA_BYTES).into());
        }
        let mut plain_file = Some(&*name);
        if let Some((text, headers)) = unwrap(&name, &bytes, &mut self.faults)? {
            (plain_file, bytes) = (None, text);
            self.packets.get_or_insert(headers);
        }
        refuse_other_than_utf8_text(&bytes, plain_file)?;

        let has_mark = bytes.starts_with(MARK.as_bytes());
        if has_mark {
            self.original = Some(bytes[..].into());
            bytes.drain(..MARK.len());
        }
        // The padding of a file is no part of the joined text.
        while bytes.pop_if(|byte| !is_last && *byte == 0).is_some() {}
        let (start, not_utf8) = self.source.append(name, bytes);
        self.original = self.original.take().or(not_utf8.map(Arc::from));
        if has_mark {
            self.source.note_byte_order_mark();
            let finding = byte_order_mark("the file starts with")
                .at(Span::new(start, start))
                .fix_byte_order_mark();
            self.faults.push(finding.label("the invisible bytes EF BB BF come before this"));
        }
        Ok(())
    }
}

/// The finding about a byte order mark. `subject` starts the message: "the file starts with".
pub(crate) fn byte_order_mark(subject: &str) -> Finding {
    Finding::new(&BYTE_ORDER_MARK, format!("{subject} a byte order mark, which readers refuse"))
        .help("save the file as UTF-8 without the mark; `ctf2 upgrade` repairs this")
}

fn unwrap(
    name: &str,
    bytes: &[u8],
    faults: &mut Vec<Finding>,
) -> Result<Option<(Vec<u8>, Packets)>, Box<Finding>> {
    let at = |offset: usize| At::Byte { file: name.to_owned(), offset: offset as u64 };
    let unwrapped = Packetized::read(bytes).transpose().map_err(|fault| {
        if let Some(damage) = Damage::in_packets(bytes, &fault) {
            return damage.finding(bytes, false).at(at(damage.range.start));
        }
        let finding = Finding::new(&BAD_METADATA_PACKET, fault.to_string()).at(at(fault.offset));
        match fault.is_cut_short {
            true => {
                finding.help("the tracer may still be writing the file, or a copy stopped early")
            }
            false => finding,
        }
    })?;
    let Some(unwrapped) = unwrapped else { return Ok(None) };
    if let Some(offset) = unwrapped.short_padding {
        let message = "the file ends in the padding of its last metadata packet";
        faults.push(Finding::new(&SHORT_METADATA_PADDING, message).at(at(offset)));
    }
    Ok(Some((unwrapped.text, Packets { byte_order: unwrapped.byte_order, uuid: unwrapped.uuid })))
}

/// `plain_file` is the name of the file, unless `bytes` came in packets and have other offsets there.
fn refuse_other_than_utf8_text(bytes: &[u8], plain_file: Option<&str>) -> Result<(), Box<Finding>> {
    let encoding = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Some("UTF-32"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Some("UTF-16"),
        [0x0a..0x7f, 0, 0x0a..0x7f, 0, 0x0a..0x7f, 0, 0x0a..0x7f, 0, ..] => Some("UTF-16LE"),
        [0, 0x0a..0x7f, 0, 0x0a..0x7f, 0, 0x0a..0x7f, 0, 0x0a..0x7f, ..] => Some("UTF-16BE"),
        _ => None,
    };
    if let Some(encoding) = encoding {
        let finding =
            Finding::new(&NOT_UTF8, format!("the file is {encoding}, but metadata is UTF-8"));
        let help = format!("save it as UTF-8, or convert it with `iconv -f {encoding} -t UTF-8`");
        return Err(finding.help(help).into());
    }
    let message = match bytes {
        [0xc1, 0x1f, 0xfc, 0xc1, ..] | [0xc1, 0xfc, 0x1f, 0xc1, ..] => {
            "this is a data stream, not metadata: it starts with the packet magic number"
        }
        _ => match Damage::in_text(bytes, is_binary) {
            Some(damage) => {
                let offset = damage.range.start as u64;
                let at = plain_file.map_or(At::File, |it| At::Byte { file: it.to_owned(), offset });
                return Err(damage.finding(bytes, true).at(at).into());
            }
            None if is_binary(bytes) => "this is binary data, such as a data stream, not metadata",
            None => return Ok(()),
        },
    };
    let help = "name the trace's folder, or the file `metadata` in it";
    Err(Finding::new(&NOT_METADATA, message).help(help).into())
}

/// Whether the opening is too full of control bytes for a text with a slip or two in it.
fn is_binary(bytes: &[u8]) -> bool {
    let opening = &bytes[..bytes.len().min(512)];
    let signatures: [&[u8]; 4] = [b"/*", b"\x1e{\"", b"\x1e{\n", b"\xef\xbb\xbf"];
    if signatures.iter().any(|signature| opening.starts_with(signature)) {
        return false;
    }
    // Writers of TSDL pad it with NUL bytes, but only after a good deal of text.
    let unpadded = opening.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    if unpadded == 0 {
        return bytes.iter().any(|byte| *byte != 0 && !byte.is_ascii_whitespace());
    }
    let opening = if unpadded >= 32 { &opening[..unpadded] } else { opening };
    let is_control = |byte: &&u8| matches!(byte, 0..=8 | 0x0e..=0x1d | 0x1f | 0x7f | 0xf8..);
    opening.iter().filter(is_control).count() * 16 > opening.len()
}

/// One finding for all bytes that are not UTF-8, since they have one cause: another encoding.
fn not_utf8(source: &Source) -> Option<Finding> {
    let (first, others) = source.replacements().split_first()?;
    let finding = Finding::new(&NOT_UTF8, "the text has bytes that are not UTF-8")
        .at(*first)
        .label("not UTF-8")
        .help("save the file as UTF-8");
    let others = others.iter().take(3);
    Some(others.fold(finding, |finding, span| finding.related(*span, "nor is this")))
}
