"""The buttons under a dispatched todo, for its owner or an approver."""

from domain.platforms import Outcome
from domain.todos import Status, Todo
from pipelines.buttons.context import ButtonContext, ButtonGroup, pressed_delivery
from pipelines.cards.forms import later_form
from pipelines.core.app import TeamTransaction
from pipelines.todos import checks, operations, series
from pipelines.todos.field_input import read_due
from storage import deliveries, todos
from storage.deliveries import DeliveryRow


def _todo(tx: TeamTransaction, context: ButtonContext) -> Todo:
    """The todo, provided that it was sent to the chat where the button was pressed."""
    delivery = pressed_delivery(tx, context)
    todo = todos.get(tx.session, tx.team.name, context.todo)
    if todo is None or all(sent.todo != todo.id for sent in deliveries.assignments_of(tx.session, delivery.id)):
        raise tx.decline("foreign_button")
    return todo


def done(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    todo = operations.finish_own(tx, _todo(tx, context), context.actor)
    return Outcome(tx.say("now_ticked", todo=todo.id)) if todo.is_open else _finished(tx, todo)


def close_all(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    return _finished(tx, operations.close_for_all(tx, _todo(tx, context), Status.DONE, context.actor))


def _finished(tx: TeamTransaction, todo: Todo) -> Outcome:
    following = [tx.say("next_is_due", todo=t.id, due=tx.view.deadline(t)) for t in series.successors(tx, [todo])]
    return Outcome(tx.say("sentence_gap").join([tx.say("todo_done", todo=todo.id), *following]))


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
    checks.require_editable(tx, todo, context.actor)
    if context.values is None:
        return Outcome(form=later_form(tx.view, context.action, todo))
    due = read_due(tx, context.values.get("due", ""), tx.now)
    if due is None:
        raise tx.decline("date_to_come")
    operations.move(tx, todo, due, context.actor)
    return Outcome(tx.say("todo_moved", todo=todo.id, day=tx.view.day(due)))


BUTTONS = ButtonGroup(
    DeliveryRow,
    {
        "done": done,
        "close_all": close_all,
        "undo": undo,
        "not_mine": not_mine,
        "blocked": blocked,
        "unblocked": unblocked,
        "later": later,
    },
)
