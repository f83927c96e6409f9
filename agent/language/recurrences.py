"""Finds how often work comes round: "every Monday", "on the last day of each month", 每周一, 每月5号."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from agent.language.deadlines import chinese_words as zh
from agent.language.deadlines import english_words as en
from agent.language.deadlines.chinese import read_number
from agent.language.regexes import WORD_END, WORD_START, Match, leftmost_longest, one_of
from agent.language.script import normalised
from domain.recurrence import LAST, MAX_INTERVAL, WORKING_WEEK, Frequency, Recurrence


@dataclass(frozen=True, slots=True)
class RecurrencePhrase:
    start: int
    end: int
    recurrence: Recurrence


def find_recurrences(text: str) -> list[RecurrencePhrase]:
    """The phrases in order, never overlapping. A word that describes a thing ("the weekly report") is none."""
    plain = normalised(text)
    return leftmost_longest(_phrases(plain)) if _HINT.search(plain) else []


def read_recurrence(text: str) -> Recurrence | None:
    """The rule meant by words known to be one, where "Monday" is enough. None unless all the words are understood."""
    plain = " ".join(normalised(text).split()).strip("\"'`*_.!。 ")
    for attempt in (plain, f"every {plain}", f"每{plain}"):
        for phrase in find_recurrences(attempt):
            if attempt[: phrase.start] in ("", "on ", "at ", "by ") and attempt[phrase.end :] in ("", "一次", "前"):
                return phrase.recurrence
    return None


_UNITS: dict[str, tuple[Frequency, int]] = {
    **dict.fromkeys(["day", "morning", "afternoon", "evening", "night", "daily", "nightly"], ("DAILY", 1)),
    **dict.fromkeys(["天", "日", "晚", "早"], ("DAILY", 1)),
    **dict.fromkeys(["week", "weekly", "周", "星期", "礼拜"], ("WEEKLY", 1)),
    **dict.fromkeys(["fortnight", "fortnightly", "biweekly", "bi-weekly"], ("WEEKLY", 2)),
    **dict.fromkeys(["month", "monthly", "月"], ("MONTHLY", 1)),
    **dict.fromkeys(["quarter", "quarterly", "季", "季度"], ("MONTHLY", 3)),
    **dict.fromkeys(["year", "yearly", "annually", "年"], ("YEARLY", 1)),
}
_COUNTS = {"other": 2, **en.CARDINALS, **en.ORDINALS}
_HINT = re.compile(r"every|each|ly\b|days\b|once a|of the month|[每隔双]|天天")

_DAY = one_of(en.WEEKDAYS)
_AND = r"(?:,? and |, ?| ?[/&+] ?| ?[-–] ?| to | through )"
_DAYS = rf"(?P<days>{_DAY}s?(?:{_AND}{_DAY}s?){{0,6}}|(?:week|work|working |business )days?)"
_EVERY = rf"(?:every|each)(?: single)?(?: (?P<count>\d\d?(?:st|nd|rd|th)?|{one_of(_COUNTS)}))?"
_NTH = r"(?P<nth>first|second|third|fourth|last|[1-4](?:st|nd|rd|th))"
_DATE = rf"(?P<date>\d\d?(?:st|nd|rd|th)|day \d\d?|(?:first|last) day|{one_of(en.ORDINALS)}|start|beginning|end)"
_IN_MONTH = rf"(?:the )?(?:{_NTH} {_DAYS}|{_DATE})"
_ADVERB = rf"(?P<unit>{one_of(unit for unit in _UNITS if unit.endswith('ly'))})"
_PERIOD = rf"(?P<unit>{one_of(unit for unit in _UNITS if unit.isascii() and not unit.endswith('ly'))})s?"
_NO_ARTICLE = "".join(rf"(?<!\b{word} )" for word in ("the", "a", "our", "my", "your", "this", "that", "next"))
_NO_NOUN = rf"(?![-'][a-z]| +(?!{one_of([*en.AFTER_ORDINAL, 'starting', 'going', 'until'])}{WORD_END})[a-z])"
_OFTEN = (rf"(?:{_EVERY}|once (?:a|per|every)) {_PERIOD}(?!'s)", rf"{_NO_ARTICLE}{_ADVERB}{_NO_NOUN}")
_ENGLISH = (
    *_OFTEN,
    *(rf"{often},? (?:on|by|at) {days}" for often in _OFTEN for days in (_DAYS, _IN_MONTH)),
    rf"on an? {_ADVERB} basis",
    rf"{_EVERY} {_DAYS}(?!'s)",
    rf"(?:on )?(?=[a-z ]{{3,11}}(?<=day)s\b)(?<!\d )(?<!few ){_DAYS}(?:(?<=on weekdays)|(?<!weekdays)(?<! days))",
    rf"(?:on |by |at )?{_IN_MONTH} of {_EVERY} (?P<unit>month)",
    rf"(?:every|each) {_IN_MONTH} of the (?P<unit>month)",
    r"(?:every|each) (?P<unit>month)[- ](?P<date>end)",
)

_NUMBER = r"\d\d?|[一二两三四五六七八九十]{1,3}"
_WEEK = "(?:周|星期|礼拜)"
# 每周一次 is "once a week", and 每周一起 "together every week".
_WEEKDAY = r"(?:[一二三四五六日天]|[1-7](?![\d:]))(?![次遍回份篇个点]|(?<=一)[起定直]|(?<=日)[报志常])"
_WEEKDAYS = rf"(?P<days>{_WEEKDAY}(?:[、,和及跟与到至~-]?{_WEEK}?{_WEEKDAY}){{0,6}})"
_EACH = rf"(?:每隔?(?P<count>{_NUMBER})?|(?P<other>每?隔|每?双(?=周)))个?"
_DAY_OF_MONTH = (
    rf"(?P<nth>第[一二三四1-4]|最后一)个(?:{_WEEK}{_WEEKDAYS}|(?P<working>工作日))"
    rf"|(?P<date>(?:{_NUMBER}) ?[号日]|月?[初底末]|最后一天)"
)
_NO_THING = "(?![的度刊]|例?会|[周月日]?报(?!给)|站会|晨会)"  # 每周例会, "the weekly meeting"
_CHINESE = (
    rf"(?=每|隔周|双周){_EACH}(?P<unit>{one_of(unit for unit in _UNITS if not unit.isascii())}){_NO_THING}",
    "(?<![今明昨后前每])(?P<unit>天)天(?!气)",
    rf"{_EACH}逢?(?:{_WEEK}的?)?{_WEEK}{_WEEKDAYS}(?!的(?!时候|[早上中下晚]))",
    "每个?(?P<working>工作日)",
    rf"{_EACH}(?P<unit>月)的? ?(?:{_DAY_OF_MONTH})",
)
_RANGE = re.compile(r"[-–~到至]|\b(?:to|through)\b")
_WEEKDAY_NAME = re.compile(rf"{_DAY}|[一二三四五六日天1-7]")


@cache
def _patterns() -> tuple[re.Pattern[str], ...]:
    english = (f"{WORD_START}(?:{pattern}){WORD_END}" for pattern in _ENGLISH)
    return tuple(map(re.compile, (*english, *_CHINESE)))


def _phrases(text: str) -> Iterator[RecurrencePhrase]:
    for pattern in _patterns():
        for match in pattern.finditer(text):
            if recurrence := _recurrence(match):
                yield RecurrencePhrase(*match.span(), recurrence)


def _recurrence(match: Match) -> Recurrence | None:
    part: Callable[[str], str | None] = match.groupdict().get
    frequency, length = _UNITS[part("unit") or "week"]
    count = 2 if part("other") else _number(part("count") or "1")
    if "每隔一" in match[0]:  # with one between
        count = 2
    weekdays = WORKING_WEEK if part("working") else _weekdays(part("days") or "")
    position = _position(place) if (place := part("nth") or part("date")) else None
    rule = Recurrence(frequency, count * length, weekdays, position)
    if not 1 <= rule.interval <= MAX_INTERVAL:
        return None
    if position is not None:
        return rule if frequency == "MONTHLY" and position in (LAST, *range(1, 32)) else None
    if weekdays and rule.interval == 1 and frequency == "DAILY":  # "daily on weekdays"
        return replace(rule, frequency="WEEKLY")
    return rule if frequency == "WEEKLY" or not weekdays else None


def _weekdays(words: str) -> tuple[int, ...]:
    if re.match("week|work|business", words):
        return WORKING_WEEK
    days: list[int] = []
    end = 0
    for name in _WEEKDAY_NAME.finditer(words):
        day = (en.WEEKDAYS | zh.WEEKDAYS)[name[0]]
        if days and _RANGE.search(words, end, name.start()):
            days += [(days[-1] + step) % 7 for step in range(1, (day - days[-1]) % 7)]
        days.append(day)
        end = name.end()
    return tuple(sorted(set(days)))


def _position(words: str) -> int:
    if re.search("last|end|最后|[底末]", words):
        return LAST
    if re.search("start|beginning|初", words):
        return 1
    day = _number(re.sub("day|[第号日 ]", "", words))
    return LAST if day == 31 else day


def _number(word: str) -> int:
    digits = re.match(r"\d+", word)
    return int(digits[0]) if digits else _COUNTS.get(word) or read_number(word)
