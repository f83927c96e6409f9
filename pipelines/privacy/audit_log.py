"""Reads a team's audit log for display: who approved, edited or erased what."""

from dataclasses import dataclass
from datetime import datetime

from domain.changes import Differences
from domain.todos import todo_id
from pipelines.core.app import TeamTransaction
from storage import audit


@dataclass(frozen=True, slots=True)
class AuditEntry:
    time: datetime
    actor: str  # an account, or "terminal"
    name: str | None
    act: str
    proposal: int | None
    todo: str | None
    altered: Differences


def entries(tx: TeamTransaction, since: datetime | None = None) -> list[AuditEntry]:
    """The team's audit log, oldest first."""
    found = []
    for row in audit.entries(tx.session, tx.team.name, since=since):
        name, todo = tx.roster.name_of(row.actor), todo_id(row.todo) if row.todo else None
        found.append(AuditEntry(row.time, row.actor, name, row.act, row.proposal, todo, row.altered))
    return found
