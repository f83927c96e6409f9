"""The buttons under a dispatched todo, for its owner or an approver."""

from domain.platforms import Outcome
from domain.todos import Status, Todo
from pipelines.buttons.context import ButtonContext, ButtonGroup
from pipelines.cards.forms import later_form
from pipelines.core.app import TeamTransaction
from pipelines.delivery import alerts
from pipelines.todos import operations
from pipelines.todos.field_input import read_due
from storage import deliveries, todos


def _todo(tx: TeamTransaction, context: ButtonContext) -> Todo:
    """The todo, provided that it was sent to the chat where the button was pressed."""
    delivery = deliveries.get(tx.session, context.action.subject)
    todo = todos.get(tx.session, tx.team.name, context.todo)
    here = delivery and tx.resolve_chat(delivery.address.chat) == tx.resolve_chat(context.press.chat)
    sent = [assignment.todo for assignment in deliveries.assignments_of(tx.session, context.action.subject)]
    if todo is None or not here or todo.id not in sent:
        raise tx.decline("foreign_button")
    if context.card:
        alerts.mark_arrived(tx, context.action.subject, context.card)
    return todo


def done(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    operations.close(tx, _todo(tx, context), Status.DONE, context.actor)
    return Outcome(tx.say("todo_done", todo=context.todo))


def undo(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    operations.reopen(tx, _todo(tx, context), context.actor)
    return Outcome(tx.say("todo_reopened", todo=context.todo))


def not_mine(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    todo = _todo(tx, context)
    if todo.owner is not None:
        operations.disown(tx, todo, context.actor)
    return Outcome(tx.say("approvers_told"))


def blocked(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    operations.mark_blocked(tx, _todo(tx, context), True, context.actor)
    return Outcome(tx.say("approvers_told"))


def unblocked(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    operations.mark_blocked(tx, _todo(tx, context), False, context.actor)
    return Outcome()


def later(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    todo = _todo(tx, context)
    operations.require_owner_or_approver(tx, todo, context.actor)
    if context.values is None:
        return Outcome(form=later_form(tx.view, context.action, todo))
    due = read_due(tx, context.values.get("due", ""), tx.now)
    if due is None:
        raise tx.decline("date_to_come")
    operations.move(tx, todo, due, context.actor)
    return Outcome(tx.say("todo_moved", todo=todo.id, day=tx.view.day(due)))


BUTTONS = ButtonGroup(
    deliveries.team_of,
    {"done": done, "undo": undo, "not_mine": not_mine, "blocked": blocked, "unblocked": unblocked, "later": later},
)
