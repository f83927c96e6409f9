"""Stores what people asked of the bot, so that each request is answered, and only once."""

from datetime import datetime, timedelta

import sqlalchemy as sa
from sqlmodel import Field, Session, col, select, update

from domain.clock import TOLERANCE
from domain.requests import Request
from storage.batches import insert_new
from storage.columns import json_column, lies_since
from storage.rows import TableRow


class RequestRow(TableRow, table=True):
    __tablename__ = "requests"
    __table_args__ = (sa.Index("requests_by_sender", "sender", "heard"), sa.Index("requests_open", "answered"))
    key: str = Field(primary_key=True)
    team: str
    chat: str
    sender: str | None
    heard: datetime
    request: Request = Field(sa_column=json_column(Request))
    answered: bool = False


def add(session: Session, team: str, request: Request, now: datetime) -> bool:
    """Store a request. False when it is stored already."""
    if session.get(RequestRow, request.key):
        return False
    copies = {"key": request.key, "chat": request.chat.id, "sender": request.sender}
    insert_new(session, RequestRow, [{"team": team, "heard": now, "request": request, "answered": False, **copies}])
    return True


def get(session: Session, key: str) -> tuple[str, Request]:
    """A request's team, and the request."""
    return session.exec(select(RequestRow.team, col(RequestRow.request)).where(RequestRow.key == key)).one()


def find(session: Session, key: str) -> Request | None:
    """None once retention has removed the request."""
    return session.exec(select(col(RequestRow.request)).where(RequestRow.key == key)).first()


def claim(session: Session, key: str) -> bool:
    """Mark a request as answered. True for the one transaction that does so first."""
    statement = update(RequestRow).where(col(RequestRow.key) == key, col(RequestRow.answered).is_(False))
    return bool(session.exec(statement.values(answered=True)).rowcount)


def reopen_for(session: Session, team: str, key: str) -> None:
    """Give a request to the team that its sender has picked, as one that is still to be answered."""
    session.exec(update(RequestRow).where(col(RequestRow.key) == key).values(team=team, answered=False))


def latest_before(session: Session, team: str, request: Request, since: datetime) -> Request | None:
    """What the same person last asked in the same chat, before this request and not before `since`."""
    theirs = (RequestRow.sender == request.sender, RequestRow.heard >= since, RequestRow.team == team)
    query = select(col(RequestRow.request)).where(*theirs, RequestRow.chat == request.chat.id)
    asked = session.exec(query.order_by(col(RequestRow.heard).desc()))
    return next((each for each in asked if each.key != request.key and each.event.time <= request.event.time), None)


def count_since(session: Session, team: str, sender: str | None, since: datetime, now: datetime) -> int:
    heard = (RequestRow.heard > since, RequestRow.heard <= now + TOLERANCE)
    theirs = (RequestRow.sender == sender, RequestRow.team == team)
    return session.exec(select(sa.func.count()).select_from(RequestRow).where(*theirs, *heard)).one()


def unanswered(session: Session, now: datetime, older_than: timedelta = timedelta()) -> list[RequestRow]:
    is_new = lies_since(RequestRow.heard, now - older_than, now)
    query = select(RequestRow).where(col(RequestRow.answered).is_(False), ~is_new)
    return list(session.exec(query))
