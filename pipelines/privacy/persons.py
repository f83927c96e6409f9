"""Finds a person and all their accounts across teams, since erasure and export cover every team and platform."""

from collections.abc import Iterable, Sequence

from sqlmodel import Session

from config.values import read_platform_id
from domain.errors import InputError
from domain.people import Person
from domain.platform_traits import is_platform_id
from domain.teams import Team
from storage import links, opt_outs, personal_data, teams


def linked_accounts(session: Session, account: str, configured: Sequence[Team] = ()) -> tuple[str, ...]:
    """This account, and those that any team knows to be the same person's: from the config, or as linked in chat."""
    groups = [*(person.accounts for person in _named(session, configured)), *links.pairs(session)]
    accounts = [account]
    for known in accounts:  # it grows meanwhile
        accounts += {other for group in groups if known in group for other in group if other not in accounts}
    return tuple(accounts)


def find(session: Session, typed: str, configured: Sequence[Team] = ()) -> Person:
    """Find a person by account, full name or alias. An erasure cannot be undone, so nothing is guessed."""
    known = [*_named(session, configured), *personal_data.everyone_met(session)]
    wanted = _plain(typed)
    if is_platform_id(typed):
        accounts = [read_platform_id(typed)]
    else:
        accounts = [person.id for person in known if wanted and wanted in map(_plain, (person.name, *person.aliases))]
    groups = (linked_accounts(session, account, configured) for account in accounts[::-1])
    distinct = {frozenset(group): group for group in groups}.values()
    people = [Person(group, next((p.name for p in known if p.id in group and p.name), group[0])) for group in distinct]
    if len(people) > 1:
        raise InputError(f'"{typed}" may be {_listed(people)}. Give the account.')
    if not people:
        near = {person.id: person for person in known if wanted and wanted in _plain(person.name)}.values()
        fix = f"Did you mean {_listed(near)}?" if near else "Give a full name, or an account such as slack:U0123."
        raise InputError(f'Nobody is called "{typed[:60]}". {fix}')
    return people[0]


def is_opted_out(session: Session, person: Person) -> bool:
    rows = opt_outs.every(session)
    return any(account in rows and rows[account].resumed is None for account in person.accounts)


def _named(session: Session, configured: Sequence[Team]) -> list[Person]:
    every = (*configured, *(row.settings for row in teams.every(session)))
    return list(dict.fromkeys(person for team in every for person in team.people))


def _plain(name: str) -> str:
    return " ".join(name.casefold().split()).removeprefix("@")


def _listed(people: Iterable[Person]) -> str:
    return " or ".join(f"{person.name} ({person.id})" for person in list(people)[:5])
