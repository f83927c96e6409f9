"""Writes todos as iCalendar: a task for each, and an event too, since many calendars ignore tasks."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from uuid import NAMESPACE_URL, uuid5

import icalendar

from bot.output.text import one_line, source_link, web_link
from domain.todos import Status, Todo
from pipelines.cards.details import detail_facts
from pipelines.cards.view import View, dotted
from pipelines.core.app import TeamTransaction
from pipelines.todos.history import ledger_changes

TASK_STATUS = {Status.OPEN: "NEEDS-ACTION", Status.DONE: "COMPLETED", Status.CANCELLED: "CANCELLED"}
MARKS = {Status.OPEN: "", Status.DONE: "✓ ", Status.CANCELLED: "✗ "}
HIGHEST_PRIORITY = 1
TIMED_LENGTH = timedelta(minutes=15)  # some calendars hide an event without a length
NO_TAGS = str.maketrans("<>", "‹›")  # some calendars read a description as HTML


def as_calendar(tx: TeamTransaction, todos: Sequence[Todo]) -> bytes:
    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//Weekloop//Todos//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", one_line(f"Weekloop · {tx.team.name}"))
    versions = Counter(row.todo for row in ledger_changes(tx))
    for todo in todos:
        entries = [_task(tx.view, todo)]
        if todo.due and todo.due < date.max:  # an event on the last day could have no end
            entries.append(_event(tx.view, todo, todo.due))
        for entry in entries:
            _describe(tx.view, entry, todo)
            entry.add("sequence", max(0, versions[todo.number] - 1))  # a calendar updates only on a higher one
            calendar.add_component(entry)
    first_day = tx.view.today - timedelta(days=366)
    calendar.add_missing_timezones(first_date=first_day)
    if not todos:  # RFC 5545 wants at least one component, and a time zone shows as nothing
        calendar.add_component(icalendar.Timezone.from_tzinfo(tx.team.zone, first_date=first_day))
    return bytes(calendar.to_ical())


def _task(view: View, todo: Todo) -> icalendar.Component:
    task = icalendar.Todo()
    task.add("summary", _summary(view, todo))
    task.add("status", TASK_STATUS[todo.status])
    if todo.due:
        task.add("due", _deadline(view, todo, todo.due))
    return task


def _event(view: View, todo: Todo, day: date) -> icalendar.Component:
    event = icalendar.Event()
    event.add("summary", MARKS[todo.status] + _summary(view, todo))
    event.add("status", "CANCELLED" if todo.status is Status.CANCELLED else "CONFIRMED")
    start = _deadline(view, todo, day)
    event.add("dtstart", start)
    event.add("dtend", start + (TIMED_LENGTH if todo.due_time else timedelta(days=1)))
    if todo.repeats and todo.is_open:  # once it is done, its successor carries the rule
        event.add("rrule", icalendar.vRecur.from_ical(str(todo.repeats)))
    event.add("transp", "TRANSPARENT")  # a deadline makes nobody busy
    return event


def _deadline(view: View, todo: Todo, day: date) -> date:
    """In the team's zone and not in UTC, so that a series keeps its hour when the clocks change."""
    return datetime.combine(day, todo.due_time, view.team.zone) if todo.due_time else day


def _summary(view: View, todo: Todo) -> str:
    return one_line(dotted([todo.title, view.names(todo.owners)]))


def _describe(view: View, entry: icalendar.Component, todo: Todo) -> None:
    """Add the id, description and link. No quotations or attendees: calendars are shared, and send invitations."""
    # Two databases may each have a team "exports" with a T-1, but not raised at the same moment.
    identity = f"weekloop:{view.team.name}:{todo.id}:{todo.raised.timestamp()}:{entry.name}"
    entry.add("uid", str(uuid5(NAMESPACE_URL, identity)))
    entry.add("dtstamp", view.now.astimezone(UTC))
    facts = [todo.id, view.owners(todo), view.say(f"status_{todo.status}"), view.chat(todo.chat)]
    words = (one_line(line).translate(NO_TAGS) for line in (dotted([*facts, *detail_facts(view, todo)]), todo.note))
    link = source_link(todo)
    entry.add("description", "\n".join(filter(None, [*words, *map(web_link, todo.links), link])))
    if todo.urgent:
        entry.add("priority", HIGHEST_PRIORITY)
    if link:
        entry.add("url", link)
