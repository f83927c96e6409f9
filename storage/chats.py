"""Stores what is known of chats: names, changed ids, how far they were read, and why some cannot be read."""

import json
from collections.abc import Iterable
from datetime import datetime

from sqlmodel import Field, Session, col, delete, select, update

from domain.events import Chat, native_id, platform_of
from domain.extraction import Caveat
from storage.batches import insert_new
from storage.columns import json_column
from storage.rows import TableRow


class ChatRow(TableRow, table=True):
    __tablename__ = "chats"
    team: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    chat: Chat = Field(sa_column=json_column(Chat))


class MoveRow(TableRow, table=True):
    __tablename__ = "chat_moves"
    old: str = Field(primary_key=True)
    new: str


class CursorRow(TableRow, table=True):
    __tablename__ = "cursors"
    name: str = Field(primary_key=True)
    position: str


class TroubleRow(TableRow, table=True):
    __tablename__ = "troubles"
    place: str = Field(primary_key=True)  # a chat or a platform
    caveat: Caveat = Field(sa_column=json_column(Caveat))


class GapRow(TableRow, table=True):
    __tablename__ = "gaps"
    team: str = Field(primary_key=True)
    since: datetime = Field(primary_key=True)
    until: datetime


def save(session: Session, team: str, chat: Chat) -> None:
    if row := session.get(ChatRow, (team, chat.id)):
        row.chat = chat
    else:
        insert_new(session, ChatRow, [{"team": team, "id": chat.id, "chat": chat}])


def of_team(session: Session, team: str) -> dict[str, Chat]:
    return {chat.id: chat for chat in session.exec(select(col(ChatRow.chat)).where(ChatRow.team == team))}


def record_move(session: Session, old: str, new: str) -> None:
    session.exec(update(MoveRow).where(col(MoveRow.new) == old).values(new=new))
    insert_new(session, MoveRow, [{"old": old, "new": new}])


def moves(session: Session) -> dict[str, str]:
    return {row.old: row.new for row in session.exec(select(MoveRow))}


def cursor(session: Session, name: str) -> str | None:
    row = session.get(CursorRow, name)
    return row.position if row else None


def cursors_ending(session: Session, suffix: str) -> dict[str, str]:
    query = select(CursorRow.name, CursorRow.position).where(col(CursorRow.name).endswith(suffix, autoescape=True))
    return {name.removesuffix(suffix): position for name, position in session.exec(query)}


def set_cursor(session: Session, name: str, position: str) -> None:
    insert_new(session, CursorRow, [{"name": name, "position": position}])
    session.exec(update(CursorRow).where(col(CursorRow.name) == name).values(position=position))


def members(session: Session, chat: str) -> list[str]:
    """The accounts in a chat, if its platform lists them. The list is a cursor: each id, and whether it still is."""
    listed = json.loads(cursor(session, f"{chat}/members") or "{}")
    return [f"{platform_of(chat)}:{user}" for user, is_present in listed.items() if is_present]


def set_members(session: Session, chat: str, accounts: Iterable[str]) -> None:
    set_cursor(session, f"{chat}/members", json.dumps(dict.fromkeys(map(native_id, accounts), True)))


def set_trouble(session: Session, place: str, caveat: Caveat | None) -> None:
    session.exec(delete(TroubleRow).where(col(TroubleRow.place) == place))
    insert_new(session, TroubleRow, [{"place": place, "caveat": caveat}] if caveat else [])


def troubles(session: Session) -> dict[str, Caveat]:
    return {row.place: row.caveat for row in session.exec(select(TroubleRow))}


def record_gap(session: Session, team: str, since: datetime, until: datetime) -> None:
    insert_new(session, GapRow, [{"team": team, "since": since, "until": until}])


def has_gaps(session: Session, team: str) -> bool:
    return session.exec(select(GapRow).where(GapRow.team == team)).first() is not None


def take_gaps(session: Session, team: str) -> list[tuple[datetime, datetime]]:
    gaps = [(row.since, row.until) for row in session.exec(select(GapRow).where(GapRow.team == team))]
    session.exec(delete(GapRow).where(col(GapRow.team) == team))
    return gaps
