//! Which keys an object can have, given its `type` or its place. The lists are the model's.

use ctf2_diagnostics::{Findings, Span};
use ctf2_model::{
    ClockOffset, CustomClockOrigin, FieldClass, FieldLocation, Fragment, Member, VariantOption,
};

use crate::json::{Kind, Node, Shape, Shapes, Tree};

/// The groups of keys that one kind of object can have.
pub(super) type Keys = &'static [&'static [&'static str]];

pub(super) const SHAPES: Shapes = Shapes(shape_of);

/// The keys of the field class that has this `type`.
pub(super) fn class_keys(name: &str) -> Option<Keys> {
    keys_among(FieldClass::KEYS_BY_TYPE, name)
}

/// What messages call the fragment that has this `type`, and its keys.
pub(super) fn fragment_keys(name: &str) -> Option<(&'static str, Keys)> {
    let what = match name {
        "preamble" => "preamble",
        "field-class-alias" => "field class alias",
        "trace-class" => "trace class",
        "clock-class" => "clock class",
        "data-stream-class" => "data stream class",
        "event-record-class" => "event record class",
        _ => return None,
    };
    Some((what, keys_among(Fragment::KEYS_BY_TYPE, name)?))
}

fn keys_among(types: &'static [(&str, &[&str])], name: &str) -> Option<Keys> {
    types.iter().find(|(known, _)| *known == name).map(|(_, keys)| std::slice::from_ref(keys))
}

fn shape_of(node: Node) -> Option<Shape> {
    let Some(parent) = node.parent() else {
        let (what, keys) = fragment_keys(&node.peek("type")?.as_str()?)?;
        return Some(Shape::new(what, keys));
    };
    let key = node.key().or_else(|| parent.key())?;
    let (what, keys): (_, Keys) = match (&*key, node.kind()) {
        (key, Kind::String) if key.ends_with("field-class") => {
            let all = FieldClass::KEYS_BY_TYPE.iter().map(|(_, keys)| keys);
            return Some(Shape::new("field class", all));
        }
        (key, Kind::Object) if key.ends_with("field-class") => ("field class", keys_by_type(node)?),
        (key, Kind::Object) if key.ends_with("field-location") => {
            ("field location", &[FieldLocation::KEYS])
        }
        ("member-classes", Kind::Object) => ("member", &[Member::KEYS]),
        ("options", Kind::Object) => ("option", &[VariantOption::KEYS]),
        ("offset-from-origin", Kind::Object) => ("clock offset", &[ClockOffset::KEYS]),
        ("origin", Kind::Object) => ("clock origin", &[CustomClockOrigin::KEYS]),
        _ => return None,
    };
    Some(Shape::new(what, keys))
}

fn keys_by_type(class: Node) -> Option<Keys> {
    if class.cache_index().is_none() {
        let Some(name) = class.peek("type") else { return Some(&[&["type"]]) };
        return class_keys(&name.as_str()?);
    }
    // The properties of a cached class are not in the tree, so its short text is parsed again.
    let mut tree = Tree::new(class.text());
    tree.parse(Span::new(0, class.text().len()), None, &mut Findings::default());
    keys_by_type(tree.root()?)
}
