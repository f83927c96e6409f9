"""Checks that an answer's dates, times, numbers and names follow from what the model was shown.

A false alarm costs a call, so whatever a careful reader could have worked out passes: counts, sums, the days between
two dates, and the date of a message's "Friday".
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import combinations, permutations

from agent.assistant.figures import Day, Figures, Number, embedded_numbers, figures_in, spelled_numbers
from agent.language.deadlines import english_words, find_deadlines
from agent.language.names import Names
from agent.language.script import has_han, normalised
from agent.language.terms import terms_of
from domain.teams import Team

MAX_OPERANDS = 12  # among more, nearly any number is some sum or difference

_WRITTEN_ON = re.compile(r"20\d\d-\d\d-\d\d(?= \d\d:\d\d)")
_DAYS_FROM_TODAY = (-1, 0, 1)
# A capital marks a name only in mid-sentence, or before what people do.
_PROPER_NOUN = re.compile(
    r"(?:\b[a-z]{1,20} |[\u3400-\u9fff] ?)([A-Z][a-z]{2,20})(?![A-Za-z])"
    r"|(?<![A-Za-z])([A-Z][a-z]{2,20})(?= (?:said|says|wrote|asked|owns|promised|agreed|decided)\b| ?[\u3400-\u9fff])"
)
_NOT_NAMES = {*english_words.MONTHS, *english_words.WEEKDAYS, "weekloop", "slack", "telegram", "english", "chinese"}
_NOT_NAMES |= {"confirm", "cancel", "approve", "done", "nobody", "someone", "somebody", "everyone", "todo", "todos"}


class FactCheck:
    """`shown` has each text that the model was given: the request, the thread, and the tools' results and notes."""

    def __init__(self, shown: Sequence[str], today: date, names: Names, items: int) -> None:
        """`items` is how many things the tools returned, and so the largest count that an answer can make."""
        self._shown, self._today, self._names, self._items = shown, today, names, items

    def findings(self, text: str) -> Iterator[str]:
        """Yields each problem, worded for the model."""
        written = figures_in(text)
        for day in written.days:
            yield from self._check_day(day)
        for weekday, words in written.weekdays.items():
            if words.lower() not in english_words.ALSO_WORDS and weekday not in self._weekdays:
                yield f"No result or date points to {words}. Give the day as the results have it."
        for (hour, minute), words in written.times.items():
            if (hour, minute) not in self._times and (minute or hour not in self._numbers):
                yield f"No result has the time {words}."
        for number in written.numbers:
            if not self._follows(number):
                yield f"No result has the number {number.words}. Give it as the results have it, or leave it out."
        for name in dict.fromkeys(self._unknown_names(text)):
            yield f"No result names {name}. Name only those whom the results name."

    def _check_day(self, day: Day) -> Iterator[str]:
        meant = [known for known in self._dates if known.day == day.day and day.month in (None, known.month)]
        written = [each for each in self._written_days if each.day == day.day and each.month in (None, day.month)]
        if not meant:
            is_ordinal = day.month is None and day.day <= self._items  # "the 2nd todo"
            if not (is_ordinal or written):
                yield f"No result has the date {day.words}. Give it as the results have it, or leave it out."
        elif day.weekday not in (None, *(known.weekday() for known in meant), *(each.weekday for each in written)):
            yield f"{day.words} is a {meant[0]:%A}."

    def _follows(self, number: Number) -> bool:
        value = number.value
        if value in self._numbers:
            return True
        if number.days_each:  # counted with or without the first day, or rounded to weeks
            spans = (abs((one - other).days) for one, other in combinations(self._dates, 2))
            return any(abs(span - value * number.days_each) <= max(1, number.days_each - 1) for span in spans)
        is_count = not number.is_amount and value % 1 == 0 and value <= self._items
        is_year = any(value == known.year for known in self._dates)
        places = Decimal(1).scaleb(min(0, int(value.as_tuple().exponent)))
        return is_count or is_year or any(abs(result - value) < places / 2 for result in self._derived_numbers)

    def _unknown_names(self, text: str) -> Iterator[str]:
        known, people = "\n".join(self._shown), self._names.find(text)
        named = {match.person.id for match in self._names.find(known)}
        words = set(re.findall("[a-z]+", normalised(known)))
        for match in people:
            name = text[match.start : match.end].lstrip("@")
            if match.person.id not in named and name.lower() not in words:
                yield name
        # General knowledge names strangers, and a translation spells them anew.
        if self._items and (has_han(text) or not has_han(known)):
            stems, teammates = terms_of(known), " ".join(text[match.start : match.end] for match in people)
            for word in map("".join, _PROPER_NOUN.findall(text)):
                is_shown = word.lower() in words or terms_of(word) <= stems
                if not (is_shown or word in teammates or word.lower() in _NOT_NAMES):
                    yield word

    @cached_property
    def _figures(self) -> list[Figures]:
        return list(map(figures_in, self._shown))

    @cached_property
    def _dates(self) -> set[date]:
        found = {self._today + timedelta(days) for days in _DAYS_FROM_TODAY}
        for text, figures in zip(self._shown, self._figures, strict=True):
            said = self._today
            with suppress(ValueError, IndexError):
                said = date.fromisoformat(_WRITTEN_ON.findall(text)[0])
            found |= set(_dates_meant(text, figures, said))
        return found

    @cached_property
    def _written_days(self) -> set[Day]:
        return {day for figures in self._figures for day in figures.days}

    @cached_property
    def _weekdays(self) -> set[int]:
        return {known.weekday() for known in self._dates}

    @cached_property
    def _times(self) -> set[tuple[int, int]]:
        return {clock for figures in self._figures for clock in figures.times}

    @cached_property
    def _written_numbers(self) -> set[Decimal]:
        return {number.value for figures in self._figures for number in figures.numbers}

    @cached_property
    def _numbers(self) -> set[Decimal]:
        spelled = {Decimal(value) for text in self._shown for value in spelled_numbers(text)}
        return self._written_numbers.union(spelled, *map(embedded_numbers, self._shown))

    @cached_property
    def _derived_numbers(self) -> set[Decimal]:
        operands = self._written_numbers if len(self._written_numbers) <= MAX_OPERANDS else ()
        found = {sum(operands, Decimal())}
        for one, other in permutations(filter(None, operands), 2):
            found |= {one + other, one - other, one * other, one / other, one * other / 100}
            found |= {100 * one / other, 100 * abs(one - other) / other}
        return found


def _dates_meant(text: str, figures: Figures, said: date) -> Iterator[date]:
    """Every date that a text written on the day `said` may mean."""
    for day in figures.days:
        yield from _nearest(said, day.month or said.month, day.day)
    for one, other in re.findall(r"(?<!\d)(\d\d?)/(\d\d?)(?!\d)", text):
        yield from (*_nearest(said, int(one), int(other)), *_nearest(said, int(other), int(one)))
    around = (said + timedelta(days) for days in range(-7, 14))
    yield from (day for day in around if day.weekday() in figures.weekdays)
    if re.search("yesterday|last night|昨", text.lower()):
        yield said - timedelta(1)
    yield from (deadline.day for deadline in find_deadlines(text, datetime.combine(said, time(), UTC), Team("")))


def _nearest(said: date, month: int, day: int) -> list[date]:
    """The day in whichever year is closest, if there is such a day."""
    candidates = []
    for year in (said.year - 1, said.year, said.year + 1):
        with suppress(ValueError):
            candidates.append(date(year, month, day))
    return sorted(candidates, key=lambda candidate: abs(candidate - said))[:1]
