"""Done, reopen, drop, due and assign. A command that names several todos changes all of them or none."""

from collections.abc import Sequence
from dataclasses import replace

from domain.cards import Block, Card
from domain.todos import Change, Evidence, Status, Todo
from pipelines.cards.view import plain
from pipelines.commands.context import CommandContext
from pipelines.commands.replies import todos_card
from pipelines.todos import ledger, operations, proposing
from pipelines.todos.visibility import Visibility


def done(context: CommandContext) -> list[Card]:
    closed = [operations.close(context.tx, todo, Status.DONE, context.actor) for todo in context.approved_todos()]
    return confirmed(context, "now_done", closed)


def drop(context: CommandContext) -> list[Card]:
    closed = [operations.close(context.tx, todo, Status.CANCELLED, context.actor) for todo in context.approved_todos()]
    return confirmed(context, "now_dropped", closed)


def reopen(context: CommandContext) -> list[Card]:
    return confirmed(
        context, "now_open", [operations.reopen(context.tx, t, context.actor) for t in context.approved_todos()]
    )


def move(context: CommandContext) -> list[Card]:
    due, todos = context.command.due, context.approved_todos()
    if due and due < context.tx.view.today:
        raise context.tx.decline("date_to_come")
    return confirmed(context, "now_moved", [operations.move(context.tx, todo, due, context.actor) for todo in todos])


def assign(context: CommandContext) -> list[Card]:
    """Anyone who sees a todo may suggest an owner. The owner's group would hear of it, so an approver decides."""
    tx, actor, todos, owner = context.tx, context.actor, context.approved_todos(), context.owner()
    if owner is None:
        return confirmed(context, "now_unowned", [_unassigned(context, todo) for todo in todos])
    for todo in todos:
        operations.require_open(tx, todo)
    name = tx.view.owner(owner)
    others = [todo for todo in todos if not tx.roster.same(todo.owner, owner)]
    if not others:
        return confirmed(context, "already_theirs", todos, name=name)
    if changes := [_handed_over(context, todo, owner) for todo in others if not _is_suggested(context, todo, owner)]:
        proposing.offer(tx, changes, actor)
    return confirmed(context, "assignment_waits", others, name=name)


def _handed_over(context: CommandContext, todo: Todo, owner: str) -> Change:
    accepted = context.tx.roster.same(owner, context.actor)
    evidence = (*todo.evidence, Evidence.of(context.request.event))
    return Change(todo, replace(todo, owner=owner, accepted=accepted, blocked=False, evidence=evidence), corrected=True)


def _is_suggested(context: CommandContext, todo: Todo, owner: str) -> bool:
    pending = context.visibility.pending(todo)
    return pending is not None and context.tx.roster.same(pending.after.owner, owner)


def _unassigned(context: CommandContext, todo: Todo) -> Todo:
    """From its owner this is "not mine", which the approvers have to hear."""
    tx, orphan = context.tx, replace(todo, owner=None, accepted=False, blocked=False)
    operations.require_owner_or_approver(tx, todo, context.actor)
    if not tx.is_approver(context.actor):
        operations.disown(tx, todo, context.actor)
    elif todo.owner:
        ledger.commit(tx, [Change(todo, orphan)], context.actor)
    return orphan


def confirmed(context: CommandContext, key: str, todos: Sequence[Todo], **values: object) -> list[Card]:
    """Show the todos as they now stand, so that a mistyped number is noticed."""
    afterwards = Visibility(context.tx, context.request.chat, context.request.sender)
    return [todos_card(context.tx.view, afterwards, Block((plain(context.tx.say(key, **values)),)), todos)]
