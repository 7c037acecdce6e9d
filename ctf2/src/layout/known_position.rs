//! What is known of a position in a packet, whatever the data.

use ctf2_model::Alignment;
use ctf2_validate::resolved::{Class, TraceClass};

use super::Bounds;

/// The position, in bits from the start of the packet, leaves `remainder` when divided by
/// `modulus`, a power of two. That is all that padding depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Phase {
    modulus: u64,
    remainder: u64,
}

impl Phase {
    /// Position 0, known as finely as any alignment of `traces` can tell.
    pub(crate) fn packet_start(traces: &[&TraceClass]) -> Self {
        let roots = traces.iter().flat_map(|trace| {
            let streams = trace.data_stream_classes.iter().flat_map(|it| {
                let events = it.event_record_classes.iter();
                [&it.packet_context, &it.event_record_header, &it.event_record_common_context]
                    .into_iter()
                    .chain(events.flat_map(|event| [&event.specific_context, &event.payload]))
            });
            streams.chain([&trace.packet_header]).flatten()
        });
        let greatest = roots.map(|root| greatest_alignment(root)).fold(Alignment::BYTE, Ord::max);
        Self { modulus: greatest.get(), remainder: 0 }
    }

    pub(crate) fn is_aligned(self, alignment: Alignment) -> bool {
        self.padding(alignment).exact() == Some(0)
    }

    /// The padding that aligns this position.
    pub(crate) fn padding(self, alignment: Alignment) -> Bounds {
        let known = self.modulus.min(alignment.get());
        let min = self.remainder.wrapping_neg() & (known - 1);
        Bounds { min, max: Some(min + (alignment.get() - known)) }
    }

    pub(crate) fn aligned(self, alignment: Alignment) -> Self {
        match self.padding(alignment).exact() {
            Some(padding) => self.after(padding),
            None => Self { modulus: alignment.get(), remainder: 0 },
        }
    }

    pub(crate) fn after(self, bits: u64) -> Self {
        Self { remainder: self.remainder.wrapping_add(bits) & (self.modulus - 1), ..self }
    }

    /// After any number of units of `bits` each, a power of two.
    pub(crate) fn after_some(self, bits: u64) -> Self {
        self.or(self.after(bits))
    }

    /// What holds for a position that is either this or `other`.
    pub(crate) fn or(self, other: Self) -> Self {
        let differing = (self.remainder ^ other.remainder) | self.modulus | other.modulus;
        let modulus = 1 << differing.trailing_zeros();
        Self { modulus, remainder: self.remainder & (modulus - 1) }
    }

    /// What holds here and after any number of `step`s. Each round halves the modulus or ends.
    pub(crate) fn repeating(mut self, mut step: impl FnMut(Self) -> Self) -> Self {
        loop {
            let wider = self.or(step(self));
            if wider == self {
                return self;
            }
            self = wider;
        }
    }
}

fn greatest_alignment(class: &Class) -> Alignment {
    class.children().map(|child| greatest_alignment(child)).fold(class.alignment, Ord::max)
}
