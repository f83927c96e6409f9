"""Finds the rows that hold a person's data, for erasure and for export."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

import sqlalchemy as sa
from sqlmodel import Session, col, select

from domain.checklists import TASK_PART, task_named_in
from domain.events import Event, event_key
from domain.people import Person
from storage import teams
from storage.audit import AuditRow
from storage.columns import json_contains
from storage.events import EventRow, EventState, rows_of
from storage.people import AccountRow
from storage.requests import RequestRow
from storage.rows import Row

_HAS_NAME = '"speaker_name":"'


def everyone_met(session: Session) -> list[Person]:
    return list(session.exec(select(col(AccountRow.person)).order_by(col(AccountRow.account))))


def everyone_configured(session: Session) -> list[Person]:
    return [person for row in teams.every(session) for person in row.settings.people]


def names_without_account(session: Session, team: str) -> set[str]:
    """The names under which words are stored without an account: in events, and in what requests reply to."""
    events = [row.event for row in _events_with_a_name(session, team)]
    events += [event for row in _requests_with_a_name(session, team) for event in _events_in(row)]
    return {event.speaker_name for event in events if event.speaker_name and not event.speaker}


def is_shown_under(names: Collection[str], event: Event) -> bool:
    """Whether the event has no account, and shows one of these names."""
    return not event.speaker and event.speaker_name in names


def teams_knowing(session: Session, accounts: Collection[str]) -> list[str]:
    """The teams with data of these accounts, even if only a forwarded message or the log of an earlier erasure."""
    queries = (
        select(AccountRow.team).where(col(AccountRow.account).in_(accounts)),
        select(EventRow.team).where(_posted_by(accounts)),
        select(RequestRow.team).where(_naming(RequestRow.request, accounts)),
        select(AuditRow.team).where(col(AuditRow.actor).in_(accounts) | _naming(AuditRow.altered, accounts)),
    )
    return sorted({team for query in queries for team in session.exec(query.distinct())})


def events_of(session: Session, team: str, accounts: Collection[str], names: Collection[str] = ()) -> list[EventRow]:
    """The events that these accounts wrote or forwarded, and those shown under these names alone, oldest first.

    The text of their attachments is included, and so are the ticks that repeat the words of their tasks.
    """
    own = list(session.exec(select(EventRow).where(EventRow.team == team, _posted_by(accounts))))
    own += [row for row in _events_with_a_name(session, team) if is_shown_under(names, row.event)] if names else []
    whole = {(row.chat, row.message) for row in own if not row.part}
    files: dict[tuple[str, str], list[str]] = defaultdict(list)
    for row in own:
        files[row.chat, row.message] += [f"{file.id}-" for file in row.event.attachments]
    read_out = (
        row
        for row in rows_of(session, team, files, EventRow.part != "")
        if (row.chat, row.message) in whole or row.part.startswith(tuple(files[row.chat, row.message]))
    )
    tasks = {(row.chat, row.part) for row in own if row.event.task}
    on_tasks = select(EventRow).where(EventRow.team == team, col(EventRow.part).startswith(TASK_PART))
    ticks = [row for row in session.exec(on_tasks) if (row.chat, task_named_in(row.part)) in tasks] if tasks else []
    return sorted({row.id: row for row in (*own, *read_out, *ticks)}.values(), key=lambda row: (row.time, row.id))


def erased_keys(session: Session, team: str) -> set[str]:
    query = select(EventRow.chat, EventRow.message, EventRow.part)
    erased = query.where(EventRow.team == team, EventRow.state == EventState.ERASED)
    return {event_key(*key) for key in session.exec(erased)}


def requests_naming(
    session: Session, team: str, accounts: Collection[str], names: Collection[str] = ()
) -> list[RequestRow]:
    """The requests that name these accounts anywhere: their own, and those that reply to them or mention them."""
    shown = _requests_with_a_name(session, team) if names else []
    keys = [row.key for row in shown if any(is_shown_under(names, event) for event in _events_in(row))]
    is_theirs = _naming(RequestRow.request, accounts) | col(RequestRow.key).in_(keys)
    query = select(RequestRow).where(RequestRow.team == team, is_theirs)
    return list(session.exec(query.order_by(col(RequestRow.heard))))


def of_team(session: Session, table: type[Row], team: str, *conditions: Any) -> list[Row]:
    return list(session.exec(select(table).where(sa.column("team") == team, *conditions)))


def _events_with_a_name(session: Session, team: str) -> list[EventRow]:
    return of_team(session, EventRow, team, col(EventRow.speaker).is_(None), json_contains(EventRow.event, _HAS_NAME))


def _requests_with_a_name(session: Session, team: str) -> list[RequestRow]:
    return of_team(session, RequestRow, team, json_contains(RequestRow.request, _HAS_NAME))


def _events_in(row: RequestRow) -> list[Event]:
    return [event for event in (row.request.event, row.request.parent) if event]


def _posted_by(accounts: Collection[str]) -> sa.ColumnElement[bool]:
    forwarded = (json_contains(EventRow.event, f'"forwarded_by":"{account}"') for account in accounts)
    return sa.or_(col(EventRow.speaker).in_(accounts), *forwarded)


def _naming(column: Any, accounts: Collection[str]) -> sa.ColumnElement[bool]:
    return sa.or_(*(json_contains(column, f'"{account}"') for account in accounts))
