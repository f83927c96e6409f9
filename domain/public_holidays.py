"""A country's public holidays and working days. The `holidays` library is imported at the first question."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from typing import TYPE_CHECKING

from domain.teams import Team

if TYPE_CHECKING:
    from holidays import HolidayBase

NO_COUNTRY = "none"

_DAY = timedelta(days=1)
_COUNTRY_OF_LANGUAGE = {"zh-Hans": "CN", "zh-Hant": "TW"}


@dataclass(frozen=True, slots=True)
class PublicHolidays:
    """Those of a country, or of one of its regions. A country that is None or unknown has nothing but weekends."""

    country: str | None  # as in ISO 3166: "CN"
    region: str | None = None

    @classmethod
    def named(cls, code: str) -> "PublicHolidays":
        """Those of "DE", "DE-BY" or NO_COUNTRY."""
        country, _, region = code.partition("-")
        return cls(None if code == NO_COUNTRY else country, region or None)

    @classmethod
    def of(cls, team: Team) -> "PublicHolidays":
        """Those of the team's country. By default that of its time zone or, for one such as UTC, of its language."""
        if team.country:
            return cls.named(team.country)
        return cls(country_of(team.timezone) or _COUNTRY_OF_LANGUAGE.get(team.language))

    def is_holiday(self, day: date) -> bool:
        return self.country is not None and day in _days_off(self.country, day.year, self.region)

    def is_make_up_day(self, day: date) -> bool:
        """Whether it is a Saturday or Sunday that is worked to make up for a longer holiday, as in China."""
        return self.country is not None and day in _days_off(self.country, day.year, self.region).weekend_workdays

    def is_working_day(self, day: date) -> bool:
        """Also true of a make-up day."""
        return _days_off(self.country, day.year, self.region).is_working_day(day)

    def working_day_before(self, day: date) -> date:
        return self._next_working_day(day, -_DAY)

    def working_day_after(self, day: date) -> date:
        return self._next_working_day(day, _DAY)

    def day_named(self, name: str, year: int) -> date | None:
        """The first day with exactly this name in the library's American English, be it a day off or not."""
        return min(_observances(self.country, year).get_named(name, lookup="exact"), default=None)

    def _next_working_day(self, day: date, step: timedelta) -> date:
        day += step
        while not self.is_working_day(day):
            day += step
        return day


@cache
def country_of(zone: str) -> str | None:
    from babel.core import get_global

    country: str = get_global("zone_territories").get(get_global("zone_aliases").get(zone, zone), "ZZ")
    return None if country in ("ZZ", "001") else country  # "unknown" and "the world"


def regions_by_country() -> dict[str, list[str]]:
    import holidays

    return holidays.list_supported_countries(include_aliases=False)


@cache
def _days_off(country: str | None, year: int, region: str | None = None) -> "HolidayBase":
    import holidays

    if country is None or not hasattr(holidays, country):
        return holidays.HolidayBase()
    # The library lists only the days that all four nations share, which leaves out Easter Monday.
    return holidays.country_holidays(country, subdiv=region or ("ENG" if country == "GB" else None), years=year)


@cache
def _observances(country: str | None, year: int) -> "HolidayBase":
    import holidays

    days_off = _days_off(country, year)
    if country is None or not days_off:
        return days_off
    return holidays.country_holidays(country, years=year, language="en_US", categories=days_off.supported_categories)
