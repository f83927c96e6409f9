"""What one message says about work, before anything is known about the messages around it."""

from bisect import bisect_left
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from operator import attrgetter

from domain.events import Event

SHORT_QUOTE = 140  # characters; about what a card has room for
MAX_REACH = 30  # clauses; it keeps a sentence that never ends from taking quadratic time
FIRM_FOR_GROUP = "firm for a group"  # the mark of work that is plainly asked of everyone


class Intent(StrEnum):
    PROMISE = "promise"  # "I'll send it"
    REQUEST = "request"  # "can you send it?"
    CALL = "call"  # "can someone send it?"
    ASSIGN = "assign"  # "Ana will send it"
    NEED = "need"  # "it has to be sent"


class Section(StrEnum):
    """The part of a stand-up in which a line stands."""

    PAST = "past"  # "Yesterday": done, or only worked on
    DONE = "done"
    PLAN = "plan"  # "Today", "Doing", "Next"
    BLOCKERS = "blockers"


@dataclass(frozen=True, slots=True)
class WorkMention:
    """One piece of work that a message raises or takes on."""

    intent: Intent
    form: str  # the construction that showed it, as named in the cue files
    action: str  # the work in the author's words, without deadline or courtesies: "send it to Ana"
    terms: frozenset[str]  # of what the action is done to; empty when it only points back
    marks: frozenset[str]  # what speaks for or against its being meant: "hedge", "personal", "unreal"
    clause: int  # an index into the frame's statements
    person: str | None = None  # the Person.id of who is to do it, or EVERYONE
    due: date | None = None
    others: tuple[str, ...] = ()  # who is to do it with them
    by_each: bool = False

    @property
    def is_shared(self) -> bool:
        return self.by_each or bool(self.others)

    @property
    def is_action_item(self) -> bool:
        """Whether it is worded as in meeting notes: "Ana to send the budget"."""
        return self.intent is Intent.ASSIGN and self.form in ("list", "to", "bare", "terse")


@dataclass(frozen=True, slots=True)
class Statement:
    """One clause, with the cues, dates and people found in it."""

    start: int  # in the event's text
    end: int
    sentence: int
    cues: frozenset[str]
    terms: frozenset[str]
    days: tuple[date, ...]
    people: tuple[str, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    """One message, parsed: who speaks to whom, its clauses, and the work that it mentions."""

    event: Event
    speaker: str | None  # a Person.id
    addressee: str | None
    mentions: tuple[WorkMention, ...]
    statements: tuple[Statement, ...]
    cues: frozenset[str]  # of all its statements, as are the terms
    terms: frozenset[str]
    people: tuple[str, ...]  # everyone named, in order
    days: tuple[date, ...]
    entities: tuple[tuple[int, int], ...] = ()  # where names and dates stand in the text
    lines: tuple["Frame", ...] = ()  # of meeting notes or a task table, whose lines are each about other work
    section: Section | None = None  # of a line in which the speaker reports on their own work in a stand-up

    def has(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)

    def sentence_of(self, statement: Statement) -> list[Statement]:
        """The clauses of its sentence, as far as MAX_REACH on either side."""
        at = bisect_left(self.statements, statement.start, key=attrgetter("start"))
        near = self.statements[max(0, at - MAX_REACH) : at + MAX_REACH + 1]
        return [other for other in near if other.sentence == statement.sentence]

    def quote(self, statement: Statement) -> str:
        """The sentence that holds this clause, from the clause on if it is long. A short message is quoted whole."""
        text = self.event.text
        is_short = len(text) <= SHORT_QUOTE and len({each.sentence for each in self.statements}) <= 2
        if is_short and len(self.mentions) <= 1 and "\n" not in text:
            return text
        sentence = self.sentence_of(statement)
        start = sentence[0].start if statement.end - sentence[0].start <= SHORT_QUOTE else statement.start
        return text[start : sentence[-1].end]


@dataclass(frozen=True, slots=True)
class Conversation:
    """A thread, or a run of messages in one chat with no long silence in it."""

    chat: str
    events: tuple[Event, ...]  # oldest first
