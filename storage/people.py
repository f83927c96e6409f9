"""Stores the accounts that each team has seen, and builds its roster from them."""

from collections.abc import Iterable
from dataclasses import replace

from sqlmodel import Field, Session, col, select

from domain.people import Person, Roster
from domain.teams import Team
from storage import issue_links, links, todos
from storage.batches import batched, insert_new
from storage.columns import json_column
from storage.rows import TableRow
from storage.todos import TodoRow


class AccountRow(TableRow, table=True):
    __tablename__ = "accounts"
    team: str = Field(primary_key=True)
    account: str = Field(primary_key=True)
    person: Person = Field(sa_column=json_column(Person))


def save(session: Session, team: str, people: Iterable[Person]) -> None:
    """Add or update people. The newest name and presence win, and every alias is kept."""
    for batch in batched({person.id: person for person in people}.values()):
        query = select(AccountRow).where(AccountRow.team == team, col(AccountRow.account).in_(p.id for p in batch))
        rows = {row.account: row for row in session.exec(query)}
        new = [{"team": team, "account": person.id, "person": person} for person in batch if person.id not in rows]
        insert_new(session, AccountRow, new)
        for person in batch:
            if row := rows.get(person.id):
                aliases = tuple(dict.fromkeys(row.person.aliases + person.aliases))
                timezone = person.timezone or row.person.timezone
                email_hash = person.email_hash or row.person.email_hash
                row.person = replace(person, aliases=aliases, timezone=timezone, email_hash=email_hash)


def roster(session: Session, team: Team) -> Roster:
    """The people that a team has seen or configured, with accounts joined by the config and by `link`."""
    query = select(col(AccountRow.person)).where(AccountRow.team == team.name).order_by(col(AccountRow.account))
    everyone = joined(visible_people(session, team), session.exec(query))
    for pair in links.pairs(session, team.name):
        everyone = _linked(everyone, pair)
    return Roster(_with_matched_accounts(session, team, everyone))


def joined(configured: Iterable[Person], seen: Iterable[Person]) -> list[Person]:
    """The config's people, with what a platform says of their accounts, and then everybody else."""
    met = {person.id: person for person in seen}
    named = [_with_platform_details(person, [met.pop(a) for a in person.accounts if a in met]) for person in configured]
    return [*named, *met.values()]


def _with_matched_accounts(session: Session, team: Team, everyone: list[Person]) -> list[Person]:
    """Add the tracker accounts that the sync has recognised. The config outranks them, on either side of a match."""
    state = issue_links.last_tracker_state(session, team.name) if team.tracker else None
    if not (state and team.tracker and state.tracker.is_same_service(team.tracker)):
        return everyone
    configured = {account for person in team.people for account in (*person.accounts, *person.tracker_accounts)}
    matches = dict(pair for pair in state.matches if configured.isdisjoint(pair))

    def matched(person: Person) -> Person:
        found = tuple(matches[account] for account in person.accounts if account in matches)
        return replace(person, tracker_accounts=person.tracker_accounts + found) if found else person

    return list(map(matched, everyone))


def _linked(everyone: list[Person], pair: tuple[str, str]) -> list[Person]:
    """Join the two people of a link. Name and id come from whom the config names, or else from the first account."""
    halves = [person for person in everyone if any(account in pair for account in person.accounts)]
    if len(halves) != 2:
        return everyone
    first, second = halves
    whole = replace(
        _with_platform_details(first, halves),
        accounts=first.accounts + second.accounts,
        tracker_accounts=first.tracker_accounts + second.tracker_accounts,
        group=first.group or second.group,
        group_topic=first.group_topic if first.group else second.group_topic,
        working_hours=first.working_hours or second.working_hours,
        country=first.country or second.country,
    )
    return [whole if person is first else person for person in everyone if person is not second]


def visible_people(session: Session, team: Team) -> tuple[Person, ...]:
    """Those of the config's people whom this team may see.

    Somebody whom the config does not give to it is its own once it has seen their account or given them a todo.
    Somebody whom no team has seen, and whom the config gives to none, could be anyone's, and all teams see them.
    """
    unsure = {*team.outsiders, *team.unplaced}
    person_of = {account: person.id for person in team.people if person.id in unsure for account in person.accounts}
    here: set[str] = set()
    anywhere: set[str] = set()
    for batch in batched(person_of):
        for name, account in session.exec(
            select(AccountRow.team, AccountRow.account).where(col(AccountRow.account).in_(batch))
        ):
            (here if name == team.name else anywhere).add(person_of[account])
        owners = select(TodoRow.owner).where(TodoRow.team == team.name, col(TodoRow.owner).in_(batch)).distinct()
        here |= {person_of[owner or ""] for owner in session.exec(owners)}
    shared = todos.co_owners(session, team.name) if person_of else set()
    here |= {person_of[owner] for owner in shared & person_of.keys()}
    hidden = {*team.outsiders, *anywhere} - here
    return tuple(person for person in team.people if person.id not in hidden)


def _with_platform_details(named: Person, met: list[Person]) -> Person:
    name = named.name or (met[0].name if met else named.id)
    aliases = [*named.aliases, *(alias for person in met for alias in (person.name, *person.aliases))]
    return replace(
        named,
        name=name,
        aliases=tuple(alias for alias in dict.fromkeys(aliases) if alias != name),
        timezone=next((person.timezone for person in (named, *met) if person.timezone), None),
        email_hash=next((person.email_hash for person in met if person.email_hash), ""),
        left=bool(met) and all(person.left for person in met),
    )


def teams_of(session: Session, account: str) -> list[str]:
    return list(session.exec(select(AccountRow.team).where(AccountRow.account == account)))
