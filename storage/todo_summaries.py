"""Todos without their evidence, which is most of the cost of reading thousands to show twenty."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime

import sqlalchemy as sa
from sqlmodel import Session, col

from domain.todos import Status
from storage.columns import Json
from storage.todos import TodoRow


@dataclass(frozen=True, slots=True)
class TodoSummary:
    id: str
    title: str
    chat: str
    owner: str | None = None
    due: date | None = None
    status: Status = Status.OPEN
    sent_to: tuple[str, ...] = ()


_OUTLINE = sa.type_coerce(col(TodoRow.todo), Json(TodoSummary))


def of_open(
    session: Session, team: str, *, owners: Collection[str] | None = None, or_heard_since: datetime | None = None
) -> list[TodoSummary]:
    wanted = col(TodoRow.status) == Status.OPEN
    if or_heard_since:
        wanted |= col(TodoRow.last_heard) >= or_heard_since
    if owners is not None:
        wanted &= col(TodoRow.owner).in_(owners)
    return list(session.scalars(sa.select(_OUTLINE).where(col(TodoRow.team) == team, wanted)))
