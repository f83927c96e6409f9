"""The input and the output of an extractor, which finds changes to todos in chat messages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol

from domain.changes import Change
from domain.events import Chat, Event
from domain.memories import Memory
from domain.people import Roster
from domain.teams import Team
from domain.todos import Evidence, Todo
from domain.traces import Step, Usage


@dataclass(frozen=True, slots=True)
class Week:
    team: Team
    roster: Roster
    events: Sequence[Event]  # not read before; oldest first, all chats together
    earlier: Sequence[Event] = ()  # read before, and here as context: what `events` reply to or follow
    todos: Sequence[Todo] = ()  # open, waiting for approval, or recently closed
    chats: Mapping[str, Chat] = field(default_factory=dict)
    memories: Sequence[Memory] = ()  # those recalled for these events, the weightiest first
    rules: Sequence[Memory] = ()  # all that code applies afterwards, which no budget may cut
    members: Mapping[str, Sequence[str]] = field(default_factory=dict)  # Person.ids by chat: who "everyone" is
    tokens_spent: int = 0  # on earlier pieces of the same period, which share one budget

    @property
    def all_events(self) -> tuple[Event, ...]:
        """The earlier events, and then the new ones."""
        return (*self.earlier, *self.events)

    def events_by_key(self) -> dict[str, Event]:
        return {event.key: event for event in self.all_events}

    @property
    def has_news(self) -> bool:
        """Whether anything is unread. An earlier message carries only the reactions that have come since."""
        return bool(self.events) or any(event.reactions for event in self.earlier)


class NoteKind(StrEnum):
    DECISION = "decision"
    QUESTION = "question"  # still open, or a request that nobody answered
    TOPIC = "topic"


@dataclass(frozen=True, slots=True)
class Note:
    kind: NoteKind
    text: str
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, slots=True)
class Caveat:
    """A reason why a digest is incomplete, shown in its coverage line. The code is a key of the message catalogue."""

    code: str
    value: str = ""
    chat: str | None = None


@dataclass(frozen=True, slots=True)
class Extraction:
    changes: tuple[Change, ...] = ()  # one for each todo at most, each citing at least one of the week's events
    notes: tuple[Note, ...] = ()
    usage: Usage = field(default_factory=Usage)
    caveats: tuple[Caveat, ...] = ()
    steps: tuple[Step, ...] = ()  # for the trace
    suggestions: tuple[Change, ...] = ()  # too weak to be changes, the likeliest first


class Extractor(Protocol):
    def extract(self, week: Week) -> Extraction: ...
