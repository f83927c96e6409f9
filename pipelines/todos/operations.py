"""What an owner or an approver may do to an approved todo directly. None of it notifies another group."""

from dataclasses import replace
from datetime import date

from domain.todos import Change, Finding, Status, Todo
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import TeamTransaction
from pipelines.todos import ledger, proposing


def is_owner_or_approver(tx: TeamTransaction, todo: Todo, actor: str | None) -> bool:
    return tx.roster.same(actor, todo.owner) or tx.is_approver(actor)


def require_owner_or_approver(tx: TeamTransaction, todo: Todo, actor: str | None) -> None:
    if not is_owner_or_approver(tx, todo, actor):
        raise tx.decline("only_owner", todo=todo.id)
    require_open(tx, todo)


def require_open(tx: TeamTransaction, todo: Todo) -> None:
    if not todo.is_open:
        raise tx.decline("todo_closed", todo=todo.id, status=tx.say(f"status_{todo.status}"))


def close(tx: TeamTransaction, todo: Todo, status: Status, actor: str) -> Todo:
    require_owner_or_approver(tx, todo, actor)
    return _commit(tx, todo, replace(todo, status=status), actor)


def reopen(tx: TeamTransaction, todo: Todo, actor: str) -> Todo:
    if not is_owner_or_approver(tx, todo, actor):
        raise tx.decline("only_owner", todo=todo.id)
    return todo if todo.is_open else _commit(tx, todo, replace(todo, status=Status.OPEN), actor)


def move(tx: TeamTransaction, todo: Todo, due: date | None, actor: str) -> Todo:
    require_owner_or_approver(tx, todo, actor)
    return _commit(tx, todo, replace(todo, due=due), actor)


def disown(tx: TeamTransaction, todo: Todo, actor: str) -> None:
    """The todo loses its owner at once, and goes back to the approvers to get another."""
    require_owner_or_approver(tx, todo, actor)
    orphan = _commit(tx, todo, replace(todo, owner=None, accepted=False), actor)
    proposing.offer(tx, [Change(orphan, orphan, doubt=Finding("disowned", tx.view.owner(todo.owner)))], actor)


def mark_blocked(tx: TeamTransaction, todo: Todo, blocked: bool, actor: str) -> None:
    require_owner_or_approver(tx, todo, actor)
    if todo.blocked == blocked:
        return
    ledger.set_blocked(tx, todo, blocked, actor)
    if blocked:
        text = tx.say("is_blocked", name=tx.view.actor(actor), todo=todo.id, title=todo.title)
        outbox.tell_approvers(tx, f"blocked:{todo.id}:{tx.now.isoformat()}", notice(text))


def _commit(tx: TeamTransaction, before: Todo, after: Todo, actor: str) -> Todo:
    return ledger.commit(tx, [Change(before, after)], actor)[before.id]
