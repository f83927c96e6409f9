"""Finds times of day: "3pm", "by 15:00 CET", "noon", 下午三点半. Vague ones, such as "EOD" and 下午, have no hour."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, tzinfo
from zoneinfo import ZoneInfo

from agent.language.deadlines import english_words
from agent.language.deadlines.chinese import read_number
from agent.language.regexes import WORD_END, WORD_START, Match, leftmost_longest, one_of
from agent.language.script import normalised

END_OF_DAY = time(23, 59)  # "by midnight on Friday" is still Friday
EARLIEST_HOUR = 8  # without "am" or 上午, an earlier hour is in the afternoon

# People write PST all year round, so each name stands for the place. CST and IST each name several places.
_ZONES = {
    **dict.fromkeys(["utc", "gmt"], "UTC"),
    **dict.fromkeys(["bst", "uk time", "london time"], "Europe/London"),
    **dict.fromkeys(["cet", "cest"], "Europe/Berlin"),
    **dict.fromkeys(["et", "est", "edt", "eastern"], "America/New_York"),
    **dict.fromkeys(["ct", "cdt"], "America/Chicago"),
    **dict.fromkeys(["mt", "mst", "mdt"], "America/Denver"),
    **dict.fromkeys(["pt", "pst", "pdt", "pacific"], "America/Los_Angeles"),
    **dict.fromkeys(["aest", "aedt"], "Australia/Sydney"),
    **dict.fromkeys(["sgt", "hkt", "beijing time", "北京时间", "台北时间"], "Asia/Shanghai"),
    "jst": "Asia/Tokyo",
}
_ZONE = rf"(?: \(?(?P<zone>{one_of(_ZONES)})\)?(?![+-]\d))?"
_HOUR = rf"(?P<hour>\d\d?|{one_of(word for word, number in english_words.CARDINALS.items() if number <= 12)})"
_DAYS = one_of([*english_words.WEEKDAYS, "today", "tomorrow", "tonight", "this", "next", "every", "each"])
_ENDS = rf"(?= *(?:[,;!?)\n]|\.(?!\d)|$)| (?:on|sharp|latest|at the|in the|please|pls|then|so|{_DAYS}){WORD_END})"
_ENGLISH = (
    rf"{_HOUR}(?:[:.](?P<minute>\d\d))? ?(?P<half>[ap])(?:m|\.m\.?)",
    r"(?<![:.])(?<!\d-)(?P<hour>\d\d?):(?P<minute>\d\d)(?!:\d)",
    rf"{_HOUR} o'?clock",
    rf"(?:(?<=\bat )|(?<=day by )|(?<=day before )|(?<=tomorrow by )){_HOUR}{_ENDS}",
    rf"(?:(?<=\bby )|(?<=\bbefore )){_HOUR}(?= (?:on )?{_DAYS}{WORD_END})",
    r"(?:12 )?(?P<named>noon|midday|midnight)",
)
_PART = "(?P<part>凌晨|一早|早上|早晨|上午|中午|下午|傍晚|晚上|夜里|[今明每][早晚])"
_NUMBER = r"\d\d?|[零一二两三四五六七八九十]{1,3}"
_MINUTE = r"\d\d|[零二三四五]?十?[一二三四五六七八九十](?=分)|[二三四五]十五?"
_MINUTES = rf"(?:(?P<quarters>半|[一三]刻)|(?P<minute>{_MINUTE})分?|钟|整)?"
_AFTER_A_DAY = "(?:(?<=[天日号])|(?<=[周期拜][一二三四五六])) ?"
_CLOCK = rf"(?P<hour>{_NUMBER}) ?[点时]{_MINUTES}"
_ZONE_FIRST = r"(?:(?P<zone>北京时间|台北时间)[^,。\d]{0,4}?)?"
_CHINESE = (
    rf"{_ZONE_FIRST}{_PART} ?{_CLOCK}",
    rf"{_ZONE_FIRST}{_PART} ?(?P<hour>\d\d?):(?P<minute>\d\d)",
    # Alone, 一点 is "a little" and 三点建议 "three suggestions". A day before it or 前 after it makes it an hour.
    rf"{_ZONE_FIRST}{_AFTER_A_DAY}(?!一点(?!半|钟|[之以]?前)){_CLOCK}(?!建议|意见|要求|问题)",
    rf"{_ZONE_FIRST}(?<![\d.第零一二两三四五六七八九十早晚快慢周期拜])(?<!提前)"
    rf"{_CLOCK}(?= ?(?:[之以]?前(?![端台面])|截止))",
    "(?P<named>中午)(?=[之以]?前)",
)
_PATTERNS = (
    *(re.compile(f"{WORD_START}{pattern}{_ZONE}{WORD_END}") for pattern in _ENGLISH),
    *map(re.compile, _CHINESE),
)
_LATER_HALF = re.compile("下午|晚|夜|afternoon|evening|night")
_EARLIER_HALF = re.compile("凌晨|早|上午|morning")
_REACH = 20  # characters, within which "tonight" or "morning" tells the half of the day


@dataclass(frozen=True, slots=True)
class TimePhrase:
    start: int
    end: int
    time: time
    zone: str | None = None  # where it names one

    def __str__(self) -> str:
        """In words that `read_time` reads back, whatever stood around the phrase."""
        zone = next((name for name, place in _ZONES.items() if place == self.zone), "")
        return f"{self.time:%H:%M} {zone}".strip()

    def on(self, day: date, zone: tzinfo) -> datetime:
        """That time of that day, as the clocks of `zone` show it."""
        return datetime.combine(day, self.time, ZoneInfo(self.zone) if self.zone else zone).astimezone(zone)


def find_times(text: str) -> list[TimePhrase]:
    """The times in order, never overlapping."""
    return leftmost_longest(_phrases(normalised(text)))


def read_time(text: str) -> TimePhrase | None:
    """The time meant by words known to be one, where "3" is enough, and "7:30" is read as on a 24-hour clock."""
    plain = " ".join(normalised(text).split()).strip("\"'`*_!。 ")
    plain = re.sub(r"^(?:at|by|before) |[之以]?前$", "", plain)
    plain = re.sub(r"^(\d):(\d\d)$", r"0\1:\2", re.sub(r"^(\d\d?)[.h]?(\d\d)$", r"\1:\2", plain))
    attempt = f"at {plain}" if plain.isascii() else f"{plain}前"
    for phrase in find_times(attempt):
        if attempt[: phrase.start] in ("", "at ") and attempt[phrase.end :] in ("", "前"):
            return phrase
    return None


def _phrases(text: str) -> Iterator[TimePhrase]:
    for pattern in _PATTERNS:
        for match in pattern.finditer(text):
            if (found := _time(match)) is not None:
                yield TimePhrase(*match.span(), found, _ZONES.get(match.groupdict().get("zone") or ""))


def _time(match: Match) -> time | None:
    parts = {name: value for name, value in match.groupdict().items() if value}
    if "named" in parts:
        return END_OF_DAY if parts["named"] == "midnight" else time(12)
    hour = english_words.CARDINALS.get(parts["hour"]) or read_number(parts["hour"])
    minute = {"半": 30, "一刻": 15, "三刻": 45}.get(parts.get("quarters", "")) or read_number(parts.get("minute", "0"))
    if minute > 59 or hour > 24 or ("half" in parts and not 1 <= hour <= 12):
        return None
    if "half" in parts:
        return time(hour % 12 + 12 * (parts["half"] == "p"), minute)
    around = parts.get("part") or match.string[max(0, match.start() - _REACH) : match.end() + _REACH]
    if hour == 24 or (hour == 12 and re.search("晚|夜|night", around)):
        return END_OF_DAY
    if hour >= 12 or parts["hour"].startswith("0") or _EARLIER_HALF.search(around):
        return time(hour, minute)
    return time(hour + 12 * bool(hour < EARLIEST_HOUR or _LATER_HALF.search(around)), minute)
