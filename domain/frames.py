"""What one message says about work, before anything is known about the messages around it."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from domain.events import Event


class Intent(StrEnum):
    PROMISE = "promise"  # "I'll send it"
    REQUEST = "request"  # "can you send it?"
    CALL = "call"  # "can someone send it?"
    ASSIGN = "assign"  # "Ana will send it"
    NEED = "need"  # "it has to be sent"


@dataclass(frozen=True, slots=True)
class Subject:
    """What a clause is about, and so what "it" or 这个 may stand for."""

    statement: str  # "the freezer seal has split"
    thing: str  # "the freezer seal"; empty when the words give no clear one
    is_problem: bool


@dataclass(frozen=True, slots=True)
class WorkMention:
    """One piece of work that a message raises or takes on."""

    intent: Intent
    form: str  # the construction that showed it, as named in the cue files
    quote: str
    action: str  # the work in the author's words, without deadline or courtesies: "send it to Ana"
    terms: frozenset[str]  # of what the action is done to; empty when it only points back
    marks: frozenset[str]  # what speaks for or against its being meant: "hedge", "personal", "unreal"
    clause: int  # which of the frame's statements
    person: str | None = None  # the Person.id of who is to do it
    due: date | None = None


@dataclass(frozen=True, slots=True)
class Statement:
    """One clause."""

    start: int  # in the event's text
    end: int
    sentence: int
    cues: frozenset[str]
    terms: frozenset[str]
    days: tuple[date, ...]
    people: tuple[str, ...]
    subject: Subject | None


@dataclass(frozen=True, slots=True)
class Frame:
    event: Event
    speaker: str | None  # a Person.id
    addressee: str | None
    acts: tuple[WorkMention, ...]
    statements: tuple[Statement, ...]
    cues: frozenset[str]  # of all its statements, as are the terms
    terms: frozenset[str]
    people: tuple[str, ...]  # everyone named, in order
    days: tuple[date, ...]
    lines: tuple["Frame", ...] = ()  # of meeting notes or a task table, whose lines are each about other work

    def has(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)


@dataclass(frozen=True, slots=True)
class Conversation:
    """A thread, or a run of messages in one chat with no long silence in it."""

    chat: str
    events: tuple[Event, ...]  # oldest first
