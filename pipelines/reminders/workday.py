"""A person's local date and working days."""

from dataclasses import dataclass
from datetime import date, datetime

from domain.work_calendar import WorkCalendar, zone_of
from pipelines.core.app import TeamTransaction


@dataclass(frozen=True, slots=True)
class Workday:
    calendar: WorkCalendar
    now: datetime  # in their zone

    @classmethod
    def of(cls, tx: TeamTransaction, account: str) -> "Workday":
        """A person's workday, by their own hours and zone where those are known, and otherwise by the team's."""
        person = tx.roster.get(account)
        calendar = WorkCalendar.of_person(tx.team, person, tx.absences.get(person.id if person else account, ()))
        return cls(calendar, tx.now.astimezone(zone_of(tx.team, person)))

    @property
    def today(self) -> date:
        return self.now.date()

    @property
    def start(self) -> datetime:
        return datetime.combine(self.today, self.calendar.hours.start, self.now.tzinfo)

    @property
    def is_working_time(self) -> bool:
        return self.calendar.is_working_time(self.now)

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.now.tzinfo).date()
