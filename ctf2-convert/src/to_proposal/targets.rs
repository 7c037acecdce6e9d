//! Finds the fields that a location leads to, and the names by which the proposal reaches them.

use ctf2_model::Scope;
use ctf2_validate::conversion::{Notes, ProposalNotes, Substitute};
use ctf2_validate::resolved::{Class, Kind, Name};

/// One use of a class: the number of its scope in the trace, then the index of each child entered.
pub(super) type Address = Vec<usize>;

/// The class of one scope of one fragment.
#[derive(Clone, Copy)]
pub(super) struct Root<'a> {
    pub(super) scope: Scope,
    pub(super) number: usize,
    pub(super) class: &'a Class,
}

/// A class that holds the current one, and the index of the child that leads there.
pub(super) type Frame<'a> = (&'a Class, usize);

/// A field that a location can mean.
pub(super) struct Target<'a> {
    pub(super) class: &'a Class,
    pub(super) address: Address,
    pub(super) frames: Vec<Frame<'a>>,
}

/// The fields that `path` leads to from `root`, seen from inside the classes that are `open`.
/// Also gives the number of options that were tried on the way.
pub(super) fn targets<'a>(
    root: Root<'a>,
    path: &[Name],
    open: &[Frame<'a>],
) -> (Vec<Target<'a>>, usize) {
    let mut search = Search { root, frames: Vec::new(), found: Vec::new(), options_tried: 0 };
    search.enter(root.class, path, open);
    (search.found, search.options_tried)
}

struct Search<'a> {
    root: Root<'a>,
    frames: Vec<Frame<'a>>,
    found: Vec<Target<'a>>,
    options_tried: usize,
}

impl<'a> Search<'a> {
    fn enter(&mut self, class: &'a Class, path: &[Name], open: &[Frame<'a>]) {
        let current = open.first().map(|frame| frame.1);
        let mut descend = |index: usize, child: &'a Class, path: &[Name]| {
            self.frames.push((class, index));
            self.enter(child, path, if current == Some(index) { &open[1..] } else { &[] });
            self.frames.pop();
        };
        match (&class.kind, path) {
            (Kind::Structure(structure), [name, rest @ ..]) => {
                if let Some(index) = structure.position(name) {
                    descend(index, &structure.members[index].class, rest);
                }
            }
            (Kind::Variant(variant), _) => {
                let options = current.map_or(0..variant.options.len(), |it| it..it + 1);
                options
                    .clone()
                    .for_each(|index| descend(index, &variant.options[index].class, path));
                self.options_tried += options.len();
            }
            (Kind::Optional(optional), _) => descend(0, &optional.content, path),
            (Kind::Array(array), _) if current.is_some() => descend(0, &array.element, path),
            (Kind::Integer(_) | Kind::Boolean(_) | Kind::Blob(_), []) => {
                let indexes = self.frames.iter().map(|frame| frame.1);
                let address = std::iter::once(self.root.number).chain(indexes).collect();
                self.found.push(Target { class, address, frames: self.frames.clone() });
            }
            _ => {}
        }
    }
}

/// The one member of a structure that a conversion from the proposal put around it.
pub(super) fn unwrapped(class: &Class) -> Option<&Class> {
    match class.members() {
        [member]
            if member.attributes.is_empty() && substitute(class) == Some(Substitute::Wrapper) =>
        {
            Some(&member.class)
        }
        _ => None,
    }
}

/// Why a conversion added `class`. If the user has since given it attributes, it counts as theirs.
pub(super) fn substitute(class: &Class) -> Option<Substitute> {
    ProposalNotes::peek(&class.attributes).filter(|_| class.attributes.len() == 1)?.field_type
}

/// The names that the proposal enters on the way through `frames` and into `class`.
pub(super) fn names(frames: &[Frame<'_>], class: &Class) -> Vec<String> {
    let mut names = Vec::new();
    for &(holder, index) in frames {
        names.extend(union_names(holder));
        if let (Some(member), None) = (holder.members().get(index), unwrapped(holder)) {
            names.push(member.name.to_string());
        }
    }
    names.extend(union_names(class));
    names
}

/// The names of the union fields that `class` was kept for.
pub(super) fn union_names(class: &Class) -> impl ExactSizeIterator<Item = String> + use<> {
    let notes = ProposalNotes::peek(&class.attributes).unwrap_or_default();
    notes.unions.into_iter().map(|union| union.name)
}
