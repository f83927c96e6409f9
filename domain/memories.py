"""Entries of long-term memory: what a team has told the bot, or what the bot has learned from its reviews."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from domain.todos import Evidence


class Layer(StrEnum):
    """The kinds of entry, in order of rank: where two entries disagree, the earlier layer wins."""

    PREFERENCE = "preference"
    FACT = "fact"
    SUMMARY = "summary"

    @property
    def rank(self) -> int:
        return list(Layer).index(self)


LIFETIMES = {Layer.PREFERENCE: timedelta(days=365), Layer.FACT: timedelta(days=180), Layer.SUMMARY: timedelta(days=90)}
QUESTION_LIFETIME = timedelta(days=7)  # of an entry that waits for a Settlement


class Rule(StrEnum):
    """What code does with an entry. One without a rule is only read, by people and by a model."""

    ALIAS = "alias"  # `subject` is a name for `person`
    OWNER = "owner"  # work on `subject` goes to `person`
    SKIP = "skip"  # work on `subject` is not wanted on the list


class Settlement(StrEnum):
    """The answers when a new entry contradicts an old one. The values are the verbs of their buttons."""

    REPLACE = "memory_replace"
    KEEP_BOTH = "memory_keep_both"
    KEEP_OLD = "memory_keep_old"


@dataclass(frozen=True, slots=True)
class Point:
    """One thing that a summary rests on: a todo, or else a note from a digest."""

    words: str  # the title, or the note
    line: str  # as a sentence of the summary, with its day or its owner and state
    time: datetime
    todo: str = ""
    is_done: bool = False
    added: datetime | None = None  # of a note: when it was remembered
    evidence: tuple[Evidence, ...] = ()  # of a note: without the quotations

    def added_before(self, moment: datetime) -> bool:
        return self.added is not None and self.added < moment


@dataclass(frozen=True, slots=True)
class Memory:
    layer: Layer
    text: str  # one sentence or a topic's paragraph, as a person or a model would read it
    source: str  # who or what it came from, in a few words
    confirmed: datetime
    confidence: float = 1.0
    chats: tuple[str, ...] = ()  # whose words it rests on: it is shown only where all of them may be
    link: str | None = None
    id: int = 0
    rule: Rule | None = None
    subject: str = ""  # of a rule, or the name of a summary's topic
    person: str | None = None  # a Person.id; without a rule, the one person for whom a preference holds
    teacher: str | None = None  # the account that said so; None when it was drawn from a review
    learned_in: int | None = None  # the proposal whose review that was
    contests: int | None = None  # the id of the entry that it contradicts; until that is settled, it is not used
    points: tuple[Point, ...] = ()  # of a summary, oldest first
    model_asked: bool = False  # to write the paragraph for these points

    @property
    def label(self) -> str:
        return memory_label(self.id)

    @property
    def notes(self) -> list[Point]:
        return [point for point in self.points if not point.todo]

    @property
    def is_personal(self) -> bool:
        return self.person is not None and self.rule is None

    @property
    def expires(self) -> datetime:
        return self.confirmed + (QUESTION_LIFETIME if self.contests else LIFETIMES[self.layer])


def memory_label(number: int) -> str:
    return f"M-{number}"


def memory_number(label: str) -> int | None:
    found = re.fullmatch(r"m[- ]?([0-9]{1,9})", label.strip(), re.IGNORECASE)
    return int(found[1]) if found else None
