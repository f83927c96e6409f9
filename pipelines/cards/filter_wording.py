"""Says in a few words how a question was read, as in "Done · Bo Lindqvist · Mon 2 Mar – Sun 8 Mar"."""

from datetime import date

from domain.excerpts import shortened
from domain.todo_filter import Mark, Period, TodoFilter
from domain.todos import Status
from pipelines.cards.view import View, dotted

MAX_SUBJECT = 60


def todos_reading(view: View, wanted: TodoFilter, subject: str = "") -> str:
    say = view.say
    statuses = say("asked_or").join(say(f"asked_{status}") for status in Status if status in wanted.statuses)
    if wanted.statuses == set(Status):
        statuses = "" if subject else say("asked_any")
    return dotted(
        [
            about(view, subject),
            statuses,
            people_and_chats(view, wanted),
            *(say(f"asked_{mark}") for mark in Mark if mark in wanted.marks),
            say("asked_or").join(say(f"asked_{mark}") for mark in Mark if mark in wanted.any_marks),
            *(say("asked_without", mark=say(f"asked_{mark}")) for mark in Mark if mark in wanted.without),
            _due(view, wanted.due),
            days(view, wanted.closed),
            say("asked_raised", days=days(view, wanted.raised)) if wanted.raised else "",
        ]
    )


def about(view: View, subject: str) -> str:
    return subject and view.say("asked_about", words=shortened(subject, MAX_SUBJECT))


def people_and_chats(view: View, wanted: TodoFilter) -> str:
    chats = view.say("list_gap").join(map(view.chat, wanted.chats))
    return dotted(
        [
            view.names(wanted.owners),
            view.say("asked_other_than", names=view.names(wanted.other_than)) if wanted.other_than else "",
            view.say("asked_requesters", names=view.names(wanted.requesters)) if wanted.requesters else "",
            chats and view.say("asked_chats", chats=chats),
        ]
    )


def days(view: View, period: Period | None) -> str:
    if period is None or period == Period():
        return ""
    if period.first == date.min:
        return view.say("asked_until", day=view.day(period.last))
    if period.last == date.max:
        return view.say("asked_from", day=view.day(period.first))
    return view.day_range(period.first, period.last)


def counted(view: View, reading: str, count: int) -> str:
    return view.say("asked_count" if count else "asked_none", reading=reading, n=f"{count:,}")


def _due(view: View, period: Period | None) -> str:
    if period is None:
        return ""
    return view.say("asked_dated") if period == Period() else view.say("asked_due", days=days(view, period))
