//! `ctf2_model`, which is also `ctf2::model`: booleans and floats, records, and metadata packets.

use crate::prelude::*;

use_both! {
    ctf2_model, ctf2::model, {
        Attributes, Bits, ByteOrder, ClockOrigin, Extensions, FieldClass, FixedLengthBitArray,
        FixedLengthBoolean, FixedLengthFloatingPointNumber, Fragment, PacketError, Packetized,
        RECORD_SEPARATOR, Spacing, Uuid, namespaces
    }
}

types! {
    ClockOrigin: Deserialize<'a> {}
    FixedLengthBoolean: Clone, Debug, Eq, Into<Box<FieldClass>>, Into<FieldClass>,
        Into<FixedLengthBitArray>, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, bits: Bits, extensions: Extensions;
        setters attributes(Attributes), extensions(Extensions);
        fn new(Bits) -> Self;
    }
    FixedLengthFloatingPointNumber: Clone, Debug, Eq, Into<Box<FieldClass>>, Into<FieldClass>,
        Into<FixedLengthBitArray>, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, bits: Bits, extensions: Extensions;
        setters attributes(Attributes), extensions(Extensions);
        fn new(Bits) -> Self;
    }
    Fragment: Sized {
        fn to_record(&Self, Spacing) -> String;
    }
    PacketError: Clone, Debug, Display, std::error::Error, Send, Sync {
        fields is_cut_short: bool, offset: usize;
    }
    Packetized: Clone, Debug, Send, Sync {
        fields byte_order: ByteOrder, short_padding: Option<usize>, text: Vec<u8>, uuid: Uuid;
        fn read(&[u8]) -> Option<Result<Self, PacketError>>;
    }
}

const _: u8 = RECORD_SEPARATOR;

const _: [&str; 2] = [namespaces::READERS, namespaces::TOOLKIT];
