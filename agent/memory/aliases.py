"""Adds learned nicknames to the roster, so that they count wherever a name does."""

from collections.abc import Sequence
from dataclasses import replace

from domain.memories import Memory
from domain.people import Person, Roster


def with_aliases(roster: Roster, aliases: Sequence[Memory]) -> Roster:
    """The roster with the learned aliases added, except those that are someone's real name by now."""
    if not aliases:
        return roster
    taken = {name.casefold() for p in roster for name in (p.name, *p.name.split()[:1], *p.aliases)}
    free = [memory for memory in aliases if memory.subject.casefold() not in taken]

    def named(person: Person) -> Person:
        learned = tuple(memory.subject for memory in free if memory.person in person.accounts)
        return replace(person, aliases=person.aliases + learned) if learned else person

    return Roster(map(named, roster))
