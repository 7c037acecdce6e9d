//! The header of an event record, which must give the class and the time that were asked for.

use ctf2_diagnostics::wording::quoted;
use ctf2_model::{Role, Scope};
use ctf2_validate::resolved::{Class, Kind, has_role};

use super::{InputRecord, InputValue, OpenPacket, Outcome, ValueError};
use crate::bits::mask;
use crate::reader::event_title;

impl OpenPacket<'_> {
    /// Encodes the header of a record, and gives the index of the class that it selects.
    ///
    /// Tracers have a short header for a small ID soon after the last event, and a long one. When
    /// events are removed the short one may no longer do, and then another is tried.
    pub(super) fn header(&mut self, values: &InputRecord) -> Outcome<usize> {
        let named = values.name.and_then(|name| self.stream.event_id(name));
        self.fields.start_record(values.cycles, named);
        let error = match self.try_header(values.header.as_ref(), values) {
            Ok(index) => return Ok(index),
            Err(error) => error,
        };
        let id = match values.header {
            None => named,
            Some(_) if self.is_out_of_reach(values) => {
                Some(self.fields.roles.event_record_class_id)
            }
            Some(_) => return Err(error),
        };
        let root = self.stream.root(Scope::EventRecordHeader, None);
        for header in
            root.map(|root| alternatives(root, values.header.as_ref())).unwrap_or_default()
        {
            self.fields.restart_record();
            self.fields.start_record(values.cycles, id);
            match self.try_header(Some(&InputValue::Object(&header)), values) {
                Ok(index) if id.is_none_or(|id| self.stream.event(index).id.0 == id) => {
                    return Ok(index);
                }
                _ => {}
            }
        }
        Err(error)
    }

    fn try_header(&mut self, header: Option<&InputValue>, values: &InputRecord) -> Outcome<usize> {
        let (stream, scope) = (self.stream, Scope::EventRecordHeader);
        let is_unknown = |name: &&str| header.is_none() && stream.event_id(name).is_none();
        if let Some(name) = values.name.filter(is_unknown) {
            let error = ValueError::new(format!("no event is called {}", quoted(name)));
            return Err(error.in_member("name"));
        }
        let targets = stream.classes.shared_targets();
        self.fields.scope(scope, stream.root(scope, None), header, targets)?;

        let (id, clock) = (self.fields.roles.event_record_class_id, self.fields.roles.clock);
        let unknown = || ValueError::new(format!("no event has the ID {id}")).in_member("header");
        let index = stream.event_index(id).ok_or_else(unknown)?;
        let class = stream.event(index);
        if let Some(name) = values.name.filter(|&it| Some(it) != class.identity.name.as_deref()) {
            let message =
                format!("the header selects {}, not {}", event_title(class), quoted(name));
            return Err(ValueError::new(message)
                .help("change both, or leave one out")
                .in_member("name"));
        }
        // In the proposal, a field after the header may move the clock too.
        let body =
            [&stream.class.event_record_common_context, &class.specific_context, &class.payload];
        let is_final = || !body.iter().any(|root| has_role(root, Role::DefaultClockTimestamp));
        if let Some(cycles) =
            values.cycles.filter(|&cycles| !self.fields.is_at(cycles) && is_final())
        {
            let help = match self.is_out_of_reach(values) {
                true if cycles < clock => {
                    "the events of a packet must be in time order, from its start time on"
                }
                true => "the timestamp is too narrow to reach this time from the one before",
                false => "change both, or leave one out",
            };
            let message = format!("the header gives the time {clock}, not {cycles}");
            return Err(ValueError::new(message).help(help).in_member("cycles"));
        }
        Ok(index)
    }

    /// Whether the last timestamp has the low bits of the time asked for, yet gives another.
    fn is_out_of_reach(&self, values: &InputRecord) -> bool {
        let error = values.cycles.map_or(0, |cycles| cycles ^ self.fields.roles.clock);
        error != 0 && self.fields.timestamp_length.is_some_and(|length| error & mask(length) == 0)
    }
}

/// A header for each option of the variant in `root`, which leaves the roles to be filled in.
fn alternatives<'a>(
    root: &'a Class,
    given: Option<&InputValue<'a>>,
) -> Vec<Vec<(&'a str, InputValue<'a>)>> {
    let members = root.members().iter();
    let variant = members.clone().find_map(|member| match &member.class.kind {
        Kind::Variant(variant) if member.class.has_role(Role::DefaultClockTimestamp) => {
            Some(variant)
        }
        _ => None,
    });
    let Some((variant, [selector])) = variant.map(|it| (it, &it.selector.path[..])) else {
        return Vec::new();
    };
    let is_plain = |class: &Class| !Role::ALL.iter().any(|&role| class.has_role(role));
    let kept = members.filter(|member| is_plain(&member.class) && member.name != *selector);
    let kept: Vec<_> = kept.filter_map(|it| Some((&*it.name, *given?.get(&it.name)?))).collect();
    let choices = variant.options.iter().filter_map(|option| option.ranges.0.first());
    let selections = choices.map(|range| (&**selector, InputValue::Integer(range.lower.get())));
    selections.map(|selection| [&[selection], &kept[..]].concat()).collect()
}
