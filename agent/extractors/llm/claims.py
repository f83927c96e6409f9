"""The model extractor's records: what a request shows, what the model claims, and the checked update."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from agent.extractors.llm.logs import without_long_logs
from domain.changes import Finding
from domain.events import Event
from domain.todos import Evidence, Todo


@dataclass(frozen=True, slots=True)
class TranscriptLine:
    """A message in a transcript, or one piece of a message too long for a request."""

    event: Event
    text: str
    is_context: bool = False  # another request reads it; here it only explains what follows
    continued: bool = False

    @classmethod
    def of(cls, event: Event) -> "TranscriptLine":
        return cls(event, without_long_logs(event.text))


@dataclass(frozen=True, slots=True)
class RequestScope:
    """The messages and todos that one request shows, and that its reply may refer to."""

    lines: Mapping[int, TranscriptLine]  # by the number shown, in the order shown
    todos: Mapping[str, Todo]


@dataclass(frozen=True, slots=True)
class Claim:
    """One todo as the model reported it, not yet checked. What it left out is empty."""

    todo: str = ""
    title: str = ""
    messages: tuple[int, ...] = ()
    quote: str = ""
    owner: str = ""  # one name, several, or "everyone"
    due_words: str = ""
    due_message: int | None = None
    day: date | None = None  # the model's own reading of `due_words`
    status: str = ""
    blocker: str = ""
    details: tuple[tuple[str, str], ...] = ()  # each one's kind, such as "repeats", and its words
    confidence: float = 1.0
    done_by: tuple[str, ...] = ()  # names


@dataclass(frozen=True, slots=True)
class Update:
    """A checked change to one todo. Requests run in parallel, so it holds only the fields that change."""

    todo: str  # empty for new work
    title: str
    evidence: tuple[Evidence, ...]  # oldest first
    values: Mapping[str, Any] = field(default_factory=dict)  # by the name of a Todo's field
    confidence: float = 1.0
    findings: tuple[Finding, ...] = ()
    doubt: Finding | None = None
