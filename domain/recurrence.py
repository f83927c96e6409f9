"""How often a todo comes round: the part of RFC 5545's rules that people say in chat."""

import re
from dataclasses import dataclass
from datetime import MAXYEAR, date, datetime, time, timedelta
from typing import Literal, cast

Frequency = Literal["DAILY", "WEEKLY", "MONTHLY", "YEARLY"]

LAST = -1
MAX_INTERVAL = 99
WORKING_WEEK = (0, 1, 2, 3, 4)
_DAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_SHORTEST_MONTH = 28


@dataclass(frozen=True, slots=True)
class Recurrence:
    frequency: Frequency
    interval: int = 1
    weekdays: tuple[int, ...] = ()  # Monday is 0
    position: int | None = None  # which of the month's `weekdays`, or without any, which day of the month; or LAST

    def __str__(self) -> str:
        """The RFC 5545 rule, such as FREQ=WEEKLY;BYDAY=MO."""
        parts: dict[str, object] = {"FREQ": self.frequency, "INTERVAL": self.interval if self.interval > 1 else None}
        codes = ",".join(_DAY_CODES[day] for day in self.weekdays)
        if len(self.weekdays) == 1:
            parts["BYDAY"] = f"{self.position or ''}{codes}"
        elif self.weekdays:
            parts |= {"BYDAY": codes, "BYSETPOS": self.position}
        elif self.position and self.position > _SHORTEST_MONTH:  # a plain BYMONTHDAY=30 would skip February
            parts |= {"BYMONTHDAY": ",".join(map(str, range(_SHORTEST_MONTH, self.position + 1))), "BYSETPOS": LAST}
        else:
            parts["BYMONTHDAY"] = self.position
        return ";".join(f"{name}={value}" for name, value in parts.items() if value)

    @classmethod
    def from_rule(cls, rule: str) -> "Recurrence":
        """The inverse of `str`."""
        parts = dict(part.split("=") for part in rule.split(";"))
        weekdays = tuple(day for day, code in enumerate(_DAY_CODES) if code in parts.get("BYDAY", ""))
        numbers = re.findall(r"-?\d+", parts.get("BYMONTHDAY") or parts.get("BYSETPOS") or parts.get("BYDAY", ""))
        position = int(numbers[-1]) if numbers else None
        return cls(cast(Frequency, parts["FREQ"]), int(parts.get("INTERVAL", 1)), weekdays, position)

    @property
    def names_days(self) -> bool:
        """Whether the rule itself says on which days. "Every week" does not."""
        return bool(self.weekdays or self.position) or self.frequency == "DAILY"

    def first_from(self, day: date) -> date:
        """The first day of a series that starts on `day`. "Every other Friday" starts on the very next Friday."""
        each = Recurrence(self.frequency, 1, self.weekdays, self.position)
        return each.next_after(day - timedelta(days=1), start=day)

    def next_after(self, day: date, *, start: date) -> date:
        """The first day after `day` of the series that holds `start`."""
        if day.year == MAXYEAR:  # people type 9999-12-31 for "never"
            return date.max
        from dateutil.rrule import rrulestr

        rule = self
        if self.frequency == "MONTHLY" and not self.names_days:
            rule = Recurrence("MONTHLY", self.interval, position=start.day)
        series = rrulestr(str(rule), dtstart=datetime.combine(start, time()))
        return cast(datetime, series.after(datetime.combine(day, time()))).date()
