"""Moves a day by a span of time in words: "a week", "two more days", 三天."""

import re
from datetime import date, timedelta

from agent.language.deadlines import read_date
from agent.language.script import has_han, normalised
from domain.teams import Team

_ENGLISH = re.compile(
    r"(?P<count>another|an?|a couple(?: of)?|\d{1,2}|one|two|three|four|five|six|seven|eight|nine|ten)"
    r"(?: (?:more|extra))? ?(?P<unit>(?:(?:working|business) )?days?|d|weeks?|wks?|w|months?|fortnight)(?: more)?"
)
_CHINESE = re.compile(r"[\d一二两三四五六七八九十半]{1,3} ?个?(?:天|工作日|周|星期|礼拜|月)")
_SHORT = {"another": "a", "a couple": "2", "a couple of": "2", "d": "days", "w": "weeks", "wk": "weeks", "wks": "weeks"}


def is_span(words: str) -> bool:
    return (_CHINESE if has_han(words) else _ENGLISH).fullmatch(_plain(words)) is not None


def shifted(day: date, span: str, team: Team, *, earlier: bool = False) -> date | None:
    """The day that lies this span after another, or before it."""
    if found := _ENGLISH.fullmatch(_plain(span)):
        span = " ".join(["in", *(_SHORT.get(word, word) for word in found.groups())])
    later = read_date(span if found else f"{span}后", team.midnight(day) + timedelta(hours=12), team)
    return day - (later - day) if later and earlier else later


def _plain(words: str) -> str:
    return re.sub(r"^another (?=\d|t|f)", "", normalised(words))
