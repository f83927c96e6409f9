"""Rules for dates written in digits, and for the order of day and month in a team."""

import re
from datetime import date

from agent.language.deadlines.days import Calendar
from agent.language.deadlines.grammar import Grammar
from agent.language.regexes import Match
from domain.public_holidays import country_of
from domain.teams import Team

# Where the month comes first: the United States and its neighbours in this, and East Asia's year-month-day.
_MONTH_FIRST_TERRITORIES = {"US", "PR", "GU", "AS", "VI", "MP", "PH", "CN", "TW", "HK", "MO", "JP", "KR"}

_COUNTED = (
    r"\s?(?:%|(?:of|cups?|inch(?:es)?|mm|cm|kg|tsp|tbsp|done|complete|full|passed|passing|failed|tests?|stars?|"
    r"times|days?|weeks?|months?|hours?|hrs?|mins?|minutes?|people|[ap]m)(?![a-z])|[\"”寸个人天次倍点吨米])"
)

NUMERIC = Grammar(
    re.compile(r"\d ?[-/.] ?\d").search,
    before=r"(?<![a-z\d_/$£€¥#=:])(?<!\d[.,])(?:(?<!\d-)|(?=\d+/))",
    after=rf"(?![a-z\d_/]|[.,:]\d|-\d+(?![\d/])|{_COUNTED})",
)


def _writes_month_first(team: Team) -> bool:
    if team.date_order:
        return team.date_order == "month-first"
    return team.language != "en" or country_of(team.timezone) in _MONTH_FIRST_TERRITORIES


@NUMERIC.rule(r"(\d{4}) ?([-/.]) ?(\d\d?) ?\2 ?(\d\d?)(?:t\d\d:[\d:.]+(?:z|[-+][\d:]+)?)?")
def _year_first(match: Match, calendar: Calendar) -> date:
    return date(int(match[1]), int(match[3]), int(match[4]))


@NUMERIC.rule(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})")
@NUMERIC.rule(r"(\d\d?)(/)(\d\d?)/(\d\d)")
@NUMERIC.rule(r"(\d\d?)([-.])(\d\d?)\2(\d\d)", weak=True)
def _year_last(match: Match, calendar: Calendar) -> date | None:
    day = _in_team_order(int(match[1]), int(match[3]), int(match[4]), calendar)
    # With a short year far ahead, it is a version: "by 3.11.42".
    return day if len(match[4]) == 4 or day.year <= calendar.today.year + 2 else None


@NUMERIC.rule(r"(?!24/7|50/50|10/10)(?=\d\d/|\d/\d\d)(\d\d?)/(\d\d?)(?:[号日])?")
@NUMERIC.rule(r"(?=\d/\d(?!\d)|10/10)(\d\d?)/(\d\d?)", weak=True)
@NUMERIC.rule(r"(\d\d?)[-./](\d\d?)[号日]")
@NUMERIC.rule(r"(?=0\d-|\d\d?-0)(\d\d?)-(\d\d)", weak=True)
def _without_year(match: Match, calendar: Calendar) -> date | None:
    just_before = match.string[max(0, match.start() - 14) : match.start()]
    if re.search(r"(?:scored?|rated?|reproduces|step|page|part|ratio|得分|评分)\W{0,2}$", just_before):
        return None
    return _in_team_order(int(match[1]), int(match[2]), None, calendar)


@NUMERIC.rule(r"(\d\d?)\.(\d\d?)\.?(?= ?(?:之前|以前|前(?![端台面])))")
def _dotted(match: Match, calendar: Calendar) -> date | None:
    """Reads "3.20前" as a day only if it is near: "1.2前" said in August is a release."""
    day = _in_team_order(int(match[1]), int(match[2]), None, calendar)
    return day if (day - calendar.today).days <= 45 else None


def _in_team_order(first: int, second: int, year: int | None, calendar: Calendar) -> date:
    month, day = (first, second) if _writes_month_first(calendar.team) else (second, first)
    return calendar.on(month, day, year) if month <= 12 else calendar.on(day, month, year)
