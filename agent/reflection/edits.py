"""Keeps only what an edit added when its message is read again, so that fixing a typo undoes no correction."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from agent.language.deadlines import find_deadlines
from agent.language.recurrences import find_recurrences
from agent.language.times_of_day import find_times
from agent.language.urgency import find_urgency
from domain.changes import Change
from domain.extraction import Week
from domain.todos import DETAILS, Evidence, Todo


def keep_what_edits_added(changes: Iterable[Change], week: Week) -> list[Change]:
    return [added for change in changes if (added := _added_by_edit(change, week))]


def _added_by_edit(change: Change, week: Week) -> Change | None:
    before, after = change.before, change.after
    reread = {cited.key for cited in change.evidence if not cited.reaction}
    if before is None or not reread or not reread <= {cited.key for cited in before.evidence}:
        return change
    old = [cited for cited in before.evidence if cited.key in reread]
    after = replace(after, title=before.title)
    if any(found.day == after.due for cited in old for found in find_deadlines(cited.quote, cited.time, week.team)):
        after = replace(after, due=before.due)
    if _names_owner(after, old, week) or not _names_owner(after, change.evidence, week):
        after = replace(after.with_owners(before.owners, by_each=before.by_each), accepted=before.accepted)
    change = replace(change, after=replace(after, **_kept_details(before, after, old)))
    return change if change.altered else None


def _kept_details(before: Todo, after: Todo, old: Sequence[Evidence]) -> dict[str, Any]:
    """The details that stay as they are: all but a time, a rule or an urgency that the old words did not give."""
    words = "\n".join(cited.quote for cited in old)
    times = {found.time for found in find_times(words)}
    is_new = {
        "due_time": after.due != before.due or (after.due_time and after.due_time not in times),
        "repeats": all(found.recurrence != after.repeats for found in find_recurrences(words)),
        "urgent": not find_urgency(words),
    }
    kept = {name: getattr(before, name) for name in DETAILS if not is_new.get(name)}
    if after.repeats != before.repeats and "repeats" in kept:  # the day came from the rule
        kept |= {"due": before.due, "due_time": before.due_time}
    return kept


def _names_owner(todo: Todo, evidence: Sequence[Evidence], week: Week) -> bool:
    owner = week.roster.get(todo.owner)
    names = [*owner.name.split()[:1], *owner.aliases] if owner else []
    return any(name.casefold() in cited.quote.casefold() for name in names for cited in evidence)
