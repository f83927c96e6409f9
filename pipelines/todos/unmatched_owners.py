"""Stores new people, and gives them the imported todos whose owner was known only by name."""

from collections.abc import Iterable

from agent.language.names import Names
from agent.language.script import simplified
from domain.changes import Change
from domain.people import UNMATCHED, Person
from pipelines.core.app import TERMINAL, TeamTransaction
from pipelines.todos import ledger
from storage import people, todos


def store_people(tx: TeamTransaction, met: Iterable[Person]) -> None:
    """Store new people and assign them their imported todos, sending nothing. Call it before reading `tx.roster`."""
    people.save(tx.session, tx.team.name, met)
    if not (waiting := todos.of_unmatched_owners(tx.session, tx.team.name)):
        return
    names = Names(tx.roster)
    unmatched = {owner for todo in waiting for owner in todo.owners if owner.startswith(UNMATCHED)}
    found = {name: _exact_match(names, name) for name in unmatched}
    matched = (Change(todo, todo.with_owners(found.get(owner) or owner for owner in todo.owners)) for todo in waiting)
    if changes := [change for change in matched if change.altered]:
        ledger.commit(tx, changes, TERMINAL)


def _exact_match(names: Names, owner: str) -> str | None:
    """The person with exactly this name. Nobody previews the match, so "Dan" must not go to the first Dana."""
    name = owner.removeprefix(UNMATCHED)
    if person := names.resolve(name):
        known = (person.name, *person.name.split()[:1], *person.aliases)
        return person.id if _letters(name) in map(_letters, known) else None
    return None


def _letters(name: str) -> list[str]:
    """A name's letters, sorted, because the surname may come first."""
    return sorted(filter(str.isalnum, simplified(name).casefold()))
