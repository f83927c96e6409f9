"""Counts a deadline from its event, whose date stands beside the offset, in another clause or in an earlier message."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

from agent.language.deadlines.days import Calendar
from agent.language.deadlines.grammar import DatePhrase, PhraseKind
from agent.language.deadlines.offset_phrases import Offset, offsets_in
from agent.language.terms import terms_of

_NEIGHBOURS = 4  # dates on each side of an offset that may be its event's
_CLAUSE_REACH = 60  # characters

_BREAK = re.compile(r"[,.;!?。\n]| (?:and|but|so) ")
_AFTER_NAME = re.compile(r" ?|,? ?\((?:on |it's (?:on )?)?|,? (?:which|that)(?: is|'s) (?:on )?")
_BEFORE_NAME = re.compile(r"[)的 ]*")
_ITS_NOUN = re.compile(r"'s \w+")
_NEXT_WORD = re.compile(r" (?!(?:and|or|but|so|if|at|to|please|i)\b)[a-z]+")
_ENDS_CLAUSE = re.compile(r" ?(?:[,.;!?。)\n]|$)")
_OPENS_CLAUSE = re.compile(r"[,(—–-] ?(?:that's |which is |so |i\.e\. |即|也就是)?\Z")
# Words that stand for any event.
_ANY_EVENT = re.compile(
    r"(?: (?:it|that|this|then)(?: (?:starts|begins|opens|ends|closes|finishes))?| the (?:event|day|date|deadline))?"
    r"|(?:[会将]|能|可以|需)??(?P<chinese>(?:[那这此事会]|活动)?(?:结束|开始|开幕|闭幕|截止|完)?)"
)
_SAYS_WHEN = re.compile(r"(?:\b(?:is|are|starts|begins|opens|ends|closes|due)|'s)(?: on| for)? \Z|(?:是|在|定于) ?\Z")
_TAKES_PLACE = re.compile("[开举]|结束|闭幕|截止|上线")
_IS_A_PRONOUN = re.compile(r"\s*(?:it|that|which)\b")
_IS_OVER = re.compile(r"\b(?:was|were|ended|closed|finished|happened|took place)(?: on)? \Z")
_FIRST_OF_RANGE = re.compile(r"(?<![\d/-])(\d\d?)(?:st|nd|rd|th|[号日])? ?(?:[-–~到至]|to|through|until) ?(?:the )?\d")


@dataclass(frozen=True, slots=True)
class DatedText:
    text: str  # normalised
    phrases: list[DatePhrase]


@dataclass(frozen=True, slots=True)
class _Anchor:
    """An event's date, and the words that the deadline takes up: the offset's and the event's name."""

    source: DatedText
    phrase: DatePhrase
    span: tuple[int, int]


def with_offsets(said: DatedText, calendar: Calendar, earlier: Callable[[], Iterable[DatedText]]) -> list[DatePhrase]:
    """The text's phrases, with a day for each offset. One whose event has no known date gives no deadline."""
    counted, event_dates = [], set()
    for offset in offsets_in(said.text):
        at = bisect_left(said.phrases, offset.start, key=lambda phrase: phrase.start)
        near = DatedText(said.text, said.phrases[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS])
        if any(_holds(phrase, offset) for phrase in near.phrases):
            continue
        near = replace(near, phrases=[p for p in near.phrases if p.end <= offset.start or p.start >= offset.end])
        anchor = _beside(offset, near)
        if not offset.count and (anchor or _is_spelled_out(offset, near)):
            continue  # "before the launch on the 20th" needs no counting
        if not anchor and not offset.needs_adjacent_date:
            anchor = _in_another_clause(offset, near) or _in_earlier_message(offset, near, earlier)
        if anchor:
            event_dates |= {anchor.phrase} if anchor.source is near else set()
            counted.append(DatePhrase(*anchor.span, PhraseKind.DAY, _day(offset, anchor, calendar), weak=False))
        elif offset.needs_event:
            counted.append(DatePhrase(offset.start, offset.end, PhraseKind.DAY, None, weak=False))
    taken = {position for phrase in counted for position in range(phrase.start, phrase.end)}
    rest = (phrase for phrase in said.phrases if taken.isdisjoint(range(phrase.start, phrase.end)))
    marked = (replace(phrase, is_event=phrase in event_dates) for phrase in rest)
    return sorted((*marked, *counted), key=lambda phrase: phrase.start)


def _holds(phrase: DatePhrase, offset: Offset) -> bool:
    """Whether a rule has read these words and more already: "the day after tomorrow", 节后第一天."""
    overlaps = phrase.start < offset.end and offset.start < phrase.end
    return overlaps and (phrase.start < offset.start or phrase.end > offset.end)


def _is_spelled_out(offset: Offset, near: DatedText) -> bool:
    """Whether a date follows at once: "before then, by the 13th"."""
    return any(0 <= phrase.start - offset.end <= len(", by ") for phrase in near.phrases)


def _beside(offset: Offset, near: DatedText) -> _Anchor | None:
    """The date in "two days before the launch on the 20th", or in 3月25日展会的前一天."""
    text, (first, last) = near.text, offset.event
    dates = [phrase for phrase in near.phrases if phrase.day and phrase.kind is not PhraseKind.TIME]
    if first < offset.end:
        for phrase in reversed(dates):
            if phrase.end <= offset.start and (phrase.end >= first or _BEFORE_NAME.fullmatch(text, phrase.end, first)):
                is_bracketed = text.startswith(")", phrase.end)
                return _Anchor(near, phrase, (offset.start if is_bracketed else phrase.start, offset.end))
        return None
    for phrase in dates:
        if phrase.start >= first < last and (phrase.start <= last or _AFTER_NAME.fullmatch(text, last, phrase.start)):
            # The name may also follow: "Friday's demo", "the March 20 launch".
            name = _ITS_NOUN.match(text, phrase.end) or (
                text.endswith(" the ", 0, phrase.start) and _NEXT_WORD.match(text, phrase.end)
            )
            return _Anchor(
                near, phrase, (offset.start, name.end() if name else phrase.end + text.startswith(")", phrase.end))
            )
    return None


def _in_another_clause(offset: Offset, near: DatedText) -> _Anchor | None:
    text, dates = near.text, list(_event_dates(near))
    before = [phrase for phrase in reversed(dates) if phrase.end <= offset.start]
    after = [phrase for phrase in dates if phrase.start >= offset.end]
    if not (span := _span_without_name(offset, text)):
        if named := _named(offset, text, near, [*before, *after]):
            return named
        # "… two days before the launch. It's on the 20th."
        told = (p for p in after[:1] if _IS_A_PRONOUN.match(_clause_of(p, text)) and _is_said_of_event(p, text))
        return next((_Anchor(near, phrase, (offset.start, max(offset.end, offset.event[1]))) for phrase in told), None)
    if before:
        return None if _is_a_remark(offset, text) else _Anchor(near, before[0], span)
    return next((_Anchor(near, phrase, span) for phrase in after[:1] if _is_said_of_event(phrase, text)), None)


def _in_earlier_message(offset: Offset, near: DatedText, earlier: Callable[[], Iterable[DatedText]]) -> _Anchor | None:
    """An event without a name can only be in the message that is answered, which comes first."""
    span = _span_without_name(offset, near.text)
    if not offset.needs_event or (span and any(_event_dates(near))):
        return None
    for source in earlier():
        dates = list(_event_dates(source))[::-1]
        if span:
            return _Anchor(source, dates[0], span) if dates else None
        if named := _named(offset, near.text, source, dates):
            return named
    return None


def _event_dates(source: DatedText) -> Iterator[DatePhrase]:
    """The phrases that are exact enough to count from."""
    for phrase in source.phrases:
        is_shown = (
            not phrase.weak or _is_said_of_event(phrase, source.text) or source.text.endswith("on ", 0, phrase.start)
        )
        if phrase.day and phrase.kind >= PhraseKind.WEEKDAY and is_shown:
            yield phrase


def _named(offset: Offset, text: str, source: DatedText, dates: Iterable[DatePhrase]) -> _Anchor | None:
    """The first date whose clause names the offset's event."""
    first, last = offset.event
    if first < offset.end:
        words = [(at, at + 2) for at in range(first, last - 1)]
    else:
        words = [word.span() for word in re.compile(r"\S+").finditer(text, first, last)][:4]
    for phrase in dates:
        said = terms_of(_clause_of(phrase, source.text, outside=offset if source.text is text else None))
        if shared := [(start, end) for start, end in words if terms_of(text[start:end]) & said]:
            return _Anchor(source, phrase, (min(offset.start, shared[0][0]), max(offset.end, shared[-1][1])))
    return None


def _span_without_name(offset: Offset, text: str) -> tuple[int, int] | None:
    """The offset's words, if it names no particular event: "two days before it", 结束后两天内."""
    if not (found := _ANY_EVENT.fullmatch(text, *offset.event)):
        return None
    return found.start("chinese") if found["chinese"] else offset.start, max(offset.end, offset.event[1])


def _clause_of(phrase: DatePhrase, text: str, outside: Offset | None = None) -> str:
    """The words around a date, up to the nearest punctuation and without those of an offset."""
    start, end = max(0, phrase.start - _CLAUSE_REACH), phrase.end + _CLAUSE_REACH
    if outside and phrase.start < outside.start:
        end = min(end, outside.start, outside.event[0])
    elif outside:
        start = max(start, outside.end, outside.event[1])
    return f"{_BREAK.split(text[start : phrase.start])[-1]} {_BREAK.split(text[phrase.end : end])[0]}"


def _is_said_of_event(phrase: DatePhrase, text: str) -> bool:
    says_when = _SAYS_WHEN.search(text, max(0, phrase.start - _CLAUSE_REACH), phrase.start)
    return bool(says_when or _TAKES_PLACE.match(text, phrase.end))


def _is_a_remark(offset: Offset, text: str) -> bool:
    """In "I'll deliver on Friday, two days early" and 比计划提前两天, the offset describes a day already given."""
    start = max(0, offset.start - _CLAUSE_REACH)
    is_whole_clause = _OPENS_CLAUSE.search(text, start, offset.start) and _ENDS_CLAUSE.match(text, offset.end)
    return bool(is_whole_clause) or text.endswith(("计划", "原定", "预期", "预计"), start, offset.start)


def _day(offset: Offset, anchor: _Anchor, calendar: Calendar) -> date | None:
    """An event of several days begins on its first and ends on its last."""
    phrase, text = anchor.phrase, anchor.source.text
    if phrase.day is None:
        return None
    if phrase.day > calendar.today and _IS_OVER.search(text, max(0, phrase.start - _CLAUSE_REACH), phrase.start):
        # "The fair was on Monday" is the Monday gone.
        is_weekday = phrase.kind is PhraseKind.WEEKDAY
        return offset.day_from(phrase.day - timedelta(weeks=1), calendar) if is_weekday else None
    day = phrase.day if offset.direction > 0 else _first_day(phrase.day, phrase, text)
    try:
        return offset.day_from(day, calendar)
    except (ValueError, OverflowError):  # beyond the calendar's first or last year
        return None


def _first_day(last: date, phrase: DatePhrase, text: str) -> date:
    words = text[phrase.start : phrase.end]
    if phrase.first_day or not (found := _FIRST_OF_RANGE.search(words)) or not any(map(str.isalpha, words)):
        return phrase.first_day or last
    days = (last - timedelta(days=back) for back in range(min(31, last.toordinal())))
    return next((day for day in days if day.day == int(found[1])), last)
