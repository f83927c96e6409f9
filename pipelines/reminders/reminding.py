"""Sends one reminder before a deadline and one after, to the chat where the todo was dispatched.

An owner's reminders of one day all fall due when their work starts, and so make one message for each chat.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from domain.deliveries import Assignment, Delivery, DeliveryState, Purpose, Reason
from domain.errors import WeekloopError
from domain.platforms import Address
from domain.todos import Todo
from pipelines.cards.dispatch import split_into_messages
from pipelines.cards.reminders import reminder_card
from pipelines.cards.view import notice, shortened
from pipelines.core import outbox
from pipelines.core.app import App, TeamTransaction
from pipelines.core.jobs import Job
from pipelines.reminders.workday import Workday
from pipelines.todos import dispatch
from pipelines.todos.waiting import not_to_chase
from storage import audit, deliveries, reminders
from storage.reminders import ReminderRow

MIN_GAP = timedelta(hours=8)  # between a dispatch or a new date and the start of a day with a reminder
STALE_AFTER_WORKING_DAYS = 3  # later than this, only the digest brings a todo up
DUE_WINDOW = timedelta(weeks=STALE_AFTER_WORKING_DAYS + 1)  # enough for someone who works one day a week


@dataclass(frozen=True, slots=True)
class Recipient:
    owner: str
    chat: str


def remind_owners(app: App) -> None:
    """Queue the job that reads the latest messages and then reminds, for each team with a reminder that is due."""
    queued = app.jobs.waiting(Job.REMIND)
    for team in app.directory.teams:
        with app.transaction(team, write=False) as tx:
            if team in queued or not _due_reminders(tx):
                continue
        with app.transaction(team) as tx:
            tx.enqueue(Job.REMIND)


def send_reminders(app: App, team: str) -> None:
    with app.transaction(team) as tx:
        for recipient, todos in _due_reminders(tx).items():
            _remind(tx, recipient, todos)


def report_failure(app: App, team: str, cause: Exception) -> None:
    """Tell the approvers, once a day, that reminders are held back: unread messages may report the work done."""
    what = str(cause) if isinstance(cause, WeekloopError) else type(cause).__name__
    with app.transaction(team) as tx:
        card = notice(tx.say("reminders_held", cause=shortened(what, 400)))
        outbox.tell_approvers(tx, f"reminders_held:{tx.view.today}", card)


def _remind(tx: TeamTransaction, to: Recipient, todos: Sequence[Todo]) -> None:
    ledger, today = {todo.id: todo for todo in todos}, Workday.of(tx, to.owner).today
    assignments = [Assignment(todo.id, to.owner, Reason.REMINDED) for todo in todos]
    for some in split_into_messages(tx.view, assignments, ledger, reminder_card):
        key = f"remind:{some[0].todo}:{tx.now.isoformat()}"
        sent = dispatch.post(tx, key, Purpose.REMINDER, Address(to.chat), some)
        for assignment in some:
            reminders.record(tx.session, tx.team.name, ledger[assignment.todo], today, sent.id)


def _due_reminders(tx: TeamTransaction) -> dict[Recipient, list[Todo]]:
    session, team, today = tx.session, tx.team.name, tx.team.day_of(tx.now)
    latest = reminders.latest(session, team)
    due = defaultdict(list)
    for todo in reminders.due_or_snoozed(session, team, today - DUE_WINDOW, today + DUE_WINDOW):
        owner = tx.roster.get(todo.owner)
        if owner is None or owner.left or todo.blocked or todo.due is None:
            continue
        workday, last = Workday.of(tx, owner.id), latest.get(todo.number)
        if last and (last.due != todo.due or not tx.roster.same(last.owner, owner.id)):
            last = None  # a new date or a new owner starts the count again
        if not workday.is_working_time or not _is_due_today(todo.due, last, workday):
            continue
        if workday.today < reminders.quiet_until(session, team, owner.accounts):
            continue
        if (sent := _last_dispatch(tx, todo)) and not _was_just_told(tx, todo, sent, workday):
            due[Recipient(owner.id, tx.resolve_chat(sent.address.chat))].append(todo)
    settled = not_to_chase(tx) if due else set()
    return {to: rest for to, todos in due.items() if (rest := [todo for todo in todos if todo.id not in settled])}


def _is_due_today(due: date, last: ReminderRow | None, workday: Workday) -> bool:
    today, hours = workday.today, workday.hours
    if last and last.snoozed:
        return True
    if today <= due:
        return last is None and due <= hours.add_working_days(today, 1)
    return (last is None or last.sent_on <= due) and hours.add_working_days(today, -STALE_AFTER_WORKING_DAYS) <= due


def _last_dispatch(tx: TeamTransaction, todo: Todo) -> Delivery | None:
    """The latest message that gave the todo to its present owner, provided that it arrived."""
    given = todo.continues or todo.id
    for sent in sorted(deliveries.showing_todos(tx.session, tx.team.name, [given]), key=lambda sent: -sent.id):
        if sent.purpose is Purpose.DISPATCH and sent.state is not DeliveryState.PREVIEWED:
            held = deliveries.assignments_of(tx.session, sent.id)
            if any(each.todo == given and tx.roster.same(each.owner, todo.owner) for each in held):
                return sent if sent.state is DeliveryState.SENT else None
    return None


def _was_just_told(tx: TeamTransaction, todo: Todo, sent: Delivery, workday: Workday) -> bool:
    dispatched = sent.attempted or sent.not_before
    if todo.is_overdue(workday.day_of(dispatched)):  # that dispatch has said all that the second reminder would
        return True
    history = audit.history(tx.session, tx.team.name, todo.id)
    news = max([dispatched, *(act.time for act in history if {"due", "status"} & act.altered.keys())])
    return news + MIN_GAP > workday.start
