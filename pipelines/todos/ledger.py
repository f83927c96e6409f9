"""The one place where a team's todos change."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from domain.todos import Change, Todo
from pipelines.core.app import TeamTransaction
from pipelines.todos import dispatch
from storage import todos


def commit(
    tx: TeamTransaction, changes: Sequence[Change], actor: str, proposal: int | None = None
) -> Mapping[str, Todo]:
    """Apply changes that were approved, or that are the direct act of an owner or an approver.

    Each is written into the todo's history, and messages that were sent about it are corrected.
    """
    current = todos.by_id(tx.session, tx.team.name, (change.id for change in changes))
    result = {}
    for change in changes:
        todo = change.applied_to(current.get(change.id))
        result[todo.id] = replace(todo, chat=tx.follow(todo.chat))
        tx.audit(actor, change.kind.value, proposal=proposal, todo=todo.number, altered=change.differences)
    todos.save(tx.session, tx.team.name, result.values())
    dispatch.correct(tx, current.keys())
    return result
