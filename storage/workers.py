"""Stores the processes that run jobs, each with the time of its latest heartbeat."""

from datetime import datetime
from enum import StrEnum

from sqlmodel import Field, Session, col, delete, select

from storage.rows import TableRow


class Role(StrEnum):
    SERVE = "serve"
    WORKER = "worker"
    STOPPED = "stopped"


class WorkerRow(TableRow, table=True):
    __tablename__ = "workers"
    id: str = Field(primary_key=True)  # never reused
    role: str
    seen: datetime


def record_heartbeat(session: Session, worker: str, role: Role, now: datetime) -> None:
    session.merge(WorkerRow(id=worker, role=role, seen=now))


def every(session: Session) -> list[WorkerRow]:
    return list(session.exec(select(WorkerRow).order_by(col(WorkerRow.id))))


def remove(session: Session, workers: list[str]) -> None:
    session.exec(delete(WorkerRow).where(col(WorkerRow.id).in_(workers)))
