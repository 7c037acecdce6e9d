//! The sites of objects and their properties, and the values that many objects have.

use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, Site, Step};
use ctf2_model::limits::MAX_JSON_DEPTH;
use ctf2_model::proposal::{FieldType, Integer, UnknownProperties};
use ctf2_model::{Map, Uuid, Value};

use super::Checker;
use crate::json::INVALID_VALUE;
use crate::limit::limit_exceeded;
use crate::proposal::bound::Name;
use crate::proposal::notes::nests_too_deeply;
use crate::proposal::read::ignored_property;
use crate::proposal_sites::Underline;

/// An object of the model.
#[derive(Clone, Copy)]
pub(super) struct Object<'m> {
    pub(super) site: Site,
    /// The properties that the front end has reported.
    reported: Option<&'m UnknownProperties>,
}

impl Object<'_> {
    /// Whether the front end made up the value of `key`, after reporting it.
    pub(super) fn is_reported(self, key: &str) -> bool {
        self.reported.is_some_and(|it| it.get(key).is_some())
    }
}

/// The `alignment` and the unknown properties of a field type of a known kind.
pub(super) fn common_properties(
    model: &FieldType,
) -> Option<(Option<&Integer>, &UnknownProperties)> {
    macro_rules! of {
        ($($kind:ident)+) => {
            match model {
                $(FieldType::$kind(it) => Some((it.alignment.as_ref(), &it.unknown)),)+
                _ => None,
            }
        };
    }
    of!(Null BitArray Bool Int Enum Float String VarBitArray VarBool VarInt VarEnum
        Array TextArray Sequence TextSequence Struct Union Variant)
}

impl<'m> Checker<'_, 'm> {
    pub(super) fn site(&mut self, parent: Site, step: impl Into<Step>) -> Site {
        self.session.origins.proposal.add(parent, step, Underline::Value)
    }

    /// The object at `site`. In a model that was built in code, its `unknown` properties are new.
    pub(super) fn object(
        &mut self,
        site: Site,
        what: &str,
        unknown: &'m UnknownProperties,
    ) -> Object<'m> {
        if !self.is_from_text {
            for (key, _) in unknown.iter() {
                let at = self.session.origins.proposal.add(site, key.to_owned(), Underline::Key);
                self.report(ignored_property(key, what).at(at));
            }
        }
        self.free_values(site, 0, unknown);
        Object { site, reported: self.is_from_text.then_some(unknown) }
    }

    /// Measures values of any shape, whose map lies `levels` below the object at `site`.
    pub(super) fn free_values(&mut self, site: Site, levels: usize, values: &Map<Value>) {
        self.bytes += values.iter().map(|(key, it)| key.len() + it.as_json().len()).sum::<usize>();
        let around = || self.session.origins.proposal.pointer(site).0.len() + 1 + levels;
        // The parser has held a text to this limit already.
        if !self.is_from_text && nests_too_deeply(values, around) {
            let what = "arrays and objects nest too deeply";
            self.report(limit_exceeded(what, "MAX_JSON_DEPTH", MAX_JSON_DEPTH).at(site));
        }
    }

    /// The site of a property, unless the front end has reported it.
    pub(super) fn property(&mut self, object: Object, key: &'static str) -> Option<Site> {
        (!object.is_reported(key)).then(|| self.site(object.site, key))
    }

    pub(super) fn name(
        &mut self,
        object: Object,
        key: &'static str,
        text: &'m str,
    ) -> Option<Name<'m>> {
        self.bytes += text.len();
        Some(Name { text, site: self.property(object, key)? })
    }

    pub(super) fn uuid(&mut self, object: Object, text: Option<&str>) -> Option<Uuid> {
        let (text, site) = (text?, self.property(object, "uuid")?);
        Uuid::parse(text).or_else(|| {
            let message = format!("`uuid` must be a UUID in canonical form, not {}", quoted(text));
            let help = "that is 32 hexadecimal digits, in groups of 8-4-4-4-12";
            self.refuse(Finding::new(&INVALID_VALUE, message).at(site).help(help))
        })
    }
}
