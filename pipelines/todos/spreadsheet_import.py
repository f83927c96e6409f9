"""Imports todos from a list that a team already keeps. It only adds todos, and sends nothing."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from agent.language.name_lists import split_names
from agent.language.names import Names
from agent.language.script import simplified
from domain.changes import Change
from domain.excerpts import shortened
from domain.people import MAX_GROUP, UNMATCHED
from domain.todos import Status, Todo, todo_id
from pipelines.core.app import TERMINAL, TeamTransaction
from pipelines.todos import ledger
from pipelines.todos.history import ledger_changes
from pipelines.todos.pending import pending_changes
from storage import todos

MAX_UNMATCHED = 80  # characters of a name that matches nobody


@dataclass(frozen=True, slots=True)
class Row:
    title: str
    owner: str = ""  # as written; it may list several
    due: date | None = None
    status: Status = Status.OPEN
    created: date | None = None
    id: str = ""  # the list's own, which is ours if we wrote the list


@dataclass(frozen=True, slots=True)
class ImportPreview:
    new: list[Todo]  # without ids until they are imported
    known: list[Todo]  # on the list already, and left as they are
    repeated: int
    owners: dict[str, str]  # each name in the new rows, and whom it was taken for


@dataclass(slots=True)
class _KnownTodo:
    """A todo with every value that it has had, so that it matches its row even after a correction."""

    todo: Todo
    titles: set[str | None] = field(default_factory=set)
    owners: set[str | None] = field(default_factory=set)
    dues: set[str | None] = field(default_factory=set)

    def was_due(self, day: date | None) -> bool:
        return (day.isoformat() if day else None) in self.dues

    def may_be(self, todo: Todo) -> bool:
        """Whether a row can be this todo. Work that was closed and is now open for another day is a new todo."""
        return self.todo.is_open or not todo.is_open or self.was_due(todo.due)


# Of todos with the same title, the surest pairs are taken first. Each todo stands for one row at most.
MATCH_RULES: tuple[Callable[[Row, Todo, _KnownTodo], bool], ...] = (
    lambda row, todo, known: row.id == known.todo.id,
    lambda row, todo, known: todo.owner in known.owners and known.was_due(todo.due),
    lambda row, todo, known: todo.owner in known.owners and known.may_be(todo),
    lambda row, todo, known: None in (todo.owner, known.todo.owner) and known.may_be(todo),
)


def preview_import(tx: TeamTransaction, rows: Sequence[Row]) -> ImportPreview:
    names = Names(tx.roster)
    owners = {name: _owners(names, name) for name in dict.fromkeys(row.owner for row in rows) if name}
    new = {row: _todo(tx, row, owners.get(row.owner, {}).values()) for row in rows}
    repeated = len(rows) - len(new)
    by_title = _known_by_title(tx, names)
    matches: dict[str, Todo] = {}
    for is_alike in MATCH_RULES:
        for row, todo in list(new.items()):
            free = (known for known in by_title.get(_words(row.title), ()) if known.todo.id not in matches)
            if matched := next((known.todo for known in free if is_alike(row, todo, known)), None):
                matches[matched.id] = matched
                del new[row]
    named = {name: owner for row in new for name, owner in owners.get(row.owner, {}).items()}
    return ImportPreview(list(new.values()), sorted(matches.values(), key=lambda todo: todo.number), repeated, named)


def import_todos(tx: TeamTransaction, rows: Sequence[Row]) -> list[Todo]:
    """Add the new rows to the ledger. They are matched afresh, since it may have changed after the preview."""
    changes = [Change(None, replace(todo, id=tx.next_todo_id())) for todo in preview_import(tx, rows).new]
    return list(ledger.commit(tx, changes, TERMINAL).values())


def _owners(names: Names, cell: str) -> dict[str, str]:
    """Whom each name in a cell is taken for. "R&D" is one name: a list needs a member of the team, or a comma."""
    listed = {name: _owner(names, name) for name in split_names(cell, names.resolve)[:MAX_GROUP]}
    is_list = any(not owner.startswith(UNMATCHED) for owner in listed.values()) or re.search("[,;、，；]", cell)
    return listed if is_list else {cell: _owner(names, cell)}


def _owner(names: Names, name: str) -> str:
    person = names.resolve(name) or names.resolve(re.sub(r"(?<=\w)@[\w.-]+$", "", name))
    return person.id if person else UNMATCHED + shortened(name, MAX_UNMATCHED)


def _todo(tx: TeamTransaction, row: Row, owners: Collection[str]) -> Todo:
    raised = min(tx.team.midnight(row.created), tx.now) if row.created else tx.now
    return Todo(row.title, "", raised, due=row.due, status=row.status, accepted=bool(owners)).with_owners(owners)


def _known_by_title(tx: TeamTransaction, names: Names) -> dict[str, list[_KnownTodo]]:
    waiting = [change.after for change in pending_changes(tx) if change.before is None]
    known = {todo.id: _KnownTodo(todo) for todo in (*waiting, *todos.every(tx.session, tx.team.name))}
    versions = [(each.todo.id, Change(None, each.todo).differences) for each in known.values()]
    versions += [(todo_id(row.todo or 0), row.altered) for row in ledger_changes(tx)]
    for todo, altered in versions:
        if each := known.get(todo):
            for name, values in (("title", each.titles), ("owner", each.owners), ("due", each.dues)):
                values.update(altered.get(name, ())[1:])
    by_title = defaultdict(list)
    for each in known.values():
        unmatched = [owner.removeprefix(UNMATCHED) for owner in each.owners if owner and owner.startswith(UNMATCHED)]
        each.owners |= {*map(tx.roster.id_of, each.owners), *(o for n in unmatched for o in _owners(names, n).values())}
        for title in {_words(title) for title in each.titles if title}:
            by_title[title].append(each)
    return by_title


def _words(title: str) -> str:
    return " ".join(re.findall(r"[\w+#]+", simplified(unicodedata.normalize("NFKC", title)).casefold()))
