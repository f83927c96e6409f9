"""The one place where a team's todos change."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from domain.todos import Change, Todo
from pipelines.core.app import Desk
from pipelines.todos import dispatch
from storage import todos


def commit(desk: Desk, changes: Sequence[Change], actor: str, proposal: int | None = None) -> Mapping[str, Todo]:
    """Apply changes that were approved, or that are the direct act of an owner or an approver.

    Each is written into the todo's history, and messages that were sent about it are corrected.
    """
    current = todos.by_id(desk.session, desk.team.name, (change.id for change in changes))
    result = {}
    for change in changes:
        todo = change.applied_to(current.get(change.id))
        result[todo.id] = replace(todo, chat=desk.follow(todo.chat))
        desk.audit(actor, change.kind.value, proposal=proposal, todo=todo.number, altered=change.differences)
    todos.save(desk.session, desk.team.name, result.values())
    dispatch.correct(desk, current.keys())
    return result
