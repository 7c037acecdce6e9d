//! Field paths and field tags, apart from where they lead.

use ctf2_diagnostics::{Finding, Site};
use ctf2_model::Role;
use ctf2_model::proposal::{self, AbsolutePath, FieldPath};

use super::Checker;
use super::objects::Object;
use super::outline::Defined;
use crate::proposal::bound::{Name, Path, Tag, selects_class};
use crate::rules::{INCOMPLETE_PATH, Lost, tag_and_name};

impl<'m> Checker<'_, 'm> {
    /// The path in the property `key`, unless it has an error.
    pub(super) fn path(
        &mut self,
        object: Object,
        key: &'static str,
        model: &'m FieldPath,
    ) -> Option<Path<'m>> {
        let site = self.property(object, key)?;
        match model {
            FieldPath::Absolute(path) => self.absolute_path(path, site),
            FieldPath::Relative(names) if names.is_empty() => {
                let finding =
                    Finding::new(&INCOMPLETE_PATH, "this relative path is empty").at(site);
                self.refuse(finding.help("give it the name of an earlier field"))
            }
            FieldPath::Relative(names) => {
                Some(Path { scope: None, names: self.names(names, site), site })
            }
        }
    }

    fn absolute_path(&mut self, model: &'m AbsolutePath, site: Site) -> Option<Path<'m>> {
        let object = self.object(site, "absolute field path", &model.unknown);
        let (scope, site) = (self.property(object, "scope")?, self.property(object, "path")?);
        let scope = Some((model.scope.into(), scope));
        Some(Path { scope, names: self.names(&model.path, site), site })
    }

    fn names(&mut self, names: &'m [String], list: Site) -> Vec<Name<'m>> {
        self.bytes += names.iter().map(|name| name.len() + 3).sum::<usize>();
        let names = names.iter().enumerate();
        names.map(|(index, text)| Name { text, site: self.site(list, index) }).collect()
    }

    /// The tags of a fragment, less those with an error.
    pub(super) fn tags(&mut self, fragment: Object, models: &'m [proposal::Tag]) -> Vec<Tag<'m>> {
        let Some(list) = self.property(fragment, "tags") else {
            self.session.lose(Lost::Role);
            return Vec::new();
        };
        let tag = |(index, model): (usize, &'m proposal::Tag)| {
            let name = model.name();
            let role = *Role::ALL.iter().find(|&&role| tag_and_name(role).0 == name)?;
            let site = self.site(list, index);
            let parts = self.path_and_clock(model, site);
            if parts.is_none() && selects_class(role) {
                self.session.lose(Lost::Role);
            }
            let (path, clock) = parts?;
            Some(Tag { name, role, site: self.site(site, "tag"), path, clock })
        };
        models.iter().enumerate().filter_map(tag).collect()
    }

    fn path_and_clock(
        &mut self,
        model: &'m proposal::Tag,
        site: Site,
    ) -> Option<(Path<'m>, Option<Name<'m>>)> {
        use proposal::Tag::*;
        let (unknown, clock) = match model {
            UpdateDataStreamClockNow(it) | UpdateDataStreamClockAfterPacket(it) => {
                (&it.unknown, Some(&it.data_stream_clock_class_name))
            }
            DiscardedEventRecordCount(it) => (&it.unknown, None),
            Magic(it) | Uuid(it) | DataStreamClassId(it) | DataStreamId(it) => (&it.unknown, None),
            PacketTotalSize(it) | PacketContentSize(it) => (&it.unknown, None),
            PacketSequenceNumber(it) | EventRecordClassId(it) => (&it.unknown, None),
            _ => return None,
        };
        let object = self.object(site, &format!("`{}` tag", model.name()), unknown);
        let clock = clock.map_or(Some(None), |name| self.clock_name(object, name).map(Some));
        let site = self.property(object, "path")?;
        Some((self.absolute_path(model.path(), site)?, clock?))
    }

    fn clock_name(&mut self, tag: Object, text: &'m str) -> Option<Name<'m>> {
        let name = self.name(tag, "data-stream-clock-class-name", text)?;
        if !self.known.clocks.contains(text) {
            self.undefined(Defined::ClockClass, name);
            return None;
        }
        Some(name)
    }
}
