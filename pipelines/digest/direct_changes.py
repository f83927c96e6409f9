"""Finds what people closed, reopened or moved by button or command since the last digest."""

from collections import defaultdict
from dataclasses import replace
from datetime import date

from domain.changes import ChangeKind
from domain.proposals import DirectChange, Proposal
from domain.todos import Status, todo_id
from pipelines.core.app import TeamTransaction
from storage import audit, reviews, todos
from storage.audit import AuditRow

SHOWN = 40


def with_direct_changes(tx: TeamTransaction, digest: Proposal) -> Proposal:
    """The digest with the net effect on each todo: one that was closed and then reopened is left out."""
    since = reviews.last_shown(tx.session, tx.team.name)
    acts = (ChangeKind.UPDATED, ChangeKind.DONE, ChangeKind.CANCELLED)
    rows: dict[str, list[AuditRow]] = defaultdict(list)
    for row in audit.entries(tx.session, tx.team.name, *acts, since=since):
        if row.todo and row.proposal is None and row.time != since:
            rows[todo_id(row.todo)].append(row)
    changed = sorted(todos.by_id(tx.session, tx.team.name, rows).values(), key=lambda todo: todo.number)
    withdrawn = {todo.successor for todo in changed if todo.is_open}  # by reopening a recurring todo
    found = []
    for todo in changed:
        if todo.id in withdrawn and todo.status is Status.CANCELLED:
            continue
        closings, moves = (_altering(rows[todo.id], field) for field in ("status", "due"))
        if closings and closings[0].altered["status"][0] not in (None, todo.status):
            found.append(DirectChange(todo.id, todo.title, closings[-1].actor, status=todo.status))
        elif moves and todo.is_open and (was := _day(moves[0].altered["due"][0])) != todo.due:
            found.append(DirectChange(todo.id, todo.title, moves[-1].actor, was_due=was, due=todo.due))
    return replace(digest, direct_changes=tuple(found[:SHOWN]), direct_count=len(found))


def _altering(rows: list[AuditRow], field: str) -> list[AuditRow]:
    return [row for row in rows if field in row.altered]


def _day(text: str | None) -> date | None:
    return date.fromisoformat(text) if text else None
