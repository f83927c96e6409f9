"""The days on which a person or a team works: their usual week, less public holidays and absences."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from domain.absences import Absence
from domain.people import Person
from domain.public_holidays import NO_COUNTRY, PublicHolidays, country_of
from domain.teams import Team
from domain.working_hours import WorkingHours

_MONDAY_TO_FRIDAY = frozenset(range(5))


@dataclass(frozen=True, slots=True)
class WorkCalendar:
    hours: WorkingHours = WorkingHours()  # noqa: RUF009  (it is frozen)
    holidays: PublicHolidays = PublicHolidays(None)  # noqa: RUF009
    absences: tuple[Absence, ...] = ()

    @classmethod
    def of_team(cls, team: Team) -> "WorkCalendar":
        """When the approvers are at work. A team that has turned its reminders off has the usual hours."""
        return cls(team.working_hours if team.working_hours.days else WorkingHours(), PublicHolidays.of(team))

    @classmethod
    def of_person(cls, team: Team, person: Person | None, absences: tuple[Absence, ...] = ()) -> "WorkCalendar":
        return cls((person and person.working_hours) or team.working_hours, _holidays_of(team, person), absences)

    def is_away(self, day: date) -> bool:
        return any(day in absence for absence in self.absences)

    def is_working_day(self, day: date) -> bool:
        """A weekend day that makes up for a holiday counts for those who work from Monday to Friday."""
        if self.is_away(day) or self.holidays.is_holiday(day):
            return False
        days = self.hours.days
        return day.weekday() in days or (_MONDAY_TO_FRIDAY.issubset(days) and self.holidays.is_make_up_day(day))

    def is_working_time(self, local: datetime) -> bool:
        return self.hours.start <= local.time() < self.hours.end and self.is_working_day(local.date())

    def add_working_days(self, day: date, steps: int) -> date:
        """The date that many working days later, or earlier when `steps` is negative."""
        step = timedelta(1 if steps > 0 else -1)
        for _ in range(abs(steps)):
            day += step
            while self.hours.days and not self.is_working_day(day):
                day += step
        return day


def zone_of(team: Team, person: Person | None) -> ZoneInfo:
    """A person's own time zone where it is known, and otherwise the team's."""
    if person and person.timezone:
        with suppress(ZoneInfoNotFoundError, ValueError):  # Slack may know a zone that this system does not
            return ZoneInfo(person.timezone)
    return team.zone


def _holidays_of(team: Team, person: Person | None) -> PublicHolidays:
    if person and person.country:
        return PublicHolidays.named(person.country)
    # Slack offers one zone for several countries, such as Amsterdam's for Berlin. Only another hour means abroad.
    zone, noon = zone_of(team, person), datetime(2026, 1, 15, 12)  # noqa: DTZ001
    is_elsewhere = team.country != NO_COUNTRY and zone.utcoffset(noon) != team.zone.utcoffset(noon)
    country = country_of(zone.key) if is_elsewhere else None
    return PublicHolidays(country) if country else PublicHolidays.of(team)
