"""Finds the day of a meeting at the top of its transcript or minutes."""

import re
from contextlib import suppress
from datetime import date

from agent.language.script import normalised

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR = r"(?P<year>20\d\d)"
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_DATES = tuple(  # 03/04/2026 is not among them, since it may be either of two days
    re.compile(rf"(?<!\d){pattern}(?!\d)")
    for pattern in (
        rf"{_YEAR} ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?)",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?=_)",
        rf"{_DAY} (?:of )?{_MONTH},? {_YEAR}",
        rf"\b{_MONTH} {_DAY},? {_YEAR}",
    )
)
_BESIDE_A_DATE = re.compile(
    r"(?:meeting )?date|time|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|[ap]m|at|gmt|utc|[a-z]{1,2}[sd]t|\d+[hms]\b"
    r"|会议|日期|时间|(?:星期|周).|[上下]午|小时|分钟|[日秒\d\W_]"
)
_ANOTHER_DAY = re.compile(r"\b(?:next|last|previous|by|due|for|since|until)\b|[上下]次|截止|前")
_TOP_LINES = 8


def day_in_header(text: str) -> date | None:
    """The date in the title, or on a line of its own under it."""
    title, *others = [line for line in text[:2000].split("\n") if line.strip()][:_TOP_LINES] or [""]
    lines = [] if _ANOTHER_DAY.search(normalised(title)) else [title]
    for line in others:
        if _ANOTHER_DAY.search(normalised(line)):
            break
        if is_date_line(line):
            lines.append(line)
    return next((found[0] for line in lines if (found := _date_in(line))), None)


def is_date_line(line: str) -> bool:
    """Whether the line holds a date, and otherwise only such things as a weekday, a time and a duration."""
    found = _date_in(line) if len(line) < 100 else None
    return found is not None and not _BESIDE_A_DATE.sub("", found[1])


def _date_in(line: str) -> tuple[date, str] | None:
    """The line's date, and the rest of the line."""
    plain = normalised(line)
    for match in filter(None, (pattern.search(plain) for pattern in _DATES)):
        month = int(match["month"]) if match["month"].isdigit() else _MONTHS.index(match["month"]) + 1
        with suppress(ValueError):
            return date(int(match["year"]), month, int(match["day"])), plain.replace(match[0], " ")
    return None
