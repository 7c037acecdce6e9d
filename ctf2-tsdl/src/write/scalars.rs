//! Fields that hold no others: numbers, strings and BLOBs.

use std::rc::Rc;

use ctf2_model::{Alignment, Bits, DisplayBase, Encoding, RangeSet, Role};
use ctf2_validate::conversion::{capacity, within};
use ctf2_validate::resolved::{self, Blob, Kind, Length, Text};

use super::fields::{Fields, NodeId, Shape};
use super::labels::Labels;
use super::notes::Topic;
use super::types::{Integer, Layout};

const BYTE: Layout = Layout { size: 8, alignment: Alignment::BYTE, byte_order: None };

impl<'a> Fields<'a, '_> {
    /// Gives the node its shape, with at least `alignment`.
    pub(super) fn fill_scalar(&mut self, id: NodeId, alignment: Alignment) {
        let class = self.nodes[id].class;
        match (&class.kind, class.bits()) {
            (Kind::String(text), _) => self.fill_string(id, text),
            (Kind::Blob(blob), _) => self.fill_blob(id, blob),
            (_, Some(bits)) => self.nodes[id].shape = self.number(id, bits, alignment),
            (_, None) => self.refuse(
                id,
                "is a variable-length integer, which TSDL does not have",
                "have the tracer write a fixed-length integer, or keep to CTF 2",
            ),
        }
    }

    fn number(&mut self, id: NodeId, bits: Bits, alignment: Alignment) -> Shape<'a> {
        let kind = &self.nodes[id].class.kind;
        // Bit order does not matter for a boolean, which is true when any bit is set.
        if bits.is_reversed() && bits.length > 1 && !matches!(kind, Kind::Boolean(_)) {
            let help = "have the tracer use the default bit order, or keep to CTF 2";
            self.refuse(id, "has a reversed bit order, which TSDL does not have", help);
        }
        let (size, alignment) = (bits.length, bits.alignment.max(alignment));
        let layout = Layout { size, alignment, byte_order: Some(bits.byte_order) };
        if size > 64 || (size == 16 && matches!(kind, Kind::Float(_))) {
            let predicate = format_args!("has {size} bits, a size that Babeltrace refuses");
            self.warn(Topic::Size, id, predicate);
        }
        match kind {
            Kind::Float(_) => Shape::Float(layout),
            Kind::Integer(integer) => self.integer(id, integer, layout),
            Kind::Boolean(_) => self.boolean(id, layout),
            _ => {
                let flags =
                    if matches!(kind, Kind::BitMap(..)) { ", without its flags" } else { "" };
                let predicate = format_args!("becomes an integer{flags}: TSDL has no bit arrays");
                self.warn(Topic::Bits, id, predicate);
                let integer = Integer::unsigned(layout, DisplayBase::Hexadecimal);
                Shape::Integer(integer, self.no_labels.clone())
            }
        }
    }

    fn integer(&mut self, id: NodeId, integer: &resolved::Integer, layout: Layout) -> Shape<'a> {
        let is_time = integer.roles.contains(&Role::DefaultClockTimestamp)
            || (integer.roles.contains(&Role::PacketEndDefaultClockTimestamp)
                && self.nodes[id].spelling.as_deref() == Some("timestamp_end"));
        let written = Integer {
            is_signed: integer.is_signed,
            clock: self.clock.clone().filter(|_| is_time),
            ..Integer::unsigned(layout, integer.preferred_display_base)
        };
        Shape::Integer(written, self.labels(id, integer, layout.size))
    }

    fn labels(&mut self, id: NodeId, integer: &resolved::Integer, size: u64) -> Rc<Labels> {
        let class = std::ptr::from_ref(self.nodes[id].class);
        if integer.mappings.is_empty() {
            return self.no_labels.clone();
        }
        if let Some(labels) = self.labels_of.get(&class) {
            return labels.clone();
        }
        let [writable, possible] = [None, Some(size)].map(|it| capacity(it, integer.is_signed));
        let mut labels = Labels::default();
        for (name, set) in integer.mappings.iter() {
            let set = within(set, writable);
            if set.0.is_empty() {
                let predicate = "loses a mapping that none of its values can have";
                self.warn(Topic::Unreachable, id, predicate);
            } else {
                let name = self.notes.text(name, self.nodes[id].class.site);
                labels.push(name.into(), set, possible);
            }
        }
        self.labels_of.entry(class).or_insert(Rc::new(labels)).clone()
    }

    fn boolean(&mut self, id: NodeId, layout: Layout) -> Shape<'a> {
        self.warn(Topic::Boolean, id, "becomes an enumeration: TSDL has no booleans");
        let (all, zero) = (capacity(Some(layout.size), false), RangeSet::from(0..=0));
        let mut labels = Labels::default();
        labels.push("false".into(), zero, all);
        labels.push("true".into(), within(&RangeSet::from(1..=u64::MAX), all), all);
        Shape::Integer(Integer::unsigned(layout, DisplayBase::Decimal), Rc::new(labels))
    }

    fn fill_string(&mut self, id: NodeId, text: &Text) {
        let encoding = text.encoding;
        match (&text.length, encoding) {
            (None, Encoding::Utf8) => self.nodes[id].shape = Shape::String,
            (None, _) => self.refuse(
                id,
                format_args!("is a null-terminated `{encoding}` string, which TSDL does not have"),
                "have the tracer write UTF-8 or give the string a length, or keep to CTF 2",
            ),
            (Some(length), Encoding::Utf8) => {
                let byte = Integer::unsigned(BYTE, DisplayBase::Decimal);
                self.fill_bytes(id, length, Integer { is_character: true, ..byte });
            }
            (Some(length), _) => {
                let predicate = format_args!("becomes an array of bytes: TSDL has no `{encoding}`");
                self.warn(Topic::Encoding, id, predicate);
                self.fill_bytes(id, length, Integer::unsigned(BYTE, DisplayBase::Hexadecimal));
            }
        }
    }

    fn fill_blob(&mut self, id: NodeId, blob: &Blob) {
        if blob.roles.is_empty() {
            self.warn(Topic::Blob, id, "becomes an array of bytes: TSDL has no BLOBs");
        } else if blob.media_type.as_deref().is_some_and(|it| it != "application/octet-stream") {
            self.warn(Topic::Blob, id, "loses its media type: TSDL has no BLOBs");
        }
        self.fill_bytes(id, &blob.length, Integer::unsigned(BYTE, DisplayBase::Hexadecimal));
    }

    fn fill_bytes(&mut self, id: NodeId, length: &Length, byte: Integer) {
        self.fill_count(id, length);
        self.add_part(id, None, Shape::Integer(byte, self.no_labels.clone()));
    }
}
