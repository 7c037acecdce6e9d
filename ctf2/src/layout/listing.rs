//! Lists the fields of a scope with their offsets.

use std::sync::Arc;

use ctf2_model::limits::MAX_LAYOUT_FIELDS;
use ctf2_model::{Alignment, Scope};
use ctf2_validate::resolved::{Class, Kind, Location, Substitute, Target};

use super::measure::Extent;
use super::{
    Bounds, Field, FieldId, Offset, Part, PathNode, PathTable, Phase, Ruler, Size, Step, path_text,
};

/// The fields of one scope.
#[derive(Debug)]
pub struct ScopeLayout {
    scope: Scope,
    fields: Vec<Field>,
    omitted: usize,
    /// The index of the last field of each path that could be a length or a selector.
    targets: PathTable<Option<usize>>,
}

impl ScopeLayout {
    /// The scope.
    pub fn scope(&self) -> Scope {
        self.scope
    }

    /// The fields, each before those that lie in it.
    pub fn fields(&self) -> impl ExactSizeIterator<Item = (FieldId, &Field)> {
        let fields = self.fields.iter().enumerate();
        fields.map(|(index, field)| (FieldId { scope: self.scope, index }, field))
    }

    /// The number of fields past `MAX_LAYOUT_FIELDS`, which count towards sizes but are not listed.
    pub fn omitted(&self) -> usize {
        self.omitted
    }

    pub(super) fn path(&self, index: usize) -> Option<String> {
        let parent = |field: &&Field| self.fields.get(field.parent?.index);
        let lineage = std::iter::successors(Some(self.fields.get(index)?), parent);
        let steps = lineage.filter_map(|field| match &field.part {
            Part::Root => None,
            Part::Member(name) => Some(Step::Member(name)),
            Part::Element => Some(Step::Element),
            Part::Option { index, name, .. } => Some(Step::Option(*index, name.as_deref())),
            Part::Content { .. } => Some(Step::Content),
        });
        Some(path_text(self.scope, steps))
    }
}

/// The position between two scopes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cursor {
    pub(super) phase: Phase,
    pub(super) size: Size,
    offset: Option<Offset>,
    has_started: bool,
}

impl Cursor {
    /// Before a packet or a record.
    pub(super) fn start(phase: Phase) -> Self {
        let offset = Some(Offset { anchor: None, bits: 0 });
        Self { phase, size: Size::default(), offset, has_started: false }
    }

    /// Moves past a root structure, and returns where that started.
    pub(super) fn pass_root(&mut self, root: &Class, ruler: &Ruler) -> Spot {
        let mut spot = Spot::following(self.phase, self.offset, root.alignment);
        if std::mem::replace(&mut self.has_started, true) {
            self.size.total += spot.padding;
            self.size.padding += spot.padding;
        } else {
            self.size.padding_before = spot.padding;
            spot.offset = self.offset;
        }
        let body = ruler.body(root, spot.phase);
        self.size.total += body.size;
        self.size.padding += body.padding;
        self.phase = body.end;
        spot
    }
}

/// Where a field starts, and the padding and alignment that led there.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    phase: Phase,
    /// `None` when no earlier anchor is at a fixed distance.
    offset: Option<Offset>,
    padding: Bounds,
    alignment: Alignment,
}

impl Spot {
    fn following(phase: Phase, offset: Option<Offset>, alignment: Alignment) -> Self {
        let padding = phase.padding(alignment);
        let offset = offset.and_then(|offset| offset.after(padding));
        Self { phase: phase.aligned(alignment), offset, padding, alignment }
    }
}

/// Adds to `scopes` those of `roots` that exist.
pub(super) fn extend(
    scopes: &mut Vec<Arc<ScopeLayout>>,
    roots: &[(Scope, &Option<Arc<Class>>)],
    ruler: &Ruler,
    cursor: &mut Cursor,
) {
    for &(scope, root) in roots {
        let Some(root) = root else { continue };
        let layout =
            ScopeLayout { scope, fields: Vec::new(), omitted: 0, targets: PathTable::default() };
        let mut lister = Lister { ruler, earlier: scopes, layout };
        let spot = cursor.pass_root(root, ruler);
        cursor.offset = lister.field(Part::Root, root, spot, None, PathNode::ROOT).1;
        scopes.push(Arc::new(lister.layout));
    }
}

struct Lister<'a> {
    ruler: &'a Ruler,
    earlier: &'a [Arc<ScopeLayout>],
    layout: ScopeLayout,
}

impl Lister<'_> {
    /// Lists a field and those in it. Returns the phase and the offset of its end.
    fn field(
        &mut self,
        part: Part,
        class: &Arc<Class>,
        spot: Spot,
        parent: Option<FieldId>,
        path: PathNode,
    ) -> (Phase, Option<Offset>) {
        if let (Some(Substitute::Wrapper), [only]) = (class.substitute(), class.members()) {
            let path = self.layout.targets.enter(path, &only.name);
            return self.field(part, &only.class, spot, parent, path);
        }
        let Extent { size, end, .. } = self.ruler.body(class, spot.phase);
        let id = FieldId { scope: self.layout.scope, index: self.layout.fields.len() };
        if id.index == MAX_LAYOUT_FIELDS {
            self.layout.omitted += weight(class);
            return (end, spot.offset.and_then(|offset| offset.after(size)));
        }
        let offset = spot.offset.unwrap_or(Offset { anchor: Some(id), bits: 0 });
        self.layout.fields.push(Field {
            part,
            parent,
            depth: parent.map_or(0, |it| self.layout.fields[it.index].depth + 1),
            class: class.clone(),
            alignment: spot.alignment,
            offset,
            size,
            padding: spot.padding,
            depends_on: class.location().and_then(|location| self.target(location)),
        });
        let end_of_members = self.content(class, id, spot.phase, offset, path);
        (end, offset.after(size).or(end_of_members))
    }

    /// Lists what lies in a field. For a structure, returns the offset at which its members end.
    fn content(
        &mut self,
        class: &Class,
        id: FieldId,
        phase: Phase,
        offset: Offset,
        path: PathNode,
    ) -> Option<Offset> {
        let at_start = |class: &Class| Spot::following(phase, Some(offset), class.alignment);
        match &class.kind {
            Kind::Structure(structure) => {
                let mut end = (phase, Some(offset));
                let mut alignment = Alignment::BIT;
                for member in &structure.members {
                    alignment = alignment.max(member.class.alignment);
                    // Padding is not listed: its alignment belongs to the next member.
                    if member.class.is_padding() {
                        continue;
                    }
                    let spot = Spot::following(end.0, end.1, std::mem::take(&mut alignment));
                    let path = self.layout.targets.enter(path, &member.name);
                    let part = Part::Member(member.name.clone());
                    end = self.field(part, &member.class, spot, Some(id), path);
                }
                return end.1;
            }
            Kind::Array(array) => {
                let elements = self.ruler.elements(array, phase);
                let (padding, alignment) = (elements.gap, array.element.alignment);
                let spot = Spot { phase: elements.start, offset: None, padding, alignment };
                self.field(Part::Element, &array.element, spot, Some(id), path);
            }
            Kind::Optional(it) => {
                let ranges = it.ranges.clone().filter(|_| it.selector.target != Target::Boolean);
                let part = Part::Content { ranges };
                self.field(part, &it.content, at_start(&it.content), Some(id), path);
            }
            Kind::Variant(variant) => {
                for (index, it) in variant.options.iter().enumerate() {
                    let (name, ranges) = (it.name.clone(), it.ranges.clone());
                    let part =
                        Part::Option { index, name, ranges, is_possible: self.ruler.allows(it) };
                    self.field(part, &it.class, at_start(&it.class), Some(id), path);
                }
            }
            Kind::Integer(_) | Kind::Boolean(_) => {
                *self.layout.targets.value_mut(path) = Some(id.index);
            }
            _ => {}
        }
        None
    }

    fn target(&self, location: &Location) -> Option<FieldId> {
        let mut scopes = self.earlier.iter().map(|it| &**it).chain([&self.layout]);
        let layout = scopes.find(|it| it.scope == location.scope)?;
        Some(FieldId { scope: location.scope, index: (*layout.targets.get(&location.path)?)? })
    }
}

/// The number of fields that listing `class` would give.
fn weight(class: &Class) -> usize {
    let is_listed = !matches!(class.substitute(), Some(Substitute::Padding | Substitute::Wrapper));
    usize::from(is_listed) + class.children().map(|child| weight(child)).sum::<usize>()
}
