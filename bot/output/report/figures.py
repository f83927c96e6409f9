"""Computes the report's numbers. They are about the work, and never about a person."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from domain.todos import Status, Todo
from pipelines.cards.view import View

WEEK = timedelta(days=7)
FEWEST_WEEKS, MOST_WEEKS = 4, 8  # a phone has room for eight
AGES = (0, 7, 14, 28, 56)  # days at which a band starts


@dataclass(frozen=True, slots=True)
class WeekFigures:
    monday: date
    opened: int
    closed: int


def headline(view: View, todos: Sequence[Todo], closed: Mapping[str, datetime]) -> dict[str, int]:
    today, still_open = view.today, [todo for todo in todos if todo.is_open]
    done = [view.team.day_of(closed[todo.id]) for todo in todos if todo.status is Status.DONE and todo.id in closed]
    return {
        "open": len(still_open),
        "overdue": sum(todo.is_overdue(today) for todo in still_open),
        "due_soon": sum(today <= todo.due <= today + WEEK for todo in still_open if todo.due),
        "done_lately": sum(today - day < WEEK for day in done),
    }


def weeks(view: View, todos: Sequence[Todo], closed: Mapping[str, datetime]) -> list[WeekFigures]:
    """Count the todos opened and closed in each recent week. One that was imported closed counts as neither."""

    def monday(moment: datetime) -> date:
        day = view.team.day_of(moment)
        return day - timedelta(days=day.weekday())

    counted = [todo for todo in todos if todo.is_open or todo.id in closed]
    opened = Counter(monday(todo.raised) for todo in counted)
    ended = Counter(monday(closed[todo.id]) for todo in counted if not todo.is_open)
    last = monday(view.now)
    span = min(max((last - min(opened, default=last)) // WEEK + 1, FEWEST_WEEKS), MOST_WEEKS)
    return [WeekFigures(day, opened[day], ended[day]) for day in (last - WEEK * back for back in reversed(range(span)))]


def ages(view: View, todos: Sequence[Todo]) -> dict[int, int]:
    days = (max(0, (view.today - view.team.day_of(todo.raised)).days) for todo in todos if todo.is_open)
    bands = Counter(AGES[bisect_right(AGES, age) - 1] for age in days)
    return {start: bands[start] for start in AGES}
