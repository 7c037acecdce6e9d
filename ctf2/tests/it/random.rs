//! Seeded random metadata, for which nearly any bytes are valid data.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::classes::{array, event, option, sequence, stream, structure, uint, variant, with};

pub(crate) struct Generator {
    pub(crate) rng: Rng,
    /// Whether all sizes are whole bytes, as they are for most tracers.
    is_bytewise: bool,
    byte_order: &'static str,
}

impl Generator {
    pub(crate) fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let byte_order = if rng.bool() { "little-endian" } else { "big-endian" };
        Self { is_bytewise: rng.bool(), byte_order, rng }
    }

    /// A stream with no packet header or context, and its two events.
    pub(crate) fn fragments(&mut self) -> Vec<Value> {
        let mut stream = stream(self.small(1));
        let header = stream["event-record-header-field-class"]["member-classes"].as_array_mut();
        header.unwrap().extend(self.filler(1).map(|it| json!({"name": "rest", "field-class": it})));
        if self.rng.bool() {
            stream["event-record-common-context-field-class"] = self.structure(0);
        }
        vec![stream, event(0, "zero", self.structure(2)), event(1, "one", self.structure(2))]
    }

    /// Bytes with enough zeros to end strings.
    pub(crate) fn data(&mut self) -> Vec<u8> {
        (0..200).map(|_| if self.rng.u8(..5) == 0 { 0 } else { self.rng.u8(..) }).collect()
    }

    pub(crate) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    pub(crate) fn alignment(&mut self) -> u64 {
        self.pick(&[1, 1, 1, 2, 4, 8, 8, 8, 16, 32, 64])
    }

    fn small(&mut self, length: u64) -> Value {
        with(uint(length, self.alignment()), "byte-order", self.byte_order)
    }

    /// What makes up a byte after `length` bits.
    fn filler(&self, length: u64) -> Option<Value> {
        self.is_bytewise.then(|| with(uint(8 - length, 1), "byte-order", self.byte_order))
    }

    fn structure(&mut self, depth: u32) -> Value {
        let mut members = Vec::new();
        for number in 0..self.rng.u8(..4) {
            if depth > 0 && self.rng.u8(..3) == 0 {
                for key in [format!("j{number}"), format!("k{number}")] {
                    members.push((key.clone(), self.small(2)));
                    members.extend(self.filler(2).map(|it| (format!("{key}_rest"), it)));
                }
                members
                    .push((format!("f{number}"), self.dependent(&format!("k{number}"), depth - 1)));
            } else {
                members.push((format!("f{number}"), self.class(depth)));
            }
        }
        let minimum = if self.rng.u8(..4) == 0 { self.alignment() } else { 1 };
        with(structure(members), "minimum-alignment", minimum)
    }

    /// A class that depends on the 2-bit field `key`.
    fn dependent(&mut self, key: &str, depth: u32) -> Value {
        match self.rng.u8(..4) {
            0 => sequence(&[key], self.class(depth)),
            1 => json!({"type": "dynamic-length-blob", "length-field-location": {"path": [key]}}),
            2 => json!({
                "type": "optional",
                "selector-field-location": {"path": [key]},
                "selector-field-ranges": [[self.rng.u8(1..3), 3]],
                "field-class": self.class(depth),
            }),
            _ => {
                let cut = self.rng.i64(0..3);
                let (low, high) = (self.class(depth), self.class(depth));
                variant(key, [option("low", 0, cut, low), option("high", cut + 1, 3, high)])
            }
        }
    }

    fn class(&mut self, depth: u32) -> Value {
        let lengths: &[u64] =
            if self.is_bytewise { &[8, 8, 16, 24, 32] } else { &[1, 3, 4, 8, 13, 16] };
        let length = self.pick(lengths);
        match self.rng.u8(if depth == 0 { 4 } else { 0 }..12) {
            0 | 1 => self.structure(depth - 1),
            2 | 3 => array(self.rng.u64(..4), self.class(depth - 1)),
            4 => json!({"type": "null-terminated-string"}),
            5 => json!({"type": "variable-length-unsigned-integer"}),
            6 => with(self.small(length), "type", "fixed-length-boolean"),
            _ => self.small(length),
        }
    }
}
