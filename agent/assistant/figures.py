"""Finds the dates, times, weekdays and numbers in English or Chinese text, in whatever form they are written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from agent.language.deadlines import chinese_words, english_words
from agent.language.script import normalised

_MONTH = "|".join(english_words.MONTHS)
_WEEKDAY = "|".join(english_words.WEEKDAYS)
_NTH = "(?:st|nd|rd|th)"
_HAN_DIGIT = "".join(chinese_words.DIGITS)
_SMALL = rf"\d\d?|[{_HAN_DIGIT}十]{{1,3}}"
_SCALES = {
    "k": 10**3,
    "thousand": 10**3,
    "千": 10**3,
    "w": 10**4,
    "万": 10**4,
    "m": 10**6,
    "million": 10**6,
    "亿": 10**8,
}
_NUMBER_WORDS = english_words.CARDINALS | english_words.ORDINALS
_NUMBER_WORDS |= {"fifty": 50, "seventy": 70, "eighty": 80, "twice": 2, "couple": 2, "dozen": 12, "half": 50}

_NO_FIGURE = re.compile(
    r"https?://[!-~]+|(?<![a-z\d])(?:[tm]-|s)\d{1,9}(?!\d)|^[ *]{0,4}\d\d?[.)、](?!\d)", re.MULTILINE
)
_DATE = re.compile(
    rf"""(?<![\d.])(?:
        \d{{4}}[-/](?P<m1>\d\d?)[-/](?P<d1>\d\d?)
      | (?:\d{{4}}年[ ]?)?(?P<m2>{_SMALL})[ ]?月[ ]?(?P<d2>{_SMALL})[ ]?[日号]
      | (?P<d3>\d\d?){_NTH}?[ ](?:of[ ])?(?P<m3>{_MONTH})(?![a-z])(?![ ]\d\d?(?![\d:]))(?:,?[ ]20\d\d)?
      | (?<![a-z])(?P<m4>{_MONTH})\.?[ ](?:the[ ])?(?P<d4>\d\d?){_NTH}?(?!:\d)(?:,?[ ]20\d\d)?
      | (?:(?<=the[ ])(?=\d\d?{_NTH})|(?=\d\d?[ ]?[日号]))(?P<d5>\d\d?)(?:{_NTH}|[ ]?[日号])
    )(?!\d)""",
    re.VERBOSE,
)
_TIME = re.compile(
    r"(?<![\d.])(?:(?P<h1>\d\d?):(?P<n1>\d\d)(?::\d\d)?|(?P<h2>\d\d?)(?:\.(?P<n2>\d\d))? ?[ap]m(?![a-z])"
    r"|(?P<h3>\d\d?) ?点(?:(?P<half>半)|(?P<n3>\d\d?)分?)?)"
)
# In 这周一共 and 本周三项, the numeral belongs to what follows.
_DAY_NAME = re.compile(
    rf"(?<![a-z])(?P<english>{_WEEKDAY})s?(?![a-z])"
    r"|(?:周|星期|礼拜)(?P<chinese>[一二三四五六日天])(?![共直起定样般些切项个件条次位人常程报期气])"
)
_NUMBER = re.compile(
    r"(?P<currency>[$€£¥] ?)?(?<![a-z\d])(?P<digits>\d{1,12}(?:,\d{3}(?!\d)){0,4}(?:\.\d{1,6})?)(?!\d)"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)})(?![a-z]))?"
    r"(?:[ -]?(?:(?P<days>(?:working |business )?days?\b|天|个工作日)|(?P<weeks>weeks?\b|周|个星期)"
    r"|(?P<unit>%|€|percent|euros?|dollars?|pounds?|usd|eur|[欧美]?元|块)))?"
)


@dataclass(frozen=True, slots=True)
class Day:
    words: str
    month: int | None  # None in "the 13th"
    day: int
    weekday: int | None  # the one written beside it


@dataclass(frozen=True, slots=True)
class Number:
    words: str
    value: Decimal
    days_each: int = 0  # 1 in "3 days", 7 in "3 weeks"
    is_amount: bool = False  # money or a percentage, and so no count


@dataclass(frozen=True, slots=True)
class Figures:
    days: tuple[Day, ...]
    times: dict[tuple[int, int], str]  # the words for each hour on a 12-hour clock, with its minute
    weekdays: dict[int, str]  # the words for each that has no date beside it; Monday is 0
    numbers: tuple[Number, ...]


def figures_in(text: str) -> Figures:
    """The figures in a text. The digits of a date, a time, a ref, a link or a list's item are no number."""
    rest = _blanked(_NO_FIGURE, normalised(text))
    names, days = list(_DAY_NAME.finditer(rest)), []
    ending, starting = {name.end(): name for name in names}, {name.start(): name for name in names}
    for found in _DATE.finditer(rest):
        before = rest[max(0, found.start() - 6) : found.start()]
        gap = len(before) - len(re.sub(r"(?:[ ,(]{1,2}(?:the )?)$", "", before))
        after = found.end() + len(re.split(r"[^ (]", rest[found.end() : found.end() + 2])[0])
        beside = ending.pop(found.start() - gap, None) or starting.get(after)
        starting.pop(beside.start() if beside else -1, None)
        month, day = (_first(found, letter) for letter in "md")
        days.append(Day(text[found.start() : found.end()], month, day or 0, _weekday(beside) if beside else None))
    rest = _blanked(_DATE, rest)
    times = {_clock(found): text[found.start() : found.end()] for found in _TIME.finditer(rest)}
    weekdays = {_weekday(name): text[name.start() : name.end()] for name in starting.values()}
    return Figures(tuple(days), times, weekdays, tuple(map(_number, _NUMBER.finditer(_blanked(_TIME, rest)))))


def spelled_numbers(text: str) -> Iterator[int]:
    """The numbers that are written in words: "forty-nine", "twelve thousand", 四十九, 一万五."""
    plain, value = normalised(text), 0
    for word in (*re.findall("[a-z]+", plain), ""):
        number = _NUMBER_WORDS.get(word, 0)
        if word in ("hundred", "thousand", "million"):
            value = min(value or 1, 10**6) * _SCALES.get(word, 100)
        elif number and value % 10 == 0 and number < value:
            value += number
        elif word != "and" or value < 100:
            if value:
                yield value
            value = number
    yield from map(_han_number, re.findall(f"[{_HAN_DIGIT}十百千万]{{1,12}}", plain))


def embedded_numbers(text: str) -> Iterator[Decimal]:
    """The numbers inside links and words, which an answer may take out: ".../pull/248", "v3.6"."""
    for word in re.findall("[!-~]+", text.lower()):
        before = "" if "://" in word else "(?<=[a-z])"
        yield from map(Decimal, re.findall(rf"{before}[0-9]{{1,12}}(?:\.[0-9]{{1,6}})?", word))


def _han_number(words: str) -> int:
    total = section = digit = unit = 0
    for character in words:
        if character in chinese_words.DIGITS:
            digit = chinese_words.DIGITS[character]
            unit = unit if digit else 0
        elif character == "万":
            total, section, digit, unit = (section + digit) * 10**4, 0, 0, 10**4
        else:
            unit = {"十": 10, "百": 100, "千": 1000}[character]
            section, digit = section + (digit or 1) * unit, 0
    return total + section + digit * max(1, unit // 10)  # 一万五 is 15,000


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: "_" * len(found[0]), text)


def _first(found: re.Match[str], letter: str) -> int | None:
    """The value of whichever group m1, m2… has matched."""
    word = next((word for name, word in found.groupdict().items() if word and name[:-1] == letter), None)
    if word is None:
        return None
    return int(word) if word.isdigit() else english_words.MONTHS.get(word) or _han_number(word)


def _clock(found: re.Match[str]) -> tuple[int, int]:
    return (_first(found, "h") or 0) % 12, 30 if found["half"] else _first(found, "n") or 0


def _weekday(name: re.Match[str]) -> int:
    return english_words.WEEKDAYS[name["english"]] if name["english"] else chinese_words.WEEKDAYS[name["chinese"]]


def _number(found: re.Match[str]) -> Number:
    value = Decimal(found["digits"].replace(",", "")) * _SCALES.get(found["scale"], 1)
    days_each = 1 if found["days"] else 7 if found["weeks"] else 0
    return Number(found[0], value, days_each, bool(found["currency"] or found["unit"]))
