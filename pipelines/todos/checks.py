"""Checks who may change a todo, and that a change is possible. Each `require_` function declines otherwise."""

from datetime import date

from domain.todos import Todo
from pipelines.core.app import TeamTransaction


def is_owner_or_approver(tx: TeamTransaction, todo: Todo, actor: str | None) -> bool:
    """Whether this person may change the todo. One member of a group may not change it for all."""
    return (tx.roster.among(actor, todo.owners) and not todo.by_each) or tx.is_approver(actor)


def require_permission(tx: TeamTransaction, todo: Todo, actor: str | None) -> None:
    if not is_owner_or_approver(tx, todo, actor):
        is_member = tx.roster.among(actor, todo.owners)
        raise tx.decline("only_approver_for_group" if is_member else "only_owner", todo=todo.id)


def require_editable(tx: TeamTransaction, todo: Todo, actor: str | None) -> None:
    """This person may change the todo, and it is still open."""
    require_permission(tx, todo, actor)
    require_open(tx, todo)


def require_open(tx: TeamTransaction, todo: Todo) -> None:
    if not todo.is_open:
        raise tx.decline("todo_closed", todo=todo.id, status=tx.say(f"status_{todo.status}"))


def require_not_past(tx: TeamTransaction, due: date | None) -> None:
    if due and due < tx.view.today:
        raise tx.decline("date_to_come")


def require_on_team(tx: TeamTransaction, owner: str | None) -> None:
    if (person := tx.roster.get(owner)) and person.left:
        raise tx.decline("owner_has_left", name=tx.view.owner(person.id))
