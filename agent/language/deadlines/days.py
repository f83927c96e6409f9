"""Date arithmetic for deadlines in any language: which day "next week" or "mid-month" means. Weeks start on Monday."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from domain.teams import Team
from domain.work_calendar import WorkCalendar

Unit = Literal["minute", "hour", "day", "workday", "week", "fortnight", "month", "quarter", "year"]
Part = Literal["start", "early", "middle", "end"]

FRIDAY, SUNDAY = 4, 6
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
_WEEKDAY_OF = {"start": 0, "early": 1, "middle": 2, "end": FRIDAY}
_RECENT_PAST = timedelta(days=120)  # a date without a year that is this fresh is a memory, not next year's plan


@dataclass(frozen=True, slots=True)
class Calendar:
    """Computes days relative to `now`. A day that does not exist raises ValueError; a past one is returned."""

    now: datetime  # in the team's zone
    team: Team

    @property
    def today(self) -> date:
        return self.now.date()

    def coming(self, weekday: int) -> date:
        """The next such weekday after today. On a Friday people say "today", so a plain "Friday" is a week away."""
        return self.today + timedelta(days=(weekday - self.today.weekday() - 1) % 7 + 1)

    def in_week(self, weeks_ahead: int, weekday: int) -> date:
        # On a Sunday "this week" is the one about to start.
        if weeks_ahead == 0 and self.today.weekday() == SUNDAY != weekday:
            weeks_ahead = 1
        return self.today + timedelta(weeks=weeks_ahead, days=weekday - self.today.weekday())

    def day_of_month(self, day: int, weekday: int | None = None) -> date:
        """The next day with this number, unless the weekday shows that the one just gone is meant."""
        firsts = (add_months(self.today.replace(day=1), ahead) for ahead in range(-1, 3))
        days = [first.replace(day=day) for first in firsts if day <= month_end(first).day]
        coming = [each for each in days if each >= self.today]
        if not coming:
            raise ValueError(f"no month has a day {day}")
        near = [coming[0], *days[: days.index(coming[0])][-1:], *coming[1:2]]
        return next((each for each in near if each.weekday() == weekday), coming[0])

    def in_month(self, months_ahead: int, day: int) -> date:
        return add_months(self.today.replace(day=1), months_ahead).replace(day=day)

    def on(self, month: int, day: int, year: int | None = None) -> date:
        if year is not None:
            return date(year + 2000 if year < 100 else year, month, day)
        earliest = self.today - _RECENT_PAST
        return date(earliest.year + ((month, day) < (earliest.month, earliest.day)), month, day)

    def part_of_month(self, part: Part, month: int, year: int | None = None) -> date:
        return _part_of_months(part, self.on(month, 28, year).replace(day=1), 1)

    def part_of_quarter(self, part: Part, quarter: int, year: int | None = None) -> date:
        return _part_of_months(part, add_months(self.on(quarter * 3, 1, year), -2), 3)

    def part_of(self, part: Part, unit: Unit, ahead: int | None) -> date:
        """Part of this week, month, quarter or year, or of one ahead. With None, the next such part to come."""
        if ahead is None:
            day = self.part_of(part, unit, 0)
            return day if day >= self.today else self.part_of(part, unit, 1)
        if unit == "week":
            day = self.in_week(ahead, _WEEKDAY_OF[part])
            return self.in_week(0, SUNDAY) if (part, ahead) == ("end", 0) and day < self.today else day
        months = _MONTHS_IN[unit]
        first = self.today.replace(month=(self.today.month - 1) // months * months + 1, day=1)
        return _part_of_months(part, add_months(first, ahead * months), months)

    def week_of(self, day: date) -> date:
        """The Friday of a day's week; a week said to begin on a Sunday is the one that follows it."""
        return day + timedelta(days=FRIDAY - (day.weekday() + 1) % 7 + 1)

    def at_hour(self, hour: int) -> date:
        return self.today + timedelta(days=hour < self.now.hour)

    def after(self, count: float, unit: Unit, start: date | None = None) -> date:
        start = start or self.today
        if unit in ("minute", "hour"):
            elapsed = timedelta(minutes=count * (60 if unit == "hour" else 1))
            return (self.now.astimezone(UTC) + elapsed).astimezone(self.now.tzinfo).date()
        if unit == "workday":
            return WorkCalendar().add_working_days(start, int(count))
        if unit in _DAYS_IN:
            return start + timedelta(days=int(count * _DAYS_IN[unit]))
        months, fraction = divmod(count * _MONTHS_IN[unit], 1)
        return add_months(start, int(months)) + timedelta(days=int(fraction * 30))


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    last = month_end(date(year, month + 1, 1))
    return last.replace(day=min(day.day, last.day))


def nth_weekday(nth: int, weekday: int, month: date) -> date:
    """The month's nth such weekday, counted from 1; -1 is the last."""
    days = [month.replace(day=day) for day in range(1, month_end(month).day + 1)]
    return [day for day in days if day.weekday() == weekday][nth - 1 if nth > 0 else nth]


def month_end(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])


def _part_of_months(part: Part, first: date, months: int) -> date:
    if part == "start":
        return first
    if months == 1 and part != "end":
        return first.replace(day=10 if part == "early" else 15)
    if part == "middle" and months == 3:
        return add_months(first, 1).replace(day=15)
    months_gone = {"early": 1, "middle": months // 2, "end": months}[part]
    return month_end(add_months(first, months_gone - 1))
