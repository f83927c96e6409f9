"""The text that is read out of an attachment, and the hints that help to recognise it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from domain.events import Attachment
from domain.teams import Language

Download = Callable[[Attachment, Path, int], None]  # a file, where to put it, and the most bytes allowed


@dataclass(frozen=True, slots=True)
class Passage:
    """One turn of a recording, one bubble or paragraph of a screenshot, or one piece of a document."""

    text: str
    confidence: float = 1.0  # that the text is what was said or shown; below 0.75 a change on it needs a decision
    seconds: float = 0.0  # from the start of a recording
    speaker_name: str | None = None  # as shown or written
    by_uploader: bool = False  # only when "I" can safely be taken for whoever posted it
    day: date | None = None  # of the meeting, where its transcript or minutes give one


@dataclass(frozen=True, slots=True)
class Hints:
    """Names and terms that a team is likely to use, to help speech and text recognition."""

    language: Language = "en"
    names: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()  # the titles of its open todos, the latest first
