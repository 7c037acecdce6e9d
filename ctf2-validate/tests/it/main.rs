//! Tests of validation on models that are built in code. Most text is in the conformance suite.

mod diagnostics;
mod front_end;
mod resolved;

use ctf2_model::*;

fn byte() -> FixedLengthUnsignedInteger {
    FixedLengthUnsignedInteger::new(Bits::little_endian(8))
}

/// Metadata with these aliases, and one event record class.
fn with_payload(
    aliases: impl IntoIterator<Item = FieldClassAlias>,
    payload: Structure,
) -> Metadata {
    let start = Metadata::new().with(Preamble::default());
    let aliases = aliases.into_iter().fold(start, Metadata::with);
    aliases
        .with(DataStreamClass::new(0))
        .with(EventRecordClass::new(0).payload_field_class(payload))
}
