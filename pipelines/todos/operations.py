"""What an owner or an approver may do to an approved todo directly. None of it notifies another group."""

from dataclasses import replace
from datetime import date

from domain.todos import Change, Finding, Status, Todo
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import Desk
from pipelines.todos import dispatch, ledger, proposing
from storage import todos


def may_act(desk: Desk, todo: Todo, actor: str | None) -> bool:
    return desk.roster.same(actor, todo.owner) or desk.is_approver(actor)


def require_say(desk: Desk, todo: Todo, actor: str | None) -> None:
    if not may_act(desk, todo, actor):
        raise desk.decline("only_owner", todo=todo.id)
    require_open(desk, todo)


def require_open(desk: Desk, todo: Todo) -> None:
    if not todo.is_open:
        raise desk.decline("todo_closed", todo=todo.id, status=desk.say(f"status_{todo.status}"))


def close(desk: Desk, todo: Todo, status: Status, actor: str) -> Todo:
    require_say(desk, todo, actor)
    return _commit(desk, todo, replace(todo, status=status), actor)


def reopen(desk: Desk, todo: Todo, actor: str) -> Todo:
    if not may_act(desk, todo, actor):
        raise desk.decline("only_owner", todo=todo.id)
    return todo if todo.is_open else _commit(desk, todo, replace(todo, status=Status.OPEN), actor)


def move(desk: Desk, todo: Todo, due: date | None, actor: str) -> Todo:
    require_say(desk, todo, actor)
    return _commit(desk, todo, replace(todo, due=due), actor)


def disown(desk: Desk, todo: Todo, actor: str) -> None:
    """The todo loses its owner at once, and goes back to the approvers to get another."""
    require_say(desk, todo, actor)
    orphan = _commit(desk, todo, replace(todo, owner=None, accepted=False), actor)
    proposing.offer(desk, [Change(orphan, orphan, doubt=Finding("disowned", desk.view.owner(todo.owner)))], actor)


def mark_blocked(desk: Desk, todo: Todo, blocked: bool, actor: str) -> None:
    require_say(desk, todo, actor)
    if todo.blocked == blocked:
        return
    todos.save(desk.session, desk.team.name, [replace(todo, blocked=blocked)])
    desk.audit(actor, "blocked" if blocked else "unblocked", todo=todo.number)
    dispatch.correct(desk, [todo.id])
    if blocked:
        text = desk.say("is_blocked", name=desk.view.actor(actor), todo=todo.id, title=todo.title)
        outbox.tell_approvers(desk, f"blocked:{todo.id}:{desk.now.isoformat()}", notice(text))


def _commit(desk: Desk, before: Todo, after: Todo, actor: str) -> Todo:
    return ledger.commit(desk, [Change(before, after)], actor)[before.id]
