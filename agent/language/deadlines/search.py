"""Finds a message's deadlines: runs the grammars, joins neighbouring phrases, and drops those that are no deadline."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import cache

from agent.language.deadlines import chinese_words, english_words
from agent.language.deadlines.chinese import CHINESE
from agent.language.deadlines.days import Calendar
from agent.language.deadlines.english import ENGLISH
from agent.language.deadlines.grammar import DatePhrase, PhraseKind
from agent.language.deadlines.holiday_rules import CHINESE_HOLIDAYS, ENGLISH_HOLIDAYS
from agent.language.deadlines.numeric import NUMERIC
from agent.language.deadlines.offsets import DatedText, with_offsets
from agent.language.regexes import WORD_END, WORD_START, one_of, without_overlaps
from agent.language.script import normalised
from domain.events import Event
from domain.teams import Team

_GRAMMARS = (ENGLISH, CHINESE, NUMERIC, ENGLISH_HOLIDAYS, CHINESE_HOLIDAYS)


def _ending_in(english: Iterable[str], chinese: Iterable[str]) -> re.Pattern[str]:
    return re.compile(rf"(?:{WORD_START}{one_of(english)}:? +|{one_of(chinese)}:? ?)\Z")


_LEAD = _ending_in(english_words.LEADS, chinese_words.LEADS)
_CUE = _ending_in(english_words.CUES, chinese_words.CUES)
_NOT_AFTER = _ending_in(english_words.NOT_AFTER, chinese_words.NOT_AFTER)
_REACH = 24  # characters; the longest lead fits

_TIME_OF_DAY = re.compile(rf" (?:morning|afternoon|arvo|evening|night|[ap]m){WORD_END}")
_TAIL = re.compile(rf" ?(?:之前|以前|前(?![端台面往])|之内|以内|内(?![容部])|为止|截止)| (?:at the )?latest{WORD_END}")
_POSSESSIVE = re.compile(r"'s|的(?![^,。;\n]{1,6}前)(?!时候|话)(?=\w)")
_BESIDE = re.compile(r" ?\(? ?| (?:at|by|on|before) ")
_BEFORE_LUNCHTIME = re.compile(r"\b(?:by|before|after|around|until|till|til|than|due) \Z")
_COMMA = re.compile(r", ?")
_DATE_END = re.compile(r"\d[号日]")
_CLAUSE_END = re.compile(r"[.,。)]|$")
_TO = re.compile(" (?:to|until|till) ")
_THROUGH = re.compile(r" ?[-–~到至] ?| (?:through|thru|or) |或者?")
_CODE_OR_LINK = re.compile(r"```.*?```|`[^`\n]+`|https?://[!-~]+", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Deadline:
    words: str  # as written, with "by", "前" and any time of day, so that a title reads well without them
    start: int
    end: int
    day: date
    is_event: bool = False  # another deadline is counted from this day


def find_deadlines(text: str, said: datetime, team: Team, earlier: Iterable[Event] = ()) -> list[Deadline]:
    """The days, from the day it was said onwards, that a text names: in order, and never overlapping.

    `earlier` are messages that may date an event which the text counts from, first the one that it answers. They are
    read only if that date is missing.
    """
    return [deadline for deadline in _find(text, said, team, earlier) if deadline.day >= team.day_of(said)]


def read_date(text: str, said: datetime, team: Team) -> date | None:
    """The day meant by words known to be a date, where "15" and "sat" are enough. Of several, the last counts.

    A date written with its year is taken as it stands, even if it is over.
    """
    plain = " ".join(normalised(text).split()).strip("\"'`*_.!?。 ")
    if bare := re.fullmatch(r"(?:by |on )?(?:the )?(\d\d?)", plain):
        plain = f"{bare[1]}th"
    plain = re.sub(r"^(\d\d?)[-.](\d\d?)$", r"\1/\2", plain)
    plain = re.sub("^[一二三四五六七八九十]+$", r"\g<0>号", plain)
    for deadline in reversed(_find(f"by {plain}", said, team)):
        if deadline.day >= team.day_of(said) or str(deadline.day.year) in deadline.words:
            return deadline.day
    return None


def _find(text: str, said: datetime, team: Team, earlier: Iterable[Event] = ()) -> list[Deadline]:
    calendar = Calendar(said.astimezone(team.zone), team)
    if not (dated := _dated(text, calendar)):
        return []

    @cache
    def dated_earlier() -> list[DatedText]:
        texts = (_dated(event.text, Calendar(event.time.astimezone(team.zone), team)) for event in earlier)
        return [each or DatedText("", []) for each in texts]

    deadlines: list[Deadline] = []
    for phrase in with_offsets(dated, calendar, dated_earlier):
        span = _span(phrase, dated.text, floor=deadlines[-1].end if deadlines else 0)
        if span and phrase.day:
            deadlines.append(Deadline(text[span[0] : span[1]], *span, phrase.day, phrase.is_event))
    return deadlines


def _dated(text: str, calendar: Calendar) -> DatedText | None:
    """The text with its date phrases. None if it has no word of time at all."""
    plain = _CODE_OR_LINK.sub(lambda skipped: "\0" * len(skipped[0]), normalised(text))
    if not (grammars := [grammar for grammar in _GRAMMARS if grammar.may_match(plain)]):
        return None
    phrases = _longest(phrase for grammar in grammars for phrase in grammar.phrases(plain, calendar))
    return DatedText(plain, _joined(phrases, plain))


def _longest(phrases: Iterable[DatePhrase]) -> list[DatePhrase]:
    """Drops overlapping phrases: the longest stays, and of equals the one whose rule comes first."""
    return without_overlaps(sorted(phrases, key=lambda phrase: (phrase.start - phrase.end, phrase.weak)))


def _joined(phrases: list[DatePhrase], text: str) -> list[DatePhrase]:
    joined: list[DatePhrase] = []
    for phrase in phrases:
        if time_of_day := _TIME_OF_DAY.match(text, phrase.end):
            phrase = replace(phrase, end=time_of_day.end())
        if joined and (both := _side_by_side(joined[-1], phrase, text) or _range(joined[-1], phrase, text)):
            joined[-1] = both
        else:
            joined.append(phrase)
    return joined


def _side_by_side(first: DatePhrase, second: DatePhrase, text: str) -> DatePhrase | None:
    """Joins two phrases that name one day: "Friday 3/13", "5pm tomorrow"."""
    is_lunch = text[first.start : first.end] == "lunch"
    if is_lunch and not _BEFORE_LUNCHTIME.search(text, max(0, first.start - _REACH), first.start):
        return None  # the meal: "order lunch by Thursday"
    gap = text[first.end : second.start]
    vague, exact = sorted((first, second), key=lambda phrase: phrase.kind)
    agree = first.day is not None and second.day is not None and first.day.weekday() == second.day.weekday()
    afterthought = (
        second.kind is PhraseKind.WEEKDAY
        and _DATE_END.match(text, first.end - 2)
        and _CLAUSE_END.match(text, second.end)
    )
    if first.kind == second.kind or not (_BESIDE.fullmatch(gap) or ((agree or afterthought) and _COMMA.fullmatch(gap))):
        return None
    if exact.weak and vague.kind is not PhraseKind.TIME and not agree:
        return None
    end = second.end + ("(" in gap and text.startswith(")", second.end))
    return DatePhrase(first.start, end, exact.kind, exact.day, weak=False)


def _range(first: DatePhrase, second: DatePhrase, text: str) -> DatePhrase | None:
    """Joins a range or a choice, which is due on its last day. "From Friday to Wednesday" may also be a move."""
    gap = text[first.end : second.start]
    if not first.day or not second.day or (first.kind is PhraseKind.TIME) != (second.kind is PhraseKind.TIME):
        return None
    if _TO.fullmatch(gap) or (gap == " and " and text.endswith("between ", 0, first.start)):
        day = second.day
    elif not _THROUGH.fullmatch(gap):
        return None
    elif second.kind is PhraseKind.WEEKDAY and second.day < first.day:  # 下周一到周三
        day = first.day + timedelta(days=(second.day - first.day).days % 7)
    else:
        day = max(first.day, second.day)
    return DatePhrase(first.start, second.end, second.kind, day, first.weak and second.weak, min(first.day, day))


def _span(phrase: DatePhrase, text: str, floor: int) -> tuple[int, int] | None:
    """The phrase with the words that belong to it, or None if its neighbours show that it is no deadline."""
    reach = max(floor, phrase.start - _REACH)
    if phrase.start < floor or _NOT_AFTER.search(text, reach, phrase.start):
        return None
    lead, tail = _LEAD.search(text, reach, phrase.start), _TAIL.match(text, phrase.end)
    # "On" and "for" are too loose to make a deadline of "lunch" or of "Friday's notes".
    firm = tail or (lead and lead[0].strip() not in ("on", "for"))
    if _POSSESSIVE.match(text, phrase.end):
        return (phrase.start, phrase.end) if firm else None
    if phrase.weak and not firm:
        shown = lead or _CUE.search(text, reach, phrase.start)
        if not shown or phrase.kind is PhraseKind.TIME:
            return None
    return lead.start() if lead else phrase.start, tail.end() if tail else phrase.end
