"""Tells the approvers, once, of work that falls due while its owner is away."""

from dataclasses import dataclass
from datetime import date

from domain.cards import Block, Card, QuoteSource, Span
from domain.todos import Todo
from domain.work_calendar import WorkCalendar
from pipelines.cards.view import aside, dotted, heading, plain, todo_title
from pipelines.core import outbox
from pipelines.core.app import TeamTransaction
from pipelines.reminders.workday import Workday
from pipelines.todos.waiting import not_to_chase
from storage import absences, todos
from storage.batches import batched

TODOS_PER_MESSAGE = 8


@dataclass(frozen=True, slots=True)
class DueWhileAway:
    todo: Todo
    owner: str
    due: date
    back: date  # the owner's first working day after it


def due_while_away(tx: TeamTransaction) -> list[DueWhileAway]:
    """What to tell now: from the team's last working day before the deadline, for as long as the owner is not back."""
    calendar, today = WorkCalendar.of_team(tx.team), tx.team.day_of(tx.now)
    is_anyone_away = any(today < each.back for theirs in tx.absences.values() for each in theirs)
    if not is_anyone_away or not calendar.is_working_time(tx.now.astimezone(tx.team.zone)):
        return []
    horizon, told = calendar.add_working_days(today, 1), absences.notices(tx.session, tx.team.name)
    found = []
    for todo in todos.still_open(tx.session, tx.team.name):
        if todo.due and todo.due <= horizon:
            absent = _absent_owners(tx, todo, todo.due)
            found += [each for each in absent if today < each.back and (todo.number, each.owner, each.due) not in told]
    reported = not_to_chase(tx) if found else set()
    return [each for each in found if each.todo.id not in reported]


def _absent_owners(tx: TeamTransaction, todo: Todo, due: date) -> list[DueWhileAway]:
    """Those of its owners who are away on that day. Empty if the work is joint and somebody is there to do it."""
    calendars = {tx.roster.id_of(owner) or owner: Workday.of(tx, owner).calendar for owner in todo.waiting_for}
    absent = [
        DueWhileAway(todo, owner, due, calendar.add_working_days(due, 1))
        for owner, calendar in calendars.items()
        if calendar.is_away(due)
    ]
    return absent if todo.by_each or len(absent) == len(calendars) else []


def tell_approvers(tx: TeamTransaction) -> None:
    for some in batched(due_while_away(tx), TODOS_PER_MESSAGE):
        first = some[0]
        hint = aside(plain(tx.say("due_while_away_hint", todo=first.todo.id)))
        card = Card((heading(tx.say("due_while_away")), *(_block(tx, each) for each in some), hint))
        outbox.tell_approvers(tx, f"away:{first.todo.id}:{first.owner}:{first.due}", card)
        for each in some:
            absences.record_notice(tx.session, tx.team.name, each.todo.number, each.owner, each.due)


def _block(tx: TeamTransaction, each: DueWhileAway) -> Block:
    view = tx.view
    facts = dotted([view.due(each.due), view.say("back_on", name=view.owner(each.owner), day=view.day(each.back))])
    return Block((todo_title(each.todo), (Span(facts, source=QuoteSource(each.owner, "")),)))
