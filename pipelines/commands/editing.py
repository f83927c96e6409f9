"""The commands done, reopen, drop, due and assign. One that names several todos changes all of them or none."""

from collections.abc import Sequence

from agent.language.times_of_day import read_time
from domain.cards import Card
from domain.commands import Verb
from domain.todos import Status, Todo
from pipelines.cards.view import paragraph
from pipelines.commands.approval_requests import propose
from pipelines.commands.context import CommandContext
from pipelines.commands.replies import todos_card
from pipelines.todos import checks, operations, series
from pipelines.todos.visibility import visibility_for


def close(context: CommandContext) -> list[Card]:
    status, key = (Status.DONE, "now_done") if context.command.verb is Verb.DONE else (Status.CANCELLED, "now_dropped")
    closed = [operations.close(context.tx, todo, status, context.actor) for todo in context.approved_todos()]
    shown = [*closed, *series.successors(context.tx, closed)]
    return confirmation(context, "now_ticked" if all(todo.is_open for todo in closed) else key, shown)


def reopen(context: CommandContext) -> list[Card]:
    reopened = [operations.reopen(context.tx, todo, context.actor) for todo in context.approved_todos()]
    return confirmation(context, "now_open", reopened)


def move(context: CommandContext) -> list[Card]:
    tx, due = context.tx, context.command.due
    time = read_time(dict(context.command.fields).get("due_time", ""))
    moment = time.on(due, tx.team.zone) if time and due else None
    moved = [operations.move(tx, todo, due, context.actor, moment) for todo in context.approved_todos()]
    return confirmation(context, "now_moved", moved)


def assign(context: CommandContext) -> list[Card]:
    """Propose an owner, as anyone who sees the todo may. The owner's group would be told, so an approver decides."""
    tx, actor, todos, owners = context.tx, context.actor, context.approved_todos(), named_owners(context)
    if not owners:
        return confirmation(context, "now_unowned", [operations.unassign(tx, todo, actor) for todo in todos])
    changes = [change for todo in todos if (change := operations.assign(tx, todo, owners, context.request))]
    if changes and propose(context, changes):
        return []
    handed = {todo: operations.with_owners(tx, todo, owners, actor) for todo in todos}
    others = [todo for todo in todos if not operations.have_same_owners(tx, todo, handed[todo])]
    key = "assignment_waits" if others else "already_theirs"
    return confirmation(context, key, others or todos, name=tx.view.names(handed[todos[0]].owners))


def named_owners(context: CommandContext) -> tuple[str, ...]:
    """The people who are to have a todo, provided that they are still on the team."""
    owners = tuple(filter(None, (context.command.owner, *context.command.co_owners)))
    for owner in owners:
        checks.require_on_team(context.tx, owner)
    return owners


def confirmation(context: CommandContext, key: str, todos: Sequence[Todo], /, **values: object) -> list[Card]:
    """Show the todos as they now stand, so that a mistyped number is noticed."""
    afterwards = visibility_for(context.tx, context.request)
    return [todos_card(context.tx.view, afterwards, paragraph(context.tx.say(key, **values)), todos)]
