//! A packet that lacks the magic number, and the search for the next that has it.

use ctf2_diagnostics::wording::counted;
use ctf2_diagnostics::{Cause, rules};
use ctf2_model::Role;
use ctf2_model::limits::MAX_RESYNCHRONISATIONS;
use ctf2_validate::example_templates;
use ctf2_validate::front_end::LIMIT_EXCEEDED;
use memchr::memmem;

use super::examples::with_role;
use super::{Reader, is_pending};
use crate::diagnosis::console::{ADDED_RETURNS, as_text, has_added_returns, is_text};
use crate::roles::MAGIC;
use crate::window::Window;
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
}

/// How far before its stated place a packet is looked for.
const LOOK_BACK: u64 = 4096;
/// How much is read to tell what lies in the place of a packet.
const ENOUGH_TO_JUDGE: u64 = 256;
const ENOUGH_FOR_LINE_ENDS: u64 = 64 << 10;

impl Reader<'_> {
    /// Reports the wrong magic number, and gives the offset of the next packet.
    pub(super) fn report_magic(&mut self) -> Result<Option<u64>, Error> {
        let found = self.role(Role::PacketMagicNumber).unwrap_or_default() as u32;
        let is_shown = self.findings.would_show(&WRONG_MAGIC_NUMBER);
        let start =
            self.previous_offset.unwrap_or(0).max(self.offset.saturating_sub(ENOUGH_FOR_LINE_ENDS));
        let around =
            Window::new(self.file, start, if is_shown { 2 * ENOUGH_FOR_LINE_ENDS } else { 0 })?;
        let next = match self.earlier_magic()? {
            None => self.next_magic()?,
            earlier => earlier,
        };
        let here = around.view(self.offset, 0).bytes;
        let (help, cause) = match next {
            _ if !is_shown => Default::default(),
            _ if u64::from(found.swap_bytes()) == MAGIC => (
                "the bytes are in the other order: the metadata has the wrong byte order".into(),
                Some(Cause::Metadata),
            ),
            _ if has_added_returns(around.bytes()) => (ADDED_RETURNS.into(), Some(Cause::Capture)),
            Some(next) if !self.is_guessing => self.explain_misplaced(next, here)?,
            _ => self.explain_absent(here),
        };
        self.report_role(&WRONG_MAGIC_NUMBER, Role::PacketMagicNumber, || {
            (format!("the magic number is {found:#010x}, not {MAGIC:#x}"), help, cause)
        });
        Ok(next)
    }

    /// Why a packet starts at `next`, and not with the bytes `here`.
    fn explain_misplaced(&self, next: u64, here: &[u8]) -> Result<(String, Option<Cause>), Error> {
        let distance = next.abs_diff(self.offset);
        let starts = format!(
            "a packet starts {} {}",
            counted(distance, "byte"),
            if next < self.offset { "earlier" } else { "later" }
        );
        let noise = &here[..here.len().min(distance.min(ENOUGH_TO_JUDGE) as usize)];
        let (why, cause) = if next > self.offset && distance >= 4 && is_text(noise) {
            (
                format!("what comes first is noise, the text {}", as_text(noise)),
                Some(Cause::Capture),
            )
        } else if self.offset == 0 {
            ("the capture began with noise, or inside a packet".into(), Some(Cause::Capture))
        } else if !self.is_in_step_from(next)? {
            (
                "the packet before gives a wrong length, or the capture lost or gained bytes"
                    .into(),
                None,
            )
        } else if next < self.offset {
            ("the capture lost bytes of the packet before".into(), Some(Cause::Capture))
        } else {
            (
                "the capture has noise here, or lost the start of a packet".into(),
                Some(Cause::Capture),
            )
        };
        Ok((format!("{starts}: {why}"), cause))
    }

    /// Why no packet follows the bytes `here`.
    fn explain_absent(&self, here: &[u8]) -> (String, Option<Cause>) {
        let rest = counted(self.available() / 8, "byte");
        if self.file.is_live() {
            ("no packet has followed so far".into(), None)
        } else if here.iter().take(ENOUGH_TO_JUDGE as usize).all(|&byte| byte == 0) {
            (
                format!("no packet follows in the last {rest}, which look like an unused buffer"),
                Some(Cause::Capture),
            )
        } else if self.offset == 0 {
            let help = "no packet starts anywhere in this file; if it is no data stream, \
                        move it away or start its name with `.`";
            (help.into(), None)
        } else {
            (format!("no packet follows in the last {rest}"), None)
        }
    }

    /// Whether the packet at `offset` ends where another starts, so that a fault before it does not recur.
    fn is_in_step_from(&self, offset: u64) -> Result<bool, Error> {
        let Some(total) = self.total_length_at(offset)?.flatten() else { return Ok(false) };
        let end = offset + total / 8;
        Ok(end == self.file.size() || self.has_packet_at(end)?)
    }

    /// Whether a packet with sound lengths starts at `offset`.
    pub(super) fn has_packet_at(&self, offset: u64) -> Result<bool, Error> {
        Ok(self.total_length_at(offset)?.is_some())
    }

    fn total_length_at(&self, offset: u64) -> Result<Option<Option<u64>>, Error> {
        let Some(mut reader) = self.quiet_at(offset) else { return Ok(None) };
        match reader.read_packet() {
            Err(error) if is_pending(&error) => Ok(None),
            outcome => {
                Ok(outcome?.ok().filter(|&it| reader.is_plausible(it)).map(|it| it.total_length))
            }
        }
    }

    /// The bytes with which packets start, if they have a magic number.
    fn magic_bytes(&self) -> Option<[u8; 4]> {
        let first = &self.trace.trace_class().packet_header.as_ref()?.members().first()?.class;
        let layout = first.bits().filter(|_| first.roles().contains(&Role::PacketMagicNumber))?;
        let mut bytes = [0; 4];
        bits::write(&mut bytes, 0, layout, &MAGIC.to_be_bytes());
        Some(bytes)
    }

    /// The offset of a packet that starts a little too soon, since the one before it lost bytes.
    fn earlier_magic(&self) -> Result<Option<u64>, Error> {
        let Some((magic, previous)) = self.magic_bytes().zip(self.previous_offset) else {
            return Ok(None);
        };
        let start = self.offset.saturating_sub(LOOK_BACK).max(previous + 1);
        let window = Window::new(
            self.file,
            start,
            (self.offset + magic.len() as u64).saturating_sub(start + 1),
        )?;
        let Some(index) = memmem::find(window.bytes(), &magic) else { return Ok(None) };
        let offset = start + index as u64;
        Ok(self.has_packet_at(offset)?.then_some(offset))
    }

    /// The offset of the next magic number, if packets have one. If a live file has none so far,
    /// this guesses at the end of what has come.
    pub(super) fn next_magic(&mut self) -> Result<Option<u64>, Error> {
        self.magic_from(self.offset + 1)
    }

    pub(super) fn magic_from(&mut self, mut from: u64) -> Result<Option<u64>, Error> {
        let Some(magic) = self.magic_bytes() else { return Ok(None) };
        let mut size = Self::SMALL_WINDOW;
        let next = loop {
            let window = Window::new(self.file, from, size)?;
            if let Some(index) = memmem::find(window.bytes(), &magic) {
                break from + index as u64;
            }
            from = from.max((window.end() + 1).saturating_sub(magic.len() as u64));
            if (window.bytes().len() as u64) < size {
                self.is_guessing = self.file.is_live();
                return Ok(self.is_guessing.then_some(from));
            }
            size = (2 * size).min(Self::WINDOW);
        };
        if self.findings.errors < MAX_RESYNCHRONISATIONS || self.trace.resyncs {
            return Ok(Some(next));
        }
        if let Some(draft) = self.breach(&LIMIT_EXCEEDED, 0) {
            let what = format!(
                "the rest is not read, after too many errors: \
                 the limit MAX_RESYNCHRONISATIONS is {MAX_RESYNCHRONISATIONS}"
            );
            self.note(draft.says(what).help("`--resync` lifts this limit"));
        }
        Ok(None)
    }
}
