"""Entries of long-term memory: what a team has told the bot, or what the bot has learned from its reviews."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum


class Layer(StrEnum):
    """The kinds of entry, in order of rank: where two entries disagree, the earlier layer wins."""

    PREFERENCE = "preference"
    FACT = "fact"
    SUMMARY = "summary"

    @property
    def rank(self) -> int:
        return list(Layer).index(self)


LIFETIMES = {Layer.PREFERENCE: timedelta(days=365), Layer.FACT: timedelta(days=180), Layer.SUMMARY: timedelta(days=90)}


class Rule(StrEnum):
    """What code does with an entry. One without a rule is only read, by people and by a model."""

    ALIAS = "alias"  # `subject` is a name for `person`
    OWNER = "owner"  # work on `subject` goes to `person`
    SKIP = "skip"  # work on `subject` is not wanted on the list


@dataclass(frozen=True, slots=True)
class Memory:
    layer: Layer
    text: str  # one sentence, as a person or a model would read it
    source: str  # who or what it came from, in a few words
    confirmed: datetime
    confidence: float = 1.0
    chats: tuple[str, ...] = ()  # whose words it rests on: it is shown only where all of them may be
    link: str | None = None
    id: int = 0
    rule: Rule | None = None
    subject: str = ""
    person: str | None = None  # a Person.id
    teacher: str | None = None  # the account that said so; None when it was drawn from a review
    learned_in: int | None = None  # the proposal whose review that was

    @property
    def label(self) -> str:
        return f"M-{self.id}"

    @property
    def expires(self) -> datetime:
        return self.confirmed + LIFETIMES[self.layer]


def memory_number(label: str) -> int | None:
    found = re.fullmatch(r"m[- ]?([0-9]{1,9})", label.strip(), re.IGNORECASE)
    return int(found[1]) if found else None
