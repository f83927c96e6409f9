"""Rules for deadlines that name a holiday: "before Christmas", 节前, 春节后."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

from agent.language.deadlines import holiday_names as names
from agent.language.deadlines.chinese import DURATION
from agent.language.deadlines.days import Calendar
from agent.language.deadlines.english import NO_NOUN
from agent.language.deadlines.grammar import Grammar
from agent.language.regexes import WORD_END, WORD_START, Match, one_of
from domain.public_holidays import PublicHolidays

_JUST_OVER = timedelta(days=45)  # "before Christmas" in January is a memory
_NEXT_BREAK_WITHIN = 30  # days; further from a public holiday, "the holiday" is somebody's own
_SEASON = timedelta(days=90)  # how long before them "the holidays" are Christmas, and 年前 is the Spring Festival
_CHINESE_SPEAKING = ("CN", "TW", "HK", "MO", "SG")

_ENGLISH_NAME = (
    rf"(?:the )?(?P<name>{one_of(names.ENGLISH)})(?: (?:break|holidays?|weekend))?"
    r"|the (?P<season>holidays|holiday (?:break|season))"
    r"|the (?:(?:bank|public) holiday(?: weekend)?|long weekend|holiday(?: weekend)?)"
)
_NOT_COUNTED = "(?<!day )(?<!days )(?<!week )(?<!weeks )(?<!month )(?<!months )(?<!night )(?<!hours )"

_BREAK = "假期|[长连]假|放假"
# 节 also ends other words and festivals (环节, 第三节, 教师节), and 年前 is also "years ago".
_CHINESE_NAME = (
    rf"(?<![\d月第二三期周拜])(?P<name>{one_of(names.CHINESE)})节?(?:小?(?:{_BREAK}))?"
    r"|(?<![\d一二两三四五六七八九十百千几多半数今明去前后新本当每某些个财学周成 ])(?P<season>年)"
    r"|(?<![\d一二两三四五六七八九十几这那上下每本小环章细调字季关情音时使脱亲师童女物影乐术化阳夕])过?节"
    rf"|(?<![寒暑年婚产病事])(?:{_BREAK})"
)
_COUNTED = rf"的?(?:第?{DURATION}|一?[晚夜夕]|(?<=的)(?:那个|第一个)?(?:周|星期|礼拜)[一二三四五六日天])"
_ONE_WORKING_DAY = "一个?(?:工作日|天)"

ENGLISH_HOLIDAYS = Grammar(
    re.compile(f"{one_of(names.ENGLISH)}|holiday|long weekend").search, before=WORD_START, after=WORD_END
)
CHINESE_HOLIDAYS = Grammar(re.compile(f"{one_of(names.CHINESE)}|[节年假]").search)


@dataclass(frozen=True, slots=True)
class _Occasion:
    day: date
    holidays: PublicHolidays  # those that say which days around it are off


@ENGLISH_HOLIDAYS.rule(rf"{_NOT_COUNTED}(?:before|ahead of) (?:{_ENGLISH_NAME}){NO_NOUN}")
@CHINESE_HOLIDAYS.rule(rf"(?:{_CHINESE_NAME})[之以]?前(?:的?最后{_ONE_WORKING_DAY}|(?![端台面]|{_COUNTED}))")
def _before(match: Match, calendar: Calendar) -> date | None:
    """The last working day before it, or today if that is gone and the holiday has not come."""
    if not (occasion := _occasion(match, calendar)):
        return None
    return max(occasion.holidays.working_day_before(occasion.day), min(calendar.today, occasion.day))


@ENGLISH_HOLIDAYS.rule(rf"{_NOT_COUNTED}(?:right |just |straight )?after (?:{_ENGLISH_NAME}){NO_NOUN}")
@CHINESE_HOLIDAYS.rule(
    rf"(?:{_CHINESE_NAME})(?:[之以过]?后|回来后?)(?:的?第{_ONE_WORKING_DAY}|(?![端台面]|{_COUNTED}))"
)
@CHINESE_HOLIDAYS.rule(rf"过[完了](?:{_CHINESE_NAME})(?:[之以]?后)?(?![会底末初中终])")
def _after(match: Match, calendar: Calendar) -> date | None:
    occasion = _occasion(match, calendar)
    return occasion.holidays.working_day_after(occasion.day) if occasion else None


@CHINESE_HOLIDAYS.rule(rf"(?:{_CHINESE_NAME})(?=[之以]?后{_COUNTED})", weak=True)
def _last_day_off(match: Match, calendar: Calendar) -> date | None:
    """节后三天 counts from the end of the break."""
    if not (occasion := _occasion(match, calendar)) or occasion.holidays.is_working_day(occasion.day):
        return occasion.day if occasion else None
    return occasion.holidays.working_day_after(occasion.day) - timedelta(days=1)


@ENGLISH_HOLIDAYS.rule(rf"(?:{_ENGLISH_NAME}){NO_NOUN}", weak=True)
@CHINESE_HOLIDAYS.rule(rf"(?:{_CHINESE_NAME})(?=[之以]?前{_COUNTED}|的前|当天)", weak=True)
def _the_day_itself(match: Match, calendar: Calendar) -> date | None:
    occasion = _occasion(match, calendar)
    return occasion.day if occasion else None


def _occasion(match: Match, calendar: Calendar) -> _Occasion | None:
    local, today = PublicHolidays.of(calendar.team), calendar.today
    in_english = match[0].isascii()
    if match["name"]:
        return _next((names.ENGLISH if in_english else names.CHINESE)[match["name"]], local, today)
    if match["season"]:
        occasion = _next(names.CHRISTMAS if in_english else names.SPRING_FESTIVAL, local, today)
        if occasion and today - timedelta(days=7) <= occasion.day <= today + _SEASON:
            return occasion
        if not in_english:
            return None
    return _next_break(local if in_english or local.country else PublicHolidays("CN"), today)


def _next(holiday: names.Holiday, local: PublicHolidays, today: date) -> _Occasion | None:
    home = PublicHolidays(holiday.home)
    holidays = home if holiday.is_chinese and local.country not in _CHINESE_SPEAKING else local
    for year in (today.year - 1, today.year, today.year + 1):
        if isinstance(holiday.day, tuple):
            day: date | None = date(year, *holiday.day)
        else:
            day = holidays.day_named(holiday.day, year) or home.day_named(holiday.day, year)
        if day and day >= today - _JUST_OVER:
            return _Occasion(day + timedelta(days=holiday.days_later), holidays if holidays.country else home)
    return None


def _next_break(holidays: PublicHolidays, today: date) -> _Occasion | None:
    """The public holiday that is coming, or that today's days off began with."""
    first = today if holidays.is_working_day(today) else holidays.working_day_before(today)
    days = (first + timedelta(days=ahead) for ahead in range(_NEXT_BREAK_WITHIN + 1))
    return next((_Occasion(day, holidays) for day in days if holidays.is_holiday(day)), None)
