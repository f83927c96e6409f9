"""The days and hours in which a person may be reminded."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta


@dataclass(frozen=True, slots=True)
class WorkingHours:
    days: tuple[int, ...] = (0, 1, 2, 3, 4)  # Monday is 0; none for someone who is never to be reminded
    start: time = time(9)
    end: time = time(18)

    def contains(self, local: datetime) -> bool:
        return local.weekday() in self.days and self.start <= local.time() < self.end

    def add_working_days(self, day: date, steps: int) -> date:
        """The date that many working days later, or earlier when `steps` is negative."""
        step = timedelta(1 if steps > 0 else -1)
        for _ in range(abs(steps)):
            day += step
            while self.days and day.weekday() not in self.days:
                day += step
        return day
