//! The schemas of the ratified values that are not declared as objects.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::{define, powers_of_two};
use crate::{
    Alignment, ClockOrigin, CustomClockOrigin, DataStreamClassId, DisplayBase, EnvironmentValue,
    EventRecordClassId, Integer, IntegerRange, Map, PathElement, RangeSet, Uuid, Value, Version,
};

define!(Alignment, |_| json_schema!({"description": "A power of two.", "enum": powers_of_two(0)}));
define!(DisplayBase, inline, |_| json_schema!({"enum": [2, 8, 10, 16]}));
define!(Version, inline, |_| json_schema!({"const": u64::from(Version)}));
define!(DataStreamClassId, inline, numeric_id);
define!(EventRecordClassId, inline, numeric_id);
define!(PathElement, inline, |_| json_schema!({"type": ["string", "null"]}));
define!(Value, inline, |_| true.into());

define!(Integer, inline, |_| {
    json_schema!({"type": "integer", "minimum": Integer::MIN, "maximum": Integer::MAX})
});

define!(EnvironmentValue, inline, |_| {
    json_schema!({"type": ["string", "integer"], "minimum": Integer::MIN, "maximum": Integer::MAX})
});

define!(Uuid, inline, |_| {
    let byte = json_schema!({"type": "integer", "minimum": 0, "maximum": u8::MAX});
    json_schema!({"type": "array", "items": byte, "minItems": 16, "maxItems": 16})
});

define!(IntegerRange, inline, |generator| {
    json_schema!({
        "description": "The least and the greatest value, both included.",
        "type": "array",
        "items": generator.subschema_for::<Integer>(),
        "minItems": 2,
        "maxItems": 2,
    })
});

define!(RangeSet, |generator| {
    json_schema!({
        "description": "A set of integers, as ranges that may overlap (§5.3.2).",
        "type": "array",
        "items": generator.subschema_for::<IntegerRange>(),
        "minItems": 1,
    })
});

define!(ClockOrigin, inline, |generator| {
    json_schema!({
        "if": {"type": "object"},
        "then": generator.subschema_for::<CustomClockOrigin>(),
        "else": {"const": ClockOrigin::UNIX_EPOCH},
    })
});

fn numeric_id(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "integer", "minimum": 0, "maximum": u64::MAX, "default": 0})
}

impl<V: JsonSchema> JsonSchema for Map<V> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("MapOf{}", V::schema_name()).into()
    }

    fn schema_id() -> Cow<'static, str> {
        std::any::type_name::<Self>().into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "object", "additionalProperties": generator.subschema_for::<V>()})
    }
}
