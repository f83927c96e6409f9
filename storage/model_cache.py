"""Caches the model's replies, so that no request is paid for twice, and the options that each server accepts."""

import hashlib
from datetime import datetime, timedelta

from sqlmodel import Field, Session, col, delete

from domain.clock import is_recent
from domain.models import Reply
from storage.batches import insert_new
from storage.columns import json_column
from storage.rows import TableRow


class ModelReplyRow(TableRow, table=True):
    __tablename__ = "model_replies"
    team: str = Field(primary_key=True)
    key: str = Field(primary_key=True)  # a hash of the model and the request
    stored: datetime
    reply: Reply = Field(sa_column=json_column(Reply))


class ModelDialectRow(TableRow, table=True):
    __tablename__ = "model_dialects"
    server: str = Field(primary_key=True)  # a hash, since an address may hold a password
    stored: datetime
    dialect: str


def reply(session: Session, team: str, key: str) -> Reply | None:
    row = session.get(ModelReplyRow, (team, key))
    return row.reply if row else None


def save_reply(session: Session, team: str, key: str, reply: Reply, now: datetime) -> None:
    insert_new(session, ModelReplyRow, [{"team": team, "key": key, "stored": now, "reply": reply}])


def delete_replies(session: Session, team: str) -> None:
    """Delete a team's cached replies. They quote chat, so an erasure deletes them all."""
    session.exec(delete(ModelReplyRow).where(col(ModelReplyRow.team) == team))


def dialect(session: Session, server: str, now: datetime, kept_for: timedelta) -> str | None:
    row = session.get(ModelDialectRow, _hashed(server))
    return row.dialect if row and is_recent(row.stored, now, kept_for) else None


def save_dialect(session: Session, server: str, dialect: str, now: datetime) -> None:
    session.connection().execute(delete(ModelDialectRow).where(col(ModelDialectRow.server) == _hashed(server)))
    insert_new(session, ModelDialectRow, [{"server": _hashed(server), "stored": now, "dialect": dialect}])


def _hashed(server: str) -> str:
    return hashlib.sha256(server.encode()).hexdigest()
