//! `ctf2_model`, which is also `ctf2::model`.

use crate::prelude::*;

use_both! {
    ctf2_model, ctf2::model, {
        Alignment, Attributes, BitOrder, Bits, ByteOrder, ClockClass, ClockOffset, ClockOrigin,
        CustomClockOrigin, DataStreamClass, DataStreamClassId, DisplayBase, DynamicLengthArray,
        DynamicLengthBlob, DynamicLengthString, Encoding, Environment, EnvironmentValue,
        EventRecordClass, EventRecordClassId, Extensions, FieldClass, FieldClassAlias,
        FieldLocation, FixedLengthBitArray, FixedLengthBitMap, FixedLengthSignedInteger,
        FixedLengthUnsignedInteger, Fragment, Integer, IntegerRange, Map, Mappings, Member,
        Metadata, NullTerminatedString, Optional, PathElement, Preamble, RangeSet, ReadError, Role,
        Roles, Scope, Spacing, StaticLengthArray, StaticLengthBlob, StaticLengthString, Structure,
        TraceClass, Uuid, Value, VariableLengthSignedInteger, VariableLengthUnsignedInteger,
        Variant, VariantOption, Version
    }
}

types! {
    Alignment: Clone, Copy, Debug, Default, Deserialize<'a>, Display, Eq, Hash, Ord, PartialEq,
        PartialOrd, Send, Serialize, Sync, TryFrom<u64, Error = ReadError> {
        constants BIT: Self, BYTE: Self;
        const fn get(Self) -> u64;
        const fn new(u64) -> Option<Self>;
    }
    BitOrder: Clone, Copy, Debug, Deserialize<'a>, Display, Eq, Hash, Ord, PartialEq, PartialOrd,
        Send, Serialize, Sync {
        all variants FirstToLast, LastToFirst;
        constants ALL: &[Self];
        const fn name(Self) -> &'static str;
        fn from_name(&str) -> Option<Self>;
    }
    Bits: Clone, Copy, Debug, Eq, Hash, PartialEq, Send, Serialize, Sync {
        fields alignment: Alignment, bit_order: Option<BitOrder>, byte_order: ByteOrder,
            length: u64;
        setters alignment(Alignment), bit_order(BitOrder);
        fn big_endian(u64) -> Self;
        fn is_reversed(&Self) -> bool;
        fn little_endian(u64) -> Self;
        fn new(u64, Impl::Into<ByteOrder>) -> Self;
    }
    ByteOrder: Clone, Copy, Debug, Deserialize<'a>, Display, Eq, Hash, Ord, PartialEq, PartialOrd,
        Send, Serialize, Sync {
        all variants BigEndian, LittleEndian;
        constants ALL: &[Self];
        const fn name(Self) -> &'static str;
        fn from_name(&str) -> Option<Self>;
    }
    ClockClass: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields accuracy: Option<u64>, attributes: Attributes, description: Option<String>,
            extensions: Extensions, frequency: u64, id: String, name: Option<String>,
            namespace: Option<String>, offset_from_origin: ClockOffset, origin: Option<ClockOrigin>,
            precision: Option<u64>, uid: Option<String>;
        setters attributes(Attributes), description(String), extensions(Extensions), name(String),
            namespace(String), offset_from_origin(ClockOffset), origin(ClockOrigin), uid(String);
        fn accuracy(Self, u64) -> Self;
        fn new(Impl::Into<String>, u64) -> Self;
        fn precision(Self, u64) -> Self;
    }
    ClockOffset: Clone, Copy, Debug, Default, Deserialize<'a>, Eq, Hash, PartialEq, Send, Serialize,
        Sync {
        fields cycles: u64, seconds: Integer;
        setters seconds(Integer);
        fn cycles(Self, u64) -> Self;
        fn new() -> Self;
    }
    ClockOrigin: Clone, Debug, Eq, Hash, PartialEq, Send, Serialize, Sync, From<CustomClockOrigin> {
        variants Custom(CustomClockOrigin), UnixEpoch;
    }
    CustomClockOrigin: Clone, Debug, Deserialize<'a>, Eq, Hash, PartialEq, Send, Serialize, Sync {
        fields name: String, namespace: Option<String>, uid: String;
        setters namespace(String);
        fn new(Impl::Into<String>, Impl::Into<String>) -> Self;
    }
    DataStreamClass: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, default_clock_class_id: Option<String>,
            event_record_common_context_field_class: Option<FieldClass>,
            event_record_header_field_class: Option<FieldClass>, extensions: Extensions,
            id: DataStreamClassId, name: Option<String>, namespace: Option<String>,
            packet_context_field_class: Option<FieldClass>, uid: Option<String>;
        setters attributes(Attributes), default_clock_class_id(String),
            event_record_common_context_field_class(FieldClass),
            event_record_header_field_class(FieldClass), extensions(Extensions), name(String),
            namespace(String), packet_context_field_class(FieldClass), uid(String);
        fn new(Impl::Into<DataStreamClassId>) -> Self;
    }
    DataStreamClassId: Clone, Copy, Debug, Default, Deserialize<'a>, Display, Eq, Hash, Ord,
        PartialEq, PartialOrd, Send, Serialize, Sync, From<u64> {
        fields 0: u64;
    }
    DisplayBase: Clone, Copy, Debug, Default, Deserialize<'a>, Eq, Hash, PartialEq, Send, Serialize,
        Sync, TryFrom<u64, Error = ReadError> {
        all variants Binary, Decimal, Hexadecimal, Octal;
    }
    DynamicLengthArray: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, element_field_class: Box<FieldClass>, extensions: Extensions,
            length_field_location: FieldLocation, minimum_alignment: Alignment;
        setters attributes(Attributes), extensions(Extensions), minimum_alignment(Alignment);
        fn new(Impl::Into<FieldLocation>, Impl::Into<Box<FieldClass>>) -> Self;
    }
    DynamicLengthBlob: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, extensions: Extensions, length_field_location: FieldLocation,
            media_type: Option<String>;
        setters attributes(Attributes), extensions(Extensions), media_type(String);
        fn new(Impl::Into<FieldLocation>) -> Self;
    }
    DynamicLengthString: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, encoding: Encoding, extensions: Extensions,
            length_field_location: FieldLocation;
        setters attributes(Attributes), encoding(Encoding), extensions(Extensions);
        fn new(Impl::Into<FieldLocation>) -> Self;
    }
    Encoding: Clone, Copy, Debug, Default, Deserialize<'a>, Display, Eq, Hash, Ord, PartialEq,
        PartialOrd, Send, Serialize, Sync {
        all variants Utf16Be, Utf16Le, Utf32Be, Utf32Le, Utf8;
        constants ALL: &[Self];
        const fn code_unit_bytes(Self) -> usize;
        const fn name(Self) -> &'static str;
        fn from_name(&str) -> Option<Self>;
    }
    EnvironmentValue: Clone, Debug, Deserialize<'a>, Eq, Hash, PartialEq, Send, Serialize, Sync,
        From<&'a str>, From<String>, From<Impl::Into<Integer>> {
        all variants Integer(Integer), String(String);
    }
    EventRecordClass: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, data_stream_class_id: DataStreamClassId,
            extensions: Extensions, id: EventRecordClassId, name: Option<String>,
            namespace: Option<String>, payload_field_class: Option<FieldClass>,
            specific_context_field_class: Option<FieldClass>, uid: Option<String>;
        setters attributes(Attributes), data_stream_class_id(DataStreamClassId),
            extensions(Extensions), name(String), namespace(String),
            payload_field_class(FieldClass), specific_context_field_class(FieldClass), uid(String);
        fn new(Impl::Into<EventRecordClassId>) -> Self;
    }
    EventRecordClassId: Clone, Copy, Debug, Default, Deserialize<'a>, Display, Eq, Hash, Ord,
        PartialEq, PartialOrd, Send, Serialize, Sync, From<u64> {
        fields 0: u64;
    }
    FieldClass: Clone, Debug, Deserialize<'a>, Eq, PartialEq, Send, Serialize, Sync, From<&'a str>,
        From<DynamicLengthArray>, From<DynamicLengthBlob>, From<DynamicLengthString>,
        From<FixedLengthBitArray>, From<FixedLengthBitMap>, From<FixedLengthSignedInteger>,
        From<FixedLengthUnsignedInteger>, From<NullTerminatedString>, From<Optional>,
        From<StaticLengthArray>, From<StaticLengthBlob>, From<StaticLengthString>, From<Structure>,
        From<VariableLengthSignedInteger>, From<VariableLengthUnsignedInteger>, From<Variant> {
        variants Alias(String), DynamicLengthArray(DynamicLengthArray),
            DynamicLengthBlob(DynamicLengthBlob), DynamicLengthString(DynamicLengthString),
            FixedLengthBitArray(FixedLengthBitArray), FixedLengthBitMap(FixedLengthBitMap),
            FixedLengthBoolean(FixedLengthBitArray),
            FixedLengthFloatingPointNumber(FixedLengthBitArray),
            FixedLengthSignedInteger(FixedLengthSignedInteger),
            FixedLengthUnsignedInteger(FixedLengthUnsignedInteger),
            NullTerminatedString(NullTerminatedString), Optional(Optional),
            StaticLengthArray(StaticLengthArray), StaticLengthBlob(StaticLengthBlob),
            StaticLengthString(StaticLengthString), Structure(Structure),
            VariableLengthSignedInteger(VariableLengthSignedInteger),
            VariableLengthUnsignedInteger(VariableLengthUnsignedInteger), Variant(Variant);
        constants TYPE_NAMES: &[&str];
        fn annotations(&Self) -> Option<(&Attributes, &Extensions)>;
        fn annotations_mut(&mut Self) -> Option<(&mut Attributes, &mut Extensions)>;
        fn type_name(&Self) -> Option<&'static str>;
    }
    FieldClassAlias: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, extensions: Extensions, field_class: FieldClass,
            name: String;
        setters attributes(Attributes), extensions(Extensions);
        fn new(Impl::Into<String>, Impl::Into<FieldClass>) -> Self;
    }
    FieldLocation: Clone, Debug, Deserialize<'a>, Eq, Hash, PartialEq, Send, Serialize, Sync {
        fields origin: Option<Scope>, path: Vec<PathElement>;
        setters origin(Scope);
        fn absolute(Scope, Impl::IntoIterator<Impl::Into<PathElement>>) -> Self;
        fn new(Impl::Into<Vec<PathElement>>) -> Self;
        fn relative(Impl::IntoIterator<Impl::Into<PathElement>>) -> Self;
    }
    FixedLengthBitArray: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, bits: Bits, extensions: Extensions;
        setters attributes(Attributes), extensions(Extensions);
        fn new(Bits) -> Self;
    }
    FixedLengthBitMap: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, bits: Bits, extensions: Extensions, flags: Mappings;
        setters attributes(Attributes), extensions(Extensions);
        fn new(Bits, Impl::Into<Mappings>) -> Self;
    }
    FixedLengthSignedInteger: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, bits: Bits, extensions: Extensions, mappings: Mappings,
            preferred_display_base: DisplayBase;
        setters attributes(Attributes), extensions(Extensions), mappings(Mappings),
            preferred_display_base(DisplayBase);
        fn new(Bits) -> Self;
    }
    FixedLengthUnsignedInteger: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, bits: Bits, extensions: Extensions, mappings: Mappings,
            preferred_display_base: DisplayBase, roles: Roles;
        setters attributes(Attributes), extensions(Extensions), mappings(Mappings),
            preferred_display_base(DisplayBase), roles(Roles);
        fn new(Bits) -> Self;
    }
    Fragment: Clone, Debug, Deserialize<'a>, Eq, PartialEq, Send, Serialize, Sync, From<ClockClass>,
        From<DataStreamClass>, From<EventRecordClass>, From<FieldClassAlias>, From<Preamble>,
        From<TraceClass> {
        variants ClockClass(ClockClass), DataStreamClass(DataStreamClass),
            EventRecordClass(EventRecordClass), FieldClassAlias(FieldClassAlias),
            Preamble(Preamble), TraceClass(TraceClass);
    }
    Integer: Clone, Copy, Debug, Default, Deserialize<'a>, Display, Eq, Hash, Ord, PartialEq,
        PartialOrd, Send, Serialize, Sync, From<i16>, From<i32>, From<i64>, From<i8>, From<u16>,
        From<u32>, From<u64>, From<u8> {
        constants MAX: Self, MIN: Self;
        const fn get(Self) -> i128;
        fn new(i128) -> Option<Self>;
    }
    IntegerRange: Clone, Copy, Debug, Deserialize<'a>, Eq, Hash, Ord, PartialEq, PartialOrd, Send,
        Serialize, Sync, From<[Integer; 2]> {
        fields lower: Integer, upper: Integer;
        fn contains(&Self, Impl::Into<Integer>) -> bool;
        fn new(Impl::Into<Integer>, Impl::Into<Integer>) -> Self;
    }
    Map<Impl::Unbounded>: FromIterator<(Impl::Into<String>, Impl::Unbounded)>,
        From<[(Impl::Into<String>, Impl::Into<Impl::Unbounded>); 2]>, Default,
        IntoIterator<Item = (String, Impl::Unbounded), IntoIter = std::vec::IntoIter<(String, Impl::Unbounded)>> {
        const fn new() -> Self;
        fn get(&'a Self, &str) -> Option<&'a Impl::Unbounded>;
        fn insert(&mut Self, Impl::Into<String>, Impl::Unbounded) -> Option<Impl::Unbounded>;
        fn is_empty(&Self) -> bool;
        fn len(&Self) -> usize;
        fn remove(&mut Self, &str) -> Option<Impl::Unbounded>;
    }
    Map<Impl::Deserialize<'a>>: Deserialize<'a> {}
    Map<Impl::Clone>: Clone {}
    Map<Impl::Debug>: Debug {}
    Map<Impl::Eq>: Eq {}
    Map<Impl::Hash>: Hash {}
    Map<Impl::PartialEq>: PartialEq {}
    Map<Impl::Serialize>: Serialize {}
    Map<Impl::Send>: Send {}
    Map<Impl::Sync>: Sync {}
    Member: Clone, Debug, Deserialize<'a>, Eq, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, extensions: Extensions, field_class: FieldClass,
            name: String;
        setters attributes(Attributes), extensions(Extensions);
        fn new(Impl::Into<String>, Impl::Into<FieldClass>) -> Self;
    }
    Metadata: Clone, Debug, Default, Deserialize<'a>, Eq, PartialEq, Send, Serialize, Sync,
        FromIterator<Fragment> {
        fields fragments: Vec<Fragment>;
        setters with(Fragment);
        fn from_bytes(&[u8]) -> Result<Self, ReadError>;
        fn new() -> Self;
        fn to_text(&Self, Spacing) -> io::Result<String>;
        fn write(&Self, Impl::Write, Spacing) -> io::Result<()>;
    }
    NullTerminatedString: Clone, Debug, Default, Eq, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, encoding: Encoding, extensions: Extensions;
        setters attributes(Attributes), encoding(Encoding), extensions(Extensions);
        fn new() -> Self;
    }
    Optional: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, extensions: Extensions, field_class: Box<FieldClass>,
            selector_field_location: FieldLocation, selector_field_ranges: Option<RangeSet>;
        setters attributes(Attributes), extensions(Extensions), selector_field_ranges(RangeSet);
        fn new(Impl::Into<FieldLocation>, Impl::Into<Box<FieldClass>>) -> Self;
    }
    PathElement: Clone, Debug, Deserialize<'a>, Eq, Hash, PartialEq, Send, Serialize, Sync,
        From<&'a str>, From<String> {
        all variants Member(String), Parent;
    }
    Preamble: Clone, Debug, Default, Eq, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, extensions: Extensions, uuid: Option<Uuid>, version: Version;
        setters attributes(Attributes), extensions(Extensions), uuid(Uuid);
        fn new(Impl::Into<Version>) -> Self;
    }
    RangeSet: Clone, Debug, Default, Deserialize<'a>, Eq, Hash, PartialEq, Send, Serialize, Sync,
        FromIterator<IntegerRange>, From<std::ops::RangeInclusive<Impl::Into<Integer>>> {
        fields 0: Vec<IntegerRange>;
        fn contains(&Self, Impl::Into<Integer>) -> bool;
        fn merged(&Self) -> Self;
    }
    ReadError: Clone, Debug, Display, std::error::Error, Send, Sync {}
    Role: Clone, Copy, Debug, Deserialize<'a>, Display, Eq, Hash, Ord, PartialEq, PartialOrd, Send,
        Serialize, Sync {
        variants DataStreamClassId, DataStreamId, DefaultClockTimestamp,
            DiscardedEventRecordCounterSnapshot, EventRecordClassId, MetadataStreamUuid,
            PacketContentLength, PacketEndDefaultClockTimestamp, PacketMagicNumber,
            PacketSequenceNumber, PacketTotalLength;
        constants ALL: &[Self];
        const fn name(Self) -> &'static str;
        const fn scopes(Self) -> &'static [Scope];
        fn from_name(&str) -> Option<Self>;
    }
    Scope: Clone, Copy, Debug, Deserialize<'a>, Display, Eq, Hash, Ord, PartialEq, PartialOrd, Send,
        Serialize, Sync, From<ctf2_model::proposal::Scope> {
        all variants EventRecordCommonContext, EventRecordHeader, EventRecordPayload,
            EventRecordSpecificContext, PacketContext, PacketHeader;
        constants ALL: &[Self];
        const fn name(Self) -> &'static str;
        const fn property(Self) -> &'static str;
        fn from_name(&str) -> Option<Self>;
    }
    Spacing: Clone, Copy, Debug, Default, Eq, PartialEq, Send, Sync {
        variants Compact, Pretty;
    }
    StaticLengthArray: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, element_field_class: Box<FieldClass>, extensions: Extensions,
            length: u64, minimum_alignment: Alignment;
        setters attributes(Attributes), extensions(Extensions), minimum_alignment(Alignment);
        fn new(u64, Impl::Into<Box<FieldClass>>) -> Self;
    }
    StaticLengthBlob: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, extensions: Extensions, length: u64,
            media_type: Option<String>, roles: Roles;
        setters attributes(Attributes), extensions(Extensions), media_type(String), roles(Roles);
        fn new(u64) -> Self;
    }
    StaticLengthString: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, encoding: Encoding, extensions: Extensions, length: u64;
        setters attributes(Attributes), encoding(Encoding), extensions(Extensions);
        fn new(u64) -> Self;
    }
    Structure: Clone, Debug, Default, Eq, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, extensions: Extensions, member_classes: Vec<Member>,
            minimum_alignment: Alignment;
        setters attributes(Attributes), extensions(Extensions), member_classes(Vec<Member>),
            minimum_alignment(Alignment);
        fn member(Self, Impl::Into<String>, Impl::Into<FieldClass>) -> Self;
        fn new() -> Self;
    }
    TraceClass: Clone, Debug, Default, Eq, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, environment: Environment, extensions: Extensions,
            name: Option<String>, namespace: Option<String>,
            packet_header_field_class: Option<FieldClass>, uid: Option<String>;
        setters attributes(Attributes), environment(Environment), extensions(Extensions),
            name(String), namespace(String), packet_header_field_class(FieldClass), uid(String);
        fn new() -> Self;
    }
    Uuid: Clone, Copy, Debug, Deserialize<'a>, Display, Eq, Hash, PartialEq, Send, Serialize, Sync,
        From<[u8; 16]> {
        fields 0: [u8; 16];
        fn parse(&str) -> Option<Self>;
    }
    Value: Clone, Debug, Deserialize<'a>, Eq, Hash, PartialEq, Send, Serialize, Sync {
        fn as_json(&Self) -> &str;
        fn from_json(&str) -> serde_json::Result<Self>;
        fn new(&Impl::UnsizedSerialize) -> serde_json::Result<Self>;
        fn parse(&Self) -> serde_json::Result<Impl::DeserializeOwned>;
    }
    VariableLengthSignedInteger: Clone, Debug, Default, Eq, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, extensions: Extensions, mappings: Mappings,
            preferred_display_base: DisplayBase;
        setters attributes(Attributes), extensions(Extensions), mappings(Mappings),
            preferred_display_base(DisplayBase);
        fn new() -> Self;
    }
    VariableLengthUnsignedInteger: Clone, Debug, Default, Eq, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, extensions: Extensions, mappings: Mappings,
            preferred_display_base: DisplayBase, roles: Roles;
        setters attributes(Attributes), extensions(Extensions), mappings(Mappings),
            preferred_display_base(DisplayBase), roles(Roles);
        fn new() -> Self;
    }
    Variant: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, extensions: Extensions, options: Vec<VariantOption>,
            selector_field_location: FieldLocation;
        setters attributes(Attributes), extensions(Extensions);
        fn new(Impl::Into<FieldLocation>, Impl::Into<Vec<VariantOption>>) -> Self;
    }
    VariantOption: Clone, Debug, Deserialize<'a>, Eq, PartialEq, Send, Serialize, Sync {
        fields attributes: Attributes, extensions: Extensions, field_class: FieldClass,
            name: Option<String>, selector_field_ranges: RangeSet;
        setters attributes(Attributes), extensions(Extensions), name(String);
        fn new(Impl::Into<RangeSet>, Impl::Into<FieldClass>) -> Self;
    }
    Version: Clone, Copy, Debug, Default, Deserialize<'a>, Eq, PartialEq, Send, Serialize, Sync,
        TryFrom<u64, Error = ReadError> {}
    u64: From<Alignment>, From<DisplayBase>, From<Version> {}
    Box<FieldClass>: From<DynamicLengthArray>, From<DynamicLengthBlob>, From<DynamicLengthString>,
        From<&'a str>, From<FixedLengthBitArray>, From<FixedLengthBitMap>,
        From<FixedLengthSignedInteger>, From<FixedLengthUnsignedInteger>,
        From<NullTerminatedString>, From<Optional>, From<StaticLengthArray>, From<StaticLengthBlob>,
        From<StaticLengthString>, From<Structure>, From<VariableLengthSignedInteger>,
        From<VariableLengthUnsignedInteger>, From<Variant> {}
    [Integer; 2]: From<IntegerRange> {}
}

functions! {
    DataStreamClassId: fn(u64) -> DataStreamClassId;
    EventRecordClassId: fn(u64) -> EventRecordClassId;
    RangeSet: fn(Vec<IntegerRange>) -> RangeSet;
    Uuid: fn([u8; 16]) -> Uuid;
    ctf2_model::schema::fragment: fn() -> String;
    ctf2_model::schema::proposal: fn() -> String;
    ctf2::model::schema::fragment: fn() -> String;
    ctf2::model::schema::proposal: fn() -> String;
}

same_types! {
    Attributes = Map<Value>;
    Environment = Map<EnvironmentValue>;
    Extensions = Map<Map<Value>>;
    Mappings = Map<RangeSet>;
    Roles = Vec<Role>;
}

fn field_class_children(it: &FieldClass) -> impl Iterator<Item = &FieldClass> {
    it.children()
}

fn field_class_children_mut(it: &mut FieldClass) -> impl Iterator<Item = &mut FieldClass> {
    it.children_mut()
}

fn fragment_scopes(it: &Fragment) -> impl Iterator<Item = (Scope, &FieldClass)> {
    it.scopes()
}

const _: IntegerRange = IntegerRange { lower: Integer::MIN, upper: Integer::MAX };

fn map_iter<V>(it: &Map<V>) -> impl ExactSizeIterator<Item = (&str, &V)> + Clone {
    it.iter()
}

const _: Version = Version;

const _: () = assert!(DisplayBase::Binary as u8 == 2 && DisplayBase::Octal as u8 == 8);
const _: () = assert!(DisplayBase::Decimal as u8 == 10 && DisplayBase::Hexadecimal as u8 == 16);
