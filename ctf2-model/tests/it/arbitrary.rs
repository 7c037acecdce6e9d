//! Seeded ratified models of every shape, whether they make sense or not.

use ctf2_model::*;
use fastrand::Rng;

pub(crate) struct Arbitrary(pub(crate) Rng);

impl Arbitrary {
    pub(crate) fn metadata(&mut self) -> Metadata {
        (0..self.0.usize(1..5)).map(|_| self.fragment()).collect()
    }

    fn some<T, C: FromIterator<T>>(&mut self, make: impl Fn(&mut Self) -> T) -> C {
        (0..self.0.usize(..4)).map(|_| make(self)).collect()
    }

    fn maybe<T>(&mut self, make: impl Fn(&mut Self) -> T) -> Option<T> {
        self.0.bool().then(|| make(self))
    }

    fn one_of<T: Copy>(&mut self, values: &[T]) -> T {
        values[self.0.usize(..values.len())]
    }

    fn text(&mut self) -> String {
        self.some(|it| {
            it.one_of(&["a", "type", "é", "😀", "\"", "\\", "\n", "\x1e", "\x7f", "\0", ", ", "["])
        })
    }

    fn unsigned(&mut self) -> u64 {
        let any = self.0.u64(..);
        self.one_of(&[0, 1, 8, u64::MAX, any])
    }

    fn integer(&mut self) -> Integer {
        let values = [self.unsigned().into(), self.0.i64(..).into(), Integer::MIN];
        self.one_of(&values)
    }

    fn value(&mut self) -> Value {
        let text = serde_json::to_string(&self.text()).unwrap();
        let object = format!(r#"{{"z": {text}, "a": [1.50, {{}}]}}"#);
        Value::from_json(self.one_of(&[
            "null",
            "-0",
            "1e400",
            "123456789012345678901234567890",
            &text,
            &object,
        ]))
        .unwrap()
    }

    fn map<V>(&mut self, make: impl Fn(&mut Self) -> V) -> Map<V> {
        self.some(|it| (it.text(), make(it)))
    }

    fn annotations(&mut self) -> (Attributes, Extensions) {
        self.maybe(|it| (it.map(Self::value), it.map(|it| it.map(Self::value)))).unwrap_or_default()
    }

    fn identity(&mut self) -> [Option<String>; 3] {
        [(); 3].map(|()| self.maybe(Self::text))
    }

    fn ranges(&mut self) -> RangeSet {
        self.some(|it| IntegerRange::new(it.integer(), it.integer()))
    }

    fn alignment(&mut self) -> Alignment {
        Alignment::new(self.one_of(&[1, 8, 1 << 63])).unwrap()
    }

    fn bits(&mut self) -> Bits {
        let mut bits = Bits::new(self.unsigned(), self.one_of(ByteOrder::ALL));
        bits.bit_order = self.maybe(|it| it.one_of(BitOrder::ALL));
        bits.alignment(self.alignment())
    }

    fn location(&mut self) -> FieldLocation {
        let path: Vec<_> =
            self.some(|it| it.maybe(Self::text).map_or(PathElement::Parent, Into::into));
        let mut location = FieldLocation::new(path);
        location.origin = self.maybe(|it| it.one_of(Scope::ALL));
        location
    }

    fn scalar(&mut self) -> FieldClass {
        let (bits, length, location) = (self.bits(), self.unsigned(), self.location());
        let (mappings, encoding) = (self.map(Self::ranges), self.one_of(Encoding::ALL));
        let base = DisplayBase::try_from(self.one_of(&[2, 8, 10, 16])).unwrap();
        let roles: Roles = self.some(|it| it.one_of(Role::ALL));
        match self.0.u8(..14) {
            0 => FixedLengthBitArray::new(bits).into(),
            1 => FixedLengthBitMap::new(bits, mappings).into(),
            2 => FixedLengthBoolean::new(bits).into(),
            3 => FixedLengthFloatingPointNumber::new(bits).into(),
            4 => FixedLengthUnsignedInteger::new(bits)
                .preferred_display_base(base)
                .mappings(mappings)
                .roles(roles)
                .into(),
            5 => FixedLengthSignedInteger::new(bits)
                .preferred_display_base(base)
                .mappings(mappings)
                .into(),
            6 => VariableLengthUnsignedInteger::new()
                .preferred_display_base(base)
                .mappings(mappings)
                .roles(roles)
                .into(),
            7 => VariableLengthSignedInteger::new()
                .preferred_display_base(base)
                .mappings(mappings)
                .into(),
            8 => NullTerminatedString::new().encoding(encoding).into(),
            9 => StaticLengthString::new(length).encoding(encoding).into(),
            10 => DynamicLengthString::new(location).encoding(encoding).into(),
            11 => StaticLengthBlob::new(length).media_type(self.text()).roles(roles).into(),
            12 => DynamicLengthBlob::new(location).media_type(self.text()).into(),
            _ => FieldClass::Alias(self.text()),
        }
    }

    fn field_class(&mut self, depth: u8) -> FieldClass {
        let inner = |it: &mut Self| it.field_class(depth + 1);
        let (location, alignment) = (self.location(), self.alignment());
        let mut class = match self.0.u8(..8 + 4 * depth) {
            0 => {
                let members: Vec<_> = self.some(|it| {
                    let mut member = Member::new(it.text(), inner(it));
                    (member.attributes, member.extensions) = it.annotations();
                    member
                });
                Structure::new().minimum_alignment(alignment).member_classes(members).into()
            }
            1 => StaticLengthArray::new(self.unsigned(), inner(self))
                .minimum_alignment(alignment)
                .into(),
            2 => DynamicLengthArray::new(location, inner(self)).minimum_alignment(alignment).into(),
            3 => {
                let mut optional = Optional::new(location, inner(self));
                optional.selector_field_ranges = self.maybe(Self::ranges);
                optional.into()
            }
            4 => {
                let options: Vec<_> = self.some(|it| {
                    let mut option = VariantOption::new(it.ranges(), inner(it));
                    option.name = it.maybe(Self::text);
                    (option.attributes, option.extensions) = it.annotations();
                    option
                });
                Variant::new(location, options).into()
            }
            _ => self.scalar(),
        };
        if let Some((attributes, extensions)) = class.annotations_mut() {
            (*attributes, *extensions) = self.annotations();
        }
        class
    }

    fn scope(&mut self) -> Option<FieldClass> {
        self.maybe(|it| it.field_class(0))
    }

    fn clock_class(&mut self) -> ClockClass {
        let mut clock = ClockClass::new(self.text(), self.unsigned());
        [clock.namespace, clock.name, clock.uid] = self.identity();
        clock.description = self.maybe(Self::text);
        (clock.precision, clock.accuracy) =
            (self.maybe(Self::unsigned), self.maybe(Self::unsigned));
        let custom =
            |it: &mut Self| CustomClockOrigin::new(it.text(), it.text()).namespace(it.text());
        clock.origin = self.maybe(|it| it.maybe(custom).map_or(ClockOrigin::UnixEpoch, Into::into));
        clock.offset_from_origin(ClockOffset::new().seconds(self.integer()).cycles(self.unsigned()))
    }

    fn fragment(&mut self) -> Fragment {
        let (attributes, extensions) = self.annotations();
        match self.0.u8(..6) {
            0 => {
                let mut preamble = Preamble::default();
                preamble.uuid = self.maybe(|it| Uuid(it.0.u128(..).to_le_bytes()));
                preamble.attributes(attributes).extensions(extensions).into()
            }
            1 => FieldClassAlias::new(self.text(), self.field_class(0))
                .attributes(attributes)
                .extensions(extensions)
                .into(),
            2 => {
                let entry = |it: &mut Self| {
                    it.maybe(Self::text).map_or(it.integer().into(), EnvironmentValue::String)
                };
                let mut class = TraceClass::new().environment(self.map(entry));
                [class.namespace, class.name, class.uid] = self.identity();
                class.packet_header_field_class = self.scope();
                class.attributes(attributes).extensions(extensions).into()
            }
            3 => self.clock_class().attributes(attributes).extensions(extensions).into(),
            4 => {
                let mut class = DataStreamClass::new(self.unsigned());
                [class.namespace, class.name, class.uid] = self.identity();
                class.default_clock_class_id = self.maybe(Self::text);
                class.packet_context_field_class = self.scope();
                class.event_record_header_field_class = self.scope();
                class.event_record_common_context_field_class = self.scope();
                class.attributes(attributes).extensions(extensions).into()
            }
            _ => {
                let mut class =
                    EventRecordClass::new(self.unsigned()).data_stream_class_id(self.unsigned());
                [class.namespace, class.name, class.uid] = self.identity();
                class.specific_context_field_class = self.scope();
                class.payload_field_class = self.scope();
                class.attributes(attributes).extensions(extensions).into()
            }
        }
    }
}
