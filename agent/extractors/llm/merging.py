"""Merges the updates of all requests into one change per todo, applying them in the order of their messages."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from rapidfuzz import fuzz

from agent.extractors.llm.claims import Update
from domain.changes import Change
from domain.todos import NOT_BLOCKED, Evidence, Todo

MIN_SIMILARITY = 75
MOST_EVIDENCE = 8
VERY_UNSURE = 0.3  # an update of this confidence or less is only a suggestion


@dataclass
class _Entry:
    before: Todo | None
    updates: list[Update] = field(default_factory=list)


class UpdateMerger:
    """Collects updates by todo. New work gets an id such as N-3, so that later requests can refer to it."""

    def __init__(self, todos: Iterable[Todo]) -> None:
        self._entries = {todo.id: _Entry(todo) for todo in todos}
        self._raised_by: dict[str, list[str]] = {}
        self._joined: dict[str, str] = {}
        self._drafts = 0

    def add(self, updates: Sequence[Update]) -> list[str]:
        """Takes one request's updates, and returns the ids of the new todos among them."""
        raised: dict[str, Update] = {}
        for update in updates:
            todo = self._current_id(update.todo or self._duplicate_of(update))
            if not todo:
                self._drafts += 1
                todo = f"N-{self._drafts}"
                self._entries[todo], raised[todo] = _Entry(None), update
            self._entries[todo].updates.append(update)
        for todo, update in raised.items():
            self._raised_by.setdefault(update.evidence[0].key, []).append(todo)
        return list(raised)

    def join(self, ids: Iterable[str]) -> None:
        """Merges the new todos among `ids` into the oldest one. Two that are in the ledger stay two."""
        current = {self._current_id(todo) for todo in ids} & self._entries.keys()
        if len(current) > 1:
            oldest, *others = sorted(current, key=self._age_key)
            kept = self._entries[oldest]
            for other in others:
                if self._entries[other].before is None and (kept.before is None or kept.before.is_open):
                    kept.updates += self._entries.pop(other).updates
                    self._joined[other] = oldest

    def todos(self) -> list[Todo]:
        """All todos, with the updates so far applied."""
        return [replace(_merged_change(entry).after, id=todo) for todo, entry in self._entries.items()]

    def changes(self) -> list[Change]:
        changes = [_merged_change(sure) for sure, _ in map(_split, self._entries.values()) if sure.updates]
        return [change for change in changes if change.evidence and (change.altered or change.after.is_open)]

    def suggestions(self) -> list[Change]:
        """What the model was very unsure of. Each follows the change to its todo, if there is one."""
        return [
            _merged_change(_Entry(_merged_change(sure).after if sure.updates else sure.before, unsure))
            for sure, unsure in map(_split, self._entries.values())
            if unsure
        ]

    def _current_id(self, todo: str) -> str:
        while todo in self._joined:
            todo = self._joined[todo]
        return todo

    def _age_key(self, todo: str) -> tuple[bool, float, str]:
        entry = self._entries[todo]
        return entry.before is None, _merged_change(entry).after.raised.timestamp(), todo

    def _duplicate_of(self, update: Update) -> str:
        """The id under which an earlier batch, which this one saw as context, reported the same todo, or ""."""
        earlier = map(self._current_id, self._raised_by.get(update.evidence[0].key, ()))
        titles = {todo: _merged_change(self._entries[todo]).after.title for todo in earlier}
        similarity = {todo: fuzz.ratio(title.casefold(), update.title.casefold()) for todo, title in titles.items()}
        best = max(similarity, key=similarity.__getitem__, default="")
        return best if best and similarity[best] >= MIN_SIMILARITY else ""


def update_of(change: Change) -> Update:
    """Converts the fallback extractor's change to an update, to be merged with the model's."""
    values = {name: getattr(change.after, name) for name in change.altered if name != "title"}
    if change.after.accepted != bool(change.before and change.before.accepted):
        values["accepted"] = change.after.accepted
    if change.before is None:
        values = {name: value for name, value in values.items() if value is not None}
    return Update(
        change.id, change.after.title, change.evidence, values, change.confidence, change.findings, change.doubt
    )


def _split(entry: _Entry) -> tuple[_Entry, list[Update]]:
    """The entry without its very unsure updates, and those. One that surer news follows stays in the entry."""
    sure = [update.evidence[-1].time for update in entry.updates if update.confidence > VERY_UNSURE]
    unsure = [u for u in entry.updates if u.confidence <= VERY_UNSURE and all(u.evidence[-1].time > t for t in sure)]
    return _Entry(entry.before, [update for update in entry.updates if update not in unsure]), unsure


def _merged_change(entry: _Entry) -> Change:
    updates = sorted(entry.updates, key=lambda update: update.evidence[-1].time)
    if entry.before:
        todo = entry.before
    else:
        first = min(updates, key=lambda update: update.evidence[0].time)
        todo = Todo(first.title, first.evidence[0].chat, first.evidence[0].time)
    for update in updates:
        handed_over = update.values.get("owner", todo.owner) != todo.owner
        ticks = (*todo.done_by, *update.values.get("done_by", ()))
        todo = replace(replace(todo, accepted=False, **NOT_BLOCKED) if handed_over else todo, **update.values)
        todo = replace(todo, done_by=ticks).with_owners(todo.owners).ticked_by(())
    return Change(
        entry.before,
        replace(todo, evidence=todo.evidence + _new_evidence(todo, updates), **({} if todo.is_open else NOT_BLOCKED)),
        min((update.confidence for update in updates), default=1.0),
        tuple(dict.fromkeys(finding for update in updates for finding in update.findings)),
        doubt=next((update.doubt for update in sorted(updates, key=lambda u: not u.findings) if update.doubt), None),
    )


def _new_evidence(todo: Todo, updates: Sequence[Update]) -> tuple[Evidence, ...]:
    """The evidence to add, each message once. Of very many, only the first few and the last few."""
    by_message: dict[str, Evidence] = {}
    for cited in (cited for update in updates for cited in update.evidence if cited not in todo.evidence):
        by_message.setdefault(cited.key, cited)
    added = sorted(by_message.values(), key=lambda cited: cited.time)
    del added[MOST_EVIDENCE // 2 : -MOST_EVIDENCE // 2]
    return tuple(added)
