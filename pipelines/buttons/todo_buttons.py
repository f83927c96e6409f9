"""The buttons under a dispatched todo, for its owner or an approver."""

from domain.platforms import Outcome
from domain.todos import Status, Todo
from pipelines.buttons.context import Buttons, Pressed
from pipelines.cards.forms import later_form
from pipelines.core.app import Desk
from pipelines.delivery import alerts
from pipelines.todos import operations
from pipelines.todos.field_input import read_due
from storage import deliveries, todos


def _todo(desk: Desk, pressed: Pressed) -> Todo:
    """The todo, provided that it was sent to the chat where the button was pressed."""
    delivery = deliveries.get(desk.session, pressed.action.subject)
    todo = todos.get(desk.session, desk.team.name, pressed.todo)
    here = delivery and desk.follow(delivery.address.chat) == desk.follow(pressed.press.chat)
    sent = [assignment.todo for assignment in deliveries.assignments_of(desk.session, pressed.action.subject)]
    if todo is None or not here or todo.id not in sent:
        raise desk.decline("foreign_button")
    if pressed.card:
        alerts.sighted(desk, pressed.action.subject, pressed.card)
    return todo


def done(desk: Desk, pressed: Pressed) -> Outcome:
    operations.close(desk, _todo(desk, pressed), Status.DONE, pressed.actor)
    return Outcome(desk.say("todo_done", todo=pressed.todo))


def undo(desk: Desk, pressed: Pressed) -> Outcome:
    operations.reopen(desk, _todo(desk, pressed), pressed.actor)
    return Outcome(desk.say("todo_reopened", todo=pressed.todo))


def not_mine(desk: Desk, pressed: Pressed) -> Outcome:
    todo = _todo(desk, pressed)
    if todo.owner is not None:
        operations.disown(desk, todo, pressed.actor)
    return Outcome(desk.say("approvers_told"))


def blocked(desk: Desk, pressed: Pressed) -> Outcome:
    operations.mark_blocked(desk, _todo(desk, pressed), True, pressed.actor)
    return Outcome(desk.say("approvers_told"))


def unblocked(desk: Desk, pressed: Pressed) -> Outcome:
    operations.mark_blocked(desk, _todo(desk, pressed), False, pressed.actor)
    return Outcome()


def later(desk: Desk, pressed: Pressed) -> Outcome:
    todo = _todo(desk, pressed)
    operations.require_say(desk, todo, pressed.actor)
    if pressed.values is None:
        return Outcome(form=later_form(desk.view, pressed.action, todo))
    due = read_due(desk, pressed.values.get("due", ""), desk.now)
    if due is None or due < desk.view.today:
        raise desk.decline("date_to_come")
    operations.move(desk, todo, due, pressed.actor)
    return Outcome(desk.say("todo_moved", todo=todo.id, day=desk.view.day(due)))


BUTTONS = Buttons(
    deliveries.team_of,
    {"done": done, "undo": undo, "not_mine": not_mine, "blocked": blocked, "unblocked": unblocked, "later": later},
)
