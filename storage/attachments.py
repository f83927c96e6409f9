"""Stores attachments, whether each could be read, and the text that was read. Their bytes are never stored."""

from collections.abc import Collection, Iterable
from datetime import datetime
from enum import StrEnum

from sqlmodel import Field, Session, col, select

from domain.events import Attachment, Event
from domain.media import Passage
from storage.batches import insert_new
from storage.columns import json_column
from storage.rows import TableRow


class AttachmentState(StrEnum):
    WAITING = "waiting"  # a job is queued for it
    READ = "read"
    UNREAD = "unread"


class AttachmentRow(TableRow, table=True):
    __tablename__ = "attachments"
    team: str = Field(primary_key=True)
    chat: str = Field(primary_key=True)
    message: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    attachment: Attachment = Field(sa_column=json_column(Attachment))
    state: str = Field(index=True)
    reason: str | None = None  # why it is unread
    attempts: int | None = None
    content_hash: str | None = None


class ReadingRow(TableRow, table=True):
    """The text of a file, by its hash, so that the same file is read once however often it is posted."""

    __tablename__ = "readings"
    team: str = Field(primary_key=True)
    content_hash: str = Field(primary_key=True)
    passages: list[Passage] = Field(sa_column=json_column(list[Passage]))
    stored: datetime


def record(session: Session, team: str, events: Iterable[Event], state: AttachmentState) -> list[AttachmentRow]:
    """Store the events' attachments. Returns the rows to be read: new ones, and unread ones with a new source."""
    to_read = []
    for event in events:
        for file in event.attachments:
            row = get(session, team, event.chat, event.message, file.id)
            if row is None:
                row = AttachmentRow(
                    team=team, chat=event.chat, message=event.message, id=file.id, attachment=file, state=state
                )
                insert_new(session, AttachmentRow, [dict(row)])
            elif state is AttachmentState.WAITING and row.state != AttachmentState.READ and _says_more(row, file):
                row.attachment, row.state, row.attempts = file, state, None
            else:
                continue
            if state is AttachmentState.WAITING:
                to_read.append(row)
    return to_read


def _says_more(row: AttachmentRow, file: Attachment) -> bool:
    known = row.attachment
    return bool((file.transcript and not known.transcript) or (file.source and file.source != known.source))


def get(session: Session, team: str, chat: str, message: str, attachment: str) -> AttachmentRow | None:
    return session.get(AttachmentRow, (team, chat, message, attachment))


def waiting(session: Session, team: str, limit: int | None = None) -> list[AttachmentRow]:
    query = select(AttachmentRow).where(AttachmentRow.team == team, AttachmentRow.state == AttachmentState.WAITING)
    return list(session.exec(query.limit(limit)))


def unread_reasons(session: Session, team: str, messages: Collection[tuple[str, str]]) -> list[str | None]:
    """One entry for each attachment of these messages that has not been read; None while it has not been tried."""
    query = select(AttachmentRow.chat, AttachmentRow.message, AttachmentRow.reason).where(
        AttachmentRow.team == team, col(AttachmentRow.state).in_((AttachmentState.WAITING, AttachmentState.UNREAD))
    )
    return [reason for chat, message, reason in session.exec(query) if (chat, message) in messages]


def cached_passages(session: Session, team: str, content_hash: str) -> list[Passage] | None:
    row = session.get(ReadingRow, (team, content_hash))
    return row.passages if row else None


def cache_passages(session: Session, team: str, content_hash: str, passages: list[Passage], now: datetime) -> None:
    insert_new(session, ReadingRow, [{"team": team, "content_hash": content_hash, "passages": passages, "stored": now}])
