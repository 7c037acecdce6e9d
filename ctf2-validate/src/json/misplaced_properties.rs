//! Properties that are written one level above or below the object to which they belong.

use ctf2_diagnostics::Applicability::Unsafe;
use ctf2_diagnostics::Finding;
use ctf2_diagnostics::wording::{list, quoted};

use super::edits;
use super::tree::{Kind, Node};

/// What a dialect calls an object, and the keys that it can have.
#[derive(Debug)]
pub(crate) struct Shape {
    what: &'static str,
    keys: Vec<&'static str>,
}

impl Shape {
    /// An object that can have the keys of all `groups`.
    pub(crate) fn new<'a>(
        what: &'static str,
        groups: impl IntoIterator<Item = &'a &'static [&'static str]>,
    ) -> Self {
        Self { what, keys: groups.into_iter().flat_map(|group| group.iter().copied()).collect() }
    }
}

/// Gives the shape of any object of one dialect. The name of an alias may stand for any field
/// class, so its shape has the keys of them all.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shapes(pub(crate) fn(Node) -> Option<Shape>);

impl Shapes {
    /// The advice on where to move `key`, which `object` cannot have, if it has a home nearby.
    pub(crate) fn advice(self, object: Node, key: &str) -> Option<String> {
        let (above, below): (Vec<_>, Vec<_>) =
            self.homes(object, key).partition(|(home, ..)| home.span().start < object.span().start);
        let up = above.first().map(|(.., what)| format!("up, into the {what} that holds this"));
        let down = below.first().map(|&(first, _, what)| {
            let keys = Vec::from_iter(below.iter().filter_map(|it| it.0.key()));
            match (first.as_str(), first.parent().filter(|it| it.kind() == Kind::Array)) {
                (Some(alias), _) if below.len() == 1 => {
                    format!(
                        "down, into a {what} written out in place of the alias {}",
                        quoted(&alias)
                    )
                }
                (_, Some(array)) => {
                    format!("down, into the {what} that it is meant for in {}", array.subject())
                }
                _ => format!("down, into {}", list(keys.iter().map(|it| &**it), "or")),
            }
        });
        let ways = Vec::from_iter(up.into_iter().chain(down));
        (!ways.is_empty()).then(|| format!("move it one level {}", ways.join("; or ")))
    }

    /// Offers to move `property` of `object` to its home, if it has exactly one.
    pub(crate) fn offer_move(self, finding: Finding, object: Node, property: Node) -> Finding {
        let key = property.key().unwrap_or_default();
        match Vec::from_iter(self.homes(object, &key))[..] {
            [(home, ..)] if home.kind() == Kind::Object => {
                let (home, item) = (home.span(), property.item_span());
                finding.fix_with(Unsafe, move |text, _| {
                    let added = edits::append(text, home, &edits::copy(text, item))?;
                    Some(vec![added, edits::remove(text, item)])
                })
            }
            _ => finding,
        }
    }

    /// The neighbours of `object` that can have `key` and lack it: each with the key, and what it is.
    pub(crate) fn homes<'a>(
        self,
        object: Node<'a>,
        key: &str,
    ) -> impl Iterator<Item = (Node<'a>, &'static str, &'static str)> {
        self.neighbours(object).filter_map(move |home| {
            let shape = self.0(home)?;
            let key = shape.keys.into_iter().find(|it| *it == key)?;
            (!has(home, key)).then_some((home, key, shape.what))
        })
    }

    /// Whether a neighbour has the `key` that `object` lacks, and cannot have it.
    pub(crate) fn is_held_nearby(self, object: Node, key: &str) -> bool {
        self.neighbours(object).any(|it| {
            it.peek(key).is_some() && self.0(it).is_some_and(|shape| !shape.keys.contains(&key))
        })
    }

    /// The object that holds `object`, and what `object` rightly holds, directly or in an array.
    fn neighbours(self, object: Node<'_>) -> impl Iterator<Item = Node<'_>> {
        let holder = object
            .parent()
            .and_then(|it| if it.kind() == Kind::Array { it.parent() } else { Some(it) });
        let keys = self.0(object).map(|it| it.keys).unwrap_or_default();
        let properties = object
            .first_children()
            .filter(move |it| it.key().is_some_and(|key| keys.contains(&&*key)));
        holder.into_iter().chain(properties.flat_map(|property| {
            let elements =
                property.first_children().filter(move |_| property.kind() == Kind::Array);
            std::iter::once(property).chain(elements)
        }))
    }
}

/// The properties of a cached object are not in the tree, so its text is searched.
fn has(object: Node, key: &str) -> bool {
    match object.cache_index() {
        Some(_) => object.text().contains(&format!("\"{key}\"")),
        None => object.peek(key).is_some(),
    }
}
