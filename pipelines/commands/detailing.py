"""The commands that set a todo's details: its time, how often it repeats, urgency, who asked, links and note."""

from domain.cards import Card
from domain.todos import Change, Todo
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


def _with_details(context: CommandContext, todo: Todo) -> Todo:
    return apply_typed(context.tx, todo, dict(context.command.fields), context.actor)
