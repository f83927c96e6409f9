"""The parts of a date grammar: patterns, each with the function that turns its match into a day."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date
from enum import IntEnum
from functools import cached_property

from agent.language.deadlines.days import Calendar
from agent.language.regexes import Match

Reader = Callable[[Match, Calendar], date | None]


class PhraseKind(IntEnum):
    """How exact a phrase is. Of two side by side ("EOD Friday", "Friday 3/13"), the higher kind decides the day."""

    TIME = 0
    PERIOD = 1
    WEEKDAY = 2
    DAY = 3


@dataclass(frozen=True, slots=True)
class DatePhrase:
    start: int
    end: int
    kind: PhraseKind
    day: date | None  # None keeps shorter rules off words that name no deadline: "last Friday", "every Monday"
    weak: bool  # a date only beside a word like "by" or another date: "sat", "3/4"
    first_day: date | None = None  # of a range
    is_event: bool = False  # another phrase is counted from it


@dataclass(frozen=True)
class DateRule:
    pattern: str
    kind: PhraseKind
    weak: bool
    read: Reader

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern)


@dataclass
class Grammar:
    """One language's date rules. They match text in lower case and Simplified characters."""

    may_match: Callable[[str], object]  # true of every text that a rule could match; most messages stop here
    before: str = ""
    after: str = ""
    rules: list[DateRule] = field(default_factory=list)

    def rule(
        self, pattern: str, kind: PhraseKind = PhraseKind.DAY, *, weak: bool = False
    ) -> Callable[[Reader], Reader]:
        def register(read: Reader) -> Reader:
            self.rules.append(DateRule(f"{self.before}(?:{pattern}){self.after}", kind, weak, read))
            return read

        return register

    def phrases(self, text: str, calendar: Calendar) -> Iterator[DatePhrase]:
        for rule in self.rules:
            for match in rule.compiled.finditer(text):
                try:
                    day = rule.read(match, calendar)
                except (ValueError, OverflowError):  # 30 February
                    day = None
                yield DatePhrase(match.start(), match.end(), rule.kind, day, rule.weak)
