"""Tells either extractor who is meant by "everyone"."""

from domain.changes import Finding
from domain.events import Event
from domain.extraction import Week
from domain.people import MAX_GROUP


def group_asked_in(event: Event, week: Week) -> tuple[tuple[str, ...], Finding | None]:
    """The members of the message's chat but its author. Nobody, and the reason, if they are unknown or too many."""
    members = week.members.get(event.chat)
    if members is None:
        speakers = (week.roster.get(each.speaker) for each in week.all_events if each.chat == event.chat)
        members = list(dict.fromkeys(person.id for person in speakers if person and not person.left))
    group = tuple(member for member in members if not week.roster.same(member, event.speaker))
    if 0 < len(group) <= MAX_GROUP:
        return group, None
    return (), Finding("group_too_large" if group else "group_unknown", str(MAX_GROUP))
