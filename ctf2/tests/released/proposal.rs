//! `ctf2_model::proposal`, which is also `ctf2::model::proposal`.

use ctf2_model::{DisplayBase, IntegerRange, Map, ReadError, Spacing, Value};

use crate::prelude::*;

use_both! {
    ctf2_model::proposal, ctf2::model::proposal, {
        AbsolutePath, Array, BitArray, ByteOrder, ClockTag, ConstantInteger, DataStreamClass,
        DataStreamClockClass, DefaultByteOrder, DiscardReason, DiscardedCountTag, Enum, EnumMember,
        EnumRange, EventRecordClass, Field, FieldPath, FieldType, FieldTypeAlias, Fragment, Int,
        Integer, Members, Metadata, Plain, PlainTag, Scope, Sequence, Struct, Tag, TextArray,
        TextSequence, TraceClass, Union, UnknownFieldType, UnknownProperties, UserAttrs, VarEnum,
        VarInt, Variant
    }
}

types! {
    AbsolutePath: Clone, Debug, Deserialize<'a>, Eq, PartialEq, Send, Serialize, Sync {
        fields path: Vec<String>, scope: Scope, unknown: UnknownProperties;
        setters unknown(UnknownProperties);
        fn from_names(Scope, Impl::IntoIterator<Impl::Into<String>>) -> Self;
        fn new(Impl::Into<Scope>, Impl::Into<Vec<String>>) -> Self;
    }
    Array: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields alignment: Option<Integer>, element_field_type: Box<FieldType>, length: Integer,
            unknown: UnknownProperties, user_attrs: UserAttrs;
        setters alignment(Integer), unknown(UnknownProperties), user_attrs(UserAttrs);
        fn new(Impl::Into<Integer>, Impl::Into<Box<FieldType>>) -> Self;
    }
    BitArray: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields alignment: Option<Integer>, byte_order: ByteOrder, size: Integer,
            unknown: UnknownProperties, user_attrs: UserAttrs;
        setters alignment(Integer), byte_order(ByteOrder), unknown(UnknownProperties),
            user_attrs(UserAttrs);
        fn new(Impl::Into<Integer>) -> Self;
    }
    ByteOrder: Clone, Copy, Debug, Default, Deserialize<'a>, Display, Eq, Hash, Ord, PartialEq,
        PartialOrd, Send, Serialize, Sync {
        all variants Big, Default, Little;
        constants ALL: &[Self];
        const fn name(Self) -> &'static str;
        fn from_name(&str) -> Option<Self>;
    }
    ClockTag: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields data_stream_clock_class_name: String, path: AbsolutePath, unknown: UnknownProperties;
        setters unknown(UnknownProperties);
        fn new(Impl::Into<AbsolutePath>, Impl::Into<String>) -> Self;
    }
    ConstantInteger: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields base: DisplayBase, unknown: UnknownProperties, value: String;
        setters base(DisplayBase), unknown(UnknownProperties);
        fn new(Impl::Into<String>) -> Self;
    }
    DataStreamClass: Clone, Debug, Default, Eq, PartialEq, Send, Serialize, Sync {
        fields event_record_context_field_type: Option<FieldType>,
            event_record_header_field_type: Option<FieldType>, id: Option<Integer>,
            packet_context_field_type: Option<FieldType>, tags: Vec<Tag>,
            unknown: UnknownProperties, user_attrs: UserAttrs;
        setters event_record_context_field_type(FieldType),
            event_record_header_field_type(FieldType), id(Integer),
            packet_context_field_type(FieldType), tags(Vec<Tag>), unknown(UnknownProperties),
            user_attrs(UserAttrs);
        fn new() -> Self;
    }
    DataStreamClockClass: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields error_cycles: Option<Integer>, freq: Integer, is_absolute: bool, name: String,
            offset_cycles: Integer, offset_seconds: Integer, unknown: UnknownProperties,
            user_attrs: UserAttrs, uuid: Option<String>;
        setters error_cycles(Integer), offset_cycles(Integer), offset_seconds(Integer),
            unknown(UnknownProperties), user_attrs(UserAttrs), uuid(String);
        fn is_absolute(Self, bool) -> Self;
        fn new(Impl::Into<String>, Impl::Into<Integer>) -> Self;
    }
    DefaultByteOrder: Clone, Copy, Debug, Deserialize<'a>, Display, Eq, Hash, Ord, PartialEq,
        PartialOrd, Send, Serialize, Sync {
        all variants Big, Little;
        constants ALL: &[Self];
        const fn name(Self) -> &'static str;
        fn from_name(&str) -> Option<Self>;
    }
    DiscardReason: Clone, Copy, Debug, Deserialize<'a>, Display, Eq, Hash, Ord, PartialEq,
        PartialOrd, Send, Serialize, Sync {
        variants Legacy;
        constants ALL: &[Self];
        const fn name(Self) -> &'static str;
        fn from_name(&str) -> Option<Self>;
    }
    DiscardedCountTag: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields path: AbsolutePath, reason: DiscardReason, unknown: UnknownProperties;
        setters unknown(UnknownProperties);
        fn new(Impl::Into<AbsolutePath>, Impl::Into<DiscardReason>) -> Self;
    }
    Enum: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields alignment: Option<Integer>, byte_order: ByteOrder, members: Members, signed: bool,
            size: Integer, unknown: UnknownProperties, user_attrs: UserAttrs;
        setters alignment(Integer), byte_order(ByteOrder), unknown(UnknownProperties),
            user_attrs(UserAttrs);
        fn new(Impl::Into<Integer>, Impl::Into<Members>) -> Self;
        fn signed(Self, bool) -> Self;
    }
    EnumMember: Clone, Debug, Deserialize<'a>, Eq, PartialEq, Send, Serialize, Sync,
        From<IntegerRange> {
        all variants Range(EnumRange), Value(Integer);
    }
    EnumRange: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields lower: Integer, unknown: UnknownProperties, upper: Integer;
        setters unknown(UnknownProperties);
        fn new(Impl::Into<Integer>, Impl::Into<Integer>) -> Self;
    }
    EventRecordClass: Clone, Debug, Default, Eq, PartialEq, Send, Serialize, Sync {
        fields context_field_type: Option<FieldType>, id: Option<Integer>,
            parent_data_stream_class_id: Option<Integer>, payload_field_type: Option<FieldType>,
            tags: Vec<Tag>, unknown: UnknownProperties, user_attrs: UserAttrs;
        setters context_field_type(FieldType), id(Integer), parent_data_stream_class_id(Integer),
            payload_field_type(FieldType), tags(Vec<Tag>), unknown(UnknownProperties),
            user_attrs(UserAttrs);
        fn new() -> Self;
    }
    Field: Clone, Debug, Deserialize<'a>, Eq, PartialEq, Send, Serialize, Sync {
        fields field_type: FieldType, name: String, unknown: UnknownProperties,
            user_attrs: UserAttrs;
        setters unknown(UnknownProperties), user_attrs(UserAttrs);
        fn new(Impl::Into<String>, Impl::Into<FieldType>) -> Self;
    }
    FieldPath: Clone, Debug, Deserialize<'a>, Eq, PartialEq, Send, Serialize, Sync,
        From<AbsolutePath> {
        all variants Absolute(AbsolutePath), Relative(Vec<String>);
        fn relative(Impl::IntoIterator<Impl::Into<String>>) -> Self;
    }
    FieldType: Clone, Debug, Deserialize<'a>, Eq, PartialEq, Send, Serialize, Sync, From<&'a str>,
        From<Array>, From<BitArray>, From<Enum>, From<Int>, From<Sequence>, From<Struct>,
        From<TextArray>, From<TextSequence>, From<Union>, From<UnknownFieldType>, From<VarEnum>,
        From<VarInt>, From<Variant> {
        variants Alias(String), Array(Array), BitArray(BitArray), Bool(BitArray), Enum(Enum),
            Float(BitArray), Int(Int), Null(Plain), Sequence(Sequence), String(Plain),
            Struct(Struct), TextArray(TextArray), TextSequence(TextSequence), Union(Union),
            Unknown(UnknownFieldType), VarBitArray(Plain), VarBool(Plain), VarEnum(VarEnum),
            VarInt(VarInt), Variant(Variant);
        constants KINDS: &[&str];
        fn kind(&Self) -> Option<&str>;
        fn user_attrs(&Self) -> Option<&UserAttrs>;
        fn user_attrs_mut(&mut Self) -> Option<&mut UserAttrs>;
    }
    FieldTypeAlias: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields field_type: FieldType, name: String, unknown: UnknownProperties,
            user_attrs: UserAttrs;
        setters unknown(UnknownProperties), user_attrs(UserAttrs);
        fn new(Impl::Into<String>, Impl::Into<FieldType>) -> Self;
    }
    Fragment: Clone, Debug, Deserialize<'a>, Eq, PartialEq, Send, Serialize, Sync,
        From<DataStreamClass>, From<DataStreamClockClass>, From<EventRecordClass>,
        From<FieldTypeAlias>, From<TraceClass> {
        variants DataStreamClass(DataStreamClass), DataStreamClockClass(DataStreamClockClass),
            EventRecordClass(EventRecordClass), FieldTypeAlias(FieldTypeAlias),
            TraceClass(TraceClass);
        constants KINDS: &[&str];
    }
    Int: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields alignment: Option<Integer>, byte_order: ByteOrder, signed: bool, size: Integer,
            unknown: UnknownProperties, user_attrs: UserAttrs;
        setters alignment(Integer), byte_order(ByteOrder), unknown(UnknownProperties),
            user_attrs(UserAttrs);
        fn new(Impl::Into<Integer>) -> Self;
        fn signed(Self, bool) -> Self;
    }
    Integer: Clone, Debug, Default, Deserialize<'a>, Eq, PartialEq, Send, Serialize, Sync,
        From<ctf2_model::Integer>, From<i128>, From<i16>, From<i32>, From<i64>, From<i8>,
        From<u128>, From<u16>, From<u32>, From<u64>, From<u8> {
        fn as_constant(&Self) -> Option<&ConstantInteger>;
        fn from_constant(ConstantInteger) -> Option<Self>;
        fn to_i128(&Self) -> Option<i128>;
    }
    Metadata: Clone, Debug, Default, Deserialize<'a>, Eq, PartialEq, Send, Serialize, Sync,
        FromIterator<Fragment> {
        fields fragments: Vec<Fragment>;
        constants VERSION: &str;
        setters with(Fragment);
        fn from_bytes(&[u8]) -> Result<Self, ReadError>;
        fn new() -> Self;
        fn to_text(&Self, Spacing) -> io::Result<String>;
        fn write(&Self, Impl::Write, Spacing) -> io::Result<()>;
    }
    Plain: Clone, Debug, Default, Eq, PartialEq, Send, Serialize, Sync {
        fields alignment: Option<Integer>, unknown: UnknownProperties, user_attrs: UserAttrs;
        setters alignment(Integer), unknown(UnknownProperties), user_attrs(UserAttrs);
        fn new() -> Self;
    }
    PlainTag: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields path: AbsolutePath, unknown: UnknownProperties;
        setters unknown(UnknownProperties);
        fn new(Impl::Into<AbsolutePath>) -> Self;
    }
    Scope: Clone, Copy, Debug, Deserialize<'a>, Display, Eq, Hash, Ord, PartialEq, PartialOrd, Send,
        Serialize, Sync, From<ctf2_model::Scope> {
        all variants DataStreamEventRecordContext, DataStreamEventRecordHeader,
            DataStreamPacketContext, EventRecordContext, EventRecordPayload, TracePacketHeader;
        constants ALL: &[Self];
        const fn name(Self) -> &'static str;
        const fn property(Self) -> &'static str;
        fn from_name(&str) -> Option<Self>;
    }
    Sequence: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields alignment: Option<Integer>, element_field_type: Box<FieldType>, length: FieldPath,
            unknown: UnknownProperties, user_attrs: UserAttrs;
        setters alignment(Integer), unknown(UnknownProperties), user_attrs(UserAttrs);
        fn new(Impl::Into<FieldPath>, Impl::Into<Box<FieldType>>) -> Self;
    }
    Struct: Clone, Debug, Default, Eq, PartialEq, Send, Serialize, Sync {
        fields alignment: Option<Integer>, fields: Vec<Field>, unknown: UnknownProperties,
            user_attrs: UserAttrs;
        setters alignment(Integer), fields(Vec<Field>), unknown(UnknownProperties),
            user_attrs(UserAttrs);
        fn field(Self, Impl::Into<String>, Impl::Into<FieldType>) -> Self;
        fn new() -> Self;
    }
    Tag: Clone, Debug, Deserialize<'a>, Eq, PartialEq, Send, Serialize, Sync {
        variants DataStreamClassId(PlainTag), DataStreamId(PlainTag),
            DiscardedEventRecordCount(DiscardedCountTag), EventRecordClassId(PlainTag),
            Magic(PlainTag), PacketContentSize(PlainTag), PacketSequenceNumber(PlainTag),
            PacketTotalSize(PlainTag), UpdateDataStreamClockAfterPacket(ClockTag),
            UpdateDataStreamClockNow(ClockTag), Uuid(PlainTag);
        constants NAMES: &[&str];
        fn name(&Self) -> &'static str;
        fn path(&Self) -> &AbsolutePath;
    }
    TextArray: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields alignment: Option<Integer>, length: Integer, unknown: UnknownProperties,
            user_attrs: UserAttrs;
        setters alignment(Integer), unknown(UnknownProperties), user_attrs(UserAttrs);
        fn new(Impl::Into<Integer>) -> Self;
    }
    TextSequence: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields alignment: Option<Integer>, length: FieldPath, unknown: UnknownProperties,
            user_attrs: UserAttrs;
        setters alignment(Integer), unknown(UnknownProperties), user_attrs(UserAttrs);
        fn new(Impl::Into<FieldPath>) -> Self;
    }
    TraceClass: Clone, Debug, Default, Eq, PartialEq, Send, Serialize, Sync {
        fields default_byte_order: Option<DefaultByteOrder>,
            packet_header_field_type: Option<FieldType>, tags: Vec<Tag>, unknown: UnknownProperties,
            user_attrs: UserAttrs, uuid: Option<String>;
        setters default_byte_order(DefaultByteOrder), packet_header_field_type(FieldType),
            tags(Vec<Tag>), unknown(UnknownProperties), user_attrs(UserAttrs), uuid(String);
        fn new() -> Self;
    }
    Union: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields alignment: Option<Integer>, fields: Vec<Field>, unknown: UnknownProperties,
            user_attrs: UserAttrs;
        setters alignment(Integer), unknown(UnknownProperties), user_attrs(UserAttrs);
        fn new(Impl::Into<Vec<Field>>) -> Self;
    }
    UnknownFieldType: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields field_type: String, unknown: UnknownProperties;
        setters unknown(UnknownProperties);
        fn new(Impl::Into<String>) -> Self;
    }
    VarEnum: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields alignment: Option<Integer>, members: Members, signed: bool,
            unknown: UnknownProperties, user_attrs: UserAttrs;
        setters alignment(Integer), unknown(UnknownProperties), user_attrs(UserAttrs);
        fn new(Impl::Into<Members>) -> Self;
        fn signed(Self, bool) -> Self;
    }
    VarInt: Clone, Debug, Default, Eq, PartialEq, Send, Serialize, Sync {
        fields alignment: Option<Integer>, signed: bool, unknown: UnknownProperties,
            user_attrs: UserAttrs;
        setters alignment(Integer), unknown(UnknownProperties), user_attrs(UserAttrs);
        fn new() -> Self;
        fn signed(Self, bool) -> Self;
    }
    Variant: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields alignment: Option<Integer>, choices: Vec<Field>, tag: FieldPath,
            unknown: UnknownProperties, user_attrs: UserAttrs;
        setters alignment(Integer), unknown(UnknownProperties), user_attrs(UserAttrs);
        fn new(Impl::Into<FieldPath>, Impl::Into<Vec<Field>>) -> Self;
    }
    Box<FieldType>: From<Array>, From<BitArray>, From<Enum>, From<&'a str>, From<Int>,
        From<Sequence>, From<Struct>, From<TextArray>, From<TextSequence>, From<Union>,
        From<UnknownFieldType>, From<VarEnum>, From<VarInt>, From<Variant> {}
}

same_types! {
    Members = Map<Vec<EnumMember>>;
    UnknownProperties = Map<Value>;
    UserAttrs = Map<Value>;
}

fn fragment_scopes(it: &Fragment) -> impl Iterator<Item = (Scope, &FieldType)> {
    it.scopes()
}

const _: () = assert!(matches!(Metadata::VERSION.as_bytes(), b"CTF 2"));
