"""Reads from the audit log when a team's todos were changed and closed."""

from datetime import datetime
from functools import cache, partial

from domain.todos import ChangeKind, todo_id
from pipelines.core.app import TeamTransaction
from storage import audit, proposals
from storage.audit import AuditRow


def ledger_changes(tx: TeamTransaction) -> list[AuditRow]:
    """Every change that entered the ledger, oldest first."""
    return audit.entries(tx.session, tx.team.name, *(kind for kind in ChangeKind if kind is not ChangeKind.NONE))


def closing_times(tx: TeamTransaction) -> dict[str, datetime]:
    """When each todo was last closed: when the chat said so, not when that was approved.

    Nobody knows the day for a todo that was imported closed, so it is left out.
    """
    proposal = cache(partial(proposals.get, tx.session))
    found = {}
    for row in audit.entries(tx.session, tx.team.name, ChangeKind.DONE, ChangeKind.CANCELLED):
        todo = todo_id(row.todo or 0)
        if row.proposal and (approved := proposal(row.proposal)) and (change := approved.change(todo)):
            found[todo] = max((cited.time for cited in change.evidence), default=approved.as_of)
        elif row.altered["status"][0]:
            found[todo] = row.time
    return found
