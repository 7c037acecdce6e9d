//! Which object of the proposal can have which keys, to tell where a misplaced one belongs.

use ctf2_model::proposal::{AbsolutePath, Field};

use super::objects::{FIELD_TYPES, FRAGMENTS, FromObject, ObjectKind, TAGS, fragment_noun};
use crate::json::{Kind, Node, Shape, Shapes};

pub(super) const SHAPES: Shapes = Shapes(shape_of);

fn shape_of(node: Node) -> Option<Shape> {
    let parent = node.parent()?;
    let kind = |key| node.peek(key)?.as_str();
    let Some(key) = node.key().or_else(|| parent.key()) else {
        let fragment = ObjectKind::find(&FRAGMENTS, &kind("fragment")?)?;
        return Some(Shape::new(fragment_noun(fragment.name), fragment.keys));
    };
    let is_type = |it: Node| it.key().is_some_and(|key| key.ends_with("field-type"));
    let (what, keys) = match (&*key, node.kind()) {
        // In a field type, the key `field-type` gives the kind and not an alias.
        (key, Kind::String) if is_type(node) && !(key == "field-type" && is_type(parent)) => {
            return Some(Shape::new("field type", FIELD_TYPES.iter().flat_map(|it| it.keys)));
        }
        (_, Kind::Object) if is_type(node) => {
            ("field type", ObjectKind::find(&FIELD_TYPES, &kind("field-type")?)?.keys)
        }
        ("fields", Kind::Object) => ("field", Field::PLAIN_KEYS),
        ("choices", Kind::Object) => ("choice", Field::PLAIN_KEYS),
        ("tags", Kind::Object) => ("tag", ObjectKind::find(&TAGS, &kind("tag")?)?.keys),
        ("path" | "length" | "tag", Kind::Object) if node.peek("value").is_none() => {
            ("absolute field path", AbsolutePath::PLAIN_KEYS)
        }
        _ => return None,
    };
    Some(Shape::new(what, keys))
}
