//! The traits of signed and boolean selectors, which depend on the order of decoding.

use std::sync::Arc;

use ctf2_model::Scope;
use ctf2_validate::resolved::{Class, Kind, Length, Location, Target, TraceClass};

use super::quirk::Trait;
use super::sightings::Sightings;

/// The scope and the path of the number that was decoded last, if that is a signed integer or a
/// boolean, and the same one whatever the data.
type Last<'a> = Option<(Scope, Vec<&'a str>)>;

pub(super) fn scan(trace: &TraceClass, sightings: &mut Sightings) {
    let mut walk =
        Walk { sightings, scope: Scope::PacketHeader, names: Vec::new(), in_signed_variant: false };
    let in_header = walk.scope(Scope::PacketHeader, &trace.packet_header, None);
    for stream in &trace.data_stream_classes {
        walk.scope(Scope::PacketContext, &stream.packet_context, in_header.clone());
        // Any other event record may come before this one.
        let last = walk.scope(Scope::EventRecordHeader, &stream.event_record_header, None);
        let common =
            walk.scope(Scope::EventRecordCommonContext, &stream.event_record_common_context, last);
        for event in &stream.event_record_classes {
            let context = &event.specific_context;
            let last = walk.scope(Scope::EventRecordSpecificContext, context, common.clone());
            walk.scope(Scope::EventRecordPayload, &event.payload, last);
        }
    }
}

struct Walk<'a, 's> {
    sightings: &'s mut Sightings,
    scope: Scope,
    names: Vec<&'a str>,
    in_signed_variant: bool,
}

impl<'a> Walk<'a, '_> {
    fn scope(&mut self, scope: Scope, root: &'a Option<Arc<Class>>, last: Last<'a>) -> Last<'a> {
        self.scope = scope;
        root.iter().fold(last, |last, root| self.class(root, last))
    }

    /// Takes the last number before a field of `class`, and returns the last one after it.
    fn class(&mut self, class: &'a Class, last: Last<'a>) -> Last<'a> {
        match &class.kind {
            Kind::Boolean(_) => Some((self.scope, self.names.clone())),
            Kind::Integer(it) => it.is_signed.then(|| (self.scope, self.names.clone())),
            Kind::BitArray(_) | Kind::BitMap(..) | Kind::Float(_) => None,
            Kind::String(_) | Kind::Blob(_) => last,
            Kind::Structure(structure) => structure.members.iter().fold(last, |last, member| {
                self.names.push(&member.name);
                let last = self.class(&member.class, last);
                self.names.pop();
                last
            }),
            Kind::Array(array) => match array.length {
                Length::Static(1) => self.class(&array.element, last),
                Length::Static(0) => {
                    self.class(&array.element, last.clone());
                    last
                }
                // From the second element on, the last number is one of the element before.
                _ => {
                    let last = last.filter(|_| !has_number(&array.element));
                    self.class(&array.element, last.clone());
                    last
                }
            },
            Kind::Optional(optional) => {
                self.selector(class, &optional.selector, &last);
                self.class(&optional.content, last.clone()).filter(|it| last.as_ref() == Some(it))
            }
            Kind::Variant(variant) => {
                self.selector(class, &variant.selector, &last);
                let outer = self.in_signed_variant;
                self.in_signed_variant |= variant.selector.target == Target::Signed;
                let ends = class.children().map(|option| self.class(option, last.clone()));
                let end = ends.reduce(|a, b| if a == b { a } else { None });
                self.in_signed_variant = outer;
                end.flatten()
            }
        }
    }

    fn selector(&mut self, class: &Class, selector: &Location, last: &Last) {
        let at = || class.site.property("selector-field-location");
        let is_last = last.as_ref().is_some_and(|(scope, names)| {
            *scope == selector.scope
                && selector.path.iter().map(|it| &**it).eq(names.iter().copied())
        });
        self.sightings.note_if(self.in_signed_variant, Trait::ChoiceInSignedVariant, at());
        match selector.target {
            Target::Signed if !is_last => self.sightings.note(Trait::DistantSignedSelector, at()),
            Target::Boolean if !is_last => self.sightings.note(Trait::DistantBooleanSelector, at()),
            _ => {}
        }
    }
}

fn has_number(class: &Class) -> bool {
    class.bits().is_some()
        || matches!(class.kind, Kind::Integer(_))
        || class.children().any(|child| has_number(child))
}
