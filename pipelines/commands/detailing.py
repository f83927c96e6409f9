"""The commands that set a todo's title and details, such as its time, urgency, note, or that it is blocked."""

from domain.cards import Card
from domain.changes import Change
from domain.commands import Verb
from domain.todos import Todo
from pipelines.commands.context import CommandContext
from pipelines.commands.editing import confirmation
from pipelines.todos import operations, proposing
from pipelines.todos.field_input import apply_typed


def set_details(context: CommandContext) -> list[Card]:
    tx, todos = context.tx, context.approved_todos()
    changes = [operations.amend(tx, todo, _with_details(context, todo), context.request) for todo in todos]
    if waiting := [change for change in changes if isinstance(change, Change)]:
        proposing.propose_changes(tx, waiting, context.actor)
    now = [change.before or change.after if isinstance(change, Change) else change for change in changes]
    return confirmation(context, "details_wait" if waiting else "now_saved", now)


def mark_blocked(context: CommandContext) -> list[Card]:
    blocked = context.command.verb is Verb.BLOCK
    for todo in context.approved_todos():
        operations.mark_blocked(context.tx, todo, blocked, context.actor)
    if context.command.fields:  # the reason
        return set_details(context)
    return confirmation(context, "now_blocked" if blocked else "now_unblocked", context.approved_todos())


def _with_details(context: CommandContext, todo: Todo) -> Todo:
    return apply_typed(context.tx, todo, dict(context.command.fields), context.actor)
