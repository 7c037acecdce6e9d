//! Faults of the header, the context and the lengths of a packet.

use ctf2_diagnostics::wording::{counted, list};
use ctf2_diagnostics::{Cause, rules};
use ctf2_model::{Role, Scope, Uuid};
use ctf2_validate::resolved::Class;
use ctf2_validate::{Dialect, Rule, example_templates};

use super::Reader;
use super::examples::{PACKET_CONTEXT, TOTAL, TOTAL_AND_CONTENT, with_role};
use super::faulty_field::FaultyField;
use super::field_faults::CUT_SHORT;
use crate::Error;
use crate::decode::{Packet, PacketStop, Stop};
use crate::file::ENDLESS;

rules! {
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

    /// The content of a packet is compressed or encrypted.
    ///
    /// CTF 1.8 marks it so in `compression_scheme` or `encryption_scheme`. This toolkit does not
    /// undo either, and other readers take such bytes for events.
    PACKET_NOT_PLAIN = error("packet-not-plain", "CTF 1.8.3 §5.2")
        .reported_by("check --data")
        .example(
            PACKET_CONTEXT,
            r#"{"name": "compression_scheme", "field-class":
    {"type": "fixed-length-unsigned-integer", "length": 8, "byte-order": "little-endian"}}"#,
        )
        .data("«‹02›|‹00›»‹2a›");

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
    pub(crate) fn check_packet(&mut self, packet: Packet<'t>) -> Result<bool, Error> {
        self.check_uuid();
        self.check_flaws();
        if let Some((rule, role, what, help)) = self.length_fault(packet) {
            let (help, cause) = match help {
                Some(help) => (help, (help == UNFINISHED).then_some(Cause::Tracer)),
                None => self.explain_excess(packet)?,
            };
            self.report_role(rule, role, || (what, help, cause));
            return Ok(false);
        }
        if let Some((field, scheme)) = packet.scheme {
            if let Some(draft) = self.breach(&PACKET_NOT_PLAIN, 0) {
                let state =
                    if field.starts_with("compression") { "compressed" } else { "encrypted" };
                let what = format!("the content is {state}: `{field}` is {scheme}");
                self.note(draft.says(what).help("only the tracer's own tools can make it plain"));
            }
            return Ok(false);
        }
        self.check_size(packet);
        self.check_continuity(packet);
        Ok(true)
    }

    /// Whether the lengths of `packet` are sound, and the file holds it.
    pub(crate) fn is_plausible(&self, packet: Packet) -> bool {
        self.length_fault(packet).is_none() && packet.content_length <= Some(self.available())
    }

    /// The offset of the packet after one that [`Self::check_packet`] refused.
    pub(crate) fn packet_after_refused(&mut self, packet: Packet) -> Result<Option<u64>, Error> {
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
                    (what, format!("the metadata has only {known}"), None)
                });
            }
            PacketStop::Field(stop) => {
                let rule = self.rule_of(stop);
                if let Some(draft) = self.breach(rule, self.machine.stopped_at) {
                    let culprit = FaultyField::at_end_of(self.tape(), self.packet_scopes());
                    let finding = self.field_fault(draft, stop, None, culprit);
                    let is_cut = matches!(stop, Stop::Short(_));
                    self.note(if is_cut {
                        finding.help(CUT_SHORT).cause(Cause::Capture)
                    } else {
                        finding
                    });
                }
            }
        }
        self.next_magic()
    }

    /// Reports a packet that is longer than the rest of its file. Returns the offset of any packet
    /// that lies in what it claims as padding.
    pub(super) fn check_packet_end(&mut self, packet: Packet) -> Result<Option<u64>, Error> {
        let available = self.available();
        let length = packet.total_length.or(packet.content_length);
        let Some(length) = length.filter(|&it| it > available) else { return Ok(None) };
        let content = packet.content_length.filter(|&it| it <= available);
        let sooner = content.map(|it| self.magic_from(self.offset + it / 8)).transpose()?.flatten();
        if let Some(draft) = self.breach(&PACKET_CUT_SHORT, available) {
            let (help, cause) = match (content, sooner) {
                (_, Some(_)) => {
                    ("another packet follows its content, so its length is wrong", None)
                }
                (Some(_), None) => {
                    ("only padding is missing from this packet", Some(Cause::Capture))
                }
                (None, None) => (CUT_SHORT, Some(Cause::Capture)),
            };
            let missing = counted((length - available).div_ceil(8), "byte");
            self.note(
                draft
                    .says(format!("the file ends {missing} before the packet does"))
                    .help(help)
                    .cause(cause),
            );
        }
        Ok(sooner)
    }

    /// The same for a live file, whose end was not known when its last packet was left.
    pub(super) fn check_live_end(&mut self) {
        let Some(missing @ 1..) =
            self.offset.checked_sub(self.file.size()).filter(|_| self.offset < ENDLESS)
        else {
            return;
        };
        (self.offset, self.number) = (self.file.size(), self.number.saturating_sub(1));
        if let Some(draft) = self.breach(&PACKET_CUT_SHORT, 0) {
            let what = format!("the data ends {} before the packet does", counted(missing, "byte"));
            self.note(draft.says(what).help(
                "only padding is missing, or its length is wrong and has hidden later packets",
            ));
        }
    }

    /// Reports a fault of the packet's field with `role`. `words` gives what is wrong, help and
    /// the cause.
    pub(super) fn report_role<Help: Into<String>>(
        &mut self,
        rule: &'static Rule,
        role: Role,
        words: impl FnOnce() -> (String, Help, Option<Cause>),
    ) {
        let roles = &self.machine.roles;
        let position = match roles.foreign_uuid {
            Some((_, position)) if role == Role::MetadataStreamUuid => position,
            _ => roles.reading(role).map_or(0, |reading| reading.position),
        };
        let Some(draft) = self.breach(rule, position) else { return };
        let culprit = FaultyField::with_role(self.packet_scopes(), role);
        let (what, help, cause) = words();
        self.note(draft.about(None, culprit, what).help(help).cause(cause));
    }

    /// The scopes of the current packet, as far as they are known.
    pub(crate) fn packet_scopes(&self) -> Vec<(Scope, &'t Class)> {
        let classes = &*self.trace.classes;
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
                ("the packet has 8 bits".into(), "a packet of the proposal must have more", None)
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
            match found == [0; 16] {
                true => (what, "the tracer never filled it in", Some(Cause::Tracer)),
                false => (what, "this file and the metadata may come from two recordings", None),
            }
        });
    }

    /// The rule, the role of the field, what is wrong, and help unless that needs more evidence.
    fn length_fault(
        &self,
        packet: Packet,
    ) -> Option<(&'static Rule, Role, String, Option<&'static str>)> {
        let (content, head) = (packet.content_length?, self.machine.position);
        let total = packet.total_length.unwrap_or(content.saturating_add(7) & !7);
        let given = |role, other| if self.role(role).is_some() { role } else { other };
        let of_total = given(Role::PacketTotalLength, Role::PacketContentLength);
        let of_content = given(Role::PacketContentLength, Role::PacketTotalLength);
        let in_bits = "a length counts bits, not bytes, from the start of the packet's header";
        let too_short = |role, subject, length: u64| {
            let what =
                format!("the {subject} has {length} bits, but the header and context take {head}");
            (&PACKET_TOO_SHORT, role, what, Some(if length == 0 { UNFINISHED } else { in_bits }))
        };
        Some(if total < head {
            too_short(of_total, "packet", total)
        } else if !total.is_multiple_of(8) {
            let what = format!("the packet has {total} bits, which is no whole number of bytes");
            (&FRACTIONAL_PACKET_LENGTH, of_total, what, Some(in_bits))
        } else if content > total {
            let what = format!("the content has {content} bits, but the whole packet only {total}");
            (&CONTENT_EXCEEDS_PACKET, of_content, what, None)
        } else if content < head {
            too_short(of_content, "content", content)
        } else {
            return None;
        })
    }

    /// The cause of a content that is longer than its packet, by where the next packet starts.
    fn explain_excess(&self, packet: Packet) -> Result<(&'static str, Option<Cause>), Error> {
        let starts_at = |bits: Option<u64>| {
            let offset = self.offset.saturating_add(bits.unwrap_or(0) / 8);
            Ok::<_, Error>(offset == self.file.size() || self.has_packet_at(offset)?)
        };
        let (content, total) = (packet.content_length, packet.total_length);
        // A writer overruns by a part of one event, while a damaged length can be anything.
        let is_near = content.zip(total).is_some_and(|(content, total)| content / 2 <= total);
        Ok(match (starts_at(total)?, starts_at(content)?) {
            (true, false) if is_near => {
                ("the tracer wrote its last event past the end of the packet", Some(Cause::Tracer))
            }
            (false, true) => (
                "the metadata may have the two lengths in the wrong order, or the tracer overran the packet",
                None,
            ),
            _ => ("the evidence does not tell which length is wrong", None),
        })
    }
}
