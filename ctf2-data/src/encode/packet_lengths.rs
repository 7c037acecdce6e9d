//! The lengths and the end time of a packet, which are known only after its last event.

use ctf2_model::{Bits, Role};

use super::convert::leb128;
use super::field::Fields;
use super::{Outcome, ValueError};
use crate::bits;
use crate::decode::Stream;
use crate::roles::{Reading, RoleSet, Roles};

/// A field to write again at the end of the packet.
#[derive(Clone, Copy)]
pub(super) struct LateField {
    pub(super) role: Role,
    pub(super) position: u64,
    pub(super) layout: Layout,
    /// What the input gave.
    pub(super) given: Option<u64>,
    /// The value that it must keep, since it is also a length or a selector.
    pub(super) fixed: Option<u64>,
}

impl LateField {
    /// The value of this end time, in a packet whose last record is at `clock`.
    fn end_time(self, clock: u64, is_resized: bool) -> u64 {
        let length = if let Layout::Fixed(_) = self.layout { self.layout.length() } else { 64 };
        let last = clock & bits::mask(length);
        // A packet of unchanged size may be unedited, so keep its end time even if that is wrong.
        let is_kept = |&end: &u64| !is_resized || bits::rise(last, end, length).is_some();
        self.given.filter(is_kept).unwrap_or(last)
    }
}

/// How an integer lies in the data.
#[derive(Clone, Copy)]
pub(super) enum Layout {
    Fixed(Bits),
    /// In so many bytes.
    Leb128(usize),
}

impl Layout {
    /// The bits of its value, up to 64.
    pub(super) fn length(self) -> u64 {
        match self {
            Self::Fixed(bits) => bits.length.min(64),
            Self::Leb128(count) => (7 * count as u64).min(64),
        }
    }
}

/// The header and the context of a packet.
pub(super) struct PacketStart {
    late_fields: Vec<LateField>,
    length: usize,
    bytes: Option<Vec<u8>>,
}

impl PacketStart {
    pub(super) const LATE_ROLES: [Role; 3] =
        [Role::PacketTotalLength, Role::PacketContentLength, Role::PacketEndDefaultClockTimestamp];

    pub(super) fn new(fields: &mut Fields) -> Self {
        let late_fields = std::mem::take(&mut fields.late_fields);
        Self { late_fields, length: fields.bytes.len(), bytes: None }
    }

    /// Keeps the bytes before they are first written: the last may hold the start of a record.
    pub(super) fn copy_from(&mut self, fields: &Fields) {
        self.bytes.get_or_insert_with(|| fields.bytes[..self.length].to_vec());
    }

    pub(super) fn bytes(&self) -> &[u8] {
        self.bytes.as_deref().unwrap_or_default()
    }

    /// Fills in the late fields of a packet with `content` bits, and gives its total length if it has one.
    pub(super) fn complete(
        &mut self,
        roles: &mut Roles,
        content: u64,
        stream: Stream,
    ) -> Outcome<Option<u64>> {
        let [total_field, content_field, end_field] = Self::LATE_ROLES.map(|role| self.last(role));
        let [old_total, old_content] =
            [total_field, content_field].map(|field| field.and_then(|it| it.given));
        let is_open_ended = total_field.is_none() && stream.classes.pads_to_end_of_file();
        let may_pad = content_field.is_some() && (total_field.is_some() || is_open_ended);
        if !may_pad && !content.is_multiple_of(8) {
            let message = "the events end inside a byte, and the context has no way to say so";
            return Err(
                ValueError::new(message).help("a reader would take the spare bits for an event")
            );
        }
        // A packet that was padded keeps its size for as long as the events fit.
        let least = content.next_multiple_of(8);
        let was_padded = |total: u64| old_content.is_none_or(|old| total > old.saturating_add(7));
        let fits = |&total: &u64| may_pad && was_padded(total) && total >= least && total % 8 == 0;
        let total = old_total.filter(fits).unwrap_or(least);
        let is_resized = old_content.or(old_total).is_some_and(|old| old != content);
        let end = end_field.map_or(0, |field| field.end_time(roles.clock, is_resized));
        for (role, value) in Self::LATE_ROLES.into_iter().zip([total, content, end]) {
            self.fill(role, value, roles).map_err(|error| error.in_member("context"))?;
        }
        Ok((total_field.or(content_field).is_some() && !is_open_ended).then_some(total))
    }

    /// Of several fields with one role, only the last counts.
    fn last(&self, role: Role) -> Option<LateField> {
        self.late_fields.iter().rfind(|field| field.role == role).copied()
    }

    fn fill(&mut self, role: Role, value: u64, roles: &mut Roles) -> Outcome {
        let Some((LateField { position, layout, fixed, .. }, bytes)) =
            self.last(role).zip(self.bytes.as_mut())
        else {
            return Ok(());
        };
        if fixed.is_some_and(|fixed| fixed != value) {
            let message =
                format!("the `{role}` must be given as {value}, since other fields depend on it");
            return Err(ValueError::new(message));
        }
        let length = layout.length();
        if value > bits::mask(length) {
            let error = ValueError::new(format!(
                "the `{role}` is now {value}, which needs over {length} bits"
            ));
            return Err(error.help(match layout {
                Layout::Fixed(_) => "move some of the events to another packet",
                Layout::Leb128(_) => "leave the field out, and it gets room for any value",
            }));
        }
        match layout {
            Layout::Fixed(layout) => bits::write(bytes, position, layout, &value.to_be_bytes()),
            Layout::Leb128(count) => {
                let field = bytes[(position / 8) as usize..].iter_mut();
                field.zip(leb128(value.into(), count)).for_each(|(byte, new)| *byte = new);
            }
        }
        roles.apply(RoleSet::new(&[role]), Reading { value, length, position });
        Ok(())
    }
}
