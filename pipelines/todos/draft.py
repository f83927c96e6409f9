"""Loads a team's draft as it stands now, after whatever has happened to its messages and todos since it was saved.

Nothing has to report an edit, a deletion, a rejection or a press to the draft: each is noticed here.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from agent.reflection.twins import ListedWork
from domain.changes import Change
from domain.drafts import Draft, Reading
from domain.events import event_key, message_key
from domain.proposals import projected
from domain.todos import Evidence, Todo, todo_id, todo_number
from pipelines.core.app import TeamTransaction
from pipelines.todos.pending import pending_changes
from storage import drafts, events, todos
from storage.reactions import part_of


def current_draft(tx: TeamTransaction) -> Draft:
    return _up_to_date(tx, drafts.get(tx.session, tx.team.name))


def save_draft(tx: TeamTransaction, draft: Draft) -> None:
    drafts.save(tx.session, tx.team.name, _up_to_date(tx, draft))


def refresh_draft(tx: TeamTransaction) -> None:
    """Save the draft as it stands now, which removes from it the words of messages that were erased or purged."""
    if (saved := drafts.get(tx.session, tx.team.name)) != Draft():
        save_draft(tx, saved)


def has_unread(tx: TeamTransaction, draft: Draft) -> bool:
    return not events.undigested_versions(tx.session, tx.team.name).items() <= draft.whole.versions.items()


def _up_to_date(tx: TeamTransaction, draft: Draft) -> Draft:
    if not (draft.settled.versions or draft.provisional.versions or draft.settled.found.changes):
        return draft
    outdated, known = _outdated_events(tx, draft), _known_todos(tx, draft)
    by_hand = ListedWork(known[todo] for todo in _added_since(tx, draft) & known.keys())
    settled = _rebased(_without(draft.settled, outdated, known), known, by_hand)
    known = projected(known.values(), settled.found.changes)
    provisional = _rebased(_without(draft.provisional, outdated, known), known, by_hand)
    return replace(draft, settled=settled, provisional=provisional)


def _outdated_events(tx: TeamTransaction, draft: Draft) -> set[str]:
    """The keys of the events that the draft has read or cites, and that are no longer as they were."""
    whole, versions = draft.whole, events.undigested_versions(tx.session, tx.team.name)
    outdated = {key for key, version in whole.versions.items() if versions.get(key) != version}
    cited = [each for reading in (draft.settled, draft.provisional) for each in _all_evidence(reading)]
    context = [each for each in cited if each.key not in whole.versions]  # read for an earlier digest
    present = {e.key for e in events.of_messages(tx.session, tx.team.name, ((c.chat, c.message) for c in context))}
    return outdated | {each.key for each in context if each.key in versions or each.key not in present}


def _known_todos(tx: TeamTransaction, draft: Draft) -> dict[str, Todo]:
    """The approved and proposed todos that may bear on the draft, as they would be after approval."""
    found = (draft.settled.found, draft.provisional.found)
    ids = {change.id for each in found for change in (*each.changes, *each.suggestions) if change.before and change.id}
    ledger = todos.by_id(tx.session, tx.team.name, ids | _added_since(tx, draft))
    return projected(ledger.values(), (c for c in pending_changes(tx) if c.before is None or c.id in ledger))


def _added_since(tx: TeamTransaction, draft: Draft) -> set[str]:
    """The ids of the todos that people have added since the draft's first new one."""
    issued = {todo_number(each.todo) for each in draft.issued}
    return {
        todo_id(n) for n in range(min(issued, default=tx.row.last_todo) + 1, tx.row.last_todo + 1) if n not in issued
    }


def _without(reading: Reading, outdated: Collection[str], known: Collection[str]) -> Reading:
    """The reading without what rests on outdated events or on a todo that is gone. Its messages become unread."""
    found, reread = reading.found, set[str]()  # the keys of messages

    def stands(evidence: Iterable[Evidence]) -> bool:
        return not any(key in outdated or message_key(key) in reread for cited in evidence for key in _keys(cited))

    changes = list(found.changes)
    # A message that is read again brings back all that it says, so the other changes that cite it go too.
    while lost := [c for c in changes if not stands(c.evidence) or (c.before and c.id not in known)]:
        reread |= {message_key(cited.key) for change in lost for cited in change.evidence}
        changes = [change for change in changes if change not in lost]
    versions = {k: v for k, v in reading.versions.items() if k not in outdated and message_key(k) not in reread}
    notes = tuple(note for note in found.notes if stands(note.evidence))
    suggestions = tuple(each for each in found.suggestions if stands(_evidence_of(each)))
    return Reading(versions, replace(found, changes=tuple(changes), notes=notes, suggestions=suggestions))


def _rebased(reading: Reading, known: Mapping[str, Todo], by_hand: ListedWork) -> Reading:
    """The reading without what people have done or decided otherwise since, by button, command or review."""

    def rebased(changes: Iterable[Change], todos: Mapping[str, Todo]) -> tuple[Change, ...]:
        news = (c.based_on(todos[c.id]) if c.before and c.id in todos else c for c in changes)
        standing = (c for c in news if c and not (c.before and c.id and c.id not in todos))
        return tuple(c for c in standing if c.before or not (c.after.is_open and by_hand.holds(c.after)))

    changes = rebased(reading.found.changes, known)
    suggestions = rebased(reading.found.suggestions, projected(known.values(), changes))
    return replace(reading, found=replace(reading.found, changes=changes, suggestions=suggestions))


def _all_evidence(reading: Reading) -> list[Evidence]:
    found = reading.found
    quoting = (*map(_evidence_of, (*found.changes, *found.suggestions)), *(note.evidence for note in found.notes))
    return [cited for evidence in quoting for cited in evidence]


def _evidence_of(change: Change) -> tuple[Evidence, ...]:
    """A suggestion about work that had no id yet rests on that work's messages too."""
    return change.evidence if change.id else change.after.evidence


def _keys(cited: Evidence) -> list[str]:
    reacted = [event_key(cited.chat, cited.message, part_of(cited.reaction))] if cited.reaction else []
    return [cited.key, *reacted]
