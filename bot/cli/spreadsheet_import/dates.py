"""Parses dates as spreadsheets save them. Unlike a deadline in chat, one may lie in the past, and none is guessed."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date, datetime, time, tzinfo

from agent.language.script import simplified
from agent.perception.documents.task_tables import clean_due_date

DatesByOrder = Mapping[str, date]  # by the order in which the numbers are taken

ORDERS = ("day-first", "month-first", "year-first")
MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
CHINESE_MONTHS = (*"一二三四五六七八九十", "十一", "十二")
TAIWAN_ERA = 1911
LIKELY_YEARS = 5  # either side of today

_NOISE = re.compile(
    r"\b(mon|tues?|wed(nes)?|thur?s?|fri|sat(ur)?|sun)(day)?\b|(周|星期|礼拜)[一二三四五六日天]|民国|\b(of|the)\b"
    r"|(?<=\d)(st|nd|rd|th)\b|(t|\bat |[上下]午 ?)?(?<!\d)\d\d?:\d\d.*|(\bat )?\b\d\d? ?[ap]m\b"
)
_CHINESE_MONTH = re.compile(f"(?<=/)({'|'.join(CHINESE_MONTHS)})月(?=/)")  # Jira writes 13/三月/26
_PARTS = re.compile(r"\d+|[^\W\d_年月日号]+")


class ImpossibleDateError(ValueError):
    """A cell is written as a date, but there is no such day."""


def possible_dates(cell: str, today: date, zone: tzinfo) -> DatesByOrder:
    """Every day that the cell could mean; none for words such as "next week", whose starting point is unknown."""
    if day := _timestamp(cell, zone):
        return dict.fromkeys(ORDERS, day)
    parts = _parts(cell)
    orders = _orders(parts, is_chinese="月" in cell)
    found = {order: day for order, numbers in orders.items() if (day := _day(*numbers, today))}
    if orders and not found:
        raise ImpossibleDateError(cell)
    # 12/03/26 is not a day in 2012, unless it can be nothing else.
    if len(set(found.values())) > 1 and abs(found.get("year-first", today).year - today.year) > LIKELY_YEARS:
        del found["year-first"]
    return found


def lacks_year(cell: str) -> bool:
    return len(_parts(cell)) == 2


def common_orders(cells: Iterable[DatesByOrder]) -> set[str]:
    """The orders in which every one of these cells can be read."""
    return set(ORDERS).intersection(*(dates for dates in cells if dates))


def _timestamp(cell: str, zone: tzinfo) -> date | None:
    """The day of an ISO timestamp in the team's zone. Trackers export times in UTC, and a plain day as its midnight."""
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(cell)
        if 1970 <= moment.year < 3000:
            return (moment.astimezone(zone) if moment.tzinfo and moment.time() != time() else moment).date()
    return None


def _parts(cell: str) -> list[str]:
    plain = clean_due_date(simplified(unicodedata.normalize("NFKC", cell)).casefold().strip("'=\" "))
    plain = _CHINESE_MONTH.sub(lambda month: MONTHS[CHINESE_MONTHS.index(month[1])], plain)
    return _PARTS.findall(_NOISE.sub(" ", plain))


def _orders(parts: list[str], *, is_chinese: bool) -> dict[str, tuple[str, str, str]]:
    """The year, the month and the day in each order. The year may be empty."""
    numbers = [part for part in parts if part.isdecimal() and len(part) <= 4]
    months = [str(n) for part in parts for n, name in enumerate(MONTHS, 1) if len(part) > 2 and name.startswith(part)]
    if len(parts) not in (2, 3) or len(numbers) + len(months) != len(parts) or len(months) > 1:
        return {}
    if len(parts) == 2 and any(len(number) > 2 for number in numbers):  # "March 2026" names no day
        return {}
    if months:
        day, year = [*sorted(numbers, key=lambda number: len(number) > 2), ""][:2]
        return dict.fromkeys(ORDERS, (year, months[0], day))
    first, second, third = [*numbers, ""][:3]
    year_first = (first, second, third) if third else ("", first, second)
    if is_chinese or len(first) > 2:
        return dict.fromkeys(ORDERS, year_first)
    year_last = {"day-first": (third, second, first), "month-first": (third, first, second)}
    return year_last if len(third) > 2 else year_last | {"year-first": year_first}


def _day(year: str, month: str, day: str, today: date) -> date | None:
    """The date with these parts, if it exists. Without a year, the one nearest to today."""
    if year:
        years = [int(year) + {4: 0, 3: TAIWAN_ERA}.get(len(year), 2000)]
    else:
        years = [today.year - 1, today.year, today.year + 1]
    days = []
    for number in years:
        with suppress(ValueError):
            days.append(date(number, int(month), int(day)))
    return min((each for each in days if 1970 <= each.year < 3000), key=lambda each: abs(each - today), default=None)
