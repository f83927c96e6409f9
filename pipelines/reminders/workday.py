"""A person's local date and working hours."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from domain.working_hours import WorkingHours
from pipelines.core.app import TeamTransaction


@dataclass(frozen=True, slots=True)
class Workday:
    hours: WorkingHours
    now: datetime  # in their zone

    @classmethod
    def of(cls, tx: TeamTransaction, account: str) -> "Workday":
        """A person's workday, by their own hours and zone where those are known, and otherwise by the team's."""
        person, zone = tx.roster.get(account), tx.team.zone
        if person and person.timezone:
            with suppress(ZoneInfoNotFoundError, ValueError):  # Slack may know a zone that this system does not
                zone = ZoneInfo(person.timezone)
        return cls((person and person.working_hours) or tx.team.working_hours, tx.now.astimezone(zone))

    @property
    def today(self) -> date:
        return self.now.date()

    @property
    def start(self) -> datetime:
        return datetime.combine(self.today, self.hours.start, self.now.tzinfo)

    @property
    def is_working_time(self) -> bool:
        return self.hours.contains(self.now)

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.now.tzinfo).date()
