"""Who approved, edited or erased what."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from domain.todos import todo_id
from pipelines.core.app import TeamTransaction
from storage import audit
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
    """The team's audit log, oldest first."""
    return [_entry(tx, row) for row in audit.entries(tx.session, tx.team.name, since=since)]


def _entry(tx: TeamTransaction, row: AuditRow) -> AuditEntry:
    todo = todo_id(row.todo) if row.todo else None
    return AuditEntry(row.time, row.actor, tx.roster.name_of(row.actor), row.act, row.proposal, todo, row.altered)
