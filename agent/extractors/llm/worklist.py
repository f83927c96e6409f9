"""Gathers the updates of all requests by todo, and plays them in the order of their messages."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from rapidfuzz import fuzz

from agent.extractors.llm.claims import Update
from domain.todos import Change, Evidence, Todo

ALIKE = 75
MOST_EVIDENCE = 8


@dataclass
class _Entry:
    before: Todo | None
    updates: list[Update] = field(default_factory=list)


class Worklist:
    """New work has an id such as N-3 here, so that later requests can refer to it."""

    def __init__(self, todos: Iterable[Todo]) -> None:
        self._entries = {todo.id: _Entry(todo) for todo in todos}
        self._raised_by: dict[str, list[str]] = {}
        self._joined: dict[str, str] = {}
        self._drafts = 0

    def add(self, updates: Sequence[Update]) -> list[str]:
        """Take one request's updates, and return the ids of the work that they raise."""
        raised: dict[str, Update] = {}
        for update in updates:
            todo = self._present(update.todo or self._raised_before(update))
            if not todo:
                self._drafts += 1
                todo = f"N-{self._drafts}"
                self._entries[todo], raised[todo] = _Entry(None), update
            self._entries[todo].updates.append(update)
        for todo, update in raised.items():
            self._raised_by.setdefault(update.evidence[0].key, []).append(todo)
        return list(raised)

    def join(self, ids: Iterable[str]) -> None:
        """Make new work part of the oldest of these todos. Two that are in the ledger stay two."""
        present = {self._present(todo) for todo in ids} & self._entries.keys()
        if len(present) > 1:
            oldest, *others = sorted(present, key=self._seniority)
            kept = self._entries[oldest]
            for other in others:
                if self._entries[other].before is None and (kept.before is None or kept.before.is_open):
                    kept.updates += self._entries.pop(other).updates
                    self._joined[other] = oldest

    def todos(self) -> list[Todo]:
        """As they stand now."""
        return [replace(_change(entry).after, id=todo) for todo, entry in self._entries.items()]

    def changes(self) -> list[Change]:
        changes = [_change(entry) for entry in self._entries.values() if entry.updates]
        return [change for change in changes if change.evidence and (change.altered or change.after.is_open)]

    def _present(self, todo: str) -> str:
        while todo in self._joined:
            todo = self._joined[todo]
        return todo

    def _seniority(self, todo: str) -> tuple[bool, float, str]:
        entry = self._entries[todo]
        return entry.before is None, _change(entry).after.raised.timestamp(), todo

    def _raised_before(self, update: Update) -> str:
        """A request at the end of one batch is context for its "ok" in the next, and so both report it."""
        earlier = map(self._present, self._raised_by.get(update.evidence[0].key, ()))
        titles = {todo: _change(self._entries[todo]).after.title for todo in earlier}
        likeness = {todo: fuzz.ratio(title.casefold(), update.title.casefold()) for todo, title in titles.items()}
        best = max(likeness, key=likeness.__getitem__, default="")
        return best if best and likeness[best] >= ALIKE else ""


def update_of(change: Change) -> Update:
    """Another extractor's change, to be played among the rest."""
    marks = (name for name in ("accepted", "blocked") if getattr(change.after, name) != getattr(change.before, name, 0))
    values = {name: getattr(change.after, name) for name in (*change.altered, *marks) if name != "title"}
    if change.before is None:
        values = {name: value for name, value in values.items() if value is not None}
    return Update(
        change.id, change.after.title, change.evidence, values, change.confidence, change.findings, change.doubt
    )


def _change(entry: _Entry) -> Change:
    updates = sorted(entry.updates, key=lambda update: update.evidence[-1].time)
    if entry.before:
        todo = entry.before
    else:
        first = min(updates, key=lambda update: update.evidence[0].time)
        todo = Todo(first.title, first.evidence[0].chat, first.evidence[0].time)
    for update in updates:
        handed_over = update.values.get("owner", todo.owner) != todo.owner
        todo = replace(replace(todo, accepted=False, blocked=False) if handed_over else todo, **update.values)
    return Change(
        entry.before,
        replace(todo, evidence=todo.evidence + _added(todo, updates), blocked=todo.blocked and todo.is_open),
        min((update.confidence for update in updates), default=1.0),
        tuple(dict.fromkeys(finding for update in updates for finding in update.findings)),
        doubt=next((update.doubt for update in sorted(updates, key=lambda u: not u.findings) if update.doubt), None),
    )


def _added(todo: Todo, updates: Sequence[Update]) -> tuple[Evidence, ...]:
    """Each message once. Of very many, those that raised the work and the latest news."""
    by_message: dict[str, Evidence] = {}
    for cited in (cited for update in updates for cited in update.evidence if cited not in todo.evidence):
        by_message.setdefault(cited.key, cited)
    added = sorted(by_message.values(), key=lambda cited: cited.time)
    del added[MOST_EVIDENCE // 2 : -MOST_EVIDENCE // 2]
    return tuple(added)
