//! Compares what two fields mean to a reader.

use ctf2_diagnostics::wording::quoted;
use ctf2_model::Role;
use ctf2_validate::resolved::Class;

use super::Sides;
use super::note::Note;

/// The role whose gain or loss changes nothing: if the total length is a packet's only length field
/// on both sides, it gives the content length too.
pub(super) fn implied(roots: Sides<&Class>) -> Option<Role> {
    let is_implied = |it: &Class| it.has_role(Role::PacketTotalLength) && length_fields(it) == 1;
    (is_implied(roots.old) && is_implied(roots.new)).then_some(Role::PacketContentLength)
}

fn length_fields(class: &Class) -> usize {
    let is_length = |it: &Role| matches!(it, Role::PacketTotalLength | Role::PacketContentLength);
    let own = usize::from(class.roles().iter().any(is_length));
    own + class.children().map(|child| length_fields(child)).sum::<usize>()
}

/// The roles that are lost or gained, but for one that is `implied`.
pub(super) fn compare(roles: Sides<&[Role]>, implied: Option<Role>) -> impl Iterator<Item = Note> {
    let lost = roles.old.iter().filter(move |role| !roles.new.contains(role));
    let gained = roles.new.iter().filter(move |role| !roles.old.contains(role));
    let lost = lost.map(|&role| (role, "is lost", "no longer"));
    let changed = lost.chain(gained.map(|&role| (role, "is gained", "now")));
    changed.filter(move |&(role, ..)| Some(role) != implied).map(|(role, verb, adverb)| {
        let message = format!("the role {} {verb}", quoted(role.name()));
        let consequence = format!("its old values {adverb} give {}", meaning(role));
        Note::breaking("role-changed", message, consequence).property("roles")
    })
}

fn meaning(role: Role) -> &'static str {
    match role {
        Role::PacketMagicNumber => "the magic number",
        Role::MetadataStreamUuid => "the UUID of the metadata",
        Role::DataStreamClassId => "the class of the stream",
        Role::DataStreamId => "the ID of the stream",
        Role::PacketTotalLength => "the size of the packet",
        Role::PacketContentLength => "the size of the packet's content",
        Role::PacketSequenceNumber => "the number of the packet",
        Role::DiscardedEventRecordCounterSnapshot => "the count of lost events",
        Role::PacketEndDefaultClockTimestamp => "the time at which the packet ends",
        Role::DefaultClockTimestamp => "the time",
        Role::EventRecordClassId => "the class of the event",
        _ => "that meaning",
    }
}
