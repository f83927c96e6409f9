"""The command that reminds owners of their todos at once. Like all that reaches a group, it needs approval."""

from domain.cards import Card
from pipelines.commands.approval_requests import confirms_in_place, propose
from pipelines.commands.context import CommandContext
from pipelines.commands.editing import confirmation
from pipelines.todos import operations

MAX_NUDGED = 8  # of one person's todos, the soonest


def nudge(context: CommandContext) -> list[Card]:
    tx, command, visibility = context.tx, context.command, context.visibility
    todos = context.approved_todos()
    if not todos:
        only_late = command.only_overdue
        theirs = visibility.open_todos(command.owner, overdue=only_late).todos
        if not (todos := [todo for todo in theirs if not visibility.is_waiting(todo)][:MAX_NUDGED]):
            raise tx.decline("none_overdue_of" if only_late else "none_open_of", name=tx.view.owner(command.owner))
    changes = [operations.remind(tx, todo) for todo in todos]
    if not confirms_in_place(tx, context.request):  # the approvers are asked once, however often one insists
        changes = [change for change in changes if not operations.reminder_waits(tx, change.after)]
    return [] if changes and propose(context, changes) else confirmation(context, "nudge_waits", todos)
