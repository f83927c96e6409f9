"""Looks up the bot's messages in a team's language. Their texts are in messages/*.toml."""

import tomllib
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache, lru_cache
from importlib.resources import files

from domain.teams import Language

_NEAR = timedelta(days=60)

_parsed = cache(tomllib.loads)


@cache
def _sources() -> dict[str, str]:
    return {file.name: file.read_text(encoding="utf-8") for file in (files("config") / "messages").iterdir()}


@cache
def _entry(key: str) -> dict[str, str]:
    """A message in each language. Only its own file is parsed."""
    holders = (_parsed(text) for text in _sources().values() if f"[{key}]" in text)
    found: dict[str, str] = next((in_file for in_file in holders if key in in_file), {})[key]
    return found


@cache
def entries() -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = {}
    for name, text in sorted(_sources().items()):
        in_file = _parsed(text)
        if repeated := found.keys() & in_file.keys():
            raise ValueError(f"{name} repeats keys of another catalogue: {sorted(repeated)}")
        found |= in_file
    return found


@dataclass(frozen=True, slots=True)
class Catalogue:
    language: Language

    def __call__(self, key: str, /, **values: object) -> str:
        """Fill in the message with this key. It may hold a singular and a plural, split by `||` and chosen by `n`."""
        singular, _, plural = _entry(key)[self.language].partition("||")
        return (plural if plural and values.get("n") != 1 else singular).format(**values)

    def day(self, day: date, today: date) -> str:
        """With its weekday, or with its year if that is another one and the day is not near."""
        needs_year = day.year != today.year and abs(day - today) > _NEAR
        return _format_date(day, self("day_year_format" if needs_year else "day_format"), self.language)

    def weekday(self, number: int) -> str:
        """The name of a day of the week, of which Monday is 0."""
        return _format_date(date.fromisocalendar(2000, 1, number + 1), self("weekday_format"), self.language)

    def weekday_and_time(self, moment: datetime) -> str:
        return f"{_format_date(moment.date(), 'EEE', self.language)} {moment:%H:%M}"


@lru_cache(maxsize=1024)
def _format_date(day: date, pattern: str, language: Language) -> str:
    from babel.dates import format_date

    return format_date(day, pattern, locale=language.replace("-", "_"))
