"""Finds the period that a question is about: "last week", "by Friday", "since March", 上周三, 三天内.

Unlike a deadline it may be over, and "Friday" is the last one or the next, as the rest of the question decides.
"""

import re
from calendar import monthrange
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta

from agent.language.deadlines import find_deadlines
from agent.language.periods import COUNTS
from agent.language.regexes import leftmost_longest, one_of
from domain.teams import Team
from domain.todo_filter import Period

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905

_DAY = timedelta(days=1)
_START, _END = "(?<![a-z0-9])", "s?(?![a-z0-9])"
_COUNTS = COUNTS | {"few": 3, "a few": 3, "couple": 2, "couple of": 2, "十一": 11, "十二": 12}
_COUNT = rf"\d{{1,3}}|{one_of(_COUNTS)}"
_SHIFT = {"last": -1, "previous": -1, "上": -1, "上上": -2, "next": 1, "coming": 1, "下": 1, "下下": 2}
_NEAR_DAYS = {"yesterday": -1, "last night": -1, "today": 0, "tonight": 0, "this morning": 0, "this afternoon": 0}
_NEAR_DAYS |= {"tomorrow": 1, "day after tomorrow": 2, "day before yesterday": -2}
_NEAR_DAYS |= {"前天": -2, "昨天": -1, "昨日": -1, "昨晚": -1}
_NEAR_DAYS |= {"今天": 0, "今日": 0, "今晚": 0, "明天": 1, "明日": 1, "后天": 2}
_MONTH_NAME = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in MONTHS)
_WEEK = "(?:周|星期|礼拜)"
_WHICH = r"(?:(?:rest of (?:the |this )?)|(?P<shift>last|previous|next|coming|this|current|the) |(?<=my ))"
_WHICH_ZH = "(?P<shift>上上|下下|(?<![手身])上|(?<!一)下|这|本)一?个?"

_NEAR_DAY = re.compile(rf"{_START}(?P<day>{'|'.join(_NEAR_DAYS)}){_END}|(?P<zh>[前昨今明后][天日晚])")
_LENGTH = (
    re.compile(
        rf"{_START}(?:(?P<back>last|past)|(?P<ahead>next|coming|within|in)|(?P<over>more than|older than|over)|for)"
        rf" (?P<count>{_COUNT}) ?(?P<unit>day|week|month){_END}"
    ),
    re.compile(rf"{_START}(?P<back>past) (?P<unit>week|month){_END}"),
    re.compile(
        r"(?:(?P<back>过去|前)|(?P<ahead>未来|接下来|今后)|(?P<over>超过)|最近|近|这(?!一))?的?"
        rf"(?<![周期拜\d])(?P<count>{_COUNT}) ?个?(?P<unit>天|{_WEEK}|(?<=个)月)(?P<more>以上)?"
    ),
)
_WEEKDAY = (
    re.compile(
        rf"{_START}{_WHICH}?(?P<day>(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|satur|sun(?=day))(?:day)?){_END}"
        r"(?:(?=(?: (?:and|or|to) [a-z]{3,9})? (?P<week>last|this|next) week))?"
    ),
    re.compile(rf"(?:{_WHICH_ZH})?{_WEEK}(?P<day>[一二三四五六日天])(?![共直些下])"),
)
_UNIT = (
    re.compile(rf"{_START}{_WHICH}(?P<unit>weekend|week|sprint|month|quarter|year){_END}"),
    re.compile(rf"{_WHICH_ZH}(?P<unit>周末|{_WEEK}|月(?![底初中末])|季度?)|(?P<year>今年)|周末"),
)
_MONTH = re.compile(
    rf"{_START}(?:(?:in|for|during) |(?<=since ))(?P<name>{_MONTH_NAME}){_END}(?! \d)"
    rf"|(?P<number>{_COUNT})月份?(?![\d一二三四五六七八九十底初中末])"
)
_BOUND_BEFORE = re.compile(
    rf"{_START}(?:(?P<to>by|before|until|till|(?<!get )(?<!got )through)|(?P<since>since)|(?P<after>after))"
    r"(?: the)?(?: end of)?(?: the)? \Z"
    r"|(?P<end>end of (?:the )?)\Z|(?P<to_zh>截至|截止到)\Z|(?P<since_zh>自从|从)\Z"
)
_BOUND_AFTER = re.compile(
    r" ?(?:(?P<to>(?:结束|下班)?[之以]?前(?![端台])|为止)|(?P<since>以来|到现在|至今|起|开始)"
    r"|(?P<after>[之以]后)|[之以]?内(?![容部]))"
)
_DAY_OF_MONTH = re.compile(r"\d(?:st|nd|rd|th|/\d)|[\d一二三四五六七八九十][号日]|(?<!day) \d\d?$")
_RANGE = re.compile(r" ?(?:to|and|or|through|[-–~到至和跟或、]) ?|")


@dataclass(frozen=True, slots=True)
class AskedPeriod:
    start: int
    end: int
    ahead: Period  # in a question about what is to come
    back: Period  # and in one about what has happened


def find_period(text: str, said: datetime, team: Team) -> AskedPeriod | None:
    """The first period in normalised text. Two that stand side by side, as in "today or tomorrow", are one."""
    today = team.day_of(said)
    relative = list(_relative(text, today))
    if not (found := leftmost_longest([*relative, *_dates(text, said, team, relative)])):
        return None
    first, *others = found
    for second in others:
        if not _RANGE.fullmatch(text, first.end, second.start):
            break
        # "Monday next week"
        is_within = not text[first.end : second.start].strip() and first.ahead.first in second.ahead
        added = first if is_within else second
        first = AskedPeriod(first.start, second.end, _both(first.ahead, added.ahead), _both(first.back, added.back))
    return _bounded(text, first, today)


def week_of(day: date) -> Period:
    monday = day - day.weekday() * _DAY
    return Period(monday, monday + 6 * _DAY)


def _relative(text: str, today: date) -> Iterator[AskedPeriod]:
    for found in _NEAR_DAY.finditer(text):
        if (days := _NEAR_DAYS.get(found["day"] or found["zh"])) is not None:
            day = today + days * _DAY
            yield AskedPeriod(*found.span(), Period(day, day), Period(day, day))
    for found in re.finditer("今明两?天", text):
        yield AskedPeriod(*found.span(), Period(today, today + _DAY), Period(today, today + _DAY))
    for patterns, read in ((_LENGTH, _length), (_WEEKDAY, _weekday), (_UNIT, _unit), ((_MONTH,), _month)):
        for found in (found for pattern in patterns for found in pattern.finditer(text)):
            if periods := read({name: words for name, words in found.groupdict().items() if words}, today):
                yield AskedPeriod(*found.span(), *periods)


def _length(parts: dict[str, str], today: date) -> tuple[Period, Period]:
    unit = 1 if parts["unit"] in ("day", "天") else 30 if parts["unit"] in ("month", "月") else 7
    span = _number(parts.get("count", "1")) * unit * _DAY
    ahead, back = Period(today, today + span), Period(today - span, today)
    if "over" in parts or "more" in parts:
        ahead = back = Period(last=today - span)
    return back if "back" in parts else ahead, ahead if "ahead" in parts and "count" not in parts else back


def _weekday(parts: dict[str, str], today: date) -> tuple[Period, Period]:
    name, shift = parts["day"], parts.get("shift", "")
    number = [day[:3] for day in WEEKDAYS].index(name[:3]) if name.isascii() else min(6, "一二三四五六日天".index(name))
    ahead, back = today + (number - today.weekday()) % 7 * _DAY, today - (today.weekday() - number) % 7 * _DAY
    if "week" in parts:  # "Monday next week"
        ahead = back = week_of(today).first + (7 * _SHIFT.get(parts["week"], 0) + number) * _DAY
    elif shift == "last":
        ahead = back = back if back < today else back - 7 * _DAY
    elif shift in _SHIFT.keys() - {"coming"} or shift in ("这", "本"):
        ahead = back = week_of(today).first + (7 * _SHIFT.get(shift, 0) + number) * _DAY
    return Period(ahead, ahead), Period(back, back)


def _unit(parts: dict[str, str], today: date) -> tuple[Period, Period]:
    unit, shift = parts.get("unit") or parts.get("year", "周末"), _SHIFT.get(parts.get("shift", ""), 0)
    if length := {"month": 1, "月": 1, "quarter": 3, "季": 3, "季度": 3, "year": 12, "今年": 12}.get(unit):
        period = _months(today.year, (today.month - 1) // length * length + shift * length, length)
        return period, period
    week = week_of(today + 7 * shift * _DAY)
    if unit not in ("weekend", "周末"):
        return week, week
    weekend = Period(week.last - _DAY, week.last)
    return weekend, weekend if weekend.first <= today else Period(weekend.first - 7 * _DAY, weekend.last - 7 * _DAY)


def _month(parts: dict[str, str], today: date) -> tuple[Period, Period] | None:
    name = parts.get("name")
    month = [each[:3] for each in MONTHS].index(name[:3]) + 1 if name else _number(parts["number"])
    if not 1 <= month <= len(MONTHS):
        return None
    ahead, back = today.year + (month < today.month), today.year - (month > today.month)
    return _months(ahead, month - 1, 1), _months(back, month - 1, 1)


def _months(year: int, skipped: int, length: int) -> Period:
    """`length` months, which begin `skipped` months after that year's January."""
    (first_year, first), (last_year, last) = (divmod(12 * year + skipped + more, 12) for more in (0, length - 1))
    return Period(date(first_year, first + 1, 1), date(last_year, last + 1, monthrange(last_year, last + 1)[1]))


def _dates(text: str, said: datetime, team: Team, relative: Sequence[AskedPeriod]) -> Iterator[AskedPeriod]:
    """What only the grammar of deadlines knows: dates, holidays, "end of month". Read earlier, they give the past."""
    today = team.day_of(said)
    for found in find_deadlines(text, said, team):
        start = found.start + len(re.findall("^(?:by |before |until |till |due |on )*", found.words)[0])
        end = found.end - len(re.findall("[之以]?前$|$", found.words)[0])
        words, day = text[start:end], found.day
        if re.search("end of|eo[wm]|[底末]", words) and "周末" not in words:
            yield AskedPeriod(start, end, Period(last=day), Period(last=day))
        elif _DAY_OF_MONTH.search(words) or not any(each.start < end and start < each.end for each in relative):
            earlier = (find_deadlines(f"by {words}", said - days * _DAY, team) for days in (27, 364))
            back = next((each[0].day for each in earlier if each and each[0].day <= today), day)
            yield AskedPeriod(start, end, Period(day, day), Period(back, back))


def _bounded(text: str, found: AskedPeriod, today: date) -> AskedPeriod:
    """With "by", "since" or "after", the period is open at one end."""
    before = _BOUND_BEFORE.search(text, max(0, found.start - 30), found.start)
    after = _BOUND_AFTER.match(text, found.end)
    found = replace(found, start=before.start() if before else found.start, end=after.end() if after else found.end)
    bounds = {(each.lastgroup or "").removesuffix("_zh") for each in (before, after) if each}
    if "since" in bounds:
        return replace(found, ahead=Period(found.back.first, today), back=Period(found.back.first, today))
    if "after" in bounds and found.ahead.last < date.max:
        return replace(found, ahead=Period(found.ahead.last + _DAY), back=Period(found.back.last + _DAY))
    if "to" in bounds:
        return replace(found, ahead=Period(last=found.ahead.last), back=Period(last=found.back.last))
    return found


def _both(one: Period, other: Period) -> Period:
    return Period(min(one.first, other.first), max(one.last, other.last))


def _number(words: str) -> int:
    return _COUNTS.get(words) or int(words)
