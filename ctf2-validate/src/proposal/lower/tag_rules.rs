//! Field tags: where each may stand, and whether it can become a role.

use ctf2_diagnostics::wording::{list, quoted};
use ctf2_diagnostics::{Finding, Site, rules};
use ctf2_model::{Role, Scope, proposal};

use super::Lowerer;
use super::roles::Mark;
use crate::proposal::bound::{Name, Tag, selects_class};
use crate::proposal::example_templates;
use crate::proposal::loss::{TAG_WITHOUT_ROLE, content_size_alone, not_in_ratified};
use crate::rules::Lost;
use crate::session::Goal;

rules! {
    /// A field tag is on a fragment or in a scope where the proposal does not allow it.
    ///
    /// A tag marks a field of its own fragment. `magic`, `uuid` and the two data stream IDs are in
    /// the packet header; the sizes, the sequence number and the update after a packet are in the
    /// packet context; the discarded count is in either; the event record class ID is in the event
    /// record header. An update of a clock "now" is in any scope.
    MISPLACED_TAG = error("misplaced-tag", "CTF2-PROP-1.0, tables 30, 32, 33 and 37").example(
        example_templates::STREAM_TAGS,
        r#"{"tag": "«data-stream-id|packet-sequence-number»", "path": {"scope": "data-stream-packet-context", "path": []}}"#,
    );
}

impl Tag<'_> {
    fn scopes(&self) -> &'static [Scope] {
        match self.role {
            Role::DiscardedEventRecordCounterSnapshot => {
                &[Scope::PacketHeader, Scope::PacketContext]
            }
            Role::DefaultClockTimestamp => Scope::ALL,
            role => role.scopes(),
        }
    }
}

impl<'t> Lowerer<'_, 't> {
    /// Checks the `tags` of a fragment that has the scopes `own`, and gives those that become roles.
    pub(crate) fn check_tags(&mut self, tags: &'t [Tag<'t>], own: &[Scope]) -> Vec<Mark<'t>> {
        self.context.missed_scopes.retain(|scope| !own.contains(scope));
        let mut marks = Vec::new();
        for tag in tags {
            match self.check_tag(tag, own) {
                Some(mark) => marks.push(mark),
                None if selects_class(tag.role) => self.session.lose(Lost::Role),
                None => {}
            }
        }
        marks
    }

    fn check_tag(&mut self, tag: &'t Tag<'t>, own: &[Scope]) -> Option<Mark<'t>> {
        let (scope, site) = tag.path.scope?;
        if let Some(finding) = misplacement(tag, scope, site, own) {
            return self.refuse(tag.site, finding);
        }
        let root = self.root(scope, site)?;
        let user = format!("a field tagged `{}`", tag.name);
        let binding = self.bind_tag(root, scope, &tag.path, tag.need(&user))?;
        // To decode the source, a tag keeps its meaning where no ratified role could stand.
        let is_decoded = self.session.goal() == Goal::Resolve
            && (scope, tag.role) != (Scope::PacketHeader, Role::DefaultClockTimestamp);
        if !tag.role.scopes().contains(&scope) && !is_decoded {
            let scope = proposal::Scope::from(scope);
            let message = format!(
                "the field tagged `{}` becomes a plain field: ratified CTF 2 has no such role in `{scope}`",
                tag.name
            );
            self.warn_of_loss(Finding::new(&TAG_WITHOUT_ROLE, message).at(tag.site));
            return None;
        }
        self.refuse_dropped(&tag.path, &binding)?;
        self.refuse_booleans(&tag.path, &binding)?;
        Some(Mark { tag, scope })
    }

    /// The default clock of a data stream class: the one that times its event records. The marks
    /// for any other clock are taken out.
    pub(crate) fn default_clock(&mut self, marks: &mut Vec<Mark<'t>>) -> Option<&'t Name<'t>> {
        let timing = marks.iter().filter(|it| it.tag.clock.is_some());
        let kept =
            timing.min_by_key(|it| it.scope != Scope::EventRecordHeader)?.tag.clock.as_ref()?;
        let is_other =
            |mark: &mut Mark<'_>| mark.tag.clock.as_ref().is_some_and(|it| it.text != kept.text);
        let others: Vec<_> = marks.extract_if(.., is_other).collect();
        if let Some(other) = others.first().and_then(|it| it.tag.clock.as_ref()) {
            let (one, another) = (quoted(kept.text), quoted(other.text));
            let what = format!("the clocks {one} and {another} in one data stream");
            let finding = not_in_ratified(self.session.goal(), what, "a data stream has one clock")
                .related(kept.site, "the other clock")
                .help("remove the tags of one; its fields keep their values");
            self.cannot_convert(other.site, finding);
        }
        Some(kept)
    }

    /// Warns if the packets of a data stream class will read differently after a conversion.
    pub(crate) fn compare_framing(&mut self, marks: &[Mark<'_>]) {
        let with = |role| marks.iter().filter(move |it| it.tag.role == role);
        let content_size = with(Role::PacketContentLength).next().map(|it| it.tag.site);
        if let Some(site) = content_size.filter(|_| with(Role::PacketTotalLength).next().is_none())
        {
            self.warn_of_loss(content_size_alone(site));
        }
    }
}

fn misplacement(tag: &Tag, scope: Scope, scope_site: Site, own: &[Scope]) -> Option<Finding> {
    let name = |scope: &Scope| proposal::Scope::from(*scope).name();
    let allowed: Vec<_> = tag.scopes().iter().filter(|it| own.contains(it)).collect();
    if allowed.is_empty() {
        let message = format!("{} cannot have the tag `{}`", fragment_of(own[0]), tag.name);
        let home = *tag.scopes().last()?;
        let help =
            format!("it belongs on {}, and marks a field of `{}`", fragment_of(home), name(&home));
        return Some(Finding::new(&MISPLACED_TAG, message).at(tag.site).help(help));
    }
    (!allowed.contains(&&scope)).then(|| {
        let message = format!(
            "the tag `{}` of this fragment cannot mark a field of `{}`",
            tag.name,
            name(&scope)
        );
        let help = format!("it marks a field of {}", list(allowed.into_iter().map(name), "or"));
        Finding::new(&MISPLACED_TAG, message).at(scope_site).related(tag.site, "the tag").help(help)
    })
}

fn fragment_of(scope: Scope) -> &'static str {
    match scope {
        Scope::PacketHeader => "the trace class",
        Scope::EventRecordSpecificContext | Scope::EventRecordPayload => "an event record class",
        _ => "a data stream class",
    }
}
