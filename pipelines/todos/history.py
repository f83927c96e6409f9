"""Reads from the audit log when a team's todos were changed, put off and closed."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from functools import cache, partial

from domain.changes import ChangeKind
from domain.progress import Slip
from domain.proposals import Proposal
from domain.todos import Todo, todo_id
from pipelines.core.app import TeamTransaction
from storage import audit, proposals
from storage.audit import AuditRow


def ledger_changes(tx: TeamTransaction) -> list[AuditRow]:
    """Every change that entered the ledger, oldest first."""
    return audit.entries(tx.session, tx.team.name, *(kind for kind in ChangeKind if kind is not ChangeKind.NONE))


def closing_times(tx: TeamTransaction, since: datetime | None = None) -> dict[str, datetime]:
    """When each todo was last closed: when the chat said so, not when that was approved.

    Nobody knows the day for a todo that was imported closed, so it is left out. So are closures that entered the
    ledger before `since`.
    """
    proposal = cache(partial(proposals.get, tx.session))
    found = {}
    for row in audit.entries(tx.session, tx.team.name, ChangeKind.DONE, ChangeKind.CANCELLED, since=since):
        todo = todo_id(row.todo or 0)
        if row.proposal and (approved := proposal(row.proposal)) and (change := approved.change(todo)):
            found[todo] = max((cited.time for cited in change.evidence), default=approved.as_of)
        elif row.altered["status"][0]:
            found[todo] = row.time
    return found


def slips(tx: TeamTransaction, todos: Iterable[Todo]) -> dict[str, Slip]:
    """Those of these todos that are now due later than they first were, or have lost their date."""
    moves = defaultdict(list)
    for row in audit.entries(tx.session, tx.team.name, ChangeKind.UPDATED):
        old, new = row.altered.get("due", (None, None))
        if old:
            moves[row.todo].append((date.fromisoformat(old), date.fromisoformat(new) if new else date.max))
    return {
        todo.id: Slip(its[0][0], sum(new > old for old, new in its) or 1)
        for todo in todos
        if (its := moves.get(todo.number)) and (todo.due or date.max) > its[0][0]
    }


def is_live(tx: TeamTransaction, latest: Proposal) -> bool:
    """Whether the bot is in the team's chats, or else knows it only from exports."""
    return latest.live or tx.row.first_served is not None


def as_of(tx: TeamTransaction, latest: Proposal | None, activity: Iterable[datetime]) -> datetime:
    """The moment that a report shows: now, or for a team known only from exports, its last known activity."""
    if latest is None or is_live(tx, latest):
        return tx.now
    return max([latest.as_of - timedelta(microseconds=1), *activity])  # a period's end is exclusive
