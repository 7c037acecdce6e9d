//! The models of the proposal: what they keep, what they refuse, and how deep they go.

use ctf2_model::limits::{MAX_FIELD_CLASS_DEPTH, MAX_JSON_DEPTH};
use ctf2_model::proposal::*;
use ctf2_model::{DisplayBase, Map, Spacing, Value};
use fastrand::Rng;

/// Makes arbitrary models from a seed. They have the right shape and need not make sense.
struct Generator(Rng);

impl Generator {
    fn pick<T: Copy>(&mut self, values: &[T]) -> T {
        values[self.0.usize(..values.len())]
    }

    fn maybe<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.0.bool().then(|| make(self))
    }

    fn several<T, C: FromIterator<T>>(&mut self, mut make: impl FnMut(&mut Self) -> T) -> C {
        (0..self.0.usize(..4)).map(|_| make(self)).collect()
    }

    fn text(&mut self) -> String {
        self.several(|it| it.pick(&['a', 'Z', ' ', '"', '\\', '{', ']', '\n', '\x7f', 'é', '🦀']))
    }

    fn values(&mut self) -> Map<Value> {
        let json =
            ["null", "-17.22", "1e400", "123456789012345678901234567890", r#"{"b":[],"a":"]"}"#];
        self.several(|it| (format!("x{}", it.text()), Value::from_json(it.pick(&json)).unwrap()))
    }

    fn integer(&mut self) -> Integer {
        let digits: String = (0..self.0.usize(1..200)).map(|_| self.pick(&['0', '1'])).collect();
        let number = format!("{}1{digits}", self.pick(&["", "-"]));
        match self.0.u8(..4) {
            0 => self.0.i16(..).into(),
            1 => self.0.i128(..).into(),
            2 => serde_json::from_str(&number).unwrap(),
            _ => {
                let base = DisplayBase::try_from(self.pick(&[2, 8, 10, 16])).unwrap();
                let constant = ConstantInteger::new(number).base(base).unknown(self.values());
                Integer::from_constant(constant).unwrap()
            }
        }
    }

    fn absolute_path(&mut self) -> AbsolutePath {
        let names: Vec<_> = self.several(Self::text);
        AbsolutePath::new(self.pick(Scope::ALL), names).unknown(self.values())
    }

    fn path(&mut self) -> FieldPath {
        let relative = self.maybe(|it| FieldPath::Relative(it.several(Self::text)));
        relative.unwrap_or_else(|| self.absolute_path().into())
    }

    fn members(&mut self) -> Members {
        let member = |it: &mut Self| match it.maybe(Self::integer) {
            Some(value) => EnumMember::Value(value),
            None => {
                EnumMember::Range(EnumRange::new(it.integer(), it.integer()).unknown(it.values()))
            }
        };
        self.several(|it| (it.text(), it.several::<_, Vec<_>>(member)))
    }

    fn fields(&mut self, depth: u8) -> Vec<Field> {
        self.several(|it| {
            Field::new(it.text(), it.field_type(depth)).user_attrs(it.values()).unknown(it.values())
        })
    }

    fn field_type(&mut self, depth: u8) -> FieldType {
        macro_rules! typed {
            ($variant:ident, $properties:expr) => {{
                let mut properties = $properties.user_attrs(self.values()).unknown(self.values());
                properties.alignment = self.maybe(Self::integer);
                FieldType::$variant(properties)
            }};
        }
        let (size, order, signed) = (self.integer(), self.pick(ByteOrder::ALL), self.0.bool());
        match self.0.u8(..if depth == 0 { 15 } else { 20 }) {
            0 => FieldType::Alias(self.text()),
            1 => UnknownFieldType::new("complex").unknown(self.values()).into(),
            2 => typed!(Null, Plain::new()),
            3 => typed!(BitArray, BitArray::new(size).byte_order(order)),
            4 => typed!(Bool, BitArray::new(size).byte_order(order)),
            5 => typed!(Float, BitArray::new(size).byte_order(order)),
            6 => typed!(Int, Int::new(size).byte_order(order).signed(signed)),
            7 => typed!(Enum, Enum::new(size, self.members()).byte_order(order).signed(signed)),
            8 => typed!(String, Plain::new()),
            9 => typed!(VarBitArray, Plain::new()),
            10 => typed!(VarBool, Plain::new()),
            11 => typed!(VarInt, VarInt::new().signed(signed)),
            12 => typed!(VarEnum, VarEnum::new(self.members()).signed(signed)),
            13 => typed!(TextArray, TextArray::new(size)),
            14 => typed!(TextSequence, TextSequence::new(self.path())),
            15 => typed!(Array, Array::new(size, self.field_type(depth - 1))),
            16 => typed!(Sequence, Sequence::new(self.path(), self.field_type(depth - 1))),
            17 => typed!(Struct, Struct::new().fields(self.fields(depth - 1))),
            18 => typed!(Union, Union::new(self.fields(depth - 1))),
            _ => typed!(Variant, Variant::new(self.path(), self.fields(depth - 1))),
        }
    }

    fn scope(&mut self) -> Option<FieldType> {
        self.maybe(|it| it.field_type(3))
    }

    fn tag(&mut self) -> Tag {
        let plain: [fn(PlainTag) -> Tag; 8] = [
            Tag::Magic,
            Tag::Uuid,
            Tag::DataStreamClassId,
            Tag::DataStreamId,
            Tag::PacketTotalSize,
            Tag::PacketContentSize,
            Tag::PacketSequenceNumber,
            Tag::EventRecordClassId,
        ];
        let (path, unknown) = (self.absolute_path(), self.values());
        match self.0.u8(..11) {
            0 => Tag::UpdateDataStreamClockNow(ClockTag::new(path, self.text()).unknown(unknown)),
            1 => Tag::UpdateDataStreamClockAfterPacket(ClockTag::new(path, self.text())),
            2 => {
                Tag::DiscardedEventRecordCount(DiscardedCountTag::new(path, DiscardReason::Legacy))
            }
            _ => self.pick(&plain)(PlainTag::new(path).unknown(unknown)),
        }
    }

    fn fragment(&mut self) -> Fragment {
        let (attrs, unknown) = (self.values(), self.values());
        let tags: Vec<_> = self.several(Self::tag);
        macro_rules! fragment {
            ($start:expr $(, $field:ident = $value:expr)*) => {{
                #[allow(unused_mut)]
                let mut fragment = $start.user_attrs(attrs).unknown(unknown);
                $(fragment.$field = $value;)*
                fragment.into()
            }};
        }
        match self.0.u8(..5) {
            0 => fragment!(FieldTypeAlias::new(self.text(), self.field_type(3))),
            1 => fragment!(
                TraceClass::new().tags(tags),
                default_byte_order = self.maybe(|it| it.pick(DefaultByteOrder::ALL)),
                uuid = self.maybe(Self::text),
                packet_header_field_type = self.scope()
            ),
            2 => fragment!(
                DataStreamClockClass::new(self.text(), self.integer()).is_absolute(self.0.bool()),
                uuid = self.maybe(Self::text),
                error_cycles = self.maybe(Self::integer),
                offset_seconds = self.integer(),
                offset_cycles = self.integer()
            ),
            3 => fragment!(
                DataStreamClass::new().tags(tags),
                id = self.maybe(Self::integer),
                packet_context_field_type = self.scope(),
                event_record_header_field_type = self.scope(),
                event_record_context_field_type = self.scope()
            ),
            _ => fragment!(
                EventRecordClass::new().tags(tags),
                id = self.maybe(Self::integer),
                parent_data_stream_class_id = self.maybe(Self::integer),
                context_field_type = self.scope(),
                payload_field_type = self.scope()
            ),
        }
    }
}

#[test]
fn any_model_survives_a_round_trip() {
    for seed in 0..400 {
        let metadata: Metadata = Generator(Rng::with_seed(seed)).several(Generator::fragment);
        for spacing in [Spacing::Pretty, Spacing::Compact] {
            let text = metadata.to_text(spacing).unwrap();
            assert_eq!(Metadata::from_bytes(text.as_bytes()).unwrap(), metadata, "seed {seed}");
        }
        let text = serde_json::to_string(&metadata).unwrap();
        assert_eq!(serde_json::from_str::<Metadata>(&text).unwrap(), metadata, "seed {seed}");
        let own = metadata.to_text(Spacing::Compact).unwrap();
        assert_eq!(own.trim_end(), text.replace('\x7f', "\\u007f"), "seed {seed}");
    }
}

#[test]
fn an_unknown_property_may_have_the_name_of_a_known_one() {
    let json = r#"{"size":"wide","fields":7,"field-type":"string"}"#;
    let field_type: FieldType = serde_json::from_str(json).unwrap();
    let written = serde_json::to_string(&field_type).unwrap();
    assert_eq!(written, r#"{"field-type":"string","size":"wide","fields":7}"#);
}

#[test]
fn booleans_and_floating_point_numbers_have_builders() {
    let held = BitArray::new(32).alignment(8).byte_order(ByteOrder::Big);
    let float = Float::new(32).alignment(8).byte_order(ByteOrder::Big);
    assert_eq!(FieldType::from(float), FieldType::Float(held));
    assert_eq!(FieldType::from(Bool::new(1)), FieldType::Bool(BitArray::new(1)));
}

#[test]
fn integers_have_their_value_in_each_base() {
    let value = |json| serde_json::from_str::<Integer>(json).unwrap().to_i128();
    assert_eq!(value(r#"{"base": 2, "value": "-101"}"#), Some(-5));
    assert_eq!(value(r#"{"base": 8, "value": "755"}"#), Some(493));
    assert_eq!(value(r#"{"value": "CaFe", "base": 16}"#), Some(0xcafe));
    assert_eq!(value("36893488147419103232"), Some(1 << 65));
    assert_eq!(value("1000000000000000000000000000000000000000000"), None);
}

#[test]
fn wrong_shapes_are_refused_at_their_line() {
    for (field_type, complaint) in [
        (r#"{"field-type": "int"}"#, "missing property `size`"),
        (r#"{"field-type": "int", "size": 8.0}"#, "expected an integer"),
        (r#"{"field-type": "int", "size": 8, "alignment": null}"#, "expected an integer"),
        (r#"{"field-type": "int", "size": 8, "size": 8}"#, "duplicate key `size`"),
        (r#"{"field-type": "int", "size": {"base": 2, "value": "12"}}"#, "digits of its base"),
        (r#"{"field-type": "int", "size": {"value": "+8"}}"#, "digits of its base"),
        (r#"{"field-type": "textsequence", "length": "n"}"#, "expected an array"),
        ("[]", "expected an object"),
    ] {
        let text = format!("\n{}", with_alias(&format!("\n{field_type}")));
        let error = Metadata::from_bytes(text.as_bytes()).unwrap_err().to_string();
        assert!(error.ends_with(&format!("{complaint} at line 3")), "{field_type}: {error}");
    }
    assert!(Metadata::from_bytes(br#"{"CTF 2": []}"#).is_err());
}

#[test]
fn any_spacing_is_read_and_broken_syntax_is_refused() {
    let text = with_alias(r#"{"x": [[ ], { }, "é,:]", {"\"": 1e400}], "field-type": "null"}"#);
    let expected = Metadata::from_bytes(text.as_bytes()).unwrap();
    let spaced = format!("\n{}\t", text.replace(": ", "\r\n:\t").replace(", ", " ,"));
    assert_eq!(Metadata::from_bytes(spaced.as_bytes()).unwrap(), expected);
    for (at, _) in text.char_indices() {
        for insert in [",", ":", "[", "}", "\"", "\x0c", "é"] {
            let broken = [&text[..at], insert, &text[at..]].concat();
            if serde_json::from_str::<serde::de::IgnoredAny>(&broken).is_err() {
                assert!(Metadata::from_bytes(broken.as_bytes()).is_err(), "{broken}");
            }
        }
        assert!(Metadata::from_bytes(&text.as_bytes()[..at]).is_err());
    }
}

fn with_alias(field_type: &str) -> String {
    format!(
        r#"["CTF 2", {{"fragment": "field-type-alias", "name": "a", "field-type": {field_type}}}]"#
    )
}

#[test]
fn depth_costs_little_stack() {
    let nested = |depth| {
        let opening = r#"{"field-type": "array", "length": 1, "element-field-type": "#;
        with_alias(&format!("{}\"u8\"{}", opening.repeat(depth), "}".repeat(depth)))
    };
    let work = move || {
        let read = |depth| Metadata::from_bytes(nested(depth).as_bytes());
        let refusal = |depth| read(depth).unwrap_err().to_string();
        assert!(read(MAX_FIELD_CLASS_DEPTH - 1).unwrap().to_text(Spacing::Pretty).is_ok());
        assert!(refusal(MAX_FIELD_CLASS_DEPTH).contains("MAX_FIELD_CLASS_DEPTH"));
        assert!(refusal(MAX_JSON_DEPTH - 2).contains("MAX_FIELD_CLASS_DEPTH"));
        assert!(refusal(MAX_JSON_DEPTH - 1).contains("MAX_JSON_DEPTH"));
        assert!(serde_json::from_str::<Metadata>(&nested(100_000)).is_err());

        let wrap = |inner, _| Struct::new().field("a", Array::new(1, inner)).into();
        let deep = (0..100_000).fold(FieldType::from("u8"), wrap);
        let metadata = Metadata::new().with(FieldTypeAlias::new("deep", deep));
        let error = metadata.to_text(Spacing::Compact).unwrap_err();
        assert!(error.to_string().contains("MAX_FIELD_CLASS_DEPTH"));
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap();
}
