//! Faults of the header, the context and the lengths of a packet.

use ctf2_diagnostics::rules;
use ctf2_diagnostics::wording::{counted, list};
use ctf2_model::limits::MAX_RESYNCHRONISATIONS;
use ctf2_model::{Role, Scope, Uuid};
use ctf2_validate::front_end::LIMIT_EXCEEDED;
use ctf2_validate::resolved::Class;
use ctf2_validate::{Dialect, Rule, example_templates};

use super::Reader;
use super::console::{as_text, is_text};
use super::examples::{PACKET_CONTEXT, TOTAL, TOTAL_AND_CONTENT, with_role};
use super::faulty_field::FaultyField;
use super::field_faults::CUT_SHORT;
use super::window::Window;
use crate::decode::{Packet, PacketStop, Stop};
use crate::roles::MAGIC;
use crate::{Error, bits};

rules! {
    /// A packet does not start with the magic number 0xC1FC1FC1.
    ///
    /// The file holds something else, such as the text of a console, or the metadata has the wrong
    /// byte order, or the packet before gives a wrong length.
    WRONG_MAGIC_NUMBER = error("wrong-magic-number", "CTF2-SPEC-2.0 §6.1")
        .reported_by("check --data")
        .example(example_templates::PACKET_HEADER, with_role!("magic", 32, "packet-magic-number"))
        .data("«‹c1 fc 1f c1›|‹c1 1f fc c1›»");

    /// A packet carries another UUID than the metadata.
    ///
    /// The UUID ties data streams to the metadata that was written with them. The files may come
    /// from two recordings.
    FOREIGN_PACKET = error("foreign-packet", "CTF2-SPEC-2.0 §6.1")
        .reported_by("check --data")
        .example(
            example_templates::FILE,
            r#"␞{"type": "preamble", "version": 2, "uuid": [7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7]}
␞{"type": "trace-class", "packet-header-field-class": {"type": "structure", "member-classes": [
  {"name": "uuid", "field-class":
    {"type": "static-length-blob", "length": 16, "roles": ["metadata-stream-uuid"]}}
]}}
␞{"type": "data-stream-class"}
"#,
        )
        .data("«⟦‹09›×16⟧|⟦‹07›×16⟧»");

    /// No data stream class has the ID that a packet gives.
    ///
    /// Nothing after the header can be decoded. The metadata may be older than the data.
    UNKNOWN_STREAM_ID = error("unknown-stream-id", "CTF2-SPEC-2.0 §6.1")
        .reported_by("check --data")
        .example(example_templates::PACKET_HEADER, with_role!("class", 8, "data-stream-class-id"))
        .data("«‹03›|‹00›»");

    /// The content of a packet is longer than the packet.
    ///
    /// The total length is the content length plus the padding.
    CONTENT_EXCEEDS_PACKET = error("content-exceeds-packet", "CTF2-SPEC-2.0 §6.1")
        .reported_by("check --data")
        .example(PACKET_CONTEXT, TOTAL_AND_CONTENT)
        .data("‹18›«‹20›|‹18›»‹2a›");

    /// The length of a packet is not a whole number of bytes.
    ///
    /// Lengths count bits, yet every packet starts at a byte.
    FRACTIONAL_PACKET_LENGTH = error("fractional-packet-length", "CTF2-SPEC-2.0 §6.1")
        .reported_by("check --data")
        .example(PACKET_CONTEXT, TOTAL)
        .data("«‹0c›|‹10›»‹2a›");

    /// A packet is shorter than its own header and context.
    ///
    /// Both lengths count from the first bit of the packet. A length of 0 is left by a tracer that
    /// stopped before it closed the packet.
    PACKET_TOO_SHORT = error("packet-too-short", "CTF2-SPEC-2.0 §4.2.1")
        .reported_by("check --data")
        .example(PACKET_CONTEXT, TOTAL)
        .data("«‹00›|‹10›»‹2a›");

    /// A packet of the proposal has only 8 bits.
    ///
    /// The proposal wants more than that, so that readers may rely on it.
    ONE_BYTE_PACKET = warning("one-byte-packet", "CTF2-PROP-1.0, Packet")
        .reported_by("check --data")
        .example(
            example_templates::FILE,
            r#"["CTF 2",
  {"fragment": "trace-class", "default-byte-order": "le"},
  {"fragment": "data-stream-class"},
  {"fragment": "event-record-class", "payload-field-type": {"field-type": "int", "size": 8}}
]
"#,
        )
        .data("‹2a›«|‹2b›»");

    /// The file ends before its last packet does.
    ///
    /// No event record is broken, but some may be missing, and some readers refuse the file.
    PACKET_CUT_SHORT = warning("packet-cut-short", "CTF2-SPEC-2.0 §6.1")
        .reported_by("check --data")
        .example(PACKET_CONTEXT, TOTAL)
        .data("‹18 2a›«|‹2b›»");
}

pub(super) const UNFINISHED: &str = "the tracer may have stopped before it closed this packet";

impl<'t> Reader<'t> {
    /// Reports on a packet whose header and context are read, and says whether to read on in it.
    pub(crate) fn check_packet(&mut self, packet: Packet<'t>) -> bool {
        self.check_uuid();
        self.check_flaws();
        let Some((rule, role, what, help)) = self.length_fault(packet) else {
            self.check_size(packet);
            self.check_continuity(packet);
            return true;
        };
        self.report_role(rule, role, || (what, help));
        false
    }

    /// Whether the lengths of `packet` are sound, and the file holds it.
    pub(crate) fn is_plausible(&self, packet: Packet) -> bool {
        self.length_fault(packet).is_none() && packet.content_length <= Some(self.available())
    }

    /// The offset of the packet after one that [`Self::check_packet`] refused.
    pub(crate) fn packet_after_bad_lengths(
        &mut self,
        packet: Packet,
    ) -> Result<Option<u64>, Error> {
        match packet.total_length {
            Some(total) if total.is_multiple_of(8) && total >= self.machine.position => {
                Ok(Some(self.offset + total / 8))
            }
            _ => self.next_magic(),
        }
    }

    /// Reports why the start of a packet did not decode, and gives the offset of the next.
    pub(crate) fn report_packet_stop(&mut self, stop: PacketStop) -> Result<Option<u64>, Error> {
        match stop {
            PacketStop::WrongMagic => return self.report_magic(),
            PacketStop::UnknownStreamId(id) => {
                let classes = &self.trace.trace_class().data_stream_classes;
                self.report_role(&UNKNOWN_STREAM_ID, Role::DataStreamClassId, || {
                    let ids: Vec<_> = classes.iter().map(|class| class.id.to_string()).collect();
                    let known = list(ids.iter().map(String::as_str), "and");
                    let what = format!("no data stream class has the ID {id}");
                    (what, format!("the metadata has only {known}"))
                });
            }
            PacketStop::Field(stop) => {
                let rule = self.rule_of(stop);
                if let Some(draft) = self.breach(rule, self.machine.stopped_at) {
                    let culprit = FaultyField::at_end_of(self.tape(), self.packet_scopes());
                    let finding = self.field_fault(draft, stop, None, culprit);
                    let is_cut = matches!(stop, Stop::Short(_));
                    self.note(if is_cut { finding.help(CUT_SHORT) } else { finding });
                }
            }
        }
        self.next_magic()
    }

    pub(crate) fn check_packet_end(&mut self, packet: Packet) {
        let available = self.available();
        let Some(length) = packet.total_length.or(packet.content_length) else { return };
        if length > available
            && let Some(draft) = self.breach(&PACKET_CUT_SHORT, available)
        {
            let missing = counted((length - available).div_ceil(8), "byte");
            let help = match packet.content_length {
                Some(content) if content <= available => "only padding is missing from this packet",
                _ => CUT_SHORT,
            };
            let what = format!("the file ends {missing} before the packet does");
            self.note(draft.says(what).help(help));
        }
    }

    /// Reports a fault of the packet's field with `role`. `words` gives what is wrong, and help.
    pub(super) fn report_role<Help: Into<String>>(
        &mut self,
        rule: &'static Rule,
        role: Role,
        words: impl FnOnce() -> (String, Help),
    ) {
        let roles = &self.machine.roles;
        let position = match roles.foreign_uuid {
            Some((_, position)) if role == Role::MetadataStreamUuid => position,
            _ => roles.reading(role).map_or(0, |reading| reading.position),
        };
        let Some(draft) = self.breach(rule, position) else { return };
        let culprit = FaultyField::with_role(self.packet_scopes(), role);
        let (what, help) = words();
        self.note(draft.about(None, culprit, what).help(help));
    }

    /// The scopes of the current packet, as far as they are known.
    pub(crate) fn packet_scopes(&self) -> Vec<(Scope, &'t Class)> {
        let classes = &self.trace.classes;
        let stream = classes.stream(self.role(Role::DataStreamClassId).unwrap_or(0));
        let header = classes.trace.packet_header.as_deref();
        let context = stream.and_then(|stream| stream.class.packet_context.as_deref());
        let scopes = [(Scope::PacketHeader, header), (Scope::PacketContext, context)];
        scopes.into_iter().filter_map(|(scope, root)| Some((scope, root?))).collect()
    }

    fn check_size(&mut self, packet: Packet) {
        if self.trace.trace_class().dialect == Dialect::Proposal
            && packet.total_length.unwrap_or(self.available()) <= 8
        {
            self.report_role(&ONE_BYTE_PACKET, Role::PacketTotalLength, || {
                ("the packet has 8 bits".into(), "a packet of the proposal must have more")
            });
        }
    }

    fn check_uuid(&mut self) {
        let own = self.trace.trace_class().uuid;
        let Some(((found, _), own)) = self.machine.roles.foreign_uuid.zip(own) else { return };
        if self.findings.has(&FOREIGN_PACKET) {
            return;
        }
        self.report_role(&FOREIGN_PACKET, Role::MetadataStreamUuid, || {
            let what = format!("the UUID is {}, and the metadata's is {own}", Uuid(found));
            (what, "this file and the metadata may come from two recordings")
        });
    }

    fn length_fault(&self, packet: Packet) -> Option<(&'static Rule, Role, String, &'static str)> {
        let (content, head) = (packet.content_length?, self.machine.position);
        let total = packet.total_length.unwrap_or(content.saturating_add(7) & !7);
        let given = |role, other| if self.role(role).is_some() { role } else { other };
        let of_total = given(Role::PacketTotalLength, Role::PacketContentLength);
        let of_content = given(Role::PacketContentLength, Role::PacketTotalLength);
        let in_bits = "a length counts bits, not bytes, from the start of the packet's header";
        let too_short = |role, subject, length: u64| {
            let what =
                format!("the {subject} has {length} bits, but the header and context take {head}");
            (&PACKET_TOO_SHORT, role, what, if length == 0 { UNFINISHED } else { in_bits })
        };
        Some(if total < head {
            too_short(of_total, "packet", total)
        } else if !total.is_multiple_of(8) {
            let what = format!("the packet has {total} bits, which is no whole number of bytes");
            (&FRACTIONAL_PACKET_LENGTH, of_total, what, in_bits)
        } else if content > total {
            let what = format!("the content has {content} bits, but the whole packet only {total}");
            let help = "the metadata may have the two lengths in the wrong order";
            (&CONTENT_EXCEEDS_PACKET, of_content, what, help)
        } else if content < head {
            too_short(of_content, "content", content)
        } else {
            return None;
        })
    }

    fn report_magic(&mut self) -> Result<Option<u64>, Error> {
        const ENOUGH_TO_JUDGE: u64 = 256;
        let found = self.role(Role::PacketMagicNumber).unwrap_or_default() as u32;
        let next = self.next_magic()?;
        let length = next.unwrap_or(self.file.size) - self.offset;
        let window = Window::new(self.file, self.offset, length.min(ENOUGH_TO_JUDGE))?;
        let (bytes, length) = (window.bytes(), counted(length, "byte"));
        let help = match next {
            _ if u64::from(found.swap_bytes()) == MAGIC => {
                "the bytes are in the other order: the metadata has the wrong byte order".into()
            }
            Some(_) if is_text(bytes) => format!(
                "a packet starts {length} later: what comes first is noise, the text {}",
                as_text(bytes)
            ),
            Some(_) if self.offset == 0 => format!(
                "a packet starts {length} later: the capture began with noise, or inside a packet"
            ),
            Some(_) => format!(
                "a packet starts {length} later: this is noise, or the packet before gives a wrong length"
            ),
            None if bytes.iter().all(|&byte| byte == 0) => {
                format!("no packet follows in the last {length}, which look like an unused buffer")
            }
            None if self.offset == 0 => {
                "no packet starts anywhere in this file; if it is no data stream, \
                 move it away or start its name with `.`"
                    .into()
            }
            None => format!("no packet follows in the last {length}"),
        };
        self.report_role(&WRONG_MAGIC_NUMBER, Role::PacketMagicNumber, || {
            (format!("the magic number is {found:#010x}, not {MAGIC:#x}"), help)
        });
        Ok(next)
    }

    /// The offset of the next magic number, if packets have one.
    pub(crate) fn next_magic(&mut self) -> Result<Option<u64>, Error> {
        let header = self.trace.trace_class().packet_header.as_ref();
        let first = header.and_then(|header| header.members().first()).map(|it| &it.class);
        let magic = first.filter(|class| class.roles().contains(&Role::PacketMagicNumber));
        let Some(layout) = magic.and_then(|class| class.bits()) else { return Ok(None) };
        let mut needle = [0; 4];
        bits::write(&mut needle, 0, layout, &MAGIC.to_be_bytes());
        let next = self.find(&needle, self.offset + 1)?;
        if next.is_none() || self.findings.errors < MAX_RESYNCHRONISATIONS {
            return Ok(next);
        }
        if let Some(draft) = self.breach(&LIMIT_EXCEEDED, 0) {
            let rest = counted(self.file.size - self.offset, "byte");
            self.note(draft.says(format!(
                "the last {rest} are not read, after too many errors: \
                 the limit MAX_RESYNCHRONISATIONS is {MAX_RESYNCHRONISATIONS}"
            )));
        }
        Ok(None)
    }
}
