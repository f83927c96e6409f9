"""Sends one reminder before a deadline and one after, to the chat where the todo was dispatched or by direct message.

An owner's reminders of one day all fall due when their work starts, and so make one message for each chat.
Holidays and absences are no working days, so a reminder that would fall on one comes before or after it.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from domain.clock import is_future
from domain.deliveries import Assignment, Delivery, DeliveryState, Purpose, Reason
from domain.errors import cause_to_show
from domain.events import platform_of
from domain.excerpts import shortened
from domain.people import Person
from domain.platforms import Address
from domain.todos import Todo
from pipelines.cards.dispatch import split_into_messages
from pipelines.cards.reminders import reminder_card
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import App, TeamTransaction
from pipelines.core.jobs import Job
from pipelines.reminders import absent_owners
from pipelines.reminders.workday import Workday
from pipelines.todos import dispatch
from pipelines.todos.waiting import excused_owners, not_to_chase
from pipelines.tracker import syncing
from storage import audit, deliveries, reminders
from storage.reminders import ReminderRow

MIN_GAP = timedelta(hours=8)  # between a dispatch or a new date and the start of a day with a reminder
STALE_AFTER_WORKING_DAYS = 3  # later than this, only the digest brings a todo up
DUE_WINDOW = timedelta(weeks=STALE_AFTER_WORKING_DAYS + 3)  # enough for one working day a week, and a long holiday
LONGEST_SNOOZE = timedelta(days=2 * 365)  # an end that is further off was set by a wrong clock


@dataclass(frozen=True, slots=True)
class Recipient:
    owners: tuple[str, ...]  # those who share a todo are reminded in one message
    address: Address


def remind_owners(app: App) -> None:
    """Queue the job that reads the latest messages and then reminds, for each team with a reminder that is due."""
    queued = app.jobs.waiting(Job.REMIND)
    for team in app.directory.teams:
        with app.transaction(team, write=False) as tx:
            if team in queued or not (_due_reminders(tx) or absent_owners.due_while_away(tx)):
                continue
        with app.transaction(team) as tx:
            tx.enqueue(Job.REMIND)


def send_reminders(app: App, team: str) -> None:
    with app.transaction(team, write=False) as tx:
        linked = [todo.id for todos in _due_reminders(tx).values() for todo in todos] if tx.team.tracker else []
    syncing.read_issues(app, team, linked)  # the bot may have been off when one was closed
    with app.transaction(team) as tx:
        for recipient, todos in _due_reminders(tx).items():
            _remind(tx, recipient, todos)
        absent_owners.tell_approvers(tx)


def report_failure(app: App, team: str, cause: Exception) -> None:
    """Tell the approvers, once a day, that reminders are held back: unread messages may report the work done."""
    what = cause_to_show(cause)
    with app.transaction(team) as tx:
        card = notice(tx.say("reminders_held", cause=shortened(what, 400)))
        outbox.tell_approvers(tx, f"reminders_held:{tx.view.today}", card)


def _remind(tx: TeamTransaction, to: Recipient, todos: Sequence[Todo]) -> None:
    ledger = {todo.id: todo for todo in todos}
    assignments = [Assignment(todo.id, owner, Reason.REMINDED) for todo in todos for owner in to.owners]
    for some in split_into_messages(tx.view, assignments, ledger, reminder_card):
        key = f"remind:{some[0].todo}:{tx.now.isoformat()}"
        if tx.roster.among(to.address.chat, to.owners):  # if it is refused, the group's follows under another key
            key += ":direct"
        if ledger[some[0].todo].co_owners:
            key += f":{some[0].owner}"
        sent = dispatch.post(tx, key, Purpose.REMINDER, to.address, some)
        for each in some:
            today = Workday.of(tx, each.owner).today
            others = (other for other in ledger[each.todo].owners if not tx.roster.same(other, each.owner))
            kept = [account for other in others for account in tx.roster.accounts_of(other)]
            reminders.record(tx.session, tx.team.name, ledger[each.todo], each.owner, today, sent.id, kept)


def _due_reminders(tx: TeamTransaction) -> dict[Recipient, list[Todo]]:
    session, team = tx.session, tx.team.name
    latest, refused = reminders.latest(session, team), reminders.refused(session, team)
    found = [
        (todo, owner, chat)
        for todo in reminders.due_or_snoozed(session, team, *_deadlines_in_reach(tx))
        for owner in dict.fromkeys(map(tx.roster.get, todo.waiting_for))
        if owner and (chat := _chat_to_remind_in(tx, todo, owner, latest, refused))
    ]
    reported, excused = (not_to_chase(tx), excused_owners(tx)) if found else (set(), set())
    owners, due = defaultdict(list), defaultdict(list)
    for todo, owner, chat in found:
        if todo.id not in reported and (todo.id, owner.id) not in excused:
            owners[todo, tx.owner_address(owner.id, chat)].append(owner.id)
    for (todo, address), together in owners.items():
        due[Recipient(tuple(together), address)].append(todo)
    return due


def _chat_to_remind_in(
    tx: TeamTransaction,
    todo: Todo,
    owner: Person,
    latest: Mapping[tuple[int, str], ReminderRow],
    refused: Mapping[int, str],
) -> str | None:
    """None unless this owner's reminder is due now. One that was refused as a direct message is due in the group."""
    if owner.left or todo.blocked or todo.due is None:
        return None
    theirs = (row for account in owner.accounts if (row := latest.get((todo.number, account))))
    last = next((row for row in theirs if row.due == todo.due), None)  # a new date starts the count again
    workday = Workday.of(tx, owner.id)
    if not workday.is_working_time:
        return None
    is_due, refused_by = _is_due_today(todo.due, last, workday), refused.get(last.delivery) if last else None
    if not is_due and refused_by not in owner.accounts:
        return None
    quiet_until = reminders.quiet_until(tx.session, tx.team.name, owner.accounts)
    if quiet_until == reminders.MUTED or workday.today < quiet_until <= workday.today + LONGEST_SNOOZE:
        return None
    sent = _last_dispatch(tx, todo, owner.id)
    if sent is None or _was_just_told(tx, todo, sent, workday):
        return None
    group = tx.resolve_chat(sent.address.chat)
    if is_due:
        return _direct_chat(tx, owner, group) or group
    return group if group != refused_by else None  # the dispatch may have been a direct message too


def _deadlines_in_reach(tx: TeamTransaction) -> tuple[date, date]:
    """The first and the last deadline that may be due a reminder. Next to an absence, all in it are."""
    today = tx.team.day_of(tx.now)
    first, last = today - DUE_WINDOW, today + DUE_WINDOW
    near = [each for theirs in tx.absences.values() for each in theirs if first < each.back and each.first < last]
    for absence in near:
        first, last = min(first, absence.first - DUE_WINDOW), max(last, absence.back + DUE_WINDOW)
    return first, last


def _direct_chat(tx: TeamTransaction, owner: Person, group: str) -> str | None:
    """The account to remind by direct message, if the owner has chosen that, or else the team."""
    if choice := reminders.choice(tx.session, tx.team.name, owner.accounts):
        return choice.account if choice.direct else None
    return owner.account_on(platform_of(group)) if tx.team.direct_reminders else None


def _is_due_today(due: date, last: ReminderRow | None, workday: Workday) -> bool:
    today, calendar = workday.today, workday.calendar
    if last and last.snoozed:
        return True
    if today <= due:
        return last is None and due <= calendar.add_working_days(today, 1)
    return (last is None or last.sent_on <= due) and calendar.add_working_days(today, -STALE_AFTER_WORKING_DAYS) <= due


def _last_dispatch(tx: TeamTransaction, todo: Todo, owner: str) -> Delivery | None:
    """The latest message that gave the todo to this owner, provided that it arrived."""
    given = todo.continues or todo.id
    for sent in sorted(deliveries.showing_todos(tx.session, tx.team.name, [given]), key=lambda sent: -sent.id):
        if sent.purpose is Purpose.DISPATCH and sent.state is not DeliveryState.PREVIEWED:
            held = deliveries.assignments_of(tx.session, sent.id)
            if any(each.todo == given and tx.roster.same(each.owner, owner) for each in held):
                return sent if sent.state is DeliveryState.SENT else None
    return None


def _was_just_told(tx: TeamTransaction, todo: Todo, sent: Delivery, workday: Workday) -> bool:
    dispatched = sent.attempted or sent.not_before
    if todo.is_overdue(workday.day_of(dispatched)) and not is_future(dispatched, tx.now):
        return True  # that dispatch has said all that the second reminder would
    history = audit.history(tx.session, tx.team.name, todo.id)
    news = [dispatched, *(act.time for act in history if {"due", "status"} & act.altered.keys())]
    return any(told + MIN_GAP > workday.start and not is_future(told, tx.now) for told in news)
