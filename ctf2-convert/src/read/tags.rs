//! Field paths and field tags, as they are written.

use ctf2_diagnostics::Finding;
use ctf2_model::Role;
use ctf2_model::proposal::{DiscardReason, Scope};
use ctf2_validate::front_end::Lost;
use ctf2_validate::internal::json::{Kind, Node, Object};
use ctf2_validate::internal::{INCOMPLETE_PATH, UNKNOWN_CLOCK};

use super::Reader;
use super::document::CLOCK_CLASS;
use super::objects::{Keys, unknown_kind};
use super::shapes::PATH_KEYS;
use crate::lower::{TAGS, Tag, selects_class};
use crate::tree::{Name, Path};

const COMMON: &[&str] = &["tag", "path"];
const CLOCK_NAME: &str = "data-stream-clock-class-name";

/// The keys of the tag that has this name.
pub(super) fn keys(name: &str) -> Keys {
    match name {
        "discarded-event-record-count" => &[COMMON, &["reason"]],
        _ if name.starts_with("update-data-stream-clock") => &[COMMON, &[CLOCK_NAME]],
        _ => &[COMMON],
    }
}

impl Reader<'_> {
    pub(super) fn path(&mut self, node: Node) -> Option<Path> {
        match node.kind() {
            Kind::Object => self.absolute_path(node),
            Kind::Array if node.children().next().is_none() => {
                let finding =
                    Finding::new(&INCOMPLETE_PATH, "this relative path is empty").at(node.span());
                self.refuse(finding.help("give it the name of an earlier field"))
            }
            Kind::Array => {
                Some(Path { scope: None, names: self.names(node)?, span: node.highlight() })
            }
            _ => {
                let help = r#"that is an array of names, such as `["count"]`, or an object with `scope` and `path`"#;
                self.refuse(node.wrong_type_finding("a field path")?.help(help))
            }
        }
    }

    fn absolute_path(&mut self, node: Node) -> Option<Path> {
        let object = self.object(node, "absolute field path", PATH_KEYS)?;
        let scope = self
            .required(&object, "scope")
            .and_then(|it| Some((self.scope_name(it)?.into(), it.span())));
        let names = self.required(&object, "path")?;
        Some(Path { names: self.names(names)?, scope: Some(scope?), span: names.highlight() })
    }

    fn scope_name(&mut self, node: Node) -> Option<Scope> {
        let Some(ratified) =
            node.as_str().and_then(|it| ctf2_model::Scope::from_name(&it)).map(Scope::from)
        else {
            return node.read_keyword(Scope::ALL, Scope::name, self.findings());
        };
        if node.as_str()? == ratified.name() {
            return Some(ratified);
        }
        self.refuse(
            node.invalid("a scope of the proposal").help(format!("did you mean `{ratified}`?")),
        )
    }

    fn names(&mut self, node: Node) -> Option<Vec<Name>> {
        node.read_kind(Kind::Array, self.findings())?.children().map(|it| self.name(it)).collect()
    }

    /// The tags of a fragment, less those with an error.
    pub(super) fn tags(&mut self, fragment: &Object) -> Vec<Tag> {
        let Some(node) = fragment.get("tags") else { return Vec::new() };
        if node.read_kind(Kind::Array, self.findings()).is_none() {
            self.session.lose(Lost::Role);
            return Vec::new();
        }
        let tag = |node| {
            let kind = self.tag_kind(node);
            let tag = kind.and_then(|kind| self.tag(node, kind));
            if tag.is_none() && kind.is_none_or(|(_, role)| selects_class(role)) {
                self.session.lose(Lost::Role);
            }
            tag
        };
        node.children().filter_map(tag).collect()
    }

    fn tag_kind(&mut self, node: Node) -> Option<(&'static str, Role)> {
        node.read_kind(Kind::Object, self.findings())?;
        let kind = self.kind_of(node, "tag", "field tag")?;
        TAGS.into_iter().find(|(name, _)| *name == kind.text).or_else(|| {
            let finding = unknown_kind(&kind, "field tag", TAGS.into_iter().map(|(name, _)| name));
            self.refuse(match TAGS.into_iter().find(|(_, role)| role.name() == kind.text) {
                Some((name, _)) => {
                    finding.help(format!("that is a ratified role; the tag is `{name}`"))
                }
                None => finding,
            })
        })
    }

    fn tag(&mut self, node: Node, (name, role): (&'static str, Role)) -> Option<Tag> {
        let is_count = role == Role::DiscardedEventRecordCounterSnapshot;
        let is_update =
            matches!(role, Role::DefaultClockTimestamp | Role::PacketEndDefaultClockTimestamp);
        let what = format!("`{name}` tag");
        let object = self.object(node, &what, keys(name))?;
        if is_count {
            self.reason(&object);
        }
        let clock = is_update.then(|| self.clock_name(&object));
        let path = self.required(&object, "path")?;
        if path.kind() != Kind::Object {
            let finding = path.wrong_type_finding("an object")?;
            return self.refuse(
                finding.help(r#"the path of a tag is absolute: `{"scope": …, "path": […]}`"#),
            );
        }
        let path = self.absolute_path(path)?;
        let clock = clock.map_or(Some(None), |name| name.map(Some))?;
        Some(Tag { name, role, span: object.get("tag")?.span(), path, clock })
    }

    fn reason(&mut self, tag: &Object) {
        match tag.get("reason") {
            Some(node) => {
                _ = node.read_keyword(DiscardReason::ALL, DiscardReason::name, self.findings())
            }
            None => self.report(tag.missing("reason").help(r#"add `"reason": "legacy"`"#)),
        }
    }

    fn clock_name(&mut self, tag: &Object) -> Option<Name> {
        let name = self.required(tag, CLOCK_NAME).and_then(|node| self.name(node))?;
        if self.clocks.contains(&name.text) {
            return Some(name);
        }
        self.undefined(&UNKNOWN_CLOCK, CLOCK_CLASS, &name);
        None
    }
}
