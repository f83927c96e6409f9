"""Who approved, edited or erased what."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import col

from domain.todos import todo_id
from pipelines.core.app import TeamTransaction
from storage import personal_data
from storage.audit import AuditRow


@dataclass(frozen=True, slots=True)
class AuditEntry:
    time: datetime
    actor: str  # an account, or "terminal"
    name: str | None
    act: str
    proposal: int | None
    todo: str | None
    altered: Mapping[str, tuple[str | None, str | None]]  # each field's old and new value


def entries(tx: TeamTransaction, since: datetime | None = None) -> list[AuditEntry]:
    """Oldest first."""
    period = [col(AuditRow.time) >= since] if since else []
    rows = sorted(personal_data.of_team(tx.session, AuditRow, tx.team.name, *period), key=lambda row: row.id or 0)
    return [_entry(tx, row) for row in rows]


def _entry(tx: TeamTransaction, row: AuditRow) -> AuditEntry:
    todo = todo_id(row.todo) if row.todo else None
    return AuditEntry(row.time, row.actor, tx.roster.name_of(row.actor), row.act, row.proposal, todo, row.altered)
