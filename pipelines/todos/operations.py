"""The operations on a todo, shared by chat commands, buttons, plans and the terminal.

Those that return a Todo change the ledger at once. Those that return a Change would notify a group, so the caller
puts the change before the approvers.
"""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from domain.requests import Request
from domain.todos import NOT_BLOCKED, Change, Evidence, Finding, Status, Todo
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import TERMINAL, TeamTransaction
from pipelines.todos import ledger, proposing
from pipelines.todos.routing import origin_chat
from pipelines.todos.visibility import Visibility


def is_owner_or_approver(tx: TeamTransaction, todo: Todo, actor: str | None) -> bool:
    return tx.roster.same(actor, todo.owner) or tx.is_approver(actor)


def require_owner_or_approver(tx: TeamTransaction, todo: Todo, actor: str | None) -> None:
    """Decline unless this person may change the todo, and it is still open."""
    if not is_owner_or_approver(tx, todo, actor):
        raise tx.decline("only_owner", todo=todo.id)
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


def close(tx: TeamTransaction, todo: Todo, status: Status, actor: str) -> Todo:
    require_owner_or_approver(tx, todo, actor)
    return _commit(tx, todo, replace(todo, status=status), actor)


def reopen(tx: TeamTransaction, todo: Todo, actor: str) -> Todo:
    if not is_owner_or_approver(tx, todo, actor):
        raise tx.decline("only_owner", todo=todo.id)
    return todo if todo.is_open else _commit(tx, todo, replace(todo, status=Status.OPEN), actor)


def move(tx: TeamTransaction, todo: Todo, due: date | None, actor: str) -> Todo:
    require_not_past(tx, due)
    require_owner_or_approver(tx, todo, actor)
    return _commit(tx, todo, todo.due_on(due), actor)


def unassign(tx: TeamTransaction, todo: Todo, actor: str) -> Todo:
    """Take the owner off a todo. Unless an approver does it, the approvers are asked for a new one."""
    if not tx.is_approver(actor):
        return disown(tx, todo, actor)
    require_open(tx, todo)
    return _commit(tx, todo, with_owner(tx, todo, None, actor), actor) if todo.owner else todo


def disown(tx: TeamTransaction, todo: Todo, actor: str) -> Todo:
    """Take the owner off a todo at once, and ask the approvers for a new one."""
    require_owner_or_approver(tx, todo, actor)
    unowned = _commit(tx, todo, with_owner(tx, todo, None, actor), actor)
    question = Change(unowned, unowned, doubt=Finding("disowned", tx.view.owner(todo.owner)))
    proposing.propose_changes(tx, [question], actor)
    return unowned


def mark_blocked(tx: TeamTransaction, todo: Todo, blocked: bool, actor: str) -> None:
    require_owner_or_approver(tx, todo, actor)
    if todo.blocked == blocked:
        return
    ledger.set_blocked(tx, todo, blocked, actor)
    if blocked:
        text = tx.say("is_blocked", name=tx.view.actor(actor), todo=todo.id, title=todo.title)
        outbox.tell_approvers(tx, f"blocked:{todo.id}:{tx.now.isoformat()}", notice(text))


def assign(tx: TeamTransaction, todo: Todo, owner: str, request: Request) -> Change | None:
    """The change that hands a todo to `owner`. None when they have it already, or that handover is waiting."""
    require_open(tx, todo)
    waiting = Visibility.of_everything(tx).proposed(todo)
    if tx.roster.same(todo.owner, owner) or (waiting and tx.roster.same(waiting.after.owner, owner)):
        return None
    return Change(todo, _citing(with_owner(tx, todo, owner, request.sender), request), corrected=True)


def create(tx: TeamTransaction, draft: Todo, request: Request | None = None, proposed: Iterable[Change] = ()) -> Change:
    """The change that adds a todo by hand. It gets its id and its chat here."""
    todo = replace(draft, id=tx.next_todo_id(), chat=origin_chat(tx, draft.owner, request, proposed))
    return Change(None, _citing(todo, request) if request else todo, corrected=True)


def draft_from_request(tx: TeamTransaction, request: Request, title: str, owner: str | None, due: date | None) -> Todo:
    """A typed todo, ready for `create`. In a direct message its author owns it by default, or could not see it."""
    owner = owner or (tx.roster.id_of(request.sender) if request.chat.direct else None)
    return with_owner(tx, Todo(title, request.chat.id, request.event.time, due=due), owner, request.sender)


def duplicates_of(visibility: Visibility, draft: Todo) -> list[Todo]:
    """The approved or proposed todos with a draft's title and owner. With another date it is new work."""
    alike = visibility.open_todos(draft.owner, title=draft.title).todos
    alike = [todo for todo in alike if not visibility.is_waiting(todo) or visibility.proposed(todo)]
    return [todo for todo in alike if draft.due in (None, todo.due)]


def unassign_departed(tx: TeamTransaction, todos: Iterable[Todo]) -> list[Change]:
    """For each todo whose owner has left, the change that takes the owner off and asks an approver for another."""
    departed = ((todo, owner) for todo in todos if (owner := tx.roster.get(todo.owner)) and owner.left)
    return [Change(todo, replace(todo, owner=None), doubt=Finding("owner_left", who.name)) for todo, who in departed]


def with_owner(tx: TeamTransaction, todo: Todo, owner: str | None, actor: str | None) -> Todo:
    """The todo under a new owner, who has accepted it only if they took it themselves."""
    return replace(todo, owner=owner, accepted=tx.roster.same(owner, actor), **NOT_BLOCKED)


def _citing(todo: Todo, request: Request) -> Todo:
    """Add the request as evidence. The terminal and Slack's shortcut leave no message to cite."""
    if request.sender == TERMINAL or request.event == request.parent:
        return todo
    return replace(todo, evidence=(*todo.evidence, Evidence.of(request.event)))


def _commit(tx: TeamTransaction, before: Todo, after: Todo, actor: str) -> Todo:
    return ledger.commit(tx, [Change(before, after)], actor)[before.id]
