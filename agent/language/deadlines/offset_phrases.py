"""Finds the words that place a day by an event: "two days before", 的前一天, 结束后两天内."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from agent.language.deadlines import chinese, chinese_words, english, english_words
from agent.language.deadlines.days import Calendar, Unit
from agent.language.lexicon import lexicon
from agent.language.regexes import WORD_END, WORD_START, Match, one_of, without_overlaps
from agent.language.word_classes import WordClass, words_of

MAX_CHINESE_NAME = 12  # characters of an event's name


@dataclass(frozen=True, slots=True)
class Offset:
    start: int
    end: int
    direction: int  # -1 before the event, 1 after it
    count: float
    unit: Unit
    event: tuple[int, int]  # the words that may name the event: after the offset in English, before it in Chinese
    weekday: int | None = None  # in place of a count: "the Friday before"
    needs_event: bool = True  # "two days later" and "by then" also make sense without one
    needs_adjacent_date: bool = False  # 前两天 alone is "the other day"

    def day_from(self, event_day: date, calendar: Calendar) -> date:
        if self.weekday is not None:
            days = ((self.weekday - event_day.weekday()) * self.direction - 1) % 7 + 1
            return event_day + timedelta(days=self.direction * days)
        if self.unit in ("minute", "hour"):
            return event_day + timedelta(days=self.direction * (self.count // 24 if self.unit == "hour" else 0))
        return calendar.after(self.direction * self.count, self.unit, event_day)


_EARLIER = (
    *("before", "beforehand", "ahead", "ahead of", "prior", "prior to"),
    *("in advance", "in advance of", "earlier", "earlier than", "early"),
)
_LATER = ("after", "afterward", "afterwards", "later", "following")
_TAKES_NO_EVENT = ("beforehand", "ahead", "prior", "in advance", "earlier", "early", "afterward", "afterwards", "later")
_AMOUNT = (
    rf"(?:{english.DURATION}|(?P<couple>a couple(?: of)? )(?P<couple_unit>day|week)s"
    rf"|the (?:(?P<one>(?:working |business )?day|week|month)|night|evening|morning|afternoon"
    rf"|(?P<weekday>{one_of(english_words.WEEKDAYS)})))"
)
# After these words an amount is a stretch of time: "we have two days before the launch".
_NO_STRETCH = r"(?<!\bin )(?<!\bof )(?<!\bfor )(?<!\bhave )(?<!\bhas )(?<!\bgot )(?<!\bonly )(?<!\bleaves )"
_ENGLISH = [
    re.compile(f"{WORD_START}(?:{pattern}){WORD_END}")
    for pattern in (
        rf"{_NO_STRETCH}(?:at least |within |about )?{_AMOUNT} (?P<way>{one_of((*_EARLIER, *_LATER))})",
        rf"within {_AMOUNT} (?P<way>of|from)",
        r"the (?P<way>eve of|(?:next|following) (?:day|morning)|previous (?:day|evening|night))",
        r"(?P<same_day>(?:by|before) (?:then|that)|(?:on )?(?:that|the same) day|beforehand)(?![ ']\w)",
        r"(?P<same_day>before|ahead of|in time for)(?= the )",
    )
]
_ENGLISH_HINT = re.compile(
    f"{one_of((*_EARLIER, *_LATER))}|within|eve of|the (?:next|previous|same)|by th[ae][nt]|that day|in time for"
)
_NOT_IN_A_NAME = "and|or|but|so|if|by|until|then|please|because|i|i'll|we'll|will"
_ENGLISH_NAME = re.compile(rf"(?: i(?= ))?(?: (?!(?:{_NOT_IN_A_NAME}){WORD_END})[\w'&#.-]{{0,30}}\w){{0,7}}")

_WEEKDAY = r"的(?:那个|第一个)?(?:周|星期|礼拜)(?P<weekday>[一二三四五六日天])"
_WITHIN = r"(?:[之以]?内)?(?!的|志)"
_CHINESE = [
    re.compile(pattern)
    for pattern in (
        rf"(?:至少)?(?P<alone>提前|提早)(?:至少)?个?{chinese.DURATION}(?![的到至了])",
        rf"的?[之以]?(?<![提目当眼此先从然最今落往稍随午饭班])(?P<way>[前后])"
        rf"(?:的?第?{chinese.DURATION}{_WITHIN}|{_WEEKDAY}|(?<=前)一?[晚夜夕])",
        rf"(?P<way>结束|闭幕|开始|开幕)的?{chinese.DURATION}(?:[之以]?[内后])",
        rf"(?<![第\d]){chinese.DURATION}(?<![日月年])[之以]?(?P<way>前)(?![的端台面])",
        r"的?(?P<way>次日|翌日|隔天|隔日|第二天|头一天)(?!的)",
        r"(?P<same_day>当天|当日|在[那此这]之前|[之以]?(?<![提目当眼此先从])前(?![端台面往天年]))(?!的)",
    )
]
_CHINESE_HINT = re.compile("[前后内]|提早|[次翌隔当][日天]|第二天|头一天")
_CHINESE_NAME = re.compile(rf"(?:(?![我你他她们请就把在于得要再也都并])\w){{0,{MAX_CHINESE_NAME}}}\Z")


def offsets_in(text: str) -> list[Offset]:
    """The offsets in normalised text, in order. Of two that overlap, the one whose pattern comes first."""
    return without_overlaps((*_english_offsets(text), *_chinese_offsets(text)))


def _matches(patterns: list[re.Pattern[str]], hint: re.Pattern[str], text: str) -> Iterator[Match]:
    """Most messages stop at the hint, which is far quicker than the patterns."""
    for pattern in patterns if hint.search(text) else ():
        yield from pattern.finditer(text)


def _english_offsets(text: str) -> Iterator[Offset]:
    for match in _matches(_ENGLISH, _ENGLISH_HINT, text):
        found = match.groupdict("")
        way, name = found.get("way", ""), _ENGLISH_NAME.match(text, match.end())
        takes_event = way not in _TAKES_NO_EVENT and not way.startswith(("next", "following ", "previous"))
        event = name.span() if name and takes_event else (match.end(), match.end())
        if not way:
            yield Offset(*match.span(), -1, 0, "day", event, needs_event=False)
        elif not (way in ("early", "ahead") and text.startswith((" of", " next", " this"), match.end())):
            direction = -1 if way in _EARLIER or way.startswith(("eve", "previous")) else 1
            weekday = english_words.WEEKDAYS.get(found.get("weekday", ""))
            needs_event = not way.startswith(("later", "next"))
            yield Offset(*match.span(), direction, *_english_amount(match), event, weekday, needs_event)


def _english_amount(match: Match) -> tuple[float, Unit]:
    found = match.groupdict("")
    unit = english_words.UNITS[found.get("unit") or found.get("couple_unit") or found.get("one") or "day"]
    return english.count_of(match) if found.get("count") else 2 if found.get("couple") else 1, unit


def _chinese_offsets(text: str) -> Iterator[Offset]:
    for match in _matches(_CHINESE, _CHINESE_HINT, text):
        found = match.groupdict("")
        name = _CHINESE_NAME.search(text, max(0, match.start() - MAX_CHINESE_NAME), match.start())
        event = name.span() if name and not found.get("alone") else (match.start(), match.start())
        if "same_day" in found:
            if match[0] not in ("前", "之前", "以前") or event[0] < event[1]:
                yield Offset(*match.span(), -1, 0, "day", event, needs_event=False)
        elif not _qualifies_a_noun(text, event, match.end()):
            direction = -1 if found.get("way", "前") in ("前", "头一天") else 1
            count = chinese.count_of(match) if found.get("count") else 1
            unit = chinese_words.UNITS[found.get("unit") or "天"]
            weekday = chinese_words.WEEKDAYS.get(found.get("weekday", ""))
            may_be_ago = found.get("way") == "前" and (match[0].endswith("前") or (count > 1 and event[0] == event[1]))
            needs_event = not match[0].startswith(("之后", "以后"))
            yield Offset(*match.span(), direction, count, unit, event, weekday, needs_event, may_be_ago)


def _qualifies_a_noun(text: str, event: tuple[int, int], end: int) -> bool:
    """整理前三天数据 is about three days' data, while 上线前三天把… counts from the launch."""
    before, after = words_of(text[event[0] : event[1]])[-1:], words_of(text[end : end + MAX_CHINESE_NAME])[:1]
    verbs = lexicon().verbs
    return any(word.key in verbs for word in before) and any(
        word.kind is WordClass.NOUN and word.key not in verbs for word in after
    )
