"""Stores what people have said of their absences, and the deadlines in them that the approvers have been told of."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime

from sqlmodel import Field, Session, col, delete, select

from domain.absences import Absence, AbsenceReport, absences_from
from domain.events import Event
from domain.people import Roster
from storage.columns import json_column
from storage.rows import TableRow


class AbsenceRow(TableRow, table=True):
    __tablename__ = "absences"
    team: str = Field(primary_key=True)
    chat: str = Field(primary_key=True)
    message: str = Field(primary_key=True)
    account: str
    said: datetime
    ends: date  # after this day the report no longer matters
    report: AbsenceReport = Field(sa_column=json_column(AbsenceReport))


class AbsenceNoticeRow(TableRow, table=True):
    __tablename__ = "absence_notices"
    team: str = Field(primary_key=True)
    todo: int = Field(primary_key=True)
    account: str = Field(primary_key=True)
    due: date = Field(primary_key=True)


def record(session: Session, team: str, account: str, event: Event, report: AbsenceReport) -> None:
    ends = max((absence.back for absence in report.absences), default=report.said_on)
    source = {"team": team, "chat": event.chat, "message": event.message}
    session.merge(AbsenceRow(account=account, said=event.time, ends=ends, report=report, **source))


def is_reported_in(session: Session, team: str, event: Event) -> bool:
    return session.get(AbsenceRow, (team, event.chat, event.message)) is not None


def withdraw(session: Session, team: str, chat: str, message: str) -> None:
    if row := session.get(AbsenceRow, (team, chat, message)):
        session.delete(row)
        session.flush()


def by_person(session: Session, team: str, roster: Roster) -> dict[str, tuple[Absence, ...]]:
    """The absences of everybody who has reported any, by Person.id."""
    reports = defaultdict(list)
    for row in _rows(session, team):
        reports[roster.id_of(row.account) or row.account].append(row.report)
    return {person: absences_from(theirs) for person, theirs in reports.items()}


def notices(session: Session, team: str) -> set[tuple[int, str, date]]:
    """The number, the absent owner and the deadline of each todo that the approvers have been told of."""
    rows = session.exec(select(AbsenceNoticeRow).where(AbsenceNoticeRow.team == team))
    return {(row.todo, row.account, row.due) for row in rows}


def record_notice(session: Session, team: str, todo: int, account: str, due: date) -> None:
    session.merge(AbsenceNoticeRow(team=team, todo=todo, account=account, due=due))


def erase(session: Session, team: str, accounts: Iterable[str]) -> None:
    for table in (AbsenceRow, AbsenceNoticeRow):
        session.exec(delete(table).where(col(table.team) == team, col(table.account).in_(accounts)))


def remove_expired(session: Session, team: str, before: date) -> None:
    """Forget what ended before that day. "I'm back" stays as long as the absence that it cut short."""
    needed = set()
    for row in _rows(session, team):
        if row.ends >= before:
            needed.add(row.account)
        elif row.account not in needed:
            session.delete(row)
    old = (col(AbsenceNoticeRow.team) == team, col(AbsenceNoticeRow.due) < before)
    session.exec(delete(AbsenceNoticeRow).where(*old, col(AbsenceNoticeRow.account).not_in(needed)))


def _rows(session: Session, team: str) -> list[AbsenceRow]:
    query = select(AbsenceRow).where(AbsenceRow.team == team)
    return list(session.exec(query.order_by(col(AbsenceRow.said), col(AbsenceRow.message))))
