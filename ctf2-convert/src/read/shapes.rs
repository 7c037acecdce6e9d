//! Which object of the proposal can have which keys, to tell where a misplaced one belongs.

use ctf2_model::proposal::FieldType;
use ctf2_validate::internal::json::{Kind, Node, Shape, Shapes};

use super::field_types::properties;
use super::fragments::{COMMON, EVENT_KEYS, STREAM_KEYS, TRACE_KEYS};
use super::objects::Keys;
use super::{clocks, tags};

pub(super) const ALIAS_KEYS: Keys = &[COMMON, &["name", "field-type"]];
pub(super) const FIELD_KEYS: Keys = &[&["name", "field-type", "user-attrs"]];
pub(super) const PATH_KEYS: Keys = &[&["scope", "path"]];

pub(super) const SHAPES: Shapes = Shapes(shape_of);

fn shape_of(node: Node) -> Option<Shape> {
    let parent = node.parent()?;
    let Some(key) = node.key().or_else(|| parent.key()) else { return fragment_shape(node) };
    let is_type = |it: Node| it.key().is_some_and(|key| key.ends_with("field-type"));
    let (what, keys) = match (&*key, node.kind()) {
        // In a field type, the key `field-type` gives the kind and not an alias.
        (key, Kind::String) if is_type(node) && !(key == "field-type" && is_type(parent)) => {
            let all = FieldType::KINDS.iter().flat_map(|kind| properties(kind).0);
            return Some(Shape::new("field type", all));
        }
        (_, Kind::Object) if is_type(node) => {
            ("field type", properties(&node.peek("field-type")?.as_str()?).0)
        }
        ("fields", Kind::Object) => ("field", FIELD_KEYS),
        ("choices", Kind::Object) => ("choice", FIELD_KEYS),
        ("tags", Kind::Object) => ("tag", tags::keys(&node.peek("tag")?.as_str()?)),
        ("path" | "length" | "tag", Kind::Object) if node.peek("value").is_none() => {
            ("absolute field path", PATH_KEYS)
        }
        _ => return None,
    };
    Some(Shape::new(what, keys))
}

fn fragment_shape(node: Node) -> Option<Shape> {
    let (what, keys): (_, Keys) = match &*node.peek("fragment")?.as_str()? {
        "field-type-alias" => ("field type alias", ALIAS_KEYS),
        "trace-class" => ("trace class", &[COMMON, TRACE_KEYS]),
        "data-stream-clock-class" => ("clock class", &[COMMON, clocks::KEYS]),
        "data-stream-class" => ("data stream class", &[COMMON, STREAM_KEYS]),
        "event-record-class" => ("event record class", &[COMMON, EVENT_KEYS]),
        _ => return None,
    };
    Some(Shape::new(what, keys))
}
