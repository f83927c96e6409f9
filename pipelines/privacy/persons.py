"""Finds a person and all their accounts across teams, since erasure and export cover every team and platform."""

from collections.abc import Collection, Iterable, Sequence

from sqlmodel import Session

from config.values import read_platform_id
from domain.errors import InputError
from domain.people import UNMATCHED, Person
from domain.platform_traits import is_platform_id
from domain.teams import Team
from pipelines.core.app import App, TeamTransaction
from pipelines.ingest.shown_names import ShownNames, plain_name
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
    wanted = plain_name(typed)
    if is_platform_id(typed):
        accounts = [read_platform_id(typed)]
    else:
        accounts = [
            person.id for person in known if wanted and wanted in map(plain_name, (person.name, *person.aliases))
        ]
    if not accounts and (name := _shown_without_account(session, wanted)):
        return Person((UNMATCHED + name,), name)
    groups = (linked_accounts(session, account, configured) for account in accounts[::-1])
    distinct = {frozenset(group): group for group in groups}.values()
    people = [Person(group, next((p.name for p in known if p.id in group and p.name), group[0])) for group in distinct]
    if len(people) > 1:
        raise InputError(f'"{typed}" may be {_listed(people)}. Give the account.')
    if not people:
        near = {person.id: person for person in known if wanted and wanted in plain_name(person.name)}.values()
        fix = f"Did you mean {_listed(near)}?" if near else "Give a full name, or an account such as slack:U0123."
        raise InputError(f'Nobody is called "{typed[:60]}". {fix}')
    return people[0]


def names_shown(tx: TeamTransaction, accounts: Collection[str]) -> set[str]:
    """The names under which the team holds this person's words without their account."""
    return ShownNames(tx.session, tx.roster, accounts).among(
        personal_data.names_without_account(tx.session, tx.team.name)
    )


def teams_holding(app: App, accounts: Collection[str]) -> list[str]:
    """The teams with data of this person, under an account or only a name."""
    with app.db.read() as session:
        holding = set(personal_data.teams_knowing(session, accounts))
        others = [row.name for row in teams.every(session) if row.name not in holding]
    for team in others:
        with app.transaction(team, write=False) as tx:
            if names_shown(tx, accounts):
                holding.add(team)
    return sorted(holding)


def is_opted_out(session: Session, person: Person) -> bool:
    rows = opt_outs.every(session)
    return any(account in rows and rows[account].resumed is None for account in person.accounts)


def _named(session: Session, configured: Sequence[Team]) -> list[Person]:
    given = [person for team in configured for person in team.people]
    return list(dict.fromkeys((*given, *personal_data.everyone_configured(session))))


def _shown_without_account(session: Session, wanted: str) -> str | None:
    """The name as it is stored, of somebody known only from forwards and the like, or erased as such before."""
    names = [account.removeprefix(UNMATCHED) for account in opt_outs.every(session) if account.startswith(UNMATCHED)]
    names += sorted(
        name for row in teams.every(session) for name in personal_data.names_without_account(session, row.name)
    )
    return next((name for name in names if plain_name(name) == wanted), None)


def _listed(people: Iterable[Person]) -> str:
    return " or ".join(f"{person.name} ({person.id})" for person in list(people)[:5])
