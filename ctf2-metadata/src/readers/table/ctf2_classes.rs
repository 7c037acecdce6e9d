//! The classes of CTF 2.

use super::{CRASHES, FINE, MISREADS, REFUSES, UNTRIED};
use crate::readers::example_templates::PAYLOAD;
use crate::readers::quirk::Trigger::Ctf2;
use crate::readers::quirk::{Construct, Quirk};

pub(super) static ROWS: &[Quirk] = &[
    Quirk::new(Ctf2(Construct::WideField), [FINE, REFUSES, FINE, UNTRIED])
        .what("a fixed-length field of more than 64 bits")
        .same_bits("describe it as a BLOB, or as several fields")
        .example(
            PAYLOAD,
            r#"{"name": "x", "field-class": {"type": "fixed-length-unsigned-integer", "length": «72|8»,
            "byte-order": "little-endian"}}"#,
            "‹01›",
        ),
    Quirk::new(Ctf2(Construct::HalfFloat), [FINE, CRASHES, FINE, UNTRIED])
        .what("a floating point number of 16 bits")
        .same_bits("describe it as an integer")
        .example(
            PAYLOAD,
            r#"{"name": "x", "field-class": {"type": "fixed-length-«floating-point-number|unsigned-integer»", "length": 16,
            "byte-order": "little-endian"}}"#,
            "‹00 00›",
        ),
    Quirk::new(Ctf2(Construct::HugeAlignment), [FINE, CRASHES, FINE, UNTRIED])
        .what("a fixed-length field aligned to 2^32 bits or more")
        .new_format("lower the alignment")
        .example(
            PAYLOAD,
            r#"{"name": "x", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8,
            "byte-order": "little-endian", "alignment": «4294967296|8»}}"#,
            "‹01›",
        ),
    Quirk::new(Ctf2(Construct::MappingBeyondSign), [FINE, REFUSES, FINE, UNTRIED])
        .what("a mapping below 0 on an unsigned integer, or from 2^63 on a signed one")
        .same_bits("keep to the values that the field can have")
        .example(
            PAYLOAD,
            r#"{"name": "x", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8,
            "byte-order": "little-endian", "mappings": {"low": [[«-1|0», 1]]}}}"#,
            "‹01›",
        ),
    Quirk::new(Ctf2(Construct::FlagBeyondLength), [FINE, REFUSES, FINE, UNTRIED])
        .what("a flag on a bit that its bit map does not have")
        .same_bits("keep to the bits that the field has")
        .example(
            PAYLOAD,
            r#"{"name": "x", "field-class": {"type": "fixed-length-bit-map", "length": 8,
            "byte-order": "little-endian", "flags": {"high": [[7, «8|7»]]}}}"#,
            "‹01›",
        ),
    Quirk::new(Ctf2(Construct::NullInName), [FINE, MISREADS, FINE, UNTRIED])
        .what("a member name with a null character")
        .same_bits("rename the member")
        .example(PAYLOAD, r#"{"name": "a«\u0000|_»b", "field-class": "u8"}"#, "‹01›"),
    Quirk::new(Ctf2(Construct::OverlapInOption), [FINE, CRASHES, FINE, UNTRIED])
        .what("an option whose own ranges overlap")
        .same_bits("merge the ranges")
        .example(
            PAYLOAD,
            r#"{"name": "tag", "field-class": "u8"},
            {"name": "v", "field-class": {"type": "variant",
            "selector-field-location": {"path": ["tag"]}, "options": [
            {"selector-field-ranges": [[0, «2], [1, |»3]], "field-class": "u8"}]}}"#,
            "‹00 01›",
        ),
    Quirk::new(Ctf2(Construct::RangeAcrossSign), [FINE, CRASHES, FINE, UNTRIED])
        .what("a selector range across 0 for an unsigned selector, or across 2^63 for a signed one")
        .same_bits("keep to the values that the selector can have")
        .example(
            PAYLOAD,
            r#"{"name": "tag", "field-class": "u8"},
            {"name": "v", "field-class": {"type": "variant",
            "selector-field-location": {"path": ["tag"]}, "options": [
            {"selector-field-ranges": [[«-1|0», 1]], "field-class": "u8"}]}}"#,
            "‹00 01›",
        ),
    Quirk::new(Ctf2(Construct::BooleanWithRanges), [FINE, CRASHES, FINE, UNTRIED])
        .what("an optional with a boolean selector and ranges")
        .same_bits("remove `selector-field-ranges`")
        .example(
            PAYLOAD,
            r#"{"name": "on", "field-class": {"type": "fixed-length-boolean", "length": 8,
            "byte-order": "little-endian"}},
            {"name": "x", "field-class": {"type": "optional",
            "selector-field-location": {"path": ["on"]},
            «"selector-field-ranges": [[1, 1]],|» "field-class": "u8"}}"#,
            "‹01 01›",
        ),
    Quirk::new(Ctf2(Construct::RepeatedNull), [FINE, MISREADS, FINE, UNTRIED])
        .what("a field location with two `null`s in a row (it may refuse one too)")
        .same_bits("give the location an `origin`")
        .example(
            PAYLOAD,
            r#"{"name": "n", "field-class": "u8"},
            {"name": "outer", "field-class": {"type": "structure", "member-classes": [
            {"name": "inner", "field-class": {"type": "structure", "member-classes": [
            {"name": "n", "field-class": "u8"},
            {"name": "text", "field-class": {"type": "dynamic-length-string",
            "length-field-location": {«"path": [null, null, "n"]|"origin": "event-record-payload", "path": ["n"]»}}}]}}]}}"#,
            "‹01 00 41›",
        ),
    Quirk::new(Ctf2(Construct::NullWithOrigin), [FINE, CRASHES, FINE, UNTRIED])
        .what("a field location with an `origin` and a `null`")
        .same_bits("remove each `null` with the name before it")
        .example(
            PAYLOAD,
            r#"{"name": "n", "field-class": "u8"},
            {"name": "inner", "field-class": {"type": "structure"}},
            {"name": "text", "field-class": {"type": "dynamic-length-string",
            "length-field-location": {"origin": "event-record-payload", "path": [«"inner", null, |»"n"]}}}"#,
            "‹01 41›",
        ),
    Quirk::new(Ctf2(Construct::TargetMayBeAbsent), [FINE, REFUSES, FINE, UNTRIED])
        .what("a field location that leads into an earlier optional, or into only some options of \
               a variant")
        .new_format("put the dependent field in the optional, or the target in every option")
        .example(
            PAYLOAD,
            r#"{"name": "tag", "field-class": "u8"},
            {"name": "n", "field-class": {"type": "variant",
            "selector-field-location": {"path": ["tag"]}, "options": [
            {"selector-field-ranges": [[0, 0]], "field-class": {"type": "structure", "member-classes": [
            {"name": "size", "field-class": "u8"}]}},
            {"selector-field-ranges": [[1, 1]], "field-class": {"type": "structure", "member-classes": [
            {"name": "«other|size»", "field-class": "u8"}]}}]}},
            {"name": "text", "field-class": {"type": "dynamic-length-string",
            "length-field-location": {"path": ["n", "size"]}}}"#,
            "‹00 01 41›",
        ),
    Quirk::new(Ctf2(Construct::EmptyBlob), [FINE, CRASHES, FINE, UNTRIED])
        .what("a static-length BLOB of length 0")
        .same_bits("describe it as a static-length string of length 0")
        .example(
            PAYLOAD,
            r#"{"name": "x", "field-class": "u8"},
            {"name": "rest", "field-class": {"type": "static-length-«blob|string»", "length": 0}}"#,
            "‹01›",
        ),
    Quirk::new(Ctf2(Construct::NumberAfterSigned), [FINE, MISREADS, FINE, UNTRIED])
        .what("a signed selector whose next member is a number or a boolean")
        .same_bits("make the selector unsigned, with the ranges that its bits then have")
        .example(
            PAYLOAD,
            r#"{"name": "tag", "field-class": "«s8|u8»"}, {"name": "next", "field-class": "u8"},
            {"name": "v", "field-class": {"type": "variant", "selector-field-location": {"path": ["tag"]},
            "options": [{"selector-field-ranges": [[0, 0]], "field-class": "u8"},
            {"selector-field-ranges": [[1, 1]], "field-class": "s8"}]}}"#,
            "‹01 00 ff›",
        ),
    Quirk::new(Ctf2(Construct::NumberAfterBoolean), [FINE, CRASHES, FINE, UNTRIED])
        .what("a boolean selector whose next member is a number or a boolean")
        .same_bits("make the selector an unsigned integer, and give the optional the ranges from 1 up")
        .example(
            PAYLOAD,
            r#"{"name": "on", "field-class": «{"type": "fixed-length-boolean", "length": 8,
            "byte-order": "little-endian"}|"u8"»}, {"name": "next", "field-class": "u8"},
            {"name": "x", "field-class": {"type": "optional", "field-class": "u8",
            "selector-field-location": {"path": ["on"]}«|, "selector-field-ranges": [[1, 255]]»}}"#,
            "‹01 00 05›",
        ),
    Quirk::new(Ctf2(Construct::ChoiceInSignedVariant), [FINE, CRASHES, FINE, UNTRIED])
        .what("a variant with a signed selector that holds a variant or an optional")
        .same_bits("make the outer selector unsigned, with the ranges that its bits then have")
        .example(
            PAYLOAD,
            r#"{"name": "tag", "field-class": "«s8|u8»"},
            {"name": "v", "field-class": {"type": "variant", "selector-field-location": {"path": ["tag"]},
            "options": [{"selector-field-ranges": [[0, 0]], "field-class":
            {"type": "variant", "selector-field-location": {"path": ["tag"]},
            "options": [{"selector-field-ranges": [[0, 0]], "field-class": "u8"}]}}]}}"#,
            "‹00 05›",
        ),
    Quirk::new(Ctf2(Construct::EscapedLabel), [FINE, FINE, FINE, REFUSES])
        .what("an option whose label has a leading `_` that its name lacks")
        .same_bits("stay with TSDL")
        .example(
            PAYLOAD,
            r#"{"name": "tag", "field-class": {"type": "fixed-length-unsigned-integer", "length": 8,
            "byte-order": "little-endian", "mappings": {"«_|»a": [[0, 0]]}}},
            {"name": "v", "field-class": {"type": "variant", "selector-field-location": {"path": ["tag"]},
            "options": [{"name": "a", "selector-field-ranges": [[0, 0]], "field-class": "u8"}]}}"#,
            "‹00 05›",
        ),
];
