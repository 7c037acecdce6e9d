//! Walks two field classes in step.
//!
//! Positions are those of the old layout: until the first breaking change both sides have the
//! same, and after it each further change is judged as if it were the only one.

use std::rc::Rc;
use std::sync::Arc;

use ctf2_diagnostics::Site;
use ctf2_model::{Alignment, Attributes, Mappings, Role, Scope};
use ctf2_validate::resolved::{Class, Kind, Member, Optional, Target, Variant};
use foldhash::{HashMap, HashSet};

use super::alignment::{moving, own_alignment, realigned};
use super::labels::{self, Naming};
use super::log::Log;
use super::members::{self, Fate, Fates};
use super::note::Note;
use super::options::{self, Pairing};
use super::targets::Targets;
use super::values::{self, Domain};
use super::{Sides, annotations, roles, scalars};
use crate::layout::{PathNode, Phase, Ruler, Step};

/// Two fields that stand in the same place.
#[derive(Clone, Copy)]
struct Pair<'a> {
    classes: Sides<&'a Class>,
    /// Where the classes are used: the member, the option, or what holds them.
    uses: Sides<Site>,
    /// The path to each field, or `None` if no location can point into this scope.
    paths: Option<Sides<PathNode>>,
    /// The position of the old field, before its alignment padding.
    phase: Phase,
    /// An alignment that only one side has, and that moves an enclosing structure or array.
    moving: Option<Alignment>,
}

/// Caches the notes on shared mappings, ranges and attributes by address, to compare a pair once.
#[derive(Default)]
struct NoteCache(HashMap<(Sides<usize>, Domain), Vec<Note>>);

impl NoteCache {
    fn once<T>(
        &mut self,
        shared: Sides<&T>,
        domain: Domain,
        compare: impl FnOnce(&Domain) -> Vec<Note>,
    ) -> Vec<Note> {
        let entry = self.0.entry((addresses(shared), domain));
        entry.or_insert_with_key(|(_, domain)| compare(domain)).clone()
    }
}

pub(super) struct Walk<'a, 'log> {
    pub(super) log: &'log mut Log<'a>,
    pub(super) ruler: Ruler,
    scope: Scope,
    implied_role: Option<Role>,
    targets: Targets,
    fates: Fates,
    shared: NoteCache,
    labels: labels::Indexes<'a>,
    /// Cached option pairings. Keyed by site, since each use of an alias copies its variant.
    pairings: HashMap<(Sides<Site>, Domain), Rc<Pairing>>,
}

impl<'a, 'log> Walk<'a, 'log> {
    pub(super) fn new(log: &'log mut Log<'a>) -> Self {
        Self {
            log,
            ruler: Ruler::default(),
            scope: Scope::PacketHeader,
            implied_role: None,
            targets: Targets::default(),
            fates: Fates::default(),
            shared: NoteCache::default(),
            labels: labels::Indexes::default(),
            pairings: HashMap::default(),
        }
    }

    /// Compares the roots of a scope, and returns where the old one ends. `owners` are the sites of
    /// their fragments. `is_located` says whether a location may point into the scope.
    pub(super) fn scope(
        &mut self,
        scope: Scope,
        roots: Sides<&'a Option<Arc<Class>>>,
        owners: Sides<Option<Site>>,
        phase: Phase,
        is_located: bool,
    ) -> Phase {
        (self.scope, self.log.scope) = (scope, Some(scope));
        self.targets.reset(scope);
        let classes = roots.map(Option::as_deref);
        let sites = classes.zip(owners).map(|(root, owner)| root.map(|it| it.site).or(owner));
        if let Some(classes) = classes.both() {
            self.implied_role = roles::implied(classes);
            let uses = owners.both().unwrap_or(classes.map(|it| it.site));
            let paths = is_located.then_some(Sides { old: PathNode::ROOT, new: PathNode::ROOT });
            self.field(Pair { classes, uses, paths, phase, moving: None });
        } else {
            self.lone_root(classes, sites, phase);
        }
        self.log.scope = None;
        self.ruler.after(&[roots.old], phase)
    }

    /// Compares a scope that one or both sides lack, treating an absent one as an empty structure.
    fn lone_root(
        &mut self,
        roots: Sides<Option<&'a Class>>,
        sites: Sides<Option<Site>>,
        phase: Phase,
    ) {
        let members = roots.map(|root| root.map_or(&[][..], Class::members));
        members.old.iter().for_each(|member| self.removed(member, sites.new));
        members.new.iter().for_each(|member| self.added(member, sites.old));
        let alignments = roots.map(|root| root.map_or(Alignment::BIT, |it| it.alignment));
        if members.old.is_empty() && members.new.is_empty() && moving(alignments, phase).is_some() {
            self.log.add_at(realigned(alignments), sites);
        }
    }

    fn field(&mut self, mut pair: Pair<'a>) {
        let kinds = pair.classes.map(scalars::kind);
        if kinds.differ() {
            let consequence = format!("its old bits are read as {}", kinds.new);
            let note =
                Note::breaking("kind-changed", format!("the type changes {kinds}"), consequence);
            return self.report(pair, note.property("type"));
        }
        let alignments = pair.classes.map(|it| it.alignment);
        let moves_itself = moving(alignments, pair.phase);
        let greater = alignments.old.max(alignments.new);
        pair.moving =
            moves_itself.or(pair.moving.filter(|&it| alignments.differ() && it == greater));
        pair.phase = pair.phase.aligned(alignments.old);

        let breaks = self.log.breaks;
        self.own_properties(pair);
        self.content(pair);
        // Report the alignment only if no breaking change inside the class already explains it.
        if moves_itself.is_some() && self.log.breaks == breaks {
            self.report(pair, realigned(alignments));
        }
    }

    fn own_properties(&mut self, pair: Pair<'a>) {
        let classes = pair.classes;
        let mut notes = scalars::compare(classes, pair.phase);
        notes.extend(roles::compare(classes.map(Class::roles), self.implied_role));
        let asked = classes.map(own_alignment);
        if pair.moving == Some(asked.old.max(asked.new)) && asked.differ() {
            let key = if classes.old.bits().is_some() { "alignment" } else { "minimum-alignment" };
            notes.push(realigned(asked).property(key));
        }
        if let Some(locations) = classes.map(Class::location).both() {
            notes.extend(self.targets.compare(classes.old, locations));
        }
        match (&classes.old.kind, &classes.new.kind) {
            (Kind::Integer(old), Kind::Integer(new)) => {
                let mappings = Sides { old: &*old.mappings, new: &*new.mappings };
                notes.extend(self.labels(classes.old, mappings, Naming::Labels));
            }
            (Kind::BitMap(_, old), Kind::BitMap(_, new)) => {
                notes.extend(self.labels(classes.old, Sides { old, new }, Naming::Flags));
            }
            (Kind::Optional(old), Kind::Optional(new)) => {
                notes.extend(self.presence(Sides { old, new }));
            }
            _ => {}
        }
        notes.extend(self.attributes(classes.map(|it| &*it.attributes)));
        notes.into_iter().for_each(|note| self.report(pair, note));
    }

    fn content(&mut self, pair: Pair<'a>) {
        let inner = |old: &'a Class, new: &'a Class, phase| Pair {
            classes: Sides { old, new },
            uses: sites(pair),
            phase,
            ..pair
        };
        match (&pair.classes.old.kind, &pair.classes.new.kind) {
            (Kind::Structure(_), _) => self.members(pair),
            (Kind::Array(old), Kind::Array(new)) => {
                let elements = self.ruler.elements(old, pair.phase);
                let phase =
                    if elements.repeat { pair.phase.or(elements.each.end) } else { pair.phase };
                self.step(Step::Element, |walk| {
                    walk.field(inner(&old.element, &new.element, phase))
                });
            }
            (Kind::Optional(old), Kind::Optional(new)) => {
                let content = inner(&old.content, &new.content, pair.phase);
                self.step(Step::Content, |walk| walk.field(content));
            }
            (Kind::Variant(old), Kind::Variant(new)) => self.options(pair, Sides { old, new }),
            (Kind::Integer(_) | Kind::Boolean(_), _) => {
                if let Some(paths) = pair.paths {
                    self.targets.add(self.scope, paths, &values::domain(pair.classes.old));
                }
            }
            _ => {}
        }
    }

    fn members(&mut self, structures: Pair<'a>) {
        let all = structures.classes.map(Class::members);
        let mut phase = structures.phase;
        let mut moves = HashSet::default();
        for fate in self.fates.of(structures.classes) {
            let (old, new, note) = match fate {
                Fate::Kept(old, new) => (old, Some(new), None),
                Fate::Renamed(old, new) => (old, Some(new), Some(members::renamed(&all.new[new]))),
                Fate::Moved(old, new) => {
                    // When two members swap places, report the swap once, at the first.
                    let is_news = !moves.contains(&(new, old)) && moves.insert((old, new));
                    (old, Some(new), is_news.then(|| members::moved(all, Sides { old, new })))
                }
                Fate::Removed(old) => (old, None, None),
                Fate::Added(new) => {
                    self.added(&all.new[new], Some(structures.classes.old.site));
                    continue;
                }
            };
            let old = &all.old[old];
            match new.map(|at| &all.new[at]) {
                Some(new) => self.member(Sides { old, new }, note, Pair { phase, ..structures }),
                None => self.removed(old, Some(structures.classes.new.site)),
            }
            phase = self.ruler.field(&old.class, phase).end;
        }
    }

    fn member(&mut self, members: Sides<&'a Member>, note: Option<Note>, around: Pair<'a>) {
        let (names, uses) = (members.map(|it| &it.name), members.map(|it| it.site));
        let attributes = self.attributes(members.map(|it| &*it.attributes));
        let paths = around.paths.map(|paths| self.targets.enter(self.scope, paths, names));
        self.step(Step::Member(names.old), |walk| {
            walk.log.add_all(note.into_iter().chain(attributes), uses);
            walk.field(Pair { classes: members.map(|it| &*it.class), uses, paths, ..around });
        });
    }

    fn removed(&mut self, member: &'a Member, structure: Option<Site>) {
        let consequence = "its bits in an old trace are read as what follows";
        let note = Note::breaking("field-removed", "the field is removed", consequence);
        let sites = Sides { old: Some(member.site), new: structure };
        self.step(Step::Member(&member.name), |walk| walk.log.add_at(note, sites));
    }

    fn added(&mut self, member: &'a Member, structure: Option<Site>) {
        let consequence = "an old trace lacks it, so it is read from the bits of what follows";
        let note = Note::breaking("field-added", "the field is added", consequence);
        let sites = Sides { old: structure, new: Some(member.site) };
        self.step(Step::Member(&member.name), |walk| walk.log.add_at(note, sites));
    }

    fn options(&mut self, pair: Pair<'a>, variants: Sides<&'a Variant>) {
        let all = variants.map(|it| &it.options[..]);
        let domain = self.targets.domain(&variants.old.selector);
        let pairing = self.pairings.entry((sites(pair), domain.clone()));
        let pairing = pairing.or_insert_with(|| Rc::new(options::pair(all, &domain))).clone();
        for (note, positions) in &pairing.notes {
            let options = all.zip(*positions).map(|(all, at)| at.map(|at| all[at].site));
            self.log.add(note.clone(), options.zip(sites(pair)).map(|(it, or)| it.unwrap_or(or)));
        }
        // An option can pair with many. Skip pairs already compared or broken, to bound the work.
        let mut compared = HashSet::default();
        let mut broken = Sides::<HashSet<usize>>::default();
        for &at in &pairing.pairs {
            let options = all.zip(at).map(|(all, at)| &all[at]);
            let (classes, uses) = (options.map(|it| &*it.class), options.map(|it| it.site));
            let is_settled = broken.old.contains(&at.old) || broken.new.contains(&at.new);
            let breaks = self.log.breaks;
            self.step(Step::Option(at.old, options.old.name.as_deref()), |walk| {
                let attributes = walk.attributes(options.map(|it| &*it.attributes));
                walk.log.add_all(attributes, uses);
                let is_light =
                    classes.old.children().chain(classes.new.children()).next().is_none();
                if !is_settled && (is_light || compared.insert(addresses(classes))) {
                    walk.targets.open_option();
                    walk.field(Pair { classes, uses, ..pair });
                    walk.targets.close_option();
                }
            });
            if self.log.breaks > breaks {
                broken.old.insert(at.old);
                broken.new.insert(at.new);
            }
        }
    }

    fn labels(&mut self, old: &Class, mappings: Sides<&'a Mappings>, naming: Naming) -> Vec<Note> {
        if mappings.old.is_empty() && mappings.new.is_empty() {
            return Vec::new();
        }
        let domain = values::domain(old);
        self.shared.once(mappings, domain, |it| self.labels.compare(mappings, it, naming))
    }

    fn presence(&mut self, optionals: Sides<&Optional>) -> Vec<Note> {
        let is_boolean = optionals.old.selector.target == Target::Boolean;
        let Some(ranges) = optionals.map(|it| it.ranges.as_deref()).both().filter(|_| !is_boolean)
        else {
            return Vec::new();
        };
        let domain = self.targets.domain(&optionals.old.selector);
        self.shared.once(ranges, domain, |domain| Vec::from_iter(options::presence(ranges, domain)))
    }

    fn attributes(&mut self, maps: Sides<&Attributes>) -> Vec<Note> {
        if maps.old.is_empty() && maps.new.is_empty() {
            return Vec::new();
        }
        self.shared
            .once(maps, values::ANY_VALUE, |_| Vec::from_iter(annotations::attributes("the", maps)))
    }

    fn report(&mut self, pair: Pair<'a>, note: Note) {
        self.log.add_for_classes(note, pair.classes, pair.uses);
    }

    fn step(&mut self, step: Step<'a>, inside: impl FnOnce(&mut Self)) {
        self.log.steps.push(step);
        inside(self);
        self.log.steps.pop();
    }
}

fn sites(pair: Pair<'_>) -> Sides<Site> {
    pair.classes.map(|it| it.site)
}

fn addresses<T>(shared: Sides<&T>) -> Sides<usize> {
    shared.map(|it| std::ptr::from_ref(it).addr())
}
