"""Done, reopen, drop, due and assign. A command that names several todos changes all of them or none."""

from collections.abc import Sequence
from dataclasses import replace

from domain.cards import Block, Card
from domain.todos import Change, Evidence, Status, Todo
from pipelines.cards.view import plain
from pipelines.commands.context import Asked
from pipelines.commands.replies import todos_card
from pipelines.todos import ledger, operations, proposing
from pipelines.todos.visibility import Sight


def done(asked: Asked) -> list[Card]:
    closed = [operations.close(asked.desk, todo, Status.DONE, asked.actor) for todo in asked.approved_todos()]
    return confirmed(asked, "now_done", closed)


def drop(asked: Asked) -> list[Card]:
    closed = [operations.close(asked.desk, todo, Status.CANCELLED, asked.actor) for todo in asked.approved_todos()]
    return confirmed(asked, "now_dropped", closed)


def reopen(asked: Asked) -> list[Card]:
    return confirmed(asked, "now_open", [operations.reopen(asked.desk, t, asked.actor) for t in asked.approved_todos()])


def move(asked: Asked) -> list[Card]:
    due, todos = asked.command.due, asked.approved_todos()
    if due and due < asked.desk.view.today:
        raise asked.desk.decline("date_to_come")
    return confirmed(asked, "now_moved", [operations.move(asked.desk, todo, due, asked.actor) for todo in todos])


def assign(asked: Asked) -> list[Card]:
    """Anyone who sees a todo may suggest an owner. The owner's group would hear of it, so an approver decides."""
    desk, actor, todos, owner = asked.desk, asked.actor, asked.approved_todos(), asked.owner()
    if owner is None:
        return confirmed(asked, "now_unowned", [_unassigned(asked, todo) for todo in todos])
    for todo in todos:
        operations.require_open(desk, todo)
    name = desk.view.owner(owner)
    others = [todo for todo in todos if not desk.roster.same(todo.owner, owner)]
    if not others:
        return confirmed(asked, "already_theirs", todos, name=name)
    if changes := [_handed_over(asked, todo, owner) for todo in others if not _is_suggested(asked, todo, owner)]:
        proposing.offer(desk, changes, actor)
    return confirmed(asked, "assignment_waits", others, name=name)


def _handed_over(asked: Asked, todo: Todo, owner: str) -> Change:
    accepted = asked.desk.roster.same(owner, asked.actor)
    evidence = (*todo.evidence, Evidence.of(asked.request.event))
    return Change(todo, replace(todo, owner=owner, accepted=accepted, blocked=False, evidence=evidence), corrected=True)


def _is_suggested(asked: Asked, todo: Todo, owner: str) -> bool:
    pending = asked.sight.pending(todo)
    return pending is not None and asked.desk.roster.same(pending.after.owner, owner)


def _unassigned(asked: Asked, todo: Todo) -> Todo:
    """From its owner this is "not mine", which the approvers have to hear."""
    desk, orphan = asked.desk, replace(todo, owner=None, accepted=False, blocked=False)
    operations.require_say(desk, todo, asked.actor)
    if not desk.is_approver(asked.actor):
        operations.disown(desk, todo, asked.actor)
    elif todo.owner:
        ledger.commit(desk, [Change(todo, orphan)], asked.actor)
    return orphan


def confirmed(asked: Asked, key: str, todos: Sequence[Todo], **values: object) -> list[Card]:
    """Show the todos as they now stand, so that a mistyped number is noticed."""
    afterwards = Sight(asked.desk, asked.request.chat, asked.request.sender)
    return [todos_card(asked.desk.view, afterwards, Block((plain(asked.desk.say(key, **values)),)), todos)]
